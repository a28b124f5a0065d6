//! A deterministic parallel reduction over some of a collider's faces.

use super::collider::{Collider, meeting, stop_if};
use crate::error::Result;
use crate::exact::Bounds;
use crate::memory::{self, TryPush};
use crate::work::Work;

/// A thread takes this many faces at a time.
const CHUNK: usize = 2048;

/// What a pass has found so far.
pub trait Reduction: Clone + Send + Sync {
    fn is_final(&self) -> bool;
    /// Merges in what a copy has found since it was cloned.
    fn merge(&mut self, copy: Self);
}

/// Chunks go in rounds of doubling size, and each starts from the result of the rounds before. So the result
/// does not depend on the number of threads.
#[inline]
pub fn scan<T: Reduction>(
    (collider, query): (&Collider, &Bounds),
    reduction: &mut T,
    work: &Work,
    visit: impl Fn(usize, &mut T, &Work) -> Result<()> + Sync,
) -> Result<()> {
    let step =
        |face: usize, reduction: &mut T, work: &Work| work.poll().and_then(|()| visit(face, reduction, work));
    if reduction.is_final() {
        return Ok(());
    } else if collider.len() <= CHUNK {
        return meeting(&collider.mesh.index, query, work, |face| {
            step(face, reduction, work).and_then(|()| stop_if(reduction.is_final()))
        });
    }
    let mut faces = Vec::new();
    meeting(&collider.mesh.index, query, work, |face| {
        faces.try_push(face as u32).and_then(|()| stop_if(false))
    })?;
    let run = |faces: &mut dyn Iterator<Item = &u32>, reduction: &mut T, work: &Work| {
        while let Some(&face) = faces.next().filter(|_| !reduction.is_final()) {
            step(face as usize, reduction, work)?;
        }
        Ok(())
    };
    if faces.len() <= CHUNK {
        return run(&mut faces.iter(), reduction, work);
    }
    // A few evenly spread faces go first, to give every chunk a bound to prune with.
    run(&mut faces.iter().step_by(faces.len() / 64), reduction, work)?;
    work.expect(faces.len());
    let (mut rest, mut chunks) = (&faces[..], 2);
    while !rest.is_empty() && !reduction.is_final() {
        let round;
        (round, rest) = rest.split_at(rest.len().min(chunks * CHUNK));
        let mut copies = memory::filled(reduction.clone(), round.len().div_ceil(CHUNK))?;
        work.each(copies.iter_mut().zip(round.chunks(CHUNK)), |(copy, faces), work| {
            run(&mut faces.iter(), copy, work).and_then(|()| work.advance(faces.len()))
        })?;
        copies.into_iter().for_each(|copy| reduction.merge(copy));
        chunks *= 2;
    }
    work.advance(rest.len())
}
