//! The clusters of a scene under their top tree.

use super::Cluster;
use crate::bvh::{BoxTree, Tree, TreeKind};
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use std::sync::Arc;

#[derive(Default)]
pub struct Layout {
    pub clusters: Vec<Arc<Cluster>>,
    pub top: Option<BoxTree>,
}

impl Layout {
    pub(super) fn new(mut clusters: Vec<Arc<Cluster>>, kind: TreeKind) -> Result<Self> {
        clusters.retain(|cluster| cluster.roster.living() > 0);
        let boxes = memory::collect(clusters.iter().map(|cluster| cluster.bounds))?;
        // This may run under a scene's lock, so it must not call the host back.
        let top = Job::run(1, None, |job| BoxTree::build(&boxes, kind, job))?;
        Ok(Self { clusters, top })
    }

    /// The scene's own trees, not those of its meshes.
    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.clusters
            .iter()
            .filter_map(|cluster| cluster.tree())
            .chain(self.top.as_ref().map(|top| &top.tree))
    }

    /// The most nodes on a way from the top to a triangle.
    pub fn depth(&self) -> u32 {
        let of_cluster = |cluster: &Arc<Cluster>| {
            let meshes = cluster.roster.members().filter_map(|member| Some(member.blas()?.tree.tree.depth()));
            cluster.tree().map_or(0, Tree::depth) + meshes.max().unwrap_or(0)
        };
        self.top.as_ref().map_or(0, |top| top.tree.depth())
            + self.clusters.iter().map(of_cluster).max().unwrap_or(0)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let of_cluster = |cluster: &Arc<Cluster>| {
            let flat = cluster.flat.as_ref().map_or(0, |flat| flat.tree.memory_bytes());
            let boxes = cluster.boxes.as_ref().map_or(0, |boxes| boxes.tree.memory_bytes());
            size_of::<Cluster>() + cluster.roster.memory_bytes() + flat + boxes
        };
        self.clusters.iter().map(of_cluster).sum::<usize>()
            + self.top.as_ref().map_or(0, |top| top.tree.memory_bytes())
    }
}

impl Cluster {
    /// The one that leads to its triangles.
    fn tree(&self) -> Option<&Tree> {
        match &self.flat {
            Some(flat) => Some(&flat.tree.tree),
            None => self.boxes.as_ref().map(|boxes| &boxes.tree),
        }
    }
}
