//! A spatial index of one closed shell's triangles, for the containment tests that nesting needs.

use super::weld::MAX_CANDIDATES;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, given_rounding_of, penetration_depth};
use crate::memory::TryPush;
use glam::{DVec3, Vec3Swizzles};
use std::ops::ControlFlow::{Break, Continue};

/// A probe lies some fraction of a line's length to its side. The first clears the chord error of a curve, and the second
/// finds a narrow gap.
pub const FAR_PROBE: f64 = 1.0 / 4.0;
pub const NEAR_PROBE: f64 = 1.0 / 1024.0;

pub struct ShellIndex {
    facets: Vec<Facet>,
    /// For each facet, `Fill::slack`. A cap is a guess, so it only serves to tell inside from outside.
    slacks: Vec<f64>,
    most_slack: f64,
    bounds: Bounds,
    index: BoxIndex,
}

impl ShellIndex {
    /// Takes triangles, each with its slack. All must face the same way.
    pub fn new(triangles: impl Iterator<Item = (Triangle, f64)> + Clone, job: &Job) -> Result<Self> {
        let facets = job.collect(triangles.clone().map(|entry| Facet::new(entry.0)))?;
        let slacks = job.collect(triangles.map(|entry| entry.1))?;
        let bounds = Bounds::enclosing(facets.iter().map(Facet::bounds));
        Ok(Self {
            index: BoxIndex::build(facets.iter().map(Facet::bounds), bounds.centre(), job)?,
            facets,
            most_slack: slacks.iter().copied().fold(0.0, f64::max),
            slacks,
            bounds,
        })
    }

    /// Whether `test` holds for some facet near `bounds`, other than a cap.
    fn any(
        &self,
        bounds: &Bounds,
        poll: &mut CancelPoll,
        mut test: impl FnMut(&Facet, &mut CancelPoll) -> Result<bool>,
    ) -> Result<bool> {
        let end = self.index.meeting(bounds, |at| {
            match poll.count(16).and_then(|()| Ok(self.slacks[at] == 0.0 && test(&self.facets[at], poll)?)) {
                Ok(false) => Continue(()),
                outcome => Break(outcome),
            }
        });
        end.break_value().unwrap_or(Ok(false))
    }

    pub fn encloses(&self, point: DVec3, poll: &mut CancelPoll) -> Result<bool> {
        Ok(self.winding(point, poll)? != 0)
    }

    pub fn winding(&self, point: DVec3, poll: &mut CancelPoll) -> Result<i64> {
        // The ray takes the shortest way out. Along a pipe, it would pass the box of every facet in its line.
        let axis = (self.bounds.size().zxy().min_position() + 2) % 3;
        let upright = |at: DVec3| DVec3::new(at[(axis + 1) % 3], at[(axis + 2) % 3], at[axis]);
        let (mut winding, mut end) = (0, point);
        end[axis] = self.bounds.max[axis];
        into_result(self.index.meeting(&Bounds { min: point, max: end }, |at| {
            let triangle = Triangle(self.facets[at].corners.map(upright));
            winding += triangle.upward_crossing(upright(point)).map_or(0, i64::from);
            break_on_error(poll.count(16))
        }))?;
        Ok(winding)
    }

    pub fn touches(&self, point: DVec3, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        self.reaches(point, |_| reach, poll)
    }

    pub fn has_caps(&self) -> bool {
        self.most_slack > 0.0
    }

    pub fn touches_a_cap(&self, point: DVec3, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        self.reaches(point, |slack| if slack > 0.0 { reach } else { -1.0 }, poll)
    }

    /// Whether the point is within `reach` of where the surface may be.
    fn is_near(&self, point: DVec3, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        Ok(self.touches(point, reach, poll)?
            || (self.most_slack > 0.0 && self.reaches(point, |slack| reach + slack, poll)?))
    }

    /// `reach_of` gives a facet's reach, and must not fall as its slack rises.
    fn reaches(&self, point: DVec3, reach_of: impl Fn(f64) -> f64, poll: &mut CancelPoll) -> Result<bool> {
        let end =
            self.index.meeting(&Bounds::around([point]).grown(reach_of(self.most_slack).max(0.0)), |at| {
                match poll.count(16).map(|()| self.facets[at].distance_to(point) <= reach_of(self.slacks[at]))
                {
                    Ok(false) => Continue(()),
                    outcome => Break(outcome),
                }
            });
        end.break_value().unwrap_or(Ok(false))
    }

    /// Points of `facet` on either side of each line along which this shell meets it. Any part of the facet that is
    /// outside the shell is bounded by such lines. A line that is not much longer than `reach` gives none.
    pub fn probes(
        &self,
        facet: &Facet,
        fraction: f64,
        reach: f64,
        poll: &mut CancelPoll,
    ) -> Result<Vec<DVec3>> {
        let (mut points, mut count) = (Vec::new(), 0);
        self.any(&facet.bounds().grown(reach), poll, |other, _| {
            let is_on = |corner: &DVec3| facet.height_of(*corner).abs() <= reach;
            let crossings = other.edges().into_iter().filter(|ends| !ends.iter().any(is_on));
            let mut ends = (other.corners.into_iter().filter(is_on))
                .chain(crossings.filter_map(|ends| facet.plane_crossing(ends)));
            if let (Some(from), Some(to), None) = (ends.next(), ends.next(), ends.next())
                && let (across, length) = (to - from).cross(facet.normal).normalize_and_length()
                && length * FAR_PROBE > 4.0 * reach
            {
                let step = across * (length * fraction).max(4.0 * reach);
                for point in [from.midpoint(to) + step, from.midpoint(to) - step] {
                    let point = point - facet.normal * facet.height_of(point);
                    // One on the facet's edge may be on the shell's too, and so fall either way.
                    if facet
                        .sides()
                        .iter()
                        .all(|&(start, out)| (point - start).dot(out) < -reach * out.length())
                    {
                        points.try_push(point)?;
                    }
                }
            }
            count += 1;
            Ok(count == MAX_CANDIDATES)
        })?;
        Ok(points)
    }

    /// Whether this shell is more than just near `outer`, as `is_within` allows for its caps and stitches.
    pub fn enters(&self, outer: &Self, poll: &mut CancelPoll) -> Result<bool> {
        let rounding = 2.0 * given_rounding_of(&self.bounds);
        self.any(&self.bounds, poll, |facet, poll| {
            Ok(outer.encloses(facet.centroid(), poll)? || outer.touches(facet.centroid(), rounding, poll)?)
        })
    }

    /// Whether no part of this shell lies more than `reach` outside `outer`.
    pub fn is_within(&self, outer: &Self, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        // A long face may pass through both caps of this shell, and have only its middle part within.
        let centre = self.bounds.centre();
        let samples = |facet: &Facet| {
            facet.corners.into_iter().chain([facet.centroid(), centre - facet.offset_of(centre).vector])
        };
        let any_sample =
            |facet: &Facet, poll: &mut CancelPoll, shell: &Self, is_inside: bool| -> Result<bool> {
                for point in samples(facet) {
                    if shell.encloses(point, poll)? == is_inside && !shell.is_near(point, reach, poll)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            };
        let protrudes = self.any(&self.bounds, poll, |facet, poll| {
            Ok(any_sample(facet, poll, outer, false)?
                || outer.any(&facet.bounds(), poll, |other, _| {
                    Ok(penetration_depth(facet, other, reach).is_some())
                })?)
        })?;
        Ok(!protrudes && !outer.any(&self.bounds, poll, |facet, poll| any_sample(facet, poll, self, true))?)
    }
}
