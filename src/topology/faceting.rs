//! Compares two meshes that may be of one curved face, to within their chord errors.
//!
//! Neighbours are found by position, so T-junctions and stitched cracks make no difference.

use super::chord_error::{self, SHARPEST_BEND};
use super::smooth::SMOOTH;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Offset, given_rounding_of, nearest_points};
use crate::memory::TryPush;
use crate::union_find::UnionFind;
use arrayvec::ArrayVec;
use glam::DVec3;
use std::ops::ControlFlow::{Break, Continue};

/// No more triangles than this are asked what lies beyond a side.
const MAX_NEIGHBOURS: usize = 256;

/// No more facets than this tie for the nearest.
pub const MAX_NEAREST: usize = 16;

/// Two curved meshes that come within this fraction of their widest gap touch, but for a crack. The two sides of a
/// thin wall keep their distance.
const TOUCHING: f64 = 1.0 / 4.0;
/// Under this fraction of `Surface::shift`, what parts two tubes is a crack and not a wall.
const THINNEST_WALL: f64 = 1.0 / 8.0;
/// At one of these multiples of their errors past the end of one mesh, the other has ended too.
const CLEAR: [f64; 3] = [1.0, 2.0, 3.0];

/// What a surface does at a side of a triangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Border {
    Flat,
    Bend,
    Crease,
    Rim,
}

/// What lies on the whole of a facet.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    None,
    /// Faces of which some face its way.
    Alike,
    Back,
}

/// A facet, or a point of one, with how far it may be from the true face.
#[derive(Clone, Copy)]
struct Sample {
    normal: DVec3,
    is_curved: bool,
    /// Along the normal, and in any direction.
    height: f64,
    reach: f64,
}

/// A side of a facet that is not flat.
struct Side {
    border: Border,
    ends: [DVec3; 2],
    sample: Sample,
}

/// How one surface lies on another.
#[derive(Default)]
struct Gaps {
    /// The widest on each side of the other.
    ahead: f64,
    behind: f64,
    narrowest: f64,
    /// Twice the area over which the nearest facets face its way, and the other way.
    ways: [f64; 2],
}

pub struct Surface {
    /// The given facets, and then the fills.
    facets: Vec<Facet>,
    /// For each given facet.
    borders: Vec<[Border; 3]>,
    samples: Vec<Sample>,
    rounding: f64,
    /// How far a crack may have moved the whole surface, though no stitch shows it.
    pub shift: f64,
    /// Of the facets, grown by their reach.
    index: BoxIndex,
}

impl Sample {
    fn widened(self, height: f64, reach: f64) -> Self {
        Self { height: self.height.max(height), reach: self.reach.max(reach), ..self }
    }
}

impl Side {
    fn middle(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    fn distance_to(&self, other: &Self) -> f64 {
        let [own, its] = [self.ends, other.ends].map(|[from, to]| Facet::new(Triangle([from, to, to])));
        nearest_points(&own, &its).length
    }
}

impl Surface {
    /// Takes facets that all have area, each with the width of the stitches at its corners, and the `fills` that
    /// span those stitches, each with its width.
    pub fn new(
        facets: Vec<Facet>,
        cracks: &[[f64; 3]],
        fills: impl Iterator<Item = (Facet, f64)>,
        job: &Job,
    ) -> Result<Self> {
        let (bounds, count) = (Bounds::enclosing(facets.iter().map(Facet::bounds)), facets.len());
        let rounding = 2.0 * given_rounding_of(&bounds);
        let index = BoxIndex::build(facets.iter().map(Facet::bounds), bounds.centre(), job)?;
        let mut surface =
            Self { facets, borders: Vec::new(), samples: Vec::new(), rounding, shift: 0.0, index };
        let (mut polygons, mut poll) = (UnionFind::new(count)?, CancelPoll::new(job));
        let (mut bends, mut outlines) = (Vec::new(), Vec::new());
        for (at, cracks) in cracks.iter().enumerate() {
            let mut borders = [Border::Rim; 3];
            for (side, border) in borders.iter_mut().enumerate() {
                let (other, crack);
                crack = cracks[side].min(cracks[(side + 1) % 3]);
                (*border, other) = surface.beyond(at, side, rounding + crack, &mut poll)?;
                match border {
                    Border::Flat => polygons.union(at as u32, other as u32),
                    Border::Bend => bends.try_push((side, [at, other]))?,
                    _ => outlines.try_push((at, surface.facets[at].edges()[side]))?,
                }
            }
            surface.borders.try_push(borders)?;
        }
        let polygon_of = job.collect((0..count as u32).map(|at| polygons.root(at) as usize))?;
        outlines.iter_mut().for_each(|side| side.0 = polygon_of[side.0]);
        let heights = chord_error::across_faces(&surface.facets, &polygon_of, &bends, job)?;
        let widths = chord_error::along_outlines(outlines, count, job)?;
        surface.samples = job.collect(polygon_of.into_iter().enumerate().map(|(own, at)| Sample {
            normal: surface.facets[own].normal,
            is_curved: heights[at] > rounding,
            height: rounding + heights[at] + DVec3::from(cracks[own]).max_element(),
            reach: rounding + heights[at].max(widths[at]) + DVec3::from(cracks[own]).max_element(),
        }))?;
        for (fill, width) in fills {
            surface.facets.try_push(fill)?;
            surface.samples.try_push(Sample {
                normal: fill.normal,
                is_curved: false,
                height: rounding + width,
                reach: rounding + width,
            })?;
        }
        let boxes =
            surface.facets.iter().zip(&surface.samples).map(|(it, sample)| it.bounds().grown(sample.reach));
        surface.index = BoxIndex::build(boxes, bounds.centre(), job)?;
        Ok(surface)
    }

