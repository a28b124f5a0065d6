//! Wide f32 trees over triangles or boxes. They only filter: they may keep too much, never too little.
//!
//! A tree lives in its own coordinates, within -1..1, and a [`Frame`] leads there from the world.
//! `docs/error-bounds.md` derives the margins.

mod axes;
mod ball;
mod box_index;
mod box_tree;
mod build;
mod convex;
mod descent;
mod frame;
mod local_box;
mod local_ray;
mod node;
mod packet;
mod probe;
mod refit;
mod shaft;
mod sight;
mod triangle_tree;
mod walk;
mod wave;

pub use axes::Sample;
pub use ball::Ball;
pub use box_index::BoxIndex;
pub use box_tree::BoxTree;
pub use build::{Settings, TreeKind};
pub use convex::{Convex, HalfSpace};
pub use frame::Frame;
pub use local_ray::{Course, LocalRay};
pub use node::Tree;
pub use packet::Packet;
pub use probe::{Probe, Region};
pub use shaft::Shaft;
pub use triangle_tree::{Bvh, TriangleSource};
pub use walk::Walk;
pub use wave::{Piles, ROWS, Room, STREAM_SIZE, Slots, Wave};

/// Half an ulp of an f32, relative to its value.
const F32_ROUNDING: f32 = f32::EPSILON / 2.0;
