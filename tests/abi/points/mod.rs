//! Inside, nearest, signed distance, drape and visibility.

mod batches;
mod cases;
mod inside;
mod nearest;
mod on_surfaces;
mod open;
mod rays;

use glam::DVec3;
use plumbray::*;
use plumbray_kit::aim::{size, spot};
use plumbray_kit::models::{Model, Shape};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::random::{Draw, Rng, Site};

use crate::support::{KERNELS, tags};

const RULES: [InsideRule; 3] = [InsideRule::Auto, InsideRule::Parity, InsideRule::Winding];

fn queries() -> [QueryOptions<'static>; 2] {
    KERNELS.map(|kernel| QueryOptions { kernel, ..QueryOptions::default() })
}

fn answer(target: &Target, point: impl Into<DVec3>, rule: InsideRule) -> Answer {
    target.contains(&[point.into()], rule, &QueryOptions::default()).unwrap().0[0]
}

/// On the surface, an ulp off it, lined up with corners and edges, or anywhere near.
fn hard_point(rng: &mut Rng, facets: &[Facet]) -> DVec3 {
    let [corners, others] = [(); 2].map(|()| facets[rng.usize(..facets.len())].corners);
    let (here, there, size) = (spot(rng, corners), spot(rng, others), size(corners));
    let axis = rng.pick(&DVec3::AXES);
    match rng.u32(..7) {
        0 => here,
        1 => here + axis * rng.sign() * size * rng.pick(&[0.125, 0.5, 1e-7]),
        2 => DVec3::select(axis.cmpeq(DVec3::ONE), there, here),
        3 => here.midpoint(there),
        4 => here + rng.point() * size * 10f64.powi(rng.i32(-15..0)),
        _ => here.lerp(there, rng.f64()) + rng.point() * size * 0.3,
    }
}

/// A few overlapping instances of a few shapes, under any transform.
fn random_world(rng: &mut Rng, make: impl Fn(&mut Rng) -> Shape) -> Model {
    let site = Site::random(rng);
    let mut world = Model { shapes: vec![make(rng), make(rng)], ..Model::default() };
    for _ in 0..rng.usize(1..6) {
        let tags = tags(rng.u32(..2), rng.pick(&[0, 1, 2, u64::MAX]), rng.i64(..2).rem_euclid(2));
        let transform = match world.instances.last() {
            Some(last) if rng.one_in(4) => last.transform,
            _ => site.place(rng.distortion(), rng.lattice_point(1.0) * 0.5),
        };
        world.place(rng.usize(..2), tags, transform);
    }
    world
}

/// The world's scene with its instances in order, either loaded at once or added between queries, which
/// leaves them in their meshes' own trees.
fn scene_of(rng: &mut Rng, world: &Model, build: &BuildOptions) -> (Scene, Vec<InstanceId>) {
    let (scene, is_edited) = (Scene::new(build).unwrap(), rng.bool());
    let meshes: Vec<_> = world.shapes.iter().map(|shape| shape.build(build)).collect();
    let removed = scene.add(&meshes[0], tags(0, 0, 0), &world.instances[0].transform).unwrap();
    let instances = world.instances.iter().map(|placed| {
        if is_edited {
            answer(&scene, [0.0; 3], InsideRule::Auto);
        }
        scene.add(&meshes[placed.shape], placed.tags, &placed.transform).unwrap()
    });
    let instances = instances.collect();
    answer(&scene, [0.0; 3], InsideRule::Auto);
    scene.remove(removed).unwrap();
    (scene, instances)
}