    /// The border at a side, and the facet that carries on from it most smoothly.
    fn beyond(&self, at: usize, side: usize, reach: f64, poll: &mut CancelPoll) -> Result<(Border, usize)> {
        let own = &self.facets[at];
        let ([from, to], outward) = (own.edges()[side], own.sides()[side].1);
        let (middle, mut best, mut count) = (from.midpoint(to), (Border::Rim, 0, at), 0);
        let _ = self.index.meeting(&Bounds::around([middle]).grown(reach), |number| {
            let other = &self.facets[number];
            let (distance, (low, high)) = (other.distance_to(middle), own.heights_of(&other.corners));
            let border = if other.normal.dot(own.normal) < SHARPEST_BEND {
                Border::Crease
            } else if (other.centroid() - middle).dot(outward) <= 0.0 {
                Border::Rim
            } else if high.max(-low) <= self.rounding {
                Border::Flat
            } else {
                Border::Bend
            };
            if distance <= reach {
                best = best.min((border, distance.to_bits(), number));
            }
            count += 1;
            if count < MAX_NEIGHBOURS { Continue(()) } else { Break(()) }
        });
        poll.count(16 * count).map(|()| (best.0, best.2))
    }

    fn sides_of(&self, at: usize) -> impl Iterator<Item = Side> {
        let borders = self.borders.get(at).copied().unwrap_or([Border::Rim; 3]);
        let (sides, sample) = (self.facets[at].edges().into_iter().zip(borders), self.samples[at]);
        sides.filter(|side| side.1 != Border::Flat).map(move |(ends, border)| Side { border, ends, sample })
    }

    /// The first facet near `bounds` that is parallel to the sample and passes `test`. That is also given the
    /// greater errors of the two, which are returned.
    fn find(
        &self,
        (bounds, sample): (Bounds, Sample),
        poll: &mut CancelPoll,
        mut test: impl FnMut(usize, Sample) -> bool,
    ) -> Result<Option<(&Facet, Sample)>> {
        let end = self.index.meeting(&bounds.grown(sample.reach), |at| {
            let own @ Sample { normal, height, reach, .. } = self.samples[at];
            let both = Sample {
                normal,
                is_curved: own.is_curved || sample.is_curved,
                height: height.max(sample.height),
                reach: reach.max(sample.reach),
            };
            let is_found = normal.dot(sample.normal).abs() > SMOOTH && test(at, both);
            match poll.count(32).map(|()| is_found.then_some((&self.facets[at], both))) {
                Ok(None) => Continue(()),
                outcome => Break(outcome),
            }
        });
        end.break_value().unwrap_or(Ok(None))
    }

    fn facet_at(
        &self,
        point: DVec3,
        sample: Sample,
        poll: &mut CancelPoll,
    ) -> Result<Option<(&Facet, Sample)>> {
        self.find((Bounds::around([point]), sample), poll, |at, both| self.is_near(at, point, both))
    }

    fn is_near(&self, at: usize, point: DVec3, Sample { height, reach, .. }: Sample) -> bool {
        self.facets[at].height_of(point).abs() <= height && self.facets[at].distance_to(point) <= reach
    }

