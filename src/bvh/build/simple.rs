//! Splits that look only at the items' centres.

use super::prim_ref::{PrimRef, Summary};
use crate::error::Result;
use crate::job::Job;

/// Moves the items that go left to the front. None if a side would be empty.
#[inline(always)]
pub fn partition(
    items: &mut [PrimRef],
    job: &Job,
    goes_left: impl Fn(&PrimRef) -> bool,
) -> Result<Option<[Summary; 2]>> {
    let mut left = 0;
    for i in 0..items.len() {
        job.poll_at(i)?;
        // Swapping every time costs less than a branch that cannot be predicted.
        let to_left = goes_left(&items[i]);
        items.swap(left, i);
        left += usize::from(to_left);
    }
    Ok((0 < left && left < items.len()).then(|| halves_at(items, left)))
}

pub fn halves_at(items: &[PrimRef], left: usize) -> [Summary; 2] {
    [Summary::of(&items[..left]), Summary::of(&items[left..])]
}

pub fn at_midpoint(items: &mut [PrimRef], summary: &Summary, job: &Job) -> Result<Option<[Summary; 2]>> {
    let axis = summary.centres.size().max_position();
    let middle = summary.centres.centre();
    partition(items, job, |item| item.bounds().centre().cmplt(middle).bitmask() >> axis & 1 != 0)
}

/// Always splits two or more items, even if their centres coincide.
pub fn at_median(items: &mut [PrimRef], summary: &Summary) -> [Summary; 2] {
    let (axis, middle) = (summary.centres.size().max_position(), items.len() / 2);
    if summary.centres.size()[axis] > 0.0 {
        items.select_nth_unstable_by(middle, |a, b| {
            a.bounds().centre()[axis].total_cmp(&b.bounds().centre()[axis])
        });
    }
    halves_at(items, middle)
}

/// Splits at the coarsest plane of an octree over -1..1 that parts the centres.
pub fn at_octree_plane(items: &mut [PrimRef], summary: &Summary, job: &Job) -> Result<Option<[Summary; 2]>> {
    let cell = |coordinate: f32| ((f64::from(coordinate) + 1.0) * f64::from(1 << 30)) as u32;
    let parting = [0, 1, 2].map(|axis| cell(summary.centres.min[axis]) ^ cell(summary.centres.max[axis]));
    let axis = (0..3).max_by_key(|&axis| parting[axis]).unwrap_or(0);
    let Some(bit) = parting[axis].checked_ilog2() else { return Ok(None) };
    partition(items, job, |item| cell(item.bounds().centre()[axis]) >> bit & 1 == 0)
}
