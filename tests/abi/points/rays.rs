//! Drape and visibility are the ray queries that a host would otherwise make.

use glam::DVec3;
use plumbray_kit::api::*;

use super::{hard_point, queries, random_world, scene_of};
use crate::support::answers::same_hits;
use crate::support::random::{Draw, for_seeds};
use crate::support::shapes::{any_shape, cube};
use crate::support::{CULLS, TREES};

#[test]
fn heights_over_and_under_a_box() {
    let mesh = cube().mesh();
    let points =
        [[0.5, 3.0, 0.5], [0.5, 1.0, 0.5], [0.5, 0.25, 0.5], [0.5, -2.0, 0.5], [2.0, 3.0, 0.5]].map(vec3);
    let heights = |mode| {
        let (heights, _) = mesh.drape(&points, (vec3([0.0, -8.0, 0.0]), mode), &Query::default()).unwrap();
        format!("{heights:?}")
    };
    assert_eq!(heights(PLUMB_DRAPE_TOP), "[2.0, 0.0, -0.75, -3.0, NaN]");
    assert_eq!(heights(PLUMB_DRAPE_BELOW), "[2.0, 0.0, 0.25, NaN, NaN]");
}

#[test]
fn a_drape_is_the_first_hit_of_a_line() {
    for_seeds(30, |rng| {
        let (world, build) = (random_world(rng, any_shape), Build::tree(rng.pick(&TREES)));
        let (facets, (scene, _)) = (world.facets(), scene_of(rng, &world, &build));
        let points: Vec<_> = (0..100).map(|_| hard_point(rng, &facets)).collect();
        let ignored: Vec<_> = points.iter().map(|_| element(rng.u32(..2), rng.u64(..3))).collect();
        let query = &Query { ignore_each: Some(&ignored), cull: rng.pick(&CULLS), ..rng.pick(&queries()) };
        let down = if rng.bool() { rng.point() * 1e3 } else { -rng.pick(&DVec3::AXES) };
        for (mode, t_min) in [(PLUMB_DRAPE_TOP, f64::NEG_INFINITY), (PLUMB_DRAPE_BELOW, -5e-324)] {
            let rays: Vec<_> =
                points.iter().map(|&point| plumb_ray { t_min, ..ray(array(point), down) }).collect();
            let (heights, hits) = scene.drape(&points, (vec3(down), mode), query).unwrap();
            assert!(same_hits(&hits, &scene.raycast(&rays, query).unwrap()));
            for (height, hit) in heights.iter().zip(&hits) {
                assert!(if found(hit) { *height == hit.t * down.length() } else { height.is_nan() });
            }
        }
    });
}

#[test]
fn visibility_sums_the_weights_of_free_rays() {
    for_seeds(40, |rng| {
        let (world, build) = (random_world(rng, any_shape), Build::tree(rng.pick(&TREES)));
        let (facets, (scene, _)) = (world.facets(), scene_of(rng, &world, &build));
        let (count, direction_count) = rng.pick(&[(1, 2500), (60, 1), (40, 70)]);
        let mut points: Vec<_> = (0..count).map(|_| hard_point(rng, &facets)).collect();
        let normals: Vec<_> = (0..count).map(|_| vec3(rng.point())).collect();
        let ignored: Vec<_> = (0..count).map(|_| element(rng.u32(..2), rng.u64(..3))).collect();
        let directions: Vec<_> = (0..direction_count)
            .map(|_| vec3(rng.point().round() + rng.pick(&DVec3::AXES) * 2.0 * rng.sign()))
            .collect();
        let weights: Vec<_> = directions.iter().map(|_| rng.between(-1.0, 9.0).max(0.0)).collect();
        let (has_normals, size) = (rng.bool(), crate::support::aim::size(facets[0].corners));
        if has_normals {
            // Normals would move the points that are within rounding of a surface, which is farther for f32.
            let bounds = scene.info().unwrap().bounds;
            let [min, max] = [bounds.min, bounds.max].map(|corner| DVec3::from(array(corner)));
            let clear = 1e-4 * min.distance(max) + 1e-13 * min.abs().max(max.abs()).max_element();
            let is_f32 = |point: [f64; 3]| point.iter().all(|&value| f64::from(value as f32) == value);
            for point in &mut points {
                while is_f32(array(*point))
                    || found(&scene.closest_point(&[*point], clear, &Query::default()).unwrap()[0])
                {
                    *point = vec3(DVec3::from(array(*point)) + rng.point() * 4.0 * clear);
                }
            }
        }
        let (t_min, t_max) = rng.pick(&[(0.0, 0.0), (0.01 * size, size + 1.0), (-1.0, f64::INFINITY)]);
        let flags = if has_normals && rng.bool() { PLUMB_SKY_COSINE } else { 0 };
        let sky =
            Sky { directions: &directions, weights: rng.bool().then_some(&weights), flags, t_min, t_max };
        let query = Query { ignore_each: Some(&ignored), cull: rng.pick(&CULLS), ..rng.pick(&queries()) };
        let sums = scene.visibility(&points, has_normals.then_some(&normals), &sky, &query).unwrap();

        let t_max = if t_max == 0.0 { f64::INFINITY } else { t_max };
        for (at, &sum) in sums.iter().enumerate() {
            let rays: Vec<_> = directions
                .iter()
                .map(|&direction| plumb_ray { origin: points[at], direction, t_min, t_max })
                .collect();
            let ignored = vec![ignored[at]; rays.len()];
            let blocked = scene.raycast_any(&rays, &Query { ignore_each: Some(&ignored), ..query }).unwrap();
            let share = |index: usize| {
                let [normal, direction] =
                    [normals[at], directions[index]].map(|v| DVec3::from(array(v)).normalize());
                let cosine = if has_normals { normal.dot(direction).max(0.0) } else { 1.0 };
                sky.weights.map_or(1.0, |weights| weights[index])
                    * if flags == 0 { cosine.ceil() } else { cosine }
            };
            let wanted: f64 =
                (0..rays.len()).filter(|&index| blocked[index] == PLUMB_ANSWER_NO).map(share).sum();
            assert!(
                (sum - wanted).abs() <= if flags == 0 { 0.0 } else { 1e-9 },
                "{sum} for {wanted} at {:?}",
                points[at]
            );
        }
    });
}
