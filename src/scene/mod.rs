//! Immutable scene states, and how one follows from another. Sharing them is left to `live`.
//!
//! Instances are grouped in clusters under a small top tree. An edit strikes an instance from its
//! cluster and puts the new one in a *young* cluster; tidying later folds those into their neighbours.

mod arrange;
mod blas;
mod census;
mod cluster;
mod draft;
mod index;
mod instance;
mod layout;
mod partition;
mod roster;
mod soup;
mod state;
mod tidy;

pub use arrange::Arrangement;
pub use blas::{Blas, Owners, PlacedBvh};
pub use cluster::Cluster;
pub use draft::Draft;
pub use instance::{Instance, MeshId};
pub use layout::Layout;
pub use roster::Member;
pub use state::State;
