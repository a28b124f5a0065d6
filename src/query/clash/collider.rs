//! An instance's collision mesh in world space, with box, closest-point, containment and line queries.

use crate::bvh::BoxIndex;
use crate::error::{Result, into_result};
use crate::exact::{Bounds, Transform, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Offset, OrientedBox, extent_along};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{CollisionMesh, Face, Insets, Kind, Material, Windings};
use crate::scene::Instance;
use glam::{DVec3, Vec3};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

/// Faces visited between two cancellation polls.
const POLL_EVERY: usize = 1024;

/// Whether a visitor stops or continues the traversal.
pub type Step = Result<ControlFlow<()>>;

#[inline(always)]
pub fn stop_if(is_done: bool) -> Step {
    Ok(if is_done { Break(()) } else { Continue(()) })
}

#[inline(always)]
fn paced(count: &mut usize, job: &Job, step: Step) -> ControlFlow<Result<()>> {
    *count += 1;
    match step
        .and_then(|step| if count.is_multiple_of(POLL_EVERY) { job.poll().map(|()| step) } else { Ok(step) })
    {
        Ok(step) => step.map_break(Ok),
        Err(error) => Break(Err(error)),
    }
}

/// `BoxIndex::meeting`, for a visitor that may fail, in a call that may be cancelled.
#[inline(always)]
pub fn meeting(
    index: &BoxIndex,
    query: &Bounds,
    job: &Job,
    mut visit: impl FnMut(usize) -> Step,
) -> Result<()> {
    let mut count = 0;
    index.meeting(query, |at| paced(&mut count, job, visit(at))).break_value().unwrap_or(Ok(()))
}

/// `meeting` by rising number. A search with a budget uses this, so that its course, and so its cost and its
/// verdict, do not depend on how the index is laid out or traversed.
pub fn meeting_in_order(
    index: &BoxIndex,
    query: &Bounds,
    job: &Job,
    mut visit: impl FnMut(usize) -> Step,
) -> Result<()> {
    let (mut numbers, mut count) = (Scratch::new(), 0);
    collect_in_order(index, query, &mut numbers, job)?;
    let end = numbers.iter().try_for_each(|&at| paced(&mut count, job, visit(at as usize)));
    end.break_value().unwrap_or(Ok(()))
}

fn collect_in_order(
    index: &BoxIndex,
    query: &Bounds,
    numbers: &mut Scratch<u32, 64>,
    job: &Job,
) -> Result<()> {
    meeting(index, query, job, |at| numbers.try_push(at as u32).and_then(|()| stop_if(false)))?;
    job.sort_by(numbers, Ord::cmp)
}

/// An instance's collision mesh with its oriented box. Owns what a `Collider` borrows.
pub struct Placed<'a> {
    mesh: Arc<CollisionMesh>,
    material: &'a Material,
    oriented_box: OrientedBox,
    noise: f64,
}

impl<'a> Placed<'a> {
    pub fn new(instance: &'a Instance, job: &Job) -> Result<Self> {
        let (shape, transform) = (&instance.shape, &instance.placement.transform);
        let (mut mesh, material) = (shape.collision_mesh(job)?.clone(), shape.material(job)?);
        let oriented_box = match OrientedBox::new(transform.after(&mesh.frame), mesh.bounds) {
            Some(oriented_box) => oriented_box,
            None => {
                mesh = Arc::new(shape.transformed_collision_mesh(transform, job)?);
                OrientedBox::new(mesh.frame, mesh.bounds).expect("a collision mesh's frame is rigid")
            }
        };
        Ok(Self { mesh, material, oriented_box, noise: instance.noise() })
    }

