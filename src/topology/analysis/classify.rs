//! Tells cavities from solids, and drops doubled faces and the sheets that lie within a solid.

use super::state::Analysis;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::bores;
use crate::topology::doubles::Doubles;
use crate::topology::nesting::{Kind, Nesting, may_nest};
use crate::topology::shell::{Declared, Role};

impl Analysis<'_> {
    /// Returns each shell's kind. The sheets that remain get their role.
    pub(super) fn classify(&mut self, sheets: &mut Vec<Vec<u32>>, declared: Declared) -> Result<Vec<Kind>> {
        let (all, job) = (&self.shells.measures, self.job);
        let has_material = !all.is_empty() && declared != Declared::Sheet;
        let (has_sheets, mut collapsed) =
            (has_material && !sheets.is_empty(), std::mem::take(&mut self.collapsed));
        if sheets.is_empty() && declared != Declared::Sheet {
            collapsed.clear();
        }
        let has_open = has_material && all.len() > 1 && !self.shells.caps.is_empty();
        let is_left = |&face: &u32| self.shells.roles[face as usize] == Role::NONE;
        let has_defects = has_sheets || has_open || (all.len() > 1 && self.stitched.iter().any(is_left));
        let nesting = (has_defects || may_nest(all))
            .then(|| Nesting::new(self.faces(), &self.shells, job))
            .transpose()?;
        let doubles = has_defects
            .then(|| Doubles::of_shells(self.faces(), &self.shells, &self.vertex_error, job))
            .transpose()?;
        let kinds = match (&nesting, &doubles) {
            (Some(nesting), Some(doubles)) => self.kinds_despite_defects(nesting, doubles)?,
            (Some(nesting), None) => nesting.kinds(all, &memory::filled(false, all.len())?)?,
            _ => memory::filled(Kind::Solid, all.len())?,
        };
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

    /// Nests the shells, again without those that are doubled faces, and again without the partitions.
    fn kinds_despite_defects(&self, nesting: &Nesting, doubles: &Doubles) -> Result<Vec<Kind>> {
        let boxes = nesting.boxes_nested()?;
        let is_two_sided = self.are_two_sided(&boxes, doubles)?;
        let nested = |is_dropped: &[bool]| {
            let measures = self.measures_without_backs(&boxes, doubles, is_dropped)?;
            let mut is_dropped = memory::copied(is_dropped)?;
            if is_two_sided.contains(&true) {
                nesting.drop_joints(&measures, &is_two_sided, &mut is_dropped)?;
            }
            nesting.kinds(&measures, &is_dropped)
        };
        let mut kinds = nested(&memory::filled(false, self.shells.measures.len())?)?;
        let mut is_dropped = doubles.among(&self.shells, &kinds)?;
        if is_dropped.contains(&true) {
            kinds = nested(&is_dropped)?;
        }
        let is_partition = nesting.partitions(&kinds)?;
        if is_partition.contains(&true) {
            is_dropped.iter_mut().zip(is_partition).for_each(|(is_dropped, is)| *is_dropped |= is);
            kinds = nested(&is_dropped)?;
        }
        Ok(kinds)
    }
}
