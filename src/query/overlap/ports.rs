//! The planes in which a service may end.

use super::creases::PARALLEL;
use super::folds::{Fold, Folds};
use crate::error::Result;
use crate::job::Job;
use crate::memory::TryPush;
use glam::DVec3;

/// The fold that leaves an end has at least this product with its normal.
const ACROSS: f64 = 1.0 / 4.0;
/// The sides of an end turn by at least this angle at a corner.
const TURN: f64 = 1.0 / 8.0;
/// Corners are ranked by how square they are, in this many steps.
const STEPS: f64 = 8.0;
/// No more planes are tried. A perforated tray has some for each hole.
const MOST: usize = 48;

/// A corner at which two folds lie in a plane, and the others leave it on one side.
#[derive(Clone, Copy)]
pub struct Port {
    pub corner: DVec3,
    /// The unit normal, towards the service.
    pub inward: DVec3,
}

/// One for each plane. The squarest corners come first, and of those the ones that are left by the longest folds for their
/// size. So the ends of a run come before its walls, however many those are.
pub fn ports(folds: &Folds, flush: f64, job: &Job) -> Result<Vec<Port>> {
    let mut found = Vec::new();
    for corner in folds.vertices() {
        let leaving = folds.leaving(corner);
        for (at, first) in leaving.clone().enumerate() {
            job.poll()?;
            for second in leaving.clone().take(at) {
                let (normal, turn) = first.direction().cross(second.direction()).normalize_and_length();
                let slope = |it: &Fold| it.direction().dot(normal);
                let steepest = leaving.clone().max_by(|a, b| slope(a).abs().total_cmp(&slope(b).abs()));
                if let Some(third) = steepest.filter(|it| turn >= TURN && slope(it).abs() >= ACROSS)
                    && let sign = slope(&third).signum()
                    && leaving.clone().all(|it| slope(&it) * sign > -TURN)
                {
                    let [a, b, c] = [first, second, third].map(|it| it.to.distance(it.from));
                    let rank = [(STEPS * turn * slope(&third).abs()).round(), c / a.max(b)];
                    found.try_push((rank, Port { corner, inward: normal * sign }))?;
                }
            }
        }
    }
    job.sort_by(&mut found, |(a, _), (b, _)| b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1])))?;
    let mut ports = Vec::<Port>::new();
    for (_, port) in found {
        job.poll()?;
        let is_same = |it: &Port| {
            it.inward.dot(port.inward) > PARALLEL && (port.corner - it.corner).dot(it.inward).abs() <= flush
        };
        if ports.len() < MOST && !ports.iter().any(is_same) {
            ports.try_push(port)?;
        }
    }
    Ok(ports)
}
