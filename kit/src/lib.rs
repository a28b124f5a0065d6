//! What the tests, the demo and the benchmark share. Nothing here is published.

pub mod api;
pub mod models;
