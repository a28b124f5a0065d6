//! A small oriented box round a shape: the least that lies flat against one of its main faces.

use super::facet::extent_along;
use super::hull::{PADDING, convex_hull, hull_area, least_rectangle};
use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use crate::memory;
use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3};

/// Faces are sorted into this many directions, of which the largest few are tried.
const DIRECTIONS: usize = 16;
const TRIED: usize = 6;
/// Unit normals whose product is at least this are one direction.
const PARALLEL: f64 = 1.0 - two_to(-24);

#[derive(Clone, Copy)]
pub struct TightBox {
    pub centre: DVec3,
    /// From the centre to the middles of three faces, the longest first.
    pub half_axes: [DVec3; 3],
}

struct Direction {
    /// Of its largest face, which rounding has turned least.
    normal: DVec3,
    largest: f64,
    area: f64,
}

impl TightBox {
    /// `faces` are unit normals with areas, and `volume` is the shape's. `noise` is the points' rounding.
    pub fn around(
        points: &[DVec3],
        faces: &[(DVec3, f64)],
        [volume, noise]: [f64; 2],
        job: &Job,
    ) -> Result<Self> {
        let (mut flat, mut hull) = (memory::with_capacity(points.len())?, Vec::new());
        let (mut least, mut axes) = (f64::INFINITY, DMat3::IDENTITY);
        for Direction { normal, .. } in main_directions(faces).into_iter().take(TRIED) {
            job.poll()?;
            let (x, y) = normal.any_orthonormal_pair();
            flat.clear();
            flat.extend(
                points.iter().map(|&at| DVec2::new((at - points[0]).dot(x), (at - points[0]).dot(y))),
            );
            convex_hull(&mut flat, noise, &mut hull)?;
            let (low, high) = extent_along(points, points[0], normal);
            if hull_area(&hull) * (high - low) >= least {
                continue;
            }
            let (along, size) = least_rectangle(&hull);
            let size = size.extend(high - low);
            let padded = (size + size.max_element() * PADDING).element_product();
            let is_first = least == f64::INFINITY;
            if padded < least {
                let first = x * along.x + y * along.y;
                (least, axes) = (padded, DMat3::from_cols(first, normal.cross(first), normal));
            }
            if size.element_product() <= volume + noise * size.length_squared()
                || is_first && hull.len() == 4 && has_all_corners(points, axes, noise)
            {
                break;
            }
        }
        let bounds = Bounds::around(points.iter().map(|&at| axes.transpose_mul_vec3(at - points[0])));
        let mut half_axes = [0, 1, 2].map(|axis| axes.col(axis) * bounds.size()[axis] / 2.0);
        half_axes.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        Ok(Self { centre: points[0] + axes * bounds.centre(), half_axes })
    }
}

/// Whether there is a point at each corner of their box, as in a length of rolled steel. Then no other box is less.
fn has_all_corners(points: &[DVec3], axes: DMat3, noise: f64) -> bool {
    let turned = points.iter().map(|&at| axes.transpose_mul_vec3(at - points[0]));
    let Bounds { min, max } = Bounds::around(turned.clone()).grown(-noise);
    let bit = |at: DVec3| u8::from((at.cmple(min) | at.cmpge(max)).all()) << at.cmpge(max).bitmask();
    turned.fold(0, |found, at| found | bit(at)) == u8::MAX
}

/// The directions that most area faces in or against, the largest first.
fn main_directions(faces: &[(DVec3, f64)]) -> ArrayVec<Direction, DIRECTIONS> {
    let mut directions = ArrayVec::<Direction, DIRECTIONS>::new();
    for &(normal, area) in faces {
        if let Some(known) = directions.iter_mut().find(|it| it.normal.dot(normal).abs() >= PARALLEL) {
            known.area += area;
            if area > known.largest {
                (known.normal, known.largest) = (normal, area);
            }
        } else if let Err(full) = directions.try_push(Direction { normal, largest: area, area })
            && let Some(least) = directions.iter_mut().min_by(|a, b| a.area.total_cmp(&b.area))
            && least.area < area
        {
            *least = full.element();
        }
    }
    directions.sort_by(|a, b| b.area.total_cmp(&a.area));
    directions
}
