//! Finds which shells are cavities of which solids.

mod partitions;

use super::doubled_shells::{Double, lies_on, originals};
use super::faces::{Faces, Measures};
use super::shell::{Kind, Shells};
use super::shell_index::ShellIndex;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, given_rounding_of};
use crate::memory::{self, TryPush};
use glam::DVec3;
use std::cell::OnceCell;

/// Two copies of a shell differ by at most this fraction of their volume.
const MOST_DISPLACED: f64 = 1.0 / 256.0;

/// How a shell's box lies among those of the others.
#[derive(Clone, Copy, Default)]
pub struct BoxNesting {
    pub is_inner: bool,
    pub is_outer: bool,
}

/// How much of a shell was given with its reverse side too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Backing {
    Little,
    Most,
    /// Most, and it was given twice from end to end, so many times over.
    Whole(usize),
}

/// Finds a shell's `Backing`, which takes long.
pub type BackingOf<'a> = &'a mut dyn FnMut(u32) -> Result<Backing>;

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
pub fn is_volume_of(shell: &Measures, (volume, error): (f64, f64)) -> bool {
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
        Ok(index.is_within(outer_index, reach, poll)? && index.enters(outer_index, poll)?)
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
    /// A bore and what lies in it keep their facings, as do two shells that lie on each other.
    fn facing_like_lenders(
        &self,
        all: &[Measures],
        doubles: &[Double],
        poll: &mut CancelPoll,
    ) -> Result<Vec<Measures>> {
        let (mut all, mut loans) = (memory::copied(all)?, memory::copied(&self.shells.loans)?);
        // The largest lender comes last, and decides.
        self.job.sort_by_key(&mut loans, |&[shell, lender]| {
            (shell, all[lender as usize].volume.to_bits(), lender)
        })?;
        loans.dedup();
        loans.retain(|&[shell, lender]| !lies_on(doubles, shell, lender));
        for [shell, lender] in loans {
            poll.count(16)?;
            let is_larger = all[shell as usize].volume > all[lender as usize].volume;
            let [inner, outer] = if is_larger { [lender, shell] } else { [shell, lender] };
            if all[shell as usize].facing() != 0
                && self.is_within(inner, outer, poll)?
                && !self.is_a_bore(outer, poll)?
            {
                all[shell as usize].vote = all[shell as usize].area.copysign(all[lender as usize].vote);
            }
        }
        Ok(all)
    }

    pub fn boxes_nested(&self) -> Result<Vec<BoxNesting>> {
        let (all, mut poll) = (&self.shells.measures, CancelPoll::new(self.job));
        let mut nested = memory::filled(BoxNesting::default(), all.len())?;
        for (shell, own) in all.iter().enumerate() {
            for other in self.around(&own.bounds, own.reach(), &mut poll)? {
                if other as usize != shell {
                    (nested[shell].is_inner, nested[other as usize].is_outer) = (true, true);
                }
            }
        }
        Ok(nested)
    }

    /// Drops the two-sided shells between a solid and its bore. Each is a joint: the bore of one layer and the outside
    /// of the next, as where a pipe has lagging. A solid with joints and no facing comes to face against its bore.
    pub fn drop_joints(
        &self,
        measures: &mut [Measures],
        doubles: &[Double],
        backing_of: BackingOf,
        is_dropped: &mut [bool],
    ) -> Result<()> {
        let (all, mut joints, mut poll) = (&memory::copied(measures)?, Vec::new(), CancelPoll::new(self.job));
        let facing = |shell: u32| all[shell as usize].facing();
        for (bore, own) in (0..).zip(all).filter(|&(shell, _)| !is_dropped[shell as usize]) {
            let (mut near, mut around) = (self.around(&own.bounds, own.reach(), &mut poll)?, Vec::new());
            near.retain(|&other| !is_dropped[other as usize] && all[other as usize].volume > own.volume);
            near.retain(|&other| !lies_on(doubles, bore, other));
            let may_be_bore_of = |solid: u32| match facing(solid) {
                0 => facing(bore) <= 0,
                way => facing(bore) != way,
            };
            if near.len() < 2 || !near.iter().any(|&other| may_be_bore_of(other)) {
                continue;
            }
            for other in near {
                if self.is_within(bore, other, &mut poll)? {
                    around.try_push(other)?;
                }
            }
            self.job.sort_by_key(&mut around, |&other| (all[other as usize].volume.to_bits(), other))?;
            let Some(&outermost) = around.last().filter(|&&it| may_be_bore_of(it)) else { continue };
            if self.is_flush_with(bore, outermost, (all, backing_of), &mut poll)? {
                continue;
            }
            // Where all have both sides, one that is given no more often than the rest is a bore with a rod in it.
            let usual = match [bore, outermost].map(facing) {
                [0, 0] => match backing_of(bore)? {
                    whole @ Backing::Whole(_) => whole,
                    _ => Backing::Whole(1),
                },
                _ => Backing::Most,
            };
            // A lining that is shorter than its pipe is a layer of its own.
            let is_lining = |shell: u32| {
                originals(doubles, shell).any(|original| {
                    around.contains(&original)
                        && !is_volume_of(&all[original as usize], (all[shell as usize].volume, f64::INFINITY))
                })
            };
            let mut count = 0;
            while around[count] != outermost
                && !is_lining(around[count])
                && backing_of(around[count])? > usual
            {
                count += 1;
            }
            let solid = around[count];
            for &joint in around[..count].iter().filter(|_| facing(solid) == facing(outermost)) {
                if self.is_within(joint, solid, &mut poll)? {
                    joints.try_push(joint)?;
                    if facing(solid) == 0 {
                        measures[solid as usize].vote = all[solid as usize].area;
                    }
                }
            }
        }
        // What lies on a joint is its other side.
        self.job.sort_by(&mut joints, Ord::cmp)?;
        let backs = doubles.iter().filter(|it| joints.binary_search(&it.original).is_ok()).map(|it| it.shell);
        backs.chain(joints.iter().copied()).for_each(|shell| is_dropped[shell as usize] = true);
        Ok(())
    }

    /// The kind of each shell, by the votes in `measures`. One that `is_dropped` is a `Copy`. Of two shells that lie
    /// on each other, as `doubles` says, only a cavity has the other within it.
    pub fn kinds(
        &self,
        measures: &[Measures],
        is_dropped: &[bool],
        doubles: &[Double],
        backing_of: BackingOf,
    ) -> Result<Vec<Kind>> {
        let mut kinds =
            memory::collect(is_dropped.iter().map(|&is| if is { Kind::Copy } else { Kind::Solid }))?;
        if !may_nest(measures) {
            return Ok(kinds);
        }
        let mut poll = CancelPoll::new(self.job);
        let all = &self.facing_like_lenders(measures, doubles, &mut poll)?;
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
            let is_cavity = |other: u32| {
                parents[other as usize].is_some_and(|solid: u32| {
                    all[solid as usize].facing() * all[other as usize].facing() <= 0
                })
            };
            let sleeve =
                originals(doubles, shell).find(|&other| size(other) > size(shell) && is_cavity(other));
            let lies_on = |shell: u32, other: u32| lies_on(doubles, shell, other);
            around.retain(|&other| !lies_on(shell, other) && (is_cavity(other) || !lies_on(other, shell)));
            if let Some(sleeve) = sleeve {
                parents[shell as usize] = Some(sleeve);
                around.retain(|&other| size(other) < size(sleeve));
            }
            for (at, &other) in around.iter().enumerate() {
                let (outer, reach) = (&all[other as usize], own.reach().max(all[other as usize].reach()));
                if !self.is_within(shell, other, &mut poll)?
                    || self.is_flush_with(shell, other, (all, backing_of), &mut poll)?
                {
                    continue;
                } else if !lies_on(other, shell) && is_volume_of(outer, (own.volume, own.volume_error())) {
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
        self.find_linings(&largest_first, all, &mut parents, &mut poll)?;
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
                    && votes[shell].facing() * votes[parent as usize].facing() <= 0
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

    /// Any shell would be a cavity of a solid without a facing. One that is mostly within a larger cavity, and faces
    /// against that, is a lining whose facets cross those of the cavity.
    fn find_linings(
        &self,
        largest_first: &[u32],
        all: &[Measures],
        parents: &mut [Option<u32>],
        poll: &mut CancelPoll,
    ) -> Result<()> {
        for &shell in largest_first {
            let (own, parent) = (&all[shell as usize], parents[shell as usize]);
            if parent.is_none_or(|solid| all[solid as usize].facing() != 0) {
                continue;
            }
            for other in self.around(&Bounds::around([own.bounds.centre()]), 0.0, poll)? {
                let cavity = &all[other as usize];
                if parents[other as usize] != parent
                    || cavity.facing() * own.facing() >= 0
                    || cavity.volume <= own.volume
                {
                    continue;
                }
                let mut surplus = 0;
                for entry in self.triangles_of(shell) {
                    let centroid = Facet::new(Triangle(entry.1.map(|at| self.faces.point(at)))).centroid();
                    surplus += if self.index(other)?.encloses(centroid, poll)? { 1 } else { -1 };
                }
                if surplus > 0 {
                    parents[shell as usize] = Some(other);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether all the faces that the host gave for a shell are on the surface of another.
    fn lies_on(&self, shell: u32, other: &ShellIndex, reach: f64, poll: &mut CancelPoll) -> Result<bool> {
        self.centroids(shell).try_fold(true, |is_on, at| Ok(is_on && other.touches(at, reach, poll)?))
    }

    /// Whether a shell ends in a face where the open solid round it ends, and is no cavity of that, since there would be
    /// air on both sides of the face. It is one all the same if it has walls that clearly face against the solid.
    fn is_flush_with(
        &self,
        shell: u32,
        solid: u32,
        (all, backing_of): (&[Measures], BackingOf),
        poll: &mut CancelPoll,
    ) -> Result<bool> {
        let agreement = all[shell as usize].facing() * all[solid as usize].facing();
        if agreement > 0 {
            return Ok(false);
        }
        Ok(self.has_face_in_a_cap(shell, solid, poll)?
            && (agreement == 0 || backing_of(shell)? >= Backing::Most))
    }

    fn has_face_in_a_cap(&self, shell: u32, other: u32, poll: &mut CancelPoll) -> Result<bool> {
        let (index, reach) = (self.index(other)?, self.shells.measures[shell as usize].reach());
        let mut centroids = self.centroids(shell).take_while(|_| index.has_caps());
        centroids.try_fold(false, |has, at| Ok(has || index.touches_a_cap(at, reach, poll)?))
    }

    /// For a shell that has a face in the open end of another, the shell with the largest box round them. Its own
    /// backs among the `doubles` do not count as the first, nor any as the second.
    pub fn outermost_layer(&self, shell: u32, doubles: &[Double]) -> Result<Option<u32>> {
        let (own, mut poll) = (&self.shells.measures[shell as usize], CancelPoll::new(self.job));
        let mut around = self.around(&own.bounds, own.reach(), &mut poll)?;
        around.retain(|&other| other != shell && !lies_on(doubles, other, shell));
        let size = |other: u32| self.shells.measures[other as usize].bounds.size().element_sum().to_bits();
        for other in memory::copied(&around)? {
            if self.has_face_in_a_cap(shell, other, &mut poll)? {
                around.retain(|&it| originals(doubles, it).next().is_none());
                return Ok(around.into_iter().max_by_key(|&it| (size(it), it)));
            }
        }
        Ok(None)
    }

    /// Those of the `marked` shells that are within no other of them.
    pub fn outermost_of(&self, marked: &[bool]) -> Result<Vec<bool>> {
        let (all, mut poll) = (&self.shells.measures, CancelPoll::new(self.job));
        let mut is_outermost = memory::copied(marked)?;
        for (shell, own) in (0..).zip(all).filter(|it| marked[it.0 as usize]) {
            for other in self.around(&own.bounds, own.reach(), &mut poll)? {
                let is_outermost = &mut is_outermost[shell as usize];
                *is_outermost = *is_outermost
                    && !(marked[other as usize]
                        && all[other as usize].volume > own.volume
                        && self.is_within(shell, other, &mut poll)?);
            }
        }
        Ok(is_outermost)
    }

    /// For each shell that `is_wanted`, whether one of the `faces` lies in a cap of it. Unless a face is marked, its corners
    /// must be on the rim.
    pub fn with_lids(
        &self,
        is_wanted: &[bool],
        faces: impl Iterator<Item = (u32, bool)>,
    ) -> Result<Vec<bool>> {
        let (mut has_lid, mut poll) = (memory::filled(false, is_wanted.len())?, CancelPoll::new(self.job));
        let is_any_wanted = is_wanted.contains(&true);
        for (face, is_marked) in faces.take_while(|_| is_any_wanted) {
            let facet = Facet::new(self.faces.triangle(face));
            let around = self.around(&facet.bounds(), 0.0, &mut poll)?;
            for shell in around.into_iter().filter(|&shell| is_wanted[shell as usize]) {
                let (index, reach) = (self.index(shell)?, self.shells.measures[shell as usize].reach());
                let mut is_lid = index.touches_a_cap(facet.centroid(), reach, &mut poll)?;
                for corner in facet.corners.into_iter().filter(|_| !is_marked) {
                    is_lid = is_lid && index.touches(corner, reach, &mut poll)?;
                }
                has_lid[shell as usize] |= is_lid;
            }
        }
        Ok(has_lid)
    }

    /// The centroids of the faces that the host gave for a shell.
    fn centroids(&self, shell: u32) -> impl Iterator<Item = DVec3> {
        let given = self.triangles_of(shell).filter(|entry| entry.3);
        given.map(|entry| Facet::new(Triangle(entry.1.map(|at| self.faces.point(at)))).centroid())
    }
}
