//! Finds the surfaces that are doubled faces of another, though they share no edge with it. A second mesh of a pipe's
//! wall would otherwise be an uncapped solid, and fill the bore.

use super::faces::{Faces, Measures};
use super::faceting::Surface;
use super::nesting::Kind;
use super::rank::SKEW;
use super::shell::{NO_SOURCE, Shells};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use glam::DVec3;
use std::cell::OnceCell;

/// No chord error is more than this fraction of the size of the surface.
const MOST_ERROR: f64 = 1.0 / 8.0;
/// A shell has at least this much more area than its doubled faces.
const LEAST_REST: f64 = 1.0 / 256.0;
/// A coarse mesh of a face has at most this fraction less area than a fine one.
const MOST_LOST: f64 = 0.5;

/// The faces of a shell, sheet or patch, each with whether it is given reversed.
struct Member {
    faces: Vec<(u32, bool)>,
    /// The triangles that span its stitches.
    fills: Vec<[u32; 3]>,
    measures: Measures,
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
        Ok(Self { faces: job.collect(members)?, fills: Vec::new(), measures, surface: OnceCell::new() })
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
        let given = (0..).zip(&shells.roles).filter_map(|(face, role)| {
            role.shell().map(|(shell, faces_in)| (shell, face, faces_in != (all[shell as usize].vote < 0.0)))
        });
        let (mut given, mut members) = (job.collect(given)?, Vec::<Member>::new());
        job.sort_by(&mut given, Ord::cmp)?;
        for shell in 0..all.len() as u32 {
            let own = given[given.partition_point(|it| it.0 < shell)..].iter().take_while(|it| it.0 == shell);
            members.try_push(Member::new(own.map(|it| (it.1, it.2)), faces, job)?)?;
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
        let cracks = member.faces.iter().map(|&(face, is_reversed)| {
            let errors = self.faces.corners[face as usize].map(|at| self.vertex_error[at as usize]);
            if is_reversed { [errors[0], errors[2], errors[1]] } else { errors }
        });
        let facets = self.job.collect(member.faces.iter().map(|&face| self.facet(face)))?;
        let fills = member.fills.iter().map(|corners| {
            let width = corners.iter().fold(0f64, |most, &at| most.max(self.vertex_error[at as usize]));
            (Facet::new(Triangle(corners.map(|at| self.faces.point(at)))), width)
        });
        let surface = Surface::new(facets, &self.job.collect(cracks)?, fills, self.job)?;
        Ok(member.surface.get_or_init(|| surface))
    }

    /// The first member that has faces which `part` is a copy of, and `least_rest` more area, if `accept` agrees.
    /// That is told the member, and whether the two face the same way.
    fn original_of(
        &self,
        (part, least_rest): (&Member, f64),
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

    pub fn has_sheet(&self, sheet: &[u32]) -> Result<bool> {
        let part = Member::new(sheet.iter().map(|&face| (face, false)), self.faces, self.job)?;
        Ok(self.original_of((&part, LEAST_REST), |_, _, _| Ok(true))?.is_some())
    }

    /// The faces of some `shells` that are back to back with any of the `others`, as the host gave them.
    pub fn backed_by(&self, others: &[u32], shells: impl Iterator<Item = usize>) -> Result<Vec<u32>> {
        let others = Member::new(others.iter().map(|&face| (face, false)), self.faces, self.job)?;
        let (mut found, mut poll) = (Vec::new(), CancelPoll::new(self.job));
        for member in shells.map(|shell| &self.members[shell]).filter(|_| !others.faces.is_empty()) {
            let [own, others] = [self.surface(member)?, self.surface(&others)?];
            for (at, &(face, is_reversed)) in member.faces.iter().enumerate() {
                if own.lies_against((at, is_reversed), others, &mut poll)? {
                    found.try_push(face)?;
                }
            }
        }
        Ok(found)
    }

    /// If a patch is a second mesh of another, that one, and whether the two are of one extent and back to back. Of
    /// two that are of one extent, the finer is the original.
    pub fn original_of_patch(&self, patch: usize) -> Result<Option<(usize, bool)>> {
        let rank = |at: usize| {
            let Member { faces, measures, .. } = &self.members[at];
            let corners = faces.iter().flat_map(|&face| self.facet(face).corners);
            // Only the high bits of an area are sure. Where they tie, the two are one polygon, turned.
            (measures.area as f32, corners.map(|corner| corner.dot(SKEW)).fold(f64::MIN, f64::max), at)
        };
        let mut is_back = false;
        let original =
            self.original_of((&self.members[patch], -MOST_LOST), |(other, is_alike), [own, whole], poll| {
                let is_mutual = whole.lies_on(own, poll)?.is_some();
                is_back = is_mutual && !is_alike;
                Ok(!is_mutual || rank(other) > rank(patch))
            })?;
        Ok(original.map(|other| (other, is_back)))
    }

    /// For each shell, whether it is doubled faces. `kinds` are those that all shells would have.
    pub fn among(&self, shells: &Shells, kinds: &[Kind]) -> Result<Vec<bool>> {
        let is_open = shells.are_open()?;
        let mut originals = memory::filled(None, kinds.len())?;
        shells
            .doubles
            .iter()
            .for_each(|&[shell, original]| originals[shell as usize] = Some(original as usize));
        for shell in 0..kinds.len() {
            if !is_open[shell] || originals[shell].is_some() {
                continue;
            }
            originals[shell] = self.original_of(
                (&self.members[shell], LEAST_REST),
                |(other, is_alike), [own, whole], poll| {
                    let is_reversed = |at: usize| shells.measures[at].vote < 0.0;
                    let is_cavity = matches!(kinds[other], Kind::CavityOf(solid) if solid as usize != shell);
                    // Back to back and round air, it is a rod in a sleeve, unless it ends where a face of that does.
                    let holds_material = is_reversed(shell) ^ is_reversed(other) ^ is_cavity;
                    Ok(is_alike || holds_material || own.ends_at_edges_of(whole, poll)?)
                },
            )?;
        }
        // An uncapped layer needs both its outside and its bore, though one of them lies on the next layer.
        let mut is_doubled = memory::collect(originals.iter().map(Option::is_some))?;
        for (bore, kind) in kinds.iter().enumerate() {
            if let Kind::CavityOf(solid) = *kind
                && let solid = solid as usize
                && is_open[bore]
                && is_open[solid]
                && originals[bore] != originals[solid]
                && originals[bore] != Some(solid)
                && originals[solid].is_none_or(|original| kinds[original] != *kind)
            {
                (is_doubled[bore], is_doubled[solid]) = (false, false);
            }
        }
        Ok(is_doubled)
    }
}
