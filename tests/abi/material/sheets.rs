//! Sheets that come near to enclosing something.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::Shape;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::random::{Draw, for_seeds};
use std::f64::consts::PI;

use super::Subject;
use super::cases::{assert_counts, variants};

/// An open profile, carried from each of its stations to the next.
fn swept(stations: &[Face]) -> Shape {
    let open_band = |[from, to]: &[Face; 2]| band(from, to).into_iter().take(from.len() - 1);
    shape_of(&stations.array_windows().flat_map(open_band).collect::<Vec<_>>())
}

#[test]
fn a_channel_with_a_u_bend_is_a_sheet_whichever_side_is_open() {
    for_seeds(600, |rng| {
        let (inner, height) = (rng.pick(&[0.03, 0.1, 0.3, 0.6, 1.0]), rng.pick(&[0.05, 0.3, 0.6]));
        let (outer, steps) = (inner + rng.pick(&[0.05, 0.1, 0.3]), rng.usize(3..=24));
        let [first, last] = [(); 2].map(|()| rng.pick(&[0.05, 1.0, 2.0]));
        let mut profile = [(inner, 0.0), (outer, 0.0), (outer, height), (inner, height)];
        profile.rotate_left(rng.usize(..4));
        let bend = (0..=steps).map(|at| (PI * at as f64 / steps as f64, 0.0));
        let station = |(angle, drop): (f64, f64)| {
            profile.map(|(radius, z)| DVec3::new(radius * angle.cos(), radius * angle.sin() - drop, z)).into()
        };
        let stations: Vec<_> =
            [(0.0, first)].into_iter().chain(bend).chain([(PI, last)]).map(station).collect();
        assert_counts(&swept(&stations), [0, 0, 1]);
    });
}

#[test]
fn two_plates_that_a_narrow_web_joins_are_a_sheet() {
    let profile = [(0.65, 0.0), (0.05, 0.0), (0.05, 0.3), (0.65, 0.3)];
    let angles = (0..=24).map(|at| (PI * f64::from(at) / 24.0).sin_cos());
    let stations =
        angles.map(|(sin, cos)| profile.map(|(radius, z)| DVec3::new(radius * cos, radius * sin, z)).into());
    assert_counts(&swept(&stations.collect::<Vec<_>>()), [0, 0, 1]);
}

#[test]
fn two_meshes_of_a_gutter_enclose_nothing() {
    for_seeds(40, |rng| {
        let (length, width) = (rng.pick(&[1.0, 10.0]), rng.pick(&[0.0, 1e-7, 1e-4]));
        let mut counts = [8, 10, 12, 16, 24];
        rng.shuffle(&mut counts);
        let [first, second] = [counts[0], counts[1]].map(|steps| {
            let arc = (0..=steps).map(|at| (PI * f64::from(at) / f64::from(steps)).sin_cos());
            swept(&[0.0, length].map(|z| arc.clone().map(|(sin, cos)| DVec3::new(cos, -sin, z)).collect()))
        });
        let second = second.placed(&DAffine3::from_translation(rng.point() * width));
        for subject in variants(&first.joined(if rng.bool() { second } else { second.inside_out() })) {
            let [solids, cavities, sheets] = subject.counts();
            assert_eq!((solids, cavities, sheets > 0), (0, 0, true));
        }
    });
}

#[test]
fn a_channel_whose_legs_are_a_crack_apart_is_one_shell() {
    for (steps, [first, last]) in [2, 3, 9, 24]
        .into_iter()
        .flat_map(|it| [[1.0, 1.0], [1.0, 0.05], [0.05, 0.05]].map(|legs| (it, legs)))
    {
        for (outer, height) in [(0.31, 0.05), (0.31, 0.6), (0.61, 0.05), (0.61, 0.3)] {
            let profile = [(0.01, 0.0), (outer, 0.0), (outer, height), (0.01, height)];
            let bend = (0..=steps).map(|at| (PI * f64::from(at) / f64::from(steps), 0.0));
            let station = |(angle, drop): (f64, f64)| {
                profile
                    .map(|(radius, z)| DVec3::new(radius * angle.cos(), radius * angle.sin() - drop, z))
                    .into()
            };
            let stations: Vec<_> =
                [(0.0, first)].into_iter().chain(bend).chain([(PI, last)]).map(station).collect();
            // Where closing the crack makes a lidless tub, it is that.
            let counts = Subject::new(&swept(&stations), DAffine3::IDENTITY, false).counts();
            assert!(counts == [0, 0, 1] || counts == [1, 0, 0], "{counts:?}");
        }
    }
}
