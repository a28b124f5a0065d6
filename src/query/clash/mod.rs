//! Which elements cut, touch, crowd or repeat each other. `docs/clashes.md` defines the answers.
//!
//! `candidates` lists the instances whose boxes meet, and `narrow_phase` holds those of two elements against each
//! other: `hard` for overlaps, `gap` for distances, `duplicate` for equal surfaces. An overlap is hard if
//! `depth` finds it deep, or if `moves` finds no way out and it is no `bite`.

mod bite;
mod broad_phase;
mod collide;
mod collider;
mod criteria;
mod depth;
mod distance;
mod duplicate;
mod element;
mod gap;
mod hard;
mod moves;
mod narrow_phase;
mod neighbourhood;
mod obstacle;
mod piece;
mod scan;
mod search;
mod thickness;
mod tolerance;

pub use broad_phase::Side;
pub use criteria::{Clash, Criteria, Kinds};
pub use distance::of_elements;
pub use search::{between, of_trial};
