//! Whole buildings, against the same scene with no tree.

use plumbray::*;
use plumbray_kit::aim::{plain_ray, spot, through};
use plumbray_kit::answers::describe;
use plumbray_kit::models::{Model, building, shared_folder, to_the_map};
use plumbray_kit::random::{Draw, Rng, effort};

use crate::support::{KERNELS, TREES};

/// At seams, from nearby and from other seams.
fn seam_ray(rng: &mut Rng, world: &Model) -> Ray {
    let [here, there] = [(); 2].map(|()| {
        let placed = rng.pick(&world.instances);
        world.random_triangle(rng, &placed)
    });
    if rng.bool() { plain_ray(rng, here) } else { through(spot(rng, there), spot(rng, here)) }
}

fn check(name: &str, model: Model) {
    let rng = &mut Rng::with_seed(0);

    let other_tree = rng.pick(&TREES[1..3]);
    for (world, tree) in [(model.clone(), other_tree), (model.moved(to_the_map()), TreeKind::Sah)] {
        let build = BuildOptions::tree(tree);
        let built = world.build(&build).unwrap();
        let mut found = 0;
        for _ in 0..effort(20) {
            let rays = [(); 4].map(|()| seam_ray(rng, &world));
            let expected = world.answers_with_no_tree(&rays, |_| true);
            found += expected.found();
            for query in KERNELS.map(|kernel| QueryOptions { kernel, ..QueryOptions::default() }) {
                let context = format!("{name}, {}", describe(&build, &query));
                built.answers(&rays, &query).assert_same(&expected, &rays, &context);
            }
        }
        assert!(found > 0, "{name}");
        built.scene.validate().unwrap();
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
