//! What the tests, the demo and the benchmark share. Nothing here is published.

pub mod aim;
pub mod answers;
pub mod api;
pub mod models;
pub mod oracle;
pub mod random;
pub mod trial;
