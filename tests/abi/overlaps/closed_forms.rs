//! Seeded shapes whose overlap can be counted or written down.

use glam::{DMat3, IVec3};
use plumbray_kit::models::defects::spoiled;
use plumbray_kit::models::figures::{Convex, Figure};
use plumbray_kit::models::voxels::{Meshing, Voxels};
use plumbray_kit::models::{MAP, cuboid};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;

fn any_site(rng: &mut Rng) -> Site {
    let transform =
        DAffine3::from_mat3_translation(rng.rotation() * rng.sign(), rng.pick(&[DVec3::ZERO, MAP]));
    Site { transform, is_baked: rng.bool() }
}

#[test]
fn boxes_share_a_box() {
    for_seeds(300, |rng| {
        // Half of the faces lie on a lattice, and so are often flush.
        let mut end = |sign: f64| {
            let ends =
                [(); 3].map(|()| if rng.bool() { rng.pick(&[0.1, 0.7]) } else { rng.between(0.01, 2.0) });
            DVec3::from(ends) * sign
        };
        let [a, b] = [(); 2].map(|()| [end(-1.0), end(1.0)]);
        let [own, other] = [a, b].map(|[min, max]| [cuboid(min, max)]);
        let [piece] = any_site(rng).pieces([&own, &other], 0.001)[..] else { panic!() };
        assert_cuboid(&piece, a[0].max(b[0]), a[1].min(b[1]), 2e-7);
    });
}

/// The sets of cubes that are joined by faces.
fn components(mut cubes: Vec<IVec3>) -> Vec<Vec<IVec3>> {
    let mut components = Vec::new();
    while let Some(seed) = cubes.pop() {
        let mut found = vec![seed];
        while let Some(at) = cubes.iter().position(|a| found.iter().any(|b| a.distance_squared(*b) == 1)) {
            found.push(cubes.swap_remove(at));
        }
        components.push(found);
    }
    components
}

#[test]
fn cubes_share_the_cubes_that_both_have() {
    use Meshing::*;
    let round = |rng: &mut Rng| {
        let (a, b, shift) = (Voxels::random(rng), Voxels::random(rng), rng.lattice_point(1.0));
        let meshings = [(); 2].map(|()| rng.pick(&[Closed, Closed, InsideOut, Blocks, TJunctions, Cracked]));
        let shapes =
            [a.shape(rng, meshings[0]), b.shape(rng, meshings[1]).placed(&DAffine3::from_translation(shift))];
        let site = any_site(rng);
        let mut pieces = site.pieces([&shapes[..1], &shapes[1..]], 0.001);
        let shared = components(
            a.0.iter().copied().filter(|&cube| b.0.contains(&(cube - shift.as_ivec3()))).collect(),
        );
        assert_eq!(pieces.len(), shared.len(), "{meshings:?}: {pieces:#?}");
        let error = if meshings.contains(&Cracked) { 5e-5 } else { 1e-7 };
        for cubes in shared {
            let count = cubes.len() as f64;
            let centroid = cubes.iter().map(|cube| cube.as_dvec3() + 0.5).sum::<DVec3>() / count;
            let is_it =
                |it: &Overlap| it.centroid.distance(centroid) < error && (it.volume - count).abs() < error;
            let at =
                pieces.iter().position(is_it).unwrap_or_else(|| panic!("{count} at {centroid}: {pieces:#?}"));
            let Overlap { center, half_axes: [x, y, z], .. } = pieces.swap_remove(at);
            let corners =
                cubes.iter().flat_map(|cube| cuboid(cube.as_dvec3(), cube.as_dvec3() + 1.0).positions);
            let (corners, axes) = (Vec::from_iter(corners.map(DVec3::from)), DMat3::from_cols(x, y, z));
            let filled: Bounds = corners.iter().map(|&corner| axes.inverse() * (corner - center)).collect();
            assert_at(filled.min, [-1.0; 3], error);
            assert_at(filled.max, [1.0; 3], error);
            let upright = Bounds::around(corners).size().element_product();
            assert!(8.0 * axes.determinant().abs() <= upright * 1.001, "{axes} is no tighter than {upright}");
        }
    };
    for_seeds(400, round);
    // A sliver along a crack that joins nothing.
    round(&mut Rng::with_seed(2447));
}

