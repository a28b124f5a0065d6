//! The world triangles of several small instances, as one source for a tree.

use super::Instance;
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::memory;
use crate::mesh::{Shape, Surface};
use std::sync::Arc;

/// A triangle's id is its instance's position here, then its own number.
pub struct Soup<'a> {
    instances: &'a [Arc<Instance>],
    /// How many triangles there are up to the end of each instance.
    ends: Vec<usize>,
}

impl<'a> Soup<'a> {
    pub fn new(instances: &'a [Arc<Instance>]) -> Result<Self> {
        let mut total = 0;
        let ends = memory::collect(instances.iter().map(|instance| {
            total += instance.shape.count();
            total
        }))?;
        Ok(Self { instances, ends })
    }

    /// The position of the instance and the number of the triangle.
    #[inline(always)]
    pub fn split_id(id: u32) -> (usize, u32) {
        ((id >> Shape::SMALL_BITS) as usize, id & ((1 << Shape::SMALL_BITS) - 1))
    }
}

impl TriangleSource for Soup<'_> {
    fn count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    #[inline]
    fn fetch(&self, number: usize) -> Option<(u32, Triangle)> {
        let position = self.ends.partition_point(|&end| end <= number);
        let body = self.instances[position].body();
        let triangle = (number + body.shape.count() - self.ends[position]) as u32;
        let id = (position as u32) << Shape::SMALL_BITS | triangle;
        body.shape.parts().admit(triangle).then(|| (id, body.triangle(triangle)))
    }

    fn bounds(&self) -> Bounds {
        Bounds::enclosing(self.instances.iter().map(|instance| instance.bounds))
    }
}
