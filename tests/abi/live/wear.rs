//! Long runs of single edits, of the kinds that wear a BVH. It must stay valid and small, and answer as a fresh one.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::aim::plain_ray;
use plumbray_kit::models::shapes::ball;
use plumbray_kit::models::{Built, Model, building, cube, to_the_map};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use crate::support::{CULLS, builds, tags};

/// A scene that has been queried, so that each edit does its own work, beside its description.
struct Edited {
    world: Model,
    built: Built,
}

impl Edited {
    fn new(world: Model, build: &BuildOptions) -> Self {
        let built = world.build(build).unwrap();
        built.scene.raycast(&[], &QueryOptions::default()).unwrap();
        Self { world, built }
    }

    fn shift(&mut self, number: usize, motion: DAffine3) {
        let transform = &mut self.world.instances[number].transform;
        *transform = motion * *transform;
        self.built.scene.set_transform(self.built.instances[number], transform).unwrap();
    }

    fn add(&mut self, shape: usize, transform: DAffine3) {
        let tags = tags(0, self.world.instances.len() as u64, 0);
        self.world.place(shape, tags, transform);
        self.built.instances.push(self.built.scene.add(&self.built.meshes[shape], tags, &transform).unwrap());
    }

    /// Gives its memory over a fresh scene's.
    #[track_caller]
    fn check(&self, rng: &mut Rng) -> f64 {
        self.built.scene.validate().unwrap();
        let fresh = self.world.build(&BuildOptions::tree(TreeKind::Midpoint)).unwrap().scene;
        let aim = |_| {
            let placed = rng.pick(&self.world.instances);
            let corners = self.world.random_triangle(rng, &placed);
            plain_ray(rng, corners)
        };
        let rays: Vec<_> = (0..300).map(aim).collect();
        for query in CULLS.map(|cull| QueryOptions { cull, ..QueryOptions::default() }) {
            // Single rays, so that a fault of streams cannot hide in both.
            let expected = rays.chunks(1).map(|ray| fresh.raycast(ray, &query).unwrap()[0]);
            for (hit, expected) in self.built.scene.raycast(&rays, &query).unwrap().iter().zip(expected) {
                assert_eq!(Hit { instance: 0, ..*hit }, Hit { instance: 0, ..expected });
                let is_culled = |flag, cull| hit.flags.contains(flag) && query.cull == cull;
                assert!(!is_culled(HitFlags::BACK, Cull::Back) && !is_culled(HitFlags::FRONT, Cull::Front));
            }
        }
        self.built.scene.info().unwrap().memory_bytes as f64 / fresh.info().unwrap().memory_bytes as f64
    }
}

fn balls(rng: &mut Rng, count: usize) -> Model {
    let mut world = Model { shapes: (0..count / 4).map(|_| ball(rng, 6)).collect(), ..Model::default() };
    for number in 0..count {
        let transform = DAffine3::from_mat3_translation(rng.distortion(), rng.point() * 12.0);
        world.place(number % world.shapes.len(), tags(number as u32 % 2, number as u64, 0), transform);
    }
    world
}

#[test]
fn every_instance_of_a_building_moved_twice() {
    let rng = &mut Rng::with_seed(0);
    let mut scene = Edited::new(building().moved(to_the_map()), &BuildOptions::default());
    for _ in 0..2 {
        for number in 0..scene.world.instances.len() {
            scene.shift(number, DAffine3::from_translation(rng.point()));
        }
        let memory = scene.check(rng);
        assert!(memory < 1.6, "{memory}");
    }
}

/// Each triangle spans the scene, so it is clipped into as many pieces as an insertion has room for.
#[test]
fn slabs_and_long_slivers_moved_through_small_things() {
    for_seeds(2, |rng| {
        let mut world = balls(rng, 160);
        world.shapes.extend([cube(), ball(rng, 12)]);
        for (shape, size) in [(40, DVec3::new(30.0, 30.0, 0.2)), (41, DVec3::new(300.0, 0.5, 0.5))] {
            world.place(shape, tags(0, shape as u64, 0), DAffine3::from_scale(size));
        }
        let mut scene = Edited::new(world, &BuildOptions::default());
        for _ in 0..8 {
            // Enough other moves come between that it does not count as dragged.
            for number in (0..20).chain([160, 161]) {
                scene.shift(number, DAffine3::from_rotation_z(rng.f64()));
            }
        }
        let memory = scene.check(rng);
        assert!(memory < 3.0, "{memory}");
    });
}

#[test]
fn moves_drags_and_mirrored_models_with_every_preset() {
    for (seed, build) in (0..).zip(builds()) {
        let rng = &mut Rng::with_seed(seed);
        let mut scene = Edited::new(balls(rng, 160), &build);
        for round in 0..3 {
            for _ in 0..60 {
                let number = rng.usize(..160);
                for _ in 0..rng.pick(&[1, 1, 3]) {
                    let far = if rng.one_in(30) { 1e7 } else { 2.0 };
                    scene.shift(number, DAffine3::from_translation(rng.point() * far));
                }
            }
            scene.check(rng);
            let motion = DAffine3::from_scale(DVec3::new(if round == 1 { 1.0 } else { -1.0 }, 1.0, 1.0));
            scene.built.scene.move_model(1, &motion).unwrap();
            for placed in scene.world.instances.iter_mut().filter(|placed| placed.tags.model == 1) {
                placed.transform = motion * placed.transform;
            }
            scene.check(rng);
        }
    }
}

