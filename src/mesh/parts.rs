//! Ranges of triangles that carry the host's tags.

use crate::error::{Error, Result};
use crate::memory;
use std::ops::Range;

/// Laid out as `plumb_part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Part {
    pub first_triangle: u32,
    pub triangle_count: u32,
    pub tag: u64,
}

impl Part {
    pub fn range(self) -> Range<usize> {
        self.first_triangle as usize..self.first_triangle as usize + self.triangle_count as usize
    }
}

#[derive(Default)]
pub struct Parts {
    count: usize,
    /// The parts that hold triangles, in triangle order, each with the host's number for it.
    sorted: Vec<(Part, u32)>,
}

impl Parts {
    pub fn new(parts: Vec<Part>, triangle_count: usize) -> Result<Self> {
        if let Some((number, part)) =
            parts.iter().enumerate().find(|(_, part)| part.range().end > triangle_count)
        {
            let Range { start, end } = part.range();
            return Err(Error::Geometry(format!(
                "part {number} runs from triangle {start} up to {end}, but the mesh has {triangle_count} triangles"
            )));
        }
        let count = parts.len();
        let mut sorted = memory::collect(parts.into_iter().zip(0..))?;
        sorted.retain(|(part, _)| part.triangle_count > 0);
        sorted.sort_unstable_by_key(|&(part, number)| (part.first_triangle, number));
        if let Some([(_, a), (part, b)]) =
            sorted.array_windows().find(|[a, b]| a.0.range().end > b.0.range().start)
        {
            return Err(Error::Geometry(format!(
                "parts {a} and {b} both hold triangle {}",
                part.first_triangle
            )));
        }
        Ok(Self { count, sorted })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The parts that hold triangles, each with its number.
    pub fn filled(&self) -> &[(Part, u32)] {
        &self.sorted
    }

    /// The number and tag of the part that holds a triangle.
    #[inline]
    pub fn holding(&self, triangle: u32) -> Option<(u32, u64)> {
        let after = self.sorted.partition_point(|(part, _)| part.first_triangle <= triangle);
        let (part, number) = self.sorted[after.checked_sub(1)?];
        (triangle - part.first_triangle < part.triangle_count).then_some((number, part.tag))
    }

    /// Where there are parts, only the triangles in them can be hit.
    #[inline]
    pub fn admit(&self, triangle: u32) -> bool {
        self.count == 0 || self.holding(triangle).is_some()
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { count: self.count, sorted: memory::copied(&self.sorted)? })
    }

    pub fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.sorted)
    }
}
