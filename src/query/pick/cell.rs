//! A convex part of the aperture, as deep as anything in it can be seen. Snapping divides the aperture into
//! cells by beam tracing (Heckbert and Hanrahan, 1984).
//!
//! Cells lie in the cone's cross-section, scaled to a radius of 1. A point of space has the homogeneous
//! coordinates `(x, y, w)` there, where `w` is the cone's radius at its depth.

use crate::bvh::HalfSpace;
use crate::exact::{Cone, ConePoint, two_to};
use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

/// A line does not cut off less than this, so that triangles which share an edge leave no cell between them.
const NARROWEST: f64 = two_to(-30);
/// Cells overlap by more than that, so nothing is lost at an outline.
const OVERLAP: f64 = two_to(-28);
const MOST_SIDES: usize = 12;
/// A cell is divided only so often, and only while it is so wide.
const MOST_LEVELS: u8 = 48;
const LEAST_WIDTH: f64 = two_to(-12);
/// A triangle is worth cutting along if it covers this share of a cell.
const LEAST_COVER: f64 = 1.0 / 8.0;
const OUTWARDS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

/// A corner, and the side that starts there. Within the side, `line · (x, y, 1) <= 0`.
#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    line: DVec3,
}

#[derive(Clone)]
pub(super) struct Cell {
    /// Anticlockwise.
    sides: ArrayVec<Side, MOST_SIDES>,
    /// What lies deeper is hidden.
    pub max_depth: f64,
    level: u8,
}

pub(super) type Cells = ArrayVec<Cell, 4>;

fn homogeneous(cone: &Cone, point: &ConePoint) -> DVec3 {
    point.local.with_z(cone.radius_at(point.depth()))
}

impl Cell {
    /// The square around the aperture.
    pub fn whole(cone: &Cone) -> Self {
        let side = |outward: DVec2| Side { start: outward - outward.perp(), line: outward.extend(-1.0) };
        let sides = OUTWARDS.into_iter().map(side).collect();
        Self { sides, max_depth: cone.max_depth, level: 0 }
    }

    fn edges(&self) -> impl Iterator<Item = (Side, DVec2)> {
        self.sides.iter().zip(self.sides.iter().cycle().skip(1)).map(|(side, next)| (*side, next.start))
    }

    fn area(&self) -> f64 {
        let first = self.sides[0].start;
        self.edges().map(|(side, end)| (side.start - first).perp_dot(end - first)).sum()
    }

