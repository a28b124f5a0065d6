//! Leads a wave of rays through a target's trees together. The answers are those of a search for each.

use super::hunt::{Hunt, Pursuit};
use crate::bvh::{BoxTree, Course, LocalRay, Room, STREAM_SIZE, Slots, Wave};
use crate::error::Result;
use crate::memory::Boxed;
use crate::query::Target;
use crate::scene::{Blas, Cluster, Layout};
use crate::simd::with_widest_simd;

/// Up to this many clusters, it is quicker to aim all rays at each than to walk the top tree.
const FEW_CLUSTERS: usize = 4;

/// Room for a wave at each level of a scene. It is large, and serves many waves.
pub struct Volley<'a, const FIRST: bool> {
    clusters: BoxWave<'a>,
    members: BoxWave<'a>,
    pub hunt: Hunt<'a, FIRST>,
}

/// Made on first use, since most scenes are a few flat clusters.
type BoxWave<'a> = Option<Boxed<Wave<'a>>>;

/// A ray's boxes, if they have a tree, and how many there are.
type Boxes<'a> = (Option<&'a BoxTree>, usize);

/// Takes the rays that have each reached a box, and that box's number by slot.
type Visit<'v, F> = dyn FnMut(&mut F, &Slots, &[usize; STREAM_SIZE]) -> Result<()> + 'v;

/// One wave's way through a scene.
struct Flight<'f, 'q, 'a, const FIRST: bool> {
    pursuit: Pursuit<'f, 'q, 'a>,
    hunt: &'f mut Hunt<'a, FIRST>,
}

impl<'a, const FIRST: bool> Volley<'a, FIRST> {
    pub fn new() -> Result<Self> {
        Ok(Self { clusters: None, members: None, hunt: Hunt::new()? })
    }

    /// Traces the rays that the hunt was loaded with.
    pub fn run<'f>(&'f mut self, target: Target<'a>, mut pursuit: Pursuit<'f, '_, 'a>) -> Result<()> {
        match target {
            Target::Mesh(shape, tree) => self.hunt.all_in(Blas::of_mesh(shape, tree), &mut pursuit)?,
            Target::Scene(state) => {
                Flight { pursuit, hunt: &mut self.hunt }.scene(
                    state.layout(),
                    &mut self.clusters,
                    &mut self.members,
                )?;
            }
        }
        Ok(())
    }
}

impl<'a, const FIRST: bool> Flight<'_, '_, 'a, FIRST> {
    fn scene(
        &mut self,
        layout: &'a Layout,
        clusters: &mut BoxWave<'a>,
        members: &mut BoxWave<'a>,
    ) -> Result<()> {
        let count = self.hunt.standings.count();
        let everyone = || Slots::of(0..count, |_| true);
        let Some(top) = layout.top.as_ref().filter(|_| layout.clusters.len() > FEW_CLUSTERS) else {
            for cluster in &layout.clusters {
                match cluster.blas() {
                    Some(blas) => self.hunt.all_in(blas, &mut self.pursuit)?,
                    None => self.members(members, &everyone(), &|_| cluster)?,
                }
            }
            return Ok(());
        };
        self.boxes(clusters, &everyone(), &|_| (Some(top), 0), &mut |flight, slots, numbers| {
            let cluster_of = |slot: usize| &*layout.clusters[numbers[slot]];
            flight.hunt.each_in(slots, |slot| cluster_of(slot).blas(), &mut flight.pursuit)?;
            let placed = Slots::of(slots.iter(), |slot| cluster_of(slot).blas().is_none());
            flight.members(members, &placed, &cluster_of)
        })
    }

    fn members(
        &mut self,
        wave: &mut BoxWave<'a>,
        slots: &Slots,
        cluster_of: &dyn Fn(usize) -> &'a Cluster,
    ) -> Result<()> {
        let boxes_of = |slot| (cluster_of(slot).boxes.as_deref(), cluster_of(slot).roster.len());
        self.boxes(wave, slots, &boxes_of, &mut |flight, slots, numbers| {
            let filters = flight.pursuit.filters;
            let patch_of = |slot: usize| {
                let member = cluster_of(slot).roster.get(numbers[slot])?;
                member.blas().filter(|_| filters.is_none_or(|of| of(slot).admits(&member.instance.placement)))
            };
            flight.hunt.each_in(slots, patch_of, &mut flight.pursuit)
        })
    }

