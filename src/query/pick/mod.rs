//! Picking: the nearest face within a cone about the ray, or a corner or an edge there to snap to.

mod features;
mod picker;
mod snap;

pub use picker::{Aperture, Feature, Picker};

use super::Hit;
use super::ray::ClosestHit;
use crate::error::Result;
use crate::mesh::{Body, Surface};
use picker::ConeHit;

impl<'a> Picker<'a, '_> {
    pub fn pick(&self) -> Result<Option<(Hit<Body<'a>>, Feature)>> {
        let is_a_ray = self.aperture.radius == 0.0 && self.aperture.spread == 0.0;
        if !is_a_ray && let Some((cone_hit, feature)) = self.snap()? {
            return Ok(Some((self.describe(&cone_hit), feature)));
        }
        let mut first = ClosestHit::new();
        self.view.trace(self.cast, &mut first, self.job)?;
        let direct = first.hit(&self.cast.ray);
        let in_front = if is_a_ray { None } else { self.first_cone_hit(direct.as_ref())? };
        let nearest_to_ray = |cone_hit: ConeHit<'a>| {
            let cone_point = self.cone.innermost_on(&cone_hit.body.triangle(cone_hit.triangle));
            self.describe(&ConeHit { cone_point: cone_point.unwrap_or(cone_hit.cone_point), ..cone_hit })
        };
        Ok(in_front.map(nearest_to_ray).or(direct).map(|hit| (hit, Feature::Face)))
    }
}
