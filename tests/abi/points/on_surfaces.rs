//! Visibility from points that rounding has left just behind or in front of their faces.
//!
//! Each model is drawn about the unit cube, whose top is the face, and then taken to a site.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Shape, cube, cuboid, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::queries;
use crate::support::{TREES, builds, tags};

const MAP: DVec3 = DVec3::new(5e5, 5e6, 400.0);
/// A real gap, which must cast its shadow.
const GAP: f64 = 1e-4;

fn to_f32(point: DVec3) -> DVec3 {
    point.as_vec3().as_dvec3()
}

/// Takes the drawing to the meshes' coordinates, and those to the scene's.
#[derive(Debug)]
struct Site {
    baked: DAffine3,
    placed: DAffine3,
    has_f32_meshes: bool,
    has_f32_points: bool,
}

impl Site {
    /// `extent` is how far from their origin f32 data may lie.
    fn random(rng: &mut Rng, extent: f64) -> Self {
        let unit = rng.pick(&[1.0, 1.0, 1000.0, 1.0 / 0.3048]);
        let mut motion = |origin| DAffine3::from_mat3_translation(rng.rotation(), origin);
        let (near, far) = (motion(DVec3::ZERO), motion(MAP * unit));
        let local = DAffine3::from_mat3_translation(rng.rotation() * unit, rng.point() * extent * unit);
        let (has_f32_meshes, has_f32_points) = (rng.bool(), rng.bool());
        match rng.u32(..4) {
            0 => Self { baked: local, placed: DAffine3::IDENTITY, has_f32_meshes, has_f32_points },
            1 => Self { baked: local, placed: near, has_f32_meshes, has_f32_points },
            2 => Self { baked: local, placed: far, has_f32_meshes, has_f32_points: false },
            _ => Self {
                baked: far * local,
                placed: DAffine3::IDENTITY,
                has_f32_meshes: false,
                has_f32_points: false,
            },
        }
    }

    /// The first shape has the site's precision, and the others may be f64 anyway.
    fn scene(&self, rng: &mut Rng, shapes: &[Shape], build: &BuildOptions) -> Scene {
        let scene = Scene::new(build).unwrap();
        for (element, shape) in (0..).zip(shapes) {
            let (mut shape, is_f32) = (shape.clone(), self.has_f32_meshes && (element == 0 || rng.bool()));
            for position in &mut shape.positions {
                let baked = self.baked.transform_point3((*position).into());
                *position = if is_f32 { to_f32(baked) } else { baked }.into();
            }
            let transform = self.placed;
            scene.add(&shape.build(build), tags(0, element, 0), &transform).unwrap();
        }
        scene
    }

    fn point(&self, point: DVec3) -> DVec3 {
        let point = (self.placed * self.baked).transform_point3(point);
        if self.has_f32_points { to_f32(point) } else { point }
    }

    fn vector(&self, vector: DVec3) -> DVec3 {
        (self.placed * self.baked).transform_vector3(vector)
    }

    fn visibility(
        &self,
        scene: &Scene,
        points: &[DVec3],
        normal: DVec3,
        sky: &[DVec3],
        query: &QueryOptions,
    ) -> Vec<f64> {
        let points: Vec<_> = points.iter().map(|&point| self.point(point)).collect();
        let directions: Vec<_> = sky.iter().map(|&direction| self.vector(direction)).collect();
        // Powers of two make each sum name its directions.
        let weights: Vec<_> = (0..sky.len()).map(|index| (1u64 << index) as f64).collect();
        let sky = Sky { weights: Unaligned::slice(&weights), ..Sky::new(&directions) };
        scene.visibility(&points, Some(&vec![self.vector(normal); points.len()]), &sky, query).unwrap()
    }
}

/// The sum for the directions that are open.
fn weight_of(sky: &[DVec3], is_open: impl Fn(DVec3) -> bool) -> f64 {
    (0..sky.len()).filter(|&index| is_open(sky[index])).map(|index| (1u64 << index) as f64).sum()
}