    /// Each ray visits those of its boxes that it meets, or all if they have no tree.
    fn boxes(
        &mut self,
        wave: &mut BoxWave<'a>,
        slots: &Slots,
        boxes_of: &dyn Fn(usize) -> Boxes<'a>,
        visit: &mut Visit<Self>,
    ) -> Result<()> {
        let mut trees = [None; STREAM_SIZE];
        let unsorted = Slots::of(slots.iter(), |slot| {
            trees[slot] = boxes_of(slot).0;
            trees[slot].is_none()
        });
        for number in 0..unsorted.iter().map(|slot| boxes_of(slot).1).max().unwrap_or(0) {
            visit(
                self,
                &Slots::of(unsorted.iter(), |slot| number < boxes_of(slot).1),
                &[number; STREAM_SIZE],
            )?;
        }
        if unsorted.len() == slots.len() {
            return Ok(());
        }
        let wave = match wave {
            Some(wave) => wave,
            None => wave.insert(Boxed::copy_of(Wave::IDLE)?),
        };
        self.launch(wave, slots, &trees);
        let mut numbers = [0; STREAM_SIZE];
        let mut resumes = false;
        while self.descend(wave, &trees, resumes) {
            let arrived = Slots::of(
                wave.arrivals().map(|(slot, number)| {
                    numbers[slot] = number;
                    slot
                }),
                |_| true,
            );
            visit(self, &arrived, &numbers)?;
            resumes = true;
        }
        self.hunt.wave.lost.iter_mut().zip(wave.lost).for_each(|(ours, theirs)| *ours |= theirs);
        Ok(())
    }

    fn launch(&self, wave: &mut Wave<'a>, slots: &Slots, trees: &[Option<&'a BoxTree>; STREAM_SIZE]) {
        let (rays, count) = (&self.hunt.standings.rays, self.hunt.standings.count());
        let shared = trees[0].filter(|&first| {
            trees[..count].iter().all(|tree| tree.is_some_and(|tree| std::ptr::eq(tree, first)))
        });
        wave.lost.fill(false);
        with_widest_simd!(self.pursuit.kernel, |simd| {
            if let Some(BoxTree { frame, tree }) = shared {
                wave.aim(simd, 0..count, rays, (frame, tree));
            }
            for slot in slots.iter() {
                let Some(BoxTree { frame, tree }) = trees[slot] else { continue };
                if shared.is_none() {
                    wave.aim(simd, slot..slot + 1, rays, (frame, tree));
                }
                if wave.meets_tree(slot) {
                    wave.launch(slot, tree, &[]);
                }
            }
        });
    }

    /// Takes every ray to its next box, and says whether any has one. Those at a box have visited it if `resumes`.
    fn descend(
        &self,
        wave: &mut Wave<'a>,
        trees: &[Option<&'a BoxTree>; STREAM_SIZE],
        resumes: bool,
    ) -> bool {
        with_widest_simd!(self.pursuit.kernel, |simd| {
            let room = &mut Room::new(simd);
            if resumes {
                wave.step_boxes::<_, FIRST>(
                    simd,
                    room,
                    #[inline(always)]
                    |slot| {
                        let ray = self.hunt.standings.rays.get(slot);
                        let seen =
                            trees[slot].and_then(|boxes| LocalRay::new(&Course::new(&ray), &boxes.frame));
                        seen.map_or(f32::NEG_INFINITY, |(_, timing)| timing.place_after(ray.t_max))
                    },
                );
            }
            while wave.is_at_nodes() {
                wave.step_nodes::<_, FIRST>(simd, room);
            }
        });
        !wave.is_done()
    }
}
