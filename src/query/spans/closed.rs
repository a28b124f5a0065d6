//! Exact spans in closed meshes. A stretch is inside an element if the lines infinitely close beside it
//! all are, whichever way they lie from it: so not along a face or an edge, but along the joint of two solids.

use super::{End, Mark, Span, Spans};
use crate::error::Result;
use crate::exact::{Ray, Sectors, Triangle, Wedge};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Closure, Surface};
use crate::pace::Pace;
use crate::query::Sides;
use crate::query::ray::Crossing;
use crate::work::Work;
use std::cmp::Ordering;

pub(super) struct Passage<'a> {
    crossing: Crossing<Body<'a>>,
    is_front: bool,
    by_parity: bool,
    /// Numbers its body among those of its element.
    solid: u32,
    wedge: Wedge,
    /// Whether the next passage of the element is at another point.
    is_last_here: bool,
    /// Whether the stretch that follows is inside in every sector so far.
    leads_inside: bool,
}

pub(super) type Passages<'a> = Scratch<Passage<'a>, 128>;

pub(super) fn add_passages<'a>(
    ray: &Ray,
    surface: Body<'a>,
    closure: Closure,
    triangles: &[u32],
    passages: &mut Passages<'a>,
    work: &Work,
) -> Result<()> {
    let mut pace = Pace::new(work);
    for &triangle in triangles {
        pace.step()?;
        let corners = surface.triangle(triangle);
        if corners.is_pierced_by(ray) {
            let crossing = Crossing { t: corners.parameter(ray), surface, triangle };
            passages.try_push(Passage {
                crossing,
                is_front: crossing.sides(ray, &corners).front,
                by_parity: closure == Closure::Unoriented,
                solid: 0,
                wedge: Wedge::default(),
                is_last_here: true,
                leads_inside: true,
            })?;
        }
    }
    Ok(())
}

pub(super) fn spans<'a>(
    ray: &Ray,
    passages: &mut [Passage<'a>],
    spans: &mut Spans<'a>,
    work: &Work,
) -> Result<()> {
    let rank = |passage: &Passage| passage.crossing.surface.placement.rank();
    let element = |passage: &Passage| passage.crossing.surface.placement.element_id();
    let mut pace = Pace::new(work);
    work.sort_by_key(passages, rank)?;
    for passages in passages.chunk_by_mut(|a, b| element(a) == element(b)) {
        let mut windings = Scratch::<i32, 16>::new();
        for of_body in passages.chunk_by_mut(|a, b| rank(a) == rank(b)) {
            of_body.iter_mut().for_each(|passage| passage.solid = windings.len() as u32);
            windings.try_push(0)?;
        }
        let sectors = Sectors::new(ray, passages.iter().map(|passage| passage.crossing.corners()), work)?;
        work.sort_by(passages, |a, b| by_point(ray, a, b).then_with(|| a.crossing.order(&b.crossing)))?;
        for at in 0..passages.len() {
            pace.step()?;
            passages[at].wedge = sectors.wedge(&passages[at].crossing.corners());
            passages[at].is_last_here =
                passages.get(at + 1).is_none_or(|next| by_point(ray, &passages[at], next).is_ne());
        }
        for sector in 0..sectors.count() {
            pace.count(4 * passages.len())?;
            follow(passages, &mut windings, |wedge| sectors.is_within(sector, wedge));
        }
        report(passages, spans)?;
    }
    Ok(())
}

fn by_point(ray: &Ray, a: &Passage, b: &Passage) -> Ordering {
    let (a, b) = (&a.crossing, &b.crossing);
    Triangle::compare_crossings(ray, (a.t, || a.corners()), (b.t, || b.corners()))
}

/// Goes along one line beside the ray. It leaves every solid that it enters, so the windings end at zero.
fn follow(passages: &mut [Passage], windings: &mut [i32], crosses: impl Fn(&Wedge) -> bool) {
    let mut solids_around = 0;
    for passage in passages {
        if crosses(&passage.wedge) {
            let winding = &mut windings[passage.solid as usize];
            solids_around -= i32::from(*winding != 0);
            *winding = match (passage.by_parity, passage.is_front) {
                (true, _) => *winding ^ 1,
                (_, true) => *winding + 1,
                (_, false) => *winding - 1,
            };
            solids_around += i32::from(*winding != 0);
        }
        passage.leads_inside &= solids_around > 0;
    }
}

fn report<'a>(passages: &[Passage<'a>], spans: &mut Spans<'a>) -> Result<()> {
    let mut entry = None;
    for here in passages.split_inclusive(|passage| passage.is_last_here) {
        let Crossing { t, surface, triangle } = here[0].crossing;
        let own = here.iter().filter(|passage| passage.solid == here[0].solid);
        let sides = own.fold(Sides::default(), |sides, passage| sides.union(Sides::one(passage.is_front)));
        let end = End { t, mark: Mark::Crossing(surface, triangle, sides) };
        if here[here.len() - 1].leads_inside {
            entry.get_or_insert(end);
        } else if let Some(entry) = entry.take() {
            spans.try_push(Span::of(surface, entry, end))?;
        }
    }
    Ok(())
}
