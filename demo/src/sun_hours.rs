//! A heat map of the hours of direct sun on every surface, on the day of the equinox.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::Camera;

use crate::output::{Output, heading};
use crate::project::Project;
use crate::render::{Colour, Picture, Renderer, facing_normal};

const LATITUDE: f64 = 52.0;
const DAY_HOURS: u32 = 12;
const STEPS_AN_HOUR: u32 = 2;
/// From no sun to sun all day.
const RAMP: [[f32; 3]; 5] =
    [[0.02, 0.03, 0.20], [0.17, 0.04, 0.38], [0.65, 0.08, 0.17], [0.97, 0.36, 0.03], [1.0, 0.92, 0.35]];
/// Five rows of three dots for each digit, one octal digit a row.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

pub fn run(project: &Project, camera: Camera, output: &Output) -> Result<()> {
    heading(&format!("Sun hours at the equinox, at {LATITUDE}° north"));
    let directions = sun_path();
    let hours = vec![1.0 / f64::from(STEPS_AN_HOUR); directions.len()];
    let sky = Sky { weights: Unaligned::slice(&hours), ..Sky::new(&directions) };
    let (mut count, mut most, mut elapsed) = (0, 0f64, Duration::ZERO);
    let paint = |hits: &[Hit]| {
        let points: Vec<_> = hits.iter().map(|hit| hit.point).collect();
        let normals: Vec<_> = hits.iter().map(facing_normal).collect();
        let start = Instant::now();
        let hours = project.scene.visibility(&points, Some(&normals), &sky, &QueryOptions::default())?;
        elapsed += start.elapsed();
        (count, most) = (count + hours.len(), hours.iter().copied().fold(most, f64::max));
        Ok(hours.into_iter().map(colour).collect())
    };
    let (mut picture, _) = Renderer { sun: None, ..Renderer::new(&project.scene, camera) }.render(paint)?;
    println!("  {count} points × {} directions in {elapsed:.2?}", directions.len());
    println!("  the sunniest point gets {most} hours");
    draw_scale(&mut picture);
    output.write("sun-hours.png", picture.png()?)
}

/// The sun in the middle of each step. At the equinox it follows the equator, rising due east.
fn sun_path() -> Vec<DVec3> {
    let (noon, steps) = (Camera::direction(180.0, 90.0 - LATITUDE), DAY_HOURS * STEPS_AN_HOUR);
    let angles = (0..steps).map(|step| (180.0 * (f64::from(step) + 0.5) / f64::from(steps)).to_radians());
    angles.map(|angle| DVec3::X * angle.cos() + noon * angle.sin()).collect()
}

fn colour(hours: f64) -> Colour {
    let place = hours as f32 / DAY_HOURS as f32 * (RAMP.len() - 1) as f32;
    let stop = (place as usize).min(RAMP.len() - 2);
    Colour::from(RAMP[stop]).lerp(RAMP[stop + 1].into(), place - stop as f32)
}

/// A numbered square for each whole hour, in the top left corner.
fn draw_scale(picture: &mut Picture) {
    const SQUARE: u32 = 11;
    let dot = picture.width.div_ceil(400);
    for (at, pixel) in (0..).zip(&mut picture.pixels) {
        let [Some(x), Some(y)] = [at % picture.width, at / picture.width].map(|n| (n / dot).checked_sub(4))
        else {
            continue;
        };
        let (hours, x) = (x / SQUARE, x % SQUARE);
        let has_dot = |digit: u32, left: u32| {
            (left..left + 3).contains(&x)
                && (3..8).contains(&y)
                && DIGITS[digit as usize] >> (3 * (7 - y) + left + 2 - x) & 1 != 0
        };
        if hours <= DAY_HOURS && y < SQUARE {
            let is_ink = if hours < 10 { has_dot(hours, 4) } else { has_dot(1, 2) || has_dot(hours - 10, 6) };
            *pixel = if is_ink { Colour::splat(f32::from(hours < 8)) } else { colour(hours.into()) };
        }
    }
}
