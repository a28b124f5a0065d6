//! Whole buildings give the same answers however they are placed, ordered, subdivided or rounded.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::changes::{CHANGES, changed};
use plumbray_kit::models::{Model, building, shared_folder};
use plumbray_kit::random::{Draw, Rng, effort};

use super::cases::assert_near;
use super::{Subject, turns_round};

/// A point near one instance, with a line and a plane through it.
struct Probe {
    instance: usize,
    point: DVec3,
    along: DVec3,
    up: DVec3,
}

#[derive(Debug)]
struct Finding {
    is_inside: bool,
    length: f64,
    area: f64,
}

fn probes(model: &Model, count: usize) -> Vec<Probe> {
    let rng = &mut Rng::with_seed(1);
    let probe = |number: usize| {
        let instance = if number < model.instances.len() && count >= model.instances.len() {
            number
        } else {
            rng.usize(..model.instances.len())
        };
        let (placed, up) = (&model.instances[instance], rng.point().normalize());
        let shape = &model.shapes[placed.shape];
        let [a, b, c] = shape.corners(rng.usize(..shape.triangles.len()));
        let near = a.lerp(b, rng.f64()).lerp(c, rng.f64()) + rng.point() * rng.pick(&[0.003, 0.03, 0.3]);
        Probe {
            instance,
            point: placed.place(near.into()),
            along: rng.point().reject_from(up).normalize(),
            up,
        }
    };
    (0..count).map(probe).collect()
}

/// In the units of the model before `motion`. Each probe's three queries must agree about its point.
fn answers(model: &Model, motion: DAffine3, probes: &[Probe]) -> Vec<Finding> {
    let (meshes, scale) =
        (model.build(&BuildOptions::default()).unwrap().meshes, motion.matrix3.x_axis.length());
    let answer = |probe: &Probe| {
        let (placed, scene) =
            (&model.instances[probe.instance], Scene::new(&BuildOptions::tree(TreeKind::Midpoint)).unwrap());
        scene.add(&meshes[placed.shape], placed.tags, &placed.transform).unwrap();
        let (point, up, query) = (
            motion.transform_point3(probe.point),
            motion.transform_vector3(probe.up) / scale,
            QueryOptions::default(),
        );
        let is_inside = scene.contains(&[point], InsideRule::Auto, &query).unwrap().0[0] == Answer::Yes;
        let line = Ray { t_min: f64::NEG_INFINITY, ..Ray::new(point, motion.transform_vector3(probe.along)) };
        let spans = scene.spans(&[line], &query).unwrap().items;
        let section = scene.section(&[Plane::new(point, up)], SectionSide::Both, 0.0, &query).unwrap();
        let is_covered = spans.iter().any(|span| span.t_entry < 0.0 && 0.0 < span.t_exit);
        assert_eq!(
            [is_covered.into(), turns_round(&section, up, point, |_| true)],
            [i32::from(is_inside); 2],
            "{:?} at {point}",
            placed.tags
        );
        let length = spans.iter().map(|span| span.t_exit - span.t_entry).sum();
        Finding {
            is_inside,
            length,
            area: section.iter().map(|line| line.area).sum::<f64>() / (scale * scale),
        }
    };
    probes.iter().map(answer).collect()
}

fn check(name: &str, model: &Model) {
    let probes = probes(model, effort(400));
    let before = answers(model, DAffine3::IDENTITY, &probes);
    assert!(before.iter().filter(|answer| answer.is_inside).count() * 50 > probes.len(), "{name}");
    let mut worst = 0;
    for change in CHANGES {
        let (model, motion) = changed(model, change);
        let mut count = 0;
        for ((probe, before), after) in probes.iter().zip(&before).zip(answers(&model, motion, &probes)) {
            let differs = |a: f64, b: f64| (a - b).abs() > 1e-4 * (0.1 + a.abs());
            if before.is_inside != after.is_inside
                || differs(before.length, after.length)
                || differs(before.area, after.area)
            {
                println!(
                    "{name}, {change:?}, {:?}: {before:?} became {after:?}",
                    model.instances[probe.instance].tags
                );
                count += 1;
            }
        }
        worst = worst.max(count);
    }
    println!("{name}: at most {worst} of {} probes changed", probes.len());
    assert!(worst * 2000 <= probes.len());
}

#[test]
fn the_generated_building() {
    check("the generated building", &building());
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn the_shared_scenes() {
    for name in crate::support::SHARED_SCENES {
        check(
            name,
            &Model::read(&shared_folder().join("scenes").join(name).with_extension("scene")).unwrap(),
        );
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn narrow_holes_in_a_post_are_closed_alike_when_it_is_subdivided() {
    let model = Model::read(&shared_folder().join("scenes/duplex_arch.scene")).unwrap();
    let railing = model.instances.iter().find(|placed| placed.tags.element as u32 == 35163).unwrap();
    let shape = &model.shapes[railing.shape];
    let [given, finer] =
        [shape.clone(), shape.subdivided()].map(|shape| Subject::new(&shape, DAffine3::IDENTITY, false));
    assert_eq!(given.counts(), finer.counts());
    // The post stands at (0.0216, 3.7941), and has holes in both ends.
    for step in 0..400 {
        let origin = DVec3::new(0.0116, 3.7841, -1.0)
            + DVec3::new(f64::from(step % 20), f64::from(step / 20), 0.0) * 0.00101;
        let [a, b] = [&given, &finer].map(|subject| subject.spans(origin, DVec3::Z));
        assert_near(a.as_flattened(), b.as_flattened());
    }
}
