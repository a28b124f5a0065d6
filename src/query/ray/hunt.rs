//! A wave's rays, what each has found so far, and their way through trees of triangles.

use super::docket::{Docket, PIERCED, Report};
use super::standings::Standings;
use super::{AnyHit, Cast, Cull};
use crate::bvh::{Packet, Piles, Room, Slots, Wave};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::Boxed;
use crate::query::QueryFilter;
use crate::scene::{Blas, Owners};
use crate::simd::{Kernel, LANES, Lanes, SetLanes, Simd, with_widest_simd};
use std::hint::{cold_path, select_unpredictable};

/// The limit of a ray that need go no farther.
const DONE: f32 = f32::NEG_INFINITY;

/// What holds for a whole wave.
pub struct Pursuit<'p, 'q, 'a> {
    pub kernel: Kernel,
    /// What each slot's ray sees, unless all see everything.
    pub filters: Option<&'p dyn Fn(usize) -> QueryFilter<'q>>,
    pub report: Report<'p, 'a>,
    pub job: &'p Job<'p>,
}

/// With `FIRST` it finds first hits, and without it any hit.
pub struct Hunt<'a, const FIRST: bool> {
    pub standings: Boxed<Standings<'a>>,
    pub wave: Boxed<Wave<'a>>,
    /// The triangles that f32 could not rule out. They wait, since a nearer one may spare them the f64 work.
    suspects: Boxed<Piles<16>>,
    docket: Boxed<Docket<'a>>,
}

impl<'a, const FIRST: bool> Hunt<'a, FIRST> {
    pub fn new() -> Result<Self> {
        Ok(Self {
            standings: Boxed::copy_of(Standings::BLANK)?,
            wave: Boxed::copy_of(Wave::IDLE)?,
            suspects: Boxed::copy_of(&Piles::EMPTY)?,
            docket: Boxed::copy_of(Docket::EMPTY)?,
        })
    }

    /// The rays that must be traced again, alone.
    #[inline(always)]
    pub fn lost(&self) -> Slots {
        let lost = &self.wave.lost[..self.standings.count()];
        let is_any_lost = lost.iter().fold(false, |any, &lost| any | lost);
        Slots::of(0..if is_any_lost { lost.len() } else { 0 }, |slot| lost[slot])
    }

    /// Takes all rays through one tree.
    pub fn all_in(&mut self, blas: Blas<'a>, pursuit: &mut Pursuit<'_, '_, 'a>) -> Result<()> {
        let (standings, wave, suspects) = (&mut *self.standings, &mut *self.wave, &mut *self.suspects);
        let launched = with_widest_simd!(pursuit.kernel, |simd| {
            wave.aim(simd, 0..standings.count(), &standings.rays, (blas.frame, &blas.tree.tree));
            let meeting = Slots::of(0..standings.count(), |slot| wave.meets_tree(slot));
            for slot in meeting.iter() {
                launch(slot, blas, standings, wave, suspects);
            }
            meeting
        });
        self.finish(&launched, blas.owners.all_living(), pursuit)
    }

    /// Takes each of the rays through a tree of its own, if it has one.
    #[inline(always)]
    pub fn each_in(
        &mut self,
        slots: &Slots,
        patch_of: impl Fn(usize) -> Option<Blas<'a>>,
        pursuit: &mut Pursuit<'_, '_, 'a>,
    ) -> Result<()> {
        let (standings, wave, suspects) = (&mut *self.standings, &mut *self.wave, &mut *self.suspects);
        let mut all_living = true;
        let launched = with_widest_simd!(pursuit.kernel, |simd| Slots::of(
            slots.iter(),
            #[inline(always)]
            |slot| {
                let Some(blas) = patch_of(slot) else { return false };
                wave.aim(simd, slot..slot + 1, &standings.rays, (blas.frame, &blas.tree.tree));
                if wave.meets_tree(slot) {
                    launch(slot, blas, standings, wave, suspects);
                    all_living &= blas.owners.all_living();
                }
                wave.meets_tree(slot)
            }
        ));
        self.finish(&launched, all_living, pursuit)
    }

