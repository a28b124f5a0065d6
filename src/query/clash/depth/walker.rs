//! Walks along a surface, from the places where it goes through another.

use super::Gauge;
use crate::error::{Result, ended, going_on};
use crate::measure::{Facet, span};
use crate::memory::TryPush;
use crate::query::clash::skin::Skin;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::DVec3;
use std::ops::ControlFlow::Continue;

/// The sine of the shallowest angle at which two facets are taken to go through each other.
const SHALLOWEST: f64 = 1.0 / 1024.0;

/// A place on a surface, and a heading along it.
#[derive(Clone, Copy)]
pub struct Walker {
    pub point: DVec3,
    heading: DVec3,
}

impl Walker {
    pub fn both_ways(self) -> [Self; 2] {
        [self, Self { heading: -self.heading, ..self }]
    }

    /// None where the surface ends or folds.
    pub fn stepped(self, skin: &Skin, stride: f64) -> Option<Self> {
        let aim = self.point + self.heading * stride;
        let point = aim - skin.foot(aim, stride / 2.0)?.offset.vector;
        Some(Self { point, heading: (point - self.point).try_normalize()? })
    }

    /// Whether the surface leads on to both sides of a plane. The first step is out of `facet`, if one is.
    fn goes_through(self, skin: &Skin, [facet, plane]: [&Facet; 2], gauge: Gauge) -> bool {
        let [ahead, behind] = self.both_ways();
        let (low, high) = span(&facet.corners, self.point, self.heading);
        let ways = if high < -low { [ahead, behind] } else { [behind, ahead] };
        ways.into_iter().all(|way| {
            let side = way.heading.dot(plane.normal).signum();
            way.stepped(skin, gauge.tolerance)
                .is_some_and(|next| plane.height_of(next.point) * side > gauge.rounding())
        })
    }
}

/// A place where each of two surfaces goes through the other.
#[derive(Clone, Copy)]
pub struct Passage {
    /// Each heads straight out of the other surface.
    pub walkers: [Walker; 2],
    pub facets: [usize; 2],
    /// The sine of the angle between the surfaces.
    pub steepness: f64,
}

/// The stretch of `facet` that lies in `plane`, as a point of it and its span along `line` from `origin`.
fn chord(
    facet: &Facet,
    plane: &Facet,
    (origin, line): (DVec3, DVec3),
    noise: f64,
) -> Option<(DVec3, (f64, f64))> {
    let mut points = ArrayVec::<DVec3, 3>::new();
    for edge in facet.edges() {
        points.extend(if plane.height_of(edge[0]).abs() <= noise {
            Some(edge[0])
        } else {
            plane.plane_crossing(edge)
        });
    }
    Some((*points.first()?, span(&points, origin, line)))
}

/// From the middle of the line where two facets meet. It may be an edge of either.
fn walkers_between(a: &Facet, b: &Facet, noise: f64) -> Option<([Walker; 2], f64)> {
    let line = a.normal.cross(b.normal);
    let steepness = Some(line.length_squared()).filter(|&squared| squared > SHALLOWEST * SHALLOWEST)?.sqrt();
    let (origin, line) = (a.corners[0], line / steepness);
    let ((point, first), (_, second)) =
        (chord(a, b, (origin, line), noise)?, chord(b, a, (origin, line), noise)?);
    let (from, to) = (first.0.max(second.0), first.1.min(second.1));
    let point = point + line * (from.midpoint(to) - (point - origin).dot(line));
    (to - from > noise)
        .then(|| ([a, b].map(|facet| Walker { point, heading: line.cross(facet.normal) }), steepness))
}

pub(super) fn passages([a, b]: [&Skin; 2], gauge: Gauge, work: &Work) -> Result<Vec<Passage>> {
    let mut passages = Vec::new();
    ended(a.meeting(&a.hull.box_of_hull(&b.hull), gauge.noise, |i, first| {
        going_on(work.poll())?;
        b.meeting(&b.hull.box_of(&first.corners), gauge.noise, |j, second| {
            if let Some((walkers, steepness)) = walkers_between(first, second, gauge.noise)
                && walkers[0].goes_through(a, [first, second], gauge)
                && walkers[1].goes_through(b, [second, first], gauge)
            {
                going_on(passages.try_push(Passage { walkers, facets: [i, j], steepness }))?;
            }
            Continue(())
        })
    }))?;
    Ok(passages)
}