#[test]
fn scenes_that_grow_one_instance_at_a_time() {
    let in_a_row = |step: f64| DAffine3::from_translation(DVec3::X * step);
    let nested = |step: f64| DAffine3::from_scale(DVec3::splat(0.97f64.powf(step)));
    let two_sites = |step: f64| DAffine3::from_translation(DVec3::new(step % 2.0 * 3e6, step, 0.0));
    let places: [&dyn Fn(f64) -> DAffine3; 4] = [&in_a_row, &nested, &two_sites, &|_| DAffine3::IDENTITY];
    for_seeds(1, |rng| {
        for place in places {
            let mut scene =
                Edited::new(Model { shapes: vec![cube()], ..Model::default() }, &BuildOptions::default());
            (0..700).for_each(|step| scene.add(0, place(f64::from(step))));
            scene.check(rng);
        }
    });
}

#[test]
#[cfg(unix)]
fn a_stray_instance_does_not_blunt_what_is_built_beside_it_later() {
    use crate::support::{clock::cpu_time_of, down};

    let far = |step: u32| {
        DAffine3::from_translation(DVec3::new(
            5e5 + f64::from(step % 40) * 2.0,
            6e6 + f64::from(step / 40) * 2.0,
            0.0,
        ))
    };
    let cost_with = |near_count: u32| {
        let mut world = Model { shapes: vec![cube()], ..Model::default() };
        (0..near_count).for_each(|step| {
            world.place(0, tags(0, 0, 0), DAffine3::from_translation(DVec3::X * f64::from(step)))
        });
        world.place(0, tags(0, 0, 0), far(0));
        let mut scene = Edited::new(world, &BuildOptions::default());
        (1..800).for_each(|step| scene.add(0, far(step)));
        let rays: Vec<_> = (0..800)
            .map(|step| down(far(step).translation.x + 0.3, far(step).translation.y + 0.6, 9.0))
            .collect();
        let query = QueryOptions { max_threads: 1, ..QueryOptions::default() };
        let (hits, time) = cpu_time_of(|| scene.built.scene.raycast(&rays, &query).unwrap());
        assert!(hits.iter().all(Hit::is_found));
        time
    };
    let (alone, with_stray) = (cost_with(0), cost_with(100));
    assert!(with_stray < 20 * alone + std::time::Duration::from_millis(20), "{alone:?}, then {with_stray:?}");
}

#[test]
fn a_moved_model_does_not_hold_on_to_the_group_that_it_left() {
    let rng = &mut Rng::with_seed(0);
    let mut world = balls(rng, 800);
    (0..).zip(&mut world.instances).for_each(|(number, placed)| placed.tags.model = number % 8);
    let (mut scene, motion) =
        (Edited::new(world, &BuildOptions::default()), DAffine3::from_translation(DVec3::X));
    (0..8).for_each(|model| scene.built.scene.move_model(model, &motion).unwrap());
    scene.world = scene.world.moved(motion);
    let memory = scene.check(rng);
    assert!(memory < 3.0, "{memory}");
}

/// A large BVH leaves its wasteful arrays a step at each edit. A step for each part of a slab would be a stall.
#[test]
fn a_clipped_slab_takes_one_step_of_compaction() {
    let rng = &mut Rng::with_seed(0);
    let mut world = Model { shapes: (0..40).map(|_| ball(rng, 12)).collect(), ..Model::default() };
    let count = 480_000 * 40 / world.shapes.iter().map(|shape| shape.triangles.len()).sum::<usize>();
    for number in 0..count {
        world.place(number % 40, tags(0, number as u64, 0), DAffine3::from_translation(rng.point() * 20.0));
    }
    world.shapes.push(cube());
    // Small leaves make it too large to be copied whole.
    let mut edited = Edited::new(world, &BuildOptions { max_leaf_triangles: 2, ..BuildOptions::default() });
    edited.built.instances[..count / 3].iter().for_each(|&it| edited.built.scene.remove(it).unwrap());
    let memory = |edited: &Edited| edited.built.scene.info().unwrap().memory_bytes;
    let before = memory(&edited);
    let size = DVec3::new(36.0, 36.0, 0.2);
    edited.add(40, DAffine3::from_translation(-size / 2.0) * DAffine3::from_scale(size));
    let moved = memory(&edited).abs_diff(before);
    assert!(moved < 1 << 20, "{moved} bytes");
}

#[test]
#[cfg(unix)]
fn an_instance_sent_far_away_does_not_rebuild_the_top_level() {
    use crate::support::clock::cpu_time_of;

    let rng = &mut Rng::with_seed(0);
    let mut world = Model { shapes: vec![ball(rng, 24)], ..Model::default() };
    for number in 0..30_000 {
        world.place(0, tags(0, number, 0), DAffine3::from_translation(rng.point() * 100.0));
    }
    let build = BuildOptions { max_threads: 1, ..BuildOptions::default() };
    let (mut edited, building) = cpu_time_of(|| Edited::new(world, &build));
    for (number, far) in (29_000..).zip([1e3, 6e6, 1e12]) {
        let ((), moving) = cpu_time_of(|| edited.shift(number, DAffine3::from_translation(DVec3::X * far)));
        assert!(moving < building / 32, "{moving:?} to move it by {far}, and {building:?} to build");
        edited.check(rng);
    }
}
