//! A binary tree of dipoles for fast winding numbers (Barill et al. 2018), used when a mesh has too many
//! boundary edges to sum over. From afar, each cluster of triangles acts as one dipole.

use super::indexed::IndexedMesh;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::memory;
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

pub(super) const LEAF_TRIANGLES: usize = 8;

/// The far-field approximation of a cluster of triangles, in the mesh's own coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct Dipole {
    pub centre: DVec3,
    pub radius: f64,
    /// The integral of the normal.
    pub vector_area: DVec3,
    /// The Frobenius norm of `Moments::first_moment`.
    pub first_moment: f64,
    /// The integral of the squared distance from the centre.
    pub second_moment: f64,
    pub perimeter: f64,
}

/// The further moments that merging two dipoles needs.
struct Moments {
    area: f64,
    /// The integral of the normal times the transposed offset from the centre.
    first_moment: DMat3,
    bounds: Bounds,
}

/// An implicit binary tree: the children of node `i` are `2i` and `2i + 1`, each over half of its triangles.
pub struct Dipoles {
    pub(super) nodes: Vec<Dipole>,
    pub(super) triangles: Vec<u32>,
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

fn of_triangle(triangle: Triangle) -> (Dipole, Moments) {
    let [a, b, c] = triangle.0;
    let (centre, vector_area) = (a + ((b - a) + (c - a)) / 3.0, (b - a).cross(c - a) / 2.0);
    let (arms, area) = (triangle.0.map(|corner| corner.distance_squared(centre)), vector_area.length());
    let dipole = Dipole {
        centre,
        radius: arms[0].max(arms[1]).max(arms[2]).sqrt(),
        vector_area,
        first_moment: 0.0,
        second_moment: area * (arms[0] + arms[1] + arms[2]) / 12.0,
        perimeter: a.distance(b) + b.distance(c) + c.distance(a),
    };
    (dipole, Moments { area, first_moment: DMat3::ZERO, bounds: triangle.bounds() })
}

fn joined(parts: &[(Dipole, Moments)]) -> (Dipole, Moments) {
    let (first, area) = (parts[0].0.centre, parts.iter().map(|(_, moments)| moments.area).sum::<f64>());
    let weighted_sum: DVec3 =
        parts.iter().map(|(dipole, moments)| (dipole.centre - first) * moments.area).sum();
    let centre = if area.is_normal() { first + weighted_sum / area } else { first };
    let mut dipole = Dipole { centre, ..Dipole::default() };
    let mut moments = Moments { area, first_moment: DMat3::ZERO, bounds: Bounds::EMPTY };
    for (part, part_moments) in parts {
        let arm = part.centre - centre;
        dipole.radius = dipole.radius.max(arm.length() + part.radius);
        dipole.vector_area += part.vector_area;
        dipole.second_moment += part.second_moment + part_moments.area * arm.length_squared();
        dipole.perimeter += part.perimeter;
        moments.first_moment += part_moments.first_moment + outer(part.vector_area, arm);
        moments.bounds = moments.bounds.union(part_moments.bounds);
    }
    dipole.radius = dipole.radius.min(moments.bounds.reach_from(centre).length());
    dipole.first_moment =
        moments.first_moment.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    (dipole, moments)
}

impl Dipoles {
    /// Summing over this many boundary edges is as quick as an estimate.
    pub(super) const MAX_DIRECT_EDGES: usize = 512;

    /// The mesh must have triangles that can be hit.
    pub(super) fn of(mesh: IndexedMesh, job: &Job) -> Result<Self> {
        let centre = |triangle| mesh.triangle(triangle).bounds().centre();
        let mut items = memory::with_capacity(mesh.triangles.len())?;
        for triangle in mesh.hittable() {
            job.poll_at(items.len())?;
            items.push((centre(triangle), triangle));
        }
        let leaves = items.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut nodes = memory::filled(Dipole::default(), 2 * leaves)?;
        fill(&mut nodes, 1, &mut items, mesh, job)?;
        Ok(Self { nodes, triangles: memory::collect(items.iter().map(|item| item.1))? })
    }

    pub fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.nodes) + memory::bytes_of(&self.triangles)
    }
}

/// Orders `items` and fills the nodes from `index` down. Recurses once for each halving.
fn fill(
    nodes: &mut [Dipole],
    index: usize,
    items: &mut [(DVec3, u32)],
    mesh: IndexedMesh,
    job: &Job,
) -> Result<(Dipole, Moments)> {
    let whole = if items.len() <= LEAF_TRIANGLES {
        of_leaf(items, mesh)
    } else {
        if items.len() >= 1024 {
            job.poll()?;
        }
        let (axis, half) =
            (Bounds::around(items.iter().map(|item| item.0)).size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = items.split_at_mut(half);
        joined(&[fill(nodes, 2 * index, low, mesh, job)?, fill(nodes, 2 * index + 1, high, mesh, job)?])
    };
    nodes[index] = whole.0;
    Ok(whole)
}

#[inline(never)] // Keeps its array off the stack of the recursion.
fn of_leaf(items: &[(DVec3, u32)], mesh: IndexedMesh) -> (Dipole, Moments) {
    let parts = items.iter().map(|item| of_triangle(mesh.triangle(item.1)));
    joined(&parts.collect::<ArrayVec<_, LEAF_TRIANGLES>>())
}
