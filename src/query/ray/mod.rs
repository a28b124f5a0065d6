//! Closest, any and all hits.
//!
//! The rules are written once: `cast` says which crossings count and how ties go, `goals` what each query keeps, and
//! `candidates` what the f32 test may decide. `single` and `stream` are two schedules for them.

mod all_hits;
mod candidates;
mod cast;
mod goals;
mod single;
mod stream;
mod tracer;

pub use crate::bvh::Cull;
pub use all_hits::AllHits;
pub use cast::{Cast, Crossing, Goal};
pub use goals::{AnyHit, ClosestHit};
pub use tracer::{Rays, Tracer};
