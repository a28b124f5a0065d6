//! The f32 tests of each kind of query against eight boxes or triangles.

mod axis_ray;
mod ball;
mod beam;
mod beam_rays;
mod beam_triangle;
mod boxes;
mod candidates;
mod convex;
mod convex_part;
mod frustum;
mod packet_triangle;
mod packets;
mod query;
mod ray;
mod ray_triangle;
mod region;

pub use axis_ray::AxisRay;
pub use ball::Ball;
pub use beam::{BEAM_SIZE, Beam, PACKETS, Projection, RayMask};
pub use beam_rays::{BeamRays, SlabRows};
pub use beam_triangle::{BeamSpace, ProjectedTriangle};
pub use boxes::{BoxDistance, BoxOverlap};
pub use candidates::{Candidates, DONE, PIERCED, Wanted};
pub use convex::{Convex, HalfSpace};
pub use convex_part::{ConvexPart, TrianglePart};
pub use frustum::{Frusta, LocalBeam};
pub use packet_triangle::PacketTriangles;
pub use packets::{LocalPackets, PacketCache};
pub use query::{NodeTest, Query};
pub use ray::{Cull, RaySetup, WorldRay};
pub use ray_triangle::EdgeFunctions;
pub use region::Region;