/// Mostly above the face, each at one of these slopes.
fn random_sky(rng: &mut Rng, slopes: &[f64]) -> Vec<DVec3> {
    let direction = |_| {
        let (y, x) = rng.between(0.0, TAU).sin_cos();
        DVec3::new(x, y, rng.pick(slopes) * rng.pick(&[1.0, 1.0, 1.0, -1.0]))
    };
    (0..40).map(direction).collect()
}

/// On the face, and often on its diagonal, an edge or a corner.
fn on_the_face(rng: &mut Rng) -> DVec3 {
    let [x, y] = [rng.f64(), rng.f64()];
    DVec3::new(rng.pick(&[x, x, x, 0.0, 1.0]), rng.pick(&[y, y, y, x, 0.0, 1.0]), 1.0)
}

fn rectangle([left, front]: [f64; 2], [right, back]: [f64; 2], z: f64) -> Shape {
    let [a, b, c, d] = [[left, front, z], [right, front, z], [right, back, z], [left, back, z]];
    soup([[a, b, c], [a, c, d]])
}

/// The cube, often with its top doubled, and with other elements flush with it.
fn flush_shapes(rng: &mut Rng) -> Vec<Shape> {
    let doubled = cube().joined(rectangle([1.0, 0.0], [0.0, 1.0], 1.0));
    let others = [cuboid([-0.3, -0.7, 0.8], [1.9, 1.1, 1.0]), rectangle([0.3, 0.2], [0.7, 1.4], 1.0)];
    [rng.pick(&[cube(), doubled])].into_iter().chain(others.into_iter().filter(|_| rng.bool())).collect()
}

#[test]
fn a_point_on_flush_faces_sees_all_the_sky_above_them() {
    for_seeds(300, |rng| {
        let extent = rng.pick(&[0.0, 3.0, 200.0]);
        let (site, shapes) = (Site::random(rng, extent), flush_shapes(rng));
        let build = BuildOptions::tree(rng.pick(&TREES));
        let scene = site.scene(rng, &shapes, &build);
        let points: Vec<_> = (0..30).map(|_| on_the_face(rng)).collect();
        let sky = random_sky(rng, &[30.0, 1.0, 1e-2, 1e-4, 1e-7, 1e-10]);
        let sums = site.visibility(&scene, &points, DVec3::Z, &sky, &rng.pick(&queries()));
        assert_eq!(sums, [weight_of(&sky, |direction| direction.z > 0.0); 30], "{site:?}");
    });
}

#[test]
fn the_normal_chooses_the_side_and_need_not_be_the_faces_own() {
    for_seeds(100, |rng| {
        let (site, pane) = (Site::random(rng, 3.0), rectangle([-1.0; 2], [2.0; 2], 1.0));
        let scene = site.scene(rng, &[pane], &BuildOptions::default());
        let points: Vec<_> = (0..30).map(|_| on_the_face(rng)).collect();
        let (normal, sky) = ((rng.point() * 3.0).with_z(rng.sign()), random_sky(rng, &[30.0, 1.0, 1e-2]));
        let wanted = weight_of(&sky, |direction| direction.dot(normal) > 0.0 && direction.z * normal.z > 0.0);
        assert_eq!(
            site.visibility(&scene, &points, normal, &sky, &QueryOptions::default()),
            [wanted; 30],
            "{site:?}"
        );
    });
}

