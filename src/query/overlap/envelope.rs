//! What a host shares with a service's envelope: the convex outlines of its cross-sections, bores included.
//!
//! A closed tube's envelope is its bores, a loft's its lengths, and a planar fitting's the space over its floor. Any
//! other is followed from each piece in convex slices.
//! The parts of the host's faces in it add to the pieces that they touch, and join them.

use super::bores::host_faces_in_bores;
use super::branches::branches;
use super::collars::Fitting;
use super::creases::PARALLEL;
use super::ends::capped;
use super::floors::{least_filling, upward_directions};
use super::frames::least_frame;
use super::lofts::Loft;
use super::pair::Pair;
use super::piece::Piece;
use super::run_hint::RunHint;
use super::rungs::{is_hollow, whole_section};
use super::sections::{Run, Section};
use super::segments::Segments;
use super::slices::Slice;
use super::straights::Straight;
use super::surface::Surface;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along, hull_centroid, hulls_meet};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use crate::union_find::UnionFind;
use glam::{DVec2, DVec3};
use std::ops::Range;

/// The connected parts that hold some of the pieces, and what is known of the service's run. Only their points are set.
/// `given` is the service without caps.
pub fn crossings(pieces: &[Piece], given: &Surface, job: &Job) -> Result<(Vec<Piece>, RunHint)> {
    let &Surface { pair, service, .. } = given;
    let (mut sets, mut added) = (UnionFind::new(pieces.len())?, Vec::new());
    join_sheets_to_solids(pieces, (pair, service), &mut sets, job)?;
    // Takes in what the polygons connect to any of a range of pieces.
    let mut join = |owners: Range<usize>, polygons: Vec<Polygon>| -> Result<()> {
        if polygons.is_empty() {
            return Ok(());
        }
        let mut linked = link(pieces, &polygons, pair.flush, job)?;
        let mut owner_of = memory::filled(None, pieces.len() + polygons.len())?;
        owners.for_each(|own| owner_of[linked.root(own as u32) as usize] = Some(own));
        for member in 0..owner_of.len() {
            let Some(own) = owner_of[linked.root(member as u32) as usize] else { continue };
            match member.checked_sub(pieces.len()) {
                None => sets.union(own as u32, member as u32),
                Some(at) => added.try_push((own, polygons[at].clone()))?,
            }
        }
        Ok(())
    };
    let hint = if let Some((polygons, hint)) = host_faces_in_whole(pieces, given, job)? {
        join(0..pieces.len(), polygons)?;
        hint
    } else {
        let mut directions = Vec::new();
        for (own, piece) in pieces.iter().enumerate() {
            if let Some((run, section)) = whole_section(piece, (pair, service), job)? {
                directions.try_push(run.axes.z_axis)?;
                join(own..own + 1, host_faces_along(&run, section, &pieces[own..=own], job)?)?;
            }
        }
        RunHint::Cuts(directions)
    };
    let (mut crossings, numbers) = Piece::for_sets(&mut sets, pieces.len())?;
    let own_points = pieces.iter().map(|piece| &piece.points[..]).enumerate();
    for (own, points) in own_points.chain(added.iter().map(|(own, polygon)| (*own, polygon.corners()))) {
        crossings[numbers[own]].add(points, [])?;
    }
    Ok((crossings, hint))
}

