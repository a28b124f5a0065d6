//! The widest ball inside both instances that rests on a facet where their surfaces agree. It finds solids
//! that coincide face on face, where no point of either surface is inside the other.

use super::Deepest;
use crate::error::{Result, ended, going_on};
use crate::measure::Polygon;
use crate::query::clash::Witness;
use crate::query::clash::skin::Skin;
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::Continue;

/// A ball may poke out by this share of its radius; what counts is the part that does not.
const POKE: f64 = 1.0 / 512.0;
/// A ball is grown to within this factor.
const CLOSE_ENOUGH: f64 = 1.02;

/// Surfaces agree where they are within `leeway` of each other.
pub(super) fn search(skins: [&Skin; 2], leeway: f64, deepest: &mut Deepest, work: &Work) -> Result<()> {
    let noise = deepest.gauge.noise;
    deepest.both_ways(|own, deepest| {
        let (own, other) = (skins[own], skins[1 - own]);
        ended(own.meeting(&own.hull.box_of_hull(&other.hull), noise, |_, facet| {
            going_on(work.poll())?;
            if !deepest.is_final()
                && facet.has_area()
                && let Some(base) =
                    other.hull.clip(Polygon::of(&facet.corners), -noise).map(|piece| piece.centre())
                && other.foot(base, leeway).is_some()
            {
                going_on(rest_on(base, facet.normal, [own, other], deepest, work))?;
            }
            Continue(())
        }))
    })
}

fn rest_on(base: DVec3, normal: DVec3, skins: [&Skin; 2], deepest: &mut Deepest, work: &Work) -> Result<()> {
    for up in [-normal, normal] {
        let rounding = deepest.gauge.rounding();
        let (mut fitting, mut too_wide) = (deepest.bar() / 2.0 + rounding, deepest.ceiling / 2.0);
        let mut fits = |radius: f64| -> Result<bool> {
            let centre = base + up * radius;
            let room = room_at(centre, [radius * (1.0 - POKE) - rounding, radius], skins, work)?;
            let across =
                |room: f64| Witness { length: 2.0 * room, points: [centre + up * room, centre - up * room] };
            Ok(room.map(|room| deepest.raise(across(room))).is_some())
        };
        if fits(fitting)? && !fits(too_wide)? {
            // Halving the range of exponents takes few steps, even from the noise up.
            while fitting * CLOSE_ENOUGH < too_wide {
                let radius = fitting.sqrt() * too_wide.sqrt();
                *(if fits(radius)? { &mut fitting } else { &mut too_wide }) = radius;
            }
        }
    }
    Ok(())
}

/// The radius, between these two, of a ball that is inside both.
fn room_at(
    centre: DVec3,
    [least, most]: [f64; 2],
    [own, other]: [&Skin; 2],
    work: &Work,
) -> Result<Option<f64>> {
    let fits_hull = |skin: &Skin| skin.hull.bounds.grown(-least).contains(&skin.hull.box_of(&[centre]));
    if !fits_hull(other) || !fits_hull(own) {
        return Ok(None);
    }
    let mut room = most;
    for skin in [other, own] {
        room = skin.foot(centre, room).map_or(room, |foot| foot.distance);
        if room < least {
            return Ok(None);
        }
    }
    Ok((other.contains(centre, work)? && own.contains(centre, work)?).then_some(room))
}
