//! An instance as its group holds it.

use super::box_set::Bounded;
use super::instance::Instance;
use crate::exact::Bounds;
use crate::mesh::Shape;
use crate::simd::prefetch;
use glam::DVec3;
use std::ptr::without_provenance;
use std::sync::Arc;

/// So many positions are loaded around where a triangle's are likely to be.
const LIKELY_POSITIONS: usize = 8;

/// The way from an instance to a triangle's corners is a chain of four cache misses. A member keeps the addresses
/// along it, so that all four can load at once.
#[derive(Clone)]
pub struct Member {
    pub instance: Arc<Instance>,
    shape: usize,
    triangles: usize,
    positions: usize,
    /// Meshers number vertices and triangles in step, so this guesses the one from the other.
    vertices_per_triangle: f32,
}

impl Member {
    pub(super) fn new(instance: &Arc<Instance>) -> Self {
        let (triangles, positions) = (instance.shape.triangles(), instance.shape.positions());
        Self {
            instance: instance.clone(),
            shape: Arc::as_ptr(&instance.shape).addr(),
            triangles: triangles.as_ptr().addr(),
            positions: positions.as_ptr().addr(),
            vertices_per_triangle: positions.len().saturating_sub(LIKELY_POSITIONS) as f32
                / triangles.len() as f32,
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, triangle: u32) {
        let first_vertex = (triangle as f32 * self.vertices_per_triangle) as u32;
        prefetch(Arc::as_ptr(&self.instance).cast::<[u8; 192]>());
        Shape::prefetch_arrays(without_provenance(self.shape));
        prefetch(without_provenance::<[u32; 3]>(self.triangles).wrapping_add(triangle as usize));
        prefetch(
            without_provenance::<DVec3>(self.positions)
                .wrapping_add(first_vertex as usize)
                .cast::<[DVec3; LIKELY_POSITIONS]>(),
        );
    }
}

impl Bounded for Member {
    fn bounds(&self) -> Bounds {
        self.instance.bounds
    }
}