#[test]
fn a_skew_pipe_shares_its_section_times_its_run() {
    for_seeds(100, |rng| {
        let (sides, radius, thickness) =
            (rng.pick(&[4, 7, 24, 90]), rng.between(0.02, 0.4), rng.between(0.05, 0.5));
        let bore = rng.pick(&[0.0, 0.5, 0.98]) * radius;
        let pipe = match bore > 0.0 {
            true => Figure::tube(sides, [bore, radius], [-4.0, 4.0]),
            false => Figure::of([Convex::prism(sides, radius, [-4.0, 4.0])]),
        };
        let (slope, at) = (rng.between(0.0, 1.1), rng.point().with_z(0.0));
        let turn = DMat3::from_rotation_z(rng.between(0.0, 7.0)) * DMat3::from_rotation_x(slope);
        let pipe = [pipe.shape().placed(&DAffine3::from_mat3_translation(turn, at))];
        let slab = [cuboid([-6.0, -6.0, -thickness / 2.0], [6.0, 6.0, thickness / 2.0])];
        let [piece] = any_site(rng).pieces([&pipe, &slab], 0.001)[..] else { panic!() };
        let section = sides as f64 / 2.0
            * (std::f64::consts::TAU / sides as f64).sin()
            * (radius * radius - bore * bore);
        assert_near(piece.volume * slope.cos() / (section * thickness), 1.0, 1e-5);
        assert_at(piece.centroid, at, 1e-5);
        let along_the_pipe = 4.0 * radius * radius * (thickness / slope.cos() + 2.0 * radius * slope.tan());
        assert!(8.0 * piece.half_axes.map(DVec3::length).iter().product::<f64>() <= 1.1 * along_the_pipe);
    });
}

/// The volume and first moment of all pieces.
fn totals(pieces: &[Overlap]) -> (f64, DVec3) {
    (pieces.iter().map(|it| it.volume).sum(), pieces.iter().map(|it| it.centroid * it.volume).sum())
}

#[test]
fn a_thin_plate_has_a_piece_only_if_it_is_sunk_by_more_than_the_tolerance() {
    for_seeds(100, |rng| {
        let (tolerance, depth) = (0.001, rng.pick(&[0.5, 0.9, 1.1, 1.6, 2.0, 5.0]) * 0.001);
        let gauge = rng.pick(&[0.0001, 0.0004]);
        let plate = cuboid([-0.5, -0.25, -depth], [0.5, 0.25, gauge - depth]);
        let pieces = any_site(rng).pieces([&[plate], &[cuboid([-1.0; 3], [1.0, 1.0, 0.0])]], tolerance);
        assert_eq!(pieces.len(), usize::from(depth > tolerance), "{depth}: {pieces:?}");
        pieces.iter().for_each(|piece| assert_near(piece.volume, 0.5 * gauge, 1e-7));
    });
}

#[test]
fn defects_change_nothing() {
    for_seeds(600, |rng| {
        let motion = DAffine3::from_mat3_translation(rng.rotation(), rng.lattice_point(2.0) / 8.0);
        let figures = [Figure::random(rng), Figure::random(rng).moved(motion)];
        let clean = sites()[0].pieces([&[figures[0].shape()], &[figures[1].shape()]], 0.001);
        let [a, b] = figures.each_ref().map(|figure| [spoiled(rng, figure)]);
        let found = rng.pick(&sites()).pieces([&a, &b], 0.002);
        assert_eq!(found.len(), clean.len(), "{found:#?} against {clean:#?}");
        assert_near(totals(&found).0, totals(&clean).0, 2e-4);
        assert_at(totals(&found).1, totals(&clean).1, 2e-4);
    });
}

#[test]
fn a_solid_and_the_space_round_it_share_all_of_another() {
    for_seeds(100, |rng| {
        let motion = DAffine3::from_mat3_translation(rng.rotation(), rng.lattice_point(2.0) / 8.0);
        let (figure, block) = ([Figure::random(rng).shape()], Convex::cuboid([-3.0; 3], [3.0; 3]));
        let prism = Convex::prism(rng.pick(&[3, 4, 40]), 0.6, [-0.5, 0.25]).moved(motion);
        let site = any_site(rng);
        let shared = |other: Figure| totals(&site.pieces([&figure, &[other.shape()]], 0.0));
        let (inner, outer) =
            (shared(Figure::of([prism.clone()])), shared(Figure::hollow(block.clone(), prism)));
        let whole = shared(Figure::of([block]));
        assert_near(inner.0 + outer.0, whole.0, 1e-7);
        assert_at(inner.1 + outer.1, whole.1, 1e-7);
    });
}
