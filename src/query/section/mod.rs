//! Where planes cut each body, as polylines.
//!
//! A body's triangles give directed links (`slice`), links that share points become strands (`trace`),
//! strands are joined across cracks (`stitch`), and loops are told apart as outlines and holes (`nest`).

mod nest;
mod slice;
mod stitch;
mod trace;

pub use slice::Side;

use super::View;
use crate::error::Result;
use crate::exact::{Plane, two_to};
use crate::memory::{self, TryPush};
use crate::mesh::{Body, Placement};
use crate::tree::Convex;
use crate::work::Work;
use glam::DVec3;
use slice::Slice;

/// Triangles for a thread to take at a time.
const CHUNK: usize = 4096;
/// How near the plane a crack is taken to lie in it, as a share of the widest gap.
const THICKNESS: f64 = two_to(-6);

pub struct Polyline {
    /// A closed one does not repeat its first.
    pub points: Vec<DVec3>,
    pub is_closed: bool,
    /// Positive if it runs anticlockwise seen from above, and zero if it is open.
    pub area: f64,
}

/// What one plane makes of one instance.
pub struct Cut {
    pub plane: usize,
    pub placement: Placement,
    pub polylines: Vec<Polyline>,
}

/// By plane, then by model, element and order of adding.
pub struct Section {
    pub cuts: Vec<Cut>,
}

#[derive(Clone, Copy)]
pub struct Cutter<'a> {
    pub view: View<'a>,
    pub plane: Plane,
    pub side: Side,
    /// None for each body's own hairline.
    pub widest_gap: Option<f64>,
}

/// A triangle near the plane, after its instance's id, which is quick to sort by.
type Near<'a> = (u64, u32, Body<'a>);

impl<'a> Cutter<'a> {
    /// `number` is the plane's in its batch.
    pub fn cuts(&self, number: usize, work: &Work) -> Result<Vec<Cut>> {
        let near = self.gather(self.view, 0.0, work)?;
        let mut bodies = self.cut_each(&near, 0.0, work)?;
        self.mend(&mut bodies, work)?;
        bodies.retain(|(_, polylines)| !polylines.is_empty());
        work.sort_by_key(&mut bodies, |(body, _)| body.placement.rank())?;
        let cut = |(body, polylines): (Body, _)| Cut { plane: number, placement: *body.placement, polylines };
        memory::collect(bodies.into_iter().map(cut))
    }

    fn gap_of(&self, body: Body) -> f64 {
        self.widest_gap.unwrap_or_else(|| body.hairline())
    }

    /// At least the triangles within `distance` of the plane, in order.
    fn gather<'v>(&self, view: View<'v>, distance: f64, work: &Work) -> Result<Vec<Near<'v>>> {
        let (slab, mut near) =
            ([self.plane, self.plane.reversed()].map(|side| side.half_space(distance)), Vec::new());
        view.triangles((&Convex(&slab), 0.0), work, |body, triangle, _| {
            near.try_push((body.placement.instance, triangle, body))
        })?;
        work.sort_by_key(&mut near, |&(instance, triangle, _)| (instance, triangle))?;
        near.dedup_by_key(|&mut (instance, triangle, _)| (instance, triangle));
        Ok(near)
    }

    /// Corners within `thickness` times a body's gap are taken to lie in the plane.
    fn cut_each<'v>(
        &self,
        near: &[Near<'v>],
        thickness: f64,
        work: &Work,
    ) -> Result<Vec<(Body<'v>, Vec<Polyline>)>> {
        let groups = memory::collect(near.chunk_by(|a, b| a.0 == b.0))?;
        let mut bodies = memory::collect(groups.iter().map(|group| (group[0].2, Vec::new())))?;
        let share = (CHUNK * groups.len() / near.len().max(1)).max(1);
        work.each(bodies.chunks_mut(share).zip(groups.chunks(share)), |(bodies, groups), work| {
            for ((body, polylines), group) in bodies.iter_mut().zip(groups) {
                let (gap, triangles) = (self.gap_of(*body), group.iter().map(|near| near.1));
                *polylines = Slice::new(*body, triangles, self.plane, gap * thickness, gap, work)?
                    .polylines(self.side)?;
            }
            work.poll()
        })?;
        Ok(bodies)
    }

    /// A plane that runs along a crack leaves ends far apart. A slightly thick one passes it by.
    fn mend(&self, bodies: &mut [(Body<'a>, Vec<Polyline>)], work: &Work) -> Result<()> {
        let is_closed = |polylines: &[Polyline]| polylines.iter().all(|polyline| polyline.is_closed);
        let mut torn = memory::collect(bodies.iter_mut().filter(|(_, polylines)| !is_closed(polylines)))?;
        let Some(widest) = torn.iter().map(|(body, _)| self.gap_of(*body)).reduce(f64::max) else {
            return Ok(());
        };
        let instances = memory::collect(torn.iter().map(|(body, _)| body.placement.instance))?;
        let is_torn = |placement: &Placement| instances.binary_search(&placement.instance).is_ok();
        let mut view = self.view;
        view.admission.filter = Some(&is_torn);
        let near = self.gather(view, 2.0 * widest * THICKNESS, work)?;
        for (body, polylines) in self.cut_each(&near, THICKNESS, work)? {
            if let Ok(at) = instances.binary_search(&body.placement.instance)
                && is_closed(&polylines)
            {
                torn[at].1 = polylines;
            }
        }
        Ok(())
    }
}
