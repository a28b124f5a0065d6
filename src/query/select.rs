//! The elements that meet a convex region, or lie wholly within it.

use super::{Target, View};
use crate::error::Result;
use crate::exact::{Bounds, Plane, Sphere, Triangle};
use crate::limits;
use crate::memory::{MakeRoom, TryPush};
use crate::mesh::{Body, ElementId, Surface};
use crate::pace::Pace;
use crate::scene::Patch;
use crate::tree::{Ball, Convex, HalfSpace, Region, TriangleSource};
use crate::work::Work;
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

/// A convex region with its surface. Every answer is exact.
pub trait Zone {
    /// What a scan for it takes: a region and a reach.
    fn outline(&self) -> (impl Region, f64);
    fn holds(&self, point: DVec3) -> bool;
    fn holds_box(&self, bounds: &Bounds) -> bool;
    fn meets(&self, triangle: &Triangle) -> bool;
}

impl Zone for Sphere {
    fn outline(&self) -> (impl Region, f64) {
        (Ball(self.centre), self.radius)
    }

    fn holds(&self, point: DVec3) -> bool {
        Sphere::holds(self, point)
    }

    fn holds_box(&self, bounds: &Bounds) -> bool {
        bounds.corners().into_iter().all(|corner| self.holds(corner))
    }

    fn meets(&self, triangle: &Triangle) -> bool {
        Sphere::meets(self, triangle)
    }
}

/// The points that are above none of its planes.
pub struct Polyhedron {
    planes: ArrayVec<Plane, { limits::PLANES }>,
    half_spaces: ArrayVec<HalfSpace, { limits::PLANES }>,
}

impl Polyhedron {
    /// The planes have no fault, and are within the limit.
    pub fn new(planes: impl Iterator<Item = Plane>) -> Self {
        let planes: ArrayVec<_, _> = planes.collect();
        Self { half_spaces: planes.iter().map(|plane: &Plane| plane.half_space(0.0)).collect(), planes }
    }

    /// Sides may be infinite.
    pub fn of_box(bounds: &Bounds) -> Self {
        let sides = DVec3::AXES.into_iter().enumerate().flat_map(|(i, axis)| {
            [(bounds.min[i], -axis), (bounds.max[i], axis)].map(|(at, normal)| Plane {
                origin: axis * at.clamp(-2.0 * limits::COORDINATE, 2.0 * limits::COORDINATE),
                normal,
            })
        });
        Self::new(sides)
    }
}

impl Zone for Polyhedron {
    fn outline(&self) -> (impl Region, f64) {
        (Convex(&self.half_spaces), 0.0)
    }

    fn holds(&self, point: DVec3) -> bool {
        self.planes.iter().all(|plane| plane.side_of(point).is_le())
    }

    fn holds_box(&self, bounds: &Bounds) -> bool {
        self.planes.iter().all(|plane| plane.is_over(bounds))
    }

    fn meets(&self, triangle: &Triangle) -> bool {
        triangle.meets_polyhedron(&self.planes)
    }
}

/// The selected elements, in rising order.
pub fn select(view: &View, zone: &impl Zone, mode: Mode, work: &Work) -> Result<Vec<ElementId>> {
    let mut elements = match mode {
        Mode::Crossing => crossing(view, zone, work)?,
        Mode::Window => with_a_body_within(view, zone, work)?,
    };
    work.sort_by(&mut elements, Ord::cmp)?;
    elements.dedup();
    if let (Mode::Window, Target::Scene(state)) = (mode, view.target) {
        let (mut whole, mut pace) = (Vec::new(), Pace::new(work));
        'elements: for (model, element) in elements {
            let instances = || state.instances_of(model, Some(element));
            if instances().nth(1).is_some() {
                for instance in instances().filter(|instance| view.admission.admits(&instance.placement)) {
                    if !holds_body(zone, instance.body(), &instance.bounds, &mut pace)? {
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

fn holds_body(zone: &impl Zone, body: Body, bounds: &Bounds, pace: &mut Pace) -> Result<bool> {
    pace.step()?;
    if bounds.is_empty() || zone.holds_box(bounds) {
        return Ok(true);
    }
    for triangle in body.shape.hittable() {
        pace.step()?;
        if !body.triangle(triangle).0.into_iter().all(|corner| zone.holds(corner)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn with_a_body_within(view: &View, zone: &impl Zone, work: &Work) -> Result<Vec<ElementId>> {
    let ((region, reach), mut elements, mut pace) = (zone.outline(), Vec::new(), Pace::new(work));
    view.bodies((&region, reach), work, |body, bounds, _| {
        match holds_body(zone, body, &bounds, &mut pace)? {
            true => elements.try_push(body.placement.element_id()),
            false => Ok(()),
        }
    })?;
    Ok(elements)
}

fn crossing(view: &View, zone: &impl Zone, work: &Work) -> Result<Vec<ElementId>> {
    let ((region, reach), mut elements) = (zone.outline(), Vec::new());
    // The instances that only a tree can settle, and those trees, each with how many of them it holds.
    let (mut unsettled, mut patches) = (HashSet::new(), Vec::<(Patch, usize)>::new());
    view.bodies((&region, reach), work, |body, bounds, patch| {
        let mut first_few = (0..body.shape.count().min(FEW_TRIANGLES) as u32)
            .filter(|&triangle| body.shape.parts().admit(triangle));
        if zone.holds_box(&bounds) || first_few.any(|triangle| zone.meets(&body.triangle(triangle))) {
            return elements.try_push(body.placement.element_id());
        } else if body.shape.count() > FEW_TRIANGLES {
            unsettled.make_room(1)?;
            unsettled.insert(body.placement.instance);
            match patches.last_mut().filter(|(last, _)| std::ptr::eq(last.frame, patch.frame)) {
                Some((_, count)) => *count += 1,
                None => patches.try_push((patch, 1))?,
            }
        }
        Ok(())
    })?;
    for (patch, mut count) in patches {
        view.within(&patch, (&region, reach), work, |body, triangle| {
            if unsettled.contains(&body.placement.instance) && zone.meets(&body.triangle(triangle)) {
                unsettled.remove(&body.placement.instance);
                elements.try_push(body.placement.element_id())?;
                count = count.saturating_sub(1);
            }
            Ok(count > 0)
        })?;
    }
    Ok(elements)
}
