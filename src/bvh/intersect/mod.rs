//! The f32 tests of each kind of query against eight boxes or triangles.

mod axis_ray;
mod ball;
mod boxes;
mod convex;
mod query;
mod ray;
mod ray_triangle;
mod region;

pub use axis_ray::AxisRay;
pub use ball::Ball;
pub use boxes::{BoxDistance, BoxOverlap};
pub use convex::{Convex, HalfSpace};
pub use query::{NodeTest, Query};
pub use ray::{Cull, RaySetup, WorldRay};
pub use ray_triangle::{Candidates, EdgeFunctions};
pub use region::Region;
