//! Of two meshes that are back to back, a shell may have closed with the one that faces against it, and left the other
//! as an open shell. Both are then turned over, which is as if they had changed places.

use super::state::Analysis;
use crate::error::Result;
use crate::exact::two_to;
use crate::memory::{self, TryPush};
use crate::topology::doubles::Doubles;
use crate::topology::faces::Measures;
use crate::topology::faceting::Cover;
use crate::topology::nesting::Nesting;
use crate::topology::shell::Role;
use crate::union_find::UnionFind;

/// The ends of a long pipe may be all that votes. Under this fraction of its area, they are rounding.
const LEAST_VOTE: f64 = two_to(-24);

#[derive(Default)]
pub struct Exchange {
    /// The faces to turn over: those of open shells, and those that they lie on.
    faces: Vec<u32>,
    backed: Vec<u32>,
    /// Shells, each with its new vote.
    pub votes: Vec<(u32, f64)>,
}

impl Analysis<'_> {
    pub(super) fn exchange_sides(&mut self, Exchange { mut faces, backed, votes }: Exchange) -> Result<()> {
        backed.iter().try_for_each(|&face| faces.try_push(face))?;
        self.job.sort_by(&mut faces, Ord::cmp)?;
        faces.dedup();
        self.shells
            .borrowed
            .iter_mut()
            .for_each(|(_, face, faces_in)| *faces_in ^= faces.binary_search(face).is_ok());
        for face in faces {
            let Some((shell, faces_in)) = self.shells.roles[face as usize].shell() else { continue };
            self.shells.roles[face as usize] = Role::of_shell(shell, !faces_in);
            self.corners_mut()?[face as usize].swap(1, 2);
        }
        // Turned over, they might no longer seem to have a back.
        backed.into_iter().try_for_each(|face| self.two_sided.try_push(face))?;
        self.job.sort_by(&mut self.two_sided, Ord::cmp)?;
        votes.into_iter().for_each(|(shell, vote)| self.shells.measures[shell as usize].vote = vote);
        Ok(())
    }

    /// The vote of the faces that have no back. A smooth patch that mostly has one gives none: cracks may hide the
    /// backs of the rest.
    fn vote_of_unbacked(
        &self,
        covers: impl Iterator<Item = (u32, Cover)>,
        smooth: &mut UnionFind,
    ) -> Result<f64> {
        let mut by_patch = memory::collect(covers.map(|(face, cover)| (smooth.root(face), face, cover)))?;
        self.job.sort_by_key(&mut by_patch, |it| (it.0, it.1))?;
        let mut vote = 0.0;
        for patch in by_patch.chunk_by(|a, b| a.0 == b.0) {
            let (mut own, mut surplus) = (0.0, 0.0);
            for &(_, face, cover) in patch {
                own += if cover == Cover::Back { 0.0 } else { self.vote_of(face) };
                surplus += self.vote_of(face).abs() * if cover == Cover::Back { -1.0 } else { 1.0 };
            }
            vote += if surplus > 0.0 { own } else { 0.0 };
        }
        Ok(vote)
    }

    pub(super) fn find_exchange(&self, doubles: &Doubles) -> Result<Exchange> {
        let (shells, job, mut found) = (&self.shells, self.job, Exchange::default());
        let mut ways = memory::filled([false; 2], shells.measures.len())?;
        for (shell, faces_in) in shells.roles.iter().filter_map(|role| role.shell()) {
            ways[shell as usize][usize::from(faces_in)] = true;
        }
        let is_in_doubt = |shell: usize| ways[shell] == [true; 2];
        if shells.doubles.is_empty() && !(0..ways.len()).any(is_in_doubt) {
            return Ok(found);
        }
        let by_shell = doubles.of_open_shells(shells, &memory::filled(false, ways.len())?, is_in_doubt)?;
        let mut lying = memory::copied(&by_shell)?;
        job.sort_by_key(&mut lying, |it| (it.original, it.shell))?;
        lying.dedup_by_key(|it| (it.original, it.shell));
        if lying.is_empty() {
            return Ok(found);
        }
        let all = doubles.as_given(self.given_faces(), &self.two_sided)?;
        let is_original = |face: &u32| {
            self.shell_of(*face)
                .is_some_and(|shell| lying.binary_search_by_key(&shell, |it| it.original).is_ok())
        };
        let mut smooth = self.join_alike(&job.collect(self.given_faces().filter(is_original))?)?;
        let (mut facings, mut originals) =
            (memory::collect(shells.measures.iter().map(Measures::facing))?, Vec::new());
        for on_one in lying.chunk_by(|a, b| a.original == b.original) {
            let original = on_one[0].original;
            let covers =
                doubles.covers(original as usize, &all, |face| self.shell_of(face) != Some(original))?;
            // One that faces as another shell does there is a flipped face of their joint.
            let is_of_another = |face| self.shell_of(face).is_some_and(|shell| shell != original);
            let at_joints = doubles.covers(original as usize, &all, is_of_another)?;
            let unflipped = covers.iter().zip(at_joints).filter(|it| it.1.1 != Cover::Alike).map(|it| *it.0);
            let vote = self.vote_of_unbacked(unflipped, &mut smooth)?;
            let has_vote = vote.abs() > shells.measures[original as usize].area * LEAST_VOTE;
            facings[original as usize] = if has_vote { vote.signum() as i8 } else { 0 };
            originals.try_push((original, on_one, covers))?;
        }
        let nesting = Nesting::new(self.faces(), shells, job)?;
        for (original, on_one, covers) in originals {
            // Its ends may be all that votes, and one may be flipped. Layers that end together face one way.
            let backed = covers
                .iter()
                .filter(|it| it.1 == Cover::Back)
                .map(|it| Measures::of(self.faces().triangle(it.0)).area);
            let area = shells.measures[original as usize].area;
            let outermost = match backed.sum::<f64>() > area / 2.0 {
                true => nesting.outermost_layer(original, &by_shell)?,
                false => None,
            };
            let facing = f64::from(facings[outermost.unwrap_or(original) as usize]);
            // Without a facing, it is turned as if it faced outwards, so that what is left over faces into it.
            let vote = if facing < 0.0 { -1.0 } else { 1.0 };
            let whole = doubles.as_given(doubles.faces_of(original), &[])?;
            let is_against = |&face: &u32| self.vote_of(face) * vote < 0.0;
            for shell in on_one.iter().map(|it| it.shell) {
                let own = &shells.measures[shell as usize];
                if let Ok(at) = shells.doubles.binary_search_by_key(&shell, |pair| pair[0]) {
                    // `take_backs` has turned it to face as if its original faced outwards.
                    if shells.doubles[at][1] == original {
                        found.votes.try_push((shell, own.vote * vote))?;
                    }
                    continue;
                }
                let back = doubles.as_given(doubles.faces_of(shell), &[])?;
                let mut under = doubles.backed_by(&back, original as usize, |_| true)?;
                self.job.sort_by(&mut under, Ord::cmp)?;
                let nearest = doubles.nearest(&back, &whole)?.into_iter().map(|[_, face]| face);
                let nearest = nearest.filter(|face| under.binary_search(face).is_ok());
                if nearest.map(|face| self.vote_of(face)).sum::<f64>() * vote < 0.0 {
                    doubles.faces_of(shell).try_for_each(|face| found.faces.try_push(face))?;
                    found.votes.try_push((shell, -own.vote))?;
                }
            }
            let backed = covers.into_iter().filter(|it| it.1 == Cover::Back).map(|it| it.0);
            backed.filter(is_against).try_for_each(|face| found.backed.try_push(face))?;
            found.votes.try_push((original, area * facing))?;
        }
        Ok(found)
    }
}
