//! Finds the surfaces that are doubled faces of another, though they share no edge with it. A second mesh of a pipe's
//! wall would otherwise be an uncapped solid, and fill the bore.

use super::copies::MAX_AT_A_SEAM;
use super::doubled_shells::Double;
use super::edges::FOLDED;
use super::faces::{Faces, Measures};
use super::faceting::{Cover, Surface};
use super::nesting::BoxNesting;
use super::rank::SKEW;
use super::shell::{NO_SOURCE, Shells};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use arrayvec::ArrayVec;
use glam::DVec3;
use std::cell::OnceCell;

/// No chord error is more than this fraction of the size of the surface.
const MOST_ERROR: f64 = 1.0 / 8.0;
/// A shell has at least this much more area than its doubled faces.
const LEAST_REST: f64 = 1.0 / 256.0;
/// A crack may have moved an open shell by this fraction of its bore.
const MOST_SHIFT: f64 = 1.0 / 256.0;
/// A coarse mesh of a face has at most this fraction less area than a fine one.
const MOST_LOST: f64 = 0.5;

/// The faces of a shell, sheet or patch, each with whether it is given reversed.
pub struct Member {
    faces: Vec<(u32, bool)>,
    /// The triangles that span its stitches.
    fills: Vec<[u32; 3]>,
    measures: Measures,
    /// `Surface::shift`.
    shift: f64,
    surface: OnceCell<Surface>,
}

pub struct Doubles<'a> {
    faces: Faces<'a>,
    vertex_error: &'a [f64],
    members: Vec<Member>,
    boxes: BoxIndex,
    job: &'a Job<'a>,
}

impl Member {
    fn new(members: impl Iterator<Item = (u32, bool)>, faces: Faces, job: &Job) -> Result<Self> {
        let mut measures = Measures::EMPTY;
        let members = members.inspect(|&(face, _)| measures.add(&Measures::of(faces.triangle(face)), false));
        let members = members.filter(|&(face, _)| Facet::new(faces.triangle(face)).has_area());
        Ok(Self {
            faces: job.collect(members)?,
            fills: Vec::new(),
            measures,
            shift: 0.0,
            surface: OnceCell::new(),
        })
    }
}

impl<'a> Doubles<'a> {
    /// There must be at least one shell.
    pub fn of_shells(
        faces: Faces<'a>,
        shells: &Shells,
        vertex_error: &'a [f64],
        job: &'a Job,
    ) -> Result<Self> {
        let all = &shells.measures;
        let given = (0..)
            .zip(&shells.roles)
            .filter_map(|(face, role)| role.shell().map(|(shell, faces_in)| (shell, face, faces_in)));
        let given = given.chain(shells.borrowed.iter().copied());
        let (mut given, mut members) = (job.collect(given)?, Vec::<Member>::new());
        job.sort_by(&mut given, Ord::cmp)?;
        for shell in 0..all.len() as u32 {
            let own = given[given.partition_point(|it| it.0 < shell)..].iter().take_while(|it| it.0 == shell);
            members.try_push(Member::new(
                own.map(|it| (it.1, it.2 != (all[shell as usize].vote < 0.0))),
                faces,
                job,
            )?)?;
        }
        for cap in &shells.caps {
            let Measures { volume, area, .. } = all[cap.shell as usize];
            members[cap.shell as usize].shift = MOST_SHIFT * 4.0 * volume / area;
        }
        for fill in shells.fills.iter().filter(|fill| fill.source != NO_SOURCE) {
            let [a, b, c] = fill.corners;
            let is_reversed = all[fill.shell as usize].vote < 0.0;
            members[fill.shell as usize].fills.try_push(if is_reversed { [a, c, b] } else { [a, b, c] })?;
        }
        Self::new(faces, members, vertex_error, job)
    }

    /// There must be at least one patch. Each has its faces, with whether they are reversed.
    pub fn of_patches(
        faces: Faces<'a>,
        patches: &[Vec<(u32, bool)>],
        vertex_error: &'a [f64],
        job: &'a Job,
    ) -> Result<Self> {
        let mut members = Vec::new();
        for patch in patches {
            members.try_push(Member::new(patch.iter().copied(), faces, job)?)?;
        }
        Self::new(faces, members, vertex_error, job)
    }

    fn new(faces: Faces<'a>, members: Vec<Member>, vertex_error: &'a [f64], job: &'a Job) -> Result<Self> {
        let boxes = members.iter().map(|member| member.measures.bounds);
        let origin = boxes.clone().next().map_or(DVec3::ZERO, |first| first.centre());
        let boxes = BoxIndex::build(boxes, origin, job)?;
        Ok(Self { faces, vertex_error, members, boxes, job })
    }

    fn facet(&self, (face, is_reversed): (u32, bool)) -> Facet {
        let Triangle([a, b, c]) = self.faces.triangle(face);
        Facet::new(Triangle(if is_reversed { [a, c, b] } else { [a, b, c] }))
    }

