//! The steps of the analysis in their order, and its result.

use super::bores;
use super::complex::Complex;
use super::cracks::{Cracks, Joint};
use super::edges::Edges;
use super::faces::{Faces, Measures};
use super::manifold::take_closed;
use super::nesting::{Kind, Nesting};
use super::repeats::drop_repeats;
use super::shell::{Declared, Role, Shells};
use super::stitches::Stitches;
use super::weld;
use crate::error::Result;
use crate::exact::Triangle;
use crate::measure::{f32_rounding_of, given_rounding_of};
use crate::memory::{self, TryPush};
use crate::pace::Pace;
use crate::union_find::UnionFind;
use crate::work::Work;
use glam::DVec3;
use std::borrow::Cow;

/// Cracks are closed only to make a solid. Faces that end up in a sheet are tried again with narrower ones,
/// since a wide stitch may have tied a solid to a sheet beside it.
const GENEROSITIES: [f64; 3] = [1.0, NARROW, 0.0];
const NARROW: f64 = 1.0 / 64.0;

/// Triangles to use in place of the host's, where those do not close. They share the host's positions.
pub struct Repair {
    pub triangles: Vec<[u32; 3]>,
    /// For each, the host's triangle that it is or lies beside, or `NO_SOURCE`.
    pub sources: Vec<u32>,
    /// How far rounding had parted the vertices that were welded.
    pub slack: f64,
}

pub struct Topology {
    /// For each triangle of the repair, or else of the host.
    pub roles: Vec<Role>,
    /// For each shell, the solid that it is or is a cavity of. A solid's cavities come straight after it.
    pub owners: Vec<u32>,
    pub sheet_count: usize,
    pub repair: Option<Repair>,
}

struct Analysis<'a> {
    positions: &'a [DVec3],
    /// With welded vertices.
    corners: Cow<'a, [[u32; 3]]>,
    /// The faces that are in no shell so far, in order.
    pending: Vec<u32>,
    shells: Shells,
    /// For each vertex, how far it is from those that it was welded or stitched to.
    slack: Vec<f64>,
    /// Of the pending faces, once some are not in closed shells.
    normals: Vec<DVec3>,
    /// Faces of which the last stitches left no area. They go with whatever surface they lie in.
    collapsed: Vec<u32>,
    /// Faces that stand for their reverse side too.
    two_sided: Vec<u32>,
    work: &'a Work<'a>,
}

/// One way to stitch the pending faces.
struct Stitching {
    stitches: Stitches,
    /// `Analysis::slack`, raised to the width of these stitches.
    slack: Vec<f64>,
    /// The generosity that the widest stitch between two components took.
    widest_between: f64,
}

impl Topology {
    /// Only the `hittable` triangles count. They ascend.
    pub fn of(
        positions: &[DVec3],
        triangles: &[[u32; 3]],
        hittable: Vec<u32>,
        declared: Declared,
        work: &Work,
    ) -> Result<Self> {
        let shells = Shells::new(triangles.len())?;
        let (slack, normals, collapsed, two_sided) = Default::default();
        let mut analysis = Analysis {
            positions,
            corners: triangles.into(),
            pending: hittable,
            shells,
            slack,
            normals,
            collapsed,
            two_sided,
            work,
        };
        let sheets = analysis.find_shells(declared)?;
        analysis.discount_two_sided()?;
        analysis.conclude(triangles, sheets, declared)
    }
}

