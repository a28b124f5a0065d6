//! Finds the sheets and open shells that only part the material of others.

use super::Nesting;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use crate::topology::shell::Kind;
use crate::topology::shell_index::FAR_PROBE;
use glam::DVec3;

#[derive(PartialEq)]
enum Place {
    Material,
    Surface,
    Air,
}

impl Nesting<'_> {
    /// For each shell, whether it is an open one that is a partition: its faces enter a closed solid, nowhere leave
    /// it, and end on its surface. The caps of one that parts the wall of a pipe would close the bore.
    pub fn partitions(&self, kinds: &[Kind]) -> Result<Vec<bool>> {
        let (mut is_candidate, mut poll) = (self.shells.are_open()?, CancelPoll::new(self.job));
        is_candidate.iter_mut().zip(kinds).for_each(|(is_open, kind)| *is_open &= *kind == Kind::Solid);
        // The space between two copies of a face is no bore.
        let owner = |shell: usize| match kinds[shell] {
            Kind::CavityOf(solid) if !self.shells.measures[shell].is_thin() => solid as usize,
            _ => shell,
        };
        // One with a bore is an uncapped pipe.
        for bore in self.shells.caps.iter().map(|cap| cap.shell as usize).filter(|&it| owner(it) != it) {
            is_candidate[owner(bore)] = false;
        }
        let others = (0..kinds.len()).map(|at| if is_candidate[owner(at)] { Kind::Copy } else { kinds[at] });
        let others = memory::collect(others)?;
        for cap in &self.shells.caps {
            for &vertex in &cap.outline {
                let is_candidate = &mut is_candidate[cap.shell as usize];
                *is_candidate = *is_candidate
                    && self.place_of(self.faces.point(vertex), 0.0, &others, &mut poll)? == Place::Surface;
            }
        }
        let mut enters = memory::filled(false, kinds.len())?;
        for &(shell, corners, _, is_given) in &self.triangles {
            let solid = owner(shell as usize);
            if is_given && is_candidate[solid] {
                let facet = Facet::new(Triangle(corners.map(|at| self.faces.point(at))));
                let is_buried = self.place_of(facet.centroid(), 0.0, &others, &mut poll)? == Place::Material;
                enters[solid] |= is_buried;
                // A cavity in that material is its own.
                is_candidate[solid] = match solid == shell as usize {
                    true => is_buried || self.contains_facet(&facet, 0.0, &others, &mut poll)?,
                    false => !is_buried,
                };
            }
        }
        memory::collect(
            is_candidate.into_iter().zip(enters).map(|(is_candidate, enters)| is_candidate && enters),
        )
    }

    /// Whether a sheet is a partition: all in the material, or on its surface.
    pub fn contains_sheet(&self, sheet: &[u32], kinds: &[Kind], vertex_error: &[f64]) -> Result<bool> {
        let mut poll = CancelPoll::new(self.job);
        for &face in sheet {
            let margin = self.faces.corners[face as usize]
                .iter()
                .fold(0f64, |most, &at| most.max(vertex_error[at as usize]));
            if !self.contains_facet(&Facet::new(self.faces.triangle(face)), margin, kinds, &mut poll)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn contains_facet(
        &self,
        facet: &Facet,
        margin: f64,
        kinds: &[Kind],
        poll: &mut CancelPoll,
    ) -> Result<bool> {
        // A partition may end in a crack, just outside the faces that it meets.
        let centroid = facet.centroid();
        for point in
            facet.corners.map(|corner| corner.lerp(centroid, 1.0 / 16.0)).into_iter().chain([centroid])
        {
            if self.place_of(point, margin, kinds, poll)? == Place::Air {
                return Ok(false);
            }
        }
        // It may span a hole between those points, as a lid does over a bore.
        for shell in self.around(&Bounds::around([centroid]), margin, poll)? {
            let reach = self.shells.measures[shell as usize].reach() + margin;
            for point in self.index(shell)?.probes(facet, FAR_PROBE, reach, poll)? {
                if self.place_of(point, margin, kinds, poll)? == Place::Air {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn place_of(&self, point: DVec3, margin: f64, kinds: &[Kind], poll: &mut CancelPoll) -> Result<Place> {
        let mut enclosing = Vec::new();
        let around = self.around(&Bounds::around([point]), margin, poll)?;
        for shell in around.into_iter().filter(|&shell| kinds[shell as usize] != Kind::Copy) {
            let index = self.index(shell)?;
            if index.touches(point, self.shells.measures[shell as usize].reach() + margin, poll)? {
                return Ok(Place::Surface);
            } else if index.encloses(point, poll)? {
                enclosing.try_push(shell)?;
            }
        }
        let is_hollow =
            |solid: u32| enclosing.iter().any(|&shell| kinds[shell as usize] == Kind::CavityOf(solid));
        let is_held =
            enclosing.iter().any(|&shell| kinds[shell as usize] == Kind::Solid && !is_hollow(shell));
        Ok(if is_held { Place::Material } else { Place::Air })
    }
}
