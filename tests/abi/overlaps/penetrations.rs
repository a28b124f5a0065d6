//! Services through walls and slabs.

use glam::DMat3;
use plumbray_kit::models::defects::spoiled;
use plumbray_kit::models::figures::{Convex, Figure};
use plumbray_kit::models::{cuboid, height_field, loft, soup};
use plumbray_kit::random::{Draw, for_seeds};

use super::*;

/// Its faces are at y = 0 and y = 0.2.
pub fn wall() -> Shape {
    cuboid([-4.0, 0.0, -1.5], [4.0, 0.2, 1.5])
}

#[track_caller]
pub fn openings(site: &Site, service: &[Shape], host: &[Shape]) -> Vec<Penetration> {
    let found = site.scene([service, host]).penetrations(FIRST, SECOND, &within(0.002)).unwrap();
    let swapped = site.scene([host, service]).penetrations(SECOND, FIRST, &within(0.002)).unwrap();
    assert_eq!(found.len(), swapped.len());
    let back = |it: Penetration| {
        let (up, half) =
            (it.normal.cross(it.width_direction), DVec3::new(it.width, it.height, it.depth) / 2.0);
        let axes = DMat3::from_cols(it.width_direction, up, it.normal);
        let outline: Bounds = it.outline.iter().map(|&at| axes.transpose_mul_vec3(at - it.center)).collect();
        assert_at(outline.max, half, 1e-4);
        assert_at(outline.min, (-half).with_z(half.z), 1e-4);
        let turns = it.outline.array_windows().map(|[a, b, c]| (b - a).cross(c - b).dot(it.normal));
        assert!(turns.into_iter().all(|turn| turn > 0.0), "{it:?}");
        let [normal, axis] = [it.normal, it.axis].map(|vector| site.vector_back(vector));
        Penetration { center: site.point_back(it.center), normal, axis, ..it }
    };
    found.into_iter().map(back).collect()
}

#[track_caller]
pub fn expect(service: &[Shape], host: &[Shape], center: [f64; 3], size: [f64; 3], is_through: bool) {
    for site in sites() {
        let [opening] = &openings(&site, service, host)[..] else { panic!("{site:?}") };
        assert_at(opening.center, center, 1e-6);
        assert_at(DVec3::new(opening.width, opening.height, opening.depth), size, 1e-6);
        assert_eq!(opening.is_through, is_through);
        assert_near(opening.normal.dot(opening.axis), -1.0, 1e-6);
    }
}

#[test]
fn a_skew_duct_needs_a_wider_hole_and_a_sleeve_of_its_own_size() {
    for_seeds(60, |rng| {
        let ([width, height], skew) = ([(); 2].map(|()| rng.between(0.05, 0.8)), rng.between(-1.0, 1.0));
        let bore = |inset: f64| {
            Convex::cuboid(
                [inset - width / 2.0, inset - height / 2.0, -2.0],
                [width / 2.0 - inset, height / 2.0 - inset, 2.0],
            )
        };
        let duct = if rng.bool() { Figure::of([bore(0.0)]) } else { Figure::hollow(bore(0.0), bore(0.001)) };
        let (turn, at) =
            (DMat3::from_rotation_z(skew), DVec3::new(rng.between(-1.0, 1.0), 0.1, rng.between(-1.0, 1.0)));
        let motion =
            DAffine3::from_mat3_translation(turn * DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y), at);
        let layers =
            [[0.0, 0.05], [0.05, 0.2]].map(|[from, to]| Convex::cuboid([-4.0, from, -1.5], [4.0, to, 1.5]));
        let walls = [vec![wall()], layers.iter().map(|it| spoiled(rng, &Figure::of([it.clone()]))).collect()];
        let found =
            openings(&rng.pick(&sites()), &[duct.uncapped(2).moved(motion).shape()], &rng.pick(&walls));
        let [opening] = &found[..] else { panic!("{found:#?}") };
        assert!(opening.is_through);
        assert_at(opening.center, at, 1e-4);
        let wide = width / skew.cos() + 0.2 * skew.tan().abs();
        assert_at(DVec3::new(opening.width, opening.height, opening.depth), [wide, height, 0.2], 1e-4);
        assert_at(opening.axis * opening.axis.y.signum(), turn * DVec3::Y, 5e-4);
        assert_at(DVec3::new(opening.sleeve_width, opening.sleeve_height, 0.0), [width, height, 0.0], 2e-4);
    });
}

