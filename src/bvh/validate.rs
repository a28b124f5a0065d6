//! Checks the invariants that traversals rely on. Tests call it after builds, refits and edits.

use super::aabb::Aabb;
use super::node::{Child, MAX_DEPTH};
use super::quad::{LocalTriangle, Quad};
use super::tree::Bvh;
use crate::exact::{Bounds, Triangle};
use glam::Vec3A;
use std::collections::{HashMap, HashSet};

/// The weights of the points of a triangle that must each lie in one of its leaves, in twelfths.
const SAMPLES: [[f32; 3]; 10] = [
    [12.0, 0.0, 0.0],
    [0.0, 12.0, 0.0],
    [0.0, 0.0, 12.0],
    [6.0, 6.0, 0.0],
    [0.0, 6.0, 6.0],
    [6.0, 0.0, 6.0],
    [8.0, 2.0, 2.0],
    [2.0, 8.0, 2.0],
    [2.0, 2.0, 8.0],
    [4.0, 4.0, 4.0],
];

/// The first broken invariant.
pub type Validity = Result<(), String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Validity {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Bvh {
    /// Checks the nodes, and gives the leaves.
    fn validated_leaves(&self) -> Result<Vec<Child>, String> {
        ensure(usize::from(self.root.height) <= MAX_DEPTH, || format!("the depth is {}", self.root.height))?;
        let (mut waiting, mut leaves, mut seen) = (vec![self.root], Vec::new(), HashSet::new());
        while let Some(child) = waiting.pop().filter(|child| !child.is_none()) {
            let index = child.root.index();
            ensure(seen.insert(child.root.0), || format!("{:?} has two parents", child.root))?;
            if child.root.is_leaf() {
                leaves.push(child);
                continue;
            }
            let (node, fitted) = (self.nodes.get(index), self.nodes.get(index).as_child(index));
            ensure((fitted.bounds, fitted.height) == (child.bounds, child.height), || {
                format!("node {index} has not the box or the height of its children")
            })?;
            waiting.extend(node.children());
        }
        ensure(seen.len() - leaves.len() == self.nodes.len(), || "a node is in use but unreachable".into())?;
        Ok(leaves)
    }

    /// The leaves must hold just these triangles, where `frame` puts them.
    pub fn validate_triangles(&self, triangles: impl Iterator<Item = (u32, Triangle)>) -> Validity {
        let (mut found, mut blocks) = (HashMap::<u32, Vec<(LocalTriangle, Aabb)>>::new(), 0);
        for leaf in self.validated_leaves()? {
            blocks += self.leaf(leaf.root.index()).count();
            let held = self.quads_of(leaf).flat_map(Quad::triangles);
            held.for_each(|it| found.entry(it.id).or_default().push((it, leaf.bounds)));
        }
        ensure(blocks == self.blocks.len(), || "a block is in use but unreachable".into())?;
        for (id, triangle) in triangles {
            let pieces = found.remove(&id).ok_or_else(|| format!("triangle {id} is in no leaf"))?;
            let corners = pieces[0].0.corners;
            let error = self.frame.error_from(triangle.0[0]) as f32;
            let is_placed =
                |(a, b): (Vec3A, Vec3A)| (a - b).abs().cmple(a.abs() * f32::EPSILON + error).all();
            let wanted = self.frame.triangle(id, &triangle).corners;
            ensure(
                (0..3).any(|turn| (0..3).map(|at| (corners[at], wanted[(at + turn) % 3])).all(is_placed)),
                || format!("triangle {id} is not where its frame puts it"),
            )?;
            for [u, v, w] in SAMPLES {
                let point = (corners[0] * u + corners[1] * v + corners[2] * w) / 12.0;
                let is_covered = pieces.iter().any(|(_, bounds)| bounds.with(point) == *bounds);
                ensure(is_covered, || format!("part of triangle {id} is outside its leaves"))?;
            }
        }
        found.keys().next().map_or(Ok(()), |id| Err(format!("triangle {id} should be in no leaf")))
    }

    /// The leaves must hold just these boxes.
    pub fn validate_boxes(&self, boxes: impl Iterator<Item = (usize, Bounds)>) -> Validity {
        let mut found: HashMap<_, _> =
            self.validated_leaves()?.iter().map(|it| (it.root.index(), it.bounds)).collect();
        for (number, bounds) in boxes {
            let local =
                Aabb::around([bounds.min, bounds.max].map(|corner| self.frame.point(corner).as_vec3a()));
            ensure(found.remove(&number).is_some_and(|leaf| leaf.union(local) == leaf), || {
                format!("box {number} is outside its leaf, or has none")
            })?;
        }
        found.keys().next().map_or(Ok(()), |number| Err(format!("box {number} should be in no leaf")))
    }
}
