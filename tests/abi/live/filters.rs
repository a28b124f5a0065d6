//! Filters by category, element and model, prepared or not, and `ignore_each`, against the oracle.

use plumbray_kit::api::*;

use super::mirror::{CATEGORIES, MODELS};
use crate::support::answers::describe;
use crate::support::random::{Draw, Rng, Site, for_seeds};
use crate::support::shapes::{blocks, cube};
use crate::support::trial::Trial;
use crate::support::world::World;
use crate::support::{CULLS, KERNELS, TREES, assert_fails, down, tags};

/// A filter's lists, and what they mean.
#[derive(Default)]
pub struct Lists {
    flags: u32,
    categories: Vec<i64>,
    elements: Vec<plumb_element>,
}

fn random_element(rng: &mut Rng, elements: u64) -> plumb_element {
    let flags = if rng.one_in(8) { rng.pick(&[PLUMB_ELEMENT_WHOLE_MODEL, PLUMB_ELEMENT_NONE]) } else { 0 };
    plumb_element { element: rng.u64(..elements), model: rng.u32(..MODELS), flags }
}

fn names(entry: &plumb_element, tags: Tags) -> bool {
    match entry.flags {
        PLUMB_ELEMENT_NONE => false,
        PLUMB_ELEMENT_WHOLE_MODEL => entry.model == tags.model,
        _ => (entry.model, entry.element) == (tags.model, tags.element),
    }
}

impl Lists {
    /// Unsorted, with repeats; short lists and long ones, which the library may search differently.
    pub fn random(rng: &mut Rng, elements: u64) -> Self {
        let flags = [PLUMB_FILTER_ONLY_CATEGORIES, PLUMB_FILTER_ONLY_ELEMENTS]
            .map(|flag| flag * u32::from(rng.one_in(3)));
        let mut lists = Self {
            flags: flags[0] | flags[1],
            categories: (0..rng.usize(..4)).map(|_| rng.i64(0..CATEGORIES)).collect(),
            elements: (0..rng.usize(..8)).map(|_| random_element(rng, elements)).collect(),
        };
        if rng.one_in(3) {
            lists.categories.extend((0..200).map(|_| rng.i64(..0)));
            lists
                .elements
                .extend((0..200).map(|_| element(rng.u32(..MODELS), rng.u64(elements / 2..4 * elements))));
            rng.shuffle(&mut lists.categories);
            rng.shuffle(&mut lists.elements);
        }
        lists
    }

    pub fn filter(&self) -> Filter<'_> {
        Filter::new(self.flags, &self.categories, &self.elements)
    }

    pub fn passes(&self, tags: Tags) -> bool {
        let only = |flag| self.flags & flag != 0;
        self.categories.contains(&tags.category) == only(PLUMB_FILTER_ONLY_CATEGORIES)
            && self.elements.iter().any(|entry| names(entry, tags)) == only(PLUMB_FILTER_ONLY_ELEMENTS)
    }
}

#[test]
fn what_is_filtered_out_hides_nothing_behind_it() {
    const ELEMENTS: u64 = 4;
    for_seeds(10, |rng| {
        let site = Site::random(rng);
        let mut world = World { shapes: vec![cube(), blocks(rng)], ..World::default() };
        for _ in 0..16 {
            let tags = tags(rng.u32(..MODELS), rng.u64(..ELEMENTS), rng.i64(0..CATEGORIES));
            world.place(rng.usize(..2), tags, site.place(rng.rotation(), rng.lattice_point(1.0) * 0.5));
        }
        let trial = Trial::new(rng, &world.facets(), 12);
        for build in TREES.map(Build::tree) {
            let built = world.build(&build);
            for _ in 0..8 {
                let [listed, kept] = [(); 2]
                    .map(|()| if rng.bool() { Lists::random(rng, ELEMENTS) } else { Lists::default() });
                let prepared = kept.filter().prepare().unwrap();
                let filter = listed.filter().and(&prepared);
                let ignored: Option<Vec<_>> =
                    rng.bool().then(|| trial.rays.iter().map(|_| random_element(rng, ELEMENTS)).collect());
                let query = Query {
                    cull: rng.pick(&CULLS),
                    kernel: rng.pick(&KERNELS),
                    filter: Some(&filter),
                    ignore_each: ignored.as_deref(),
                    ..Query::default()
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
    let mut hidden: Vec<_> = (0..100_000).map(|id| element(0, 2 * id)).collect();
    let prepared = Filter::new(0, &[], &hidden).prepare().unwrap();
    hidden.fill(whole_model(0));

    let (mesh, scene) = (cube().mesh(), Scene::new(&Build::default()).unwrap());
    let filter = Filter::default().and(&prepared);
    let pick =
        || scene.first_hit(&down(0.25, 0.5, 9.0), &Query { filter: Some(&filter), ..Query::default() });
    for (id, z, seen) in [(0, 0.0, None), (199_997, 2.0, Some(199_997)), (199_998, 4.0, Some(199_997))] {
        scene.add(&mesh, tags(0, id, 0), &translation([0.0, 0.0, z])).unwrap();
        assert_eq!(pick().unwrap().map(|hit| hit.element), seen);
    }
    prepared.destroy().unwrap();
    assert_fails(pick(), PLUMB_ERROR_INVALID_HANDLE, &["filter"]);
}
