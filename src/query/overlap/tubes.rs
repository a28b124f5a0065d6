//! The bores of a closed mesh: the cavities that it has once the holes in its flat faces are capped.

use super::creases::PARALLEL;
use crate::error::Result;
use crate::exact::{Triangle, position_key};
use crate::job::Job;
use crate::measure::{Facet, vector_area};
use crate::memory::{self, MakeRoom, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;
use hashbrown::HashMap;

/// A closed surface round air.
#[derive(Default)]
pub struct Bore {
    /// They face into it. The caps are fans, whose triangles may overlap and cancel.
    pub faces: Vec<[DVec3; 3]>,
    /// Without the caps.
    pub area: f64,
}

/// Half-edge `3 * face + corner` runs from that corner to the next.
struct Surface<'f> {
    faces: &'f [[DVec3; 3]],
    twins: Vec<usize>,
}

/// The half-edge that follows one round its face.
fn next(half: usize) -> usize {
    half - half % 3 + (half + 1) % 3
}

impl<'f> Surface<'f> {
    /// None unless each edge has one face on either side.
    fn of(faces: &'f [[DVec3; 3]], job: &Job) -> Result<Option<Self>> {
        let (mut surface, mut halves) = (Self { faces, twins: Vec::new() }, HashMap::new());
        halves.make_room(3 * faces.len())?;
        surface.twins.make_room(3 * faces.len())?;
        for half in 0..3 * faces.len() {
            job.poll_at(half)?;
            if halves.insert(surface.ends(half).map(position_key), half).is_some() {
                return Ok(None);
            }
        }
        for half in 0..3 * faces.len() {
            job.poll_at(half)?;
            let [from, to] = surface.ends(half).map(position_key);
            let Some(&twin) = halves.get(&[to, from]) else { return Ok(None) };
            surface.twins.push(twin);
        }
        Ok(Some(surface))
    }

    fn ends(&self, half: usize) -> [DVec3; 2] {
        [half, next(half)].map(|it| self.faces[it / 3][it % 3])
    }

    /// The sets of faces that some of the half-edges connect.
    fn joined(&self, joins: impl Fn(usize) -> bool, job: &Job) -> Result<UnionFind> {
        let mut sets = UnionFind::new(self.faces.len())?;
        for (half, &twin) in self.twins.iter().enumerate() {
            job.poll_at(half)?;
            if joins(half) && joins(twin) {
                sets.union((half / 3) as u32, (twin / 3) as u32);
            }
        }
        Ok(sets)
    }

    /// For each half-edge on the rim of a hole in a flat face, a corner of that hole. Also the area of those faces.
    fn holes(&self, job: &Job) -> Result<(Vec<Option<DVec3>>, f64)> {
        let normals = job.collect(self.faces.iter().map(|&face| Facet::new(Triangle(face)).normal))?;
        let is_flat = |half: usize| normals[half / 3].dot(normals[self.twins[half] / 3]) > PARALLEL;
        let mut patches = self.joined(is_flat, job)?;
        let (mut apexes, mut is_seen) =
            (memory::filled(None, self.twins.len())?, memory::filled(false, self.twins.len())?);
        let (mut has_a_hole, mut rim) = (memory::filled(false, self.faces.len())?, Vec::new());
        for first in (0..self.twins.len()).filter(|&half| !is_flat(half)) {
            let (apex, mut half, mut doubled) = (self.ends(first)[0], first, DVec3::ZERO);
            rim.clear();
            while !std::mem::replace(&mut is_seen[half], true) {
                job.poll_at(half)?;
                rim.try_push(half)?;
                let [from, to] = self.ends(half);
                doubled += (from - apex).cross(to - apex);
                half = next(half);
                while is_flat(half) {
                    half = next(self.twins[half]);
                }
            }
            if doubled.dot(normals[first / 3]) < 0.0 {
                has_a_hole[patches.root((first / 3) as u32) as usize] = true;
                rim.iter().for_each(|&half| apexes[half] = Some(apex));
            }
        }
        let ends = (0..).zip(self.faces).filter(|(face, _)| has_a_hole[patches.root(*face) as usize]);
        Ok((apexes, ends.map(|(_, face)| vector_area(face).length()).sum()))
    }
}

/// The bores of a mesh whose shells are all tubes.
pub struct Tubes {
    pub bores: Vec<Bore>,
    /// Of the flat faces that they end in.
    pub end_area: f64,
}

impl Tubes {
    /// The faces must run anticlockwise, seen from outside. None unless they make closed manifolds that each have an end.
    pub fn of(faces: &[[DVec3; 3]], job: &Job) -> Result<Option<Self>> {
        let Some(surface) = Surface::of(faces, job)? else { return Ok(None) };
        let (apexes, end_area) = surface.holes(job)?;
        let mut sets = surface.joined(|half| apexes[half].is_none(), job)?;
        let (mut parts, mut numbers) = (Vec::<(Bore, bool)>::new(), memory::filled(0, faces.len())?);
        for (own, face) in faces.iter().enumerate() {
            job.poll_at(own)?;
            let root = sets.root(own as u32) as usize;
            if root == own {
                numbers[own] = parts.len();
                parts.try_push(Default::default())?;
            }
            let (part, has_an_end) = &mut parts[numbers[root]];
            part.area += vector_area(face).length();
            part.faces.try_push(*face)?;
            for half in 3 * own..3 * own + 3 {
                if let Some(apex) = apexes[half].or(apexes[surface.twins[half]]) {
                    let [from, to] = surface.ends(half);
                    part.faces.try_push([apex, to, from])?;
                    *has_an_end = true;
                }
            }
        }
        if !parts.iter().all(|(_, has_an_end)| *has_an_end) {
            return Ok(None);
        }
        let faces_inwards = |Bore { faces, .. }: &Bore| {
            let from_first = faces.iter().map(|face| face.map(|at| at - faces[0][0]));
            from_first.map(|[a, b, c]| a.cross(b).dot(c)).sum::<f64>() < 0.0
        };
        let bores = memory::collect(parts.into_iter().map(|(part, _)| part).filter(faces_inwards))?;
        Ok(Some(Self { bores, end_area }))
    }
}