/// The parts of the host's faces in an envelope that is known from the service as a whole.
fn host_faces_in_whole(
    pieces: &[Piece],
    given: &Surface,
    job: &Job,
) -> Result<Option<(Vec<Polygon>, RunHint)>> {
    let service @ (pair, side) = (given.pair, given.service);
    if let Some(polygons) = host_faces_in_bores(service, job)? {
        return Ok(Some((polygons, RunHint::Unknown)));
    }
    let other = (!pair.is_as_given(side)).then(|| Surface::of(service, true, job)).transpose()?;
    let capped = other.as_ref().unwrap_or(given);
    // The cap on a sheet that is bent to a U may cut across its inside, so the given faces come first.
    for (surface, with_caps) in
        [(given, false), (capped, true)].into_iter().skip(usize::from(!pair.has_caps(side)))
    {
        let loft = Loft::of(surface, job)?;
        // One leg of a square elbow with flanges looks like a straight run.
        if let Some(loft) = loft.as_ref().filter(|it| it.has_flanges()) {
            return Ok(Some((loft.host_faces(surface, job)?, loft.run_hint()?)));
        }
        let runs = upward_directions(surface, job)?;
        if let Some(straight) = host_faces_in_straight(&runs, &surface.facets, pieces, job)? {
            return Ok(Some(straight));
        }
        // The steps between uncapped tubes are their caps.
        if !with_caps && let Some(straight) = host_faces_in_straight(&runs, &capped.facets, pieces, job)? {
            return Ok(Some(straight));
        }
        if let Some(loft) = loft {
            return Ok(Some((loft.host_faces(surface, job)?, loft.run_hint()?)));
        }
        let filling = least_filling(&surface.facets, &runs, job)?;
        if with_caps && filling.as_ref().map_or(Ok(false), |it| it.is_solid(job))? {
            return Ok(Some((Vec::new(), RunHint::Unknown)));
        }
        let fitting = Fitting::of(filling, surface, &runs, job)?;
        if fitting.as_ref().is_none_or(Fitting::may_be_a_ladder)
            && let Some(frame) = least_frame(&surface.facets, &runs, job)?
            && fitting.as_ref().is_none_or(|it| it.yields_to(&frame))
        {
            return Ok(Some((frame.columns.host_faces(job)?, frame.columns.run_hint())));
        }
        if let Some(fitting) = fitting {
            return Ok(Some((fitting.host_faces(job)?, fitting.filling.columns.run_hint())));
        }
    }
    Ok(None)
}

/// The same for a service that is straight along one of the `runs`, and has flanges or other steps.
fn host_faces_in_straight(
    runs: &[Run],
    facets: &[Facet],
    pieces: &[Piece],
    job: &Job,
) -> Result<Option<(Vec<Polygon>, RunHint)>> {
    for &run in runs {
        if let Some(straight) = Straight::of(run, facets, pieces, job)? {
            return Ok(Some((straight.host_faces(job)?, RunHint::Straight(straight.run.axes.z_axis))));
        }
    }
    Ok(None)
}

/// The same from a section, along the service until it is past some pieces. None are needed if the section is solid.
fn host_faces_along(run: &Run, section: Section, pieces: &[Piece], job: &Job) -> Result<Vec<Polygon>> {
    let mut caps = Vec::new();
    let section = capped(run, section, &mut caps, job)?;
    if !is_hollow(run, &section, job)? {
        return Ok(Vec::new());
    }
    let mut walk = Walk { caps, ..Walk::default() };
    walk.add_behind(run, &section, &[], job)?;
    walk.add(run, section, 0..0, job)?;
    walk.finish(pieces, job)
}

/// A section that is yet to be followed.
struct Front<'a> {
    run: Run<'a>,
    section: Section,
    /// The last of the host's polygons that were found on the way to it.
    latest: Range<usize>,
}

/// Follows a service slice by slice, into every branch.
#[derive(Default)]
struct Walk<'a> {
    fronts: Vec<Front<'a>>,
    caps: Vec<[DVec3; 3]>,
}

impl<'a> Walk<'a> {
    fn add(&mut self, run: &Run<'a>, section: Section, latest: Range<usize>, job: &Job) -> Result<()> {
        let front = |section| Front { run: *run, section, latest: latest.clone() };
        branches(run, section, job)?.into_iter().try_for_each(|branch| self.fronts.try_push(front(branch)))
    }

    /// Adds the branches that lead back from a section, but for the one within the `known` outline.
    fn add_behind(&mut self, run: &Run<'a>, section: &Section, known: &[DVec2], job: &Job) -> Result<()> {
        let run = run.reversed();
        let behind = capped(&run, run.section(-section.z, &section.outline, job)?, &mut self.caps, job)?;
        for section in branches(&run, behind, job)? {
            if known.is_empty() || !hulls_meet(known, &[hull_centroid(&section.outline)], run.pair.flush) {
                self.fronts.try_push(Front { run, section, latest: 0..0 })?;
            }
        }
        Ok(())
    }

