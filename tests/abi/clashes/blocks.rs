//! Solids made of the cells of a lattice, whose every face is flush with others. Counting cells gives the truth.

use glam::IVec3;
use plumbray_kit::models::soup;
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;

fn cells(rng: &mut Rng, count: usize) -> Vec<IVec3> {
    let mut cells: Vec<_> = (0..count).map(|_| rng.lattice_point(1.0).as_ivec3()).collect();
    cells.sort_by_key(IVec3::to_array);
    cells.dedup();
    cells
}

/// The outer faces, each cut by a random diagonal or into a fan about a random point.
fn surface(rng: &mut Rng, cells: &[IVec3]) -> Shape {
    let mut triangles = Vec::new();
    for (cell, axis, sign) in
        cells.iter().flat_map(|&cell| (0..6).map(move |side| (cell, side / 2, [1, -1][side % 2])))
    {
        if !cells.contains(&(cell + IVec3::AXES[axis] * sign)) {
            let [out, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * 0.5);
            let (middle, v) = (cell.as_dvec3() + out * f64::from(sign), v * f64::from(sign));
            let mut quad = [u + v, v - u, -u - v, u - v].map(|corner| middle + corner);
            quad.rotate_left(rng.usize(..2));
            let hub = middle + u * rng.between(-1.0, 1.0) + v * rng.pick(&[0.3, -0.999_999, 1.0]);
            match rng.bool() {
                true => triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]),
                false => triangles.extend((0..4).map(|i| [hub, quad[i], quad[(i + 1) % 4]])),
            }
        }
    }
    rng.shuffle(&mut triangles);
    soup(triangles)
}

#[test]
fn sharing_a_cell_is_hard_and_sharing_a_face_is_not() {
    let mut seen = [0; 4];
    for_seeds(400, |rng| {
        let (first, count) = (rng.pick(&[1, 3, 12, 30]), rng.pick(&[1, 4, 30]));
        let first = cells(rng, first);
        let mut second = cells(rng, count);
        match rng.u32(..6) {
            0 => second = first.clone(),
            1 => {}
            _ => second.retain(|cell| !first.contains(cell) || rng.one_in(30)),
        }
        if second.is_empty() {
            return;
        }
        let gaps =
            first.iter().flat_map(|&a| second.iter().map(move |&b| ((a - b).abs() - 1).max(IVec3::ZERO)));
        let gap = gaps.map(|gap| gap.as_dvec3().length()).fold(f64::INFINITY, f64::min);
        let kinds = match (first == second, second.iter().any(|cell| first.contains(cell))) {
            (true, _) => HARD | DUPLICATE,
            (_, true) => HARD,
            _ if gap == 0.0 => TOUCH,
            _ => CLEARANCE,
        };

        let unit = 10f64.powi(rng.i32(-9..=6));
        let far = rng.point() * unit * rng.pick(&[0.0, 10.0, 3e6]);
        let site = DAffine3::from_mat3_translation(rng.rotation() * unit * rng.sign(), far);
        // One has its place in its vertices, so that the two round differently.
        let scene = scene_of(&[&[surface(rng, &first)]], site);
        scene.add(&surface(rng, &second).placed(&site).mesh(), tags(0, 2, 0), &DAffine3::IDENTITY).unwrap();
        let tolerance = unit * rng.pick(&[0.0, 0.0, 1e-6, 0.01]);
        let clash = verdict(&scene, &ClashOptions { clearance: 10.0 * unit, ..everything(tolerance) });
        assert_eq!(clash.kinds, kinds, "{clash:?}");
        let expected = if !kinds.contains(HARD) { gap - 1e-7..gap + 1e-7 } else { -3.001..-tolerance / unit };
        assert!(expected.contains(&(clash.distance / unit)), "{clash:?} for {expected:?} of {unit}");
        seen[kinds.bits().ilog2() as usize] += 1;
    });
    assert!(seen.iter().sum::<u32>() < 100 || seen.iter().all(|&count| count > 5), "{seen:?}");
}
