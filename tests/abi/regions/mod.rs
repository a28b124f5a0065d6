//! Selection, picking, sections and spans.

mod batches;
mod integers;
mod pick;
mod real_scenes;
mod section;
mod select;
mod snap;
mod spans;
mod voxels;

use std::fmt::Debug;

use glam::{DMat3, DVec3};
use plumbray_kit::api::*;

use crate::support::random::{Draw, Rng};
use crate::support::world::World;
use crate::support::{KERNELS, TREES};

const MAP: DVec3 = DVec3::new(2_600_000.0, 1_200_000.0, 400.0);

fn vector(value: plumb_vec3) -> DVec3 {
    array(value).into()
}

/// As drawn, or turned at map coordinates.
fn any_site(rng: &mut Rng) -> (DMat3, DVec3) {
    if rng.bool() { (DMat3::IDENTITY, DVec3::ZERO) } else { (rng.rotation(), MAP) }
}

/// The one answer that every tree kind and kernel gives. `ask` leaves out instance ids, which differ.
fn on_every_tree<T: PartialEq + Debug>(rng: &mut Rng, world: &World, ask: impl Fn(&Scene, &Query) -> T) -> T {
    let mut answers = Vec::new();
    for tree in TREES {
        let scene =
            world.build(&Build { max_leaf_triangles: rng.pick(&[0, 1, 13]), ..Build::tree(tree) }).scene;
        answers.extend(KERNELS.map(|kernel| ask(&scene, &Query { kernel, ..Query::default() })));
    }
    answers
        .iter()
        .enumerate()
        .for_each(|(number, answer)| assert_eq!(*answer, answers[0], "set-up {number}"));
    answers.swap_remove(0)
}

fn nameless(hit: plumb_hit) -> plumb_hit {
    plumb_hit { instance: 0, ..hit }
}
