//! Divides flattened instances into groups.
//!
//! A ray pays for each group that it enters, so a group is divided only when it is too large, lies in
//! parts far apart, or has parts that are turned differently.

use super::flattened::Flattened;
use super::instance::{Instance, weight_of};
use crate::bvh::Sample;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory::TryPush;
use std::sync::Arc;

/// A heavier group is always divided.
pub(super) const MOST_WEIGHT: usize = 1 << 19;
/// Groups lighter than this, or than the scene's share for `MOST_GROUPS`, stay whole.
pub(super) const LEAST_WEIGHT: usize = 4096;
const MOST_GROUPS: usize = 256;
/// Halves are far apart if their boxes have this share of the area of the whole.
const FAR_APART: f64 = 0.5;
/// Halves are turned differently if their own axes shrink their triangles' boxes to this share.
const TURNED_APART: f64 = 0.9;
/// f32 resolves geometry well up to this many times its size from a frame's origin.
pub(super) const FARTHEST_MEMBER: f64 = 4096.0;
const SLICES: usize = 128;

/// The box, the weight and the count of some instances.
type Slice = (Bounds, usize, usize);
type Members<'a> = &'a mut [Arc<Instance>];

/// No group is empty. Light groups are divided only for precision, and only while there are fewer than `room`.
pub fn into_groups<'a>(instances: Members<'a>, room: usize, job: &Job) -> Result<Vec<Members<'a>>> {
    let least_weight = LEAST_WEIGHT.max(weight_of(instances) / MOST_GROUPS);
    let mut waiting = vec![instances];
    let mut groups = Vec::new();
    while let Some(group) = waiting.pop() {
        job.poll()?;
        let weight = weight_of(group);
        let is_heavy = weight > least_weight.min(MOST_WEIGHT);
        if group.len() > 1 && (is_heavy || groups.len() + waiting.len() < room) {
            let left = halve(group);
            let size_of = |instances: &[Arc<Instance>]| bounds_of(instances).size().length();
            let is_imprecise =
                size_of(group) > FARTHEST_MEMBER * (size_of(&group[..left]) + size_of(&group[left..]));
            if weight > MOST_WEIGHT || is_imprecise || (is_heavy && are_better_apart(group, left)?) {
                <[Members; 2]>::from(group.split_at_mut(left))
                    .into_iter()
                    .try_for_each(|half| waiting.try_push(half))?;
                continue;
            }
        }
        if !group.is_empty() {
            groups.try_push(group)?;
        }
    }
    Ok(groups)
}

fn bounds_of(instances: &[Arc<Instance>]) -> Bounds {
    Bounds::enclosing(instances.iter().map(|instance| instance.bounds))
}

/// Orders two or more instances as two compact halves, and gives the size of the first.
fn halve(instances: Members) -> usize {
    let centres = Bounds::around(instances.iter().map(|instance| instance.bounds.centre()));
    let (whole_area, whole_weight) = (bounds_of(instances).half_area(), weight_of(instances));
    let mut best = (f64::INFINITY, centres.size().max_position(), instances.len() / 2);
    for axis in 0..3 {
        let joined = |a: Slice, b: Slice| (a.0.union(b.0), a.1 + b.1, a.2 + b.2);
        let mut slices = [(Bounds::EMPTY, 0, 0); SLICES];
        for instance in instances.iter() {
            let share = (instance.bounds.centre()[axis] - centres.min[axis]) / centres.size()[axis];
            let slice = &mut slices[((share * SLICES as f64) as usize).min(SLICES - 1)];
            *slice = joined(*slice, (instance.bounds, instance.weight(), 1));
        }
        let mut rights = slices;
        (1..SLICES).rev().for_each(|slice| rights[slice - 1] = joined(rights[slice - 1], rights[slice]));
        let mut left = (Bounds::EMPTY, 0, 0);
        for (plane, right) in rights.into_iter().enumerate().skip(1) {
            left = joined(left, slices[plane - 1]);
            let (left_area, right_area) = (left.0.half_area(), right.0.half_area());
            let cost = left_area * left.1 as f64 + right_area * right.1 as f64;
            // Each step must shed weight or area, or a hostile layout would make it peel one by one.
            let lighter = left.1.min(right.1);
            let progresses = 8 * lighter >= whole_weight
                || (lighter > 0 && left_area + right_area < FAR_APART * whole_area);
            if progresses && cost < best.0 {
                best = (cost, axis, left.2);
            }
        }
    }
    let (_, axis, middle) = best;
    instances
        .select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    middle
}

fn are_better_apart(group: &[Arc<Instance>], left: usize) -> Result<bool> {
    let halves = [&group[..left], &group[left..]];
    if halves.iter().map(|half| bounds_of(half).half_area()).sum::<f64>()
        < FAR_APART * bounds_of(group).half_area()
    {
        return Ok(true);
    }
    let common_axes = Sample::of(&Flattened::new(group, 0)?).best_axes();
    let (mut together, mut apart) = (0.0, 0.0);
    for half in halves {
        let (sample, weight) = (Sample::of(&Flattened::new(half, 0)?), weight_of(half) as f64);
        together += weight * sample.cost(&common_axes);
        apart += weight * sample.cost(&sample.best_axes());
    }
    Ok(apart < TURNED_APART * together)
}
