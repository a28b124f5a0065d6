//! No ray leaks from a closed mesh, whichever edge or corner it is aimed at.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::aim::{spot, through};
use plumbray_kit::answers::describe;
use plumbray_kit::models::shapes::ball;
use plumbray_kit::models::{Shape, cuboid, place};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use crate::support::{KERNELS, TREES};

/// A closed shape that holds the origin, welded or not.
fn solid(rng: &mut Rng) -> Shape {
    let rings = rng.u32(2..24);
    let shape = if rng.one_in(4) { cuboid([-1.0; 3], [1.0; 3]) } else { ball(rng, rings) };
    if rng.bool() { shape.unwelded() } else { shape }
}

#[test]
fn no_ray_escapes_from_a_mesh_or_an_instance() {
    for_seeds(30, |rng| {
        let shape = solid(rng);
        let transform = Site::random(rng).place(rng.rotation() * rng.sign(), DVec3::ZERO);
        let placed = shape.clone().placed(&transform);
        let rays: Vec<_> = (0..1000)
            .map(|_| {
                let inside = place(&transform, (rng.point() * rng.pick(&[0.0, 0.1])).into());
                let corners = placed.triangle(rng.usize(..placed.triangles.len()));
                through(inside.into(), spot(rng, corners))
            })
            .collect();
        let build = BuildOptions::tree(rng.pick(&TREES[..3]));
        let (mesh, scene) = (placed.build(&build), Scene::new(&build).unwrap());
        scene.add(&shape.build(&build), Tags::default(), &transform).unwrap();
        for kernel in KERNELS {
            let query = QueryOptions { kernel, ..QueryOptions::default() };
            // From inside, the way out is through a back face, even when the instance is mirrored.
            let outwards = QueryOptions { cull: Cull::Front, ..query };
            for (target, query) in [(&mesh as &Target, &query), (&scene, &outwards)] {
                let (hits, any) =
                    (target.raycast(&rays, query).unwrap(), target.raycast_any(&rays, query).unwrap());
                let leak = (0..rays.len()).find(|&at| !hits[at].is_found() || any[at] != Answer::Yes);
                assert!(leak.is_none(), "{}: {:?}", describe(&build, query), leak.map(|at| rays[at]));
            }
        }
    });
}
