//! Random mixtures of defects, with cracks up to the documented width. These parts and defects share no code
//! with the kit's figures.

mod defects;
mod parts;

use fastrand::Rng;
use glam::DAffine3;
use plumbray_kit::models::soup;
use plumbray_kit::random::for_seeds;

use super::Subject;
use defects::Mixture;

fn check(mixture: &Mixture) {
    let shape = soup(mixture.triangles());
    let shape = if mixture.seed.is_multiple_of(2) { shape } else { shape.welded() };
    let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
    for (point, is_inside) in mixture.probes(200) {
        assert_eq!(subject.holds(point), is_inside, "at {point} in {mixture:?}");
    }
}

#[test]
fn no_mixture_changes_the_material() {
    for_seeds(1500, |rng| check(&Mixture::random(rng)));
}

#[test]
fn mixtures_that_need_the_rarest_rules() {
    let solids_that_cancel = [7208, 9213, 9385, 10907, 6718, 9222];
    let faces_left_in_the_air = [2108, 2179, 9909, 7059, 10257, 10809];
    let stitches_that_undo_a_solid = [6693, 2266, 10195, 1539, 6782, 8762, 1777];
    let ends_that_stay_apart = [5999, 9272, 1186, 3361];
    let seeds = solids_that_cancel.into_iter().chain(faces_left_in_the_air);
    for seed in seeds.chain(stitches_that_undo_a_solid).chain(ends_that_stay_apart) {
        check(&Mixture::random(&mut Rng::with_seed(seed)));
    }
}

/// A long face and its copy are warped apart, so that the sides which are stitched at the rim run askew.
#[test]
fn copies_with_askew_sides_lie_on_each_other_in_any_order() {
    let mixture = Mixture::random(&mut Rng::with_seed(12178));
    let (mut triangles, probes) = (mixture.triangles(), mixture.probes(50));
    for_seeds(40, |rng| {
        rng.shuffle(&mut triangles);
        let subject = Subject::new(&soup(triangles.clone()), DAffine3::IDENTITY, false);
        probes
            .iter()
            .for_each(|&(point, is_inside)| assert_eq!(subject.holds(point), is_inside, "at {point}"));
    });
}