    pub fn collider(&self) -> Collider<'_> {
        let Self { mesh, material, oriented_box, noise } = self;
        Collider {
            mesh,
            material,
            oriented_box,
            is_mirrored: oriented_box.to_world.axes.determinant() < 0.0,
            margin: *noise,
            inset: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Collider<'a> {
    pub mesh: &'a CollisionMesh,
    material: &'a Material,
    pub oriented_box: &'a OrientedBox,
    is_mirrored: bool,
    /// How far a face may lie outside its box in the index.
    margin: f64,
    /// For a shrunk collider, each corner's inward direction and the distance moved.
    inset: Option<(&'a [[Vec3; 3]], f64)>,
}

/// The closest point of one face to a query point.
#[derive(Clone, Copy)]
pub struct ClosestPoint {
    pub number: usize,
    pub facet: Facet,
    pub distance: f64,
    pub offset: Offset,
}

impl<'a> Collider<'a> {
    /// A copy with the faces of its solids moved in by up to `inset`, and by less if they are too thin for
    /// that.
    pub fn shrunk(self, inset: f64, job: &Job) -> Result<Self> {
        let (insets, stretch) = (self.mesh.insets(job)?, self.oriented_box.to_world.stretch());
        let local = (inset / stretch).min(insets.thickness / 8.0);
        Ok(Self {
            inset: Some((&insets.directions, local)),
            margin: self.margin + Insets::LONGEST * local * stretch,
            ..self
        })
    }

    pub fn has_solids(&self) -> bool {
        self.material.shell_count() > 0
    }

    pub fn len(&self) -> usize {
        self.mesh.faces.len()
    }

    #[inline(always)]
    pub fn face(&self, number: usize) -> &'a Face {
        &self.mesh.faces[number]
    }

    #[inline(always)]
    fn local_corners(&self, number: usize) -> [DVec3; 3] {
        let [a, b, c] = self.mesh.triangle(number).0;
        let Some((directions, inset)) = self.inset else { return [a, b, c] };
        let [u, v, w] = directions[number];
        [a + u.as_dvec3() * inset, b + v.as_dvec3() * inset, c + w.as_dvec3() * inset]
    }

    #[inline(always)]
    pub fn corners(&self, number: usize) -> [DVec3; 3] {
        let ([a, b, c], to_world): (_, &Transform) =
            (self.local_corners(number), &self.oriented_box.to_world);
        let (b, c) = if self.is_mirrored { (c, b) } else { (b, c) };
        [to_world.point(a), to_world.point(b), to_world.point(c)]
    }

    /// The face in world space, with its normal pointing out of the material.
    #[inline(always)]
    pub fn facet(&self, number: usize) -> Facet {
        Facet::new(Triangle(self.corners(number)))
    }

    /// Gives, for a face, its least and greatest height over a plane of the world, with no need to place it.
    #[inline(always)]
    pub fn heights_over(&self, point: DVec3, normal: DVec3) -> impl Fn(usize) -> (f64, f64) + use<'_, 'a> {
        let (origin, normal) =
            (self.oriented_box.local(point), self.oriented_box.to_world.axes.transpose_mul_vec3(normal));
        move |face| extent_along(&self.local_corners(face), origin, normal)
    }

    /// A query of the index for what comes within `margin` of some points' box, or overlaps it by more than
    /// `-margin`.
    #[inline(always)]
    pub fn around(&self, points: &[DVec3], margin: f64) -> Bounds {
        self.oriented_box.box_of(points, margin + self.margin)
    }

    /// `around` for another collider that has moved by `shift`.
    #[inline]
    pub fn around_other(&self, other: &Collider, shift: DVec3, margin: f64) -> Bounds {
        self.oriented_box.box_of_box(other.oriented_box, shift, margin + self.margin + other.margin)
    }

    /// Visits the faces of the surface that a query finds.
    #[inline(always)]
    pub fn meeting(&self, query: &Bounds, job: &Job, mut visit: impl FnMut(usize) -> Step) -> Result<()> {
        meeting(&self.mesh.index, query, job, |at| {
            if self.face(at).is_surface() { visit(at) } else { stop_if(false) }
        })
    }

    /// The same by rising number.
    #[inline]
    pub fn meeting_in_order(
        &self,
        query: &Bounds,
        job: &Job,
        mut visit: impl FnMut(usize) -> Step,
    ) -> Result<()> {
        meeting_in_order(&self.mesh.index, query, job, |at| {
            if self.face(at).is_surface() { visit(at) } else { stop_if(false) }
        })
    }

    /// Visits the faces within `reach` of a query, roughly nearest first. The visitor may lower the reach.
    #[inline(always)]
    pub fn nearest_first(
        &self,
        query: &Bounds,
        reach: &mut f64,
        job: &Job,
        mut visit: impl FnMut(usize, &mut f64) -> Step,
    ) -> Result<()> {
        let mut count = 0;
        let end =
            self.mesh.index.nearest_first(query, &mut self.oriented_box.local_length(*reach), |at, local| {
                let step = visit(at, reach);
                *local = self.oriented_box.local_length(*reach);
                paced(&mut count, job, step)
            });
        end.break_value().unwrap_or(Ok(()))
    }

    /// The nearest of the wanted faces within `reach`, or any of them that is within `enough`.
    #[inline]
    pub fn closest_point(
        &self,
        point: DVec3,
        [enough, mut reach]: [f64; 2],
        is_wanted: impl Fn(&Face) -> bool,
        job: &Job,
    ) -> Result<Option<ClosestPoint>> {
        let mut nearest = None;
        self.nearest_first(&self.around(&[point], 0.0), &mut reach, job, |number, reach| {
            if is_wanted(self.face(number))
                && let facet = self.facet(number)
                && facet.height_of(point).abs() <= *reach
            {
                let offset = facet.offset_of(point);
                let distance = offset.vector.length();
                if distance < *reach || (distance == *reach && nearest.is_none()) {
                    (nearest, *reach) = (Some(ClosestPoint { number, facet, distance, offset }), distance);
                    return stop_if(distance <= enough);
                }
            }
            stop_if(false)
        })?;
        Ok(nearest)
    }

    /// The nearest point of the surface.
    pub fn nearest(&self, point: DVec3, job: &Job) -> Result<Option<ClosestPoint>> {
        self.closest_point(point, [0.0, f64::INFINITY], Face::is_surface, job)
    }

    /// Whether a point is in the material. One within rounding of the surface may fall either way.
    pub fn contains(&self, point: DVec3, job: &Job) -> Result<bool> {
        let (mut query, local) = (self.around(&[point], 0.0), self.oriented_box.local(point));
        if !self.has_solids() || !self.oriented_box.bounds.contains(&Bounds { min: local, max: local }) {
            return Ok(false);
        }
        query.max.z = f64::INFINITY;
        let (mut windings, mut count) = (Windings::default(), 0);
        let mut is_on_a_face = false;
        into_result(self.mesh.index.meeting(&query, |at| {
            let crossing = match self.face(at).kind {
                Kind::Shell | Kind::Coincident => Triangle(self.local_corners(at)).upward_crossing(local),
                _ => Some(0),
            };
            is_on_a_face |= crossing.is_none();
            let added = crossing
                .filter(|&sign| sign != 0)
                .map_or(Ok(()), |sign| windings.add(self.face(at).shell, sign.into()));
            match paced(&mut count, job, added.map(Continue)) {
                Break(Err(error)) => Break(error),
                _ => Continue(()),
            }
        }))?;
        if is_on_a_face || self.material.solid_within(windings.shells()).is_none() {
            return Ok(false);
        }
        let Some(coincident_gap) = self.mesh.coincident_gap else { return Ok(true) };
        // A coincident face may also bound material, but then one of its remainders is just as near.
        let reach = [coincident_gap * self.oriented_box.to_world.stretch() + self.margin; 2];
        Ok(self.closest_point(point, reach, |face| face.kind == Kind::Coincident, job)?.is_none()
            || self.closest_point(point, reach, Face::is_surface, job)?.is_some())
    }

    /// Whether a point is in the material, or within `reach` of the surface.
    pub fn reaches(&self, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        Ok(self.closest_point(point, [reach; 2], Face::is_surface, job)?.is_some()
            || self.contains(point, job)?)
    }

    /// Passes `visit` each distance in a range along a unit `direction` at which the line meets the surface,
    /// with the facet there.
    pub fn crossings(
        &self,
        (point, direction): (DVec3, DVec3),
        [from, to]: [f64; 2],
        job: &Job,
        mut visit: impl FnMut(f64, &Facet) -> Result<()>,
    ) -> Result<()> {
        let ends = [from, to].map(|distance| point + direction * distance);
        self.meeting_in_order(&self.around(&ends, 0.0), job, |at| {
            let facet = self.facet(at);
            if let Some(crossing) = facet.plane_crossing(ends)
                && facet.distance_to(crossing) <= self.margin
            {
                visit((crossing - point).dot(direction), &facet)?;
            }
            stop_if(false)
        })
    }

    /// The part of a range along a line that has no face between it and distance 0.
    pub fn clear_range(&self, line: (DVec3, DVec3), range: [f64; 2], job: &Job) -> Result<[f64; 2]> {
        let [mut from, mut to] = range;
        self.crossings(line, range, job, |distance, _| {
            if distance < 0.0 {
                from = from.max(distance)
            } else {
                to = to.min(distance)
            }
            Ok(())
        })?;
        Ok([from, to])
    }
}
