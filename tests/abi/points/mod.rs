//! Inside, nearest, signed distance, drape and visibility.

mod batches;
mod cases;
mod inside;
mod nearest;
mod on_surfaces;
mod open;
mod oracle;
mod rays;

use glam::DVec3;
use plumbray_kit::api::*;

use crate::support::aim::{size, spot};
use crate::support::random::{Draw, Rng, Site};
use crate::support::shapes::Shape;
use crate::support::world::{Facet, World};
use crate::support::{KERNELS, tags};

const RULES: [u32; 3] = [PLUMB_INSIDE_AUTO, PLUMB_INSIDE_PARITY, PLUMB_INSIDE_WINDING];
const NO_ELEMENT: plumb_element = plumb_element { element: 0, model: 0, flags: PLUMB_ELEMENT_NONE };

fn queries() -> [Query<'static>; 2] {
    KERNELS.map(|kernel| Query { kernel, ..Query::default() })
}

fn answer(target: &impl Target, point: impl Into<[f64; 3]>, rule: u32) -> u8 {
    target.contains(&[vec3(point)], rule, &Query::default()).unwrap().0[0]
}

/// On the surface, an ulp off it, lined up with corners and edges, or anywhere near.
fn hard_point(rng: &mut Rng, facets: &[Facet]) -> plumb_vec3 {
    let [corners, others] = [(); 2].map(|()| facets[rng.usize(..facets.len())].corners);
    let (here, there, size) = (spot(rng, corners), spot(rng, others), size(corners));
    let axis = rng.pick(&DVec3::AXES);
    vec3(match rng.u32(..7) {
        0 => here,
        1 => here + axis * rng.sign() * size * rng.pick(&[0.125, 0.5, 1e-7]),
        2 => DVec3::select(axis.cmpeq(DVec3::ONE), there, here),
        3 => here.midpoint(there),
        4 => here + rng.point() * size * 10f64.powi(rng.i32(-15..0)),
        _ => here.lerp(there, rng.f64()) + rng.point() * size * 0.3,
    })
}

/// A few overlapping instances of a few shapes, under any transform.
fn random_world(rng: &mut Rng, make: impl Fn(&mut Rng) -> Shape) -> World {
    let site = Site::random(rng);
    let mut world = World { shapes: vec![make(rng), make(rng)], ..World::default() };
    for _ in 0..rng.usize(1..6) {
        let tags = tags(rng.u32(..2), rng.pick(&[0, 1, 2, u64::MAX]), rng.i64(..2).rem_euclid(2));
        let transform = match world.placed.last() {
            Some(last) if rng.one_in(4) => last.transform,
            _ => site.place(rng.distortion(), rng.lattice_point(1.0) * 0.5),
        };
        world.place(rng.usize(..2), tags, transform);
    }
    world
}

/// The world's scene with its instances in order, either loaded at once or added between queries, which
/// leaves them in their meshes' own trees.
fn scene_of(rng: &mut Rng, world: &World, build: &Build) -> (Scene, Vec<plumb_instance>) {
    let (scene, is_edited) = (Scene::new(build).unwrap(), rng.bool());
    let meshes: Vec<_> = world.shapes.iter().map(|shape| shape.build(build)).collect();
    let struck = scene.add(&meshes[0], tags(0, 0, 0), &world.placed[0].transform).unwrap();
    let instances = world.placed.iter().map(|placed| {
        if is_edited {
            answer(&scene, [0.0; 3], PLUMB_INSIDE_AUTO);
        }
        scene.add(&meshes[placed.shape], placed.tags, &placed.transform).unwrap()
    });
    let instances = instances.collect();
    answer(&scene, [0.0; 3], PLUMB_INSIDE_AUTO);
    scene.remove(struck).unwrap();
    (scene, instances)
}
