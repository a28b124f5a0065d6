//! Immutable scene states, and how one follows from another. Sharing them is left to `live`.
//!
//! A state has a two-level BVH. Each entry of the top level leads to a bottom-level BVH: a *group* of many small
//! instances flattened together, or a *shared* mesh's own.

mod arrangement;
mod blas;
mod box_set;
mod broad_phase;
mod draft;
mod edits;
mod flattened;
mod group;
mod index;
mod instance;
mod location;
mod member;
mod partition;
mod state;
mod stored;
mod top_level;

pub use blas::{Blas, Owners, PlacedBvh};
pub use box_set::{Bounded, BoxSet};
pub use draft::Draft;
pub use instance::{Instance, MeshId};
pub use member::Member;
pub use state::State;
pub use stored::StoredGroup;
pub use top_level::Entry;
