//! Stitches the open faces and groups them into shells, again with narrower stitches while sheets remain.

use super::state::Analysis;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::complex::{Flips, PatchComplex};
use crate::topology::cracks::{Cracks, Joint, Limit, NARROW};
use crate::topology::edges::Edges;
use crate::topology::faces::Measures;
use crate::topology::shell::{Declared, Role, Shells};
use crate::topology::stitches::Stitches;
use crate::topology::weld;
use crate::union_find::UnionFind;

/// The scales of the allowed crack width, in the order tried. Cracks are closed only to make a solid, and a
/// wide stitch may have tied a solid to a sheet beside it, so faces that end up in a sheet are tried again.
pub const WIDTH_SCALES: [f64; 3] = [1.0, NARROW, 0.0];
const ANY_WIDTH: f64 = f64::INFINITY;
/// Stitches have undone a solid if they leave more than this fraction of its area in sheets.
const LEAST_UNDONE: f64 = 1.0 / 8.0;

/// A scale of the allowed crack width, and a limit for each face. Without those, the scale serves for all.
type Widths<'a> = (f64, &'a [Limit]);

fn limit_of((scale, limits): Widths, face: u32) -> Limit {
    limits.get(face as usize).copied().unwrap_or(Limit::of_scale(scale))
}

/// One way to stitch the pending faces.
struct Stitching {
    stitches: Stitches,
    /// `Analysis::vertex_error`, raised to the width of these stitches.
    vertex_error: Vec<f64>,
    /// The width scale that the widest stitch needed, and the widest between two components.
    widest: f64,
    widest_between: f64,
    /// The faces that vertices or these stitches connect.
    connected: UnionFind,
    /// Marks one face at each stitch that is not narrow.
    is_wide: Vec<bool>,
}

/// What `decompose` finds besides shells.
#[derive(Default)]
struct Leftovers {
    /// The faces of each sheet.
    sheets: Vec<Vec<u32>>,
    collapsed: Vec<u32>,
    /// A face at each seam where more than two meet.
    junctions: Vec<u32>,
    /// Faces that must be turned over first. If there are any, nothing else has been found.
    flipped: Vec<u32>,
}

/// What stitching has left.
pub struct Stitched {
    /// The faces of each sheet.
    pub sheets: Vec<Vec<u32>>,
    /// The faces that are connected to a wide stitch, a sliver or a junction, in order.
    pub in_doubt: Vec<Doubt>,
}

/// A face whose shell may have been misled by a second mesh.
#[derive(Clone, Copy)]
pub struct Doubt {
    pub face: u32,
    /// Equal for the faces that are connected.
    pub set: u32,
    /// Whether the set has a wide stitch or a sliver.
    pub is_loose: bool,
    /// Whether it is in a closed shell that is not thin.
    pub is_closed: bool,
    /// Whether it is so without wide stitches too.
    pub is_settled: bool,
}

