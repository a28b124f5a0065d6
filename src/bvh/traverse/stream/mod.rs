//! A ray stream: many rays that take one step each in turn.
//!
//! A single ray spends most of its time waiting, for its next node and on branches that cannot be predicted. Here a
//! step has no such branch and does not depend on the one before, so the CPU overlaps them, and a ray's next node
//! loads while the others take their turns. `bench/run edits` compares the two.

mod queue;
mod slots;
mod steps;

pub use slots::{RayColumns, STREAM_SIZE, Slots};
pub use steps::RayStream;
