//! A convex part of a service's envelope, and the host's faces within it.

use super::pair::Pair;
use super::sections::Run;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Polygon, extent_along};
use crate::memory::TryPush;
use glam::DVec3;

/// One side of a polytope.
pub struct Plane {
    pub point: DVec3,
    /// The unit normal.
    pub outward: DVec3,
    /// Whether the envelope ends here, rather than going on in another polytope.
    pub is_outer: bool,
}

/// In the coordinates of a `Run`.
pub struct Polytope {
    pub bounds: Bounds,
    pub planes: Vec<Plane>,
}

impl Polytope {
    /// Adds the parts that are within it, in the pair's frame. A face that is flush with an outer side is not within.
    pub fn add_host_faces(&self, run: &Run, polygons: &mut Vec<Polygon>, job: &Job) -> Result<()> {
        let (mut waiting, &Pair { noise, flush, .. }) = (Vec::new(), run.pair);
        run.faces(1 - run.service, &self.bounds, job, |face| waiting.try_push((Polygon::of(&face), 0)))?;
        while let Some((mut polygon, first)) = waiting.pop() {
            job.poll()?;
            for (at, &Plane { point, outward, .. }) in self.planes.iter().enumerate().skip(first) {
                if let Some(half) = polygon.split_off_excess() {
                    waiting.try_push((half, at))?;
                }
                let height = |corner: DVec3| (corner - point).dot(outward);
                polygon =
                    polygon.below(|corner| Some(height(corner)).filter(|it| it.abs() > noise).unwrap_or(0.0));
            }
            let is_within = |it: &Plane| extent_along(polygon.corners(), it.point, it.outward).0 < -flush;
            if polygon.corners().len() > 2
                && polygon.width() > noise
                && self.planes.iter().filter(|it| it.is_outer).all(is_within)
            {
                polygons.try_push(polygon.mapped(|corner| run.axes * corner))?;
            }
        }
        Ok(())
    }
}
