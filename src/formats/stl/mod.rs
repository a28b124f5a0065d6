//! Reads STL. The order of a triangle's corners gives its front, and the stored normal is ignored.

pub mod ascii;
pub mod binary;
mod vertex_cache;
