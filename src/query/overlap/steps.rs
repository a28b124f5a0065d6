//! Sockets, flanges and the ends of lagging: steps in a service's outline, past which it runs on in the same direction.

use super::creases::ALONG;
use super::sections::Run;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{extent_along, least_rectangle, rectangle_along};
use crate::memory;
use glam::{DVec2, DVec3};

/// How one outline follows another.
#[derive(PartialEq)]
pub enum Step {
    Flush,
    /// One stands out of the other on three sides or more.
    InLine,
    /// On fewer, as the other legs of elbows and tees do.
    Aside,
}

/// The z to which a service runs on from an `outline` that ends at `z`. It is followed no farther than past `limit`.
pub fn end_past_steps(run: &Run, (mut z, outline): (f64, &[DVec2]), limit: f64, job: &Job) -> Result<f64> {
    let (mut outline, gap) = (memory::copied(outline)?, 2.0 * run.pair.flush);
    while z <= limit {
        job.poll()?;
        let next = run.section(z + gap, &outline, job)?;
        // Rounding tilts a narrow face, so it is judged by how far it moves across the run.
        let is_along = |face: &[DVec3; 3]| {
            let (low, high) = extent_along(face, DVec3::ZERO, DVec3::Z);
            Triangle(*face).normal().z.abs() <= ALONG.max(gap / (high - low))
        };
        let end = next.vertices_ahead(run.pair.flush).map(|at| at.z).reduce(f64::min);
        match end {
            Some(end)
                if next.faces.iter().all(is_along)
                    && step_between([&outline, &next.outline], gap) != Step::Aside =>
            {
                (z, outline) = (end, next.outline);
            }
            _ => break,
        }
    }
    Ok(z)
}

pub fn step_between(outlines: [&[DVec2]; 2], gap: f64) -> Step {
    match sides_moved(outlines, gap) {
        [0, 0] => Step::Flush,
        [3 | 4, 0] | [0, 3 | 4] => Step::InLine,
        _ => Step::Aside,
    }
}

/// On how many sides of an outline's least rectangle some points stand out by more than `gap`, and on how many they fall short.
pub fn sides_moved([outline, points]: [&[DVec2]; 2], gap: f64) -> [usize; 2] {
    let side = least_rectangle(outline).0;
    let [[min, max], [low, high]] = [outline, points].map(|it| rectangle_along(it, side));
    let widths = [min - low, high - max].map(<[f64; 2]>::from);
    [1.0, -1.0].map(|sign| widths.as_flattened().iter().filter(|&&it| it * sign > gap).count())
}
