//! A tree of triangles as a query meets it.

use super::roster::Roster;
use super::soup::Soup;
use crate::bvh::{Bvh, Frame, TriangleSource};
use crate::error::Result;
use crate::exact::Transform;
use crate::job::Job;
use crate::mesh::Body;
use std::sync::Arc;

/// A tree as it is seen from the world. The frame is not the tree's own once its triangles have moved.
#[derive(Clone)]
pub struct PlacedBvh {
    pub frame: Frame,
    pub tree: Arc<Bvh>,
}

impl PlacedBvh {
    /// The mesh's own tree, in the body's place.
    pub fn of(body: Body, job: &Job) -> Result<Self> {
        Ok(Self::placing(body.shape.lend_tree(job)?, body))
    }

    /// The same, and the mesh keeps its tree afterwards.
    pub fn kept(body: Body, job: &Job) -> Result<Self> {
        Ok(Self::placing(body.shape.tree(job)?.clone(), body))
    }

    fn placing(tree: Arc<Bvh>, body: Body) -> Self {
        let transform = &body.placement.transform;
        if *transform == Transform::IDENTITY {
            return Self { frame: tree.frame, tree };
        }
        let (frame, bounds) = (tree.frame.carried(transform), body.shape.bounds());
        let drift = Frame::drift([(&tree.frame, &Transform::IDENTITY), (&frame, transform)], &bounds);
        Self { frame: frame.with_more_slack(drift).serving(&transform.bounds(&bounds)), tree }
    }

    #[inline(always)]
    pub fn blas<'a>(&'a self, owners: Owners<'a>) -> Blas<'a> {
        Blas { frame: &self.frame, tree: &self.tree, owners }
    }
}

/// One tree of triangles, with the way to it from the target's coordinates and back to its owners.
#[derive(Clone, Copy)]
pub struct Blas<'a> {
    pub frame: &'a Frame,
    pub tree: &'a Bvh,
    pub owners: Owners<'a>,
}

#[derive(Clone, Copy)]
pub enum Owners<'a> {
    One(Body<'a>),
    Many(&'a Roster),
}

impl<'a> Owners<'a> {
    /// The body and triangle behind an id of the tree, unless that instance has been struck.
    #[inline(always)]
    pub fn resolve(&self, id: u32) -> Option<(Body<'a>, u32)> {
        match *self {
            Self::One(body) => Some((body, id)),
            Self::Many(roster) => {
                let (number, triangle) = Soup::split_id(id);
                Some((roster.get(number)?.instance.body(), triangle))
            }
        }
    }

    #[inline(always)]
    pub fn all_living(&self) -> bool {
        match self {
            Self::One(_) => true,
            Self::Many(roster) => roster.living() == roster.len(),
        }
    }
}
