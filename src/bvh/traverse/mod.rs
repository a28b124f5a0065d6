//! The schedules by which queries go through a BVH.

mod beam;
mod packets;
mod short_stack;
mod single;
mod stream;

pub use beam::{BeamLimits, BeamVisitor};
pub use packets::OpenRays;
pub use short_stack::CandidateQueue;
pub use stream::{RayColumns, RayStream, STREAM_SIZE, Slots};