    /// What lies on a facet, or on its reverse, among the facets of `others` that count.
    pub fn cover(
        &self,
        (at, is_reversed): (usize, bool),
        (others, counts): (&Self, impl Fn(usize) -> bool),
        poll: &mut CancelPoll,
    ) -> Result<Cover> {
        let (facet, sample) = (&self.facets[at], self.samples[at]);
        // A flat face and its back may each be stitched to the next face, from opposite sides.
        let error = self.shift.max(if sample.is_curved { 0.0 } else { 2.0 * sample.height });
        let sample = sample.widened(error, error);
        // Chord errors may reach across a thin wall. What is nearer to its far side lies on that.
        let (centroid, mut wall) = (facet.centroid(), f64::INFINITY);
        self.each_near(centroid, sample, poll, |other, gap| {
            if self.facets[other].normal.dot(sample.normal) < 0.0
                && gap.abs() < wall.abs()
                && gap.abs() > self.rounding
            {
                wall = gap;
            }
        })?;
        let mut has = |point: DVec3, must_be_back: bool| {
            let is_found = |at: usize, both: Sample| {
                (!must_be_back || (both.normal.dot(sample.normal) < 0.0) != is_reversed)
                    && counts(at)
                    && others.is_near(at, point, both)
                    && (point != centroid || {
                        let gap = sample.normal.dot(-others.facets[at].offset_of(point).vector);
                        gap * wall <= 0.0 || gap.abs() <= wall.abs() / 2.0
                    })
            };
            others.find((Bounds::around([point]), sample), poll, is_found).map(|found| found.is_some())
        };
        let mut is_back = true;
        for point in [centroid].into_iter().chain(facet.corners) {
            is_back = is_back && has(point, true)?;
            if !is_back && !has(point, false)? {
                return Ok(Cover::None);
            }
        }
        Ok(if is_back { Cover::Back } else { Cover::Alike })
    }

