//! Finds which shells are cavities of which solids.

mod partitions;

use super::faces::{Faces, Measures};
use super::shell::Shells;
use super::shell_index::ShellIndex;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::given_rounding_of;
use crate::memory::{self, TryPush};
use std::cell::OnceCell;

/// Two copies of a shell differ by at most this fraction of their volume.
const MOST_DISPLACED: f64 = 1.0 / 256.0;
/// Where one layer lacks faces, those of the other vote. A joint may have this fraction of its area so.
pub const MOST_UNPAIRED: f64 = 1.0 / 16.0;

/// What a shell is among the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Solid,
    CavityOf(u32),
    /// The same surface as another shell, or as the outside of several.
    Copy,
}

/// A triangle's shell, its corners, its slack, and whether the host gave it.
type Entry = (u32, [u32; 3], f64, bool);

pub struct Nesting<'a> {
    faces: Faces<'a>,
    shells: &'a Shells,
    /// By shell.
    triangles: Vec<Entry>,
    /// For each shell, the box that those within it lie in. They may pass its caps.
    limits: Vec<Bounds>,
    boxes: BoxIndex,
    /// Each shell's index, made when first needed.
    indexes: Vec<OnceCell<ShellIndex>>,
    job: &'a Job<'a>,
}

/// Whether some `volume` is that of a shell, to within an `error`. The bound on what stitches displace can be
/// more than a pipe's wall holds, so it counts only up to `MOST_DISPLACED`.
fn is_volume_of(shell: &Measures, (volume, error): (f64, f64)) -> bool {
    let most = (MOST_DISPLACED * shell.volume).max(2.0 * shell.volume_rounding());
    (shell.volume - volume).abs() <= (error + shell.volume_error()).min(most)
}

/// Shells that all face one way are all solids.
pub fn may_nest(all: &[Measures]) -> bool {
    all.len() > 1 && all.iter().any(|shell| shell.facing() * all[0].facing() <= 0)
}

impl<'a> Nesting<'a> {
    /// There must be at least one shell.
    pub fn new(faces: Faces<'a>, shells: &'a Shells, job: &'a Job) -> Result<Self> {
        let given = shells.roles.iter().zip(faces.corners).filter_map(|(role, &[a, b, c])| {
            role.shell()
                .map(|(shell, faces_in)| (shell, if faces_in { [a, c, b] } else { [a, b, c] }, 0.0, true))
        });
        let mut triangles = memory::collect(
            given.chain(shells.fills.iter().map(|fill| (fill.shell, fill.corners, fill.slack, false))),
        )?;
        job.sort_by_key(&mut triangles, |entry| (entry.0, entry.1))?;
        let mut slacks = memory::filled(0f64, shells.measures.len())?;
        shells
            .caps
            .iter()
            .for_each(|cap| slacks[cap.shell as usize] = slacks[cap.shell as usize].max(cap.slack));
        let limits =
            shells.measures.iter().zip(slacks).map(|(own, slack)| own.bounds.grown(own.reach() + slack));
        let limits = memory::collect(limits)?;
        let boxes = BoxIndex::build(limits.iter().copied(), shells.measures[0].bounds.centre(), job)?;
        let indexes = memory::collect(shells.measures.iter().map(|_| OnceCell::new()))?;
        Ok(Self { faces, shells, triangles, limits, boxes, indexes, job })
    }

    fn triangles_of(&self, shell: u32) -> impl Iterator<Item = &Entry> + Clone {
        let from = &self.triangles[self.triangles.partition_point(|entry| entry.0 < shell)..];
        from.iter().take_while(move |entry| entry.0 == shell)
    }

    fn index(&self, shell: u32) -> Result<&ShellIndex> {
        let cell = &self.indexes[shell as usize];
        if let Some(index) = cell.get() {
            return Ok(index);
        }
        let index = ShellIndex::new(
            self.triangles_of(shell).map(|entry| (Triangle(entry.1.map(|at| self.faces.point(at))), entry.2)),
            self.job,
        )?;
        Ok(cell.get_or_init(|| index))
    }