    fn extent(&self) -> (DVec2, DVec2) {
        let corners = self.sides.iter().map(|side| side.start);
        corners.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), at| (min.min(at), max.max(at)))
    }

    pub fn middle(&self) -> DVec2 {
        self.sides.iter().map(|side| side.start).sum::<DVec2>() / self.sides.len() as f64
    }

    /// A lower bound on the offsets of the points that it holds.
    pub fn least_offset(&self) -> f64 {
        self.sides.iter().map(|side| side.line.z - 2.0 * OVERLAP).fold(0.0, f64::max)
    }

    /// Whether it can take the sides of a triangle.
    fn has_room(&self) -> bool {
        self.sides.len() + 3 <= MOST_SIDES
    }

    pub fn is_divisible(&self) -> bool {
        let (min, max) = self.extent();
        self.level < MOST_LEVELS && self.has_room() && (max - min).max_element() > LEAST_WIDTH
    }

    /// The sides, somewhat wider than `outcode` and `meets` take them.
    pub fn half_spaces(&self, cone: &Cone) -> impl Iterator<Item = HalfSpace> {
        self.sides.iter().map(|side| {
            let reach = 2.0 * OVERLAP - side.line.z;
            let normal = cone.axes * side.line.with_z(-reach * cone.spread);
            HalfSpace { point: cone.origin, normal, offset: reach * cone.radius }
        })
    }

    /// How far a point lies beyond each side, and beyond the greatest depth.
    fn excesses(&self, cone: &Cone, point: &ConePoint) -> impl Iterator<Item = f64> {
        let at = homogeneous(cone, point);
        let sides = self.sides.iter().map(move |side| side.line.dot(at) - OVERLAP * at.z);
        sides.chain([point.depth() - self.max_depth])
    }

    /// A bit for each of those that is positive, so 0 for a point that it holds.
    #[inline]
    pub fn outcode(&self, cone: &Cone, point: &ConePoint) -> u32 {
        self.excesses(cone, point).fold(0, |code, excess| code << 1 | u32::from(excess > 0.0))
    }

    pub fn meets(&self, cone: &Cone, [from, to]: &[ConePoint; 2]) -> bool {
        let near = (cone.min_depth - from.depth(), cone.min_depth - to.depth());
        let (mut enters, mut leaves) = (0f64, 1f64);
        for (start, end) in self.excesses(cone, from).zip(self.excesses(cone, to)).chain([near]) {
            match (start > 0.0, end > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(start / (start - end)),
                (false, true) => leaves = leaves.min(start / (start - end)),
                (false, false) => {}
            }
        }
        enters <= leaves
    }

    /// The parts within a line and beyond it. None if rounding has left it too far from convex to cut.
    fn cut(&self, line: DVec3) -> Option<[Option<Self>; 2]> {
        let height = |at: DVec2| line.dot(at.extend(1.0));
        let reaches = |sign: f64| self.sides.iter().any(|side| sign * height(side.start) > NARROWEST);
        if !reaches(1.0) {
            return Some([Some(self.clone()), None]);
        } else if !reaches(-1.0) {
            return Some([None, Some(self.clone())]);
        }
        let mut parts = [(); 2].map(|()| Self { sides: ArrayVec::new(), ..*self });
        for (side, end) in self.edges() {
            let (from, to) = (height(side.start), height(end));
            let (own, sign) = if from > 0.0 { (1, -1.0) } else { (0, 1.0) };
            parts[own].sides.try_push(side).ok()?;
            if (from > 0.0) != (to > 0.0) {
                let start = side.start + (end - side.start) * (from / (from - to));
                parts[own].sides.try_push(Side { start, line: line * sign }).ok()?;
                parts[1 - own].sides.try_push(Side { start, ..side }).ok()?;
            }
        }
        Some(parts.map(Some))
    }

    /// Its part in the square round the points up to this offset, or more. None if it has no such part.
    pub fn within(mut self, offset: f64) -> Option<Self> {
        for outward in OUTWARDS {
            match self.cut(outward.extend(-offset)) {
                Some([Some(kept), _]) if kept.has_room() => self = kept,
                Some([None, _]) => return None,
                _ => {}
            }
        }
        Some(self)
    }

    /// The part within all the lines, and those that each cuts off.
    fn divided(&self, lines: &[DVec3]) -> Option<(Self, Cells)> {
        let (mut within, mut others) = (Self { level: self.level + 1, ..self.clone() }, Cells::new());
        for &line in lines {
            let [kept, beyond] = within.cut(line)?;
            within = kept?;
            others.extend(beyond);
        }
        Some((within, others))
    }

    /// Three parts, so that the ray stays in the middle of one.
    pub fn thirds(&self) -> Option<Cells> {
        let (min, max) = self.extent();
        let (axis, third) = (DVec2::AXES[(max - min).max_position()], (max - min).max_element() / 3.0);
        let lines = [(-axis).extend(min.dot(axis) + third), axis.extend(third - max.dot(axis))];
        let (middle, mut cells) = self.divided(&lines)?;
        cells.push(middle);
        Some(cells)
    }

    /// The parts beside a triangle, and the one that it covers. `hidden_from` gives the depth from which a
    /// surface at some depth hides things. None if the triangle covers little, or hides nothing new.
    pub fn behind(
        &self,
        cone: &Cone,
        corners: &[ConePoint; 3],
        hidden_from: impl Fn(f64) -> f64,
    ) -> Option<Cells> {
        // The edge functions of homogeneous rasterisation (Olano and Greer, 1997), which need no clipping.
        let [a, b, c] = corners.each_ref().map(|corner| homogeneous(cone, corner));
        let facing = a.dot(b.cross(c)).signum();
        let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|line| line * facing);
        let lines = weights.map(|line| -line / line.truncate().length());
        let (mut covered, mut cells) =
            self.divided(lines.iter().all(|line| line.is_finite()).then_some(&lines)?)?;
        let mut deepest = f64::NEG_INFINITY;
        for side in &covered.sides {
            let shares = DVec3::from(weights.map(|line| line.dot(side.start.extend(1.0))));
            let depth = shares.dot(corners.each_ref().map(ConePoint::depth).into()) / shares.element_sum();
            deepest = deepest.max((shares.element_sum() > 0.0 && depth > cone.min_depth).then_some(depth)?);
        }
        covered.max_depth = hidden_from(deepest);
        (covered.max_depth < self.max_depth && covered.area() >= LEAST_COVER * self.area()).then(|| {
            cells.push(covered);
            cells
        })
    }
}
