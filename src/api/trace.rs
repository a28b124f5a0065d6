//! Shares a batch of rays among threads, and traces it in beams where its rays form rows, and otherwise in streams.

use super::batch::CHUNK;
use super::hit::{Answer, Hit};
use super::repeated::RepeatedRuns;
use super::target::Query;
use crate::bvh::{Beam, RayMask};
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush, Unaligned};
use crate::mesh::Body;
use crate::query::ray::{
    self, BeamTracer, Cast, HitRow, PacketTracer, RaySource, Rows, TILE_HEIGHT, Tile, TileTracer, Tracer,
    clip_beam, may_hit_cuts,
};
use crate::query::{self, QueryFilter};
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

/// Where first hits go. If an entry is set twice, the second holds.
pub(super) trait HitSink: Split + Sized {
    fn set(&mut self, index: usize, hit: Option<query::Hit<Body>>);
    fn set_invalid(&mut self, index: usize);
    /// Sets the entries from `at` on. With the rays comes the index of the row's first.
    fn set_row(&mut self, at: usize, row: HitRow, rays: (&RaySource, usize)) {
        set_each(self, at, row, rays);
    }
    /// Starts loading the room for some entries.
    fn prefetch(&self, _entries: Range<usize>) {}
    /// Its memory and the size of an entry, for prefetching.
    fn upcoming(&self) -> (Upcoming, usize) {
        (Upcoming::NONE, 0)
    }
}

/// `HitSink::set_row`, by describing each hit in full.
pub(super) fn set_each(out: &mut impl HitSink, at: usize, mut row: HitRow, rays: (&RaySource, usize)) {
    row.describe(
        rays,
        #[inline(always)]
        |x, hit| out.set(at + x, hit),
    );
}

impl HitSink for &mut [Out<Hit>] {
    #[inline(always)]
    fn set(&mut self, index: usize, hit: Option<query::Hit<Body>>) {
        self[index].set(Hit::new(hit));
    }

    #[inline(always)]
    fn set_invalid(&mut self, index: usize) {
        self[index].set(Hit::invalid());
    }

    fn prefetch(&self, entries: Range<usize>) {
        prefetch_items(self, entries);
    }

    #[inline(always)]
    fn upcoming(&self) -> (Upcoming, usize) {
        (Upcoming::of(self), size_of::<Hit>())
    }
}

