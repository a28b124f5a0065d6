//! Whole buildings, against the point queries.

use std::collections::HashMap;

use plumbray_kit::models::category::{BEAM, PLANTING, SERVICES, SITE};
use plumbray_kit::models::{Model, building, shared_folder};
use plumbray_kit::random::{Rng, effort};

use super::*;

#[test]
fn in_the_generated_building_only_a_duct_clashes_with_beams() {
    let model = building();
    let (scene, built) = (
        model.build(&BuildOptions::default()).unwrap().scene,
        Filter::default().without_categories(&[SITE, PLANTING]),
    );
    let categories: HashMap<_, _> =
        model.instances.iter().map(|placed| (placed.tags.element, placed.tags.category)).collect();
    let clashes =
        scene.clashes(&ClashOptions { a: Some(&built), b: Some(&built), ..everything(0.0) }).unwrap();
    let (touching, hard): (Vec<Clash>, _) = clashes.iter().partition(|clash| clash.kinds == TOUCH);
    assert!(touching.len() > 1000 && !hard.is_empty());
    for clash in hard {
        let kinds = [clash.a, clash.b].map(|element| categories[&element.element]);
        assert!(kinds.contains(&SERVICES) && kinds.contains(&BEAM), "{kinds:?}: {clash:?}");
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn no_point_of_a_real_model_lies_deeper_than_its_clash() {
    let folder = shared_folder().join("scenes");
    for names in [["duplex_arch", "duplex_elec"], ["schep_design", "schep_steel"]] {
        let mut model = Model::default();
        names
            .into_iter()
            .for_each(|name| model.link(Model::read(&folder.join(name).with_extension("scene")).unwrap()));
        let search = ClashOptions { tolerance: 0.001, ..ClashOptions::default() };
        let as_drawn = model.build(&BuildOptions::default()).unwrap().scene.clashes(&search).unwrap();
        let model = model.moved(sites()[1]);
        let built = model.build(&BuildOptions::default()).unwrap();
        let key = |a: Element, b: Element| [(a.model, a.element), (b.model, b.element)];
        let clashes = built.scene.clashes(&search).unwrap();
        let depths: HashMap<_, _> = clashes
            .iter()
            .flat_map(|c| [(key(c.a, c.b), -c.distance), (key(c.b, c.a), -c.distance)])
            .collect();
        for clash in as_drawn.iter().filter(|clash| clash.distance < -0.00101) {
            assert!(depths.contains_key(&key(clash.a, clash.b)), "turning lost {clash:?}");
        }
        assert!(clashes.iter().filter(|clash| clash.distance < -0.00101).count() <= as_drawn.len());

        let closed =
            model.instances.iter().filter(|placed| built.meshes[placed.shape].info().unwrap().is_closed);
        let closed =
            Vec::from_iter(closed.map(|placed| Element::new(placed.tags.model, placed.tags.element)));
        let hosts = Filter::default().only_elements(&closed);
        let (rng, mut deep) = (&mut Rng::with_seed(0), 0);
        let sample = |_| {
            let placed = &model.instances[rng.usize(..model.instances.len())];
            let shape = &model.shapes[placed.shape];
            let [a, b, c] = shape.corners(rng.usize(..shape.triangles.len()));
            (
                placed.place(a.lerp(b, rng.f64()).lerp(c, rng.f64()).into()),
                Element::new(placed.tags.model, placed.tags.element),
            )
        };
        let (points, guests): (Vec<_>, Vec<_>) = (0..effort(30_000)).map(sample).unzip();
        let query = QueryOptions {
            filter: Some(&hosts),
            ignore_each: Unaligned::slice(&guests),
            ..QueryOptions::default()
        };
        let (answers, holders) = built.scene.contains(&points, InsideRule::Auto, &query).unwrap();
        for i in (0..points.len()).filter(|&i| answers[i] == Answer::Yes) {
            let holder = Filter::default().only_elements(&holders[i..=i]);
            let query = QueryOptions { filter: Some(&holder), ..QueryOptions::default() };
            let depth = built.scene.closest_point(&points[i..=i], f64::INFINITY, &query).unwrap()[0].t;
            let reported = depths.get(&key(guests[i], holders[i])).copied().unwrap_or(0.0);
            assert!(
                depth < 0.001005 || reported >= 0.9 * depth,
                "{reported} for {depth}: {:?} in {:?}",
                guests[i],
                holders[i]
            );
            deep += usize::from(depth > 0.001);
        }
        assert!(deep > points.len() / 100, "{deep}");
    }
}
