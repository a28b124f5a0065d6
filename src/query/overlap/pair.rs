//! Two sets of instances in a common frame near where they meet, which keeps map coordinates out of the sums.

use crate::error::Result;
use crate::exact::{Bounds, Transform, Triangle};
use crate::job::Job;
use crate::measure::perpendicular_part;
use crate::memory::{self, TryPush};
use crate::mesh::Kind;
use crate::query::clash::{Collider, Element, Placed, prepare, stop_if};
use crate::scene::Instance;
use crate::topology::SKEW;
use glam::{DMat3, DVec3};

/// Faces within this fraction of the tolerance of each other are flush.
const FLUSH: f64 = 1.0 / 64.0;

/// Testing this many vertices against a plane costs less than cutting off a cell and testing a point in it.
const FEW_VERTICES: usize = 128;

/// All points that its methods take and give are in the frame.
pub struct Pair<'a> {
    sides: [Element<'a>; 2],
    /// The rigid transform into the world, along the axes of the smaller side.
    pub frame: Transform,
    pub smaller: usize,
    /// How far rounding may have moved a vertex.
    pub noise: f64,
    /// Faces this near each other are flush. It is at least the noise.
    pub flush: f64,
}

impl Pair<'_> {
    /// Runs `task` on the instances of each side that come near the other. The default if there are none.
    pub fn with<R: Default>(
        instances: [&[&Instance]; 2],
        tolerance: f64,
        job: &Job,
        task: impl FnOnce(&Pair) -> Result<R>,
    ) -> Result<R> {
        Self::with_all_of(None, instances, tolerance, job, task)
    }

    /// The same, with the far instances of one side too.
    pub fn with_all_of<R: Default>(
        kept: Option<usize>,
        instances: [&[&Instance]; 2],
        tolerance: f64,
        job: &Job,
        task: impl FnOnce(&Pair) -> Result<R>,
    ) -> Result<R> {
        let whole =
            instances.map(|side| Bounds::enclosing(side.iter().map(|it| it.bounds.grown(it.noise()))));
        let near = |side: usize| {
            let region = whole[1 - side].grown(tolerance * FLUSH);
            instances[side].iter().copied().filter(move |it| kept == Some(side) || it.bounds.meets(&region))
        };
        prepare(near(0).chain(near(1)), job)?;
        let (mut placed, mut noise) = ([Vec::new(), Vec::new()], 0f64);
        for (side, placed) in placed.iter_mut().enumerate() {
            for instance in near(side) {
                job.poll().and_then(|()| placed.try_push(Placed::new(instance, job)?))?;
                noise = noise.max(instance.noise());
            }
        }
        let colliders = [0, 1]
            .map(|side| memory::collect(placed[side].iter().map(Placed::collider).filter(|it| it.len() > 0)));
        let [a, b] = colliders;
        let (a, b) = (a?, b?);
        if a.is_empty() || b.is_empty() {
            return Ok(R::default());
        }
        let smaller = usize::from(whole[1].size().length_squared() < whole[0].size().length_squared());
        let own = [&a, &b][smaller][0].oriented_box;
        let x = own.to_world.axes.x_axis.normalize();
        let y = perpendicular_part(own.to_world.axes.y_axis, x).normalize();
        let origin = own.to_world.point(own.bounds.centre());
        task(&Pair {
            sides: [Element::new(&a, job)?, Element::new(&b, job)?],
            frame: Transform { axes: DMat3::from_cols(x, y, x.cross(y)), origin },
            smaller,
            noise,
            flush: noise.max(tolerance * FLUSH),
        })
    }

    /// From a collision mesh's coordinates into the frame.
    fn placing(&self, collider: &Collider) -> Transform {
        let (to_world, inverse) = (&collider.oriented_box.to_world, self.frame.axes.transpose());
        Transform { axes: inverse * to_world.axes, origin: inverse * (to_world.origin - self.frame.origin) }
    }

    /// Gives the corners of a face in the frame. A mirrored face is reversed, so that it faces the same way.
    fn face_placer(&self, collider: &Collider) -> impl Fn(Triangle) -> [DVec3; 3] {
        let placing = self.placing(collider);
        let is_mirrored = placing.axes.determinant() < 0.0;
        move |Triangle([a, b, c])| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|at| placing.point(at))
    }

    pub fn has_solids(&self, side: usize) -> bool {
        self.sides[side].colliders.iter().any(Collider::has_solids)
    }

    pub fn has_sheets(&self, side: usize) -> bool {
        self.sides[side].colliders.iter().any(|collider| collider.mesh.has_sheets)
    }

    /// The unit normals of the box of a side's first instance, as columns.
    pub fn box_normals(&self, side: usize) -> DMat3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.placing(&self.sides[side].colliders[0]).axes;
        let [x, y, z] = [x_axis, y_axis, z_axis].map(DVec3::normalize);
        DMat3::from_cols(y.cross(z).normalize(), z.cross(x).normalize(), x.cross(y).normalize())
    }

    /// How far a side reaches along each column of `directions`.
    pub fn extent(&self, side: usize, directions: DMat3) -> Bounds {
        let along = Transform { axes: directions.transpose(), origin: DVec3::ZERO };
        let colliders = self.sides[side].colliders.iter();
        Bounds::enclosing(colliders.map(|it| along.after(&self.placing(it)).bounds(&it.oriented_box.bounds)))
    }

    /// False if all of a side is behind a plane, or within `margin` of it. Only a side with few vertices is tested.
    pub fn may_pass(&self, side: usize, (point, normal): (DVec3, DVec3), margin: f64) -> bool {
        let [only] = self.sides[side].colliders else { return true };
        let (Transform { axes, origin }, positions) = (self.placing(only), &only.mesh.positions);
        let (along, limit) = (axes.transpose_mul_vec3(normal), (point - origin).dot(normal) + margin);
        positions.len() > FEW_VERTICES || positions.iter().any(|at| at.dot(along) > limit)
    }

    /// Whether a point is in a side's material. One within rounding of the surface may fall either way.
    pub fn contains(&self, side: usize, point: DVec3, job: &Job) -> Result<bool> {
        let (point, mut is_inside) = (self.frame.point(point), false);
        if let [only] = self.sides[side].colliders {
            return only.contains(point, job);
        }
        self.sides[side].near(&[point], self.noise, job, |collider| {
            is_inside = collider.contains(point, job)?;
            stop_if(is_inside)
        })?;
        Ok(is_inside)
    }

    /// The same, but true of a point in a joint between two solids.
    pub fn surrounds(&self, side: usize, point: DVec3, job: &Job) -> Result<bool> {
        let holds = |by: f64| self.contains(side, point + SKEW.normalize() * (by * self.flush), job);
        Ok(holds(0.0)? || holds(1.0)? && holds(-1.0)?)
    }

    /// Whether a point is in a side's material, or within `reach` of its surface.
    pub fn reaches(&self, side: usize, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        Ok(self.is_near(side, point, reach, job)? || self.contains(side, point, job)?)
    }

    /// Whether a point is within `reach` of a side's surface.
    pub fn is_near(&self, side: usize, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        Ok(self.sides[side].closest_point(self.frame.point(point), reach, job)?.is_some())
    }

    /// Visits a side's faces within `margin` of some points' hull, and others nearby, with whether each is a
    /// sheet. They come in their meshes' order. The corners of a solid's face run anticlockwise, seen from outside.
    pub fn faces(
        &self,
        side: usize,
        (points, margin): (&[DVec3], f64),
        job: &Job,
        mut visit: impl FnMut([DVec3; 3], bool) -> Result<()>,
    ) -> Result<()> {
        let mut world = memory::Scratch::<DVec3, 16>::new();
        points.iter().try_for_each(|&point| world.try_push(self.frame.point(point)))?;
        self.sides[side].near(&world, margin + self.noise, job, |collider| {
            let placed = self.face_placer(collider);
            collider.meeting_in_order(&collider.around(&world, margin), job, |face| {
                let is_sheet = collider.face(face).kind == Kind::Sheet;
                visit(placed(collider.mesh.triangle(face)), is_sheet).and_then(|()| stop_if(false))
            })?;
            stop_if(false)
        })
    }

    /// The surface of each of a side's instances, with corners in the order of `faces`. Without the caps that close a
    /// mesh's openings, it is all the faces that were given.
    pub fn faces_by_instance(
        &self,
        side: usize,
        with_caps: bool,
        job: &Job,
    ) -> impl Iterator<Item = Result<Vec<[DVec3; 3]>>> {
        self.sides[side].colliders.iter().map(move |collider| {
            let placed = self.face_placer(collider);
            let faces = (0..collider.len()).filter(|&face| {
                if with_caps { collider.face(face).is_surface() } else { collider.face(face).is_given }
            });
            job.collect(faces.map(|face| placed(collider.mesh.triangle(face))))
        })
    }

    /// Whether a side's surface is the faces that were given: none is a cap, and none is buried.
    pub fn is_as_given(&self, side: usize) -> bool {
        let mut faces = self.sides[side].colliders.iter().flat_map(|collider| &collider.mesh.faces);
        faces.all(|face| face.is_surface() == face.is_given)
    }

    /// Whether some of a side's surface is not the faces that were given.
    pub fn has_caps(&self, side: usize) -> bool {
        let mut faces = self.sides[side].colliders.iter().flat_map(|collider| &collider.mesh.faces);
        faces.any(|face| face.is_surface() && !face.is_given)
    }
}
