//! The builders. All but `balanced` make a binary tree top down, and collapse it into wide nodes.

mod balanced;
mod binary;
mod collapse;
mod pairing;
mod prim_ref;
mod primitives;
mod sah;
mod settings;
mod simple;
mod spatial;
mod subtree;

pub use balanced::balanced;
pub use primitives::{Piece, Primitives};
pub use settings::{Settings, TreeKind};
pub use subtree::Subtree;
