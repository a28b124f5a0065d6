//! The faults that hosts' meshes have, none of which may change the material.

use glam::DVec3;

use crate::models::figures::{Face, Figure, fan, reversed};
use crate::models::{Shape, soup};
use crate::random::{Draw, Rng};

/// No defect moves a corner farther than this.
pub const WIDEST_CRACK: f64 = 1e-5;

type Triangles = Vec<[DVec3; 3]>;

pub fn in_four([a, b, c]: [DVec3; 3]) -> [[DVec3; 3]; 4] {
    let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}

/// As a host does that keeps each face in single precision, about its own middle.
pub fn rounded(corners: [DVec3; 3]) -> [DVec3; 3] {
    let middle = corners.iter().sum::<DVec3>() / 3.0;
    corners.map(|corner| (corner - middle).as_vec3().as_dvec3() + middle)
}

fn area([a, b, c]: &[DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length()
}

/// From a random corner, so that two copies of a face have different diagonals.
fn triangulated(rng: &mut Rng, face: &Face) -> Triangles {
    let mut face = face.clone();
    let turn = rng.usize(..face.len());
    face.rotate_left(turn);
    fan(&face)
}

/// A random mixture of every defect.
pub fn spoiled(rng: &mut Rng, figure: &Figure) -> Shape {
    let [flips, doubles, splits, turns] = [(); 4].map(|()| rng.one_in(3));
    println!("flips {flips}, doubles {doubles}, splits {splits}, turns {turns}");
    let is_inside_out = rng.one_in(4);
    let mut faces: Vec<Triangles> = Vec::new();
    for shell in &figure.shells {
        let is_turned = is_inside_out != (turns && !figure.is_nested && rng.bool());
        // Most of the area must still face the right way, once doubled faces have lost or doubled their vote.
        let mut spare = shell.iter().flat_map(|face| fan(face)).map(|it| area(&it)).sum::<f64>() / 5.0;
        let mut affords = |triangles: &[[DVec3; 3]]| {
            let cost = triangles.iter().map(area).sum::<f64>();
            (!figure.is_nested || cost < spare).then(|| spare -= cost).is_some()
        };
        for face in shell {
            let face = if is_turned { reversed(face) } else { face.clone() };
            let mut triangles = triangulated(rng, &face);
            if doubles && rng.one_in(3) && affords(&triangles) {
                let copies = [triangles.clone(), triangles[..1].to_vec(), triangulated(rng, &face)];
                let mut copy = rng.pick(&copies);
                if rng.bool() {
                    copy.iter_mut().for_each(|triangle| triangle.reverse());
                }
                faces.push(copy);
            }
            let is_whole_face = rng.bool();
            if flips && rng.one_in(3) && affords(&triangles) {
                triangles
                    .iter_mut()
                    .filter(|_| is_whole_face || rng.bool())
                    .for_each(|triangle| triangle.reverse());
            }
            faces.push(triangles);
        }
    }
    for partition in &figure.partitions {
        let sides = [partition.clone(), reversed(partition)];
        let (first, count) = (rng.usize(..2), rng.pick(&[0, 1, 1, 1, 2]));
        faces.extend((0..count).map(|at| triangulated(rng, &sides[(first + at) % 2])));
    }
    for face in faces.iter_mut().filter(|_| splits) {
        *face =
            face.iter().flat_map(|&it| if rng.one_in(3) { in_four(it).to_vec() } else { vec![it] }).collect();
    }
    crack(rng, &mut faces);
    let mut triangles = faces.concat();
    // Between nested shells, facing is data.
    let repeat = rng.u32(..if figure.is_nested { 7 } else { 8 });
    println!("repeat {repeat}");
    match repeat {
        0 => triangles.extend_from_within(..),
        7 => triangles.extend(faces.concat().into_iter().map(|[a, b, c]| [a, c, b])),
        _ => {}
    }
    rng.shuffle(&mut triangles);
    if rng.bool() { soup(triangles) } else { soup(triangles).welded() }
}

fn crack(rng: &mut Rng, faces: &mut [Triangles]) {
    let (kind, width) = (rng.u32(..7), rng.pick(&[1e-12, 1e-9, 1e-7, WIDEST_CRACK]) / 2.0);
    println!("crack {kind}, {width:e} wide");
    let chosen = rng.usize(..faces.len());
    for (number, face) in faces.iter_mut().enumerate() {
        let shift = rng.point() * width;
        match kind {
            0 => face.iter_mut().for_each(|triangle| *triangle = rounded(*triangle)),
            1 => face.as_flattened_mut().iter_mut().for_each(|corner| *corner += shift),
            2 => face.as_flattened_mut().iter_mut().for_each(|corner| *corner += rng.point() * width),
            3 if number == chosen => face[0][0] += shift,
            _ => {}
        }
    }
}

/// The same surface in four times as many triangles, `times` over, with no vertex shared.
pub fn refined(shape: &Shape, times: u32) -> Shape {
    soup(
        (0..times)
            .fold(shape.all_corners(), |triangles, _| triangles.into_iter().flat_map(in_four).collect()),
    )
}

/// Each triangle drawn in towards its middle by up to `width`.
pub fn cracked(shape: &Shape, width: f64) -> Shape {
    soup(shape.all_corners().into_iter().map(|corners| {
        let middle = corners.iter().sum::<DVec3>() / 3.0;
        let share = width / corners.map(|corner| corner.distance(middle)).into_iter().fold(0.0, f64::max);
        corners.map(|corner| corner.lerp(middle, share))
    }))
}
