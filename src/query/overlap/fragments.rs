//! The parts of faces that lie in the cells of a `partition`, and how planes divide them.

use super::pair::Pair;
use crate::error::{Error, Result};
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, extent_along};
use crate::memory::{self, MakeRoom, TryPush};
use arrayvec::ArrayVec;
use glam::DVec3;

/// The first cell is where two boxes meet.
pub const MOST_PLANES: usize = 12;
/// A plane to halve a cell is chosen on about this many fragments.
const SAMPLES: usize = 12;
/// Room for this many is made at once, since most sides never need more.
const USUAL_FRAGMENTS: usize = 24;

#[derive(Clone, Copy)]
pub struct Plane {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Plane {
    #[inline(always)]
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }
}

/// The part of a face that lies in one cell.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Where its corners are among the points.
    first: u32,
    count: u32,
    /// The face's number, which also says where its own corners are.
    pub face: u32,
    /// The high bits of the face's squared area, which order faces by size.
    pub size: u32,
}

/// The corners of faces and of fragments.
pub struct Corners {
    pub points: Vec<DVec3>,
    /// A point this near a plane lies in it.
    pub snap: f64,
}

impl Corners {
    /// The fragments of a side's solids in a cell, which has some `vertices` and is behind some `planes`.
    pub fn of_side(
        &mut self,
        (pair, side): (&Pair, usize),
        (vertices, planes): (&[DVec3], &[Plane]),
        job: &Job,
    ) -> Result<Vec<Fragment>> {
        let (mut fragments, mut last) = (memory::with_capacity(USUAL_FRAGMENTS)?, None);
        pair.faces(side, (vertices, 0.0), job, |corners, is_sheet| {
            let Some(before) = (!is_sheet).then(|| last.replace(corners)).flatten() else { return Ok(()) };
            match quad(before, corners, self.snap) {
                Some(quad) => {
                    last = None;
                    self.add_clipped(&quad, planes, &mut fragments)
                }
                None => self.add_clipped(&before, planes, &mut fragments),
            }
        })?;
        last.map_or(Ok(()), |corners| self.add_clipped(&corners, planes, &mut fragments))?;
        Ok(fragments)
    }

    /// Adds the part of a face that is behind all the planes.
    fn add_clipped(&mut self, corners: &[DVec3], planes: &[Plane], to: &mut Vec<Fragment>) -> Result<()> {
        // Most faces are beyond some plane, which is worth knowing before any is clipped.
        let mut crossed = ArrayVec::<&Plane, MOST_PLANES>::new();
        for plane in planes {
            match self.sides_of(corners, plane) {
                [true, false] => {}
                [true, true] => crossed.push(plane),
                [false, _] => return Ok(()),
            }
        }
        let face = self.room_for(corners.len())?;
        self.points.extend(corners);
        let squared = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length_squared();
        let size = (squared.to_bits() >> 32) as u32;
        let mut fragment = Fragment { first: face, count: corners.len() as u32, face, size };
        for plane in crossed {
            match self.sides_of(self.of(&fragment), plane) {
                [true, false] => {}
                [true, true] => fragment = self.part_of(&fragment, plane, -1.0)?,
                [false, _] => {
                    self.points.truncate(face as usize);
                    return Ok(());
                }
            }
        }
        to.try_push(fragment)
    }

    #[inline(always)]
    fn of(&self, fragment: &Fragment) -> &[DVec3] {
        &self.points[fragment.first as usize..][..fragment.count as usize]
    }

    pub fn facet(&self, face: u32) -> Facet {
        let face = face as usize;
        Facet::new(Triangle([self.points[face], self.points[face + 1], self.points[face + 2]]))
    }

