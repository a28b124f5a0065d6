//! Other ways in which a host might give the same model.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::{Model, Placed, Shape};

use super::defects::rounded;
use super::random::Rng;

#[derive(Clone, Copy, Debug)]
pub enum Change {
    OnTheMap,
    BakedOnTheMap,
    InFeet,
    Unwelded,
    Subdivided,
    Reordered,
    Rounded,
}

pub const CHANGES: [Change; 7] = {
    use Change::*;
    [OnTheMap, BakedOnTheMap, InFeet, Unwelded, Subdivided, Reordered, Rounded]
};

fn apart(shape: &Shape, change: impl Fn([DVec3; 3]) -> [DVec3; 3]) -> Shape {
    let positions =
        (0..shape.triangles.len()).flat_map(|at| change(shape.corners(at))).map(Into::into).collect();
    Shape {
        positions,
        triangles: (0..shape.triangles.len() as u32)
            .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
            .collect(),
    }
}

fn baked(model: &Model) -> Model {
    let shape_of = |placed: &Placed| {
        let mut shape = Shape::default();
        shape.append(&model.shapes[placed.shape], |at| placed.place(at).into());
        shape
    };
    let instances = model.instances.iter().enumerate().map(|(shape, placed)| Placed {
        shape,
        transform: DAffine3::IDENTITY,
        ..*placed
    });
    Model { shapes: model.instances.iter().map(shape_of).collect(), instances: instances.collect() }
}

/// The model, with its instances in the same order, and the motion that takes the old one there.
pub fn changed(model: &Model, change: Change) -> (Model, DAffine3) {
    let motion = match change {
        Change::OnTheMap | Change::BakedOnTheMap => {
            DAffine3::from_translation(DVec3::new(2.6e6, 1.2e6, 400.0)) * DAffine3::from_rotation_z(0.4)
        }
        Change::InFeet => DAffine3::from_scale(DVec3::splat(1.0 / 0.3048)),
        _ => DAffine3::IDENTITY,
    };
    let (mut model, rng) = (model.clone().moved(motion), &mut Rng::with_seed(0));
    for shape in &mut model.shapes {
        match change {
            Change::Unwelded => *shape = apart(shape, |corners| corners),
            Change::Rounded => *shape = apart(shape, rounded),
            Change::Subdivided => *shape = shape.subdivided(),
            Change::Reordered => {
                rng.shuffle(&mut shape.triangles);
                shape.triangles.iter_mut().for_each(|triangle| triangle.rotate_left(rng.usize(..3)));
                *shape = apart(shape, |corners| corners);
            }
            _ => {}
        }
    }
    (if matches!(change, Change::BakedOnTheMap | Change::InFeet) { baked(&model) } else { model }, motion)
}
