//! Batches: threads, bad rays among good ones, and sizing the buffer for all hits.

use glam::DVec3;
use plumbray::ffi::{PLUMB_ERROR_BUFFER_TOO_SMALL, PLUMB_ERROR_INVALID_QUERY};
use plumbray::*;
use plumbray_kit::aim::{hard_ray, plain_ray};
use plumbray_kit::answers::{Answers, BACK, FRONT, same_hits};
use plumbray_kit::models::shapes::{ball, terrain};
use plumbray_kit::models::{Model, cube};
use plumbray_kit::random::{Draw, Site, effort, for_seeds};

use crate::support::{CULLS, KERNELS, TREES, assert_fails, down, tags};

#[test]
fn threads_and_batching_change_no_bit() {
    for_seeds(1, |rng| {
        let shape = terrain(rng, 128).joined(ball(rng, 16));
        let rays: Vec<_> = (0..effort(10_000))
            .map(|_| {
                let triangle = rng.usize(..shape.triangles.len());
                plain_ray(rng, shape.triangle(triangle))
            })
            .collect();
        let with = |tree, max_threads| {
            let mesh = shape.build(&BuildOptions { max_threads, ..BuildOptions::tree(tree) });
            (Answers::of(&mesh, &rays, &QueryOptions { max_threads, ..QueryOptions::default() }), mesh)
        };
        let (expected, mesh) = with(TreeKind::Sah, 1);
        assert!(expected.found() > rays.len() / 2);
        for (tree, max_threads) in TREES[..3].iter().zip([0, 2, 7]) {
            with(*tree, max_threads).0.assert_same(&expected, &rays, &format!("{max_threads} threads"));
        }
        for (index, ray) in rays.iter().enumerate() {
            let alone = Answers::of(&mesh, &[*ray], &QueryOptions::default());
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
        let mut world = Model { shapes: vec![ball(rng, 48), terrain(rng, 16)], ..Model::default() };
        for element in 0..40 {
            let transform = site.place(rng.distortion(), rng.lattice_point(2.0));
            world.place(usize::from(element > 1), tags(0, element, 0), transform);
        }
        let facets = world.facets();
        let rays: Vec<_> =
            (0..40).map(|_| Ray { t_min: rng.pick(&[0.0, -1e300]), ..hard_ray(rng, &facets) }).collect();
        let expected = world
            .build(&BuildOptions::tree(TreeKind::None))
            .unwrap()
            .answers(&rays, &QueryOptions::default());
        let built = world.build(&BuildOptions::tree(rng.pick(&TREES[..3]))).unwrap();
        for kernel in KERNELS {
            built
                .answers(&rays, &QueryOptions { kernel, ..QueryOptions::default() })
                .assert_same(&expected, &rays, "shared");
        }
    });
}

fn bad_rays() -> Vec<Ray> {
    let good = down(0.25, 0.5, 3.0);
    let mut rays = vec![Ray { direction: DVec3::new(0.0, -0.0, 0.0), ..good }];
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for bad in
            [DVec3::ONE.with_x(value), DVec3::ONE.with_y(value), DVec3::ONE.with_z(value)].map(DVec3::from)
        {
            rays.extend([Ray { origin: bad, ..good }, Ray { direction: bad, ..good }]);
        }
    }
    let ranges = [(f64::NAN, 1.0), (0.0, f64::NAN), (0.0, 0.0), (2.0, 1.0), (f64::INFINITY, f64::INFINITY)];
    rays.extend(ranges.map(|(t_min, t_max)| Ray { t_min, t_max, ..good }));
    rays
}

#[test]
fn a_bad_ray_is_marked_and_the_rest_are_answered() {
    let (mesh, query, good) = (cube().mesh(), QueryOptions::default(), down(0.25, 0.5, 3.0));
    let answer = mesh.raycast(&[good], &query).unwrap()[0];
    let invalid = Hit { flags: HitFlags::INVALID, ..Hit::default() };
    for bad in bad_rays() {
        let rays = [good, bad, good];
        let mut hits = [answer; 3];
        assert_fails(
            mesh.raycast_into(Unaligned::slice(&rays), &query, Out::slice(&mut hits)),
            PLUMB_ERROR_INVALID_QUERY,
            &["1"],
        );
        assert!(same_hits(&hits, &[answer, invalid, answer]), "{bad:?}");

        let mut any = [Answer::OnSurface; 3];
        assert_fails(
            mesh.raycast_any_into(Unaligned::slice(&rays), &query, Out::slice(&mut any)),
            PLUMB_ERROR_INVALID_QUERY,
            &[],
        );
        assert_eq!(any, [Answer::Yes, Answer::Invalid, Answer::Yes]);

        let (mut hits, mut offsets) = ([Hit::default(); 8], [9; 4]);
        assert_fails(
            mesh.raycast_all_into(
                Unaligned::slice(&rays),
                &query,
                ListsOut::new(Out::slice(&mut hits), Out::slice(&mut offsets)),
            ),
            PLUMB_ERROR_INVALID_QUERY,
            &[],
        );
        let flags =
            |ray: usize| hits[offsets[ray]..offsets[ray + 1]].iter().map(|hit| hit.flags).collect::<Vec<_>>();
        assert_eq!([flags(0), flags(1), flags(2)], [vec![FRONT, BACK], vec![], vec![FRONT, BACK]]);

        assert_fails(cube().geometry().raycast(&rays, &query), PLUMB_ERROR_INVALID_QUERY, &[]);
        assert_fails(cube().geometry().raycast_all(&rays, &query), PLUMB_ERROR_INVALID_QUERY, &[]);
        assert_fails(raycast_triangle(cube().triangle(0), &bad, Cull::None), PLUMB_ERROR_INVALID_QUERY, &[]);
    }
}

#[test]
fn a_short_buffer_is_not_overrun_and_the_offsets_size_the_next() {
    let mesh = cube().mesh();
    let rays = [down(0.25, 0.5, 3.0), down(9.0, 9.0, 9.0), down(0.25, 0.5, 0.5)];
    let untouched = Hit { t: 99.0, ..Hit::default() };
    for capacity in 0..=4 {
        let (mut hits, mut offsets) = ([untouched; 5], [9; 4]);
        let result = mesh.raycast_all_into(
            Unaligned::slice(&rays),
            &QueryOptions::default(),
            ListsOut::new(Out::slice(&mut hits[..capacity]), Out::slice(&mut offsets)),
        );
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
    const MISS: HitFlags = HitFlags::empty();
    let top = cube().triangle(2);
    let flags = |ray| CULLS.map(|cull| raycast_triangle(top, &ray, cull).unwrap().flags);
    let from_above = down(0.5, 0.25, 3.0);
    assert_eq!(flags(from_above), [FRONT, FRONT, MISS]);
    assert_eq!(flags(Ray::new([0.5, 0.25, 0.0], [0.0, 0.0, 1.0])), [BACK, MISS, BACK]);
    assert_eq!(flags(Ray { t_max: 2.0, ..from_above }), [FRONT, FRONT, MISS]);
    assert_eq!(flags(Ray { t_max: 2f64.next_down(), ..from_above }), [MISS; 3]);
    assert_eq!(flags(Ray { t_min: 2.0, ..from_above }), [MISS; 3]);
}
