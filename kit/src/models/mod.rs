//! Models as a host would hold them, before the library sees them: read from `.scene` files, or generated.

mod building;
mod camera;
pub mod category;
mod mesh_file;
mod scene_file;
mod shape;
mod solids;

use std::env;
use std::path::{Path, PathBuf};

pub use building::building;
pub use camera::Camera;
use glam::{DAffine3, DVec3};
pub use shape::{Bounds, Shape};
pub use solids::{cuboid, height_field, pierced_plate, prism, revolved};

use crate::api::{self, Build, Mesh, Scene, Tags, plumb_instance, plumb_transform};

/// The folder of outside data: `PLUMBRAY_SHARED`, or `shared` beside the checkout. It may not exist.
pub fn shared_folder() -> PathBuf {
    env::var_os("PLUMBRAY_SHARED")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared"), PathBuf::from)
}

/// One instance of a model's shape.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub shape: usize,
    pub tags: Tags,
    pub transform: DAffine3,
}

impl Placed {
    pub fn raw_transform(&self) -> plumb_transform {
        api::transform(self.transform.to_cols_array_2d())
    }

    /// Rounds as the library does, so both see the same world triangles.
    pub fn place(&self, [x, y, z]: [f64; 3]) -> DVec3 {
        let DAffine3 { matrix3: axes, translation } = self.transform;
        ((axes.x_axis * x + axes.y_axis * y) + axes.z_axis * z) + translation
    }
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub shapes: Vec<Shape>,
    pub instances: Vec<Placed>,
}

/// A model in the library. Meshes and instances are in the model's order.
pub struct Built {
    pub scene: Scene,
    pub meshes: Vec<Mesh>,
    pub instances: Vec<plumb_instance>,
}

impl From<Shape> for Model {
    fn from(shape: Shape) -> Self {
        let only = Placed { shape: 0, tags: Tags::default(), transform: DAffine3::IDENTITY };
        Self { shapes: vec![shape], instances: vec![only] }
    }
}

impl Model {
    /// Takes in `other` as a linked model, numbered after those already here.
    pub fn link(&mut self, other: Self) {
        let model = self.instances.iter().map(|placed| placed.tags.model + 1).max().unwrap_or(0);
        let first_shape = self.shapes.len();
        self.shapes.extend(other.shapes);
        self.instances.extend(other.instances.into_iter().map(|mut placed| {
            placed.shape += first_shape;
            placed.tags.model += model;
            placed
        }));
    }

    /// Changes the instances' transforms alone, as a host does.
    pub fn moved(mut self, motion: DAffine3) -> Self {
        for placed in &mut self.instances {
            placed.transform = motion * placed.transform;
        }
        self
    }

    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|placed| self.shapes[placed.shape].triangles.len()).sum()
    }

    /// The world vertices of the instances that `keep` accepts.
    pub fn vertices_of(&self, keep: impl Fn(&Tags) -> bool) -> impl Iterator<Item = DVec3> {
        let kept = self.instances.iter().filter(move |placed| keep(&placed.tags));
        kept.flat_map(|placed| self.shapes[placed.shape].positions.iter().map(|&at| placed.place(at)))
    }

    pub fn bounds_of(&self, keep: impl Fn(&Tags) -> bool) -> Bounds {
        self.vertices_of(keep).collect()
    }

    /// Every instance's world triangles, as one shape.
    pub fn flattened(&self) -> Shape {
        let mut world = Shape::default();
        for placed in &self.instances {
            world.append(&self.shapes[placed.shape], |at| placed.place(at).into());
        }
        world
    }

    /// A mesh for each shape and a call for each instance. The scene is not optimized.
    pub fn build(&self, build: &Build) -> api::Result<Built> {
        let scene = Scene::new(build)?;
        let mesh = |shape: &Shape| Mesh::new(&shape.geometry(), build);
        let meshes = self.shapes.iter().map(mesh).collect::<api::Result<Vec<_>>>()?;
        let add = |placed: &Placed| scene.add(&meshes[placed.shape], placed.tags, &placed.raw_transform());
        let instances = self.instances.iter().map(add).collect::<api::Result<_>>()?;
        Ok(Built { scene, meshes, instances })
    }
}
