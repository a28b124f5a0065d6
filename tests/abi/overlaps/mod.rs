//! What two elements share, against closed forms.

mod axes;
mod bends;
mod cases;
mod closed_forms;
mod contents;
mod envelopes;
mod fittings;
mod flanges;
mod lofts;
mod penetrations;
mod products;
mod rails;
mod real_models;
mod routes;
mod sheets;
mod sleeves;

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Shape, to_the_map};

use crate::support::tags;

const FIRST: Element = Element::new(0, 1);
const SECOND: Element = Element::new(0, 2);

/// How two elements are given to the library.
#[derive(Clone, Copy, Debug)]
struct Site {
    transform: DAffine3,
    /// Whether the transform is applied to the vertices, rather than to the instances.
    is_baked: bool,
}

/// As drawn, turned at map coordinates in both ways, and mirrored.
fn sites() -> [Site; 4] {
    let mirrored =
        DAffine3::from_axis_angle(DVec3::Z, 1.0) * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    [(DAffine3::IDENTITY, false), (to_the_map(), false), (to_the_map(), true), (mirrored, false)]
        .map(|(transform, is_baked)| Site { transform, is_baked })
}

impl Site {
    /// Elements 1 and 2, each of some instances.
    fn scene(&self, elements: [&[Shape]; 2]) -> Scene {
        let scene = Scene::new(&BuildOptions::default()).unwrap();
        for (element, shape) in
            (1..).zip(elements).flat_map(|(id, shapes)| shapes.iter().map(move |it| (id, it)))
        {
            let (mesh, transform) = match self.is_baked {
                true => (shape.clone().placed(&self.transform).mesh(), DAffine3::IDENTITY),
                false => (shape.mesh(), self.transform),
            };
            scene.add(&mesh, tags(0, element, 0), &transform).unwrap();
        }
        scene
    }

    /// The pieces, taken back to where the shapes were drawn. They must not depend on the order of the two.
    #[track_caller]
    fn pieces(&self, elements: [&[Shape]; 2], tolerance: f64) -> Vec<Overlap> {
        let (scene, options) = (self.scene(elements), within(tolerance));
        let pieces = scene.measure_overlap(FIRST, SECOND, &options).unwrap();
        assert_eq!(pieces, scene.measure_overlap(SECOND, FIRST, &options).unwrap());
        let is_hard =
            scene.element_distance(FIRST, SECOND, &options).unwrap().kinds.contains(ClashKinds::HARD);
        assert_eq!(is_hard, !pieces.is_empty(), "{self:?}: {pieces:?}");
        assert!(pieces.is_sorted_by(|a, b| a.volume >= b.volume));
        let back = |piece: Overlap| Overlap {
            centroid: self.point_back(piece.centroid),
            center: self.point_back(piece.center),
            half_axes: piece.half_axes.map(|axis| self.vector_back(axis)),
            ..piece
        };
        pieces.into_iter().map(back).collect()
    }

    fn vector_back(&self, vector: DVec3) -> DVec3 {
        self.transform.matrix3.inverse() * vector
    }

    fn point_back(&self, point: DVec3) -> DVec3 {
        self.vector_back(point - self.transform.translation)
    }
}

fn within(tolerance: f64) -> ClashOptions<'static> {
    ClashOptions { tolerance, ..ClashOptions::default() }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, error: f64) {
    assert!((found - wanted).abs() <= error, "{found} is not within {error:e} of {wanted}");
}

#[track_caller]
fn assert_at(found: DVec3, wanted: impl Into<DVec3>, error: f64) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= error, "{found} is not within {error:e} of {wanted}");
}

/// Asserts that a piece's box is the upright one between two corners.
#[track_caller]
fn assert_box(piece: &Overlap, min: impl Into<DVec3>, max: impl Into<DVec3>, error: f64) {
    let (min, max) = (min.into(), max.into());
    assert_at(piece.center, min.midpoint(max), error);
    assert_at(piece.half_axes.iter().map(|axis| axis.abs()).sum(), (max - min) / 2.0, error);
    assert!(piece.half_axes.is_sorted_by(|a, b| a.length() >= b.length() - 1e-12), "{piece:?}");
}

/// Asserts that a piece fills that box.
#[track_caller]
fn assert_cuboid(piece: &Overlap, min: impl Into<DVec3>, max: impl Into<DVec3>, error: f64) {
    let (min, max) = (min.into(), max.into());
    assert_near(piece.volume, (max - min).element_product(), error * (max - min).length_squared());
    assert_at(piece.centroid, min.midpoint(max), error);
    assert_box(piece, min, max, error);
    assert_eq!((piece.area, piece.length), (0.0, 0.0));
}
