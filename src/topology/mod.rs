//! Works out which of a mesh's triangles bound material. `docs/material.md` defines the result.
//!
//! Closed manifold shells are taken as they are (`manifold`). The other faces are welded (`weld`), rid of
//! whole copies (`repeats`), stitched across cracks (`rims`, `cracks`), grouped into patches (`complex`) and then
//! into shells (`decompose`), whose openings are capped (`opening`, `hole_filling`). Solids that touch or overlap
//! may need `open_pairing`, `overlaps` or `shared_faces`, and the defects among them are found by `joints` and
//! `corrections`. Last, `nesting` tells cavities from solids, and `doubled_shells` drops the open
//! shells that `doubles` finds to be second meshes of other shells' faces.

mod analysis;
mod balance;
mod bores;
mod cells;
mod chord_error;
mod circuits;
mod closure;
mod complex;
mod copies;
mod corrections;
mod cracks;
mod decompose;
mod doubled_shells;
mod doubles;
mod edges;
mod faces;
mod faceting;
mod flaps;
mod hidden_rims;
mod hole_filling;
mod joints;
mod layers;
mod manifold;
mod nesting;
mod open_pairing;
mod opening;
mod orientation;
mod overlaps;
mod polygons;
mod rank;
mod ranking;
mod repeats;
mod rim_planes;
mod rims;
mod shared_faces;
mod shell;
mod shell_index;
mod smooth;
mod stitches;
mod surroundings;
mod t_junctions;
mod weld;

pub use analysis::Topology;
pub use edges::Edges;
pub use rank::SKEW;
pub use shell::{Declared, NO_SOURCE, Role};
pub use weld::equal_positions;
