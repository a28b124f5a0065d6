//! Reads and validates a mesh where it lies in the host's memory.

use super::{Part, Parts, Placement, Surface};
use crate::error::{Error, Result};
use crate::exact::Triangle;
use crate::job::Job;
use crate::limits;
use crate::memory::{self, Unaligned};
use glam::DVec3;

#[derive(Clone, Copy)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    pub fn bytes(self) -> usize {
        match self {
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

/// A strided array with a few numbers for each vertex.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    pub precision: Precision,
    pub count: usize,
}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], index: usize) -> [u8; N] {
    bytes.as_chunks().0[index]
}

impl Strided<'_> {
    #[inline(always)]
    pub fn number(&self, vertex: usize, component: usize) -> f64 {
        let bytes = &self.bytes[vertex * self.stride..];
        match self.precision {
            Precision::Single => f32::from_ne_bytes(bytes_at(bytes, component)).into(),
            Precision::Double => f64::from_ne_bytes(bytes_at(bytes, component)),
        }
    }

    #[inline(always)]
    fn position(&self, vertex: usize) -> DVec3 {
        DVec3::new(self.number(vertex, 0), self.number(vertex, 1), self.number(vertex, 2))
    }

    pub fn to_positions(self, job: &Job) -> Result<Vec<DVec3>> {
        gather(self.count, job, |vertex| check_position(vertex, self.position(vertex)))
    }
}

#[inline(always)]
fn check_position(vertex: usize, position: DVec3) -> Result<DVec3> {
    if position.abs().cmple(DVec3::splat(limits::COORDINATE)).all() {
        Ok(position)
    } else {
        Err(bad_position(vertex, position))
    }
}

#[cold]
fn bad_position(vertex: usize, position: DVec3) -> Error {
    let DVec3 { x, y, z } = position;
    let place = format!("vertex {vertex} is at ({x:?}, {y:?}, {z:?})");
    match position.is_finite() {
        true => Error::Limit(format!("{place}, past the limit of {:e}", limits::COORDINATE)),
        false => Error::Geometry(format!("{place}, which is not finite")),
    }
}

#[inline(always)]
fn gather<T>(count: usize, job: &Job, read: impl Fn(usize) -> Result<T>) -> Result<Vec<T>> {
    let mut items = memory::with_capacity(count)?;
    for index in 0..count {
        job.poll_at(index)?;
        items.push(read(index)?);
    }
    Ok(items)
}

#[derive(Clone, Copy)]
pub enum Indices<'a> {
    /// Every three vertices are a triangle.
    Consecutive,
    U16(&'a [u8]),
    U32(&'a [u8]),
}

#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub positions: Strided<'a>,
    pub indices: Indices<'a>,
    pub triangle_count: usize,
    pub parts: &'a [Unaligned<Part>],
}

impl Geometry<'_> {
    #[inline(always)]
    fn vertices(&self, triangle: usize) -> [u32; 3] {
        let corners = [3 * triangle, 3 * triangle + 1, 3 * triangle + 2];
        match self.indices {
            Indices::Consecutive => corners.map(|corner| corner as u32),
            Indices::U16(bytes) => corners.map(|corner| u16::from_ne_bytes(bytes_at(bytes, corner)).into()),
            Indices::U32(bytes) => corners.map(|corner| u32::from_ne_bytes(bytes_at(bytes, corner))),
        }
    }

    #[inline(always)]
    fn checked_vertices(&self, triangle: usize) -> Result<[u32; 3]> {
        let vertices @ [a, b, c] = self.vertices(triangle);
        if (a.max(b).max(c) as usize) < self.positions.count {
            Ok(vertices)
        } else {
            Err(self.bad_vertex(triangle))
        }
    }

    #[cold]
    fn bad_vertex(&self, triangle: usize) -> Error {
        let count = self.positions.count;
        let vertex =
            self.vertices(triangle).into_iter().find(|&vertex| vertex as usize >= count).unwrap_or_default();
        Error::Geometry(format!(
            "triangle {triangle} uses vertex {vertex}, but the mesh has {count} vertices"
        ))
    }

    pub(super) fn to_triangles(self, job: &Job) -> Result<Vec<[u32; 3]>> {
        gather(self.triangle_count, job, |triangle| self.checked_vertices(triangle))
    }

    pub(super) fn to_parts(self) -> Result<Parts> {
        Parts::new(memory::collect(self.parts.iter().map(Unaligned::get))?, self.triangle_count)
    }

    /// Makes the checks that copying would, without a copy. Allocates only if the parts are out of order.
    pub fn check(&self, job: &Job) -> Result<()> {
        for vertex in 0..self.positions.count {
            job.poll_at(vertex)?;
            check_position(vertex, self.positions.position(vertex))?;
        }
        for triangle in 0..self.triangle_count {
            job.poll_at(triangle)?;
            self.checked_vertices(triangle)?;
        }
        let mut ends = self.parts.iter().flat_map(|part| [part.get().range().start, part.get().range().end]);
        let last = ends.try_fold(0, |previous, end| (previous <= end).then_some(end));
        if last.is_none_or(|last| last > self.triangle_count) {
            self.to_parts()?;
        }
        Ok(())
    }

    /// The triangles that can be hit.
    pub fn hittable(&self) -> impl Iterator<Item = u32> {
        let whole = self.parts.is_empty().then_some(0..self.triangle_count);
        self.parts
            .iter()
            .map(|part| part.get().range())
            .chain(whole)
            .flatten()
            .map(|triangle| triangle as u32)
    }
}

/// For a geometry that has passed `check`.
impl Surface for &Geometry<'_> {
    fn triangle(&self, index: u32) -> Triangle {
        Triangle(self.vertices(index as usize).map(|vertex| self.positions.position(vertex as usize)))
    }

    fn placement(&self) -> &Placement {
        &Placement::OF_A_MESH
    }

    fn part_of(&self, index: u32) -> Option<(u32, u64)> {
        let parts = (0..).zip(self.parts.iter().map(Unaligned::get));
        parts
            .into_iter()
            .find(|(_, part)| part.range().contains(&(index as usize)))
            .map(|(number, part)| (number, part.tag))
    }
}
