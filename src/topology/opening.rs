//! The boundary loops of an open shell, and which of them a solid may have.

use super::faces::Faces;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::two_to;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use glam::{DMat3, DVec3};
use hashbrown::HashMap;

/// The cosine of 80°, and a little for rounding.
pub const STEEP: f64 = 0.1746;
/// A face whose angle may be off by more radians than this says nothing.
const UNKNOWN: f64 = 0.25;
/// An edge that keeps under this fraction of its length, seen square to its loop, is a step in the loop.
const STEP: f64 = 0.2;
/// The fraction of a tube's boundary, on balance, from which the faces must leave in one direction.
const ONE_SIDED: f64 = 0.75;

/// A warped loop has doubled back if its vector area is under this fraction of the area that it sweeps.
const FOLDED_BACK: f64 = 1.0 / 32.0;

/// A directed edge that only one face of a shell has.
#[derive(Clone, Copy)]
pub struct BoundaryEdge {
    pub ends: [u32; 2],
    pub side: u32,
}

/// Follows edges into loops that visit no vertex twice. As many edges leave each vertex as arrive.
pub fn loops(mut edges: Vec<BoundaryEdge>, job: &Job) -> Result<Vec<Vec<BoundaryEdge>>> {
    job.sort_by_key(&mut edges, |edge| (edge.ends, edge.side))?;
    // For each vertex, its next unused edge and its place on the path.
    let (mut vertices, mut poll) = (HashMap::<u32, (usize, Option<usize>)>::new(), CancelPoll::new(job));
    vertices.make_room(edges.len())?;
    for (at, edge) in edges.iter().enumerate().rev() {
        poll.count(16)?;
        vertices.insert(edge.ends[0], (at, None));
    }
    let (mut loops, mut path) = (Vec::new(), Vec::<BoundaryEdge>::new());
    for start in edges.iter().map(|edge| edge.ends[0]) {
        let mut here = start;
        while let Some(place) = vertices.get(&here).map(|known| known.1) {
            poll.count(32)?;
            if let Some(place) = place {
                for edge in &path[place..] {
                    vertices.entry(edge.ends[0]).and_modify(|known| known.1 = None);
                }
                loops.try_push(memory::collect(path.drain(place..))?)?;
            }
            let known = vertices.entry(here).or_default();
            let Some(&edge) = edges.get(known.0).filter(|edge| edge.ends[0] == here) else { break };
            *known = (known.0 + 1, Some(path.len()));
            path.try_push(edge)?;
            here = edge.ends[1];
        }
    }
    Ok(loops)
}

/// The normal of a loop's plane, and its warp: its extent along that normal, or zero if `vertex_error`
/// explains that. The lobes of a loop that crosses itself add up, whichever way they run.
pub fn plane_of(edges: &[BoundaryEdge], faces: Faces, vertex_error: f64) -> (DVec3, f64) {
    let origin = faces.point(edges[0].ends[0]);
    let lines = || edges.iter().map(|edge| edge.ends.map(|end| faces.point(end) - origin));
    let sectors = || lines().map(|[from, to]| from.cross(to));
    let warp_along = |area: DVec3| {
        let normal = area.normalize_or(DVec3::Z);
        let heights = lines().map(|[from, _]| from.dot(normal));
        let (low, high) = heights.fold((0f64, 0f64), |(low, high), at| (low.min(at), high.max(at)));
        let is_planar = high - low <= 4.0 * vertex_error + area.length().sqrt() * two_to(-16);
        (normal, if is_planar { 0.0 } else { high - low })
    };
    let lobes = sectors().fold(DVec3::ZERO, |sum, sector| sum + sector * sum.dot(sector).signum());
    let [of_lobes, of_area] = [lobes, sectors().sum()].map(warp_along);
    if of_lobes.1 <= of_area.1 { of_lobes } else { of_area }
}

/// A loop's edge with the direction in which its face leaves it.
struct EdgeFrame {
    along: DVec3,
    conormal: DVec3,
    /// What rounding or repair may have added to the conormal's angle.
    error: f64,
}

/// Whether an opening is an end.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Yes,
    No,
    /// The loop is warped. It has this axis, and runs anticlockwise about it.
    UnlessOverhung(DVec3),
}

pub struct Opening {
    frames: Vec<EdgeFrame>,
    /// Twice the vector area.
    area: DVec3,
    /// The normal of the plane that the loop lies in, if there is one.
    plane: Option<DVec3>,
    /// Whether the opening is a crack of no width.
    is_slit: bool,
    /// Whether the loop doubles back on itself, so that its vector area says nothing of it.
    is_folded: bool,
    /// Whether the faces' directions are reliable along most of the loop.
    is_known: bool,
}

