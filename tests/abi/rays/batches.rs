//! Batches: threads, bad rays among good ones, and sizing the buffer for all hits.

use glam::DVec3;
use plumbray_kit::api::*;

use crate::support::aim::{hard_ray, plain_ray};
use crate::support::answers::{Answers, same_hits};
use crate::support::random::{Draw, Site, effort, for_seeds};
use crate::support::shapes::{ball, cube, terrain};
use crate::support::world::World;
use crate::support::{BACK, CULLS, FRONT, KERNELS, TREES, assert_fails, down, tags};

#[test]
fn threads_and_batching_change_no_bit() {
    for_seeds(1, |rng| {
        let shape = terrain(rng, 128).joined(ball(rng, 16));
        let rays: Vec<_> = (0..effort(10_000))
            .map(|_| {
                let triangle = rng.usize(..shape.triangles.len());
                plain_ray(rng, shape.corners(triangle))
            })
            .collect();
        let with = |tree, max_threads| {
            let mesh = shape.build(&Build { max_threads, ..Build::tree(tree) });
            (Answers::of(&mesh, &rays, &Query { max_threads, ..Query::default() }), mesh)
        };
        let (expected, mesh) = with(PLUMB_TREE_SAH, 1);
        assert!(expected.found() > rays.len() / 2);
        for (tree, max_threads) in TREES[..3].iter().zip([0, 2, 7]) {
            with(*tree, max_threads).0.assert_same(&expected, &rays, &format!("{max_threads} threads"));
        }
        for (index, ray) in rays.iter().enumerate() {
            let alone = Answers::of(&mesh, &[*ray], &Query::default());
            assert!(same_hits(&alone.first, &expected.first[index..=index]), "{ray:?}");
            assert!(same_hits(&alone.all.items, &expected.all[index]), "{ray:?}");
            assert_eq!(alone.any[0], expected.any[index], "{ray:?}");
        }
    });
}

/// Too many triangles for the oracle, so the scene with no tree, which the oracle checks elsewhere, stands in.
#[test]
fn hard_rays_on_shared_meshes_match_no_tree() {
    for_seeds(6, |rng| {
        let site = Site::random(rng);
        let mut world = World { shapes: vec![ball(rng, 48), terrain(rng, 16)], ..World::default() };
        for element in 0..40 {
            let transform = site.place(rng.distortion(), rng.lattice_point(2.0));
            world.place(usize::from(element > 1), tags(0, element, 0), transform);
        }
        let facets = world.facets();
        let rays: Vec<_> = (0..40)
            .map(|_| plumb_ray { t_min: rng.pick(&[0.0, -1e300]), ..hard_ray(rng, &facets) })
            .collect();
        let expected = world.build(&Build::tree(PLUMB_TREE_NONE)).answers(&rays, &Query::default());
        let built = world.build(&Build::tree(rng.pick(&TREES[..3])));
        for kernel in KERNELS {
            built
                .answers(&rays, &Query { kernel, ..Query::default() })
                .assert_same(&expected, &rays, "shared");
        }
    });
}

fn bad_rays() -> Vec<plumb_ray> {
    let good = down(0.25, 0.5, 3.0);
    let mut rays = vec![plumb_ray { direction: vec3([0.0, -0.0, 0.0]), ..good }];
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for bad in [DVec3::ONE.with_x(value), DVec3::ONE.with_y(value), DVec3::ONE.with_z(value)].map(vec3) {
            rays.extend([plumb_ray { origin: bad, ..good }, plumb_ray { direction: bad, ..good }]);
        }
    }
    let ranges = [(f64::NAN, 1.0), (0.0, f64::NAN), (0.0, 0.0), (2.0, 1.0), (f64::INFINITY, f64::INFINITY)];
    rays.extend(ranges.map(|(t_min, t_max)| plumb_ray { t_min, t_max, ..good }));
    rays
}

