//! Finds the open shells and sheets that are doubled faces of a shell, though they share no edge with it. A second
//! mesh of a pipe's wall would otherwise be an uncapped solid, and fill the bore.

use super::faces::{Faces, Measures};
use super::faceting::Surface;
use super::nesting::Kind;
use super::shell::{NO_SOURCE, Shells};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use std::cell::OnceCell;

/// No chord error is more than this fraction of the size of the surface.
const MOST_ERROR: f64 = 1.0 / 8.0;
/// A shell has at least this much more area than its doubled faces.
const LEAST_REST: f64 = 1.0 / 256.0;

/// The faces of a shell or sheet, each with whether it is given reversed.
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
    shells: Vec<Member>,
    boxes: BoxIndex,
    job: &'a Job<'a>,
}

impl Member {
    fn new(members: impl Iterator<Item = (u32, bool)>, faces: Faces, job: &Job) -> Result<Self> {
        let mut measures = Measures::EMPTY;
        let members = members.filter(|&(face, _)| Facet::new(faces.triangle(face)).has_area());
        let members = members.inspect(|&(face, _)| measures.add(&Measures::of(faces.triangle(face)), false));
        Ok(Self { faces: job.collect(members)?, fills: Vec::new(), measures, surface: OnceCell::new() })
    }
}

impl<'a> Doubles<'a> {
    /// There must be at least one shell.
    pub fn new(faces: Faces<'a>, shells: &Shells, vertex_error: &'a [f64], job: &'a Job) -> Result<Self> {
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
        let boxes = BoxIndex::build(all.iter().map(|shell| shell.bounds), all[0].bounds.centre(), job)?;
        Ok(Self { faces, vertex_error, shells: members, boxes, job })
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

    /// The first shell that has faces which `part` is a copy of, if `accept` agrees. That is told the shell, and
    /// whether the two face the same way.
    fn original_of(
        &self,
        part: &Member,
        mut accept: impl FnMut((usize, bool), [&Surface; 2], &mut CancelPoll) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let Some(&first) = part.faces.first() else { return Ok(None) };
        let Measures { bounds, area, .. } = part.measures;
        let (margin, mut near, mut poll) =
            (MOST_ERROR * bounds.size().length(), Vec::new(), CancelPoll::new(self.job));
        into_result(self.boxes.meeting(
            &Bounds::around([self.facet(first).centroid()]).grown(margin),
            |at| {
                let whole = &self.shells[at].measures;
                if whole.area > area * (1.0 + LEAST_REST) && whole.bounds.grown(margin).contains(&bounds) {
                    break_on_error(near.try_push(at))?;
                }
                break_on_error(poll.count(8))
            },
        ))?;
        self.job.sort_by(&mut near, Ord::cmp)?;
        for shell in near {
            let [own, whole] = [self.surface(part)?, self.surface(&self.shells[shell])?];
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
        Ok(self.original_of(&part, |_, _, _| Ok(true))?.is_some())
    }

    /// For each shell, whether it is doubled faces. `kinds` are those that all shells would have.
    pub fn among(&self, shells: &Shells, kinds: &[Kind]) -> Result<Vec<bool>> {
        let mut is_open = memory::filled(false, kinds.len())?;
        shells.caps.iter().for_each(|cap| is_open[cap.shell as usize] = true);
        let mut originals = memory::filled(None, kinds.len())?;
        shells
            .doubles
            .iter()
            .for_each(|&[shell, original]| originals[shell as usize] = Some(original as usize));
        for shell in 0..kinds.len() {
            if !is_open[shell] || originals[shell].is_some() {
                continue;
            }
            originals[shell] =
                self.original_of(&self.shells[shell], |(other, is_alike), [own, whole], poll| {
                    let is_reversed = |at: usize| shells.measures[at].vote < 0.0;
                    let is_cavity = matches!(kinds[other], Kind::CavityOf(solid) if solid as usize != shell);
                    // Back to back and round air, it is a rod in a sleeve, unless it ends where a face of that does.
                    let holds_material = is_reversed(shell) ^ is_reversed(other) ^ is_cavity;
                    Ok(is_alike || holds_material || own.ends_at_edges_of(whole, poll)?)
                })?;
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
            {
                (is_doubled[bore], is_doubled[solid]) = (false, false);
            }
        }
        Ok(is_doubled)
    }
}
