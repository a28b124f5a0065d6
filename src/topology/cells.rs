//! Finds the cells that patches enclose, whichever way they face, as in the radial edge structure (Weiler
//! 1988). Used where partitions or flipped faces keep patches from being paired.

use super::closure::{Closed, chains};
use super::complex::{EdgeUse, PatchComplex};
use super::shell::Shells;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// How many orders of coincident faces are tried: the more seams, the fewer.
const FEWEST_ORDERS: usize = 4;
const MAX_ORDERS: usize = 64;
const SEAMS_TRIED: usize = 1 << 14;
/// 2^64 over the golden ratio, which spreads consecutive numbers evenly.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Air,
    /// The space between two copies of a face.
    Flat,
    Material,
}

/// The number of the space behind a patch, or in front of it.
fn side(patch: u32, is_front: bool) -> u32 {
    patch << 1 | u32::from(is_front)
}

struct Cells {
    /// For each side of each patch, the number of its cell.
    of_side: Vec<u32>,
    /// The kind of each cell, by its number.
    kinds: Vec<Cell>,
    /// In the order of their numbers, the walls of each cell, facing out of it, and its volume. That is negative
    /// for the space round an open solid, and zero for others without material.
    chains: Vec<Vec<(u32, bool)>>,
    volumes: Vec<f64>,
}

impl Cells {
    /// The cell that a wall faces out of.
    fn within(&self, (patch, is_reversed): (u32, bool)) -> usize {
        self.of_side[side(patch, is_reversed) as usize] as usize
    }
}

