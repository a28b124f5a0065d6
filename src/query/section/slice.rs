//! One body's triangles against the plane, with the rules for those that only touch it.

use super::stitch::{Strand, stitch};
use super::trace::{Link, trace};
use super::{Polyline, nest};
use crate::error::Result;
use crate::exact::{Plane, Triangle, position_key, unit};
use crate::memory::{self, TryPush};
use crate::mesh::{Body, Closure, Surface};
use crate::pace::Pace;
use crate::work::Work;
use glam::DVec3;

/// Which solids count when a face of theirs lies in the plane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Above,
    Below,
}

/// A triangle that meets the plane. Its corners run anticlockwise seen from its front.
struct Facet {
    corners: [DVec3; 3],
    heights: [f64; 3],
}

impl Facet {
    /// The plane is taken to lie infinitely little to one side, so that no corner is in it. The link has
    /// the facet's back on its left.
    fn link(&self, plane: &Plane, side: Side) -> Option<Link> {
        let is_up = self.heights.map(|height| height > 0.0 || (height == 0.0 && side == Side::Below));
        let cut = |low: usize, high: usize| match (self.heights[low], self.heights[high]) {
            (0.0, _) => self.corners[low],
            (_, 0.0) => self.corners[high],
            (depth, height) => plane.cut((self.corners[low], depth), (self.corners[high], height)),
        };
        let edges = [(0, 1), (1, 2), (2, 0)];
        let (high, low) = edges.into_iter().find(|&(from, to)| is_up[from] && !is_up[to])?;
        let from = cut(low, high);
        let (low, high) = edges.into_iter().find(|&(from, to)| !is_up[from] && is_up[to])?;
        Some([from, cut(low, high)]).filter(|[from, to]| from != to)
    }

    fn corners_in_plane(&self) -> usize {
        self.heights.iter().filter(|&&height| height == 0.0).count()
    }

    fn edges(&self) -> [Link; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// Polylines that still run as the triangles led them.
struct Outline {
    polylines: Vec<Polyline>,
    /// Whether their directions say nothing, since some faces are flipped.
    is_mixed: bool,
}

impl Outline {
    fn area(&self) -> f64 {
        self.polylines.iter().map(|polyline| polyline.area).sum()
    }
}

pub(super) struct Slice<'w> {
    facets: Vec<Facet>,
    plane: Plane,
    up: DVec3,
    closure: Closure,
    gap: f64,
    work: &'w Work<'w>,
}

impl<'w> Slice<'w> {
    /// Corners within `thickness` of the plane are moved into it, and gaps up to `gap` are closed.
    pub(super) fn new(
        body: Body,
        triangles: impl Iterator<Item = u32>,
        plane: Plane,
        thickness: f64,
        gap: f64,
        work: &'w Work,
    ) -> Result<Self> {
        let (mut facets, mut pace) = (memory::with_capacity(triangles.size_hint().0)?, Pace::new(work));
        let thickness = thickness * plane.height_of_a_unit();
        for triangle in triangles {
            pace.step()?;
            let Triangle([a, b, c]) = body.triangle(triangle);
            let mut corners = if body.placement.mirrored { [a, c, b] } else { [a, b, c] };
            let mut heights = corners.map(|corner| plane.height_of(corner));
            for (corner, height) in corners.iter_mut().zip(&mut heights) {
                if height.abs() <= thickness {
                    (*corner, *height) = (plane.foot(*corner, *height), 0.0);
                }
            }
            if heights.iter().any(|&height| height >= 0.0) && heights.iter().any(|&height| height <= 0.0) {
                facets.try_push(Facet { corners, heights })?;
            }
        }
        let closure = if facets.is_empty() { Closure::Oriented } else { body.shape.seams(work)?.closure };
        let gap = if closure == Closure::Open { gap } else { 0.0 };
        Ok(Self { facets, plane, up: unit(plane.normal), closure, gap, work })
    }

