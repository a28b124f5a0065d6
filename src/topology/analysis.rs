//! The steps of the analysis in their order, and its result.

use super::complex::Complex;
use super::cracks::{Cracks, Joint};
use super::edges::Edges;
use super::faces::{Faces, rounding_of};
use super::manifold::take_closed;
use super::nesting::{Kind, Nesting};
use super::shell::{Declared, Role, Shells};
use super::weld;
use crate::error::Result;
use crate::exact::Triangle;
use crate::memory::{self, TryPush};
use crate::pace::Pace;
use crate::union_find::UnionFind;
use crate::work::Work;
use glam::DVec3;
use std::borrow::Cow;

/// Cracks are closed only to make a solid. Faces that end up in a sheet are tried again with narrower ones,
/// since a wide stitch may have tied a solid to a sheet beside it.
const GENEROSITIES: [f64; 3] = [1.0, 1.0 / 64.0, 0.0];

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
    work: &'a Work<'a>,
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
        let (slack, normals, collapsed) = Default::default();
        let mut analysis = Analysis {
            positions,
            corners: triangles.into(),
            pending: hittable,
            shells,
            slack,
            normals,
            collapsed,
            work,
        };
        let sheets = analysis.find_shells(declared)?;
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
        if let Some(welded) = weld::within_rounding(self.faces(), &self.pending, &is_loose, work)? {
            for (&position, &to) in self.positions.iter().zip(&welded) {
                self.slack[to as usize] =
                    position.distance(self.positions[to as usize]).max(self.slack[to as usize]);
            }
            self.weld(&welded)?;
            let first_shell = self.shells.measures.len();
            (edges, components) = self.take_closed()?;
            let widest = self.slack.iter().copied().fold(0.0, f64::max);
            for measures in &mut self.shells.measures[first_shell..] {
                *measures = measures.with_slack(widest.min(rounding_of(&measures.bounds)));
            }
            geometric = edges.map_or_else(|| self.edges(), Ok)?;
            self.find_normals()?;
            is_loose = weld::loose_vertices(vertex_count, &geometric, &self.normals, work)?;
        }
        // A sliver's angle at a seam means nothing. Without it there is a T-junction, which is stitched.
        let before = self.pending.len();
        self.set_aside(|faces, face| {
            faces.corners[face as usize].iter().filter(|&&at| is_loose[at as usize]).count() >= 2
                && faces.height(face) <= rounding_of(&faces.triangle(face).bounds())
        });
        let (mut geometric, mut sheets) = ((self.pending.len() == before).then_some(geometric), Vec::new());
        let mut widest_joint = f64::INFINITY;
        for generosity in GENEROSITIES {
            if generosity == 1.0 || (!sheets.is_empty() && widest_joint > generosity) {
                let edges = geometric.take().map_or_else(|| self.edges(), Ok)?;
                widest_joint = 0.0;
                let joined = |([a, b], needed): Joint| {
                    if components.root(a) != components.root(b) {
                        widest_joint = needed.max(widest_joint);
                    }
                };
                sheets = self.stitch_and_decompose(&edges, generosity, declared, joined)?;
                self.pending = memory::collect(sheets.iter().flatten().chain(&self.collapsed).copied())?;
                work.sort_by(&mut self.pending, Ord::cmp)?;
            }
        }
        Ok(sheets)
    }

    fn stitch_and_decompose(
        &mut self,
        edges: &Edges,
        generosity: f64,
        declared: Declared,
        joined: impl FnMut(Joint),
    ) -> Result<Vec<Vec<u32>>> {
        let (faces, work) = (Faces { positions: self.positions, corners: &self.corners }, self.work);
        let normals = &self.normals;
        let is_loose = weld::loose_vertices(faces.positions.len(), edges, normals, work)?;
        let stitches =
            match is_loose.contains(&true) {
                true => Cracks::new(faces, &self.pending, (edges, is_loose), normals, generosity, work)?
                    .stitch(&mut self.slack, joined, work)?,
                false => Default::default(),
            };
        let is_collapsed = |face: &mut u32| {
            let [a, b, c] = faces.corners[*face as usize].map(|vertex| stitches.vertex(vertex));
            a == b || b == c || c == a
        };
        self.collapsed = memory::collect(self.pending.extract_if(.., is_collapsed))?;
        let stitched = (!stitches.is_empty()).then(|| {
            Edges::new(
                faces.positions.len(),
                faces.corners,
                &self.pending,
                |side| stitches.pieces(side),
                work,
            )
        });
        let stitched = stitched.transpose()?;
        let joints = (stitched.as_ref().unwrap_or(edges), &stitches);
        let complex = Complex::new(faces, &self.pending, joints, (normals, &self.slack), work)?;
        let first_shell = self.shells.measures.len();
        let sheets = complex.decompose(declared, &mut self.shells, work)?;
        if !stitches.is_empty() && self.shells.measures.len() > first_shell {
            stitches.fill(edges, first_shell, &mut self.shells, work)?;
        }
        Ok(sheets)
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
            .map(|shell| shell.slack.min(rounding_of(&shell.bounds)))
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
