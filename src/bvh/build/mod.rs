//! The builders. All but `balanced` make a binary tree top down, and collapse it into wide nodes.

mod balanced;
mod binary;
mod collapse;
mod pairing;
mod prim_ref;
mod primitives;
mod sah;
mod simple;
mod spatial;

pub use primitives::Primitives;
