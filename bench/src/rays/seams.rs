//! The right answers to rays aimed at vertices and edges.
//!
//! They come from `plumb_raycast_geometry`, which is exact, uses no tree, and is tested against big rationals.

use anyhow::Result;
use glam::DVec3;
use plumbray_kit::api::{Geometry, array, found, plumb_ray, ray};
use plumbray_kit::models::{Bounds, Shape};

use crate::measure::on_threads;

const TOLERANCE: f64 = 1e-3;
/// A ray whose answer changes when it is moved this far grazes an outline, and is not held against anyone.
const NUDGE: f64 = 1e-4;
const RUN: usize = 64;

pub struct Seams {
    pub rays: Vec<plumb_ray>,
    distances: Vec<f64>,
}

impl Seams {
    pub fn judge(world: &Shape, candidates: Vec<plumb_ray>) -> Result<Self> {
        let runs = Runs::new(world);
        let mut seams = Self { rays: Vec::new(), distances: Vec::new() };
        for candidate in candidates {
            let [origin, direction] = [candidate.origin, candidate.direction].map(|v| DVec3::from(array(v)));
            let (u, v) = direction.normalize().any_orthonormal_pair();
            let bundle = [DVec3::ZERO, u, -u, v, -v].map(|aside| ray(origin + aside * NUDGE, direction));
            let hits =
                Geometry::soup(&runs.corners_near(origin, direction)).raycast(&bundle, &on_threads(1))?;
            if hits.iter().all(|hit| found(hit) && (hit.t - hits[0].t).abs() <= TOLERANCE) {
                seams.rays.push(candidate);
                seams.distances.push(hits[0].t);
            }
        }
        Ok(seams)
    }

    pub fn count_wrong(&self, distances: &[f64]) -> usize {
        self.distances
            .iter()
            .zip(distances)
            .filter(|&(right, given)| (right - given).abs() > TOLERANCE)
            .count()
    }
}

/// Boxes around runs of nearby triangles, and around runs of those, to keep the judging quick.
struct Runs<'a> {
    world: &'a Shape,
    triangles: Vec<[u32; 3]>,
    short: Vec<Bounds>,
    long: Vec<Bounds>,
}

impl<'a> Runs<'a> {
    fn new(world: &'a Shape) -> Self {
        let (bounds, mut triangles) = (world.bounds(), world.triangles.clone());
        triangles.sort_by_cached_key(|&[first, ..]| z_order(&bounds, world.positions[first as usize].into()));
        let around = |run: &[[u32; 3]]| corners(world, run).map(DVec3::from).collect();
        let [short, long] = [RUN, RUN * RUN].map(|length| triangles.chunks(length).map(around).collect());
        Self { world, triangles, short, long }
    }

    /// The corners of every triangle that may come near the line.
    fn corners_near(&self, origin: DVec3, direction: DVec3) -> Vec<[f64; 3]> {
        let is_near = |bounds: &Bounds| {
            let [a, b] = [bounds.min - TOLERANCE, bounds.max + TOLERANCE].map(|at| (at - origin) / direction);
            a.min(b).max_element() <= a.max(b).min_element()
        };
        let long = self.triangles.chunks(RUN * RUN).zip(self.short.chunks(RUN)).zip(&self.long);
        let short = long
            .filter(|(_, bounds)| is_near(bounds))
            .flat_map(|((run, short), _)| run.chunks(RUN).zip(short));
        short.filter(|(_, bounds)| is_near(bounds)).flat_map(|(run, _)| corners(self.world, run)).collect()
    }
}

/// A point's rank along a curve that fills `bounds`.
fn z_order(bounds: &Bounds, at: DVec3) -> u32 {
    let cell = ((at - bounds.min) / bounds.size().max_element() * 1023.0).as_uvec3();
    (0..30).map(|bit| (cell[bit % 3] >> (bit / 3) & 1) << bit).sum()
}

fn corners(world: &Shape, triangles: &[[u32; 3]]) -> impl Iterator<Item = [f64; 3]> {
    triangles.as_flattened().iter().map(|&vertex| world.positions[vertex as usize])
}