    fn surface<'m>(&self, member: &'m Member) -> Result<&'m Surface> {
        if let Some(surface) = member.surface.get() {
            return Ok(surface);
        }
        let error_at = |vertex: u32| self.vertex_error.get(vertex as usize).copied().unwrap_or(0.0);
        let cracks = member.faces.iter().map(|&(face, is_reversed)| {
            let errors = self.faces.corners[face as usize].map(error_at);
            if is_reversed { [errors[0], errors[2], errors[1]] } else { errors }
        });
        let facets = self.job.collect(member.faces.iter().map(|&face| self.facet(face)))?;
        let fills = member.fills.iter().map(|corners| {
            let width = corners.iter().fold(0f64, |most, &at| most.max(error_at(at)));
            (Facet::new(Triangle(corners.map(|at| self.faces.point(at)))), width)
        });
        let mut surface = Surface::new(facets, &self.job.collect(cracks)?, fills, self.job)?;
        surface.shift = member.shift;
        Ok(member.surface.get_or_init(|| surface))
    }

    /// The first member that has faces which `part` is a copy of, and `least_rest` more area, if `accept` agrees.
    /// That is told the member, and whether the two face the same way. Only those that `may_be` are tried.
    fn original_of(
        &self,
        (part, least_rest): (&Member, f64),
        may_be: impl Fn(usize) -> bool,
        mut accept: impl FnMut((usize, bool), [&Surface; 2], &mut CancelPoll) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let Some(&first) = part.faces.first() else { return Ok(None) };
        let Measures { bounds, area, .. } = part.measures;
        let (margin, mut near, mut poll) =
            (MOST_ERROR * bounds.size().length(), Vec::new(), CancelPoll::new(self.job));
        into_result(self.boxes.meeting(
            &Bounds::around([self.facet(first).centroid()]).grown(margin),
            |at| {
                let whole = &self.members[at].measures;
                if whole.area > area * (1.0 + least_rest)
                    && whole.bounds.grown(margin).contains(&bounds)
                    && !std::ptr::eq(part, &self.members[at])
                    && may_be(at)
                {
                    break_on_error(near.try_push(at))?;
                }
                break_on_error(poll.count(8))
            },
        ))?;
        self.job.sort_by(&mut near, Ord::cmp)?;
        for shell in near {
            let [own, whole] = [self.surface(part)?, self.surface(&self.members[shell])?];
            if let Some(is_alike) = own.lies_on(whole, &mut poll)?
                && accept((shell, is_alike), [own, whole], &mut poll)?
            {
                return Ok(Some(shell));
            }
        }
        Ok(None)
    }

    /// The faces as the host gave them. Those in `two_sided`, which ascend, stand for their reverse too.
    pub fn as_given(&self, faces: impl Iterator<Item = u32>, two_sided: &[u32]) -> Result<Member> {
        let sides = |face: u32| {
            [(face, false), (face, true)]
                .into_iter()
                .take(1 + usize::from(two_sided.binary_search(&face).is_ok()))
        };
        Member::new(faces.flat_map(sides), self.faces, self.job)
    }

    pub fn faces_of(&self, shell: u32) -> impl Iterator<Item = u32> {
        self.members[shell as usize].faces.iter().map(|it| it.0)
    }

    pub fn has_sheet(&self, sheet: &[u32]) -> Result<bool> {
        let part = self.as_given(sheet.iter().copied(), &[])?;
        Ok(self.original_of((&part, LEAST_REST), |_| true, |_, _, _| Ok(true))?.is_some())
    }

    /// Each face of a shell, with what lies on it among those of the `others` that count. All face as they were given.
    pub fn covers(
        &self,
        shell: usize,
        others: &Member,
        counts: impl Fn(u32) -> bool,
    ) -> Result<Vec<(u32, Cover)>> {
        let (member, mut found, mut poll) = (&self.members[shell], Vec::new(), CancelPoll::new(self.job));
        for (at, &(face, is_reversed)) in member.faces.iter().enumerate() {
            let cover = match others.faces.is_empty() {
                true => Cover::None,
                false => {
                    let counted = (self.surface(others)?, |at: usize| counts(others.faces[at].0));
                    self.surface(member)?.cover((at, is_reversed), counted, &mut poll)?
                }
            };
            found.try_push((face, cover))?;
        }
        Ok(found)
    }

    /// Each of the `faces` with each of the `others` that it is nearest to.
    pub fn nearest(&self, faces: &Member, others: &Member) -> Result<Vec<[u32; 2]>> {
        let (mut pairs, mut found, mut poll) = (Vec::new(), ArrayVec::new(), CancelPoll::new(self.job));
        for (at, &(face, _)) in faces.faces.iter().enumerate().filter(|_| !others.faces.is_empty()) {
            self.surface(faces)?.nearest(at, self.surface(others)?, &mut found, &mut poll)?;
            found.iter().try_for_each(|it| pairs.try_push([face, others.faces[it.0].0]))?;
        }
        Ok(pairs)
    }

    /// Whether each face of either member is parallel to a nearest face of the other.
    pub fn is_flush(&self, member: usize, other: usize, normals: &[DVec3]) -> Result<bool> {
        let is_parallel = |&[a, b]: &[u32; 2]| normals[a as usize].dot(normals[b as usize]).abs() > FOLDED;
        [[member, other], [other, member]].into_iter().try_fold(true, |is_flush, [from, to]| {
            let pairs = self.nearest(&self.members[from], &self.members[to])?;
            Ok(is_flush && pairs.chunk_by(|a, b| a[0] == b[0]).all(|own| own.iter().any(is_parallel)))
        })
    }

    /// The faces of a shell that are back to back with those of the `others` that count.
    pub fn backed_by(&self, others: &Member, shell: usize, counts: impl Fn(u32) -> bool) -> Result<Vec<u32>> {
        memory::collect(
            self.covers(shell, others, counts)?.into_iter().filter(|it| it.1 == Cover::Back).map(|it| it.0),
        )
    }

    /// Of two meshes of one extent, the finer has the higher rank.
    fn rank(&self, member: usize) -> (f32, f64, usize) {
        let Member { faces, measures, .. } = &self.members[member];
        let corners = faces.iter().flat_map(|&face| self.facet(face).corners);
        // Only the high bits of an area are sure. Where they tie, the two are one polygon, turned.
        (measures.area as f32, corners.map(|corner| corner.dot(SKEW)).fold(f64::MIN, f64::max), member)
    }

    /// The patch that one is a second mesh of, among those that `may_be` and face as `is_alike` says. With `is_whole`
    /// the two are of one extent, and the finer is the original unless the other `is_kept` anyway.
    pub fn original_of_patch(
        &self,
        patch: usize,
        [is_alike, is_whole]: [bool; 2],
        may_be: impl Fn(usize) -> bool,
        is_kept: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>> {
        let may_be = |other: usize| may_be(other) && (!is_whole || self.may_be_equal(patch, other));
        self.original_of((&self.members[patch], -MOST_LOST), may_be, |(other, way), [own, whole], poll| {
            Ok(way == is_alike
                && whole.lies_on(own, poll)?.is_some() == is_whole
                && (!is_whole || is_kept(other) || self.rank(other) > self.rank(patch)))
        })
    }

    fn may_be_equal(&self, member: usize, other: usize) -> bool {
        self.members[other].measures.area * (1.0 - MOST_LOST) < self.members[member].measures.area
    }

    /// For each shell, whether it is one more mesh of the whole of another, which is closed or finer. Closed shells are
    /// exact, so they count only where a second one would fill a cavity: if they face one way, and their boxes nest.
    pub fn repeated(&self, shells: &Shells, boxes: &[BoxNesting]) -> Result<Vec<bool>> {
        let (is_open, mut is_repeat) = (shells.are_open()?, Vec::new());
        let facing = |shell: usize| shells.measures[shell].facing();
        for (shell, member) in self.members.iter().enumerate() {
            let may_be = |other: usize| {
                self.may_be_equal(shell, other)
                    && (is_open[shell] || (!is_open[other] && facing(other) == facing(shell)))
            };
            let is_kept = |(other, _): (usize, bool), [own, whole]: [&Surface; 2], poll: &mut CancelPoll| {
                Ok((is_open[shell] != is_open[other] || self.rank(other) > self.rank(shell))
                    && whole.lies_on(own, poll)?.is_some()
                    && own.agrees_with(whole, poll)?)
            };
            is_repeat.try_push(
                (is_open[shell] || boxes[shell].is_inner || boxes[shell].is_outer)
                    && self.original_of((member, -MOST_LOST), may_be, is_kept)?.is_some(),
            )?;
        }
        Ok(is_repeat)
    }

    /// The open shells that lie on others, in order, without those that are dropped. Only the originals that `may_be`
    /// are tried.
    pub fn of_open_shells(
        &self,
        shells: &Shells,
        is_dropped: &[bool],
        may_be: impl Fn(usize) -> bool,
    ) -> Result<Vec<Double>> {
        let (is_open, mut found) = (shells.are_open()?, Vec::new());
        for shell in (0..is_open.len()).filter(|&shell| is_open[shell] && !is_dropped[shell]) {
            let most = found.len() + MAX_AT_A_SEAM;
            self.original_of(
                (&self.members[shell], LEAST_REST),
                |other| !is_dropped[other] && may_be(other),
                |(other, is_alike), [own, whole], poll| {
                    let ends_at_edges = shells.backs.binary_search(&(shell as u32)).is_ok()
                        || own.ends_at_edges_of(whole, poll)?;
                    found.try_push(Double {
                        shell: shell as u32,
                        original: other as u32,
                        is_alike,
                        ends_at_edges,
                    })?;
                    Ok(found.len() == most)
                },
            )?;
        }
        for &[shell, original] in
            shells.doubles.iter().filter(|pair| pair.iter().all(|&it| !is_dropped[it as usize]))
        {
            found.try_push(Double { shell, original, is_alike: false, ends_at_edges: true })?;
        }
        self.job.sort_by_key(&mut found, |it| (it.shell, it.original, it.is_alike, it.ends_at_edges))?;
        Ok(found)
    }
}