    /// Whether each of its rims runs along a bend, crease or rim of `whole`.
    pub fn ends_at_edges_of(&self, whole: &Self, poll: &mut CancelPoll) -> Result<bool> {
        let sides = (0..self.borders.len()).flat_map(|at| self.sides_of(at));
        for rim in sides.filter(|side| side.border == Border::Rim) {
            let (middle, along) = (rim.middle(), (rim.ends[1] - rim.ends[0]).normalize());
            let has_edge = |at: usize, both: Sample| {
                whole.sides_of(at).any(|Side { ends: [from, to], .. }| {
                    (to - from).normalize().dot(along).abs() > SMOOTH
                        && Offset::from_segment(from, to, middle).vector.length() <= both.reach
                })
            };
            if whole
                .find((Bounds::around([middle]), rim.sample.widened(self.shift, self.shift)), poll, has_edge)?
                .is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// If this is another mesh of some faces of `whole`, whether the two face the same way. Two meshes of one face
    /// are within their errors of each other, and they touch or cross. Of a flat face, their outlines do, to
    /// within its cracks. One that a crack has moved is on both sides of the other, or in its planes.
    pub fn lies_on(&self, whole: &Self, poll: &mut CancelPoll) -> Result<Option<bool>> {
        let (rounding, shift) = (self.rounding.max(whole.rounding), self.shift.max(whole.shift));
        let mut found = None;
        if let Some(gaps) = self.gaps_to(whole, 0.0, poll)?
            && !self.is_a_wall_apart(&gaps, rounding.max(shift * THINNEST_WALL))
            && self.touches(whole, rounding.max(gaps.ahead.max(gaps.behind) * TOUCHING), poll)?
        {
            found = Some(gaps);
        } else if shift > 0.0 {
            found = self
                .gaps_to(whole, shift, poll)?
                .filter(|gaps| (gaps.ahead > rounding) == (gaps.behind > rounding));
        }
        match found {
            Some(gaps) if !self.spans_an_edge_of(whole, poll)? => Ok(Some(gaps.ways[0] > gaps.ways[1])),
            _ => Ok(None),
        }
    }

    /// Whether this is a tube of flat faces that keeps its distance all round. Stitches may be wider than such a wall.
    fn is_a_wall_apart(&self, gaps: &Gaps, thinnest: f64) -> bool {
        let (widest, first) = (gaps.ahead.max(gaps.behind), self.facets[0].normal);
        gaps.ahead.min(gaps.behind) == 0.0
            && gaps.narrowest > thinnest.max(widest * TOUCHING)
            && self.given().all(|(_, sample)| !sample.is_curved)
            && self.given().any(|(facet, _)| facet.normal.dot(first) < 0.0)
    }

    fn given(&self) -> impl Iterator<Item = (&Facet, &Sample)> {
        self.facets.iter().zip(&self.samples).take(self.borders.len())
    }

    /// None unless all its facets are within their errors of `whole`, or within `shift`.
    fn gaps_to(&self, whole: &Self, shift: f64, poll: &mut CancelPoll) -> Result<Option<Gaps>> {
        // Stitches may have left scraps of a curved face, whose own errors cannot be told.
        let reach = self.samples.iter().fold(shift, |most, sample| sample.reach.max(most));
        let height = self.given().fold(shift, |most, (_, sample)| sample.height.max(most));
        let mut gaps = Gaps { narrowest: f64::INFINITY, ..Gaps::default() };
        for (facet, sample) in self.given() {
            let ([a, b, c], sample) = (facet.corners, sample.widened(height, reach));
            for point in [facet.centroid(), a, b, c] {
                if whole.facet_at(point, sample, poll)?.is_none() {
                    return Ok(None);
                }
            }
            let mut nearest = (f64::INFINITY, None);
            whole.each_near(facet.centroid(), sample, poll, |at, gap| {
                if gap.abs() < nearest.0.abs() {
                    nearest = (gap, Some(whole.facets[at].normal.dot(facet.normal) < 0.0));
                }
            })?;
            let (gap, way) = nearest;
            gaps.narrowest = gaps.narrowest.min(gap.abs());
            let gap = gap.clamp(-sample.reach, sample.reach);
            way.into_iter()
                .for_each(|is_against| gaps.ways[usize::from(is_against)] += (b - a).cross(c - a).length());
            (gaps.ahead, gaps.behind) = (gaps.ahead.max(gap), gaps.behind.max(-gap));
        }
        Ok(Some(gaps))
    }

    /// Whether curved facets of the two come within `gap`, or the outlines of flat ones within their errors.
    fn touches(&self, whole: &Self, gap: f64, poll: &mut CancelPoll) -> Result<bool> {
        for (own, (facet, &sample)) in self.given().enumerate() {
            let touches = |at: usize, both: Sample| match both.is_curved {
                true => nearest_points(facet, &whole.facets[at]).length <= gap,
                false => {
                    self.sides_of(own).any(|a| whole.sides_of(at).any(|b| a.distance_to(&b) <= both.height))
                }
            };
            if whole.find((facet.bounds(), sample), poll, touches)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the facets near a point that are parallel to its sample, each with its distance. That is negative behind
    /// the facet.
    fn each_near(
        &self,
        point: DVec3,
        sample: Sample,
        poll: &mut CancelPoll,
        mut visit: impl FnMut(usize, f64),
    ) -> Result<()> {
        let visit = |at: usize, _| {
            visit(at, self.facets[at].distance_to(point).copysign(self.facets[at].height_of(point)));
            false
        };
        self.find((Bounds::around([point]), sample), poll, visit).map(drop)
    }

    /// Puts in `found` the given facets of `others` that one of its own is nearest to, or at most twice as far from.
    /// Chord errors may reach across a thin wall, and this tells its sides apart.
    pub fn nearest(
        &self,
        at: usize,
        others: &Self,
        found: &mut ArrayVec<(usize, f64), MAX_NEAREST>,
        poll: &mut CancelPoll,
    ) -> Result<()> {
        let (mut most, rounding) = (f64::INFINITY, self.rounding.max(others.rounding));
        found.clear();
        // The centroid may be on the other diagonal of a quadrilateral, and so on both halves of a copy.
        let [a, b, c] = self.facets[at].corners;
        others.each_near(a + (b - a) * 0.31 + (c - a) * 0.36, self.samples[at], poll, |other, gap| {
            most = most.min(2.0 * gap.abs() + rounding);
            found.retain(|it| it.1 <= most);
            if gap.abs() <= most && !found.is_full() {
                found.push((other, gap.abs()));
            }
        })
    }

    /// Whether all its facets face as the nearest ones of `whole` do. Those of two thin layers that touch do not.
    pub fn agrees_with(&self, whole: &Self, poll: &mut CancelPoll) -> Result<bool> {
        Ok(self
            .gaps_to(whole, self.shift.max(whole.shift), poll)?
            .is_some_and(|gaps| gaps.ways.contains(&0.0)))
    }

    /// Whether the faces of `whole` end somewhere beneath these, as they do at a window that these lack.
    fn spans_an_edge_of(&self, whole: &Self, poll: &mut CancelPoll) -> Result<bool> {
        let (bounds, mut near) = (Bounds::enclosing(self.facets.iter().map(Facet::bounds)), Vec::new());
        into_result(whole.index.meeting(&bounds, |at| break_on_error(near.try_push(at))))?;
        let is_end = |side: &Side| {
            side.border == Border::Crease || (side.border == Border::Rim && !side.sample.is_curved)
        };
        for side in near
            .into_iter()
            .filter(|&at| at < whole.borders.len())
            .flat_map(|at| whole.sides_of(at))
            .filter(is_end)
        {
            let shift = self.shift.max(whole.shift);
            let Some((_, both)) = self.facet_at(side.middle(), side.sample.widened(0.0, shift), poll)? else {
                continue;
            };
            let outward = (side.ends[1] - side.ends[0]).cross(side.sample.normal).normalize();
            let mut is_covered = true;
            for steps in CLEAR {
                let beyond = side.middle() + outward * (steps * both.reach);
                let covers = |at: usize, both: Sample| {
                    let height = self.facets[at].height_of(beyond).abs();
                    height <= both.height && self.facets[at].distance_to(beyond) <= height + self.rounding
                };
                is_covered &= self.find((Bounds::around([beyond]), side.sample), poll, covers)?.is_some();
            }
            if is_covered {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
