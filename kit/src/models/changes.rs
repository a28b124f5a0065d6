//! Other ways in which a host might give the same model.

use glam::{DAffine3, DVec3};

use crate::models::defects::rounded;
use crate::models::{Model, Placed, Shape, soup, to_the_map};
use crate::random::Rng;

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
    soup((0..shape.triangles.len()).map(|at| change(shape.corners(at))))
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
        Change::OnTheMap | Change::BakedOnTheMap => to_the_map(),
        Change::InFeet => DAffine3::from_scale(DVec3::splat(1.0 / 0.3048)),
        _ => DAffine3::IDENTITY,
    };
    let (mut model, rng) = (model.clone().moved(motion), &mut Rng::with_seed(0));
    for shape in &mut model.shapes {
        match change {
            Change::Unwelded => *shape = shape.unwelded(),
            Change::Rounded => *shape = apart(shape, rounded),
            Change::Subdivided => *shape = shape.subdivided(),
            Change::Reordered => {
                rng.shuffle(&mut shape.triangles);
                shape.triangles.iter_mut().for_each(|triangle| triangle.rotate_left(rng.usize(..3)));
                *shape = shape.unwelded();
            }
            _ => {}
        }
    }
    (if matches!(change, Change::BakedOnTheMap | Change::InFeet) { baked(&model) } else { model }, motion)
}