    /// The shells whose boxes hold `bounds`.
    fn around(&self, bounds: &Bounds, margin: f64, poll: &mut CancelPoll) -> Result<Vec<u32>> {
        let mut around = Vec::new();
        into_result(self.boxes.meeting(&Bounds::around([bounds.centre()]).grown(margin), |shell| {
            if self.limits[shell].grown(margin).contains(bounds) {
                break_on_error(around.try_push(shell as u32))?;
            }
            break_on_error(poll.count(8))
        }))?;
        Ok(around)
    }

    fn is_within(&self, shell: u32, other: u32, poll: &mut CancelPoll) -> Result<bool> {
        let [own, outer] = [shell, other].map(|at| &self.shells.measures[at as usize]);
        let reach = own.reach().max(outer.reach());
        if !self.limits[other as usize].grown(2.0 * reach).contains(&own.bounds) {
            return Ok(false);
        }
        let (index, outer_index) = (self.index(shell)?, self.index(other)?);
        Ok(index.is_within(outer_index, reach, poll)? && index.enters(outer_index, reach, poll)?)
    }

    /// Whether a shell is within one that faces against it, as the bore of a pipe's lagging is.
    fn is_a_bore(&self, shell: u32, poll: &mut CancelPoll) -> Result<bool> {
        let own = &self.shells.measures[shell as usize];
        for other in self.around(&own.bounds, own.reach(), poll)? {
            let outer = &self.shells.measures[other as usize];
            if outer.volume > own.volume
                && outer.facing() * own.facing() < 0
                && self.is_within(shell, other, poll)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The shells' measures, with new votes. Two shells that need each other's faces or edges to close are parts of
    /// one body. If one is within the other, the later faces as the earlier does, so that neither is a cavity.
    /// A bore and what lies in it keep their facings.
    fn facing_like_lenders(&self, all: &[Measures], poll: &mut CancelPoll) -> Result<Vec<Measures>> {
        let (mut all, mut loans) = (memory::copied(all)?, memory::copied(&self.shells.loans)?);
        // The largest lender comes last, and decides.
        self.job.sort_by_key(&mut loans, |&[shell, lender]| {
            (shell, all[lender as usize].volume.to_bits(), lender)
        })?;
        loans.dedup();
        for [shell, lender] in loans {
            poll.count(16)?;
            let is_larger = all[shell as usize].volume > all[lender as usize].volume;
            let [inner, outer] = if is_larger { [lender, shell] } else { [shell, lender] };
            if self.is_within(inner, outer, poll)? && !self.is_a_bore(outer, poll)? {
                all[shell as usize].vote = all[shell as usize].area.copysign(all[lender as usize].vote);
            }
        }
        Ok(all)
    }

    /// For each shell, whether its box is within another's, and whether it holds one.
    pub fn boxes_nested(&self) -> Result<Vec<[bool; 2]>> {
        let (all, mut poll) = (&self.shells.measures, CancelPoll::new(self.job));
        let mut nested = memory::filled([false; 2], all.len())?;
        for (shell, own) in all.iter().enumerate() {
            for other in self.around(&own.bounds, own.reach(), &mut poll)? {
                if other as usize != shell {
                    (nested[shell][0], nested[other as usize][1]) = (true, true);
                }
            }
        }
        Ok(nested)
    }

    /// Drops the shells between an outermost one and one that faces against it, if all are two-sided. Each is a joint
    /// between layers, though stitches may have given it the faces of both.
    pub fn drop_joints(
        &self,
        all: &[Measures],
        is_two_sided: &[bool],
        is_dropped: &mut [bool],
    ) -> Result<()> {
        let mut poll = CancelPoll::new(self.job);
        for (shell, own) in (0..).zip(all) {
            if is_two_sided[shell as usize] || is_dropped[shell as usize] {
                continue;
            }
            let mut around = self.around(&own.bounds, own.reach(), &mut poll)?;
            around.retain(|&other| !is_dropped[other as usize] && all[other as usize].volume > own.volume);
            self.job.sort_by_key(&mut around, |&other| (all[other as usize].volume.to_bits(), other))?;
            let Some((&outer, between)) = around.split_last() else { continue };
            if own.facing() * all[outer as usize].facing() >= 0 {
                continue;
            }
            let mut joints = Vec::new();
            for &other in between {
                if self.is_within(shell, other, &mut poll)? && self.is_within(other, outer, &mut poll)? {
                    joints.try_push(other as usize)?;
                }
            }
            if joints.iter().all(|&joint| is_two_sided[joint]) {
                joints.into_iter().for_each(|joint| is_dropped[joint] = true);
            }
        }
        Ok(())
    }

    /// The kind of each shell, by the votes in `measures`. One that `is_dropped` is a `Copy`.
    pub fn kinds(&self, measures: &[Measures], is_dropped: &[bool]) -> Result<Vec<Kind>> {
        let mut kinds =
            memory::collect(is_dropped.iter().map(|&is| if is { Kind::Copy } else { Kind::Solid }))?;
        if !may_nest(measures) {
            return Ok(kinds);
        }
        let mut poll = CancelPoll::new(self.job);
        let all = &self.facing_like_lenders(measures, &mut poll)?;
        let size = |shell: u32| (all[shell as usize].volume.to_bits(), shell);
        let mut largest_first =
            memory::collect((0..all.len() as u32).filter(|&shell| kinds[shell as usize] != Kind::Copy))?;
        self.job.sort_by(&mut largest_first, |&a, &b| size(b).cmp(&size(a)))?;

        let (mut parents, mut votes) = (memory::filled(None, all.len())?, memory::copied(all)?);
        for &shell in &largest_first {
            let own = &all[shell as usize];
            let mut around = self.around(&own.bounds, own.reach(), &mut poll)?;
            around.retain(|&other| size(other) > size(shell) && kinds[other as usize] != Kind::Copy);
            self.job.sort_by_key(&mut around, |&other| size(other))?;
            for (at, &other) in around.iter().enumerate() {
                let (outer, reach) = (&all[other as usize], own.reach().max(all[other as usize].reach()));
                if !self.is_within(shell, other, &mut poll)? {
                    continue;
                } else if is_volume_of(outer, (own.volume, own.volume_error())) {
                    kinds[shell as usize] = Kind::Copy;
                    votes[other as usize].vote += own.vote;
                } else {
                    parents[shell as usize] = Some(other);
                    // The bore of a sleeve lies on the pipe within it, but belongs to the sleeve.
                    if own.facing() * outer.facing() < 0
                        && let reach = reach.min(2.0 * given_rounding_of(&own.bounds))
                        && self.lies_on(shell, self.index(other)?, reach, &mut poll)?
                    {
                        continue;
                    }
                    // The outside of a pipe may cross the bore of its lagging. The pipe's own bore is then in both.
                    for &rival in around[at + 1..].iter().filter(|_| own.facing() * outer.facing() > 0) {
                        if own.facing() * all[rival as usize].facing() < 0
                            && parents[other as usize] != Some(rival)
                            && !self.is_within(other, rival, &mut poll)?
                            && self.is_within(shell, rival, &mut poll)?
                        {
                            parents[shell as usize] = Some(rival);
                            break;
                        }
                    }
                }
                break;
            }
        }
        self.uncross_layers(&largest_first, all, &mut parents, &mut poll)?;
        dissolve_joints(&largest_first, &votes, &mut parents, &mut kinds)?;
        // Cavities that would leave nothing of their solid are the reverse sides of its parts. They replace it.
        let mut cavity_volumes = memory::filled((0.0, 0.0), all.len())?;
        for (shell, parent) in parents.iter().enumerate() {
            if let Some(parent) = parent.map(|parent| parent as usize)
                && votes[shell].facing() * votes[parent].facing() <= 0
            {
                cavity_volumes[parent].0 += all[shell].volume;
                cavity_volumes[parent].1 += all[shell].volume_error();
            }
        }
        // What fills a cavity is solid anyway, as a pipe and its lining are in their lagging.
        let is_filled = memory::collect((0..all.len()).map(|shell| {
            let is_cavity = parents[shell].is_some_and(|parent| {
                parents[parent as usize].is_none()
                    && votes[shell].facing() * votes[parent as usize].facing() < 0
            });
            !is_cavity && cavity_volumes[shell].0 > 0.0 && is_volume_of(&all[shell], cavity_volumes[shell])
        }))?;
        let is_filled = |shell: u32| is_filled[shell as usize];
        for &shell in &largest_first {
            if let Some(whole) = parents[shell as usize].filter(|&parent| is_filled(parent)) {
                (parents[shell as usize], votes[shell as usize].vote) = (parents[whole as usize], 0.0);
            }
            if is_filled(shell) {
                kinds[shell as usize] = Kind::Copy;
            } else if let Some(parent) = parents[shell as usize]
                && kinds[parent as usize] == Kind::Solid
                && votes[shell as usize].facing() * votes[parent as usize].facing() <= 0
            {
                kinds[shell as usize] = Kind::CavityOf(parent);
            }
        }
        Ok(kinds)
    }

    /// Where two layers were meshed apart, the bore of the outer may seem to lie within the inner. It then has the
    /// inner one's bore within it. Each is given to its own layer.
    fn uncross_layers(
        &self,
        largest_first: &[u32],
        all: &[Measures],
        parents: &mut [Option<u32>],
        poll: &mut CancelPoll,
    ) -> Result<()> {
        let facing = |shell: u32| all[shell as usize].facing();
        for &shell in largest_first {
            if let Some(bore) = parents[shell as usize].filter(|&it| facing(it) * facing(shell) > 0)
                && let Some(inner) = parents[bore as usize].filter(|&it| facing(it) * facing(shell) < 0)
                && let Some(outer) = parents[inner as usize].filter(|&it| facing(it) == facing(inner))
                && let reach = all[bore as usize].reach().max(all[inner as usize].reach())
                && self.lies_on(bore, self.index(inner)?, 2.0 * reach, poll)?
            {
                (parents[bore as usize], parents[shell as usize]) = (Some(outer), Some(inner));
            }
        }
        Ok(())
    }

    /// Whether all the faces that the host gave for a shell are on the surface of another.
    fn lies_on(&self, shell: u32, other: &ShellIndex, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        for entry in self.triangles_of(shell).filter(|entry| entry.3) {
            let [a, b, c] = entry.1.map(|at| self.faces.point(at));
            if !other.touches(a + ((b - a) + (c - a)) / 3.0, reach, poll)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Drops the shells without a facing that lie between a solid and a shell which faces against it. Each is the
/// bore of one layer and the outside of the next, as where a pipe has lagging.
fn dissolve_joints(
    largest_first: &[u32],
    votes: &[Measures],
    parents: &mut [Option<u32>],
    kinds: &mut [Kind],
) -> Result<()> {
    // For each shell, the nearest one round it that has a facing.
    let mut faced: Vec<Option<u32>> = memory::filled(None, parents.len())?;
    let facing = |shell: u32| match &votes[shell as usize] {
        own if own.vote.abs() < MOST_UNPAIRED * own.area => 0,
        own => own.facing(),
    };
    for &shell in largest_first {
        let Some(parent) = parents[shell as usize] else { continue };
        faced[shell as usize] = if facing(parent) != 0 { Some(parent) } else { faced[parent as usize] };
        if let Some(solid) = faced[shell as usize].filter(|&solid| facing(solid) * facing(shell) < 0)
            && parents[solid as usize].is_none()
        {
            let mut between = Some(parent);
            while let Some(joint) = between.filter(|&it| it != solid && kinds[it as usize] != Kind::Copy) {
                (kinds[joint as usize], between) = (Kind::Copy, parents[joint as usize]);
            }
        }
    }
    for &shell in largest_first {
        if parents[shell as usize].is_some_and(|parent| kinds[parent as usize] == Kind::Copy) {
            parents[shell as usize] = faced[shell as usize];
        }
    }
    (0..parents.len()).filter(|&at| kinds[at] == Kind::Copy).for_each(|at| parents[at] = None);
    Ok(())
}
