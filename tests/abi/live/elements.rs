//! A scene's list of elements, and their instances and bounds, against the model that it was built from.

use std::collections::BTreeSet;

use glam::DAffine3;
use plumbray::*;
use plumbray_kit::models::{Model, Shape, cube, revolved};
use plumbray_kit::random::{Draw, for_seeds};

use crate::support::tags;

#[test]
fn a_scene_lists_what_it_holds_after_edits() {
    for_seeds(20, |rng| {
        let shapes = vec![cube(), revolved(&[[1.0, 0.0], [0.5, 2.0]], 7), Shape::default()];
        let mut model = Model { shapes, ..Model::default() };
        let count = rng.pick(&[40, 600]);
        for _ in 0..count {
            let own = tags(rng.pick(&[0, 7, u32::MAX]), rng.pick(&[0, 1, 2, 5, u64::MAX]), rng.i64(0..3));
            model.place(rng.usize(..3), own, DAffine3::from_mat3_translation(rng.distortion(), rng.point()));
        }
        let mut built = model.build(&BuildOptions::default()).unwrap();
        for _ in 0..rng.usize(..count) {
            let at = rng.usize(..model.instances.len());
            model.instances.remove(at);
            built.scene.remove(built.instances.remove(at)).unwrap();
        }

        for filter in [None, Some(Filter::default().only_categories(&[1]))] {
            let admitted = model.instances.iter().filter(|it| filter.is_none() || it.tags.category == 1);
            let expected: BTreeSet<_> = admitted.map(|it| (it.tags.model, it.tags.element)).collect();
            let expected: Vec<Element> = expected.into_iter().map(Into::into).collect();
            assert_eq!(built.scene.elements(filter.as_ref()).unwrap(), expected);
        }
        for asked in
            [Element::new(7, 2), Element::new(0, u64::MAX), Element::new(1, 0), Element::whole_model(7)]
        {
            let is_named = |own: &Tags| {
                own.model == asked.model && (own.element == asked.element || !asked.flags.is_empty())
            };
            let mut expected: Vec<_> =
                model.instances.iter().zip(&built.instances).filter(|it| is_named(&it.0.tags)).collect();
            expected.sort_by_key(|it| it.0.tags.element);
            assert_eq!(
                built.scene.instances_of(asked).unwrap(),
                Vec::from_iter(expected.iter().map(|it| *it.1))
            );
            assert_eq!(built.scene.bounds_of(asked), model.bounds_of(is_named));
        }
        assert!(built.scene.bounds_of(Element::NONE).is_empty());
    });
}
