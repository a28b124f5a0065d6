//! The constrained Delaunay triangulation of a simple polygon, by edge flips (Lawson 1977).

use super::hull::sides_of;
use super::triangulate::Triangulator;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use glam::DVec3;
use hashbrown::HashMap;

/// A diagonal flips if the two angles opposite it pass half a turn by more than this.
const COCIRCULAR: f64 = 1.0 / 65536.0;

/// As seen along z, from where the corners run anticlockwise.
pub fn delaunay(corners: &[DVec3], job: &Job) -> Result<Vec<[DVec3; 3]>> {
    let flat = memory::collect(corners.iter().map(|at| at.with_z(0.0)))?;
    // The third corner of the triangle to the left of each edge.
    let (mut apexes, mut waiting) = (HashMap::new(), Vec::new());
    let sides = |[a, b, c]: [u32; 3]| [([a, b], c), ([b, c], a), ([c, a], b)];
    for (edge, apex) in Triangulator::default().triangles(&flat)?.iter().flat_map(|&it| sides(it)) {
        apexes.make_room(1)?;
        apexes.insert(edge, apex);
        waiting.try_push(edge)?;
    }
    let angle = |[from, to, apex]: [u32; 3]| {
        let [first, second] = [from, to].map(|at| (flat[at as usize] - flat[apex as usize]).truncate());
        first.with_y(-first.y).rotate(second).normalize_or_zero()
    };
    while let Some([a, b]) = waiting.pop() {
        job.poll()?;
        if let (Some(&c), Some(&d)) = (apexes.get(&[a, b]), apexes.get(&[b, a]))
            && angle([a, b, c]).rotate(angle([b, a, d])).y < -COCIRCULAR
        {
            apexes.remove(&[a, b]);
            apexes.remove(&[b, a]);
            apexes.make_room(6)?;
            apexes.extend([[a, d, c], [b, c, d]].into_iter().flat_map(sides));
            sides_of(&[a, d, b, c]).try_for_each(|edge| waiting.try_push(edge))?;
        }
    }
    let mut triangles =
        memory::collect(apexes.into_iter().filter(|&([a, b], c)| a < b.min(c)).map(|([a, b], c)| [a, b, c]))?;
    // The order of a hash map differs from run to run.
    job.sort_by(&mut triangles, Ord::cmp)?;
    memory::collect(triangles.into_iter().map(|it| it.map(|at| corners[at as usize])))
}
