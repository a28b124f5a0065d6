//! Triangles in a BVH's coordinates, and pairs of them that share an edge.

use super::aabb::Aabb;
use super::source::FLATTENED_BITS;
use glam::{Vec3, Vec3A};

/// Anticlockwise from its front.
#[derive(Clone, Copy)]
pub struct LocalTriangle {
    pub corners: [Vec3A; 3],
    pub id: u32,
}

impl LocalTriangle {
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.corners)
    }

    /// A quad is of one mesh, so that each leaf meets the box of every mesh in it, where a removal looks.
    #[inline(always)]
    pub fn may_pair_with(&self, other: &Self) -> bool {
        (self.id ^ other.id) >> FLATTENED_BITS == 0
    }
}

/// The triangles `abc` and `cda`, which need not lie in one plane. A lone triangle has its id twice, and `d` is `a`.
#[derive(Clone, Copy)]
pub struct Quad {
    corners: [Vec3; 4],
    pub ids: [u32; 2],
}

impl Quad {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Vec3A; 4], ids: [u32; 2]) -> Self {
        Self { corners: [a.into(), b.into(), c.into(), d.into()], ids }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vec3A; 4] {
        let [a, b, c, d] = self.corners;
        [a.into(), b.into(), c.into(), d.into()]
    }

    #[inline(always)]
    pub fn lone(&LocalTriangle { corners: [a, b, c], id }: &LocalTriangle) -> Self {
        Self::new([a, b, c, a], [id; 2])
    }

    /// None unless the two run opposite ways along one edge.
    #[inline(always)]
    pub fn joining(first: &LocalTriangle, second: &LocalTriangle) -> Option<Self> {
        // A bit for each equal corner of the second triangle, and then those three bits again.
        let equal = |own: Vec3A| {
            let [a, b, c] = second.corners;
            (u32::from(a == own) | u32::from(b == own) << 1 | u32::from(c == own) << 2) * 0b1001
        };
        let [a, b, c] = first.corners;
        let (at_a, at_b, at_c) = (equal(a), equal(b), equal(c));
        // Bit `3 * i + j` is set if the first from its corner `i`, and the second from `j`, are `abc` and `cda`.
        let shared = at_c & at_a >> 2 & 7 | (at_a & at_b >> 2 & 7) << 3 | (at_b & at_c >> 2 & 7) << 6;
        let (i, j) = (shared.trailing_zeros() as usize / 3 % 3, shared.trailing_zeros() as usize % 3);
        let (own, ids) = ([a, b, c, a, b], [first.id, second.id]);
        (shared != 0).then(|| Self::new([own[i], own[i + 1], own[i + 2], second.corners[(j + 1) % 3]], ids))
    }

    /// Gives `take` the quad of one or two triangles, or one for each if they share no edge.
    #[inline(always)]
    pub fn each_of<E>(
        first: LocalTriangle,
        second: Option<LocalTriangle>,
        mut take: impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let joined = second.and_then(
            #[inline(always)]
            |second| Self::joining(&first, &second),
        );
        take(joined.unwrap_or(Self::lone(&first)))?;
        second.filter(|_| joined.is_none()).map_or(Ok(()), |second| take(Self::lone(&second)))
    }

    #[inline(always)]
    pub fn second_id(&self) -> Option<u32> {
        (self.ids[1] != self.ids[0]).then_some(self.ids[1])
    }

    #[inline(always)]
    pub fn triangles(self) -> impl Iterator<Item = LocalTriangle> {
        let [a, b, c, d] = self.corners();
        let second = self.second_id().map(|id| LocalTriangle { corners: [c, d, a], id });
        std::iter::once(LocalTriangle { corners: [a, b, c], id: self.ids[0] }).chain(second)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.corners())
    }

    /// The boxes of what it has within `bounds`, on each side of a plane.
    pub fn clip(&self, bounds: Aabb, axis: usize, position: f32) -> [Aabb; 2] {
        if bounds.max[axis] <= position {
            return [bounds, Aabb::EMPTY];
        } else if bounds.min[axis] >= position {
            return [Aabb::EMPTY, bounds];
        }
        let (mut sides, [a, b, c, d]) = ([Aabb::EMPTY; 2], self.corners());
        for (from, to) in [(a, b), (b, c), (c, d), (d, a), (a, c)] {
            let side = usize::from(from[axis] > position);
            sides[side] = sides[side].with(from);
            if (from[axis] > position) != (to[axis] > position) {
                let mut crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
                crossing[axis] = position;
                sides = sides.map(|side| side.with(crossing));
            }
        }
        sides.map(|side| side.intersection(bounds))
    }
}
