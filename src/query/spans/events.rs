//! Sweeps along a ray's crossings of closed shells to find its spans exactly. An interval is inside an
//! element if all lines infinitely close beside it are: so not along a face or an edge, but along the joint
//! of two solids.

use super::span::{End, Span, Spans};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Ray, Sectors, Triangle, Wedge};
use crate::job::Job;
use crate::measure::rounding_of;
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Material, Surface, Windings};
use crate::query::Sides;
use crate::query::ray::Crossing;
use std::cmp::Ordering;

/// A crossing of a material's boundary.
pub(super) struct Event<'a> {
    /// The crossing, on the material's boundary: the repaired shape if there is one.
    crossing: Crossing<Body<'a>>,
    given: Body<'a>,
    material: &'a Material,
    shell: u32,
    is_front: bool,
    is_entry: bool,
    /// The body's index among those of its element.
    body: u32,
    wedge: Wedge,
    /// Whether the next event of the element is at another point.
    is_last_here: bool,
    /// Whether the stretch that follows is inside in every sector so far.
    leads_inside: bool,
}

pub(super) type Events<'a> = Scratch<Event<'a>, 128>;

impl<'a> Event<'a> {
    /// None for a triangle that is in no shell.
    pub(super) fn new(
        ray: &Ray,
        crossing: Crossing<Body<'a>>,
        given: Body<'a>,
        material: &'a Material,
    ) -> Option<Self> {
        let (shell, faces_in) = material.role(crossing.triangle).shell()?;
        let is_front = crossing.sides(ray, &crossing.corners()).front;
        let (wedge, is_entry) = (Wedge::default(), is_front != faces_in);
        Some(Self {
            crossing,
            given,
            material,
            shell,
            is_front,
            is_entry,
            body: 0,
            wedge,
            is_last_here: true,
            leads_inside: true,
        })
    }

    /// The most, in `t`, by which rounding may have separated the triangle from another in the same plane.
    fn rounding_gap(&self, ray: &Ray) -> f64 {
        let corners = self.crossing.corners();
        4.0 * rounding_of(&corners.bounds()) / corners.normal().dot(ray.direction).abs()
    }
}

/// `events` must hold every crossing of its bodies from where the line enters them. Duplicates are allowed.
pub(super) fn spans<'a>(ray: &Ray, events: &mut Events<'a>, spans: &mut Spans<'a>, job: &Job) -> Result<()> {
    let rank = |event: &Event| event.given.placement.rank();
    let element = |event: &Event| event.given.placement.element_id();
    let mut poll = CancelPoll::new(job);
    job.sort_by_key(events, |event| (rank(event), event.crossing.triangle))?;
    events.dedup_by_key(|event| (rank(event), event.crossing.triangle));
    for events in events.chunk_by_mut(|a, b| element(a) == element(b)) {
        let mut bodies = Scratch::<(Windings, bool), 4>::new();
        for of_body in events.chunk_by_mut(|a, b| rank(a) == rank(b)) {
            of_body.iter_mut().for_each(|event| event.body = bodies.len() as u32);
            bodies.try_push(Default::default())?;
        }
        let sectors = Sectors::new(ray, events.iter().map(|event| event.crossing.corners()), job)?;
        job.sort_by(events, |a, b| by_point(ray, a, b).then_with(|| a.crossing.order(&b.crossing)))?;
        for at in 0..events.len() {
            poll.step()?;
            events[at].wedge = sectors.wedge(&events[at].crossing.corners());
            events[at].is_last_here =
                events.get(at + 1).is_none_or(|next| by_point(ray, &events[at], next).is_ne());
        }
        for sector in 0..sectors.count() {
            sweep(events, &mut bodies, |wedge| sectors.is_within(sector, wedge), &mut poll)?;
        }
        report(ray, events, spans)?;
    }
    Ok(())
}

fn by_point(ray: &Ray, a: &Event, b: &Event) -> Ordering {
    let (a, b) = (&a.crossing, &b.crossing);
    Triangle::compare_crossings(ray, (a.t, || a.corners()), (b.t, || b.corners()))
}

/// Sweeps one line beside the ray. Each body has its windings, and whether they put the line inside.
fn sweep(
    events: &mut [Event],
    bodies: &mut [(Windings, bool)],
    crosses: impl Fn(&Wedge) -> bool,
    poll: &mut CancelPoll,
) -> Result<()> {
    bodies.fill_with(Default::default);
    let mut bodies_around = 0;
    for event in events {
        poll.count(16)?;
        if crosses(&event.wedge) {
            let (windings, is_inside) = &mut bodies[event.body as usize];
            windings.add(event.shell, if event.is_entry { 1 } else { -1 })?;
            bodies_around -= i32::from(*is_inside);
            *is_inside = event.material.solid_within(windings.shells()).is_some();
            bodies_around += i32::from(*is_inside);
        }
        event.leads_inside &= bodies_around > 0;
    }
    Ok(())
}

fn report<'a>(ray: &Ray, events: &[Event<'a>], spans: &mut Spans<'a>) -> Result<()> {
    let (mut entry, element) = (None, events[0].given.placement.element_id());
    for here in events.split_inclusive(|event| event.is_last_here) {
        let ends = here.iter().map(|event| {
            let Event { crossing, given, material, .. } = *event;
            let own = here.iter().filter(|other| other.body == event.body);
            let sides = || own.fold(Sides::default(), |sides, event| sides.union(Sides::one(event.is_front)));
            match material.source(crossing.triangle) {
                None => End::open(crossing.t),
                Some(source)
                    if material.repaired().is_none() || given.triangle(source).0 == crossing.corners().0 =>
                {
                    End::crossing(crossing.t, given, source, sides())
                }
                Some(source) => End::near(crossing.t, given, source),
            }
        });
        let end = ends.clone().find(End::is_on_a_triangle).unwrap_or(End::open(here[0].crossing.t));
        if here[here.len() - 1].leads_inside {
            entry.get_or_insert(end);
        } else if let Some(entry) = entry.take() {
            // Two caps that are meant to cancel, as at the end of a hollow pipe, may be separated by
            // rounding.
            let is_rounding_gap = !entry.is_on_a_triangle()
                && !end.is_on_a_triangle()
                && end.t - entry.t <= here[0].rounding_gap(ray);
            if !is_rounding_gap {
                spans.try_push(Span { element, entry, exit: end })?;
            }
        }
    }
    entry
        .into_iter()
        .try_for_each(|entry| spans.try_push(Span { element, entry, exit: End::open(f64::INFINITY) }))
}
