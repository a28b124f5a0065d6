//! Joins open strands end to end, across cracks and flipped faces.

use super::Polyline;
use super::trace::Link;
use crate::error::Result;
use crate::exact::{cross_terms, length, two_to};
use crate::memory::{self, MakeRoom, TryPush};
use crate::pace::Pace;
use crate::work::Work;
use glam::DVec3;

/// Ends are paired in rounds, each reaching four times as far as the one before.
const ROUNDS: i32 = 14;
/// Ends are sorted along this, since no wall or grid is square to it. Its length is under 1.
const SWEEP: DVec3 = DVec3::new(0.4301, 0.5698, 0.6823);
/// How far rounding may have moved a point, relative to its coordinates.
const NOISE: f64 = two_to(-51);

pub(super) struct Strand {
    pub points: Vec<DVec3>,
    pub is_closed: bool,
}

/// End `2 * i` is where open strand `i` starts, and the next is where it stops.
struct Ends<'s> {
    open: &'s [Strand],
    partners: Vec<Option<usize>>,
    /// Those without a partner, by their place along the sweep.
    loose: Vec<(f64, usize)>,
}

/// Also tells whether a strand had to be turned round.
pub(super) fn stitch(mut strands: Vec<Strand>, gap: f64, work: &Work) -> Result<(Vec<Strand>, bool)> {
    let open = memory::collect(strands.extract_if(.., |strand| !strand.is_closed))?;
    if open.is_empty() {
        return Ok((strands, false));
    }
    let (mut ends, mut pace) = (Ends::new(&open, work)?, Pace::new(work));
    // A stop pairs with a start rather than with another stop that is not much nearer.
    for round in 1 - ROUNDS..=0 {
        let reach = gap * two_to(2 * round);
        ends.pair(reach, false, &mut pace)?;
        ends.pair(if round == 0 { gap } else { reach / 16.0 }, true, &mut pace)?;
    }
    let mut is_used = memory::filled(false, open.len())?;
    let is_mixed =
        ends.partners.iter().enumerate().any(|(end, partner)| partner.is_some_and(|it| it % 2 == end % 2));
    let loose = |parity| (parity..2 * open.len()).step_by(2).filter(|&end| ends.partners[end].is_none());
    for first in loose(0).chain(loose(1)).chain((0..2 * open.len()).step_by(2)) {
        let (mut points, mut entry) = (Vec::new(), Some(first));
        while let Some(end) = entry.filter(|end| !is_used[end / 2]) {
            pace.step()?;
            is_used[end / 2] = true;
            let (start, strand) = (points.len(), &open[end / 2].points);
            points.make_room(strand.len())?;
            points.extend_from_slice(strand);
            if end % 2 == 1 {
                points[start..].reverse();
            }
            entry = ends.partners[end ^ 1];
        }
        if !points.is_empty() {
            strands.try_push(Strand { points, is_closed: entry.is_some() })?;
        }
    }
    Ok((strands, is_mixed))
}

impl<'s> Ends<'s> {
    fn new(open: &'s [Strand], work: &Work) -> Result<Self> {
        let mut ends = Self { open, partners: memory::filled(None, 2 * open.len())?, loose: Vec::new() };
        let place = |end| ((ends.point(end) - ends.point(0)).dot(SWEEP), end);
        ends.loose = memory::collect((0..2 * open.len()).map(place))?;
        work.sort_by(&mut ends.loose, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Ok(ends)
    }

    fn point(&self, end: usize) -> DVec3 {
        let points = &self.open[end / 2].points;
        points[end % 2 * (points.len() - 1)]
    }

    /// Gives each loose end the first that is within `reach`, of the other kind or of the same.
    fn pair(&mut self, reach: f64, same_kind: bool, pace: &mut Pace) -> Result<()> {
        for (at, &(place, end)) in self.loose.iter().enumerate() {
            for &(_, other) in self.loose[at + 1..].iter().take_while(|other| other.0 - place <= reach) {
                pace.step()?;
                if self.partners[end].is_some() {
                    break;
                } else if self.partners[other].is_none()
                    && (end % 2 == other % 2) == same_kind
                    && self.may_join(end, other, reach)
                {
                    (self.partners[end], self.partners[other]) = (Some(other), Some(end));
                }
            }
        }
        self.loose.retain(|&(_, end)| self.partners[end].is_none());
        Ok(())
    }

    /// A strand is not closed on itself just because it is short.
    fn may_join(&self, end: usize, other: usize, reach: f64) -> bool {
        let gap = length(self.point(end) - self.point(other));
        let steps = self.open[end / 2].points.array_windows().map(|[from, to]| length(*to - *from));
        gap <= reach && (end / 2 != other / 2 || 4.0 * gap < steps.sum())
    }
}

impl Strand {
    pub(super) fn links(&self) -> impl Iterator<Item = Link> {
        let closing = self.is_closed.then(|| [self.points[self.points.len() - 1], self.points[0]]);
        self.points.array_windows().copied().chain(closing).filter(|[from, to]| from != to)
    }

    /// Leaves out the points on straight stretches, such as where the diagonals of faces were cut. None
    /// for a loop that holds no area.
    pub(super) fn finish(self, up: DVec3) -> Option<Polyline> {
        let (Self { mut points, is_closed }, mut kept) = (self, 0);
        for next in 0..points.len() {
            while kept >= 2 && are_in_line([points[kept - 2], points[kept - 1], points[next]]) {
                kept -= 1;
            }
            points[kept] = points[next];
            kept += 1;
        }
        points.truncate(kept);
        if !is_closed {
            return Some(Polyline { points, is_closed, area: 0.0 });
        }
        let mut rest = &points[..];
        while let [first, second, .., before, last] = *rest {
            match (are_in_line([before, last, first]), are_in_line([last, first, second])) {
                (true, _) => rest = &rest[..rest.len() - 1],
                (_, true) => rest = &rest[1..],
                _ => break,
            }
        }
        let (start, count) = (points.element_offset(&rest[0])?, rest.len());
        points.copy_within(start..start + count, 0);
        points.truncate(count);
        let fan = points.array_windows().map(|[from, to]| (*from - points[0]).cross(*to - points[0]).dot(up));
        let area = fan.sum::<f64>() / 2.0;
        (area != 0.0).then_some(Polyline { points, is_closed, area })
    }
}

/// Whether rounding could account for all the area between three points.
fn are_in_line([a, b, c]: [DVec3; 3]) -> bool {
    let (noise, extent) = (a.abs().max(b.abs()).max(c.abs()) * NOISE, (b - a).abs() + (c - b).abs());
    (b - a).cross(c - b).abs().cmple(cross_terms(noise, extent)).all()
}
