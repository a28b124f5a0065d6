//! The widest ball inside both instances that rests on a facet where their surfaces agree. It finds solids
//! that coincide face on face, where no point of either surface is inside the other.

use super::Deepest;
use crate::error::{Result, ended, going_on};
use crate::query::clash::Witness;
use crate::query::clash::facet::Facet;
use crate::query::clash::piece::Piece;
use crate::query::clash::skin::Skin;
use crate::work::Work;
use glam::DVec3;

/// A ball may poke out by this share of its radius; what counts is the part that does not.
const LEEWAY: f64 = 1.0 / 512.0;
/// A ball is grown to within this factor.
const CLOSE_ENOUGH: f64 = 1.02;

pub(super) fn search(own: &Skin, other: &Skin, deepest: &mut Deepest, work: &Work) -> Result<()> {
    let region = own.hull.box_of_hull(&other.hull);
    ended(
        own.meeting(&region, deepest.gauge.noise, |facet| {
            going_on(rest_on(facet, [own, other], deepest, work))
        }),
    )
}

fn rest_on(facet: &Facet, skins: [&Skin; 2], deepest: &mut Deepest, work: &Work) -> Result<()> {
    if deepest.is_final() || !facet.has_area() {
        return Ok(());
    }
    work.poll()?;
    let Some(piece) = skins[1].hull.clip(Piece::of(facet), -deepest.gauge.noise) else { return Ok(()) };
    let base = piece.centre();
    for up in [-facet.normal, facet.normal] {
        let rounding = deepest.gauge.rounding();
        let (mut fitting, mut too_wide) = (deepest.bar() / 2.0 + rounding, deepest.ceiling / 2.0);
        let mut fits = |radius: f64| -> Result<bool> {
            let centre = base + up * radius;
            let room = room_at(centre, [radius * (1.0 - LEEWAY) - rounding, radius], skins, work)?;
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
