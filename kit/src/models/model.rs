//! A plain description of a scene, from which both the library's scene and the oracles' triangles come.

use glam::{DAffine3, DVec3};
use plumbray::{Bounds, BuildOptions, InstanceId, Mesh, Result, Scene, Tags};

use super::shape::{Point, Shape, place};

/// A place in the Swiss grid, where an `f32` resolves a quarter of a metre.
pub const MAP: DVec3 = DVec3::new(2.6e6, 1.2e6, 400.0);

/// Turns a model, and takes it to [`MAP`].
pub fn to_the_map() -> DAffine3 {
    DAffine3::from_translation(MAP) * DAffine3::from_rotation_z(0.4)
}

/// One instance of a model's shape.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// Stands for the instance in answers, so that those of different scenes compare.
    pub name: u64,
    pub shape: usize,
    pub tags: Tags,
    pub transform: DAffine3,
}

impl Placed {
    /// Rounds as the library does, so both see the same world triangles.
    pub fn place(&self, point: Point) -> DVec3 {
        place(&self.transform, point).into()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub shapes: Vec<Shape>,
    pub instances: Vec<Placed>,
}

/// A model in the library. Meshes and instances are in the model's order.
pub struct Built<S = Scene, M = Mesh> {
    pub scene: S,
    pub meshes: Vec<M>,
    pub instances: Vec<InstanceId>,
}

impl From<Shape> for Model {
    fn from(shape: Shape) -> Self {
        let mut model = Self { shapes: vec![shape], instances: Vec::new() };
        model.place(0, Tags::default(), DAffine3::IDENTITY);
        model
    }
}

impl Model {
    /// Instances are named from 1, in the order of placing.
    pub fn place(&mut self, shape: usize, tags: Tags, transform: DAffine3) {
        self.instances.push(Placed { name: self.instances.len() as u64 + 1, shape, tags, transform });
    }

    /// Takes in `other` as a linked model, numbered after those already here.
    pub fn link(&mut self, other: Self) {
        let model = self.instances.iter().map(|placed| placed.tags.model + 1).max().unwrap_or(0);
        let first_shape = self.shapes.len();
        self.shapes.extend(other.shapes);
        for Placed { shape, tags, transform, .. } in other.instances {
            self.place(first_shape + shape, Tags { model: tags.model + model, ..tags }, transform);
        }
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
    pub fn build(&self, build: &BuildOptions) -> Result<Built> {
        let scene = Scene::new(build)?;
        let mesh = |shape: &Shape| Mesh::new(&shape.geometry(), build);
        let meshes = self.shapes.iter().map(mesh).collect::<Result<Vec<_>>>()?;
        let add = |placed: &Placed| scene.add(&meshes[placed.shape], placed.tags, &placed.transform);
        let instances = self.instances.iter().map(add).collect::<Result<_>>()?;
        Ok(Built { scene, meshes, instances })
    }
}
