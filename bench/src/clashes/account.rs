//! Sorts every pair that the peer or we list into classes. Where we differ, the peer itself or another kind
//! of query has to confirm the reason, or the pair is unexplained.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};
use glam::DVec3;
use plumbray_kit::api::*;
use plumbray_kit::models::Model;

use super::Options;
use super::beside::{Collider, split_of};

/// Our distances for the pairs of each class.
pub fn account<C: Collider>(model: &Model, options: &Options) -> Result<BTreeMap<&'static str, Vec<f64>>> {
    let (Built { scene, meshes, .. }, mut peer) = (options.build(model)?, C::build(model, C::VOLUMES[0])?);
    let elements = model.instances.iter().map(|placed| (placed.tags.model, placed.tags.element));
    let numbers: HashMap<_, _> = elements.zip(0..).collect();
    ensure!(numbers.len() == model.instances.len(), "an element has several instances");
    let number = |element: plumb_element| numbers[&(element.model, element.element)];
    let clashes = options.clashes(model, &scene, PLUMB_CLASH_HARD | PLUMB_CLASH_TOUCH)?;
    let ours: HashMap<_, _> =
        clashes.iter().map(|clash| ([number(clash.a), number(clash.b)], clash)).collect();
    let theirs = BTreeSet::from_iter(peer.colliding(split_of(model)));

    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for &pair in BTreeSet::from_iter(theirs.iter().chain(ours.keys())) {
        let Some(clash) = ours.get(&pair) else {
            classes.entry("UNEXPLAINED: FCL collides across a gap").or_default().push(f64::NAN);
            continue;
        };
        let nudges = (0..27).map(|i| DVec3::new((i % 3) as f64, (i / 3 % 3) as f64, (i / 9) as f64) - 1.0);
        let mut moves =
            nudges.filter_map(DVec3::try_normalize).map(|direction| direction * options.tolerance);
        let class = match (clash.kinds & PLUMB_CLASH_HARD != 0, theirs.contains(&pair)) {
            (true, true) => "Agreed: hard, and FCL collides",
            (true, false) if is_buried(&scene, clash)? => "Only we: one is buried, as a ray's hits confirm",
            (true, false) => "UNEXPLAINED: hard, but not buried, and FCL does not collide",
            (_, collides) if let Some(host) = too_deep_in(model, &scene, pair, options.tolerance)? => {
                let is_open = meshes[model.instances[host].shape].info()?.flags & PLUMB_INFO_CLOSED == 0;
                match collides && is_open && moves.any(|by| !peer.collide_after(pair, by)) {
                    true => "Only FCL: a face in an open mesh's opening; a move of the tolerance frees them",
                    false => "UNEXPLAINED: touching, but a point is deeper",
                }
            }
            (false, false) => "Agreed: touching, and FCL does not collide",
            _ if clash.distance > 0.0 => "UNEXPLAINED: FCL collides across a gap",
            _ => match (clash.distance == 0.0, moves.any(|by| !peer.collide_after(pair, by))) {
                (true, true) => "Only FCL: flush faces; a move of the tolerance frees them",
                (true, false) => "Only FCL: flush faces; 26 such moves fail, but no point is too deep",
                (false, true) => "Only FCL: shallow overlap; a move of the tolerance frees them",
                (false, false) => "Only FCL: shallow overlap; 26 such moves fail, but no point is too deep",
            },
        };
        classes.entry(class).or_default().push(clash.distance);
    }
    Ok(classes)
}

/// The one, if either, in which one of 45 points on each of the other's triangles lies over `depth` deep.
fn too_deep_in(model: &Model, scene: &Scene, [a, b]: [usize; 2], depth: f64) -> Result<Option<usize>> {
    for pair in [[a, b], [b, a]] {
        let [guest, host] = pair.map(|number| &model.instances[number]);
        let (shape, host) = (&model.shapes[guest.shape], [element(host.tags.model, host.tags.element)]);
        let grid = (0..=8).flat_map(|i| (0..=8 - i).map(move |j| [i, j].map(|step| f64::from(step) / 8.0)));
        let on_each = |[u, v]: [f64; 2]| {
            let corners = (0..shape.triangles.len()).map(|triangle| shape.corners(triangle));
            corners.map(move |[a, b, c]| vec3(guest.place((a + (b - a) * u + (c - a) * v).into())))
        };
        let query =
            Query { filter: Some(&Filter::new(PLUMB_FILTER_ONLY_ELEMENTS, &[], &host)), ..Query::default() };
        let points = Vec::from_iter(grid.flat_map(on_each));
        let inside = scene.contains(&points, PLUMB_INSIDE_AUTO, &query)?.0;
        let points = Vec::from_iter(
            points.into_iter().zip(inside).filter_map(|(at, is)| (is == PLUMB_ANSWER_YES).then_some(at)),
        );
        if scene.closest_point(&points, f64::INFINITY, &query)?.iter().any(|hit| hit.t > depth) {
            return Ok(Some(pair[1]));
        }
    }
    Ok(None)
}

/// Whether a ray from one element's point leaves the other more often than it enters it.
fn is_buried(scene: &Scene, clash: &plumb_clash) -> Result<bool> {
    for (point, host) in [(clash.point_a, [clash.b]), (clash.point_b, [clash.a])] {
        let query =
            Query { filter: Some(&Filter::new(PLUMB_FILTER_ONLY_ELEMENTS, &[], &host)), ..Query::default() };
        let hits = scene.raycast_all(&[ray(array(point), [0.31, 0.47, 0.83])], &query)?.items;
        let count = |side: u32| hits.iter().filter(|hit| hit.flags & side != 0).count();
        if count(PLUMB_HIT_BACK) != count(PLUMB_HIT_FRONT) && hits[0].t * 1.01 >= -clash.distance {
            return Ok(true);
        }
    }
    Ok(false)
}