impl Query<'_> {
    pub(super) fn first_hits<S: HitSink>(&self, batch: Batch, out: S, job: &Job) -> Result<()> {
        let tracer = Tracer::new(&self.view(0), self.cull, out.count());
        let apart = |start, picked: Option<&[usize]>, out: &mut S, job: &Job| {
            let chunk =
                Chunk { batch, start, picked, count: out.count(), output: out.upcoming(), query: self, job };
            tracer.first_hits(
                &chunk,
                #[inline(always)]
                |index, answer| match answer {
                    Ok(hit) => out.set(chunk.place(index), hit),
                    Err(fault) => {
                        (batch.note_fault)(start + chunk.place(index), fault);
                        out.set_invalid(chunk.place(index));
                    }
                },
            )
        };
        let cut = |out: &mut S, place, hit: query::Hit<Body>| out.set(place, Some(hit));
        self.trace(batch, out, job, (&apart, &cut), &|start, tile, beams: &mut BeamTracer, _, out| {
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
        let tracer = Tracer::new(&self.view(0), self.cull, out.len());
        let apart = |start, picked: Option<&[usize]>, out: &mut &mut [Out<Answer>], job: &Job| {
            let output = (Upcoming::of(out), size_of::<Answer>());
            let chunk = Chunk { batch, start, picked, count: out.len(), output, query: self, job };
            tracer.any_hits(&chunk, |index, answer| {
                let answer =
                    answer.inspect_err(|fault| (batch.note_fault)(start + chunk.place(index), fault));
                out[chunk.place(index)].set(answer.map_or(Answer::Invalid, Answer::from));
            })
        };
        if !self.view(0).hits_cuts(self.cull)
            && let Some(runs) = RepeatedRuns::of(batch.source)?
        {
            return runs
                .any_hits(self, out, job, |start, places, out, job| apart(start, Some(places), out, job));
        }
        let cut =
            |out: &mut &mut [Out<Answer>], place: usize, _: query::Hit<Body>| out[place].set(Answer::Yes);
        self.trace(batch, out, job, (&apart, &cut), &|start, tile, _: &mut PacketTracer, open, out| {
            tile.each_of(open, |index, is_open| out[index - start].set(Answer::from(!is_open)));
        })
    }

    /// The callbacks get a piece of `out`, and two of them the index at which it starts. `apart` traces all of that piece's
    /// rays, or those at some places in it, and `report` hears of a tile that a beam has answered. After either, `cut`
    /// hears of the places whose rays hit a cut.
    fn trace<'q, S: Split, T: TileTracer<'q>>(
        &'q self,
        batch: Batch,
        mut out: S,
        job: &Job,
        (apart, cut): (
            &(impl Fn(usize, Option<&[usize]>, &mut S, &Job) -> Result<()> + Sync),
            &(impl Fn(&mut S, usize, query::Hit<Body>) + Sync),
        ),
        report: &(impl Fn(usize, Tile, &mut T, &RayMask, &mut S) + Sync),
    ) -> Result<()> {
        let (count, hits_cuts) = (out.count(), self.view(0).hits_cuts(self.cull));
        let try_cuts = |start: usize, places: &mut dyn Iterator<Item = usize>, out: &mut S, job: &Job| {
            for place in places {
                let cast = Cast { ray: batch.source.ray(start + place), cull: self.cull };
                if cast.ray.fault().is_none()
                    && let Some(hit) = self.view(start + place).cut_hit(&cast, job)?
                {
                    cut(out, place, hit);
                }
            }
            Ok(())
        };
        let Some(rows) = Rows::of(batch.source, count) else {
            return job.fill_split(out, CHUNK, |start, mut out, job| {
                apart(start, None, &mut out, job)?;
                if hits_cuts { try_cuts(start, &mut (0..out.count()), &mut out, job) } else { Ok(()) }
            });
        };
        let (band, spare) = (rows.width * TILE_HEIGHT, Mutex::new(Vec::new()));
        let bands = (0..count).step_by(band).map(|start| (start, out.split_front(band.min(count - start))));
        job.each(bands, |(start, mut out), job| {
            let new = || Ok((T::new(self.cull)?, Beam::new()?, memory::with_capacity(2 * CHUNK)?));
            let worker = spare.lock().pop();
            let (mut beams, mut beam, mut left) = worker.map_or_else::<Result<_>, _, _>(new, Ok)?;
            let height = out.count() / rows.width;
            let mut near_cuts = Vec::new();
            for tile in rows.tiles(start, height) {
                let (mut rays, view) = (tile.rays(), self.shared_view(tile.indices()));
                let is_tried = view.is_some() && beams.is_worth_trying(&rays);
                let aimed =
                    view.filter(|_| (is_tried || hits_cuts) && rows.aim(self.kernel, tile, &mut beam));
                if let Some(clip) = self.clip.filter(|_| aimed.is_some() && beam.ray(0).is_plainly_good()) {
                    clip_beam(self.kernel, clip, &mut beam);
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
                    apart(start, Some(&left), &mut out, job)?;
                    left.clear();
                }
                job.advance(tile.len())?;
            }
            (height * rows.width..out.count()).try_for_each(|place| left.try_push(place))?;
            apart(start, Some(&left), &mut out, job)?;
            left.clear();
            if hits_cuts {
                try_cuts(
                    start,
                    &mut near_cuts.into_iter().chain(height * rows.width..out.count()),
                    &mut out,
                    job,
                )?;
            }
            spare.lock().try_push((beams, beam, left))?;
            job.advance(out.count() - height * rows.width)
        })
    }
}

/// The rays that one thread traces in one go.
struct Chunk<'a> {
    batch: Batch<'a>,
    start: usize,
    count: usize,
    /// Where its rays are, from `start`, unless they are the next `count`.
    picked: Option<&'a [usize]>,
    /// See [`HitSink::upcoming`].
    output: (Upcoming, usize),
    query: &'a Query<'a>,
    job: &'a Job<'a>,
}

impl Chunk<'_> {
    #[inline(always)]
    fn place(&self, index: usize) -> usize {
        self.picked.map_or(index, |picked| picked[index])
    }
}

impl ray::Rays for Chunk<'_> {
    #[inline(always)]
    fn job(&self) -> &Job<'_> {
        self.job
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.picked.map_or(self.count, <[_]>::len)
    }

    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        self.batch.source.ray(self.start + self.place(index))
    }

    #[inline(always)]
    fn as_array(&self) -> Option<&[Unaligned<Ray>]> {
        let (RaySource::Array(rays), None) = (self.batch.source, self.picked) else { return None };
        Some(&rays[self.start..])
    }

    #[inline(always)]
    fn filter(&self, index: usize) -> QueryFilter<'_> {
        self.query.filter(self.start + self.place(index))
    }

    fn see_everything(&self) -> bool {
        self.query.sees_everything()
    }

    fn upcoming(&self, indices: Range<usize>) -> [Upcoming; 2] {
        let (next, (output, size)) = (self.start + indices.end, self.output);
        match self.picked {
            Some(_) => [Upcoming::NONE; 2],
            None => [
                self.batch.source.upcoming(next..next + indices.len()),
                output.within(indices.start * size..indices.end * size),
            ],
        }
    }
}
