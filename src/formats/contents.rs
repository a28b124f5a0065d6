//! The positions, triangles, parts and attributes that a file reader collects.

use crate::bvh::Settings;
use crate::error::Result;
use crate::job::Job;
use crate::limits;
use crate::memory::TryPush;
use crate::mesh::{Extras, Part, Parts, Shape};
use glam::DVec3;

#[derive(Default)]
pub struct Contents {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub extras: Extras,
    pub parts: Vec<Part>,
}

impl Contents {
    #[inline]
    pub fn add_position(&mut self, position: DVec3) -> Result<()> {
        limits::check_count(self.positions.len() + 1, limits::VERTICES, "vertices")?;
        self.positions.try_push(position)
    }

    #[inline]
    pub fn add_triangle(&mut self, vertices: [u32; 3]) -> Result<()> {
        limits::check_count(self.triangles.len() + 1, limits::TRIANGLES, "triangles")?;
        self.triangles.try_push(vertices)
    }

    /// Makes a part of the triangles since the last one, if there are any.
    pub fn end_part(&mut self, name_pieces: &[&str]) -> Result<()> {
        let (start, end) = (self.parts.last().map_or(0, |part| part.range().end), self.triangles.len());
        if start < end {
            let (first_triangle, triangle_count) = (start as u32, (end - start) as u32);
            self.parts.try_push(Part { first_triangle, triangle_count, tag: self.parts.len() as u64 })?;
            self.extras.add_part_name(name_pieces)?;
        }
        Ok(())
    }

    pub fn into_shape(self, settings: Settings, job: &Job) -> Result<Shape> {
        let Self { mut positions, mut triangles, mut extras, parts } = self;
        positions.shrink_to_fit();
        triangles.shrink_to_fit();
        extras.shrink_to_fit();
        let parts = Parts::new(parts, triangles.len())?;
        Ok(Shape::new(positions, triangles, parts, settings, job)?.with_extras(extras))
    }
}
