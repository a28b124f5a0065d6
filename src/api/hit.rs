//! What a query reports about one ray or point.

use crate::mesh::Surface;
use crate::query;
use crate::query::ray::Outcome;
use glam::DVec3;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct HitFlags: u32 {
        const FOUND = 1;
        /// The triangle was met from its front. Hits merged at an edge or corner can have both sides.
        const FRONT = 2;
        const BACK = 4;
        /// The query itself was bad.
        const INVALID = 8;
        /// A pick has snapped to a corner.
        const CORNER = 16;
        const EDGE = 32;
        /// Comes with `EDGE`.
        const MIDPOINT = 64;
        /// On the cut that a clip plane makes, or for a snap, on its outline.
        const CUT = 128;
    }
}

impl HitFlags {
    #[inline(always)]
    pub(super) fn found(query::Sides { front, back }: query::Sides) -> Self {
        Self::from_bits_retain(
            Self::FOUND.bits()
                | (u32::from(front) * Self::FRONT.bits())
                | (u32::from(back) * Self::BACK.bits()),
        )
    }
}

/// A point on a triangle. The default is a miss.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Hit {
    /// The ray's parameter, or the distance for a closest point.
    pub t: f64,
    pub point: DVec3,
    /// Of unit length, on the triangle's front side.
    pub normal: DVec3,
    /// `point = (1 - u - v) a + u b + v c`.
    pub u: f64,
    pub v: f64,
    pub element: u64,
    /// 0 for a mesh.
    pub instance: u64,
    pub part_tag: u64,
    pub category: i64,
    /// Zero. It pads a hit to two cache lines.
    pub reserved: u64,
    pub model: u32,
    /// [`Hit::NO_TRIANGLE`] within a cut.
    pub triangle: u32,
    /// The part's index, or [`Hit::NO_PART`].
    pub part: u32,
    pub flags: HitFlags,
}

impl Hit {
    pub const NO_PART: u32 = u32::MAX;
    pub const NO_TRIANGLE: u32 = query::NO_TRIANGLE;

    #[inline]
    pub fn is_found(&self) -> bool {
        self.flags.contains(HitFlags::FOUND)
    }

    pub(super) fn is_within_a_cut(&self) -> bool {
        self.flags.contains(HitFlags::CUT) && self.triangle == Self::NO_TRIANGLE
    }

    pub(super) fn invalid() -> Self {
        Self { flags: HitFlags::INVALID, ..Self::default() }
    }

    /// For a ray whose closest hit was sought.
    #[inline(always)]
    pub(super) fn of(outcome: Outcome) -> Self {
        if let Outcome::Closest(hit) = outcome { Self::new(hit) } else { Self::invalid() }
    }

    #[inline(always)]
    pub(super) fn new<S: Surface>(hit: Option<query::Hit<S>>) -> Self {
        let Some(query::Hit { surface, triangle, t, point, normal, weights: (u, v), sides }) = hit else {
            return Self::default();
        };
        let (placement, (part, part_tag)) =
            (surface.placement(), surface.part_of(triangle).unwrap_or((Self::NO_PART, 0)));
        Self {
            t,
            point: unsigned_zeros(point),
            normal: unsigned_zeros(normal),
            u,
            v,
            element: placement.element,
            instance: placement.instance,
            part_tag,
            category: placement.category,
            reserved: 0,
            model: placement.model,
            triangle,
            part,
            flags: HitFlags::found(sides)
                | if triangle == Self::NO_TRIANGLE { HitFlags::CUT } else { HitFlags::empty() },
        }
    }
}

/// Whether a ray has a hit, or a point is inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Answer {
    #[default]
    No = 0,
    Yes = 1,
    OnSurface = 2,
    /// The query itself was bad.
    Invalid = 255,
}

impl From<bool> for Answer {
    #[inline(always)]
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

/// For every vector that is reported, since a zero's sign depends on whether a transform was applied.
#[inline(always)]
pub(super) fn unsigned_zeros(vector: DVec3) -> DVec3 {
    vector + 0.0
}
