//! A shape with its placement: what queries measure against, whether the target is a mesh or a scene.

use super::{Placement, Shape, Surface};
use crate::exact::Triangle;

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub shape: &'a Shape,
    pub placement: &'a Placement,
}

impl<'a> Body<'a> {
    pub fn unplaced(shape: &'a Shape) -> Self {
        Self { shape, placement: &Placement::OF_A_MESH }
    }
}

impl Surface for Body<'_> {
    #[inline(always)]
    fn triangle(&self, index: u32) -> Triangle {
        let (Triangle([a, b, c]), transform) = (self.shape.triangle(index), &self.placement.transform);
        Triangle([transform.point(a), transform.point(b), transform.point(c)])
    }

    #[inline(always)]
    fn placement(&self) -> &Placement {
        self.placement
    }

    #[inline(always)]
    fn part_of(&self, index: u32) -> Option<(u32, u64)> {
        self.shape.parts().holding(index)
    }
}
