//! Closest, any and all hits.
//!
//! The rules are written once: `cast` says which crossings count and how ties go, and `goals` what each query keeps.
//! `single`, `stream` and `beam` are three schedules for them.

mod all_hits;
mod beam;
mod cast;
mod clip;
mod filter_cache;
mod goals;
mod pairs;
mod single;
mod source;
mod stream;
mod tracer;

pub use crate::bvh::{Cull, Projection};
pub use all_hits::AllHits;
pub use beam::*;
pub use cast::{Cast, Crossing, Flow, Goal, ended, or_fail};
pub use clip::clip_beam;
pub use goals::ClosestHit;
pub use source::{RayGrid, RaySource};
pub use tracer::{Outcome, Rays, Tracer};
