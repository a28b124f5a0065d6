//! What a query runs against.

use crate::bvh::{Bvh, TriangleSource};
use crate::exact::Bounds;
use crate::mesh::{Body, Shape};
use crate::scene::{Blas, Bounded, Owners, State};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Mesh(&'a Shape, &'a Bvh),
    /// With nothing pending.
    Scene(&'a State),
}

impl Target<'_> {
    /// The diagonal of a box round a sample of it. It depends on the history of edits, so it serves only for speed.
    pub(super) fn rough_size(&self) -> f64 {
        let bounds = match *self {
            Self::Mesh(shape, _) => shape.bounds(),
            Self::Scene(state) => Bounds::enclosing(
                state
                    .top
                    .sets()
                    .into_iter()
                    .flat_map(|set| set.iter().take(256))
                    .map(|(_, entry)| entry.bounds()),
            ),
        };
        bounds.size().length()
    }
}

impl<'a> Blas<'a> {
    #[inline(always)]
    pub(super) fn of_mesh(shape: &'a Shape, bvh: &'a Bvh) -> Self {
        Self { frame: &bvh.frame, bvh, owners: Owners::One(Body::unplaced(shape)) }
    }
}
