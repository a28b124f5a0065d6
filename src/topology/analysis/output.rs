//! The result of the analysis: shells in their final order, and repaired triangles if any are needed.

use super::state::Analysis;
use crate::error::Result;
use crate::measure::given_rounding_of;
use crate::memory::{self, TryPush};
use crate::topology::shell::{Declared, Kind, Role};

/// Triangles to use in place of the host's, where those do not close. They share the host's positions.
pub struct Repair {
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the host's triangle that it is or lies beside, or `NO_SOURCE`.
    pub sources: Vec<u32>,
    /// How far rounding had separated the vertices that were welded.
    pub weld_error: f64,
}

pub struct Topology {
    /// The role of each triangle of the repair, or else of the host.
    pub roles: Vec<Role>,
    /// For each shell, the solid that it is or is a cavity of. A solid's cavities come straight after it.
    pub owners: Vec<u32>,
    pub sheet_count: usize,
    pub repair: Option<Repair>,
}

impl Analysis<'_> {
    /// `given` has the host's triangles, before welding.
    pub(super) fn into_topology(
        mut self,
        given: &[[u32; 3]],
        kinds: &[Kind],
        sheet_count: usize,
        declared: Declared,
    ) -> Result<Topology> {
        let job = self.job;
        let owner_of =
            |shell: u32| if let Kind::CavityOf(solid) = kinds[shell as usize] { solid } else { shell };
        let mut order =
            memory::collect((0..kinds.len() as u32).filter(|&shell| kinds[shell as usize] != Kind::Copy))?;
        job.sort_by_key(&mut order, |&shell| (owner_of(shell), owner_of(shell) != shell, shell))?;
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
                sheet_count: sheet_count + order.len(),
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
        if self.shells.fills.is_empty() && (self.vertex_error.is_empty() || !(0..roles.len()).any(has_moved))
        {
            return Ok(Topology { roles, owners, sheet_count, repair: None });
        }

        let kept = (0..).zip(&roles).map(|(face, &role)| (role, self.corners[face as usize], face));
        let fills = self
            .shells
            .fills
            .iter()
            .map(|fill| (renumbered(Role::of_shell(fill.shell, false)), fill.corners, fill.source));
        let weld_error = self
            .shells
            .measures
            .iter()
            .map(|shell| shell.vertex_error.min(given_rounding_of(&shell.bounds)))
            .fold(0.0, f64::max);
        let (mut repair, mut new_roles) =
            (Repair { triangles: Vec::new(), sources: Vec::new(), weld_error }, Vec::new());
        for (role, corners, source) in kept.chain(fills).filter(|entry| entry.0 != Role::NONE) {
            job.poll_at(new_roles.len())?;
            new_roles.try_push(role)?;
            repair.triangles.try_push(corners)?;
            repair.sources.try_push(source)?;
        }
        Ok(Topology { roles: new_roles, owners, sheet_count, repair: Some(repair) })
    }
}