#[test]
fn a_duct_that_ends_in_the_wall_does_not_go_through() {
    let duct = |from: f64, to: f64| [cuboid([1.0, from, 0.0], [1.4, to, 0.3])];
    expect(&duct(-1.0, 0.15), &[wall()], [1.2, 0.075, 0.15], [0.4, 0.3, 0.15], false);
    expect(&duct(-1.0, 0.2), &[wall()], [1.2, 0.1, 0.15], [0.4, 0.3, 0.2], true);
    let layers = [cuboid([-4.0, 0.0, -1.5], [4.0, 0.15, 1.5]), cuboid([-4.0, 0.15, -1.5], [4.0, 0.2, 1.5])];
    expect(&duct(-1.0, 0.15), &layers, [1.2, 0.075, 0.15], [0.4, 0.3, 0.15], false);
    for site in sites() {
        assert_at(openings(&site, &duct(0.1, 1.0), &[wall()])[0].normal, DVec3::Y, 1e-7);
        assert_at(openings(&site, &duct(-1.0, 0.1), &[wall()])[0].normal, DVec3::NEG_Y, 1e-7);
        assert_eq!(openings(&site, &duct(0.05, 0.15), &[wall()]), []);
    }
}

#[test]
fn a_notch_in_the_top_of_a_wall_is_an_opening_in_its_side() {
    expect(
        &[cuboid([0.0, -1.0, 1.45], [0.8, 1.0, 2.0])],
        &[wall()],
        [0.4, 0.1, 1.475],
        [0.8, 0.05, 0.2],
        true,
    );
}

#[test]
fn a_riser_keeps_its_size_however_it_is_turned() {
    let riser = cuboid([-0.15, -0.3, -2.0], [0.15, 0.3, 2.0]).placed(&DAffine3::from_rotation_z(0.5));
    expect(
        &[riser],
        &[cuboid([-5.0, -5.0, -0.25], [5.0, 5.0, 0.0])],
        [0.0, 0.0, -0.125],
        [0.6, 0.3, 0.25],
        true,
    );
}

#[test]
fn a_bent_run_has_an_opening_at_each_crossing() {
    // It comes in at x = 0, steps 0.3 aside within the wall, and returns at x = 2.
    let path = [(0.0, -1.0), (0.0, 0.05), (0.3, 0.15), (0.3, 1.0)];
    let section = |(x, y): (f64, f64)| vec![[x, y, 0.0], [x, y, 0.1], [x + 0.2, y, 0.1], [x + 0.2, y, 0.0]];
    let run = [
        loft(&path.map(section)),
        cuboid([0.3, 0.9, 0.0], [2.2, 1.1, 0.1]),
        cuboid([2.0, -1.0, 0.0], [2.2, 1.1, 0.1]),
    ];
    for site in sites() {
        let [bent, straight] = &openings(&site, &run, &[wall()])[..] else { panic!("{site:?}") };
        assert!(bent.is_through && straight.is_through);
        assert_at(DVec3::new(bent.width, bent.height, straight.width), [0.5, 0.1, 0.2], 1e-6);
        assert_at(bent.axis.abs(), DVec3::new(0.3, 0.2, 0.0).normalize(), 1e-6);
        assert_at(straight.center, [2.1, 0.1, 0.05], 1e-6);
    }
}

#[test]
fn a_pipe_in_a_jacket_has_one_opening() {
    let lying = DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO);
    let pipes =
        [[0.04, 0.05], [0.098, 0.1]].map(|radii| Figure::tube(16, radii, [-1.0, 1.0]).moved(lying).shape());
    expect(&pipes, &[wall()], [0.0, 0.1, 0.0], [0.2, 0.2, 0.2], true);
}