    /// The parts of the host's faces in the slices. A front stops when it is past those and the pieces.
    fn finish(mut self, pieces: &[Piece], job: &Job) -> Result<Vec<Polygon>> {
        let (mut polygons, mut stops) = (Vec::<Polygon>::new(), Vec::<[DVec3; 2]>::new());
        while let Some(Front { run, section, latest }) = self.fronts.pop() {
            let Some(slice) = Slice::after(&section, &run, job)? else { continue };
            let (run, first, &Pair { noise, flush, .. }) = (slice.run, polygons.len(), run.pair);
            let (vertex, onward) = (run.axes * slice.vertex, run.axes.z_axis);
            slice.hull.add_host_faces(&run, &mut polygons, job)?;
            // A slice may have no thickness where the host is.
            let latest = if polygons.len() > first { first..polygons.len() } else { latest };
            let mut found = polygons[latest.clone()]
                .iter()
                .map(Polygon::corners)
                .chain(pieces.iter().map(|it| &it.points[..]));
            // A ring main has no end, so a front stops where one has been before.
            let is_here =
                |[at, along]: &[DVec3; 2]| at.distance(vertex) <= noise && along.dot(onward) > PARALLEL;
            if found.all(|points| extent_along(points, vertex, onward).1 < -2.0 * flush)
                || stops.iter().any(is_here)
            {
                continue;
            }
            stops.try_push([vertex, onward])?;
            let far =
                capped(&run, run.section(slice.vertex.z, &slice.far_outline, job)?, &mut self.caps, job)?;
            // Another branch may join here.
            if far.outline.iter().any(|&at| !hulls_meet(&slice.far_outline, &[at], 2.0 * flush)) {
                self.add_behind(&run, &far, &slice.far_outline, job)?;
            }
            self.add(&run, far, latest, job)?;
        }
        Ok(polygons)
    }
}

/// A service's sheets and solids give separate pieces, even where they touch deep in the host.
fn join_sheets_to_solids(
    pieces: &[Piece],
    (pair, service): (&Pair, usize),
    sets: &mut UnionFind,
    job: &Job,
) -> Result<()> {
    if !(pair.has_sheets(service) && pair.has_solids(service)) {
        return Ok(());
    }
    let (gap, kind) = (2.0 * pair.flush, |at: usize| [pieces[at].volume > 0.0, pieces[at].area > 0.0]);
    let boxes = job.collect(pieces.iter().map(|it| Bounds::around(it.points.iter().copied()).grown(gap)))?;
    for (own, piece) in pieces.iter().enumerate() {
        for &point in &piece.points {
            let mut is_on = [false; 2];
            pair.faces(service, (&[point], gap), job, |face, is_sheet| {
                is_on[usize::from(is_sheet)] |= Facet::new(Triangle(face)).distance_to(point) <= gap;
                job.poll()
            })?;
            let holds = |&at: &usize| kind(at) != kind(own) && boxes[at].contains(&Bounds::around([point]));
            // The pieces come largest first.
            if is_on == [true; 2]
                && let Some(other) = (0..pieces.len()).rfind(holds)
            {
                sets.union(own as u32, other as u32);
            }
        }
    }
    Ok(())
}

/// Joins polygons that share an edge, and the pieces that have a point on them. The pieces are the first members.
fn link(pieces: &[Piece], polygons: &[Polygon], flush: f64, job: &Job) -> Result<UnionFind> {
    let mut sets = UnionFind::new(pieces.len() + polygons.len())?;
    let member = |polygon: usize| (pieces.len() + polygon) as u32;
    let (edges, owners) = Segments::round(polygons.iter(), 2.0 * flush, job)?;
    for (own, &owner) in owners.iter().enumerate() {
        edges.near(own, job, |other| {
            if edges.shared(own, other).is_some() {
                sets.union(member(owner), member(owners[other]));
            }
            Ok(())
        })?;
    }
    let bounds = polygons.iter().map(|polygon| Bounds::around(polygon.corners().iter().copied()));
    let index = BoxIndex::build(bounds, DVec3::ZERO, job)?;
    for (own, piece) in pieces.iter().enumerate() {
        for &point in &piece.points {
            job.poll()?;
            meeting(&index, &Bounds::around([point]).grown(2.0 * flush), job, |at| {
                let holds = |corners| Facet::new(Triangle(corners)).distance_to(point) <= 2.0 * flush;
                if sets.root(own as u32) != sets.root(member(at)) && polygons[at].fan().any(holds) {
                    sets.union(own as u32, member(at));
                }
                stop_if(false)
            })?;
        }
    }
    Ok(sets)
}
