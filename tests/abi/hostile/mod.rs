//! Input that is made to be slow, deep or too large.

mod cancellation;
mod limits;
mod shapes;
mod small_stack;

use plumbray_kit::api::*;

use crate::support::down;

type Ask = fn(&Scene, &Query) -> Result<()>;

fn rays() -> [plumb_ray; 3] {
    [down(0.0, 0.0, 9.0), down(0.25, 0.25, 9.0), ray([-9.0, 1e-3, 1e-3], [1.0, 0.0, 0.0])]
}

/// One small call of each kind of query, at the origin, where the hostile shapes are at their worst.
const QUERIES: &[(&str, Ask)] = &[
    ("first hit", |scene, query| scene.raycast(&rays(), query).map(drop)),
    ("any hit", |scene, query| scene.raycast_any(&rays(), query).map(drop)),
    ("all hits", |scene, query| scene.raycast_all(&rays(), query).map(drop)),
];
