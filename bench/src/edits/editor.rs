//! Plays a user who changes elements all over a model, and points at each one afterwards.

use anyhow::{Result, ensure};
use fastrand::Rng;
use glam::DAffine3;
use plumbray_kit::api::{Build, Built, Mesh, Target, plumb_ray, ray};
use plumbray_kit::models::{Model, Placed};

use crate::measure::{on_threads, seconds};
use crate::ray_sets::direction;

/// A new place for one instance, and a ray that points at it there.
pub struct Change {
    pub number: usize,
    pub placed: Placed,
    pub pick: plumb_ray,
}

impl Change {
    /// Moves an instance by up to a metre.
    pub fn random(model: &Model, number: usize, random: &mut Rng) -> Self {
        let mut placed = model.instances[number];
        placed.transform = DAffine3::from_translation(direction(random) * random.f64()) * placed.transform;
        let [a, b, c] = model.shapes[placed.shape].corners(0);
        let towards = direction(random);
        Self { number, placed, pick: ray(placed.place(((a + b + c) / 3.0).into()) - towards * 10.0, towards) }
    }
}

/// Keeps `model` and `built` in step.
pub struct Editor {
    pub model: Model,
    pub built: Built,
    random: Rng,
}

impl Editor {
    pub fn new(model: Model, built: Built) -> Self {
        Self { model, built, random: Rng::with_seed(1) }
    }

    pub fn edit_and_pick_any(&mut self) -> Result<f64> {
        let number = self.random.usize(..self.model.instances.len());
        self.edit_and_pick(number)
    }

    /// Three edits in four move an instance, and the fourth replaces it with one of a new mesh.
    /// Gives the seconds that the edit and the pick took together.
    pub fn edit_and_pick(&mut self, number: usize) -> Result<f64> {
        let Change { number, placed, pick } = Change::random(&self.model, number, &mut self.random);
        self.model.instances[number] = placed;
        let Built { scene, meshes, instances } = &mut self.built;
        let (replace, shape) = (self.random.u8(..4) == 0, &self.model.shapes[placed.shape]);
        seconds(|| {
            if replace {
                scene.remove(instances[number])?;
                let geometry = shape.c_geometry();
                meshes[placed.shape] = Mesh::new(&geometry, &Build { max_threads: 1, ..Build::default() })?;
                instances[number] = scene.add(&meshes[placed.shape], placed.tags, &placed.raw_transform())?;
            } else {
                scene.set_transform(instances[number], &placed.raw_transform())?;
            }
            let [a, b, c] = shape.corners(0);
            let too_thin_to_aim_at = (b - a).cross(c - a).length() < 1e-8;
            let hit = scene.first_hit(&pick, &on_threads(1))?;
            ensure!(hit.is_some() || too_thin_to_aim_at, "a pick missed the instance just edited");
            Ok(())
        })
    }
}
