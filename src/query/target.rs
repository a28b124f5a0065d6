//! What a query runs against.

use crate::mesh::{Body, Shape};
use crate::scene::{Owners, Patch, State};
use crate::tree::TriangleTree;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Mesh(&'a Shape, &'a TriangleTree),
    /// With nothing pending.
    Scene(&'a State),
}

impl<'a> Patch<'a> {
    #[inline(always)]
    pub(super) fn of_mesh(shape: &'a Shape, tree: &'a TriangleTree) -> Self {
        Self { frame: &tree.frame, tree, owners: Owners::One(Body::unplaced(shape)) }
    }
}
