//! Filters by category, element and model, prepared or not, and `ignore_each`, against the oracle.

use plumbray::*;
use plumbray_kit::answers::describe;
use plumbray_kit::models::shapes::blocks;
use plumbray_kit::models::{Model, cube};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};
use plumbray_kit::trial::Trial;

use super::mirror::{CATEGORIES, MODELS};
use crate::support::{CULLS, KERNELS, TREES, down, tags, translation};

/// A filter's lists, and what they mean.
#[derive(Default)]
pub struct Lists {
    only_categories: bool,
    only_elements: bool,
    categories: Vec<i64>,
    elements: Vec<Element>,
}

fn random_element(rng: &mut Rng, elements: u64) -> Element {
    let flags = if rng.one_in(8) {
        rng.pick(&[ElementFlags::WHOLE_MODEL, ElementFlags::NONE])
    } else {
        ElementFlags::empty()
    };
    Element { element: rng.u64(..elements), model: rng.u32(..MODELS), flags }
}

fn names(entry: &Element, tags: Tags) -> bool {
    match entry.flags {
        ElementFlags::NONE => false,
        ElementFlags::WHOLE_MODEL => entry.model == tags.model,
        _ => (entry.model, entry.element) == (tags.model, tags.element),
    }
}

impl Lists {
    /// Unsorted, with repeats; short lists and long ones, which the library may search differently.
    pub fn random(rng: &mut Rng, elements: u64) -> Self {
        let mut lists = Self {
            only_categories: rng.one_in(3),
            only_elements: rng.one_in(3),
            categories: (0..rng.usize(..4)).map(|_| rng.i64(0..CATEGORIES)).collect(),
            elements: (0..rng.usize(..8)).map(|_| random_element(rng, elements)).collect(),
        };
        if rng.one_in(3) {
            lists.categories.extend((0..200).map(|_| rng.i64(..0)));
            lists.elements.extend(
                (0..200).map(|_| Element::new(rng.u32(..MODELS), rng.u64(elements / 2..4 * elements))),
            );
            rng.shuffle(&mut lists.categories);
            rng.shuffle(&mut lists.elements);
        }
        lists
    }

    pub fn filter(&self) -> Filter<'_> {
        let by_category =
            if self.only_categories { Filter::only_categories } else { Filter::without_categories };
        let by_element = if self.only_elements { Filter::only_elements } else { Filter::without_elements };
        by_element(by_category(Filter::default(), &self.categories), &self.elements)
    }

    pub fn passes(&self, tags: Tags) -> bool {
        self.categories.contains(&tags.category) == self.only_categories
            && self.elements.iter().any(|entry| names(entry, tags)) == self.only_elements
    }
}

#[test]
fn what_is_filtered_out_hides_nothing_behind_it() {
    const ELEMENTS: u64 = 4;
    for_seeds(10, |rng| {
        let site = Site::random(rng);
        let mut world = Model { shapes: vec![cube(), blocks(rng)], ..Model::default() };
        for _ in 0..16 {
            let tags = tags(rng.u32(..MODELS), rng.u64(..ELEMENTS), rng.i64(0..CATEGORIES));
            world.place(rng.usize(..2), tags, site.place(rng.rotation(), rng.lattice_point(1.0) * 0.5));
        }
        let trial = Trial::new(rng, &world.facets(), 12);
        for build in TREES.map(BuildOptions::tree) {
            let built = world.build(&build).unwrap();
            for _ in 0..8 {
                let [listed, kept] = [(); 2]
                    .map(|()| if rng.bool() { Lists::random(rng, ELEMENTS) } else { Lists::default() });
                let prepared = kept.filter().prepare().unwrap();
                let filter = listed.filter().and(&prepared);
                let ignored: Option<Vec<_>> =
                    rng.bool().then(|| trial.rays.iter().map(|_| random_element(rng, ELEMENTS)).collect());
                let query = QueryOptions {
                    cull: rng.pick(&CULLS),
                    kernel: rng.pick(&KERNELS),
                    filter: Some(&filter),
                    ignore_each: Unaligned::slice(ignored.as_deref().unwrap_or_default()),
                    ..QueryOptions::default()
                };
                let expected = trial.expected_among(query.cull, |ray, hit| {
                    let tags = tags(hit.model, hit.element, hit.category);
                    listed.passes(tags)
                        && kept.passes(tags)
                        && !ignored.as_ref().is_some_and(|each| names(&each[ray], tags))
                });
                built.answers(&trial.rays, &query).assert_same(
                    &expected,
                    &trial.rays,
                    &describe(&build, &query),
                );
            }
        }
    });
}

#[test]
fn a_prepared_filter_owns_its_lists_and_serves_later_edits() {
    let mut hidden: Vec<_> = (0..100_000).map(|id| Element::new(0, 2 * id)).collect();
    let prepared = Filter::default().without_elements(&hidden).prepare().unwrap();
    hidden.fill(Element::whole_model(0));

    let (mesh, scene) = (cube().mesh(), Scene::new(&BuildOptions::default()).unwrap());
    let filter = Filter::default().and(&prepared);
    let pick = || {
        scene.first_hit(
            &down(0.25, 0.5, 9.0),
            &QueryOptions { filter: Some(&filter), ..QueryOptions::default() },
        )
    };
    for (id, z, seen) in [(0, 0.0, None), (199_997, 2.0, Some(199_997)), (199_998, 4.0, Some(199_997))] {
        scene.add(&mesh, tags(0, id, 0), &translation([0.0, 0.0, z])).unwrap();
        assert_eq!(pick().unwrap().map(|hit| hit.element), seen);
    }
}