#[test]
fn a_cover_a_tenth_of_a_millimetre_away_casts_its_shadow() {
    for_seeds(300, |rng| {
        let (site, mut shapes) = (Site::random(rng, 3.0), flush_shapes(rng));
        shapes.push(rectangle([-2.0, -2.0], [0.5, 3.0], 1.0 + GAP));
        let build = BuildOptions::tree(rng.pick(&TREES));
        let (scene, sky) = (site.scene(rng, &shapes, &build), random_sky(rng, &[30.0, 1.0, 1e-2]));
        // A ray rises to the cover within 0.01.
        let points: Vec<_> =
            (0..30).map(|_| on_the_face(rng)).filter(|at| (at.x - 0.5).abs() > 0.02).collect();
        let wanted: Vec<_> =
            points.iter().map(|at| weight_of(&sky, |direction| direction.z > 0.0 && at.x > 0.5)).collect();
        assert_eq!(site.visibility(&scene, &points, DVec3::Z, &sky, &rng.pick(&queries())), wanted);

        let buried: Vec<_> =
            points.iter().map(|&at| at.clamp(DVec3::splat(0.1), DVec3::splat(0.9))).collect();
        let buried: Vec<_> = buried.iter().map(|at| at.with_z(1.0 - GAP)).collect();
        assert_eq!(
            site.visibility(&scene, &buried, DVec3::Z, &sky, &QueryOptions::default()),
            vec![0.0; points.len()]
        );
    });
}

#[test]
fn round_map_coordinates_are_not_taken_for_f32() {
    // The point fits in f32, as do most walls, and the error of f32 here would reach the second wall.
    for (corner, gap) in [(MAP, 0.5), (MAP, GAP), (DVec3::new(155e3, 463e3, 0.0), 0.0625)] {
        let wall = |y| cuboid(corner + DVec3::Y * y, corner + DVec3::new(8.0, y + 0.5, 4.0));
        let mesh = wall(-0.5).joined(wall(gap)).mesh();
        let directions = [DVec3::Y, DVec3::new(0.0, 1.0, 1e6)];
        let sky = Sky::new(&directions);
        let point = [corner + DVec3::new(4.125, 0.0, 2.0)];
        let sums = mesh.visibility(&point, Some(&[DVec3::Y]), &sky, &QueryOptions::default());
        assert_eq!(sums.unwrap(), [1.0]);
    }
}

#[test]
fn an_f32_point_may_be_round_by_chance() {
    // In millimetres, 150 m from the origin.
    let face = 150_000.005;
    let mesh = cuboid([face - 200.0, 0.0, 0.0], [face, 4000.0, 3000.0]).mesh();
    let point = [to_f32(DVec3::new(face, 500.0, 500.0))];
    let sky = Sky::new(&[DVec3::X]);
    assert_eq!(point[0].x, 150_000.0);
    assert_eq!(mesh.visibility(&point, Some(&[DVec3::X]), &sky, &QueryOptions::default()).unwrap(), [1.0]);
}

#[test]
fn no_tree_thread_count_or_distant_element_changes_an_answer_at_the_threshold() {
    for_seeds(12, |rng| {
        let (site, shapes) = (Site::random(rng, 30.0), flush_shapes(rng));
        let depth = |rng: &mut Rng| DVec3::Z * rng.sign() * 10f64.powf(rng.between(-8.0, -4.0));
        let points: Vec<_> = (0..400).map(|_| on_the_face(rng) + depth(rng)).collect();
        let sky = random_sky(rng, &[1.0, 1e-4, 1e-7]);
        let mut first = None;
        for (build, max_threads) in builds().zip([1, 2, 0].into_iter().cycle()) {
            let scene = site.scene(&mut rng.clone(), &shapes, &build);
            if max_threads == 2 {
                // Under the model, as seen along its normal, and large enough to widen the search.
                let below = site.point(DVec3::Z * -1e7);
                let transform = DAffine3::from_mat3_translation(DMat3::IDENTITY * 1e4, below);
                scene.add(&cube().mesh(), tags(0, 9, 0), &transform).unwrap();
            }
            let query = QueryOptions { max_threads, ..queries()[max_threads as usize % 2] };
            let sums = site.visibility(&scene, &points, DVec3::Z, &sky, &query);
            assert!(sums.contains(&0.0) && sums.contains(&weight_of(&sky, |direction| direction.z > 0.0)));
            assert_eq!(first.get_or_insert_with(|| sums.clone()), &sums);
        }
    });
}
