//! A convex polyhedron that planes clip (Powell and Abel 2015).
//!
//! Three edges meet at every vertex, and a clip only relinks them. So the surface stays closed whatever
//! rounding does, at the price of a vertex that is repeated where more faces meet.

use crate::error::Result;
use crate::exact::Bounds;
use crate::memory::{MakeRoom, TryPush};
use glam::DVec3;

/// Room for this many is made at once, since most cells never need more.
const USUAL_VERTICES: usize = 32;

#[derive(Default)]
pub struct Cell {
    vertices: Vec<DVec3>,
    /// Half-edges `3 * v` to `3 * v + 2` leave vertex `v`. This is the one that runs back along each.
    twins: Vec<u32>,
}

impl Cell {
    pub fn of_box(bounds: &Bounds) -> Result<Self> {
        let mut cell = Self::default();
        cell.reset(8)?;
        cell.vertices.extend(bounds.corners());
        // The corners of odd parity are mirror images, so they take y and z in the other order.
        let swap = |corner: u32, slot: u32| if corner.count_ones() % 2 == 1 { (3 - slot) % 3 } else { slot };
        cell.twins.extend((0..24).map(|half| {
            let axis = swap(half / 3, half % 3);
            let other = (half / 3) ^ (1 << axis);
            3 * other + swap(other, axis)
        }));
        Ok(cell)
    }

    fn reset(&mut self, vertices: usize) -> Result<()> {
        self.vertices.clear();
        self.twins.clear();
        self.vertices.make_room(vertices.max(USUAL_VERTICES))?;
        self.twins.make_room(3 * vertices.max(USUAL_VERTICES))
    }

    #[inline(always)]
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// The half-edge that follows one, anticlockwise round their face as seen from outside.
    #[inline(always)]
    fn after(&self, half: u32) -> u32 {
        let twin = self.twins[half as usize];
        if twin % 3 == 2 { twin - 2 } else { twin + 1 }
    }

    pub fn inner_point(&self) -> DVec3 {
        uneven_mean(self.vertices.iter())
    }

    /// The same for the part with positive heights, without making it. `back` is the other part, which has the cut.
    pub fn inner_point_ahead(&self, heights: &[f64], back: &Self) -> DVec3 {
        let cut = &back.vertices[heights.iter().filter(|&&height| height < 0.0).count()..];
        uneven_mean(self.vertices.iter().zip(heights).filter(|it| *it.1 > 0.0).map(|it| it.0).chain(cut))
    }

    /// Makes `part` what lies where `sign` times the height is positive. There is a height for each vertex.
    /// `numbers` is scratch.
    pub fn clip(&self, heights: &[f64], sign: f64, part: &mut Self, numbers: &mut Vec<u32>) -> Result<()> {
        numbers.clear();
        numbers.make_room(heights.len())?;
        let mut kept = 0;
        numbers.extend(heights.iter().map(|&height| {
            let is_kept = height * sign > 0.0;
            kept += u32::from(is_kept);
            if is_kept { kept - 1 } else { u32::MAX }
        }));
        let most = kept as usize + 3 * (kept as usize).min(heights.len() - kept as usize);
        part.reset(most)?;
        part.vertices.resize(most, DVec3::ZERO);
        part.twins.resize(3 * most, 0);
        let mut count = kept;
        for (from, &number) in numbers.iter().enumerate().filter(|(_, number)| **number != u32::MAX) {
            part.vertices[number as usize] = self.vertices[from];
            for slot in 0..3 {
                let (twin, half) = (self.twins[3 * from + slot as usize], 3 * number + slot);
                let to = twin as usize / 3;
                part.twins[half as usize] = if numbers[to] != u32::MAX {
                    3 * numbers[to] + twin % 3
                } else {
                    let share = heights[to] / (heights[to] - heights[from]);
                    part.vertices[count as usize] =
                        self.vertices[to] + (self.vertices[from] - self.vertices[to]) * share;
                    part.twins[3 * count as usize] = half;
                    count += 1;
                    3 * (count - 1)
                };
            }
        }
        part.vertices.truncate(count as usize);
        part.twins.truncate(3 * count as usize);
        // Each cut face is closed by an edge between the two new vertices on it.
        for start in kept..count {
            let mut half = part.after(3 * start);
            while half < 3 * kept {
                half = part.after(half);
            }
            part.twins[half as usize] = 3 * start + 2;
            part.twins[3 * start as usize + 2] = half;
        }
        Ok(())
    }

    /// Appends the corners of each face in turn, anticlockwise from outside, and passes them to `visit`.
    /// `is_done` is scratch.
    pub fn faces(
        &self,
        corners: &mut Vec<DVec3>,
        is_done: &mut Vec<bool>,
        mut visit: impl FnMut(usize, &[DVec3]) -> Result<()>,
    ) -> Result<()> {
        is_done.clear();
        is_done.make_room(self.twins.len())?;
        is_done.resize(self.twins.len(), false);
        for mut half in 0..self.twins.len() as u32 {
            let first = corners.len();
            while !std::mem::replace(&mut is_done[half as usize], true) {
                let corner = self.vertices[half as usize / 3];
                if corners[first..].last() != Some(&corner) {
                    corners.try_push(corner)?;
                }
                half = self.after(half);
            }
            match corners.len() - first {
                0..3 => corners.truncate(first),
                _ => visit(first, &corners[first..])?,
            }
        }
        Ok(())
    }
}

/// A point among some others. Its weights are uneven, so that it lies on no plane of symmetry.
#[inline(always)]
fn uneven_mean<'a>(points: impl Iterator<Item = &'a DVec3>) -> DVec3 {
    const WEIGHTS: [f64; 7] = [1.0, 1.414, 1.732, 1.118, 1.618, 1.259, 1.913];
    let weighted = points.enumerate().map(|(at, &point)| (point, WEIGHTS[at % WEIGHTS.len()]));
    let (sum, total) =
        weighted.fold((DVec3::ZERO, 0.0), |(sum, total), (at, weight)| (sum + at * weight, total + weight));
    sum / total
}
