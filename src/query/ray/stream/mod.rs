//! The way of a ray stream through a target. Its answers are those of single rays.

mod exact_stage;
mod filter_cache;
mod rays;
mod traversal;

pub use exact_stage::ExactStage;
pub use traversal::{StreamTracer, TraceContext};
