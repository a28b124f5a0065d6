//! The way of a ray stream through a target. Its answers are those of single rays.

mod exact_stage;
mod rays;
mod traversal;

pub use exact_stage::ExactStage;
pub use rays::ENDED;
pub use traversal::StreamTracer;
