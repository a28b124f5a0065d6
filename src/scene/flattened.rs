//! The world triangles of several small instances, as one source for a BVH.

use super::instance::Instance;
use crate::bvh::{FLATTENED_BITS, TriangleSource};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::memory;
use crate::mesh::Surface;
use std::sync::Arc;

/// A triangle's id is its instance's number, then its own.
pub struct Flattened<'a> {
    instances: &'a [Arc<Instance>],
    first_number: usize,
    /// How many triangles there are up to the end of each instance.
    ends: Vec<usize>,
}

/// The numbers of the instance and of the triangle.
#[inline(always)]
pub fn split_id(id: u32) -> (usize, u32) {
    ((id >> FLATTENED_BITS) as usize, id & ((1 << FLATTENED_BITS) - 1))
}

impl<'a> Flattened<'a> {
    pub fn new(instances: &'a [Arc<Instance>], first_number: usize) -> Result<Self> {
        let mut total = 0;
        let ends = memory::collect(instances.iter().map(|instance| {
            total += instance.shape.count();
            total
        }))?;
        Ok(Self { instances, first_number, ends })
    }
}

impl TriangleSource for Flattened<'_> {
    fn count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    #[inline(always)]
    fn fetch(&self, number: usize) -> Option<(u32, Triangle)> {
        let position = self.ends.partition_point(|&end| end <= number);
        let body = self.instances[position].body();
        let triangle = (number + body.shape.count() - self.ends[position]) as u32;
        body.shape.parts().admit(triangle).then(
            #[inline(always)]
            || {
                let Triangle([a, b, c]) = body.triangle(triangle);
                let corners = if body.placement.mirrored { [a, c, b] } else { [a, b, c] };
                (((self.first_number + position) as u32) << FLATTENED_BITS | triangle, Triangle(corners))
            },
        )
    }

    fn bounds(&self) -> Bounds {
        Bounds::enclosing(self.instances.iter().map(|instance| instance.bounds))
    }
}