impl Analysis<'_> {
    /// Stitches the cracks and takes the shells that this closes. `edges` are those of the pending faces, if they
    /// are known, and `scales` the last so many of `WIDTH_SCALES`.
    pub(super) fn close_cracks(
        &mut self,
        mut edges: Option<Edges>,
        scales: &[f64],
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Stitched> {
        let (mut sheets, mut limits, mut widest_between) = (Vec::new(), Vec::new(), f64::INFINITY);
        // Each try starts from the same errors: those of an earlier one would blur the angles at its openings.
        let (mut in_doubt, mut errors) = (Vec::new(), memory::copied(&self.vertex_error)?);
        for &scale in scales {
            if scale < scales[0] && (sheets.is_empty() || widest_between <= scale) {
                continue;
            }
            let mut edges = edges.take().map_or_else(|| self.edges(), Ok)?;
            let most = if scale > NARROW { NARROW } else { ANY_WIDTH };
            let mut stitching = self.stitch(&edges, (scale, &[]), most, components)?;
            if stitching.widest > most {
                (stitching, limits) = self.stitch_where_needed(&edges, components, &mut in_doubt)?;
            }
            let (first_shell, mut shells) = (self.shells.measures.len(), std::mem::take(&mut self.shells));
            let mut left = self.decompose(&edges, &stitching, Some(declared), &mut shells)?;
            if !left.flipped.is_empty() {
                self.turn_over(&left.flipped)?;
                self.has_turned = true;
                edges = self.edges()?;
                left = self.decompose(&edges, &stitching, Some(declared), &mut shells)?;
            }
            (sheets, self.collapsed) = (left.sheets, left.collapsed);
            if !stitching.stitches.is_empty() && shells.measures.len() > first_shell {
                stitching.stitches.fill(&edges, first_shell, &mut shells, self.job)?;
            }
            if scale > NARROW {
                let is_sliver = shells.are_slivers(self.positions)?;
                let is_in_sliver = |&face: &u32| {
                    shells.roles[face as usize].shell().is_some_and(|it| is_sliver[it.0 as usize])
                };
                let slivers = memory::collect(self.pending.iter().copied().filter(is_in_sliver))?;
                self.doubt(&slivers, true, &mut stitching.connected, &mut in_doubt)?;
                self.doubt(&left.junctions, false, &mut stitching.connected, &mut in_doubt)?;
            }
            (self.shells, widest_between) = (shells, stitching.widest_between);
            self.pending = memory::collect(sheets.iter().flatten().chain(&self.collapsed).copied())?;
            self.job.sort_by(&mut self.pending, Ord::cmp)?;
            errors.iter_mut().zip(stitching.vertex_error).for_each(|(error, own)| *error = error.max(own));
            // A stitch that spoiled a solid says nothing of its vertices.
            for (step, &face) in self.pending.iter().enumerate() {
                self.job.poll_at(step)?;
                if scale > NARROW && limits.get(face as usize).is_some_and(|limit| limit.bore.is_finite()) {
                    self.corners[face as usize]
                        .iter()
                        .for_each(|&at| errors[at as usize] = self.vertex_error[at as usize]);
                }
            }
        }
        self.vertex_error = errors;
        let is_capped = self.shells.are_open()?;
        let is_sound =
            |(shell, _)| !is_capped[shell as usize] && !self.shells.measures[shell as usize].is_thin();
        for Doubt { face, is_closed, is_settled, .. } in &mut in_doubt {
            *is_closed = self.shells.roles[*face as usize].shell().is_some_and(is_sound);
            *is_settled = *is_closed && limits.get(*face as usize).is_none_or(|limit| limit.is_closed);
        }
        Ok(Stitched { sheets: self.rejoined(sheets, components)?, in_doubt })
    }

    /// Joins the `sheets` that stitches have parted, though they are in one of the `components`.
    fn rejoined(&self, sheets: Vec<Vec<u32>>, components: &mut UnionFind) -> Result<Vec<Vec<u32>>> {
        if sheets.len() < 2 {
            return Ok(sheets);
        }
        let (mut sets, mut first_in) =
            (UnionFind::new(sheets.len())?, memory::filled(None, self.corners.len())?);
        for (number, sheet) in (0..).zip(&sheets) {
            self.job.poll()?;
            for &face in sheet {
                sets.union(number, *first_in[components.root(face) as usize].get_or_insert(number));
            }
        }
        let mut joined = memory::collect(sheets.iter().map(|_| Vec::new()))?;
        for (number, sheet) in (0..).zip(sheets) {
            sheet.into_iter().try_for_each(|face| joined[sets.root(number) as usize].try_push(face))?;
        }
        joined.retain(|sheet| !sheet.is_empty());
        Ok(joined)
    }

    /// Adds the faces that are `connected` to any of the `seeds`, unless their set is there.
    fn doubt(
        &self,
        seeds: &[u32],
        is_loose: bool,
        connected: &mut UnionFind,
        in_doubt: &mut Vec<Doubt>,
    ) -> Result<()> {
        if seeds.is_empty() {
            return Ok(());
        }
        let mut is_new = memory::filled(false, self.corners.len())?;
        seeds.iter().for_each(|&face| is_new[connected.root(face) as usize] = true);
        in_doubt.iter().for_each(|it| is_new[connected.root(it.face) as usize] = false);
        let all = self.pending.iter().map(|&face| Doubt {
            face,
            set: connected.root(face),
            is_loose,
            is_closed: false,
            is_settled: false,
        });
        all.filter(|it| is_new[it.set as usize]).try_for_each(|it| in_doubt.try_push(it))?;
        self.job.sort_by_key(in_doubt, |it| it.face)
    }

    /// Narrow stitches if they close everything. Otherwise wide ones, and the limit that each face had.
    fn stitch_where_needed(
        &self,
        edges: &Edges,
        components: &mut UnionFind,
        in_doubt: &mut Vec<Doubt>,
    ) -> Result<(Stitching, Vec<Limit>)> {
        let mut narrow = self.unstitched_faces()?;
        let Some(mut cracks) = self.cracks(edges, (NARROW, &[]))? else { return Ok((narrow, Vec::new())) };
        self.add_stitches(&mut narrow, (&mut cracks, edges), (NARROW, &[]), ANY_WIDTH, components)?;
        if narrow.stitches.is_watertight {
            return Ok((narrow, Vec::new()));
        }
        let shells = self.trial(edges, &narrow)?;
        if shells.caps.is_empty() && !shells.roles.contains(&Role::SHEET) {
            return Ok((narrow, Vec::new()));
        }
        // To find what wide stitches would connect, only the edges that are still free need search again.
        let mut wide = Stitching { vertex_error: narrow.vertex_error, ..self.unstitched_faces()? };
        self.pending.iter().for_each(|&face| wide.connected.union(face, narrow.connected.root(face)));
        cracks.widen(narrow.stitches)?;
        self.add_stitches(&mut wide, (&mut cracks, edges), (1.0, &[]), ANY_WIDTH, components)?;
        drop(cracks);
        let mut limits = self.limits(&shells, [&mut narrow.connected, &mut wide.connected])?;
        let at_wide =
            memory::collect(self.pending.iter().copied().filter(|&face| wide.is_wide[face as usize]))?;
        self.doubt(&at_wide, true, &mut wide.connected, in_doubt)?;
        let has_solids = limits.iter().any(|limit| limit.bore.is_finite());
        wide = self.stitch(edges, (1.0, if has_solids { &limits } else { &[] }), ANY_WIDTH, components)?;
        if has_solids {
            self.narrow_where_better(edges, &mut wide, (&shells, &mut limits), components)?;
        }
        Ok((wide, limits))
    }

    /// The shells that a stitching would give. The faces of sheets have that role.
    fn trial(&self, edges: &Edges, stitching: &Stitching) -> Result<Shells> {
        let mut shells = Shells::new(self.corners.len())?;
        let sheets = self.decompose(edges, stitching, None, &mut shells)?.sheets;
        sheets.iter().flatten().for_each(|&face| shells.roles[face as usize] = Role::SHEET);
        Ok(shells)
    }

    /// For each face, what the `shells` of narrow stitches show of the wide ones that it may take. Surfaces that they close take
    /// none, nor does a solid that is near nothing else: its caps depend less on its triangles than stitches do.
    /// Nor does a partition among solids alone.
    /// Four times a solid's volume over the area of its given faces is the bore of a tube of any length.
    fn limits(
        &self,
        shells: &Shells,
        [connected, widely_connected]: [&mut UnionFind; 2],
    ) -> Result<Vec<Limit>> {
        let (mut areas, mut poll) = (memory::filled(0.0, shells.measures.len())?, CancelPoll::new(self.job));
        let is_capped = shells.are_open()?;
        let is_closed = |role: &Role| role.shell().is_some_and(|(shell, _)| !is_capped[shell as usize]);
        let mut is_open = memory::filled(false, self.corners.len())?;
        let mut has_sheet = memory::filled(false, self.corners.len())?;
        let mut is_near_a_sheet = memory::filled(false, self.corners.len())?;
        let (mut is_mixed, shell_of) = (memory::filled(false, is_open.len())?, |face: u32| {
            shells.roles[face as usize].shell().map(|it| it.0)
        });
        for &face in &self.pending {
            poll.count(8)?;
            let (role, first) = (shells.roles[face as usize], widely_connected.root(face));
            is_mixed[first as usize] |= shell_of(face).is_none() || shell_of(face) != shell_of(first);
            if let Some((shell, _)) = role.shell() {
                areas[shell as usize] += Measures::of(self.faces().triangle(face)).area;
            }
            has_sheet[connected.root(face) as usize] |= role == Role::SHEET;
            is_near_a_sheet[first as usize] |= role == Role::SHEET;
            is_open[connected.root(face) as usize] |=
                role == Role::SHEET || role.shell().is_some_and(|(shell, _)| is_capped[shell as usize]);
        }
        let bore =
            |(shell, _): (u32, bool)| 4.0 * shells.measures[shell as usize].volume / areas[shell as usize];
        self.job.collect((0..).zip(&shells.roles).map(|(face, role)| {
            Limit {
                scale: match !is_closed(role)
                    && (*role != Role::NONE || is_near_a_sheet[widely_connected.root(face) as usize])
                    && is_open[connected.root(face) as usize]
                    && is_mixed[widely_connected.root(face) as usize]
                {
                    true => 1.0,
                    false => NARROW,
                },
                bore: role.shell().map_or(f64::INFINITY, bore),
                shell: role.shell().map(|it| it.0),
                is_flipped: role
                    .shell()
                    .is_some_and(|(at, faces_in)| faces_in != (shells.measures[at as usize].vote < 0.0)),
                is_closed: is_closed(role) && !has_sheet[connected.root(face) as usize],
            }
        }))
    }

    /// A wide stitch may undo a solid. Where the faces that wide stitches connect would have more area in sheets
    /// than with narrow ones, they get narrow ones.
    fn narrow_where_better(
        &self,
        edges: &Edges,
        stitching: &mut Stitching,
        (narrow, limits): (&Shells, &mut [Limit]),
        components: &mut UnionFind,
    ) -> Result<()> {
        let wide = self.trial(edges, stitching)?.roles;
        let (area_of, mut poll) =
            (|face: u32| Measures::of(self.faces().triangle(face)).area, CancelPoll::new(self.job));
        // For each solid, how much more of it goes to sheets than undoes it. A doubled face alone does not.
        let mut surplus = memory::filled(0.0, narrow.measures.len())?;
        for &face in &self.pending {
            poll.count(8)?;
            if let Some(shell) = limits[face as usize].shell {
                surplus[shell as usize] +=
                    (f64::from(wide[face as usize] == Role::SHEET) - LEAST_UNDONE) * area_of(face);
            }
        }
        if !self
            .pending
            .iter()
            .any(|&face| wide[face as usize] == Role::SHEET && limits[face as usize].shell.is_some())
        {
            return Ok(());
        }
        let (mut losses, mut has_undone) =
            (memory::filled(0.0, wide.len())?, memory::filled(false, wide.len())?);
        let mut had_sheets = memory::filled(false, wide.len())?;
        for &face in &self.pending {
            poll.count(8)?;
            let [wide, narrow] = [&wide, &narrow.roles].map(|roles| roles[face as usize] == Role::SHEET);
            let set = stitching.connected.root(face) as usize;
            losses[set] += (f64::from(wide) - f64::from(narrow)) * area_of(face);
            had_sheets[set] |= narrow;
            has_undone[set] |= limits[face as usize].shell.is_some_and(|shell| surplus[shell as usize] > 0.0);
        }
        // Where both leave sheets, their areas alone say little.
        (0..losses.len())
            .filter(|&set| had_sheets[set] && !has_undone[set])
            .for_each(|set| losses[set] = 0.0);
        if losses.iter().all(|&loss| loss <= 0.0) {
            return Ok(());
        }
        for &face in &self.pending {
            poll.count(4)?;
            if losses[stitching.connected.root(face) as usize] > 0.0 {
                limits[face as usize].scale = NARROW;
            }
        }
        *stitching = self.stitch(edges, (1.0, limits), ANY_WIDTH, components)?;
        Ok(())
    }

    /// It gives up at a stitch that needs a scale over `most`.
    fn stitch(
        &self,
        edges: &Edges,
        widths: Widths,
        most: f64,
        components: &mut UnionFind,
    ) -> Result<Stitching> {
        let mut stitching = self.unstitched_faces()?;
        if let Some(mut cracks) = self.cracks(edges, widths)? {
            self.add_stitches(&mut stitching, (&mut cracks, edges), widths, most, components)?;
        }
        Ok(stitching)
    }

    fn unstitched_faces(&self) -> Result<Stitching> {
        Ok(Stitching {
            stitches: Stitches::default(),
            vertex_error: memory::copied(&self.vertex_error)?,
            widest: 0.0,
            widest_between: 0.0,
            connected: UnionFind::new(self.corners.len())?,
            is_wide: memory::filled(false, self.corners.len())?,
        })
    }

    /// None if the pending faces have no boundary.
    fn cracks(&self, edges: &Edges, widths: Widths) -> Result<Option<Cracks<'_>>> {
        let (normals, job) = (&self.normals, self.job);
        let is_on_boundary = weld::boundary_vertices(self.positions.len(), edges, normals, job)?;
        if !is_on_boundary.contains(&true) {
            return Ok(None);
        }
        let limit_of = |face| limit_of(widths, face);
        Cracks::new(self.faces(), &self.pending, (edges, is_on_boundary), normals, &limit_of, job).map(Some)
    }

    fn add_stitches(
        &self,
        Stitching { stitches, vertex_error, widest, widest_between, connected, is_wide }: &mut Stitching,
        (cracks, edges): (&mut Cracks, &Edges),
        widths @ (scale, _): Widths,
        most: f64,
        components: &mut UnionFind,
    ) -> Result<()> {
        let (normals, job, limit_of) = (&self.normals, self.job, |face| limit_of(widths, face));
        let rims = match scale > NARROW {
            true => cracks.stitch_rims((edges, normals), limit_of, vertex_error, job)?,
            false => Vec::new(),
        };
        let mut joined = |([a, b], needed): Joint| {
            connected.union(a, b);
            *widest = widest.max(needed);
            is_wide[a as usize] |= needed > NARROW;
            if components.root(a) != components.root(b) {
                *widest_between = widest_between.max(needed);
            }
            *widest <= most
        };
        if rims.into_iter().all(|faces| joined((faces, 1.0))) {
            *stitches = cracks.stitch(vertex_error, joined, job)?;
        }
        let mut face_at = memory::filled(None, self.positions.len())?;
        for (step, &face) in self.pending.iter().enumerate() {
            job.poll_at(step)?;
            for corner in self.corners[face as usize] {
                connected.union(face, *face_at[stitches.vertex(corner) as usize].get_or_insert(face));
            }
        }
        Ok(())
    }

    /// Adds the solids and cavities to `shells`. A trial has nothing `declared`.
    fn decompose(
        &self,
        edges: &Edges,
        Stitching { stitches, vertex_error, .. }: &Stitching,
        declared: Option<Declared>,
        shells: &mut Shells,
    ) -> Result<Leftovers> {
        let (is_trial, declared) = (declared.is_none(), declared.unwrap_or_default());
        let (faces, job, mut pending) = (self.faces(), self.job, memory::copied(&self.pending)?);
        let is_collapsed = |face: &mut u32| {
            let [a, b, c] = faces.corners[*face as usize].map(|vertex| stitches.vertex(vertex));
            a == b || b == c || c == a
        };
        let collapsed = memory::collect(pending.extract_if(.., is_collapsed))?;
        let edges_of = |pending: &[u32]| {
            Edges::new(faces.positions.len(), faces.corners, pending, |side| stitches.pieces(side), job)
        };
        let complex_of = |pending: &[u32], edges: &Edges, flips| {
            PatchComplex::new(faces, pending, (edges, stitches), (&self.normals, vertex_error), flips, job)
        };
        let mut stitched = (!stitches.is_empty()).then(|| edges_of(&pending)).transpose()?;
        let mut complex = complex_of(&pending, stitched.as_ref().unwrap_or(edges), Flips::AreDefects)?;
        if !is_trial
            && !self.has_turned
            && let flipped = complex.flipped_in_joints(job)?
            && !flipped.is_empty()
        {
            return Ok(Leftovers { flipped, ..Leftovers::default() });
        }
        // Open solids that touch rim to rim look like one surface, part of which is flipped.
        let may_have_rims = declared != Declared::Sheet && complex.has_reversed_faces();
        let junctions = memory::collect(complex.junctions())?;
        if may_have_rims && !junctions.is_empty() {
            let before = shells.measures.len();
            let mut as_given = complex_of(&pending, stitched.as_ref().unwrap_or(edges), Flips::MayBeRims)?;
            as_given.take_uncovered(shells, job)?;
            as_given.take_open_solids(Flips::MayBeRims, shells, job)?;
            if shells.measures.len() > before {
                pending =
                    job.collect(as_given.pending().flat_map(|at| as_given.members(at)).map(|it| it.0))?;
                job.sort_by(&mut pending, Ord::cmp)?;
                complex = complex_of(&pending, stitched.insert(edges_of(&pending)?), Flips::AreDefects)?;
            }
        }
        let mut sheets = complex.decompose(declared, shells, job)?;
        if !is_trial && declared != Declared::Sheet {
            complex.take_backs(shells, job)?;
        }
        if may_have_rims && !sheets.is_empty() {
            let mut left = memory::collect(sheets.iter().flatten().copied())?;
            job.sort_by(&mut left, Ord::cmp)?;
            complex_of(&left, &edges_of(&left)?, Flips::AreRims)?.take_open_solids(
                Flips::AreRims,
                shells,
                job,
            )?;
            sheets.retain(|sheet| shells.roles[sheet[0] as usize].shell().is_none());
        }
        Ok(Leftovers { sheets, collapsed, junctions, flipped: Vec::new() })
    }
}
