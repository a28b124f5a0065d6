//! Meshes and scenes that threads share. Each publishes immutable states, so a reader takes no lock,
//! and a writer does its long work first and holds a lock only to publish.
//!
//! Locks are taken in one order: a mesh's, then scenes' by address. The host is never called under one.

mod edit;
mod mesh;
mod scene;

pub use edit::Edit;
pub use mesh::LiveMesh;
pub use scene::LiveScene;