impl PatchComplex<'_> {
    /// The pending patches, joined at every seam.
    pub fn connected(&self, job: &Job) -> Result<UnionFind> {
        let mut sets = UnionFind::new(self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            radial_cycle.iter().for_each(|entry| sets.union(radial_cycle[0].patch, entry.patch));
            Ok(())
        })?;
        Ok(sets)
    }

    /// `order_of` chooses, for a patch's connected set, one of the orders in which coincident faces may lie.
    fn cells(&self, mut order_of: impl FnMut(u32) -> u32, is_solid: bool, job: &Job) -> Result<Cells> {
        let mut sides = UnionFind::new(2 * self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            let order = order_of(radial_cycle[0].patch);
            if order > 0 {
                let height = |entry: &EdgeUse| {
                    let mixed = (u64::from(entry.patch) << 32 | u64::from(order)).wrapping_mul(GOLDEN);
                    let height = ((mixed ^ mixed >> 32).wrapping_mul(GOLDEN) as i64) >> 1;
                    (entry.layer, if entry.is_forward { height } else { -height }, entry.side)
                };
                job.sort_by_key(radial_cycle, height)?;
            }
            let wedges = radial_cycle.len()
                - usize::from(radial_cycle[0].layer == radial_cycle[radial_cycle.len() - 1].layer);
            for (before, after) in radial_cycle.iter().zip(radial_cycle.iter().cycle().skip(1)).take(wedges) {
                sides.union(side(before.patch, before.is_forward), side(after.patch, !after.is_forward));
            }
            Ok(())
        })?;
        let of_side = memory::collect((0..2 * self.patches.len() as u32).map(|side| sides.root(side)))?;
        let mut cells = Cells {
            kinds: memory::filled(Cell::Air, of_side.len())?,
            of_side,
            chains: Vec::new(),
            volumes: Vec::new(),
        };
        // A patch with one cell on both sides cancels.
        let walls =
            self.pending().filter(|&patch| cells.within((patch, false)) != cells.within((patch, true)));
        let entries = walls.flat_map(|at| [false, true].map(|way| (cells.within((at, way)) as u32, at, way)));
        cells.chains = chains(memory::collect(entries)?, job)?;
        for chain in &cells.chains {
            job.poll()?;
            let (kind, volume) = match self.close(chain, &self.boundary(chain, job)?, is_solid, job)? {
                Some(Closed { measures, .. })
                    if measures.volume.abs() <= measures.volume_rounding()
                        || self.is_flat(chain, &measures, job)? =>
                {
                    (Cell::Flat, 0.0)
                }
                Some(closed) if closed.measures.volume > 0.0 => (Cell::Material, closed.measures.volume),
                closed => (
                    Cell::Air,
                    closed.filter(|it| it.opening_count() > 0).map_or(0.0, |it| it.measures.volume),
                ),
            };
            let cell = cells.within(chain[0]);
            cells.kinds[cell] = kind;
            cells.volumes.try_push(volume)?;
        }
        Ok(cells)
    }

    /// If coincident faces are put in an order that they cannot have, cells leak into each other. So each
    /// connected set gets, of several orders, the one that encloses most. Only one cell can be round it. Any other
    /// that seems so is counted within two cells, and is taken off.
    fn best_cells(&self, connected: &mut UnionFind, is_solid: bool, job: &Job) -> Result<Cells> {
        let mut has_choices = false;
        self.each_seam(job, |radial_cycle| {
            has_choices |= radial_cycle.array_windows().any(|[a, b]| a.layer == b.layer);
            Ok(())
        })?;
        let orders = (SEAMS_TRIED / self.seams.len().max(1)).clamp(FEWEST_ORDERS, MAX_ORDERS) as u32;
        let mut best = memory::filled((0.0, 0), self.patches.len())?;
        for order in (0..orders).filter(|_| has_choices) {
            // For each set, the volume of its cells, and that of the largest one round it.
            let (cells, mut sums) =
                (self.cells(|_| order, is_solid, job)?, memory::filled((0.0, 0f64), best.len())?);
            for (chain, &volume) in cells.chains.iter().zip(&cells.volumes) {
                let (sum, hull) = &mut sums[connected.root(chain[0].0) as usize];
                (*sum, *hull) = (*sum + volume.max(0.0) + 2.0 * volume.min(0.0), hull.max(-volume));
            }
            let enclosed = sums.into_iter().map(|(sum, hull)| sum + 2.0 * hull);
            for (best, enclosed) in
                best.iter_mut().zip(enclosed).filter(|(best, enclosed)| *enclosed > best.0 * 1.001)
            {
                *best = (enclosed, order);
            }
        }
        self.cells(|patch| best[connected.root(patch) as usize].1, is_solid, job)
    }

    /// Makes one shell of each connected set of cells, and drops the partitions between them.
    pub fn take_cells(&mut self, is_solid: bool, shells: &mut Shells, job: &Job) -> Result<()> {
        let mut connected = self.connected(job)?;
        let found = self.best_cells(&mut connected, is_solid, job)?;
        let (mut cells, cell_chains) = (memory::copied(&found.kinds)?, &found.chains);
        let within = |wall| found.within(wall);
        let beyond = |(patch, is_reversed): (u32, bool)| found.within((patch, !is_reversed));

        // A cell that no air borders is a room if its walls face the other way from the outer ones.
        let mut outer_votes = memory::filled(0.0, self.patches.len())?;
        let vote = |(patch, is_reversed): (u32, bool)| self.measures(&[(patch, is_reversed)]).vote;
        let mut has_room = memory::filled(false, self.patches.len())?;
        let mut is_outer = memory::filled(false, cells.len())?;
        for &wall in cell_chains.iter().flatten() {
            if cells[within(wall)] != Cell::Air && cells[beyond(wall)] == Cell::Air {
                outer_votes[connected.root(wall.0) as usize] += vote(wall);
                is_outer[within(wall)] = true;
            }
        }
        for chain in cell_chains {
            let cell = within(chain[0]);
            if cells[cell] == Cell::Material && !is_outer[cell] {
                let outward = outer_votes[connected.root(chain[0].0) as usize].signum();
                // Partitions face any way. So a majority decides only among solids that touch, or for a shell of its
                // own, which meets other faces only at the outside.
                let is_outside = |entry: EdgeUse| {
                    [false, true].iter().any(|&way| found.kinds[within((entry.patch, way))] == Cell::Air)
                };
                let mut seams =
                    chain.iter().flat_map(|it| self.uses_of(it.0)).map(|it| self.radial_cycle(it.seam));
                let facing = self.measures(chain).facing() * outward as i8;
                let is_room = if seams.all(|mut uses| uses.clone().nth(2).is_none() || uses.any(is_outside)) {
                    facing <= 0
                } else if chain.iter().any(|&(patch, _)| self.adjoins_a_copy(patch)) {
                    facing < 0
                } else {
                    chain.iter().all(|&wall| vote(wall) * outward < 0.0)
                };
                if is_room {
                    cells[cell] = Cell::Air;
                    has_room[connected.root(chain[0].0) as usize] = true;
                }
            }
        }
        // Copies of a face of the material go with it, however many there are.
        let mut waiting =
            memory::collect(cell_chains.iter().filter(|chain| cells[within(chain[0])] == Cell::Material))?;
        while let Some(chain) = waiting.pop() {
            for cell in chain.iter().map(|&wall| beyond(wall)) {
                if cells[cell] == Cell::Flat {
                    cells[cell] = Cell::Material;
                    waiting.try_push(
                        &cell_chains[cell_chains.partition_point(|chain| within(chain[0]) < cell)],
                    )?;
                }
            }
        }

        let (mut outer, mut partitions) = (Vec::new(), Vec::new());
        for patch in self.pending() {
            match [false, true].map(|way| cells[within((patch, way))] == Cell::Material) {
                [true, true] => partitions.try_push(patch)?,
                [false, false] => {}
                [_, is_reversed] => outer.try_push((connected.root(patch), patch, is_reversed))?,
            }
        }
        // Circuits cannot tell a room from the solids round it, so a shell with one is taken as it is.
        for chain in chains(outer, job)? {
            if let Some(closed) = self.close(&chain, &self.boundary(&chain, job)?, true, job)? {
                match has_room[connected.root(chain[0].0) as usize] {
                    true => self.take(&chain, closed, shells)?,
                    false => self.accept(&chain, closed, shells, job)?,
                }
            }
        }
        for patch in partitions {
            self.patches[patch as usize].is_pending = false;
            if [false, true].iter().any(|&way| found.kinds[within((patch, way))] == Cell::Flat) {
                self.copies.try_push([patch; 2])?;
            }
        }
        Ok(())
    }

    /// Whether two faces lie on each other at one of the patch's seams.
    fn adjoins_a_copy(&self, patch: u32) -> bool {
        self.uses_of(patch).any(|entry| {
            let radial_cycle = self.radial_cycle(entry.seam);
            radial_cycle.clone().any(|other| self.patches[other.patch as usize].was_doubled)
                || radial_cycle.clone().zip(radial_cycle.skip(1)).any(|(a, b)| a.layer == b.layer)
        })
    }
}
