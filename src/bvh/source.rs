//! The triangles that a BVH is built over.

use crate::exact::{Bounds, Triangle};

/// In a BVH over several meshes, the low bits of an id number a mesh's triangles, and the rest the mesh.
pub const FLATTENED_BITS: u32 = 14;

pub trait TriangleSource: Sync {
    fn count(&self) -> usize;
    /// A triangle's id, which is below 2^31, and its corners, anticlockwise from the front. None for one that
    /// cannot be hit.
    fn fetch(&self, number: usize) -> Option<(u32, Triangle)>;
    fn bounds(&self) -> Bounds;
}
