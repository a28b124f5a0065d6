//! One eight-wide f32 bounding volume hierarchy (BVH), over triangles or boxes. It only filters: a traversal
//! may find too much, never too little.
//!
//! A BVH has its own coordinates, within -1..1, and a [`Frame`] leads there from the world.
//! `docs/error-bounds.md` derives the margins.

mod aabb;
mod axes;
mod block;
mod box_index;
mod build;
mod frame;
mod intersect;
mod node;
mod quad;
mod source;
mod stored;
mod traverse;
mod tree;
mod update;
mod validate;

pub use axes::Sample;
pub use block::TriangleBlock;
pub use box_index::BoxIndex;
pub use frame::Frame;
pub use intersect::*;
pub use source::{FLATTENED_BITS, TriangleSource};
pub use stored::STORED_LAYOUT;
pub use traverse::*;
pub use tree::{Bvh, Settings, TreeKind};
pub use validate::Validity;
