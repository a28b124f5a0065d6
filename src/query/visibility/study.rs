//! Many sensors under one sky: chooses how to group their rays, and shares what that takes among threads.

use super::beams::Members;
use super::sights::{Filters, Sights};
use super::sky::{Sensor, Sky};
use crate::bvh::{BEAM_SIZE, Projection};
use crate::error::Result;
use crate::exact::unit;
use crate::job::Job;
use crate::limits;
use crate::memory::{self, TryPush, Unaligned};
use crate::query::ray::{Cast, Clustered, Cull, PacketTracer, TileTracer, Tracer, cluster, packet_size};
use crate::query::view::View;
use crate::simd::SetLanes;
use glam::DVec3;
use parking_lot::Mutex;

/// With fewer directions or points, their beams cannot pay.
const FEWEST: usize = 32;
/// So many points tell how dense all are.
const SAMPLE: usize = 4 * BEAM_SIZE;
/// A beam of directions is about as wide as it is this far into the scene, as a share of the scene's size.
const TYPICAL_REACH: f64 = 1.0 / 32.0;
/// About so many rays for a thread to take at a time. A grid of points needs many rows to make square beams.
const RAYS_FOR_DIRECTIONS: usize = 1 << 16;
const RAYS_FOR_POINTS: usize = 1 << 22;
const MOST_POINTS: usize = 1 << 15;
const PIECES_PER_THREAD: usize = 5;

/// What a thread keeps from one piece of the work to the next.
struct Worker {
    tracer: PacketTracer,
    beams: Vec<Members>,
}

pub struct Study<'s, 'a> {
    sky: &'s Sky<'s>,
    view: View<'a>,
    cull: Cull,
    /// None for streams alone.
    projection: Option<Projection>,
    /// Those that are to be traced: beam by beam if they make the beams, and otherwise in their own order.
    directions: Vec<Clustered>,
    beam_sizes: Vec<usize>,
    streams: Tracer<'a, false>,
    spare: Mutex<Vec<Worker>>,
}

