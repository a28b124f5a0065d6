//! One connected piece of what two elements share, as it is gathered and as it is reported.

use super::pair::Pair;
use crate::error::Result;
use crate::job::Job;
use crate::measure::TightBox;
use crate::memory::{self, MakeRoom, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;

/// One connected piece of what two elements share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Overlap {
    /// 0 where a sheet cuts.
    pub volume: f64,
    pub centroid: DVec3,
    /// The middle of a tight box.
    pub center: DVec3,
    /// From the middle of the box to those of three faces, the longest first.
    pub half_axes: [DVec3; 3],
    /// Of a sheet within material, and otherwise 0.
    pub area: f64,
    /// Of the outline of that area, or of the line along which two sheets cross. 0 for a volume.
    pub length: f64,
}

/// In the pair's frame.
#[derive(Clone, Default)]
pub struct Piece {
    pub volume: f64,
    pub area: f64,
    pub length: f64,
    /// The first moment of its volume, or else of its area, or else of its length.
    pub moment: DVec3,
    /// The radius and the centre of a ball that it holds.
    pub ball: (f64, DVec3),
    /// Its convex hull is theirs.
    pub points: Vec<DVec3>,
    /// The unit normals of faces that its box may lie against, with their weights.
    pub faces: Vec<(DVec3, f64)>,
}

impl Piece {
    /// An empty piece for each set, and for each of the `count` members the number of its piece.
    pub fn for_sets(sets: &mut UnionFind, count: usize) -> Result<(Vec<Self>, Vec<usize>)> {
        let (mut pieces, mut numbers) = (Vec::new(), memory::with_capacity(count)?);
        for member in 0..count {
            match sets.root(member as u32) as usize {
                root if root < member => numbers.push(numbers[root]),
                _ => {
                    numbers.push(pieces.len());
                    pieces.try_push(Self::default())?;
                }
            }
        }
        Ok((pieces, numbers))
    }

    pub fn add(&mut self, points: &[DVec3], faces: impl IntoIterator<Item = (DVec3, f64)>) -> Result<()> {
        self.points.make_room(points.len())?;
        self.points.extend(points);
        faces.into_iter().try_for_each(|face| self.faces.try_push(face))
    }

    /// The mean of its points.
    pub fn middle(&self) -> DVec3 {
        self.points.iter().sum::<DVec3>() / self.points.len() as f64
    }

    pub fn measured(&self, pair: &Pair, job: &Job) -> Result<Overlap> {
        let Self { volume, area, length, .. } = *self;
        let TightBox { centre, half_axes } =
            TightBox::around(&self.points, &self.faces, [volume, pair.noise], job)?;
        let weight = [volume, area, length].into_iter().find(|&measure| measure > 0.0);
        Ok(Overlap {
            volume,
            centroid: pair.frame.point(weight.map_or(centre, |weight| self.moment / weight)) + 0.0,
            center: pair.frame.point(centre) + 0.0,
            half_axes: half_axes.map(|axis| forwards(pair.frame.vector(axis))),
            area,
            length,
        })
    }
}

/// A vector or its opposite, whichever has a positive largest component.
pub fn forwards(vector: DVec3) -> DVec3 {
    vector * vector[vector.abs().max_position()].signum() + 0.0
}
