//! The renderer's calls into the library.

use anyhow::Result;
use glam::{DVec2, DVec3};
use plumbray_kit::api::{
    PLUMB_HIT_FRONT, PLUMB_SIDE_FACING, Query, Target, array, found, plumb_hit, plumb_ray, ray,
};

use super::shade::{Sample, Samples, TILE};
use super::{Colour, FINENESS, Renderer, Speeds};

/// Samples in one batch.
const BATCH: usize = 1 << 16;
const SKY_RAYS: u32 = 2;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl Renderer<'_> {
    pub(super) fn trace(
        &self,
        mut paint: impl FnMut(&[plumb_hit]) -> Result<Vec<Colour>>,
    ) -> Result<(Samples, Speeds)> {
        let (width, height) = (self.camera.width * FINENESS, self.camera.height * FINENESS);
        let (count, query) = (width * height, Query { filter: self.filter, ..Query::default() });
        let middle = |step: u32| (f64::from(step) + 0.5) / f64::from(FINENESS);
        let (mut samples, mut speeds) = (vec![None; count as usize], Speeds::default());
        for first in (0..count).step_by(BATCH) {
            let batch = (first..count).take(BATCH);
            let rays: Vec<_> =
                batch.clone().map(|i| self.camera.ray(middle(i % width), middle(i / width))).collect();
            let hits = speeds.camera.time(rays.len(), || self.scene.raycast(&rays, &query))?;
            let (numbers, hits): (Vec<_>, Vec<_>) = batch.zip(hits).filter(|(_, hit)| found(hit)).unzip();

            // Rays from these points cannot hit the triangles that they leave: there is no offset to tune.
            let starts = self.scene.step_clear(&hits, PLUMB_SIDE_FACING)?;
            let normals: Vec<_> = hits.iter().map(facing_normal).collect();
            let (mut to_sun, mut to_sky) = (Vec::new(), Vec::<plumb_ray>::new());
            for ((number, &start), &normal) in numbers.iter().zip(&starts).zip(&normals) {
                let place_in_tile = number % width % TILE * TILE + number / width % TILE;
                to_sun.extend(self.sun_on(normal).map(|sun| ray(array(start), sun)));
                to_sky
                    .extend(sky_directions(normal, place_in_tile).map(|towards| ray(array(start), towards)));
            }
            let mut shadowed =
                speeds.sun.time(to_sun.len(), || self.scene.raycast_any(&to_sun, &query))?.into_iter();
            let covered = speeds.sky.time(to_sky.len(), || self.scene.raycast_any(&to_sky, &query))?;

            for (i, (colour, covered)) in
                paint(&hits)?.into_iter().zip(covered.chunks(SKY_RAYS as usize)).enumerate()
            {
                let sun = self.sun_on(normals[i]).filter(|_| shadowed.next() == Some(0));
                samples[numbers[i] as usize] = Some(Sample {
                    colour,
                    normal: normals[i].as_vec3(),
                    position: (DVec3::from(array(hits[i].point)) - self.camera.eye).as_vec3(),
                    sun: sun.map_or(0.0, |sun| sun.dot(normals[i]) as f32),
                    sky: 1.0 - f32::from(covered.iter().sum::<u8>()) / SKY_RAYS as f32,
                });
            }
        }
        Ok((Samples { width, height, samples, sunny: self.sun.is_some() }, speeds))
    }

    fn sun_on(&self, normal: DVec3) -> Option<DVec3> {
        self.sun.filter(|sun| sun.dot(normal) > 0.0)
    }
}

pub fn facing_normal(hit: &plumb_hit) -> DVec3 {
    DVec3::from(array(hit.normal)) * if hit.flags & PLUMB_HIT_FRONT != 0 { 1.0 } else { -1.0 }
}

/// One sample's share of a spiral that a tile of samples spreads about a normal, denser where light counts more.
fn sky_directions(normal: DVec3, place_in_tile: u32) -> impl Iterator<Item = DVec3> {
    let (u, v) = normal.any_orthonormal_pair();
    (0..SKY_RAYS).map(move |turn| {
        let step = f64::from(turn * TILE * TILE + place_in_tile);
        let spread = (step + 0.5) / f64::from(SKY_RAYS * TILE * TILE);
        let aside = DVec2::from_angle(step * GOLDEN_ANGLE) * spread.sqrt();
        u * aside.x + v * aside.y + normal * (1.0 - spread).sqrt()
    })
}
