//! The convex part of a service's envelope between one cut and the next.
//!
//! Each cut turns towards the next joint, so cuts follow a bend. One that crossed a joint would not be convex, and its
//! outline would take in air on the inner side.

use super::creases::Joint;
use super::pair::Pair;
use super::polytope::{Polytope, Ring};
use super::sections::{Run, Section};
use crate::error::Result;
use crate::job::Job;
use crate::measure::convex_hull;
use crate::memory::{self, TryPush};
use glam::{DMat3, DQuat, DVec2, DVec3};

/// A cut starts to turn when the joint is within this many times its size.
const REACH: f64 = 2.0;

/// The hull of two cuts that have no vertex between them.
pub struct Slice<'a> {
    /// The run that the far cut is square to. All else is in its coordinates.
    pub run: Run<'a>,
    /// The vertex at which the far cut stops.
    pub vertex: DVec3,
    pub far_outline: Vec<DVec2>,
    pub hull: Polytope,
}

impl<'a> Slice<'a> {
    /// From a section to the next vertex of its faces.
    pub fn after(near: &Section, run: &Run<'a>, job: &Job) -> Result<Option<Self>> {
        let Some(joint) = Joint::after(near, REACH, run, job)? else { return Ok(None) };
        let Pair { noise, flush, .. } = *run.pair;
        let normal = turned_towards(joint.normal, near, flush, job)?;
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Z, normal));
        let turned = |at: DVec3| turn.transpose_mul_vec3(at);
        let Some(vertex) = near.vertices_ahead(flush).map(turned).min_by(|a, b| a.z.total_cmp(&b.z)) else {
            return Ok(None);
        };

        let (mut points, mut far_outline) = (Vec::new(), Vec::new());
        for face in &near.faces {
            job.poll()?;
            // The two planes may cross within a face, so only its part beyond the near one is cut.
            for from in run.chord(face, near.z).map(|at| turned(at.extend(near.z))) {
                for to in face.iter().filter(|at| at.z - near.z > flush).map(|&at| turned(at)) {
                    let (before, after) = ((vertex.z - from.z).max(0.0), to.z - vertex.z);
                    let at = if after <= flush { to } else { from.lerp(to, before / (before + after)) };
                    points.try_push(at.truncate())?;
                }
            }
        }
        convex_hull(&mut points, noise, &mut far_outline)?;

        let starts = memory::collect(near.outline.iter().map(|at| turned(at.extend(near.z))))?;
        let ends = memory::collect(far_outline.iter().map(|at| at.extend(vertex.z)))?;
        let (from, to) =
            (Ring { corners: starts, normal: turned(DVec3::Z) }, Ring { corners: ends, normal: DVec3::Z });
        let hull = Polytope::between(&from, &to, flush, job)?;
        Ok(Some(Self { run: Run { axes: run.axes * turn, ..*run }, vertex, far_outline, hull }))
    }
}

/// The normal nearest to `wanted`, on the way from z, of a plane that parts a section from the vertices ahead of it.
fn turned_towards(wanted: DVec3, near: &Section, flush: f64, job: &Job) -> Result<DVec3> {
    let foremost = near.outline.iter().map(|at| at.extend(near.z).dot(wanted)).fold(f64::MIN, f64::max);
    let mut share = 1f64;
    for (at, vertex) in near.vertices_ahead(flush).enumerate() {
        job.poll_at(64 * at)?;
        let (height, shortfall) = (vertex.z - near.z, foremost - vertex.dot(wanted));
        if shortfall > flush {
            share = share.min(height / (height + shortfall));
        }
    }
    Ok(DVec3::Z.lerp(wanted, share).normalize())
}
