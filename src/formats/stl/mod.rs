//! STL. Each triangle has three vertices of its own. Their order gives its front, whatever its normal says.

pub mod ascii;
pub mod binary;
