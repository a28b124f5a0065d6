//! What a mesh or a scene holds.

use super::options::QueryOptions;
use super::scene::reported;
use super::target::Target;
use crate::bvh::{Bvh, TriangleSource};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::mesh::{Closure, Shape};
use crate::query;
use crate::scene::{Instance, State};

/// A scene counts a mesh's vertices, parts, triangles and shells once for each instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Info {
    /// A mesh with no open edge, once equal positions count as one vertex.
    pub is_closed: bool,
    /// A mesh whose solids had cracks or openings, which queries take as closed.
    pub is_repaired: bool,
    /// The most nodes on a way to a triangle.
    pub depth: u32,
    pub vertex_count: u64,
    pub part_count: u64,
    pub triangle_count: u64,
    /// 0 for a mesh.
    pub instance_count: u64,
    /// A scene counts its own, not its meshes'.
    pub node_count: u64,
    /// A scene's includes each of its meshes once.
    pub memory_bytes: u64,
    /// Of the triangles that can be hit.
    pub bounds: Bounds,
    /// 1 for a fresh tree, and 2 when refits have doubled the boxes that a ray is expected to meet.
    pub wear: f64,
    pub solid_count: u64,
    pub cavity_count: u64,
    pub sheet_count: u64,
}

impl Target {
    /// It does pending tree work, visits every instance, and finds the shells of each mesh.
    pub fn info(&self) -> Result<Info> {
        self.describe(true)
    }

    /// Spares the search for shells, and leaves their counts at zero.
    pub fn info_without_shells(&self) -> Result<Info> {
        self.describe(false)
    }

    fn describe(&self, with_shells: bool) -> Result<Info> {
        self.query(&QueryOptions::default(), 0, |query, job| match query.target {
            query::Target::Mesh(shape, tree) => mesh_info(shape, tree, with_shells, job),
            query::Target::Scene(state) => scene_info(state, with_shells, job),
        })
    }
}

/// The counts of solids, cavities and sheets.
fn shells_of<'a>(shapes: impl Iterator<Item = &'a Shape>, job: &Job) -> Result<[u64; 3]> {
    let [mut solids, mut cavities, mut sheets] = [0; 3];
    for shape in shapes {
        let material = shape.material(job)?;
        solids += (material.shell_count() - material.cavity_count()) as u64;
        cavities += material.cavity_count() as u64;
        sheets += material.sheet_count() as u64;
    }
    Ok([solids, cavities, sheets])
}

fn mesh_info(shape: &Shape, tree: &Bvh, with_shells: bool, job: &Job) -> Result<Info> {
    let [solid_count, cavity_count, sheet_count] = shells_of(with_shells.then_some(shape).into_iter(), job)?;
    Ok(Info {
        is_closed: shape.seams(job)?.closure != Closure::Open,
        is_repaired: with_shells && shape.material(job)?.repaired().is_some(),
        depth: tree.depth(),
        vertex_count: shape.positions().len() as u64,
        part_count: shape.parts().count() as u64,
        triangle_count: shape.count() as u64,
        instance_count: 0,
        node_count: tree.node_count() as u64,
        memory_bytes: shape.memory_bytes() as u64,
        bounds: reported(shape.bounds()),
        wear: tree.wear(),
        solid_count,
        cavity_count,
        sheet_count,
    })
}

fn scene_info(state: &State, with_shells: bool, job: &Job) -> Result<Info> {
    let [solid_count, cavity_count, sheet_count] =
        shells_of(state.instances().filter(|_| with_shells).map(|instance| &*instance.shape), job)?;
    let over_instances =
        |count: fn(&Shape) -> usize| state.instances().map(|instance| count(&instance.shape) as u64).sum();
    Ok(Info {
        is_closed: false,
        is_repaired: false,
        depth: state.top.depth(),
        vertex_count: over_instances(|shape| shape.positions().len()),
        part_count: over_instances(|shape| shape.parts().count()),
        triangle_count: state.triangle_count as u64,
        instance_count: state.instance_count() as u64,
        node_count: state.top.node_count() as u64,
        memory_bytes: state.memory_bytes() as u64,
        bounds: reported(Instance::tight_bounds(state.instances())),
        wear: state.shapes().map(Shape::wear).fold(1.0, f64::max),
        solid_count,
        cavity_count,
        sheet_count,
    })
}
