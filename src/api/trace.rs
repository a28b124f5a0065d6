//! Shares a batch of rays among threads, and traces it in beams where its rays form rows, and otherwise in streams.

use super::batch::CHUNK;
use super::hit::{Answer, Hit};
use super::repeated::RepeatedRuns;
use super::target::Query;
use crate::bvh::{Beam, RayMask};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::query::ray::{
    BeamTracer, Cast, HitRow, Outcome, PacketTracer, RaySource, Rays, Rows, TILE_HEIGHT, Tile, TileTracer,
    Tracer, clip_beam, may_hit_cuts,
};
use crate::simd::{Out, Upcoming, prefetch_items, with_widest_simd};
use crate::split::Split;
use parking_lot::Mutex;
use std::ops::Range;

/// The rays of a batch, and who hears of the bad ones.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) source: RaySource<'a>,
    pub(super) note_fault: &'a (dyn Fn(usize, &'static str) + Sync),
}

/// Where the outcomes of rays go. If an entry is set twice, the second holds.
pub(super) trait HitSink: Split + Sized {
    fn set(&mut self, index: usize, outcome: Outcome);
    /// Sets the entries from `at` on. With the rays comes the index of the row's first.
    fn set_row(&mut self, at: usize, row: HitRow, rays: (&RaySource, usize)) {
        set_each(self, at, row, rays);
    }
    /// Starts loading the room for some entries.
    fn prefetch(&self, _entries: Range<usize>) {}
    /// Its memory, for prefetching.
    fn upcoming(&self) -> Upcoming {
        Upcoming::NONE
    }
}

/// `HitSink::set_row`, by describing each hit in full.
pub(super) fn set_each(out: &mut impl HitSink, at: usize, mut row: HitRow, rays: (&RaySource, usize)) {
    row.describe(
        rays,
        #[inline(always)]
        |x, hit| out.set(at + x, Outcome::Closest(hit)),
    );
}

impl HitSink for &mut [Out<Hit>] {
    #[inline(always)]
    fn set(&mut self, index: usize, outcome: Outcome) {
        self[index].set(Hit::of(outcome));
    }

    fn prefetch(&self, entries: Range<usize>) {
        prefetch_items(self, entries);
    }

    #[inline(always)]
    fn upcoming(&self) -> Upcoming {
        Upcoming::of(self)
    }
}

impl HitSink for &mut [Out<Answer>] {
    #[inline(always)]
    fn set(&mut self, index: usize, outcome: Outcome) {
        self[index].set(match outcome {
            Outcome::Closest(hit) => hit.is_some().into(),
            Outcome::Any(has_hit) => has_hit.into(),
            Outcome::Bad(_) => Answer::Invalid,
        });
    }

    fn upcoming(&self) -> Upcoming {
        Upcoming::of(self)
    }
}

impl Query<'_> {
    pub(super) fn first_hits(&self, batch: Batch, out: impl HitSink, job: &Job) -> Result<()> {
        let tracer = BatchTracer::<true>::new(self, batch, out.count());
        tracer.trace(out, job, |start, tile, beams: &mut BeamTracer, _, out| {
            with_widest_simd!(self.kernel, |_simd| tile.each_row(
                self.kernel,
                beams,
                #[inline(always)]
                |first, row| {
                    // For the next tile, since the CPU does not follow so many rows at once.
                    let next = first - start + row.t.len();
                    out.prefetch(next..next + row.t.len());
                    out.set_row(first - start, row, (&batch.source, first));
                }
            ));
        })
    }

    pub(super) fn any_hits(&self, batch: Batch, out: &mut [Out<Answer>], job: &Job) -> Result<()> {
        let tracer = BatchTracer::<false>::new(self, batch, out.len());
        if !tracer.hits_cuts
            && let Some(runs) = RepeatedRuns::of(batch.source)?
        {
            return runs.any_hits(self, out, job, |start, places, out, job| {
                tracer.in_streams(start, Some(places), out, job)
            });
        }
        tracer.trace(out, job, |start, tile, _: &mut PacketTracer, open, out| {
            tile.each_of(open, |index, is_open| out[index - start].set(Answer::from(!is_open)));
        })
    }
}

/// Its methods take a piece of the output, with the index at which that starts. A *place* is an index in the piece.
struct BatchTracer<'q, const CLOSEST: bool> {
    query: &'q Query<'q>,
    batch: Batch<'q>,
    hits_cuts: bool,
    streams: Tracer<'q, CLOSEST>,
}

