//! Input that is made to be slow, deep or too large.

mod cancellation;
mod limits;
mod queries;
mod shapes;
mod small_stack;
mod truth;