impl<'s, 'a> Study<'s, 'a> {
    /// `view` has the filter of all points if they share one. Directions without weight are traced only for `wants_bits`.
    pub fn new(
        (sky, wants_bits): (&'s Sky, bool),
        (points, share_filter): (&[Unaligned<DVec3>], bool),
        (view, cull): (View<'a>, Cull),
        job: &Job,
    ) -> Result<Self> {
        limits::check_count(sky.directions.len(), u32::MAX as usize, "directions")?;
        let wanted = (0..sky.directions.len()).filter(|&index| wants_bits || sky.has_weight(index));
        let mut directions = job.collect(wanted.map(|index| Clustered {
            position: unit(sky.directions[index].get()).as_vec3(),
            index: index as u32,
        }))?;
        let mut beam_sizes = Vec::new();
        cluster(&mut directions, job, &mut |beam| beam_sizes.try_push(beam.len()))?;

        let size_of = |items: &[Clustered]| (items.len() >= FEWEST).then(|| f64::from(packet_size(items)));
        let of_directions = size_of(&directions).map(|size| size * TYPICAL_REACH * view.target.rough_size());
        let sample = points.iter().take(if share_filter { SAMPLE } else { 0 }).map(Unaligned::get);
        let mut sample = positions(sample.map(|point| point.is_finite().then_some(point)))?;
        cluster(&mut sample, job, &mut |_| Ok(()))?;
        let projection = match (of_directions, size_of(&sample)) {
            (Some(of_directions), Some(of_points)) if of_points < of_directions => Some(Projection::Parallel),
            (Some(_), _) => Some(Projection::Perspective),
            (None, of_points) => of_points.map(|_| Projection::Parallel),
        };
        if projection != Some(Projection::Perspective) {
            job.sort_by_key(&mut directions, |direction| direction.index)?;
        }
        let streams = Tracer::new(&view, cull, points.len().saturating_mul(directions.len()));
        Ok(Self { sky, view, cull, projection, directions, beam_sizes, streams, spare: Mutex::default() })
    }

    /// How many of `count` sensors a thread should take at a time.
    pub fn chunk(&self, count: usize, job: &Job) -> usize {
        let for_rays = |rays: usize| rays.div_ceil(self.sky.directions.len().max(1));
        // Pieces differ in cost, so a thread needs several for all to end together.
        let share = count.div_ceil(if job.threads() > 1 { PIECES_PER_THREAD * job.threads() } else { 1 });
        match self.projection {
            Some(Projection::Parallel) => for_rays(RAYS_FOR_POINTS).min(share).clamp(BEAM_SIZE, MOST_POINTS),
            _ => for_rays(RAYS_FOR_DIRECTIONS).min(share.max(for_rays(4096))),
        }
    }

    /// Gives `done` each sensor's number, weight and bits. A bad sensor has NaN and no bit. Each is a unit of `job`.
    pub fn run(
        &self,
        sensors: &[Option<Sensor>],
        filters: Filters<'_, 'a>,
        mut done: impl FnMut(usize, f64, &[u8]),
        job: &Job,
    ) -> Result<()> {
        let mut sights = Sights::new((self.sky, sensors), (&self.streams, filters), job)?;
        let counted = match self.projection {
            Some(projection) => self.trace_beams(projection, &mut sights)?,
            None => self.trace_streams(&mut sights).map(|()| 0)?,
        };
        sights.flush()?;
        for (number, sensor) in sensors.iter().enumerate() {
            let view = View { filter: sights.filter_of(number), ..self.view };
            let clear = sights.row(number);
            if let Some(sensor) = sensor.filter(|_| view.hits_cuts(self.cull)) {
                self.block_by_cuts(sensor.point, &view, clear, job)?;
            }
            done(number, sensor.map_or(f64::NAN, |sensor| self.sky.weight_of(&sensor, clear)), clear);
        }
        job.advance(sensors.len() - counted)
    }

    fn block_by_cuts(&self, point: DVec3, view: &View, clear: &mut [u8], job: &Job) -> Result<()> {
        if self.sky.t_min >= 0.0 && view.clip.is_some_and(|clip| clip.holds(point)) {
            return Ok(());
        }
        for (first, byte) in (0..).step_by(8).zip(clear) {
            job.poll()?;
            for bit in SetLanes((*byte).into()) {
                let cast = Cast { ray: self.sky.ray(point, first + bit), cull: self.cull };
                *byte &= !(u8::from(view.cut_hit(&cast, job)?.is_some()) << bit);
            }
        }
        Ok(())
    }

    fn trace_streams(&self, sights: &mut Sights) -> Result<()> {
        for (number, sensor) in (0..).zip(sights.sensors) {
            for &Clustered { index, .. } in &self.directions {
                if sensor.is_some_and(|it| !it.faces_away_from(self.sky.directions[index as usize].get())) {
                    sights.leave_to_stream(number, index)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the number of sensors that it has counted off.
    fn trace_beams(&self, projection: Projection, sights: &mut Sights<'_, 'a>) -> Result<usize> {
        let spare = self.spare.lock().pop();
        let (mut worker, mut counted) = (spare.map_or_else(|| self.worker(projection, sights.job), Ok)?, 0);
        let Worker { tracer, beams } = &mut worker;
        if projection == Projection::Perspective {
            beams.iter_mut().try_for_each(|beam| beam.look_from_each((tracer, &self.view), sights))?;
        } else {
            let mut sensors = positions(sights.sensors.iter().map(|sensor| sensor.map(|it| it.point)))?;
            cluster(&mut sensors, sights.job, &mut |sensors| {
                beams[0].look_along_each((sensors, &self.directions), (tracer, &self.view), sights)?;
                counted += sensors.len();
                sights.job.advance(sensors.len())
            })?;
        }
        self.spare.lock().try_push(worker).map(|()| counted)
    }

    fn worker(&self, projection: Projection, job: &Job) -> Result<Worker> {
        let (mut beams, mut rest) = (Vec::new(), &self.directions[..]);
        if projection == Projection::Parallel {
            beams.try_push(Members::new(self.sky, projection)?)?;
        } else {
            for &size in &self.beam_sizes {
                job.poll()?;
                let mut members = Members::new(self.sky, projection)?;
                members.load(&rest[..size], |direction| self.sky.directions[direction].get());
                beams.try_push(members)?;
                rest = &rest[size..];
            }
        }
        Ok(Worker { tracer: PacketTracer::new(self.cull)?, beams })
    }
}

/// The good points, from the first of them, so that f32 tells them apart at map coordinates.
fn positions(points: impl Iterator<Item = Option<DVec3>>) -> Result<Vec<Clustered>> {
    let mut first = None;
    memory::collect((0..).zip(points).filter_map(|(index, point)| {
        Some(Clustered { position: (point? - *first.get_or_insert(point?)).as_vec3(), index })
    }))
}
