//! A convex polygon in space, clipped by planes (Sutherland and Hodgman 1974).

use super::facet::Facet;
use crate::error::Result;
use crate::memory::TryPush;
use arrayvec::ArrayVec;
use glam::DVec3;

/// A polygon with more corners is halved before it is cut again.
const SPLIT_ABOVE_CORNERS: usize = 8;
/// Leaves room for the six sides of a box and one more cut.
const MAX_CORNERS: usize = 16;

#[derive(Clone, Default)]
pub struct Polygon(ArrayVec<DVec3, MAX_CORNERS>);

impl Polygon {
    #[inline]
    pub fn of(corners: &[DVec3; 3]) -> Self {
        Self(corners.iter().copied().collect())
    }

    pub fn point(point: DVec3) -> Self {
        Self([point].into_iter().collect())
    }

    #[inline]
    pub fn corners(&self) -> &[DVec3] {
        &self.0
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        let first = self.0[0];
        first + self.0.iter().map(|&corner| corner - first).sum::<DVec3>() / self.0.len() as f64
    }

    pub fn area(&self) -> f64 {
        vector_area(&self.0).length()
    }

    /// The area over the length, roughly.
    pub fn width(&self) -> f64 {
        let area = self.area();
        if area > 0.0 { area / self.farthest_offset(self.centre()).length() } else { 0.0 }
    }

    /// A triangle fan. A polygon of fewer than three corners gives one triangle without area.
    pub fn fan(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let corner = |at: usize| self.0[at.min(self.0.len() - 1)];
        (2..if self.0.is_empty() { 0 } else { self.0.len().max(3) })
            .map(move |at| [corner(0), corner(at - 1), corner(at)])
    }

    pub fn mapped(&self, map: impl Fn(DVec3) -> DVec3) -> Self {
        Self(self.0.iter().copied().map(map).collect())
    }

    pub fn scaled(&self, centre: DVec3, factor: f64) -> Self {
        self.mapped(|corner| centre + (corner - centre) * factor)
    }

    pub fn is_within(&self, facet: &Facet, reach: f64) -> bool {
        self.0.iter().all(|&corner| facet.offset_of(corner).vector.length_squared() <= reach * reach)
    }

    /// The part that is within about `reach` of a facet.
    pub fn near(self, facet: &Facet, reach: f64) -> Self {
        let slab = [facet.normal, -facet.normal].map(|side| (facet.corners[0], side));
        let sides = facet.sides().into_iter().chain(slab);
        sides.fold(self, |piece, (corner, outward)| piece.below(|at| (at - corner).dot(outward) - reach))
    }

    /// The part that a facet covers, seen along that facet's normal.
    pub fn under(self, facet: &Facet) -> Self {
        let sides = facet.sides().into_iter();
        sides.fold(self, |piece, (corner, outward)| piece.below(|at| (at - corner).dot(outward)))
    }

    /// The parts of the pieces that are not under the facet, and are wider than `narrowest`.
    pub fn without(pieces: Vec<Self>, facet: &Facet, narrowest: f64) -> Result<Vec<Self>> {
        let is_wide = |piece: &Self| piece.width() > narrowest;
        let mut left = Vec::new();
        for mut piece in pieces {
            if !is_wide(&piece.clone().under(facet)) {
                left.try_push(piece)?;
                continue;
            }
            for (corner, outward) in facet.sides() {
                let [mut outside, inside] = piece.split(|at| (at - corner).dot(outward));
                piece = inside;
                let parts = outside.split_off_excess().into_iter().chain([outside]);
                parts.filter(is_wide).try_for_each(|part| left.try_push(part))?;
            }
        }
        Ok(left)
    }

    /// The vector from `centre` to the farthest corner.
    pub fn farthest_offset(&self, centre: DVec3) -> DVec3 {
        let offsets = self.0.iter().map(|&corner| corner - centre);
        offsets.fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a })
    }

    /// Only rounding can give a convex polygon more corners than there is room for, and then they add nothing.
    #[inline(always)]
    fn add(&mut self, corner: DVec3) {
        let _ = self.0.try_push(corner);
    }

    /// The part where `height`, an affine function, is not above zero. It may have no corners.
    #[inline]
    pub fn below(&self, height: impl Fn(DVec3) -> f64) -> Self {
        let mut kept = Self::default();
        let Some(mut before) = self.0.last().map(|&last| (last, height(last))) else { return kept };
        for &corner in &self.0 {
            let here = height(corner);
            if (before.1 < 0.0 && here > 0.0) || (before.1 > 0.0 && here < 0.0) {
                kept.add(before.0 + (corner - before.0) * (before.1 / (before.1 - here)));
            }
            if here <= 0.0 {
                kept.add(corner);
            }
            before = (corner, here);
        }
        kept
    }

    #[inline]
    pub fn split(&self, height: impl Fn(DVec3) -> f64) -> [Self; 2] {
        [self.below(|point| -height(point)), self.below(&height)]
    }

    /// Takes off and returns about half of a polygon that has too many corners.
    #[inline]
    pub fn split_off_excess(&mut self) -> Option<Self> {
        (self.0.len() > SPLIT_ABOVE_CORNERS).then(|| {
            let middle = self.0.len() / 2;
            let other = Self(self.0[middle..].iter().chain(&self.0[..1]).copied().collect());
            self.0.truncate(middle + 1);
            other
        })
    }

    /// None if all of the polygon is within `limit` of `facet`. Otherwise two parts, of which the first is
    /// farther from `facet` than the centre, which is at `distance`, and the second is nearer to being
    /// within.
    ///
    /// The distance to one facet is convex, so it peaks at a corner. That settles a flush face in a few cuts,
    /// however small the limit.
    pub fn split_beyond(&self, facet: &Facet, distance: f64, limit: f64) -> Option<[Self; 2]> {
        let (mut farthest, mut greatest) = (None, limit * limit);
        for &corner in &self.0 {
            let offset = facet.offset_of(corner);
            if offset.vector.length_squared() > greatest {
                (farthest, greatest) = (Some((corner, offset)), offset.vector.length_squared());
            }
        }
        let (corner, offset) = farthest?;
        let (direction, beyond) = (offset.direction(), greatest.sqrt() - (distance + limit) / 2.0);
        Some(self.split(|point| (point - corner).dot(direction) + beyond))
    }
}

/// A polygon's area times the normal from which its corners run anticlockwise.
#[inline]
pub fn vector_area(corners: &[DVec3]) -> DVec3 {
    let fan = corners.array_windows().map(|[from, to]| (from - corners[0]).cross(to - corners[0]));
    fan.sum::<DVec3>() / 2.0
}