impl Analysis<'_> {
    fn faces(&self) -> Faces<'_> {
        Faces { positions: self.positions, corners: &self.corners }
    }

    fn edges(&self) -> Result<Edges> {
        Edges::new(self.positions.len(), &self.corners, &self.pending, |side| [side], self.work)
    }

    fn set_aside(&mut self, is_sliver: impl Fn(Faces, u32) -> bool) {
        let faces = Faces { positions: self.positions, corners: &self.corners };
        for face in self.pending.extract_if(.., |face| is_sliver(faces, *face)) {
            self.shells.roles[face as usize] = Role::SLIVER;
        }
    }

    /// Takes the closed manifold shells. Gives the edges and the components of the other faces.
    fn take_closed(&mut self) -> Result<(Option<Edges>, UnionFind)> {
        self.set_aside(|faces, face| {
            let [a, b, c] = faces.corners[face as usize];
            a == b || b == c || c == a
        });
        let (edges, before) = (self.edges()?, self.pending.len());
        let faces = Faces { positions: self.positions, corners: &self.corners };
        let components = take_closed(faces, &edges, &mut self.pending, &mut self.shells, self.work)?;
        Ok(((self.pending.len() == before).then_some(edges), components))
    }

    /// Counts again the votes of the shells that have two-sided faces, without those.
    fn discount_two_sided(&mut self) -> Result<()> {
        if self.two_sided.is_empty() {
            return Ok(());
        }
        let (mut is_two_sided, mut pace) = (memory::filled(false, self.corners.len())?, Pace::new(self.work));
        let mut is_affected = memory::filled(false, self.shells.measures.len())?;
        for &face in &self.two_sided {
            pace.count(4)?;
            is_two_sided[face as usize] = true;
            if let Some((shell, _)) = self.shells.roles[face as usize].shell() {
                (is_affected[shell as usize], self.shells.measures[shell as usize].vote) = (true, 0.0);
            }
        }
        for (face, role) in (0..).zip(&self.shells.roles).filter(|&(face, _)| !is_two_sided[face as usize]) {
            pace.count(8)?;
            if let Some((shell, faces_in)) = role.shell().filter(|&(shell, _)| is_affected[shell as usize]) {
                let area = Measures::of(self.faces().triangle(face)).area;
                self.shells.measures[shell as usize].vote += if faces_in { -area } else { area };
            }
        }
        Ok(())
    }

    /// Gives the pending faces the vertices that stand for theirs, and says whether any has changed.
    fn weld(&mut self, welded: &[u32]) -> Result<bool> {
        let is_changed =
            |&face: &u32| self.corners[face as usize].iter().any(|&at| welded[at as usize] != at);
        if !self.pending.iter().any(is_changed) {
            return Ok(false);
        } else if let Cow::Borrowed(given) = self.corners {
            self.corners = memory::copied(given)?.into();
        }
        for (step, &face) in self.pending.iter().enumerate() {
            self.work.poll_at(step)?;
            self.corners.to_mut()[face as usize].iter_mut().for_each(|at| *at = welded[*at as usize]);
        }
        Ok(true)
    }

    fn find_normals(&mut self) -> Result<()> {
        let (mut normals, mut pace) =
            (memory::filled(DVec3::ZERO, self.corners.len())?, Pace::new(self.work));
        for &face in &self.pending {
            pace.count(8)?;
            let Triangle([a, b, c]) = self.faces().triangle(face);
            normals[face as usize] = (b - a).cross(c - a).normalize_or_zero();
        }
        self.normals = normals;
        Ok(())
    }

    /// Gives the faces of each sheet.
    fn find_shells(&mut self, declared: Declared) -> Result<Vec<Vec<u32>>> {
        let (work, vertex_count) = (self.work, self.positions.len());
        // A closed shell has no more vertices than faces, so a mesh with more needs welding first.
        let mut latest = if vertex_count <= self.pending.len() { Some(self.take_closed()?) } else { None };
        if self.pending.is_empty() {
            return Ok(Vec::new());
        } else if self.weld(&weld::equal_positions(self.positions, work)?)? {
            latest = None;
        }
        let (mut edges, mut components) = latest.map_or_else(|| self.take_closed(), Ok)?;
        if self.pending.is_empty() {
            return Ok(Vec::new());
        }
        let mut geometric = edges.take().map_or_else(|| self.edges(), Ok)?;
        self.find_normals()?;
        let mut is_loose = weld::loose_vertices(vertex_count, &geometric, &self.normals, work)?;
        self.slack = memory::filled(0.0, vertex_count)?;
        let first_shell = self.shells.measures.len();
        if let Some(welded) = weld::within_rounding(self.faces(), &self.pending, &is_loose, work)? {
            for (&position, &to) in self.positions.iter().zip(&welded) {
                self.slack[to as usize] =
                    position.distance(self.positions[to as usize]).max(self.slack[to as usize]);
            }
            self.weld(&welded)?;
            (edges, components) = self.take_closed()?;
            geometric = edges.map_or_else(|| self.edges(), Ok)?;
            self.find_normals()?;
            is_loose = weld::loose_vertices(vertex_count, &geometric, &self.normals, work)?;
        }
        let faces = Faces { positions: self.positions, corners: &self.corners };
        if drop_repeats(faces, (&geometric, &self.normals), &mut self.pending, &mut self.two_sided, work)? {
            (edges, components) = self.take_closed()?;
            geometric = edges.map_or_else(|| self.edges(), Ok)?;
            is_loose = weld::loose_vertices(vertex_count, &geometric, &self.normals, work)?;
        }
        let widest = self.slack.iter().copied().fold(0.0, f64::max);
        for measures in &mut self.shells.measures[first_shell..] {
            *measures = measures.with_slack(widest.min(given_rounding_of(&measures.bounds)));
        }
        // A sliver's angle at a seam means nothing. Without it there is a T-junction, which is stitched.
        let before = self.pending.len();
        self.set_aside(|faces, face| {
            faces.corners[face as usize].iter().filter(|&&at| is_loose[at as usize]).count() >= 2
                && faces.height(face) <= given_rounding_of(&faces.triangle(face).bounds())
        });
        for (step, &face) in self.pending.iter().enumerate() {
            work.poll_at(4 * step + 3)?;
            let rounding = f32_rounding_of(&self.faces().triangle(face).bounds()) / 2.0;
            for at in self.corners[face as usize] {
                self.slack[at as usize] = self.slack[at as usize].max(rounding);
            }
        }
        self.close_cracks((self.pending.len() == before).then_some(geometric), &mut components, declared)
    }

    /// Gives the faces of each sheet. `edges` are those of the pending faces, if they are known.
    fn close_cracks(
        &mut self,
        mut edges: Option<Edges>,
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Vec<Vec<u32>>> {
        let (mut sheets, mut bores, mut widest_between) = (Vec::new(), Vec::new(), f64::INFINITY);
        for generosity in GENEROSITIES {
            if generosity < 1.0 && (sheets.is_empty() || widest_between <= generosity) {
                continue;
            }
            let edges = edges.take().map_or_else(|| self.edges(), Ok)?;
            let mut stitching = self.stitch(&edges, (generosity, &[]), components)?;
            if generosity > NARROW && stitching.widest_between > NARROW {
                bores = self.bores(&edges, components)?;
                if bores.iter().any(|bore| bore.is_finite()) {
                    stitching = self.stitch(&edges, (generosity, &bores), components)?;
                }
            }
            let (first_shell, mut shells) = (self.shells.measures.len(), std::mem::take(&mut self.shells));
            (sheets, self.collapsed) = self.decompose(&edges, &stitching, declared, &mut shells)?;
            if !stitching.stitches.is_empty() && shells.measures.len() > first_shell {
                stitching.stitches.fill(&edges, first_shell, &mut shells, self.work)?;
            }
            (self.shells, widest_between) = (shells, stitching.widest_between);
            self.pending = memory::collect(sheets.iter().flatten().chain(&self.collapsed).copied())?;
            self.work.sort_by(&mut self.pending, Ord::cmp)?;
            // The slack of a stitch that spoiled a solid would make it seem flat in the next try.
            let before = std::mem::replace(&mut self.slack, stitching.slack);
            for (step, &face) in self.pending.iter().enumerate() {
                self.work.poll_at(step)?;
                if generosity > NARROW && bores.get(face as usize).is_some_and(|bore| bore.is_finite()) {
                    self.corners[face as usize]
                        .iter()
                        .for_each(|&at| self.slack[at as usize] = before[at as usize]);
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
        let (mut areas, mut pace) = (memory::filled(0.0, shells.measures.len())?, Pace::new(self.work));
        for &face in &self.pending {
            pace.count(8)?;
            if let Some((shell, _)) = shells.roles[face as usize].shell() {
                areas[shell as usize] += Measures::of(self.faces().triangle(face)).area;
            }
        }
        let bore =
            |(shell, _): (u32, bool)| 4.0 * shells.measures[shell as usize].volume / areas[shell as usize];
        self.work.collect(shells.roles.iter().map(|role| role.shell().map_or(f64::INFINITY, bore)))
    }

    fn stitch(&self, edges: &Edges, limits: (f64, &[f64]), components: &mut UnionFind) -> Result<Stitching> {
        let (mut slack, mut widest_between) = (memory::copied(&self.slack)?, 0f64);
        let joined = |([a, b], needed): Joint| {
            if components.root(a) != components.root(b) {
                widest_between = widest_between.max(needed);
            }
        };
        let (normals, work) = (&self.normals, self.work);
        let is_loose = weld::loose_vertices(self.positions.len(), edges, normals, work)?;
        let stitches = match is_loose.contains(&true) {
            true => Cracks::new(self.faces(), &self.pending, (edges, is_loose), normals, limits, work)?
                .stitch(&mut slack, joined, work)?,
            false => Stitches::default(),
        };
        Ok(Stitching { stitches, slack, widest_between })
    }

    /// Adds the solids and cavities to `shells`. Gives the faces of each sheet, and those that have collapsed.
    fn decompose(
        &self,
        edges: &Edges,
        Stitching { stitches, slack, .. }: &Stitching,
        declared: Declared,
        shells: &mut Shells,
    ) -> Result<(Vec<Vec<u32>>, Vec<u32>)> {
        let (faces, work, mut pending) = (self.faces(), self.work, memory::copied(&self.pending)?);
        let is_collapsed = |face: &mut u32| {
            let [a, b, c] = faces.corners[*face as usize].map(|vertex| stitches.vertex(vertex));
            a == b || b == c || c == a
        };
        let collapsed = memory::collect(pending.extract_if(.., is_collapsed))?;
        let stitched = (!stitches.is_empty()).then(|| {
            Edges::new(faces.positions.len(), faces.corners, &pending, |side| stitches.pieces(side), work)
        });
        let stitched = stitched.transpose()?;
        let joints = (stitched.as_ref().unwrap_or(edges), stitches);
        let complex = Complex::new(faces, &pending, joints, (&self.normals, slack), work)?;
        Ok((complex.decompose(declared, shells, work)?, collapsed))
    }

    fn conclude(
        mut self,
        given: &[[u32; 3]],
        mut sheets: Vec<Vec<u32>>,
        declared: Declared,
    ) -> Result<Topology> {
        let (all, work) = (&self.shells.measures, self.work);
        let mut kinds = memory::filled(Kind::Solid, all.len())?;
        let may_nest = all.len() > 1 && all.iter().any(|shell| shell.facing() * all[0].facing() <= 0);
        let mut collapsed = std::mem::take(&mut self.collapsed);
        if sheets.is_empty() && declared != Declared::Sheet {
            collapsed.clear();
        }
        if may_nest || (!all.is_empty() && !sheets.is_empty() && declared != Declared::Sheet) {
            let nesting = Nesting::new(self.faces(), &self.shells, work)?;
            if may_nest {
                kinds = nesting.kinds()?;
            }
            for sheet in sheets.iter_mut().filter(|_| declared != Declared::Sheet) {
                if nesting.buries(sheet, &kinds, &self.slack)? {
                    sheet.clear();
                }
            }
            sheets.retain(|sheet| !sheet.is_empty());
            for face in std::mem::take(&mut collapsed) {
                if declared == Declared::Sheet || !nesting.buries(&[face], &kinds, &self.slack)? {
                    collapsed.try_push(face)?;
                }
            }
        }
        sheets
            .iter()
            .flatten()
            .chain(&collapsed)
            .for_each(|&face| self.shells.roles[face as usize] = Role::SHEET);

        bores::open(&mut self.shells, &kinds, self.positions, work)?;
        let owner_of =
            |shell: u32| if let Kind::CavityOf(solid) = kinds[shell as usize] { solid } else { shell };
        let mut order =
            memory::collect((0..kinds.len() as u32).filter(|&shell| kinds[shell as usize] != Kind::Copy))?;
        work.sort_by_key(&mut order, |&shell| (owner_of(shell), owner_of(shell) != shell, shell))?;
        let mut numbers = memory::filled(None, kinds.len())?;
        (0..).zip(&order).for_each(|(number, &shell)| numbers[shell as usize] = Some(number));
        let renumbered =
            |role: Role| match role.shell().map(|(shell, faces_in)| (numbers[shell as usize], faces_in)) {
                Some((None, _)) => Role::NONE,
                Some(_) if declared == Declared::Sheet => Role::SHEET,
                Some((Some(shell), faces_in)) => Role::of_shell(shell, faces_in),
                None if role == Role::SLIVER && order.is_empty() => Role::SHEET,
                None => role,
            };
        let mut roles = std::mem::take(&mut self.shells.roles);
        roles.iter_mut().for_each(|role| *role = renumbered(*role));
        if declared == Declared::Sheet {
            return Ok(Topology {
                roles,
                owners: Vec::new(),
                sheet_count: sheets.len() + order.len(),
                repair: None,
            });
        }
        let owners = memory::collect(order.iter().filter_map(|&shell| numbers[owner_of(shell) as usize]))?;
        let has_moved = |face: usize| {
            roles[face].shell().is_some()
                && (0..3).any(|at| {
                    self.positions[given[face][at] as usize]
                        != self.positions[self.corners[face][at] as usize]
                })
        };
        if self.shells.fills.is_empty() && (self.slack.is_empty() || !(0..roles.len()).any(has_moved)) {
            return Ok(Topology { roles, owners, sheet_count: sheets.len(), repair: None });
        }

        let kept = (0..).zip(&roles).map(|(face, &role)| (role, self.corners[face as usize], face));
        let fills = self
            .shells
            .fills
            .iter()
            .map(|fill| (renumbered(Role::of_shell(fill.shell, false)), fill.corners, fill.source));
        let slack = self
            .shells
            .measures
            .iter()
            .map(|shell| shell.slack.min(given_rounding_of(&shell.bounds)))
            .fold(0.0, f64::max);
        let (mut repair, mut new_roles) =
            (Repair { triangles: Vec::new(), sources: Vec::new(), slack }, Vec::new());
        for (role, corners, source) in kept.chain(fills).filter(|entry| entry.0 != Role::NONE) {
            work.poll_at(new_roles.len())?;
            new_roles.try_push(role)?;
            repair.triangles.try_push(corners)?;
            repair.sources.try_push(source)?;
        }
        Ok(Topology { roles: new_roles, owners, sheet_count: sheets.len(), repair: Some(repair) })
    }
}
