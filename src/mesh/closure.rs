//! Whether a mesh has open edges, once equal positions count as one vertex.

use super::Shape;
use crate::error::Result;
use crate::memory;
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closure {
    /// Some edge is used an odd number of times.
    Open,
    /// Every edge is used an even number of times, but some faces are flipped.
    Unoriented,
    /// Every edge is used equally often in both directions.
    Oriented,
}

impl Closure {
    pub(super) fn of(shape: &Shape) -> Result<Self> {
        let mut first_at = HashMap::new();
        first_at.try_reserve(shape.positions().len())?;
        // Adding zero makes -0 and +0 one position.
        let keys = shape.positions().iter().map(|&position| (position + 0.0).to_array().map(f64::to_bits));
        let welded =
            memory::collect(keys.zip(0u32..).map(|(key, vertex)| *first_at.entry(key).or_insert(vertex)))?;
        drop(first_at);

        // The lower vertex, the higher one, and in the lowest bit the direction.
        let mut edges: Vec<u64> = memory::with_capacity(3 * shape.triangles().len())?;
        for triangle in shape.hittable() {
            let [a, b, c] =
                shape.triangles()[triangle as usize].map(|vertex| u64::from(welded[vertex as usize]));
            let sides = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to);
            edges.extend(
                sides.map(|(from, to)| from.min(to) << 33 | from.max(to) << 1 | u64::from(from < to)),
            );
        }
        edges.sort_unstable();
        let verdicts = edges.chunk_by(|a, b| a >> 1 == b >> 1).map(|uses| {
            let forward = uses.iter().filter(|&edge| edge & 1 == 1).count();
            match uses.len() {
                count if count % 2 == 1 => Self::Open,
                count if count == 2 * forward => Self::Oriented,
                _ => Self::Unoriented,
            }
        });
        Ok(verdicts.min().unwrap_or(Self::Oriented))
    }
}
