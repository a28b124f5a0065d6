//! Shaves a piece of an overlap along parallel lines.
//!
//! A line through the overlap enters one element at one facet, and then leaves the other at another. Moving
//! those two facets past each other frees all that lies between them. What lies beyond the two does not
//! matter, so a groove may be widened however narrow it is.

use super::collider::stop_if;
use super::element::{Chord, Element, End};
use super::prism::Prism;
use super::tolerance::{FRACTION_OF_THICKNESS, Tolerances};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, Polygon, perpendicular_part};
use crate::memory::TryPush;
use arrayvec::ArrayVec;
use glam::DVec3;

/// A facet that a line meets at a smaller cosine gives no thickness: the line runs along its wall.
const STEEP: f64 = 0.5;
/// A line that meets a facet at a smaller cosine is of no use, since rounding moves its crossing too far.
const GRAZING: f64 = 1.0 / 64.0;
/// Facets whose normals are opposed by more than this cosine are two sides of a wall.
const OPPOSED: f64 = 0.3;
/// The normals of the facets that are tried in one element differ by more than this cosine, and are at most
/// so many.
const DISTINCT: f64 = 0.9;
const MAX_DIRECTIONS: usize = 6;
/// Lines are first followed for this fraction of the tolerance, which is cheaper on a fine mesh.
const SHORT_REACH: f64 = 1.0 / 8.0;

/// A piece or a point of a facet of the first element, which lies in the second.
pub struct LineShaving<'a> {
    pub elements: [&'a Element<'a>; 2],
    pub piece: &'a Polygon,
    pub facet: &'a Facet,
    pub is_sheet: bool,
    /// The direction in which a bevelled rim was last trimmed.
    pub along_a_wall: Option<DVec3>,
    pub tolerances: Tolerances,
    pub job: &'a Job<'a>,
}

/// The direction in which the thickness behind a shaved facet is taken.
#[derive(Clone, Copy)]
enum Depth {
    Square,
    AlongTheLine,
}

/// Shaving frees the part of a piece round its centre.
pub struct Shaved {
    /// From the second element's surface into it, as far as the two are shaved together.
    pub shift: DVec3,
    /// The parts whose lines meet other facets.
    pub rest: ArrayVec<Polygon, 6>,
}

/// The direction from a point to the nearest one of a facet, if that is steep. It passes `margin` within the
/// facet's edges, so that its line does not meet a neighbour instead.
fn way_to(facet: &Facet, point: DVec3, margin: f64) -> Option<DVec3> {
    let offset = facet.offset_of(point).vector;
    if offset.length() <= margin {
        return Some(facet.normal);
    }
    let inward =
        facet.sides().map(|(corner, out)| -out * (margin + (point - offset - corner).dot(out)).max(0.0));
    let direction = (inward.into_iter().sum::<DVec3>() - offset).try_normalize()?;
    (direction.dot(facet.normal) >= STEEP).then_some(direction)
}