impl Opening {
    pub fn new(
        edges: &[BoundaryEdge],
        faces: Faces,
        error_at: impl Fn(&BoundaryEdge) -> f64,
    ) -> Result<Self> {
        let origin = faces.point(edges[0].ends[0]);
        let (mut frames, mut area, mut swept, mut area_error, mut length) =
            (Vec::new(), DVec3::ZERO, 0.0, 0.0, 0.0);
        for edge in edges {
            let [from, to] = edge.ends.map(|end| faces.point(end));
            let (sector, (conormal, height)) =
                ((from - origin).cross(to - origin), faces.conormal(edge.side));
            (area, swept, length) = (area + sector, swept + sector.length(), length + from.distance(to));
            area_error += error_at(edge) * from.distance(to);
            let error = 2.0 * error_at(edge) / height.min(from.distance(to));
            if error < UNKNOWN {
                frames.try_push(EdgeFrame { along: to - from, conormal, error })?;
            }
        }
        let is_known = frames.iter().map(|frame| frame.along.length()).sum::<f64>() > length / 2.0;
        let (normal, warp) = plane_of(edges, faces, edges.iter().map(error_at).fold(0.0, f64::max));
        Ok(Self {
            frames,
            area,
            plane: (warp == 0.0).then_some(normal),
            is_slit: swept <= 4.0 * area_error,
            is_folded: area.length() < FOLDED_BACK * swept,
            is_known,
        })
    }

    /// Whether a solid may end in this opening, whatever its size. `docs/material.md` has the rules.
    pub fn is_an_end(&self) -> Verdict {
        if self.is_slit {
            return Verdict::Yes;
        } else if !self.is_known {
            return Verdict::No;
        } else if self.plane.is_some() && (self.is_met_steeply() || self.is_met_squarely()) {
            return Verdict::Yes;
        }
        match self
            .tube_axis()
            .or_else(|| (!self.is_folded && self.is_met_steeply()).then(|| self.area.normalize()))
        {
            None => Verdict::No,
            Some(_) if self.plane.is_some() => Verdict::Yes,
            Some(axis) => Verdict::UnlessOverhung(axis * axis.dot(self.area).signum()),
        }
    }

    /// Whether no face leans in over the loop at under 80° to its plane. A hole in a smooth face passes too.
    fn is_met_steeply(&self) -> bool {
        self.area.try_normalize().is_some_and(|normal| {
            self.frames.iter().all(|frame| {
                let (inward, fraction) = normal.cross(frame.along.normalize()).normalize_and_length();
                fraction < STEP || frame.conormal.dot(inward) <= STEEP + frame.error
            })
        })
    }

    /// Whether all faces stand at 80° or more to its plane. Unlike the test above, this needs no inside of
    /// the loop, so it serves where the boundaries of two stacked solids have joined into a loop that crosses
    /// itself.
    fn is_met_squarely(&self) -> bool {
        self.plane.is_some_and(|normal| {
            let lean = |frame: &EdgeFrame| frame.conormal.dot(normal.cross(frame.along.normalize())).abs();
            self.frames.iter().all(|frame| lean(frame) <= STEEP + frame.error)
        })
    }

    /// The axis that the faces all run along, if they leave the loop in one direction along it.
    fn tube_axis(&self) -> Option<DVec3> {
        let normal_of = |frame: &EdgeFrame| frame.along.normalize().cross(frame.conormal);
        let total: f64 = self.frames.iter().map(|frame| frame.along.length()).sum();
        let weighted = self.frames.iter().map(|frame| {
            let normal = normal_of(frame);
            DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z)
                * (frame.along.length() / total)
        });
        // The axis is the least eigenvector of the normals' covariance, and so the greatest of its adjugate.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = weighted.sum();
        let adjugate = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let column =
            adjugate.col(DVec3::new(adjugate.x_axis.x, adjugate.y_axis.y, adjugate.z_axis.z).max_position());
        let axis = (adjugate * (adjugate * column.normalize_or_zero())).try_normalize()?;
        let leaving = || self.frames.iter().map(|frame| frame.conormal.dot(axis) * frame.along.length());
        (self.frames.iter().all(|frame| normal_of(frame).dot(axis).abs() <= STEEP + frame.error)
            && leaving().sum::<f64>().abs() > ONE_SIDED * leaving().map(f64::abs).sum::<f64>())
        .then_some(axis)
    }
}
