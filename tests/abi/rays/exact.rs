//! Every query against the oracle, and so the same bits, on every tree kind, leaf size and kernel.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::answers::{Answers, describe};
use plumbray_kit::models::shapes::{self, any_shape};
use plumbray_kit::models::{Model, Shape, cube};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};
use plumbray_kit::trial::Trial;

use crate::support::{CULLS, KERNELS, TREES, builds, tags, translation};

/// With no culling and with one random kind, on each kernel.
fn queries(rng: &mut Rng, trial: &Trial) -> Vec<(QueryOptions<'static>, Answers)> {
    let culls = [Cull::None, rng.pick(&CULLS[1..])];
    let query =
        |cull, kernel| (QueryOptions { cull, kernel, ..QueryOptions::default() }, trial.expected(cull));
    culls.into_iter().flat_map(|cull| KERNELS.map(|kernel| query(cull, kernel))).collect()
}

fn check_mesh(rng: &mut Rng, shape: &Shape, lines: usize) {
    let trial = Trial::new(rng, &shape.facets(), lines);
    let (rays, queries) = (&trial.rays, queries(rng, &trial));
    for build in builds() {
        let mesh = shape.build(&build);
        for (query, expected) in &queries {
            Answers::of(&mesh, rays, query).assert_same(expected, rays, &describe(&build, query));
        }
        mesh.validate().unwrap();
    }
    for (query, expected) in &queries {
        let first = shape.geometry().raycast(rays, query).unwrap();
        let all = shape.geometry().raycast_all(rays, query).unwrap();
        Answers { first, all, any: expected.any.clone() }.assert_same(expected, rays, "no handle");
    }
}

fn check_scene(
    rng: &mut Rng,
    world: &Model,
    lines: usize,
    builds: impl IntoIterator<Item = BuildOptions<'static>>,
) {
    let trial = Trial::new(rng, &world.facets(), lines);
    let (rays, queries) = (&trial.rays, queries(rng, &trial));
    for build in builds {
        let built = world.build(&build).unwrap();
        if rng.bool() {
            built.scene.optimize(Some(&build)).unwrap();
        }
        for (query, expected) in &queries {
            built.answers(rays, query).assert_same(expected, rays, &describe(&build, query));
        }
        built.scene.validate().unwrap();
    }
}

fn check_meshes(rounds: usize, make: fn(&mut Rng) -> Shape) {
    for_seeds(rounds, |rng| {
        let shape = make(rng).placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        check_mesh(rng, &shape, 24);
    });
}

fn random_tags(rng: &mut Rng) -> Tags {
    tags(rng.u32(..2), rng.pick(&[0, 1, 2, u64::MAX]), rng.i64(-2..2))
}

#[test]
fn meshes_of_every_kind_at_every_scale() {
    check_meshes(60, any_shape);
}

#[test]
fn flush_boxes() {
    check_meshes(20, shapes::blocks);
}

#[test]
fn slivers() {
    check_meshes(20, shapes::slivers);
}

#[test]
fn tiny_values_where_zero_was_meant() {
    for_seeds(15, |rng| {
        let shape = shapes::dusty(rng);
        check_mesh(rng, &shape, 24);
    });
}

#[test]
fn one_mesh_of_far_apart_pieces() {
    for_seeds(15, |rng| {
        let shape = (0..3).fold(Shape::default(), |shape, _| {
            shape.joined(any_shape(rng).placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO)))
        });
        check_mesh(rng, &shape, 16);
    });
}

#[test]
fn meshes_with_deep_trees() {
    for_seeds(3, |rng| {
        let shape = shapes::ball(rng, 12).joined(shapes::terrain(rng, 16));
        let shape = shape.placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        check_mesh(rng, &shape, 24);
    });
}

#[test]
fn scenes_under_any_transform() {
    for_seeds(40, |rng| {
        let site = Site::random(rng);
        let mut world = Model { shapes: vec![any_shape(rng), any_shape(rng), cube()], ..Model::default() };
        for _ in 0..rng.usize(1..8) {
            // Now and then one lies far from the rest, at a scale of its own.
            let site = if rng.one_in(10) { Site::random(rng) } else { site };
            world.place(
                rng.usize(..3),
                random_tags(rng),
                site.place(rng.distortion(), rng.lattice_point(1.0)),
            );
        }
        check_scene(rng, &world, 16, builds());
    });
}

#[test]
fn coincident_instances_are_ordered_by_model_element_and_adding() {
    for_seeds(8, |rng| {
        let transform = Site::random(rng).place(rng.rotation(), DVec3::ZERO);
        let mut world = Model { shapes: vec![cube(), cube().unwelded()], ..Model::default() };
        for _ in 0..10 {
            world.place(rng.usize(..2), random_tags(rng), transform);
        }
        check_scene(rng, &world, 12, builds());
    });
}

/// The transform cancels the vertices' own offset, so the placed vertices carry its rounding.
#[test]
fn meshes_at_map_coordinates_placed_back_at_the_origin() {
    for_seeds(15, |rng| {
        let offset = rng.point() * rng.pick(&[1e3, 1e7, 1e12]);
        let mut world =
            Model { shapes: vec![any_shape(rng).placed(&translation(offset))], ..Model::default() };
        for _ in 0..3 {
            let axes = rng.distortion();
            let unit = Site { scale: 1.0, offset: -(axes * offset) };
            world.place(0, random_tags(rng), unit.place(axes, rng.point()));
        }
        check_scene(rng, &world, 16, builds());
    });
}

/// A scene may keep such meshes as shared trees, and take the ray into them.
#[test]
fn scenes_of_large_and_much_repeated_meshes() {
    for_seeds(2, |rng| {
        let site = Site::random(rng);
        let mut world =
            Model { shapes: vec![shapes::ball(rng, 48), shapes::ball(rng, 4)], ..Model::default() };
        for _ in 0..2 {
            world.place(0, random_tags(rng), site.place(rng.distortion() * 4.0, rng.point()));
        }
        for _ in 0..300 {
            world.place(1, random_tags(rng), site.place(rng.distortion(), rng.lattice_point(8.0)));
        }
        check_scene(rng, &world, 4, TREES.map(BuildOptions::tree));
    });
}