    pub(super) fn polylines(&self, side: Side) -> Result<Vec<Polyline>> {
        let touches = self.facets.iter().any(|facet| facet.corners_in_plane() > 0);
        match side {
            Side::Both if touches => self.on_both_sides(),
            _ => self.nested(self.outline(Some(side), &[])?),
        }
    }

    fn nested(&self, outline: Outline) -> Result<Vec<Polyline>> {
        nest::orient(outline.polylines, outline.is_mixed, self.up, self.work)
    }

    /// The solid's cut is the one just above, together with its top faces in the plane.
    fn on_both_sides(&self) -> Result<Vec<Polyline>> {
        let (above, below) = (self.outline(Some(Side::Above), &[])?, self.outline(Some(Side::Below), &[])?);
        let outward = if above.area() + below.area() < 0.0 { -self.up } else { self.up };
        let (mut tops, mut bottoms, mut pace) = (Vec::new(), Vec::new(), Pace::new(self.work));
        for facet in self.facets.iter().filter(|facet| facet.corners_in_plane() == 3) {
            let (facing, [a, b, c]) = (Triangle(facet.corners).normal().dot(outward), facet.corners);
            let is_top = match above.is_mixed || below.is_mixed {
                true => !nest::covers(&above.polylines, a + ((b - a) + (c - a)) / 3.0, self.up, &mut pace)?,
                false => facing > 0.0,
            };
            if facing != 0.0 {
                if is_top { &mut tops } else { &mut bottoms }.try_push(facet)?;
            }
        }
        match (above.polylines.is_empty(), below.polylines.is_empty()) {
            // A sheet in the plane, which may have been given once for each side.
            (true, true) => self.nested(self.outline(None, if tops.is_empty() { &bottoms } else { &tops })?),
            (true, false) => self.nested(below),
            (false, true) => self.nested(above),
            _ if tops.is_empty() => self.nested(above),
            _ if bottoms.is_empty() => self.nested(below),
            _ => self.nested(self.outline(Some(Side::Above), &tops)?),
        }
    }

    /// Of the cut on one side, if any, and some facets in the plane.
    fn outline(&self, side: Option<Side>, faces: &[&Facet]) -> Result<Outline> {
        let (mut links, mut pace) = (memory::with_capacity(self.facets.len())?, Pace::new(self.work));
        let mut edges = memory::collect(faces.iter().flat_map(|facet| facet.edges()))?;
        for facet in &self.facets {
            pace.step()?;
            if let Some(link) = side.and_then(|side| facet.link(&self.plane, side)) {
                if facet.corners_in_plane() == 2 { &mut edges } else { &mut links }.try_push(link)?;
            }
        }
        // An edge in the plane that is run both ways is a ridge, or lies within the cut.
        let ends = |link: &Link| {
            let [from, to] = link.map(position_key);
            [from.min(to), from.max(to)]
        };
        let is_forward = |[from, to]: &Link| position_key(*from) < position_key(*to);
        self.work.sort_by_key(&mut edges, |edge| (ends(edge), is_forward(edge)))?;
        for uses in edges.chunk_by(|a, b| ends(a) == ends(b)) {
            let (backward, forward) = uses.split_at(uses.partition_point(|edge| !is_forward(edge)));
            let pairs = backward.len().min(forward.len());
            let left = backward[pairs..].iter().chain(&forward[pairs..]);
            let count = if self.closure == Closure::Unoriented { uses.len() % 2 } else { uses.len() };
            left.take(count).try_for_each(|&edge| links.try_push(edge))?;
        }
        let (mut strands, is_mixed) = stitch(trace(&links, self.up, self.work)?, self.gap, self.work)?;
        if is_mixed {
            // Turning strands round can make figures of eight, which a second tracing takes apart.
            strands = trace(&memory::collect(strands.iter().flat_map(Strand::links))?, self.up, self.work)?;
        }
        Ok(Outline {
            polylines: memory::collect(
                strands.into_iter().filter_map(|strand| Strand::finish(strand, self.up)),
            )?,
            is_mixed: is_mixed || self.closure == Closure::Unoriented,
        })
    }
}
