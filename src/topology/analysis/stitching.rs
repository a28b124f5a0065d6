//! Stitches the open faces and groups them into shells, again with narrower stitches while sheets remain.

use super::state::Analysis;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::memory;
use crate::topology::complex::PatchComplex;
use crate::topology::cracks::{Cracks, Joint};
use crate::topology::edges::Edges;
use crate::topology::faces::Measures;
use crate::topology::shell::{Declared, Shells};
use crate::topology::stitches::Stitches;
use crate::topology::weld;
use crate::union_find::UnionFind;

/// The scales of the allowed crack width, in the order tried. Cracks are closed only to make a solid, and a
/// wide stitch may have tied a solid to a sheet beside it, so faces that end up in a sheet are tried again.
const WIDTH_SCALES: [f64; 3] = [1.0, NARROW, 0.0];
const NARROW: f64 = 1.0 / 64.0;

/// One way to stitch the pending faces.
struct Stitching {
    stitches: Stitches,
    /// `Analysis::vertex_error`, raised to the width of these stitches.
    vertex_error: Vec<f64>,
    /// The width scale that the widest stitch between two components needed.
    widest_between: f64,
}

impl Analysis<'_> {
    /// Stitches the cracks and takes the shells that this closes. Returns the faces of each sheet. `edges`
    /// are those of the pending faces, if they are known.
    pub(super) fn close_cracks(
        &mut self,
        mut edges: Option<Edges>,
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Vec<Vec<u32>>> {
        let (mut sheets, mut bores, mut widest_between) = (Vec::new(), Vec::new(), f64::INFINITY);
        for width_scale in WIDTH_SCALES {
            if width_scale < 1.0 && (sheets.is_empty() || widest_between <= width_scale) {
                continue;
            }
            let edges = edges.take().map_or_else(|| self.edges(), Ok)?;
            let mut stitching = self.stitch(&edges, (width_scale, &[]), components)?;
            if width_scale > NARROW && stitching.widest_between > NARROW {
                bores = self.bores(&edges, components)?;
                if bores.iter().any(|bore| bore.is_finite()) {
                    stitching = self.stitch(&edges, (width_scale, &bores), components)?;
                }
            }
            let (first_shell, mut shells) = (self.shells.measures.len(), std::mem::take(&mut self.shells));
            (sheets, self.collapsed) = self.decompose(&edges, &stitching, declared, &mut shells)?;
            if !stitching.stitches.is_empty() && shells.measures.len() > first_shell {
                stitching.stitches.fill(&edges, first_shell, &mut shells, self.job)?;
            }
            (self.shells, widest_between) = (shells, stitching.widest_between);
            self.pending = memory::collect(sheets.iter().flatten().chain(&self.collapsed).copied())?;
            self.job.sort_by(&mut self.pending, Ord::cmp)?;
            // The vertex error of a stitch that spoiled a solid would make it seem flat in the next try.
            let before = std::mem::replace(&mut self.vertex_error, stitching.vertex_error);
            for (step, &face) in self.pending.iter().enumerate() {
                self.job.poll_at(step)?;
                if width_scale > NARROW && bores.get(face as usize).is_some_and(|bore| bore.is_finite()) {
                    self.corners[face as usize]
                        .iter()
                        .for_each(|&at| self.vertex_error[at as usize] = before[at as usize]);
                }
            }
        }
        Ok(sheets)
    }

    /// For each face, the bore of the solid that narrow stitches are enough to put it in, or else infinity.
    /// Four times the volume over the area of the given faces is the diameter of a tube of any length.
    fn bores(&self, edges: &Edges, components: &mut UnionFind) -> Result<Vec<f64>> {
        let mut shells = Shells::new(self.corners.len())?;
        self.decompose(
            edges,
            &self.stitch(edges, (NARROW, &[]), components)?,
            Declared::Unknown,
            &mut shells,
        )?;
        let (mut areas, mut poll) = (memory::filled(0.0, shells.measures.len())?, CancelPoll::new(self.job));
        for &face in &self.pending {
            poll.count(8)?;
            if let Some((shell, _)) = shells.roles[face as usize].shell() {
                areas[shell as usize] += Measures::of(self.faces().triangle(face)).area;
            }
        }
        let bore =
            |(shell, _): (u32, bool)| 4.0 * shells.measures[shell as usize].volume / areas[shell as usize];
        self.job.collect(shells.roles.iter().map(|role| role.shell().map_or(f64::INFINITY, bore)))
    }

    fn stitch(&self, edges: &Edges, limits: (f64, &[f64]), components: &mut UnionFind) -> Result<Stitching> {
        let (mut vertex_error, mut widest_between) = (memory::copied(&self.vertex_error)?, 0f64);
        let joined = |([a, b], needed): Joint| {
            if components.root(a) != components.root(b) {
                widest_between = widest_between.max(needed);
            }
        };
        let (normals, job) = (&self.normals, self.job);
        let is_on_boundary = weld::boundary_vertices(self.positions.len(), edges, normals, job)?;
        let stitches = match is_on_boundary.contains(&true) {
            true => Cracks::new(self.faces(), &self.pending, (edges, is_on_boundary), normals, limits, job)?
                .stitch(&mut vertex_error, joined, job)?,
            false => Stitches::default(),
        };
        Ok(Stitching { stitches, vertex_error, widest_between })
    }

    /// Adds the solids and cavities to `shells`. Returns the faces of each sheet, and those that have
    /// collapsed.
    fn decompose(
        &self,
        edges: &Edges,
        Stitching { stitches, vertex_error, .. }: &Stitching,
        declared: Declared,
        shells: &mut Shells,
    ) -> Result<(Vec<Vec<u32>>, Vec<u32>)> {
        let (faces, job, mut pending) = (self.faces(), self.job, memory::copied(&self.pending)?);
        let is_collapsed = |face: &mut u32| {
            let [a, b, c] = faces.corners[*face as usize].map(|vertex| stitches.vertex(vertex));
            a == b || b == c || c == a
        };
        let collapsed = memory::collect(pending.extract_if(.., is_collapsed))?;
        let stitched = (!stitches.is_empty()).then(|| {
            Edges::new(faces.positions.len(), faces.corners, &pending, |side| stitches.pieces(side), job)
        });
        let stitched = stitched.transpose()?;
        let joints = (stitched.as_ref().unwrap_or(edges), stitches);
        let complex = PatchComplex::new(faces, &pending, joints, (&self.normals, vertex_error), job)?;
        Ok((complex.decompose(declared, shells, job)?, collapsed))
    }
}