impl LineShaving<'_> {
    /// Just within the piece.
    fn start(&self) -> DVec3 {
        self.piece.centre() - self.facet.normal * if self.is_sheet { 0.0 } else { self.tolerances.inset() }
    }

    /// Tries the piece's own normal, and then the ways to the faces round it.
    pub fn run(&self) -> Result<Option<Shaved>> {
        let (reach, inset, job) = (self.tolerances.prune_limit(), self.tolerances.inset(), self.job);
        let point = self.start();
        if let Some(direction) = self.along_a_wall
            && let Some(shaved) = self.along(point, direction, Depth::AlongTheLine)?
        {
            return Ok(Some(shaved));
        } else if let Some(shaved) = self.along(point, self.facet.normal, Depth::Square)? {
            return Ok(Some(shaved));
        }
        for element in self.elements.into_iter().rev() {
            let mut near = Vec::new();
            element.meeting(&[point], reach + inset, job, |collider, face| {
                let facet = collider.facet(face);
                if facet.height_of(point) < 0.0
                    && let distance = facet.distance_to(point)
                    && distance <= reach + inset
                    && let Some(direction) = way_to(&facet, point, 2.0 * inset)
                {
                    near.try_push((distance, facet.normal, direction))?;
                }
                stop_if(false)
            })?;
            job.sort_by(&mut near, |a, b| a.0.total_cmp(&b.0))?;
            let mut tried = ArrayVec::<DVec3, MAX_DIRECTIONS>::new();
            for (_, normal, direction) in near {
                if tried.iter().any(|other| other.dot(normal) >= DISTINCT) || tried.try_push(normal).is_err()
                {
                    continue;
                }
                // Beside a flush face, a line that slants towards one end of the overlap leaves before the other.
                let is_slanted = direction.distance_squared(normal) > f64::EPSILON;
                for direction in [direction, normal].into_iter().take(1 + usize::from(is_slanted)) {
                    if let Some(shaved) = self.along(point, direction, Depth::Square)? {
                        return Ok(Some(shaved));
                    }
                }
            }
        }
        Ok(None)
    }

    /// A thin wall with a bevelled rim, as at a mitre, is trimmed along itself: along a crease of the faces round
    /// the piece, or straight up one of them. Gives the direction that serves.
    pub fn trim_a_bevel(&self) -> Result<Option<(DVec3, Shaved)>> {
        let (point, reach) = (self.start(), 2.0 * self.tolerances.prune_limit() / FRACTION_OF_THICKNESS);
        let mut near = Vec::new();
        for element in self.elements {
            element.meeting(&[point], reach, self.job, |collider, face| {
                let facet = collider.facet(face);
                near.try_push((facet.distance_to(point), facet.normal))?;
                stop_if(false)
            })?;
        }
        self.job.sort_by(&mut near, |a, b| a.0.total_cmp(&b.0))?;
        let mut normals = ArrayVec::<DVec3, MAX_DIRECTIONS>::new();
        for (_, normal) in near.into_iter().filter(|&(distance, _)| distance <= reach) {
            if normals.iter().all(|other| other.cross(normal).length() > GRAZING / 4.0) {
                _ = normals.try_push(normal);
            }
        }
        let pairs = || normals.iter().flat_map(|&a| normals.iter().map(move |&b| (a, b)));
        let creases = pairs().filter(|(a, b)| a.to_array() < b.to_array()).map(|(a, b)| a.cross(b));
        let slopes = pairs().filter(|(a, b)| a != b).map(|(a, b)| perpendicular_part(a, b));
        for direction in creases.chain(slopes).map(DVec3::normalize_or_zero) {
            if let Some(shaved) = self.along(point, direction, Depth::AlongTheLine)? {
                return Ok(Some((direction, shaved)));
            }
        }
        Ok(None)
    }

    /// Tries both senses of a unit direction.
    fn along(&self, point: DVec3, direction: DVec3, depth: Depth) -> Result<Option<Shaved>> {
        if direction == DVec3::ZERO {
            return Ok(None);
        }
        let (tolerances, limit) = (self.tolerances, self.tolerances.prune_limit());
        let mut is_tried = [false; 2];
        for reach in [SHORT_REACH * limit, limit + tolerances.inset()] {
            let chord_of = |element: &Element| {
                element.chord((point, direction), [tolerances.noise, 0.0, reach], self.job)
            };
            let Some(Chord(other)) = chord_of(self.elements[1])? else { break };
            let own = match self.is_sheet {
                true => Some(Chord([End { distance: 0.0, facet: Some(*self.facet) }; 2])),
                false => chord_of(self.elements[0])?,
            };
            let Some(Chord(own)) = own else { break };
            for (sense, inward) in [direction, -direction].into_iter().enumerate() {
                if let [Some(exit), Some(entry)] = [own[1 - sense].facet, other[sense].facet]
                    && !std::mem::replace(&mut is_tried[sense], true)
                    && let Some(shaved) = self.between([exit, entry], inward, depth)?
                {
                    return Ok(Some(shaved));
                }
            }
        }
        Ok(None)
    }

    /// Tests the lines that run `inward` from a facet of the second element to one of the first.
    fn between(&self, facets: [Facet; 2], inward: DVec3, depth: Depth) -> Result<Option<Shaved>> {
        let cosines = facets.map(|facet| facet.normal.dot(inward));
        if cosines.iter().any(|cosine| cosine.abs() < GRAZING) {
            return Ok(None);
        }
        // The slack keeps edges that are in line from leaving slivers.
        let (slack, mut part, mut rest) =
            (2.0 * self.tolerances.inset(), self.piece.clone(), ArrayVec::new());
        for (facet, cosine) in facets.iter().zip(cosines) {
            for [from, to] in facet.edges() {
                let outward = (to - from).cross(inward * cosine.signum()).normalize_or_zero();
                let height = |at: DVec3| (at - from).dot(outward) - slack;
                if part.corners().iter().any(|&corner| height(corner) > slack) {
                    let [outside, inside] = part.split(height);
                    rest.push(outside);
                    part = inside;
                }
            }
        }
        let distance_to = |side: usize, point: DVec3| -facets[side].height_of(point) / cosines[side];
        let mut length = 0f64;
        for &corner in part.corners() {
            let [ahead, behind] = [distance_to(0, corner), -distance_to(1, corner)];
            // Past a facet, the piece is in the material by way of another.
            if (ahead * cosines[0].abs()).min(behind * cosines[1].abs()) < -2.0 * slack {
                return Ok(None);
            }
            length = length.max(ahead + behind);
        }
        if part.corners().is_empty() || length > self.tolerances.prune_limit() {
            return Ok(None);
        }
        let (needed, mut thickness) = (length / FRACTION_OF_THICKNESS, 0.0);
        for side in [1, 0] {
            if thickness < needed && cosines[side].abs() >= STEEP && !(side == 0 && self.is_sheet) {
                let footprint = part.corners().iter().map(|&at| at + inward * distance_to(side, at));
                let footprint = ArrayVec::<_, 16>::from_iter(footprint);
                let outward = match depth {
                    Depth::Square => facets[side].normal,
                    Depth::AlongTheLine => inward * cosines[side].signum(),
                };
                thickness +=
                    self.thickness(self.elements[side], (&footprint, &facets[side]), outward, needed)?;
            }
        }
        Ok((thickness >= needed).then_some(Shaved { shift: inward * length, rest }))
    }

    /// The least depth behind part of a facet at which the material ends, up to what is `needed`. Faces as far
    /// aside count too, since the fold of a thin wall is no thicker than the wall. Those that run along `outward`
    /// end nothing.
    fn thickness(
        &self,
        element: &Element,
        (part, facet): (&[DVec3], &Facet),
        outward: DVec3,
        needed: f64,
    ) -> Result<f64> {
        let (prism, joint, job) = (Prism::new(part, facet.normal, needed), self.tolerances.noise, self.job);
        let centre = part[0] + part.iter().map(|&at| at - part[0]).sum::<DVec3>() / part.len() as f64;
        let mut least = needed;
        element.meeting(part, 2.0 * needed + joint, job, |collider, face| {
            let other = collider.facet(face);
            let opposition = -other.normal.dot(outward);
            let (depth, point) = if opposition > OPPOSED {
                let Some(near) = prism.clip(&other.corners, DVec3::ZERO, joint) else {
                    return stop_if(false);
                };
                let ((low, high), point) = (facet.heights_of(near.corners()), near.centre());
                // The other side of a groove is in front of the facet.
                if low >= -joint && facet.height_of(point) > joint {
                    return stop_if(false);
                }
                (-high, point)
            } else if opposition > GRAZING
                && let Some(point) = other.plane_crossing([centre, centre - outward * needed])
                && other.distance_to(point) <= joint
            {
                (-facet.height_of(point), point)
            } else {
                return stop_if(false);
            };
            // A joint between layers is no end. One within the shaving may belong to a solid that covers the facet.
            if depth < least
                && (depth <= FRACTION_OF_THICKNESS * needed + joint
                    || !element.contains_deeply(point + other.normal * 2.0 * joint, 0.0, job)?)
            {
                least = depth.max(0.0);
            }
            stop_if(least == 0.0)
        })?;
        Ok(least)
    }
}
