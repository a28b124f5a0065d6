//! Where a service forks, as at a tee, one cut becomes several. Their common outline would take in the air between them.

use super::sections::{Run, Section};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};

/// Branches fill this share of their common outline where they part. The rails of a ladder, or the two sides of a slot in
/// a tray's floor, fill far less.
const FILLED: f64 = 7.0 / 8.0;

/// The parts of a section that go on separately, or else the section itself.
pub fn branches(run: &Run, section: Section, job: &Job) -> Result<Vec<Section>> {
    let Some(z) = section.clear_of_vertices(run.pair.flush) else { return Ok(Vec::new()) };
    let (mut left, mut parts) = (memory::collect(section.faces.iter().copied())?, Vec::new());
    // The outermost comes first, and takes with it all that lies within its outline.
    while let Some(seed) = left.iter().flat_map(|face| run.chord(face, z)).min_by(|a, b| a.x.total_cmp(&b.x))
    {
        let (Section { faces, .. }, is_taken) = run.connected((z, &[seed]), &left, job)?;
        let mut is_taken = is_taken.into_iter();
        left.retain(|_| is_taken.next() == Some(false));
        if faces.is_empty() || left.is_empty() && parts.is_empty() {
            return memory::collect([section]);
        }
        parts.try_push(Section { z: section.z, outline: run.outline_of(&faces, section.z)?, faces })?;
    }
    let filled: f64 = parts.iter().map(Section::area).sum();
    if filled >= FILLED * section.area() { Ok(parts) } else { memory::collect([section]) }
}
