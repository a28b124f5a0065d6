//! Tells cavities from solids, and drops doubled faces and the sheets that lie within a solid.

use super::state::Analysis;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::bores;
use crate::topology::doubled_shells::{Double, doubled, reversed_outsides};
use crate::topology::doubles::Doubles;
use crate::topology::nesting::{Backing, Nesting, may_nest};
use crate::topology::shell::{Declared, Kind, Role};

/// Dropping some shells may show others to be doubled faces. They are nested again this often at most.
const MAX_ROUNDS: usize = 4;

impl Analysis<'_> {
    /// Returns each shell's kind. The sheets that remain get their role.
    pub(super) fn classify(&mut self, sheets: &mut Vec<Vec<u32>>, declared: Declared) -> Result<Vec<Kind>> {
        let has_material = !self.shells.measures.is_empty() && declared != Declared::Sheet;
        let has_open = has_material && self.shells.measures.len() > 1 && !self.shells.caps.is_empty();
        let (has_sheets, mut collapsed, job) =
            (has_material && !sheets.is_empty(), std::mem::take(&mut self.collapsed), self.job);
        if sheets.is_empty() && declared != Declared::Sheet {
            collapsed.clear();
        }
        let (count, is_left) =
            (self.shells.measures.len(), |&face: &u32| self.shells.roles[face as usize] == Role::NONE);
        let has_defects = has_sheets || has_open || (count > 1 && self.stitched.iter().any(is_left));
        let has_nesting = has_defects || may_nest(&self.shells.measures);
        let mut doubles = (has_defects || (has_nesting && count > 2)).then(|| self.doubles()).transpose()?;
        if let Some(exchange) =
            doubles.as_ref().filter(|_| has_open).map(|it| self.find_exchange(it)).transpose()?
            && !exchange.votes.is_empty()
        {
            drop(doubles);
            self.exchange_sides(exchange)?;
            doubles = Some(self.doubles()?);
        }
        let all = &self.shells.measures;
        let nesting = has_nesting.then(|| Nesting::new(self.faces(), &self.shells, job)).transpose()?;
        let kinds = match (&nesting, &doubles) {
            (Some(nesting), Some(doubles)) => self.kinds_despite_defects(nesting, doubles, sheets)?,
            (Some(nesting), None) => {
                nesting.kinds(all, &memory::filled(false, all.len())?, &[], &mut |_| Ok(Backing::Little))?
            }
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

    fn doubles(&self) -> Result<Doubles<'_>> {
        Doubles::of_shells(self.faces(), &self.shells, &self.vertex_error, self.job)
    }

    /// A lid shows the reverse side of a bore to be the side of a solid. It may have been left as a sheet, or gone to an open
    /// shell, such as a cup made of both sides of that solid's own bore.
    fn mark_rods(&self, lying: &mut [Double], nesting: &Nesting, sheets: &[Vec<u32>]) -> Result<()> {
        let is_open = self.shells.are_open()?;
        let mut is_back = memory::filled(false, is_open.len())?;
        lying.iter().for_each(|it| is_back[it.shell as usize] |= it.ends_at_edges && !it.is_alike);
        let of_shells =
            self.given_faces().filter(|&face| self.shell_of(face).is_some_and(|it| is_open[it as usize]));
        let lids = of_shells.map(|face| (face, self.two_sided.binary_search(&face).is_ok()));
        let has_lid =
            nesting.with_lids(&is_back, lids.chain(sheets.iter().flatten().map(|&face| (face, true))))?;
        lying.iter_mut().for_each(|double| double.ends_at_edges &= !has_lid[double.shell as usize]);
        Ok(())
    }

    /// Nests the shells, and again while that shows some to be doubled faces or partitions.
    fn kinds_despite_defects(
        &self,
        nesting: &Nesting,
        doubles: &Doubles,
        sheets: &[Vec<u32>],
    ) -> Result<Vec<Kind>> {
        let (shells, boxes) = (&self.shells, nesting.boxes_nested()?);
        let mut is_dropped = doubles.repeated(shells, &boxes)?;
        let mut lying = doubles.of_open_shells(shells, &is_dropped, |_| true)?;
        self.mark_rods(&mut lying, nesting, sheets)?;
        let (mut inner_faces, mut backings) = (None, memory::filled(None, boxes.len())?);
        let mut backing_of = |shell: u32| {
            if let Some(backing) = backings[shell as usize] {
                return Ok(backing);
            }
            let others = inner_faces.take().map_or_else(|| self.inner_faces(&boxes, doubles), Ok)?;
            Ok(*backings[shell as usize].insert(self.backing_of(
                shell,
                inner_faces.insert(others),
                doubles,
            )?))
        };
        let mut nested = |is_dropped: &[bool]| {
            let mut measures = self.measures_without_backs(&boxes, doubles, is_dropped)?;
            let mut is_dropped = memory::copied(is_dropped)?;
            nesting.drop_joints(&mut measures, &lying, &mut backing_of, &mut is_dropped)?;
            nesting.kinds(&measures, &is_dropped, &lying, &mut backing_of)
        };
        let mut kinds = nested(&is_dropped)?;
        for _ in 0..MAX_ROUNDS {
            let mut drop = |more: Vec<bool>| {
                let new = more
                    .into_iter()
                    .zip(&kinds)
                    .zip(&mut is_dropped)
                    .filter(|((is, kind), _)| *is && **kind != Kind::Copy);
                new.map(|(_, is_dropped)| *is_dropped = true).count() > 0
            };
            if !(drop(nesting.outermost_of(&reversed_outsides(&lying, shells, &kinds)?)?)
                || drop(doubled(&lying, shells, &kinds)?)
                || drop(nesting.partitions(&kinds)?))
            {
                break;
            }
            kinds = nested(&is_dropped)?;
        }
        Ok(kinds)
    }
}
