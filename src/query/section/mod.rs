//! Plane sections of each body, as polylines: outlines of its material, and open lines along its sheets.

mod chain;
mod polyline;
mod slice;

pub use polyline::Polyline;
pub use slice::Side;

use super::View;
use crate::bvh::{Convex, HalfSpace};
use crate::error::Result;
use crate::exact::Plane;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::mesh::{Body, Placement};
use crate::scene::PlacedBvh;
use hashbrown::HashMap;
use slice::Slice;

/// Triangles for a thread to take at a time.
const CHUNK: usize = 4096;

/// The section of one instance by one plane.
pub struct Cut {
    pub plane: usize,
    pub placement: Placement,
    pub polylines: Vec<Polyline>,
}

#[derive(Clone, Copy)]
pub struct Cutter<'a> {
    pub view: View<'a>,
    pub plane: Plane,
    pub side: Side,
    /// The widest gap in a sheet that is bridged.
    pub max_gap: f64,
}

impl Cutter<'_> {
    /// Cuts every body. `number` is the plane's index in its batch.
    pub fn cuts(&self, number: usize, job: &Job) -> Result<Vec<Cut>> {
        let (slab, mut bodies, mut near) = (self.slab(), Vec::new(), Vec::new());
        // A cap may be cut where the host gave no triangle, so bodies are found by their boxes.
        self.view.bodies((&Convex(&slab), 0.0), job, |body, _, _| {
            bodies.try_push((body.placement.rank(), body))
        })?;
        job.sort_by_key(&mut bodies, |body| body.0)?;
        let mut positions = HashMap::new();
        positions.make_room(bodies.len())?;
        positions.extend(bodies.iter().map(|(_, body)| body.placement.instance).zip(0u64..));
        // A body's position and a triangle, as one small number, which is the quickest to sort.
        self.view.triangles((&Convex(&slab), 0.0), job, |body, triangle, _| {
            let Some(position) = positions.get(&body.placement.instance) else { return Ok(true) };
            near.try_push(position << 32 | u64::from(triangle)).map(|()| true)
        })?;
        job.sort_by(&mut near, Ord::cmp)?;
        near.dedup();

        let mut cuts = memory::collect(
            bodies.iter().zip(0u64..).map(|(&(_, body), position)| (body, position, Vec::new())),
        )?;
        job.each(cuts.chunks_mut((CHUNK * bodies.len() / near.len().max(1)).max(1)), |cuts, job| {
            let mut rest = &near[near.partition_point(|near| near >> 32 < cuts[0].1)..];
            for (body, position, polylines) in cuts {
                let own;
                (own, rest) = rest.split_at(rest.iter().take_while(|&near| near >> 32 == *position).count());
                *polylines = self.cut(*body, own.iter().map(|&near| near as u32), job)?;
            }
            job.poll()
        })?;
        let cut =
            |(body, _, polylines): (Body, _, _)| Cut { plane: number, placement: *body.placement, polylines };
        memory::collect(cuts.into_iter().filter(|cut| !cut.2.is_empty()).map(cut))
    }

    /// The plane as a region.
    fn slab(&self) -> [HalfSpace; 2] {
        [self.plane, self.plane.reversed()].map(|side| side.half_space(0.0))
    }

    /// `near` has at least those of the host's triangles that the plane meets, in order.
    fn cut(&self, body: Body, near: impl Iterator<Item = u32>, job: &Job) -> Result<Vec<Polyline>> {
        let material = body.shape.material(job)?;
        let Some(shape) = material.repaired() else {
            return Slice::new((body, material), near, self.plane, job)?.polylines(self.side, self.max_gap);
        };
        let (boundary, mut near) = (Body { shape, ..body }, Vec::new());
        let (tree, slab) = (PlacedBvh::kept(boundary, job)?, self.slab());
        let blas = tree.blas(boundary);
        self.view.triangles_in(&blas, (&Convex(&slab), 0.0), job, |_, triangle, _| {
            near.try_push(triangle).map(|()| true)
        })?;
        job.sort_by(&mut near, Ord::cmp)?;
        near.dedup();
        Slice::new((boundary, material), near.into_iter(), self.plane, job)?
            .polylines(self.side, self.max_gap)
    }
}
