//! Drape and visibility are the ray queries that a host would otherwise make.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::answers::same_hits;
use plumbray_kit::models::cube;
use plumbray_kit::models::shapes::any_shape;
use plumbray_kit::random::{Draw, for_seeds};

use super::{hard_point, queries, random_world, scene_of};
use crate::support::{CULLS, TREES};

#[test]
fn heights_over_and_under_a_box() {
    let mesh = cube().mesh();
    let points = [[0.5, 3.0, 0.5], [0.5, 1.0, 0.5], [0.5, 0.25, 0.5], [0.5, -2.0, 0.5], [2.0, 3.0, 0.5]]
        .map(DVec3::from);
    let heights = |mode| {
        let (heights, _) =
            mesh.drape(&points, DVec3::new(0.0, -8.0, 0.0), mode, &QueryOptions::default()).unwrap();
        format!("{heights:?}")
    };
    assert_eq!(heights(DrapeMode::Top), "[2.0, 0.0, -0.75, -3.0, NaN]");
    assert_eq!(heights(DrapeMode::Below), "[2.0, 0.0, 0.25, NaN, NaN]");
}

#[test]
fn a_drape_is_the_first_hit_of_a_line() {
    for_seeds(30, |rng| {
        let (world, build) = (random_world(rng, any_shape), BuildOptions::tree(rng.pick(&TREES)));
        let (facets, (scene, _)) = (world.facets(), scene_of(rng, &world, &build));
        let points: Vec<_> = (0..100).map(|_| hard_point(rng, &facets)).collect();
        let ignored: Vec<_> = points.iter().map(|_| Element::new(rng.u32(..2), rng.u64(..3))).collect();
        let query = &QueryOptions {
            ignore_each: Unaligned::slice(&ignored),
            cull: rng.pick(&CULLS),
            ..rng.pick(&queries())
        };
        let down = if rng.bool() { rng.point() * 1e3 } else { -rng.pick(&DVec3::AXES) };
        for (mode, t_min) in [(DrapeMode::Top, f64::NEG_INFINITY), (DrapeMode::Below, -5e-324)] {
            let rays: Vec<_> = points.iter().map(|&point| Ray { t_min, ..Ray::new(point, down) }).collect();
            let (heights, hits) = scene.drape(&points, down, mode, query).unwrap();
            assert!(same_hits(&hits, &scene.raycast(&rays, query).unwrap()));
            for (height, hit) in heights.iter().zip(&hits) {
                assert!(if hit.is_found() { *height == hit.t * down.length() } else { height.is_nan() });
            }
        }
    });
}

#[test]
fn visibility_sums_the_weights_of_free_rays() {
    for_seeds(40, |rng| {
        let (world, build) = (random_world(rng, any_shape), BuildOptions::tree(rng.pick(&TREES)));
        let (facets, (scene, _)) = (world.facets(), scene_of(rng, &world, &build));
        let (count, direction_count) = rng.pick(&[(1, 2500), (60, 1), (40, 70)]);
        let mut points: Vec<_> = (0..count).map(|_| hard_point(rng, &facets)).collect();
        let normals: Vec<_> = (0..count).map(|_| rng.point()).collect();
        let ignored: Vec<_> = (0..count).map(|_| Element::new(rng.u32(..2), rng.u64(..3))).collect();
        let directions: Vec<_> = (0..direction_count)
            .map(|_| rng.point().round() + rng.pick(&DVec3::AXES) * 2.0 * rng.sign())
            .collect();
        let weights: Vec<_> = directions.iter().map(|_| rng.between(-1.0, 9.0).max(0.0)).collect();
        let (has_normals, size) = (rng.bool(), plumbray_kit::aim::size(facets[0].corners));
        if has_normals {
            // Normals would move the points that are within rounding of a surface, which is farther for f32.
            let bounds = scene.info().unwrap().bounds;
            let [min, max] = [bounds.min, bounds.max].map(|corner| corner);
            let clear = 1e-4 * min.distance(max) + 1e-13 * min.abs().max(max.abs()).max_element();
            let is_f32 = |point: [f64; 3]| point.iter().all(|&value| f64::from(value as f32) == value);
            for point in &mut points {
                while is_f32(point.to_array())
                    || scene.closest_point(&[*point], clear, &QueryOptions::default()).unwrap()[0].is_found()
                {
                    *point += rng.point() * 4.0 * clear;
                }
            }
        }
        let (t_min, t_max) =
            rng.pick(&[(0.0, f64::INFINITY), (0.01 * size, size + 1.0), (-1.0, f64::INFINITY)]);
        let by_cosine = has_normals && rng.bool();
        let sky = Sky {
            weights: Unaligned::slice(if rng.bool() { &weights } else { &[] }),
            by_cosine,
            t_min,
            t_max,
            ..Sky::new(&directions)
        };
        let query = QueryOptions {
            ignore_each: Unaligned::slice(&ignored),
            cull: rng.pick(&CULLS),
            ..rng.pick(&queries())
        };
        let sums = scene.visibility(&points, has_normals.then_some(&normals), &sky, &query).unwrap();

        for (at, &sum) in sums.iter().enumerate() {
            let rays: Vec<_> = directions
                .iter()
                .map(|&direction| Ray { origin: points[at], direction, t_min, t_max })
                .collect();
            let ignored = vec![ignored[at]; rays.len()];
            let blocked = scene
                .raycast_any(&rays, &QueryOptions { ignore_each: Unaligned::slice(&ignored), ..query })
                .unwrap();
            let share = |index: usize| {
                let [normal, direction] = [normals[at], directions[index]].map(|v| v.normalize());
                let cosine = if has_normals { normal.dot(direction).max(0.0) } else { 1.0 };
                sky.weights.get(index).map_or(1.0, Unaligned::get)
                    * if by_cosine { cosine } else { cosine.ceil() }
            };
            let wanted: f64 = (0..rays.len()).filter(|&index| blocked[index] == Answer::No).map(share).sum();
            assert!(
                (sum - wanted).abs() <= if by_cosine { 1e-9 } else { 0.0 },
                "{sum} for {wanted} at {:?}",
                points[at]
            );
        }
    });
}
