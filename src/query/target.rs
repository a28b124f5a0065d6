//! What a query runs against.

use crate::bvh::Bvh;
use crate::mesh::{Body, Shape};
use crate::scene::{Blas, Owners, State};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Mesh(&'a Shape, &'a Bvh),
    /// With nothing pending.
    Scene(&'a State),
}

impl<'a> Blas<'a> {
    #[inline(always)]
    pub(super) fn of_mesh(shape: &'a Shape, bvh: &'a Bvh) -> Self {
        Self { frame: &bvh.frame, bvh, owners: Owners::One(Body::unplaced(shape)) }
    }
}
