//! Readers and editors on real threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use glam::DAffine3;
use plumbray::*;
use plumbray_kit::models::shapes::ball;
use plumbray_kit::models::{cube, cuboid};
use plumbray_kit::random::{Draw, Rng, effort};

use crate::support::threads::{race, together};
use crate::support::{down, first, raised, tags, top, translation};

/// Every generation of a model has its top at the height of its number. One call must see one generation,
/// and none older than the last that was published before the call.
struct Generations {
    rays: Vec<Ray>,
    published: AtomicU64,
}

impl Generations {
    const COLUMNS: u64 = 24;

    fn new() -> Self {
        let rays = (0..Self::COLUMNS).map(|column| down(2.0 * column as f64 + 0.25, 0.5, 1e6)).collect();
        Self { rays, published: AtomicU64::new(1) }
    }

    fn column(column: u64, z: f64) -> DAffine3 {
        translation([2.0 * column as f64, 0.0, z])
    }

    fn scene(mesh: &Mesh) -> Scene {
        let scene = Scene::new(&BuildOptions::default()).unwrap();
        for column in 0..Self::COLUMNS {
            scene.add(mesh, tags(0, column, 0), &Self::column(column, 0.0)).unwrap();
        }
        scene
    }

    fn publish(&self, count: usize, mut make: impl FnMut(f64)) {
        for generation in 2..2 + effort(count) as u64 {
            make(generation as f64);
            self.published.store(generation, SeqCst);
            thread::yield_now();
        }
    }

    fn read(&self, scene: &Scene) -> f64 {
        let oldest = self.published.load(SeqCst) as f64;
        let height = self.height(scene);
        assert!(height >= oldest, "saw generation {height} after {oldest} was published");
        height
    }

    fn height(&self, scene: &Scene) -> f64 {
        let all = scene.raycast_all(&self.rays, &QueryOptions::default()).unwrap();
        assert_eq!(all.items.len(), 2 * self.rays.len(), "an element was half replaced");
        let heights: Vec<_> = (0..self.rays.len()).map(|ray| 1e6 - all[ray][0].t).collect();
        assert!(heights.iter().all(|height| *height == heights[0]), "a mixture: {heights:?}");
        heights[0]
    }

    fn read_snapshot(&self, scene: &Scene) {
        let snapshot = scene.snapshot().unwrap();
        let before = self.height(&snapshot);
        assert!(self.read(scene) >= before);
        assert_eq!(self.height(&snapshot), before);
    }
}

#[test]
fn readers_see_whole_edits_and_never_old_ones() {
    let (model, mesh) = (Generations::new(), cube().mesh());
    let scene = Generations::scene(&mesh);
    let replace = |height: f64| {
        let edits = (0..Generations::COLUMNS).flat_map(|element| {
            let add = Edit::Add(&mesh, tags(0, element, 0), Generations::column(element, height - 1.0));
            [Edit::RemoveElement { model: 0, element }, add]
        });
        scene.edit(&edits.collect::<Vec<_>>()).map(drop)
    };
    let edit = |height| {
        if height % 2.0 == 0.0 { replace(height) } else { scene.move_model(0, &raised(1.0)) }.unwrap()
    };
    let optimize = || scene.optimize(Some(&BuildOptions::default())).unwrap();
    race(
        || model.publish(400, edit),
        &[&|| _ = model.read(&scene), &|| model.read_snapshot(&scene), &optimize],
    );
    model.read(&scene);
}

#[test]
fn a_refit_reaches_all_of_a_scenes_instances_at_once() {
    let (model, mesh) = (Generations::new(), cube().mesh());
    let scenes = [(); 2].map(|()| Generations::scene(&mesh));
    let edit = |height: f64| {
        let taller = cuboid([0.0; 3], [1.0, 1.0, height]);
        if height % 4.0 == 0.0 {
            mesh.rebuild(Some(&taller.geometry()), Some(&BuildOptions::default())).unwrap();
        } else {
            mesh.refit(&taller.positions).unwrap();
        }
    };
    let latecomer = || _ = model.read(&Generations::scene(&mesh));
    let optimize = || {
        mesh.rebuild(None, Some(&BuildOptions::default()))
            .and(scenes[0].optimize(Some(&BuildOptions::default())))
            .unwrap()
    };
    let readers: [&(dyn Fn() + Sync); 4] =
        [&|| _ = model.read(&scenes[0]), &|| model.read_snapshot(&scenes[1]), &latecomer, &optimize];
    race(|| model.publish(400, edit), &readers);
    assert_eq!(model.read(&scenes[0]), model.read(&scenes[1]));
}

#[test]
fn editors_on_one_scene_lose_nothing() {
    let (mesh, scene) =
        (ball(&mut Rng::with_seed(0), 8).mesh(), Scene::new(&BuildOptions::default()).unwrap());
    let count = effort(200) as u64;
    let at = |model: u32, element: u64| [3.0 * f64::from(model), 3.0 * element as f64, 0.0];
    let pick = |model, element| {
        let [x, y, _] = at(model, element);
        first(&scene, down(x, y, 5.0)).map(|hit| (hit.model, hit.element))
    };
    let editor = |model| {
        for element in 0..count {
            let instance =
                scene.add(&mesh, tags(model, element, 0), &raised(-9.0 - f64::from(model))).unwrap();
            scene.set_transform(instance, &translation(at(model, element))).unwrap();
            assert_eq!(pick(model, element), Some((model, element)));
            if element % 3 == 1 {
                scene.remove(instance).unwrap();
            }
        }
    };
    let editors = || thread::scope(|scope| (1..4).for_each(|model| drop(scope.spawn(move || editor(model)))));
    race(editors, &[&|| scene.optimize(Some(&BuildOptions::default())).unwrap()]);
    for (model, element) in (1..4).flat_map(|model| (0..count).map(move |element| (model, element))) {
        assert_eq!(pick(model, element), (element % 3 != 1).then_some((model, element)));
    }
}

#[test]
fn first_queries_race_to_do_the_pending_work() {
    let rng = &mut Rng::with_seed(0);
    for _ in 0..effort(10) {
        let scene = Scene::new(&BuildOptions::default()).unwrap();
        for _ in 0..60 {
            scene
                .add(&ball(rng, 12).mesh(), Tags::default(), &translation((rng.point() * 9.0).with_z(-5.0)))
                .unwrap();
        }
        scene.add(&cube().mesh(), Tags::default(), &DAffine3::IDENTITY).unwrap();
        assert_eq!(together(|| top(&scene)), [Some(1.0); 3]);
    }
}
