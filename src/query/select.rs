//! Region selection: the elements that meet a region, or lie wholly within it.

use super::{Target, View};
use crate::bvh::{Ball, Convex, HalfSpace, Region, TriangleSource};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, Plane, Probe, Sphere, Triangle, TrianglePart};
use crate::job::Job;
use crate::limits;
use crate::memory::{MakeRoom, TryPush};
use crate::mesh::{Body, ElementId, Surface};
use crate::scene::Blas;
use arrayvec::ArrayVec;
use glam::DVec3;
use hashbrown::HashSet;

/// Testing this many triangles is quicker than walking a tree for them.
const FEW_TRIANGLES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Crossing,
    Window,
}

/// A region with its surface. Every answer is exact, except that `holds_box` may say no.
pub trait Zone {
    /// The region and reach with which to traverse the trees.
    fn outline(&self) -> (impl Region, f64);
    fn holds_box(&self, bounds: &Bounds) -> bool;
    fn holds_triangle(&self, triangle: &Triangle) -> bool;
    /// `part` is what the clip planes leave of the triangle.
    fn holds_part(&self, triangle: &Triangle, part: &TrianglePart<Plane>, clip: &[Plane]) -> bool;
    /// Whether it meets what the clip planes leave of a triangle.
    fn meets(&self, triangle: &Triangle, clip: &[Plane]) -> bool;
}

impl Zone for Sphere {
    fn outline(&self) -> (impl Region, f64) {
        (Ball(self.centre), self.radius)
    }

    fn holds_box(&self, bounds: &Bounds) -> bool {
        bounds.corners().into_iter().all(|corner| self.holds(corner))
    }

    fn holds_triangle(&self, triangle: &Triangle) -> bool {
        triangle.0.into_iter().all(|corner| self.holds(corner))
    }

    fn holds_part(&self, _: &Triangle, part: &TrianglePart<Plane>, _: &[Plane]) -> bool {
        part.corners().all(|corner| self.holds(corner))
    }

    fn meets(&self, triangle: &Triangle, clip: &[Plane]) -> bool {
        Sphere::meets(self, triangle)
            && TrianglePart::new(triangle, clip).is_some_and(|mut part| {
                part.is_whole()
                    || part.corners().any(|corner| self.holds(corner))
                    || part.feet(self.centre).any(|foot| self.holds(foot))
            })
    }
}

/// A convex polyhedron: the points that are above none of its planes.
pub struct Polyhedron {
    planes: ArrayVec<Plane, { limits::PLANES }>,
    half_spaces: ArrayVec<HalfSpace, { limits::PLANES }>,
}

impl Polyhedron {
    /// The planes must be valid, and no more than `limits::PLANES`.
    pub fn new(planes: impl Iterator<Item = Plane>) -> Self {
        let planes: ArrayVec<_, _> = planes.collect();
        Self { half_spaces: planes.iter().map(|plane: &Plane| plane.half_space(0.0)).collect(), planes }
    }

    /// Sides may be infinite.
    pub fn sides_of(bounds: &Bounds) -> [Plane; 6] {
        std::array::from_fn(|side| {
            let (axis, (corner, sign)) =
                (DVec3::AXES[side / 2], [(bounds.min, -1.0), (bounds.max, 1.0)][side % 2]);
            let at = corner[side / 2].clamp(-2.0 * limits::COORDINATE, 2.0 * limits::COORDINATE);
            Plane { origin: axis * at, normal: axis * sign }
        })
    }
}

impl Zone for Polyhedron {
    fn outline(&self) -> (impl Region, f64) {
        (Convex(&self.half_spaces), 0.0)
    }

    fn holds_box(&self, bounds: &Bounds) -> bool {
        self.planes.iter().all(|plane| plane.is_over(bounds))
    }

    fn holds_triangle(&self, triangle: &Triangle) -> bool {
        triangle.0.into_iter().all(|corner| self.planes.iter().all(|plane| plane.side_of(corner).is_le()))
    }

    fn holds_part(&self, _: &Triangle, part: &TrianglePart<Plane>, _: &[Plane]) -> bool {
        part.corners().all(|corner| !self.planes.iter().any(|plane| corner.breaks(plane)))
    }

    fn meets(&self, triangle: &Triangle, clip: &[Plane]) -> bool {
        triangle.meets_polyhedron(self.planes.iter().chain(clip))
    }
}