#[test]
fn a_bad_ray_is_marked_and_the_rest_are_answered() {
    let (mesh, query, good) = (cube().mesh(), Query::default(), down(0.25, 0.5, 3.0));
    let answer = mesh.raycast(&[good], &query).unwrap()[0];
    let invalid = plumb_hit { flags: PLUMB_HIT_INVALID, ..plumb_hit::default() };
    for bad in bad_rays() {
        let rays = [good, bad, good];
        let mut hits = [answer; 3];
        assert_fails(mesh.raycast_into(&rays, &query, &mut hits), PLUMB_ERROR_INVALID_QUERY, &["1"]);
        assert!(same_hits(&hits, &[answer, invalid, answer]), "{bad:?}");

        let mut any = [9; 3];
        assert_fails(mesh.raycast_any_into(&rays, &query, &mut any), PLUMB_ERROR_INVALID_QUERY, &[]);
        assert_eq!(any, [PLUMB_ANSWER_YES, PLUMB_ANSWER_INVALID, PLUMB_ANSWER_YES]);

        let (mut hits, mut offsets) = ([plumb_hit::default(); 8], [9; 4]);
        assert_fails(
            mesh.raycast_all_into(&rays, &query, &mut hits, &mut offsets),
            PLUMB_ERROR_INVALID_QUERY,
            &[],
        );
        let flags =
            |ray: usize| hits[offsets[ray]..offsets[ray + 1]].iter().map(|hit| hit.flags).collect::<Vec<_>>();
        assert_eq!([flags(0), flags(1), flags(2)], [vec![FRONT, BACK], vec![], vec![FRONT, BACK]]);

        assert_fails(cube().geometry().raycast(&rays, &query), PLUMB_ERROR_INVALID_QUERY, &[]);
        assert_fails(cube().geometry().raycast_all(&rays, &query), PLUMB_ERROR_INVALID_QUERY, &[]);
        assert_fails(raycast_triangle(cube().corners(0), &bad, 0), PLUMB_ERROR_INVALID_QUERY, &[]);
    }
}

#[test]
fn a_short_buffer_is_not_overrun_and_the_offsets_size_the_next() {
    let mesh = cube().mesh();
    let rays = [down(0.25, 0.5, 3.0), down(9.0, 9.0, 9.0), down(0.25, 0.5, 0.5)];
    let untouched = plumb_hit { t: 99.0, ..plumb_hit::default() };
    for capacity in 0..=4 {
        let (mut hits, mut offsets) = ([untouched; 5], [9; 4]);
        let result = mesh.raycast_all_into(&rays, &Query::default(), &mut hits[..capacity], &mut offsets);
        assert_eq!(offsets, [0, 2, 2, 3]);
        assert!(hits[capacity..].iter().all(|hit| hit.t == untouched.t));
        if capacity < 3 {
            assert_fails(result, PLUMB_ERROR_BUFFER_TOO_SMALL, &["3"]);
        } else {
            assert_eq!((result, hits[0].t, hits[1].t, hits[2].t), (Ok(()), 2.0, 3.0, 0.5));
        }
    }
}

#[test]
fn one_triangle_keeps_to_the_range_and_the_culling() {
    let top = cube().corners(2);
    let flags = |ray| CULLS.map(|cull| raycast_triangle(top, &ray, cull).unwrap().flags);
    let from_above = down(0.5, 0.25, 3.0);
    assert_eq!(flags(from_above), [FRONT, FRONT, 0]);
    assert_eq!(flags(ray([0.5, 0.25, 0.0], [0.0, 0.0, 1.0])), [BACK, 0, BACK]);
    assert_eq!(flags(plumb_ray { t_max: 2.0, ..from_above }), [FRONT, FRONT, 0]);
    assert_eq!(flags(plumb_ray { t_max: 2f64.next_down(), ..from_above }), [0; 3]);
    assert_eq!(flags(plumb_ray { t_min: 2.0, ..from_above }), [0; 3]);
}