    /// A plane that leaves well under all of the fragments on either side: across an axis, or for pipes and
    /// fans, upright on a long edge.
    pub fn halving(&self, fragments: &[Fragment]) -> Option<Plane> {
        let samples = fragments.iter().step_by(fragments.len() / SAMPLES);
        let middles = samples.clone().map(|it| self.of(it).iter().sum::<DVec3>() / f64::from(it.count));
        let count = middles.len();
        let point = middles.sum::<DVec3>() / count as f64;
        let facet = self.facet(fragments[fragments.len() / 2].face);
        let length = |[from, to]: &[DVec3; 2]| from.distance_squared(*to);
        let mut edges = facet.edges();
        edges.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let upright = |[from, to]: [DVec3; 2]| Plane {
            point: from,
            normal: (to - from).cross(facet.normal).normalize_or(DVec3::X),
        };
        let planes = DVec3::AXES.map(|normal| Plane { point, normal }).into_iter().chain([upright(edges[1])]);
        let fuller_side = |plane: &Plane| {
            let sides =
                samples.clone().map(|fragment| self.sides_of(self.of(fragment), plane).map(usize::from));
            let [back, front] = sides.fold([0, 0], |sum, next| [sum[0] + next[0], sum[1] + next[1]]);
            back.max(front)
        };
        let (most, plane) = planes.map(|plane| (fuller_side(&plane), plane)).min_by_key(|choice| choice.0)?;
        (5 * most <= 4 * count).then_some(plane)
    }

    /// Whether a polygon reaches behind a plane, and in front of it.
    #[inline(always)]
    fn sides_of(&self, corners: &[DVec3], plane: &Plane) -> [bool; 2] {
        let (low, high) = extent_along(corners, plane.point, plane.normal);
        [low < -self.snap, high > self.snap]
    }

    /// Makes room for more points, and gives the number of the first.
    #[inline(always)]
    fn room_for(&mut self, count: usize) -> Result<u32> {
        self.points.make_room(count)?;
        u32::try_from(self.points.len()).map_err(|_| Error::OutOfMemory)
    }

    /// The part of a fragment where `sign` times the height is positive.
    #[inline(always)]
    fn part_of(&mut self, fragment: &Fragment, plane: &Plane, sign: f64) -> Result<Fragment> {
        let (start, count) = (fragment.first as usize, fragment.count as usize);
        let (first, end) = (self.room_for(2 * count)?, start + count);
        let mut before = (self.points[end - 1], sign * plane.height_of(self.points[end - 1]));
        for at in start..end {
            let (corner, height) = (self.points[at], sign * plane.height_of(self.points[at]));
            if before.1.min(height) < -self.snap && before.1.max(height) > self.snap {
                self.points.push(before.0 + (corner - before.0) * (before.1 / (before.1 - height)));
            }
            if height >= -self.snap {
                self.points.push(corner);
            }
            before = (corner, height);
        }
        Ok(Fragment { first, count: (self.points.len() - first as usize) as u32, ..*fragment })
    }

    /// Gives each half that is kept its parts of the fragments, which start in the first.
    #[inline]
    pub fn share_out(
        &mut self,
        [behind, ahead]: [&mut Vec<Fragment>; 2],
        is_kept: [bool; 2],
        plane: &Plane,
        face: Option<u32>,
    ) -> Result<()> {
        ahead.clear();
        ahead.make_room(if is_kept[1] { behind.len() } else { 0 })?;
        let mut count = 0;
        for at in 0..behind.len() {
            let fragment = behind[at];
            let [has_back, has_front] = if Some(fragment.face) == face {
                [false; 2]
            } else {
                self.sides_of(self.of(&fragment), plane)
            };
            if has_front && is_kept[1] {
                ahead.push(if has_back { self.part_of(&fragment, plane, 1.0)? } else { fragment });
            }
            if has_back && is_kept[0] {
                behind[count] = if has_front { self.part_of(&fragment, plane, -1.0)? } else { fragment };
                count += 1;
            }
        }
        behind.truncate(count);
        Ok(())
    }
}

/// The outline of two triangles that lie side by side in one plane. Most faces of a building are such halves, and come
/// in turn. It starts with the larger, which gives the plane. It need not be convex: too large a fragment only costs a cut.
#[inline]
fn quad([a, b, c]: [DVec3; 3], other: [DVec3; 3], snap: f64) -> Option<[DVec3; 4]> {
    let mut corners = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, own]| {
        let at = (0..3).find(|&at| other[at] == to && other[(at + 1) % 3] == from)?;
        Some([to, own, from, other[(at + 2) % 3]])
    })?;
    let [to, own, from, apex] = corners;
    let (mut larger, mut smaller) = ((own - to).cross(from - to), (apex - from).cross(to - from));
    if larger.length_squared() < smaller.length_squared() {
        (corners, larger, smaller) = ([from, apex, to, own], smaller, larger);
    }
    let is_flat = (corners[3] - to).dot(larger).abs() <= snap * larger.length();
    (is_flat && larger.dot(smaller) > 0.0).then_some(corners)
}
