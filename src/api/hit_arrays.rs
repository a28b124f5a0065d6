//! Hits as an array for each field, so that a large job writes only what its caller wants.

use super::batch::check_length;
use super::hit::{Hit, HitFlags, unsigned_zeros};
use super::trace::{HitSink, set_each};
use crate::error::Result;
use crate::query::ray::{HitRow, Outcome, RaySource, Winner};
use crate::simd::{Out, prefetch_items};
use crate::split::Split;
use glam::DVec3;
use std::ops::Range;

/// Each array has an entry for each ray: the same bits as in its [`Hit`], but a miss has an infinite `t`.
#[derive(Default)]
pub struct HitArrays<'a> {
    pub t: Option<&'a mut [Out<f64>]>,
    pub element: Option<&'a mut [Out<u64>]>,
    pub model: Option<&'a mut [Out<u32>]>,
    pub instance: Option<&'a mut [Out<u64>]>,
    pub triangle: Option<&'a mut [Out<u32>]>,
    pub flags: Option<&'a mut [Out<HitFlags>]>,
    pub point: Option<&'a mut [Out<DVec3>]>,
    pub normal: Option<&'a mut [Out<DVec3>]>,
}

/// Expands `$each!(field)` for every array.
macro_rules! each_array {
    ($each:ident) => {
        $each!(t element model instance triangle flags point normal)
    };
}

pub(super) struct ArraySink<'a> {
    arrays: HitArrays<'a>,
    count: usize,
}

impl<'a> ArraySink<'a> {
    pub(super) fn new(arrays: HitArrays<'a>, count: usize) -> Result<Self> {
        macro_rules! check {
            ($($field:ident)*) => {{$(
                check_length(arrays.$field.as_ref().map_or(count, |it| it.len()), count, stringify!($field))?;
            )*}};
        }
        each_array!(check);
        Ok(Self { arrays, count })
    }

    #[inline(always)]
    fn write(&mut self, index: usize, hit: Hit) {
        let hit = Hit { t: if hit.is_found() { hit.t } else { f64::INFINITY }, ..hit };
        macro_rules! write {
            ($($field:ident)*) => {{$(
                if let Some(array) = &mut self.arrays.$field {
                    array[index].set(hit.$field);
                }
            )*}};
        }
        each_array!(write);
    }
}

impl Split for ArraySink<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn split_front(&mut self, count: usize) -> Self {
        macro_rules! split {
            ($($field:ident)*) => {
                HitArrays { $($field: self.arrays.$field.as_mut().map(|array| array.split_front(count))),* }
            };
        }
        self.count -= count;
        Self { arrays: each_array!(split), count }
    }
}

impl HitSink for ArraySink<'_> {
    #[inline(always)]
    fn set(&mut self, index: usize, outcome: Outcome) {
        self.write(index, Hit::of(outcome));
    }

    #[inline(always)]
    fn prefetch(&self, entries: Range<usize>) {
        macro_rules! prefetch {
            ($($field:ident)*) => {{$(
                if let Some(array) = &self.arrays.$field {
                    prefetch_items(array, entries.clone());
                }
            )*}};
        }
        each_array!(prefetch);
    }

    #[inline(always)]
    fn set_row(&mut self, at: usize, row: HitRow, (rays, first): (&RaySource, usize)) {
        if self.arrays.point.is_some() {
            return set_each(self, at, row, (rays, first));
        }
        let HitArrays { t, element, model, instance, triangle, flags, normal, .. } = &mut self.arrays;
        if let Some(out) = t {
            out[at..].iter_mut().zip(row.t).for_each(|(out, &t)| out.set(t));
        }
        fill(element, at, &row, |winner| winner.body.placement.element);
        fill(model, at, &row, |winner| winner.body.placement.model);
        fill(instance, at, &row, |winner| winner.body.placement.instance);
        fill(triangle, at, &row, |winner| winner.triangle);
        if let Some(out) = normal {
            let mut out = out[at..].iter_mut();
            for (count, winner) in row.runs() {
                let normal = winner.map_or(DVec3::ZERO, |winner| unsigned_zeros(winner.normal()));
                out.by_ref().take(count).for_each(|out| out.set(normal));
            }
        }
        if let Some(out) = flags {
            for ((out, winner), index) in out[at..].iter_mut().zip(row.winners()).zip(first..) {
                out.set(winner.map_or(HitFlags::empty(), |it| HitFlags::found(it.sides(&rays.ray(index)))));
            }
        }
    }
}

/// For a field that is the same all over a triangle.
#[inline(always)]
fn fill<T: Copy + Default>(
    array: &mut Option<&mut [Out<T>]>,
    at: usize,
    row: &HitRow,
    field: impl Fn(&Winner) -> T,
) {
    let Some(array) = array else { return };
    let (out, value_of) =
        (array[at..][..row.t.len()].iter_mut(), |it: Option<&Winner>| it.map_or_else(T::default, &field));
    match row.only_winner().map(value_of) {
        Some(value) => out.for_each(|out| out.set(value)),
        None => out.zip(row.winners()).for_each(|(out, winner)| out.set(value_of(winner))),
    }
}
