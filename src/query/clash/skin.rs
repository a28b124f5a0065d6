//! An instance's triangles, placed and indexed for the tests of a pair.
//!
//! Those tests stop at an estimate, so what they find depends on the order in which they meet facets. That
//! order comes from here, and so from the triangles alone: never from a tree that options or edits shape.

use super::hull::{Hull, placed_corners};
use crate::error::{Result, ended, going_on};
use crate::exact::{Bounds, Triangle, two_to};
use crate::measure::Polygon;
use crate::measure::{Facet, Offset};
use crate::memory::{self, TryPush};
use crate::mesh::{Closure, Surface};
use crate::query::inside::{Place, Rule, Solid};
use crate::query::{Admission, Scan};
use crate::scene::{Instance, Owners, PlacedTree};
use crate::simd::Kernel;
use crate::tree::{BoxIndex, Convex, TriangleSource};
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::{self, Continue};

pub struct Skin<'a> {
    pub instance: &'a Instance,
    /// All of the instance's, or for an excerpt those near its partner.
    pub facets: Vec<Facet>,
    /// Holds the whole instance.
    pub hull: Hull,
    /// Of the facets' boxes, in the hull's coordinates.
    pub index: BoxIndex,
    /// For an excerpt, the way to the other triangles.
    tree: Option<PlacedTree>,
}

/// The facet that is nearest to some point.
#[derive(Clone, Copy)]
pub struct Foot {
    pub facet: usize,
    pub distance: f64,
    pub offset: Offset,
}

impl<'a> Skin<'a> {
    pub fn whole(instance: &'a Instance, work: &Work) -> Result<Self> {
        let (shape, transform) = (&instance.shape, &instance.placement.transform);
        let placed = memory::collect(shape.positions().iter().map(|&position| transform.point(position)))?;
        let mut facets = memory::with_capacity(shape.count())?;
        for triangle in shape.hittable() {
            work.poll_at(triangle as usize)?;
            let [a, b, c] = shape.triangles()[triangle as usize];
            facets.push(Facet::new(Triangle([placed[a as usize], placed[b as usize], placed[c as usize]])));
        }
        Self::new(instance, facets, work)
    }

    /// The triangles of a large mesh that lie in `region` once it is grown by `margin`.
    pub fn excerpt(instance: &'a Instance, region: &Hull, margin: f64, work: &Work) -> Result<Self> {
        let (tree, mut numbers) = (PlacedTree::of(instance.body(), work)?, Vec::new());
        // The tree may list more or less of what only grazes its region, so it gets a wider one.
        let sides = region.sides(margin * (1.0 + two_to(-20)) + instance.noise());
        let admission = &Admission::EVERYTHING;
        let scan = Scan { kernel: Kernel::widest(), admission, region: &Convex(&sides) };
        ended(scan.patch(&tree.patch(Owners::One(instance.body())), &mut 0.0, &mut |_, triangle, _| {
            going_on(work.poll_at(numbers.len()).and_then(|()| numbers.try_push(triangle)))
        }))?;
        work.sort_by(&mut numbers, Ord::cmp)?;
        numbers.dedup();
        let mut facets = memory::with_capacity(numbers.len())?;
        for (step, triangle) in numbers.into_iter().enumerate() {
            work.poll_at(step)?;
            let facet = Facet::new(instance.body().triangle(triangle));
            facets.extend(region.clip(Polygon::of(&facet.corners), -margin).map(|_| facet));
        }
        let mut skin = Self::new(instance, facets, work)?;
        skin.hull.bounds = skin.hull.box_of(&placed_corners(instance));
        skin.tree = Some(tree);
        Ok(skin)
    }

    fn new(instance: &'a Instance, facets: Vec<Facet>, work: &Work) -> Result<Self> {
        let (mut hull, mut bounds) = (Hull::along(&facets), Bounds::EMPTY);
        let boxes = facets.iter().map(|facet| hull.box_of(&facet.corners));
        let index = BoxIndex::build(boxes.inspect(|&each| bounds = bounds.union(each)), DVec3::ZERO, work)?;
        hull.bounds = bounds;
        Ok(Self { instance, facets, hull, index, tree: None })
    }

    /// Visits the facets that reach `margin` or less short of `query` on every axis, and a few others.
    #[inline]
    pub fn meeting<'s, B>(
        &'s self,
        query: &Bounds,
        margin: f64,
        mut visit: impl FnMut(usize, &'s Facet) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.index.meeting(&query.grown(margin), |number| visit(number, &self.facets[number]))
    }

    /// The nearest facet within `reach`.
    #[inline]
    pub fn foot(&self, point: DVec3, reach: f64) -> Option<Foot> {
        self.foot_among(point, reach, |_| true)
    }

    #[inline]
    pub fn foot_among(
        &self,
        point: DVec3,
        mut reach: f64,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<Foot> {
        let mut nearest = None;
        let _ = self.index.nearest_first::<()>(&self.hull.box_of(&[point]), &mut reach, |facet, reach| {
            if self.facets[facet].height_of(point).abs() <= *reach && is_wanted(facet) {
                let offset = self.facets[facet].offset_of(point);
                let distance = offset.vector.length();
                if distance < *reach || (distance == *reach && nearest.is_none()) {
                    (nearest, *reach) = (Some(Foot { facet, distance, offset }), distance);
                }
            }
            Continue(())
        });
        nearest
    }

    pub fn is_closed(&self, work: &Work) -> Result<bool> {
        Ok(self.instance.shape.seams(work)?.closure != Closure::Open)
    }

    pub fn contains(&self, point: DVec3, work: &Work) -> Result<bool> {
        let body = self.instance.body();
        let solid = Solid::new(body, self.tree.as_ref().map(|tree| tree.patch(Owners::One(body))));
        Ok(solid.locate(Kernel::widest(), point, Rule::Auto, work)? == Place::Inside)
    }
}
