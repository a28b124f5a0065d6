//! STL. The order of a triangle's corners gives its front, whatever its normal says.

pub mod ascii;
pub mod binary;
mod vertex_cache;