    /// Takes the launched rays through their trees, and judges what they meet.
    fn finish(
        &mut self,
        launched: &Slots,
        all_living: bool,
        pursuit: &mut Pursuit<'_, '_, 'a>,
    ) -> Result<()> {
        if launched.len() == 0 {
            return pursuit.job.poll();
        }
        let sees_all = all_living && pursuit.filters.is_none();
        with_widest_simd!(pursuit.kernel, |simd| self.gather(simd, sees_all, pursuit))?;
        if FIRST {
            with_widest_simd!(pursuit.kernel, |simd| self.judge_nearest(simd, launched, pursuit));
        } else {
            with_widest_simd!(pursuit.kernel, |simd| self.judge_unproved(simd, launched));
        }
        pursuit.job.poll()
    }

    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, sees_all: bool, pursuit: &Pursuit) -> Result<()> {
        let (owners, room) = (&self.standings.owners, &mut Room::new(simd));
        let (wave, suspects) = (&mut *self.wave, &mut *self.suspects);
        let mut poll = CancelPoll::new(pursuit.job);
        while !wave.is_done() {
            poll.step()?;
            wave.step_nodes::<S, FIRST>(simd, room);
            wave.step_packets::<S, FIRST>(
                simd,
                room,
                #[inline(always)]
                |slot, packet, mut found, limit| {
                    let limits = simd.splat(limit);
                    if !sees_all {
                        let admission = pursuit.filters.map(|of| of(slot));
                        found.keep(
                            simd,
                            admitted(packet, found.earliest.at_most(limits), owners[slot], admission),
                        );
                    }
                    let (maybe, doubts) = (found.earliest.at_most(limits), found.doubt.to_bits());
                    let tags = std::array::from_fn(|lane| packet.id(lane) | doubts[lane] & PIERCED);
                    let entries = simd.keep(maybe, [found.earliest.to_bits(), tags]);
                    if suspects.push(slot, entries, maybe.count_ones()).is_none() {
                        cold_path();
                        DONE
                    } else if FIRST {
                        found.proved_by.min(limits).least()
                    } else {
                        let is_proved = found.proved_by.at_most(limits) != 0;
                        f32::from_bits(select_unpredictable(is_proved, DONE.to_bits(), limit.to_bits()))
                    }
                },
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn judge_nearest<S: Simd>(&mut self, simd: S, launched: &Slots, pursuit: &mut Pursuit<'_, '_, 'a>) {
        let (wave, suspects, docket) = (&mut *self.wave, &*self.suspects, &mut *self.docket);
        for slot in launched.iter() {
            wave.lost[slot] |= suspects.len(slot) > LANES;
            docket.add(slot, suspects.within(simd, slot, wave.limit(slot)));
            if docket.is_full() {
                docket.hear(pursuit.kernel, &mut self.standings, pursuit.report);
            }
        }
        docket.hear(pursuit.kernel, &mut self.standings, pursuit.report);
    }

    #[inline(always)]
    fn judge_unproved<S: Simd>(&mut self, simd: S, launched: &Slots) {
        let (standings, wave, suspects) = (&mut *self.standings, &mut *self.wave, &*self.suspects);
        let doubtful = Slots::of(launched.iter(), |slot| {
            wave.lost[slot] |= suspects.len(slot) > LANES;
            standings.end_if(slot, wave.limit(slot) == DONE);
            (wave.limit(slot) != DONE) & (suspects.len(slot) > 0)
        });
        for slot in doubtful.iter() {
            let (cast, mut any) =
                (Cast { ray: standings.rays.get(slot), cull: Cull::None }, AnyHit::default());
            let (count, tags) = suspects.within(simd, slot, f32::INFINITY);
            for &tag in &tags[..count] {
                if let Some((body, triangle)) = standings.resolve(slot, tag & !PIERCED) {
                    cast.judge(body, triangle, tag & PIERCED != 0, &mut any);
                }
            }
            standings.end_if(slot, any.found);
        }
    }
}

#[inline(always)]
fn launch<'a>(
    slot: usize,
    blas: Blas<'a>,
    standings: &mut Standings<'a>,
    wave: &mut Wave<'a>,
    suspects: &mut Piles<16>,
) {
    standings.owners[slot] = Some(blas.owners);
    suspects.cut(slot, 0);
    wave.launch(slot, &blas.tree.tree, blas.tree.packets());
}

/// Those of `lanes` whose instance is alive and passes the filter.
#[inline(never)]
fn admitted(packet: &Packet, lanes: u32, owners: Option<Owners>, admission: Option<QueryFilter>) -> u32 {
    let is_seen = |&lane: &usize| {
        let found = owners.and_then(|owners| owners.resolve(packet.id(lane)));
        found.is_some_and(|(body, _)| admission.is_none_or(|admission| admission.admits(body.placement)))
    };
    SetLanes(lanes).filter(is_seen).fold(0, |seen, lane| seen | 1 << lane)
}
