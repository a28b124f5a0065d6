//! An instance's transform and identity, and the trait for triangles that have been placed.

use crate::exact::{Transform, Triangle};

/// A model and an element of it.
pub type ElementId = (u32, u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub transform: Transform,
    /// The instance's number, which grows with the order of adding.
    pub instance: u64,
    pub element: u64,
    pub category: i64,
    pub model: u32,
    /// Whether the transform mirrors. If so, the front of a placed triangle is the side from which it runs
    /// clockwise.
    pub mirrored: bool,
}

impl Placement {
    /// The identity placement, for a mesh that is queried directly.
    pub const OF_A_MESH: Self = Self {
        transform: Transform::IDENTITY,
        instance: 0,
        element: 0,
        category: 0,
        model: 0,
        mirrored: false,
    };

    #[inline]
    pub fn element_id(&self) -> ElementId {
        (self.model, self.element)
    }

    /// The key that breaks ties between equal answers.
    #[inline]
    pub fn rank(&self) -> (u32, u64, u64) {
        (self.model, self.element, self.instance)
    }
}

/// Numbered triangles in the target's coordinates.
pub trait Surface: Copy {
    fn triangle(&self, index: u32) -> Triangle;
    fn placement(&self) -> &Placement;
    /// The number and tag of the triangle's part.
    fn part_of(&self, index: u32) -> Option<(u32, u64)>;
}