impl<'q, const CLOSEST: bool> BatchTracer<'q, CLOSEST> {
    fn new(query: &'q Query, batch: Batch<'q>, count: usize) -> Self {
        let (view, cull) = (query.view(0), query.cull);
        Self { query, batch, hits_cuts: view.hits_cuts(cull), streams: Tracer::new(&view, cull, count) }
    }

    /// Traces the rays at some places, or at all.
    fn in_streams(
        &self,
        start: usize,
        picked: Option<&[usize]>,
        out: &mut impl HitSink,
        job: &Job,
    ) -> Result<()> {
        let (filter, count) =
            (|place| self.query.filter(start + place), picked.map_or(out.count(), <[_]>::len));
        let filters = (!self.query.sees_everything()).then_some(&filter as _);
        self.streams.trace(
            &Rays { source: self.batch.source, start, count, picked, filters, output: out.upcoming() },
            job,
            #[inline(always)]
            |place, outcome| {
                if let Outcome::Bad(fault) = outcome {
                    (self.batch.note_fault)(start + place, fault);
                }
                out.set(place, outcome);
            },
        )
    }

    /// A hit on a cut replaces whatever a ray has found.
    fn try_cuts(
        &self,
        start: usize,
        places: impl Iterator<Item = usize>,
        out: &mut impl HitSink,
        job: &Job,
    ) -> Result<()> {
        for place in places.take_while(|_| self.hits_cuts) {
            let cast = Cast { ray: self.batch.source.ray(start + place), cull: self.query.cull };
            if cast.ray.fault().is_none()
                && let Some(hit) = self.query.view(start + place).cut_hit(&cast, job)?
            {
                out.set(place, Outcome::Closest(Some(hit)));
            }
        }
        Ok(())
    }

    /// `report` hears of each tile that a beam has answered.
    fn trace<S: HitSink, T: TileTracer<'q>>(
        &self,
        mut out: S,
        job: &Job,
        report: impl Fn(usize, Tile, &mut T, &RayMask, &mut S) + Sync,
    ) -> Result<()> {
        let (&Self { query, hits_cuts, .. }, count) = (self, out.count());
        let Some(rows) = Rows::of(self.batch.source, count) else {
            return job.fill_split(out, CHUNK, |start, mut out, job| {
                self.in_streams(start, None, &mut out, job)?;
                self.try_cuts(start, 0..out.count(), &mut out, job)
            });
        };
        let (band, spare) = (rows.width * TILE_HEIGHT, Mutex::new(Vec::new()));
        let bands = (0..count).step_by(band).map(|start| (start, out.split_front(band.min(count - start))));
        job.each(bands, |(start, mut out), job| {
            let new = || Ok((T::new(query.cull)?, Beam::new()?, memory::with_capacity(2 * CHUNK)?));
            let worker = spare.lock().pop();
            let (mut beams, mut beam, mut left) = worker.map_or_else::<Result<_>, _, _>(new, Ok)?;
            let height = out.count() / rows.width;
            let mut near_cuts = Vec::new();
            for tile in rows.tiles(start, height) {
                let (mut rays, view) = (tile.rays(), query.shared_view(tile.indices()));
                let is_tried = view.is_some() && beams.is_worth_trying(&rays);
                let aimed =
                    view.filter(|_| (is_tried || hits_cuts) && rows.aim(query.kernel, tile, &mut beam));
                if let Some(clip) = query.clip.filter(|_| aimed.is_some() && beam.ray(0).is_plainly_good()) {
                    clip_beam(query.kernel, clip, &mut beam);
                }
                if hits_cuts {
                    let near = aimed.map_or(Ok(rays), |view| may_hit_cuts(&view, &beam, job))?;
                    if near.iter().any(|&rays| rays != 0) {
                        near_cuts.make_room(tile.len())?;
                        tile.each_of(&near, |index, is_near| {
                            near_cuts.extend(is_near.then_some(index - start))
                        });
                    }
                }
                if is_tried && aimed.is_some_and(|view| beams.trace(&view, &beam, &mut rays)) {
                    report(start, tile, &mut beams, &rays, &mut out);
                } else {
                    left.extend(tile.indices().map(|index| index - start));
                }
                if left.len() >= CHUNK {
                    self.in_streams(start, Some(&left), &mut out, job)?;
                    left.clear();
                }
                job.advance(tile.len())?;
            }
            let rest = height * rows.width..out.count();
            rest.clone().try_for_each(|place| left.try_push(place))?;
            self.in_streams(start, Some(&left), &mut out, job)?;
            left.clear();
            self.try_cuts(start, near_cuts.into_iter().chain(rest.clone()), &mut out, job)?;
            spare.lock().try_push((beams, beam, left))?;
            job.advance(rest.len())
        })
    }
}
