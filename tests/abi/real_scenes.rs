//! Whole buildings, against the same scene with no tree.

use glam::{DAffine3, DVec3};
use plumbray_kit::api::*;
use plumbray_kit::models::{Model, building, shared_folder};

use crate::support::aim::{plain_ray, spot, through};
use crate::support::answers::describe;
use crate::support::random::{Draw, Rng, effort};
use crate::support::shapes::Shape;
use crate::support::world::World;
use crate::support::{KERNELS, TREES};

fn world_of(model: &Model) -> World {
    let shapes = model.shapes.iter().cloned();
    let shapes = shapes.map(|shape| Shape {
        positions: shape.positions,
        triangles: shape.triangles,
        parts: Vec::new(),
    });
    let mut world = World { shapes: shapes.collect(), ..World::default() };
    for placed in &model.instances {
        world.place(placed.shape, placed.tags, placed.raw_transform());
    }
    world
}

/// At seams, from nearby and from other seams.
fn seam_ray(rng: &mut Rng, world: &World) -> plumb_ray {
    let [here, there] = [(); 2].map(|()| {
        let placed = rng.pick(&world.placed);
        world.random_triangle(rng, &placed)
    });
    if rng.bool() { plain_ray(rng, here) } else { through(spot(rng, there), spot(rng, here)) }
}

fn check(name: &str, model: Model) {
    let rng = &mut Rng::with_seed(0);
    let to_the_map =
        DAffine3::from_translation(DVec3::new(2.6e6, 1.2e6, 400.0)) * DAffine3::from_rotation_z(0.4);
    let other_tree = rng.pick(&TREES[1..3]);
    for (world, tree) in
        [(world_of(&model), other_tree), (world_of(&model.moved(to_the_map)), PLUMB_TREE_SAH)]
    {
        let build = Build::tree(tree);
        let built = world.build(&build);
        let mut found = 0;
        for _ in 0..effort(20) {
            let rays = [(); 4].map(|()| seam_ray(rng, &world));
            let expected = world.answers_with_no_tree(&rays, |_| true);
            found += expected.found();
            for query in KERNELS.map(|kernel| Query { kernel, ..Query::default() }) {
                let context = format!("{name}, {}", describe(&build, &query));
                built.answers(&rays, &query).assert_same(&expected, &rays, &context);
            }
        }
        assert!(found > 0, "{name}");
    }
}

#[test]
fn the_generated_building() {
    check("the generated building", building());
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn the_shared_scenes() {
    let folder = shared_folder().join("scenes");
    for name in ["duplex_arch", "duplex_elec", "schep_design", "schep_shell", "earthworks", "bridge"] {
        check(name, Model::read(&folder.join(name).with_extension("scene")).unwrap());
    }
}
