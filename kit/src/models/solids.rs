//! Simple shapes. All but the height field are closed, with their fronts outside.

use std::f64::consts::TAU;

use super::shape::{Point, Shape};

/// Joins each ring to the next with quads. Rings run anticlockwise, seen from the later one.
pub fn loft<P: Copy + Into<Point>>(rings: &[Vec<P>]) -> Shape {
    let sides = rings[0].len() as u32;
    let quads = (0..(rings.len() as u32 - 1) * sides).flat_map(|a| {
        let b = a - a % sides + (a + 1) % sides;
        [[a, b, b + sides], [a, b + sides, a + sides]]
    });
    Shape::new(rings.iter().flatten().map(|&at| at.into()).collect(), quads.collect())
}

/// A loft whose first and last rings, which must be convex, are closed with fans.
fn capped(rings: &[Vec<[f64; 3]>]) -> Shape {
    let mut shape = loft(rings);
    let sides = rings[0].len() as u32;
    let top = shape.positions.len() as u32 - sides;
    shape.triangles.extend((2..sides).flat_map(|i| [[0, i, i - 1], [top, top + i - 1, top + i]]));
    shape
}

fn ring(outline: &[[f64; 2]], z: f64) -> Vec<[f64; 3]> {
    outline.iter().map(|&[x, y]| [x, y, z]).collect()
}

fn rectangle([x0, y0, x1, y1]: [f64; 4]) -> [[f64; 2]; 4] {
    [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

pub(super) fn quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A convex, anticlockwise outline, raised from `bottom` to `top`.
pub fn prism(outline: &[[f64; 2]], bottom: f64, top: f64) -> Shape {
    capped(&[ring(outline, bottom), ring(outline, top)])
}

/// Twelve triangles facing outwards: bottom, top, then the sides at low y, high y, low x and high x.
pub fn cuboid(min: impl Into<Point>, max: impl Into<Point>) -> Shape {
    let ends = [min.into(), max.into()];
    let positions = (0..8).map(|corner| [0, 1, 2].map(|axis| ends[corner >> axis & 1][axis])).collect();
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Shape { positions, triangles: faces.into_iter().flat_map(quad).collect(), parts: Vec::new() }
}

pub fn cube() -> Shape {
    cuboid([0.0; 3], [1.0; 3])
}

/// A plate with a hole right through it. Rectangles are `[x0, y0, x1, y1]`.
pub fn pierced_plate(outer: [f64; 4], hole: [f64; 4], bottom: f64, top: f64) -> Shape {
    let section = [(outer, bottom), (outer, top), (hole, top), (hole, bottom), (outer, bottom)];
    loft(&section.map(|(edge, z)| ring(&rectangle(edge), z)))
}

/// A profile of `[radius, z]`, from the bottom up, turned about the z axis.
pub fn revolved(profile: &[[f64; 2]], sides: u32) -> Shape {
    let circle = |&[radius, z]: &[f64; 2]| {
        let turns = (0..sides).map(|side| (TAU * f64::from(side) / f64::from(sides)).sin_cos());
        turns.map(|(sin, cos)| [radius * cos, radius * sin, z]).collect()
    };
    capped(&profile.iter().map(circle).collect::<Vec<_>>())
}

/// A square of ground about the origin, `width` across, of `cells` by `cells` pairs of triangles.
pub fn height_field(width: f64, cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape {
    let row = cells + 1;
    let along = |step: u32| width * (f64::from(step) / f64::from(cells) - 0.5);
    let positions =
        (0..row * row).map(|i| (along(i % row), along(i / row))).map(|(x, y)| [x, y, height(x, y)]);
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let triangles = corners.flat_map(|a| [[a, a + 1, a + row + 1], [a, a + row + 1, a + row]]);
    Shape::new(positions.collect(), triangles.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn volume(shape: &Shape) -> f64 {
        let corners = (0..shape.triangles.len()).map(|triangle| shape.corners(triangle));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn solids_face_outwards_and_enclose_their_volumes() {
        let cases = [
            (cuboid([1.0, 2.0, 3.0], [2.0, 4.0, 6.0]), 6.0),
            (cuboid([1.0, 2.0, 3.0], [2.0, 4.0, 6.0]).subdivided(), 6.0),
            (pierced_plate([1.0, 1.0, 5.0, 4.0], [2.0, 2.0, 4.0, 3.0], 1.0, 3.0), 20.0),
            (revolved(&[[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]], 4), 6.0),
        ];
        for (shape, expected) in cases {
            assert!((volume(&shape) - expected).abs() < 1e-12, "{} is not {expected}", volume(&shape));
        }
    }
}
