//! A bottom-level BVH (BLAS) as a query meets it.

use super::box_set::BoxSet;
use super::flattened::split_id;
use super::member::Member;
use crate::bvh::{Bvh, Frame, TriangleSource};
use crate::error::Result;
use crate::exact::Transform;
use crate::job::Job;
use crate::mesh::Body;
use crate::simd::prefetch;
use std::sync::Arc;

/// A BVH of triangles, with the way to it from the target's coordinates, and back to the triangles' owners.
#[derive(Clone, Copy)]
pub struct Blas<'a> {
    pub frame: &'a Frame,
    pub bvh: &'a Bvh,
    pub owners: Owners<'a>,
}

#[derive(Clone, Copy)]
pub enum Owners<'a> {
    One(Body<'a>),
    Many(&'a BoxSet<Member>),
}

impl<'a> Owners<'a> {
    /// Starts loading what `resolve` and the triangle's corners need.
    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        match (*self, split_id(id)) {
            (Self::One(body), _) => prefetch(body.shape.triangles().as_ptr().wrapping_add(id as usize)),
            (Self::Many(members), (number, triangle)) => {
                members.get(number).into_iter().for_each(|member| member.prefetch(triangle))
            }
        }
    }

    /// For a group: a number that is the same for all ids of one member, and for no other member of its state.
    #[inline(always)]
    pub fn member_key(&self, id: u32) -> Option<u64> {
        let Self::Many(members) = *self else { return None };
        // Groups lie over 256 bytes apart, and have fewer than 2^17 members. The odd factor spreads them in a table.
        Some(
            (std::ptr::from_ref(members).addr() as u64 >> 8)
                .wrapping_mul((1 << 17) + 0x29F)
                .wrapping_add(split_id(id).0 as u64)
                & u64::MAX >> 1,
        )
    }

    /// The body and triangle behind an id of the BVH.
    #[inline(always)]
    pub fn resolve(&self, id: u32) -> (Body<'a>, u32) {
        match *self {
            Self::One(body) => (body, id),
            Self::Many(members) => {
                let (number, triangle) = split_id(id);
                (members.get(number).expect("a removal takes the triangles too").instance.body(), triangle)
            }
        }
    }
}

/// A mesh's own BVH, in a body's place.
pub struct PlacedBvh {
    frame: Frame,
    bvh: Arc<Bvh>,
}

impl PlacedBvh {
    /// The mesh keeps its BVH afterwards.
    pub fn kept(body: Body, job: &Job) -> Result<Self> {
        Ok(Self::new(body.shape.tree(job)?.clone(), body))
    }

    pub(super) fn new(bvh: Arc<Bvh>, body: Body) -> Self {
        let transform = &body.placement.transform;
        if *transform == Transform::IDENTITY {
            return Self { frame: bvh.frame, bvh };
        }
        let (frame, bounds) = (bvh.frame.carried(transform), body.shape.bounds());
        let drift = Frame::drift([(&bvh.frame, &Transform::IDENTITY), (&frame, transform)], &bounds);
        Self { frame: frame.with_more_error(drift).serving(&transform.bounds(&bounds)), bvh }
    }

    #[inline(always)]
    pub fn blas<'a>(&'a self, body: Body<'a>) -> Blas<'a> {
        Blas { frame: &self.frame, bvh: &self.bvh, owners: Owners::One(body) }
    }
}