/// The selected elements, in rising order.
pub fn select(view: &View, zone: &impl Zone, mode: Mode, job: &Job) -> Result<Vec<ElementId>> {
    let mut elements = match mode {
        Mode::Crossing => crossing(view, zone, job)?,
        Mode::Window => with_a_body_within(view, zone, job)?,
    };
    job.sort_by(&mut elements, Ord::cmp)?;
    elements.dedup();
    if let (Mode::Window, Target::Scene(state)) = (mode, view.target) {
        let (mut whole, mut poll) = (Vec::new(), CancelPoll::new(job));
        'elements: for (model, element) in elements {
            let instances = || state.instances_of_element((model, element));
            if instances().nth(1).is_some() {
                for instance in instances().filter(|instance| view.filter.admits(&instance.placement)) {
                    if !holds_body((zone, view.clip_planes()), instance.body(), &instance.bounds, &mut poll)?
                    {
                        continue 'elements;
                    }
                }
            }
            whole.try_push((model, element))?;
        }
        return Ok(whole);
    }
    Ok(elements)
}

fn is_whole(bounds: &Bounds, clip: &[Plane]) -> bool {
    clip.iter().all(|plane| plane.is_over(bounds))
}

/// Whether one of the planes alone leaves nothing of a box.
fn is_clipped_away(bounds: &Bounds, clip: &[Plane]) -> bool {
    let lowest = |plane: &Plane| DVec3::select(plane.normal.cmplt(DVec3::ZERO), bounds.max, bounds.min);
    clip.iter().any(|plane| plane.side_of(lowest(plane)).is_gt())
}

/// Whether the zone holds all that the clip planes leave of a body.
fn holds_body(
    (zone, clip): (&impl Zone, &[Plane]),
    body: Body,
    bounds: &Bounds,
    poll: &mut CancelPoll,
) -> Result<bool> {
    poll.step()?;
    if bounds.is_empty() || zone.holds_box(bounds) || is_clipped_away(bounds, clip) {
        return Ok(true);
    }
    for triangle in body.shape.hittable() {
        poll.step()?;
        let triangle = body.triangle(triangle);
        let is_held = TrianglePart::new(&triangle, clip).is_none_or(|part| {
            zone.holds_triangle(&triangle) || (!part.is_whole() && zone.holds_part(&triangle, &part, clip))
        });
        if !is_held {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_any_left(body: Body, bounds: &Bounds, clip: &[Plane], poll: &mut CancelPoll) -> Result<bool> {
    if is_whole(bounds, clip) {
        return Ok(true);
    }
    for triangle in body.shape.hittable() {
        poll.step()?;
        if body.triangle(triangle).meets_polyhedron(clip) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn with_a_body_within(view: &View, zone: &impl Zone, job: &Job) -> Result<Vec<ElementId>> {
    let ((region, reach), mut elements, mut poll) = (zone.outline(), Vec::new(), CancelPoll::new(job));
    let clip = view.clip_planes();
    view.bodies((&region, reach), job, |body, bounds, _| {
        let is_within = !is_clipped_away(&bounds, clip)
            && holds_body((zone, clip), body, &bounds, &mut poll)?
            && is_any_left(body, &bounds, clip, &mut poll)?;
        if is_within { elements.try_push(body.placement.element_id()) } else { Ok(()) }
    })?;
    Ok(elements)
}

fn crossing(view: &View, zone: &impl Zone, job: &Job) -> Result<Vec<ElementId>> {
    let ((region, reach), mut elements, clip) = (zone.outline(), Vec::new(), view.clip_planes());
    // The instances that only a tree can settle, and those trees, each with how many of them it holds.
    let (mut unsettled, mut blases) = (HashSet::new(), Vec::<(Blas, usize)>::new());
    view.bodies((&region, reach), job, |body, bounds, blas| {
        let mut first_few = (0..body.shape.count().min(FEW_TRIANGLES) as u32)
            .filter(|&triangle| body.shape.parts().admit(triangle));
        if is_clipped_away(&bounds, clip) {
            return Ok(());
        } else if (zone.holds_box(&bounds) && is_whole(&bounds, clip))
            || first_few.any(|triangle| zone.meets(&body.triangle(triangle), clip))
        {
            return elements.try_push(body.placement.element_id());
        } else if body.shape.count() > FEW_TRIANGLES {
            unsettled.make_room(1)?;
            unsettled.insert(body.placement.instance);
            match blases.last_mut().filter(|(last, _)| std::ptr::eq(last.frame, blas.frame)) {
                Some((_, count)) => *count += 1,
                None => blases.try_push((blas, 1))?,
            }
        }
        Ok(())
    })?;
    for (blas, mut count) in blases {
        view.triangles_in(&blas, (&region, reach), job, |body, triangle, _| {
            if unsettled.contains(&body.placement.instance) && zone.meets(&body.triangle(triangle), clip) {
                unsettled.remove(&body.placement.instance);
                elements.try_push(body.placement.element_id())?;
                count = count.saturating_sub(1);
            }
            Ok(count > 0)
        })?;
    }
    Ok(elements)
}