#[test]
fn sheets_serve_on_either_side() {
    let profile = [(0.0, 0.06), (0.0, 0.0), (0.3, 0.0), (0.3, 0.06)];
    let tray = soup(profile.array_windows().flat_map(|&[(x, z), (u, w)]| {
        [[[x, -1.0, z], [u, -1.0, w], [u, 1.0, w]], [[x, -1.0, z], [u, 1.0, w], [x, 1.0, z]]]
    }));
    expect(&[tray], &[wall()], [0.15, 0.1, 0.03], [0.3, 0.06, 0.2], true);
    let (flue, roof) = (cuboid([0.1, 0.1, -1.0], [0.5, 0.4, 1.0]), height_field(6.0, 3, |_, y| 0.75 * y));
    let (flue, roof) = ([flue], [roof]);
    for site in sites() {
        let [opening] = &openings(&site, &flue, &roof)[..] else { panic!("{site:?}") };
        assert_at(opening.center, [0.3, 0.25, 0.1875], 1e-6);
        assert_at(DVec3::new(opening.width, opening.height, opening.depth), [0.4, 0.375, 0.0], 1e-6);
        assert!(opening.is_through);
        // The sleeve stands upright, however thin the roof is.
        assert_at(opening.axis, DVec3::Z * -opening.normal.z.signum(), 1e-6);
        assert_near(opening.sleeve_width, 0.4, 1e-6);
        assert_near(opening.sleeve_height, 0.3, 1e-6);
    }
}

#[test]
fn a_sleeve_is_the_size_of_its_duct_when_that_is_rolled_or_the_wall_is_stepped() {
    for_seeds(40, |rng| {
        let turn =
            DMat3::from_rotation_z(rng.between(-0.6, 0.6)) * DMat3::from_rotation_y(rng.between(-0.6, 0.6));
        let duct = [cuboid([-0.2, -2.0, -0.125], [0.2, 2.0, 0.125]).placed(&DAffine3::from_mat3(turn))];
        let host = [wall(), cuboid([-4.0, 0.2, -1.5], [4.0, 0.35, 0.0])];
        let site = rng.pick(&sites());
        let [opening] = &openings(&site, &duct, &host[..rng.usize(1..=2)])[..] else { panic!() };
        assert_near(opening.axis.dot(turn.y_axis).abs(), 1.0, 1e-6);
        assert_near(opening.sleeve_width, 0.4, 1e-3);
        assert_near(opening.sleeve_height, 0.25, 1e-3);
    });
}

#[test]
fn a_sleeve_rolls_with_a_flat_oval() {
    let section = |y: f64| {
        let half = (-6..=6).map(|step| (f64::from(step) * std::f64::consts::PI / 12.0).sin_cos());
        let half = half.map(|(sin, cos)| DVec3::new(0.15 + 0.1 * cos, 0.0, 0.1 * sin));
        Vec::from_iter(half.clone().chain(half.map(|at| -at)).map(|at| at.with_y(y)))
    };
    for_seeds(10, |rng| {
        let roll = DAffine3::from_rotation_y(rng.between(-0.6, 0.6));
        let duct = [loft(&[section(1.0), section(-1.0)]).placed(&roll)];
        let [opening] = &openings(&rng.pick(&sites()), &duct, &[wall()])[..] else { panic!() };
        assert_near(opening.sleeve_width, 0.5, 1e-3);
        assert_near(opening.sleeve_height, 0.2, 1e-3);
    });
}

#[test]
fn a_duct_that_breaks_the_top_of_a_wide_beam_goes_through_its_sides() {
    let (duct, beam) = (cuboid([1.0, -2.0, 0.1], [1.5, 2.0, 0.4]), cuboid([0.0; 3], [6.0, 0.4, 0.3]));
    expect(&[duct], &[beam], [1.25, 0.2, 0.2], [0.5, 0.2, 0.4], true);
}
