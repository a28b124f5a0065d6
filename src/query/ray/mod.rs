//! First, any and all hits. The three are goals of one search.

mod all;
mod any;
mod crossing;
mod docket;
mod first;
mod hunt;
mod search;
mod standings;
mod tracer;
mod volley;

pub use all::AllHits;
pub use any::AnyHit;
pub use crossing::{Cast, Crossing, Cull, Goal};
pub use first::FirstHit;
pub use search::Search;
pub use tracer::{Rays, Tracer};
