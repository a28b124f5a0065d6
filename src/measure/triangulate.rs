//! Triangulates a polygonal face by ear clipping.
//!
//! Earcut chooses the cuts. It leaves out corners that lie on a straight line, which would open a closed
//! mesh, so the triangles are made here from its cuts: always two fewer than the corners, in their sense.

use crate::error::{Error, Result};
use crate::memory::{self, MakeRoom, TryPush};
use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3Swizzles};

const CUT_OFF: u32 = u32::MAX;
const EARCUT_BYTES_A_CORNER: usize = 512;

/// Reuses its buffers from one face to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    flat: Vec<DVec2>,
    ears: Vec<u32>,
    cuts: Vec<[u32; 2]>,
    /// For each corner that is left, the next one.
    next: Vec<u32>,
    path: Vec<u32>,
    triangles: Vec<[u32; 3]>,
}

impl Triangulator {
    /// Triangles of indices into `corners`, or nothing if a fan from the first corner is right.
    pub fn cut(&mut self, corners: &[DVec3]) -> Result<Option<&[[u32; 3]]>> {
        self.flatten(corners)?;
        let (first, others) = (self.flat[0], &self.flat[1..]);
        let sweeps_one_way = others.array_windows().all(|[b, c]| (b - first).perp_dot(c - first) > 0.0);
        if sweeps_one_way {
            return Ok(None);
        }
        // Earcut cannot report a lack of memory itself.
        if !memory::has_room_for(EARCUT_BYTES_A_CORNER * corners.len()) {
            return Err(Error::OutOfMemory);
        }
        self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.ears);
        self.cuts.clear();
        self.cuts.make_room(self.ears.len() + 1)?;
        let edges = self.ears.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        self.cuts.extend(edges.map(|[a, b]| [a.min(b), a.max(b)]));
        self.cuts.push([0, corners.len() as u32 - 1]);
        self.cuts.sort_unstable_by_key(|&[from, to]| (to - from, from));

        self.next.clear();
        self.next.make_room(corners.len())?;
        self.next.extend(1..=corners.len() as u32);
        self.triangles.clear();
        (0..self.cuts.len()).try_for_each(|cut| self.cut_off(self.cuts[cut]))?;
        Ok(Some(&self.triangles))
    }

    /// The same, with the fan written out.
    pub fn triangles(&mut self, corners: &[DVec3]) -> Result<&[[u32; 3]]> {
        if self.cut(corners)?.is_none() {
            self.triangles.clear();
            (2..corners.len() as u32).try_for_each(|at| self.triangles.try_push([0, at - 1, at]))?;
        }
        Ok(&self.triangles)
    }

    /// Views the face along the axis nearest its normal, so that it runs anticlockwise.
    fn flatten(&mut self, corners: &[DVec3]) -> Result<()> {
        // Relative to the first corner, so that map coordinates cost no digits.
        let first = corners[0];
        let normal: DVec3 = corners.array_windows().map(|[b, c]| (b - first).cross(c - first)).sum();
        let axis = normal.abs().max_position();
        let view = |corner: &DVec3| {
            let offset = corner - first;
            let seen = [offset.yz(), offset.zx(), offset.xy()][axis];
            if normal[axis] < 0.0 { DVec2::new(seen.y, seen.x) } else { seen }
        };
        self.flat.clear();
        self.flat.make_room(corners.len())?;
        self.flat.extend(corners.iter().map(view));
        Ok(())
    }

    /// Makes triangles of all that is left between two corners. Those without area go first.
    fn cut_off(&mut self, [from, to]: [u32; 2]) -> Result<()> {
        if [from, to].iter().any(|&end| self.next[end as usize] == CUT_OFF) {
            return Ok(());
        }
        self.path.clear();
        let mut c = from;
        while c != to {
            self.path.try_push(c)?;
            c = self.next[c as usize];
            while let [.., a, b] = self.path[..]
                && (c == to || self.is_straight([a, b, c]))
            {
                self.triangles.try_push([a, b, c])?;
                (self.next[a as usize], self.next[b as usize]) = (c, CUT_OFF);
                self.path.pop();
            }
        }
        Ok(())
    }

    fn is_straight(&self, corners: [u32; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.flat[corner as usize]);
        (b - a).perp_dot(c - b) == 0.0
    }
}
