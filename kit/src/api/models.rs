//! Hands models to the library through the C ABI.

use plumbray::ffi::plumb_transform;

use super::{Build, Geometry, Mesh, Result, Scene};
use crate::models::{self, Model, Placed, Shape};

pub type Built = models::Built<Scene, Mesh>;

impl Shape {
    pub fn c_geometry(&self) -> Geometry<'_> {
        let geometry = Geometry::new(&self.positions, &self.triangles);
        if self.parts.is_empty() { geometry } else { geometry.with_parts(&self.parts) }
    }

    pub fn c_mesh(&self) -> Mesh {
        Mesh::new(&self.c_geometry(), &Build::default()).unwrap()
    }
}

impl Placed {
    pub fn raw_transform(&self) -> plumb_transform {
        self.transform.into()
    }
}

impl Model {
    pub fn c_build(&self, build: &Build) -> Result<Built> {
        let scene = Scene::new(build)?;
        let meshes: Vec<_> =
            self.shapes.iter().map(|shape| Mesh::new(&shape.c_geometry(), build)).collect::<Result<_>>()?;
        let add = |placed: &Placed| scene.add(&meshes[placed.shape], placed.tags, &placed.raw_transform());
        Ok(Built { instances: self.instances.iter().map(add).collect::<Result<_>>()?, scene, meshes })
    }
}
