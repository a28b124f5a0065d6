//! Whether two elements' surfaces are within the tolerance of each other everywhere.

use super::Gauge;
use super::piece::Pieces;
use super::skin::Skin;
use super::skins::Skins;
use crate::error::Result;
use crate::exact::Bounds;
use crate::measure::Polygon;
use crate::memory;
use crate::mesh::Surface;
use crate::scene::Instance;
use crate::tree::TriangleSource;
use crate::work::Work;
use glam::DVec3;
use std::sync::Arc;

/// The quick test looks at about this many triangles of an instance.
const SAMPLES: usize = 16;

/// A quick test that nearly all other pairs fail: each side keeps within the other's box.
pub fn may_be<'a>(pairs: impl Iterator<Item = [&'a Instance; 2]> + Clone, tolerance: f64) -> bool {
    [0, 1].into_iter().all(|side| {
        let grown = |pair: [&Instance; 2]| pair[1 - side].bounds.grown(Gauge::new(tolerance, pair).limit());
        let bounds = Bounds::enclosing(pairs.clone().map(grown));
        pairs.clone().map(|pair| pair[side]).all(|instance| {
            let (shape, body) = (&instance.shape, instance.body());
            let samples = (0..shape.count() as u32).step_by(shape.count() / SAMPLES + 1);
            samples
                .filter(|&triangle| shape.parts().admit(triangle))
                .all(|at| bounds.contains(&body.triangle(at).bounds()))
        })
    })
}

/// Whether, both ways round, each instance lies within the tolerance of those that it is paired with.
pub fn cover_each_other<'a>(
    pairs: impl Iterator<Item = [&'a Instance; 2]>,
    tolerance: f64,
    skins: &mut Skins<'a>,
    work: &Work,
) -> Result<bool> {
    let mut pairs = memory::collect(pairs)?;
    for _ in 0..2 {
        pairs.sort_unstable_by_key(|pair| pair.map(Instance::id));
        for group in pairs.chunk_by(|a, b| a[0].id() == b[0].id()) {
            let gauges = group.iter().map(|&pair| Gauge::new(tolerance, pair));
            let gauge = gauges.max_by(|a, b| a.noise.total_cmp(&b.noise)).expect("a chunk is not empty");
            let mut others = memory::with_capacity(group.len())?;
            for pair in group {
                others.push(skins.whole(pair[1], work)?);
            }
            if !is_covered(&*skins.whole(group[0][0], work)?, &others, gauge, work)? {
                return Ok(false);
            }
        }
        pairs.iter_mut().for_each(|pair| pair.reverse());
    }
    Ok(true)
}

fn is_covered(own: &Skin, others: &[Arc<Skin>], gauge: Gauge, work: &Work) -> Result<bool> {
    let nearest = |point: DVec3| {
        let feet = others.iter().filter_map(|other| {
            other.foot(point, gauge.limit()).map(|foot| (&other.facets[foot.facet], foot.distance))
        });
        feet.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let (mut pieces, facets) = (Pieces::new(), others.iter().map(|other| other.facets.len()).sum());
    for facet in &own.facets {
        pieces.begin(Polygon::of(&facet.corners), facets)?;
        while let Some(piece) = pieces.take(work)? {
            let Some((other, distance)) = nearest(piece.centre()) else { return Ok(false) };
            pieces.add(piece.carve(other, distance, gauge.bar()).into_iter().flatten())?;
        }
    }
    Ok(true)
}
