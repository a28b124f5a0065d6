//! Finds whether a mesh is closed and consistently oriented, and its boundary edges. Equal positions count as
//! one vertex.

use super::indexed::IndexedMesh;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::topology::equal_positions;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closure {
    /// Some edge is used an odd number of times.
    Open,
    /// Every edge is used an even number of times, but some faces are flipped.
    Unoriented,
    /// Every edge is used equally often in both directions.
    Oriented,
}

pub struct Seams {
    pub closure: Closure,
    /// The edges that no edge in the other direction cancels, as two vertices each, in triangle order.
    pub boundary_edges: Vec<[u32; 2]>,
}

/// What one triangle's hash table lookups cost, in the steps between cancellation polls.
const STEP: usize = 4;

impl Seams {
    pub(super) fn of(mesh: IndexedMesh, job: &Job) -> Result<Self> {
        let welded = equal_positions(mesh.positions, job)?;
        // For each edge, how many more uses run from its lower vertex than from its higher one.
        let mut imbalance: HashMap<u64, i32> = HashMap::new();
        imbalance.make_room(mesh.triangles.len().min(1024))?;
        each_edge(mesh, &welded, job, |key, direction, _| {
            imbalance.make_room(1)?;
            match imbalance.entry(key) {
                Entry::Occupied(entry) if *entry.get() == -direction => _ = entry.remove(),
                entry => *entry.or_insert(0) += direction,
            }
            Ok(())
        })?;
        let closure = match imbalance.values().any(|imbalance| imbalance % 2 != 0) {
            true => Closure::Open,
            false if imbalance.is_empty() => {
                return Ok(Self { closure: Closure::Oriented, boundary_edges: Vec::new() });
            }
            false => Closure::Unoriented,
        };
        let mut boundary_edges = memory::with_capacity(imbalance.len())?;
        each_edge(mesh, &welded, job, |key, direction, edge| match imbalance.get_mut(&key) {
            Some(left) if left.signum() == direction => {
                *left -= direction;
                boundary_edges.try_push(edge)
            }
            _ => Ok(()),
        })?;
        Ok(Self { closure, boundary_edges })
    }
}

/// Passes `visit` a key that an edge shares with its reverse, ±1 to tell the two apart, and its vertices.
fn each_edge(
    mesh: IndexedMesh,
    welded: &[u32],
    job: &Job,
    mut visit: impl FnMut(u64, i32, [u32; 2]) -> Result<()>,
) -> Result<()> {
    let mut poll = CancelPoll::new(job);
    for triangle in mesh.hittable() {
        poll.count(STEP)?;
        let [a, b, c] = mesh.triangles[triangle as usize].map(|vertex| welded[vertex as usize]);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if from != to {
                let key = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
                visit(key, if from < to { 1 } else { -1 }, [from, to])?;
            }
        }
    }
    Ok(())
}
