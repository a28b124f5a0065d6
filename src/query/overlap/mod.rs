//! Measures of what two elements share. `docs/overlaps.md` defines the answers.
//!
//! `partition` cuts the space round a `Pair` into convex cells that no face crosses, and keeps those in both
//! materials. No boundary has to be closed up, so a face that rounding misplaces costs only a thin cell.
//! `solids` joins the cells into pieces, and `patches` and `cuts` do the like for sheets. `envelope` adds what
//! lies in a service's bore, and `penetration` makes openings of the result. It asks `bores`, `straights`,
//! `lofts`, `floors` and `frames`. Where none applies, `direction` and `rungs` find one cross-section, and `slices` follows it.
//! `run_direction` gives an opening its axis, from the `prisms` that parallel edges enclose, or from the legs of `forks`.

mod bores;
mod branches;
mod cells;
mod collars;
mod columns;
mod compactness;
mod creases;
mod cuts;
mod direction;
mod ends;
mod envelope;
mod filling;
mod floors;
mod folds;
mod forks;
mod fragments;
mod frames;
mod ladders;
mod lengths;
mod lids;
mod lofts;
mod mouths;
mod pair;
mod partition;
mod patches;
mod penetration;
mod piece;
mod pieces;
mod plan;
mod polytope;
mod ports;
mod prisms;
mod run_direction;
mod run_hint;
mod rungs;
mod sections;
mod segments;
mod share;
mod skyline;
mod slices;
mod solids;
mod steps;
mod straights;
mod surface;
mod tubes;
mod walls;

pub use penetration::{Penetration, penetrations};
pub use piece::Overlap;
pub use pieces::{of_elements, shared_volume};
pub use share::share_within;
