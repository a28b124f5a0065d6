//! Tells cavities from solids, and drops doubled faces and the sheets that lie within a solid.

use super::state::Analysis;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::bores;
use crate::topology::doubles::Doubles;
use crate::topology::nesting::{Kind, Nesting};
use crate::topology::shell::{Declared, Role};

impl Analysis<'_> {
    /// Returns each shell's kind. The sheets that remain get their role.
    pub(super) fn classify(&mut self, sheets: &mut Vec<Vec<u32>>, declared: Declared) -> Result<Vec<Kind>> {
        let (all, job) = (&self.shells.measures, self.job);
        let mut kinds = memory::filled(Kind::Solid, all.len())?;
        let may_nest = all.len() > 1 && all.iter().any(|shell| shell.facing() * all[0].facing() <= 0);
        let has_material = !all.is_empty() && declared != Declared::Sheet;
        let (has_sheets, mut collapsed) =
            (has_material && !sheets.is_empty(), std::mem::take(&mut self.collapsed));
        if sheets.is_empty() && declared != Declared::Sheet {
            collapsed.clear();
        }
        let has_open = has_material && all.len() > 1 && !self.shells.caps.is_empty();
        let nesting = (may_nest || has_sheets || has_open)
            .then(|| Nesting::new(self.faces(), &self.shells, job))
            .transpose()?;
        let nested = |kinds| match nesting.as_ref().filter(|_| may_nest) {
            Some(nesting) => nesting.kinds(kinds),
            None => Ok(kinds),
        };
        kinds = nested(kinds)?;
        let doubles = (has_sheets || has_open)
            .then(|| Doubles::of_shells(self.faces(), &self.shells, &self.vertex_error, job))
            .transpose()?;
        if let Some(doubles) = &doubles
            && let is_doubled = doubles.among(&self.shells, &kinds)?
            && is_doubled.contains(&true)
        {
            let kind = |is_doubled| if is_doubled { Kind::Copy } else { Kind::Solid };
            kinds = nested(memory::collect(is_doubled.into_iter().map(kind))?)?;
        }
        if let Some(nesting) = nesting.as_ref().filter(|_| has_open) {
            nesting.drop_partitions(&mut kinds)?;
        }
        if let Some((nesting, doubles)) = nesting.zip(doubles).filter(|_| has_sheets) {
            for sheet in sheets.iter_mut() {
                if nesting.contains_sheet(sheet, &kinds, &self.vertex_error)? || doubles.has_sheet(sheet)? {
                    sheet.clear();
                }
            }
            sheets.retain(|sheet| !sheet.is_empty());
            for face in std::mem::take(&mut collapsed) {
                if !nesting.contains_sheet(&[face], &kinds, &self.vertex_error)? {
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
