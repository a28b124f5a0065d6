//! Tells cavities from solids, and drops the sheets that lie within a solid.

use super::state::Analysis;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::bores;
use crate::topology::nesting::{Kind, Nesting};
use crate::topology::shell::{Declared, Role};

impl Analysis<'_> {
    /// Returns each shell's kind. The sheets that remain get their role.
    pub(super) fn classify(&mut self, sheets: &mut Vec<Vec<u32>>, declared: Declared) -> Result<Vec<Kind>> {
        let (all, job) = (&self.shells.measures, self.job);
        let mut kinds = memory::filled(Kind::Solid, all.len())?;
        let may_nest = all.len() > 1 && all.iter().any(|shell| shell.facing() * all[0].facing() <= 0);
        let mut collapsed = std::mem::take(&mut self.collapsed);
        if sheets.is_empty() && declared != Declared::Sheet {
            collapsed.clear();
        }
        if may_nest || (!all.is_empty() && !sheets.is_empty() && declared != Declared::Sheet) {
            let nesting = Nesting::new(self.faces(), &self.shells, job)?;
            if may_nest {
                kinds = nesting.kinds()?;
            }
            for sheet in sheets.iter_mut().filter(|_| declared != Declared::Sheet) {
                if nesting.contains_sheet(sheet, &kinds, &self.vertex_error)? {
                    sheet.clear();
                }
            }
            sheets.retain(|sheet| !sheet.is_empty());
            for face in std::mem::take(&mut collapsed) {
                if declared == Declared::Sheet
                    || !nesting.contains_sheet(&[face], &kinds, &self.vertex_error)?
                {
                    collapsed.try_push(face)?;
                }
            }
        }
        sheets
            .iter()
            .flatten()
            .chain(&collapsed)
            .for_each(|&face| self.shells.roles[face as usize] = Role::SHEET);

        bores::open(&mut self.shells, &kinds, self.positions, job)?;
        Ok(kinds)
    }
}
