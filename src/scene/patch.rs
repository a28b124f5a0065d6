//! A tree of triangles as a query meets it.

use super::roster::Roster;
use super::soup::Soup;
use crate::error::Result;
use crate::exact::Transform;
use crate::mesh::Body;
use crate::tree::{Frame, TriangleSource, TriangleTree};
use crate::work::Work;
use std::sync::Arc;

/// A tree as it is seen from the world. The frame is not the tree's own once its triangles have moved.
#[derive(Clone)]
pub struct PlacedTree {
    pub frame: Frame,
    pub tree: Arc<TriangleTree>,
}

impl PlacedTree {
    /// The mesh's own tree, in the body's place.
    pub fn of(body: Body, work: &Work) -> Result<Self> {
        Ok(Self::placing(body.shape.lend_tree(work)?, body))
    }

    /// The same, and the mesh keeps its tree afterwards.
    pub fn kept(body: Body, work: &Work) -> Result<Self> {
        Ok(Self::placing(body.shape.tree(work)?.clone(), body))
    }

    fn placing(tree: Arc<TriangleTree>, body: Body) -> Self {
        let transform = &body.placement.transform;
        if *transform == Transform::IDENTITY {
            return Self { frame: tree.frame, tree };
        }
        let (frame, bounds) = (tree.frame.carried(transform), body.shape.bounds());
        let drift = Frame::drift([(&tree.frame, &Transform::IDENTITY), (&frame, transform)], &bounds);
        Self { frame: frame.with_more_slack(drift).serving(&transform.bounds(&bounds)), tree }
    }

    #[inline(always)]
    pub fn patch<'a>(&'a self, owners: Owners<'a>) -> Patch<'a> {
        Patch { frame: &self.frame, tree: &self.tree, owners }
    }
}

/// One tree of triangles, with the way to it from the target's coordinates and back to its owners.
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub frame: &'a Frame,
    pub tree: &'a TriangleTree,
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
