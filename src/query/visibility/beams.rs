//! The two ways to make beams of a visibility study: many directions from one point, or many points in one direction.

use super::sights::Sights;
use super::sky::Sky;
use crate::bvh::{BEAM_SIZE, Beam, PACKETS, Projection, RayMask};
use crate::error::Result;
use crate::memory;
use crate::query::ray::{Clustered, PacketTracer, TileTracer, clip_beam};
use crate::query::view::View;
use crate::simd::{Kernel, LANES, SetLanes, Simd, WideLanes, WideRow, with_widest_simd};
use glam::DVec3;

/// Clustered directions or points, as a beam's rays.
pub struct Members {
    beam: Beam,
    /// Of a direction or a sensor, for each slot.
    indices: Box<[u32; BEAM_SIZE]>,
    used: RayMask,
}

impl Members {
    pub fn new(sky: &Sky, projection: Projection) -> Result<Self> {
        let mut beam = Beam::new()?;
        (beam.projection, beam.t_min, beam.t_max) = (projection, sky.t_min, sky.t_max);
        Ok(Self { beam, indices: memory::boxed_array(0)?, used: [0; PACKETS] })
    }

    pub fn load(&mut self, items: &[Clustered], value: impl Fn(usize) -> DVec3) {
        (self.beam.bundle_count, self.used) = (items.len().div_ceil(PACKETS), [0; PACKETS]);
        for slot in 0..self.beam.bundle_count * PACKETS {
            let (index, packet) = (items[slot.min(items.len() - 1)].index, slot / LANES);
            let rows = &mut self.beam.bundles[packet / LANES].varying[packet % LANES];
            set_lane(rows, slot % LANES, value(index as usize));
            self.indices[slot] = index;
            self.used[packet] |= u8::from(slot < items.len()) << (slot % LANES);
        }
    }

    /// Takes the rays that are blocked out of `rays`, and says whether the others are clear.
    #[inline(always)]
    fn trace(
        &mut self,
        common: DVec3,
        (tracer, view): (&mut PacketTracer, &View),
        rays: &mut RayMask,
    ) -> bool {
        self.beam.common = common;
        tracer.is_worth_trying(rays) && {
            view.clip.inspect(|clip| clip_beam(view.kernel, clip, &mut self.beam));
            tracer.trace_loaded(view, &self.beam, rays)
        }
    }

    /// Tells `take` the index of each of some rays.
    #[inline(always)]
    fn each_of(&self, rays: &RayMask, mut take: impl FnMut(u32) -> Result<()>) -> Result<()> {
        for (indices, &rays) in self.indices.as_chunks::<LANES>().0.iter().zip(rays) {
            SetLanes(rays.into()).try_for_each(|lane| take(indices[lane]))?;
        }
        Ok(())
    }

    /// Looks along these directions from each sensor.
    pub fn look_from_each<'a>(
        &mut self,
        (tracer, view): (&mut PacketTracer, &View<'a>),
        sights: &mut Sights<'_, 'a>,
    ) -> Result<()> {
        tracer.load(view.kernel, &self.beam);
        for (number, sensor) in sights.sensors.iter().enumerate() {
            let Some(sensor) = sensor else { continue };
            let directions = self.beam.bundles.iter().flat_map(|bundle| &bundle.varying);
            let mut rays =
                sensor.normal.map_or(self.used, |normal| facing(view.kernel, self.used, directions, normal));
            if self.trace(
                sensor.point,
                (tracer, &View { filter: sights.filter_of(number), ..*view }),
                &mut rays,
            ) {
                let row = sights.row(number);
                self.each_of(&rays, |direction| {
                    row[direction as usize / 8] |= 1 << (direction % 8);
                    Ok(())
                })?;
            } else {
                self.each_of(&rays, |direction| sights.leave_to_stream(number as u32, direction))?;
            }
            sights.job.poll()?;
        }
        Ok(())
    }

    /// Looks from some sensors, which all have the filter of `view`, along each direction.
    pub fn look_along_each<'a>(
        &mut self,
        (sensors, directions): (&[Clustered], &[Clustered]),
        (tracer, view): (&mut PacketTracer, &View<'a>),
        sights: &mut Sights,
    ) -> Result<()> {
        let all = sights.sensors;
        self.load(sensors, |sensor| all[sensor].map(|it| it.point).unwrap_or_default());
        tracer.load(view.kernel, &self.beam);
        let mut normals = Vec::new();
        for (slot, sensor) in sensors.iter().enumerate() {
            let Some(normal) = all[sensor.index as usize].and_then(|it| it.normal) else { break };
            if slot == 0 {
                normals = memory::filled([WideRow([0.0; LANES]); 3], PACKETS)?;
            }
            set_lane(&mut normals[slot / LANES], slot % LANES, normal);
        }
        // Noting eight directions at a time spares most of the scattered writes.
        for same_byte in directions.chunk_by(|a, b| a.index / 8 == b.index / 8) {
            let mut bytes = [0u64; PACKETS];
            for direction in same_byte.iter().map(|it| it.index) {
                let common = sights.sky.directions[direction as usize].get();
                let mut rays = facing(view.kernel, self.used, normals.iter(), common);
                if self.trace(common, (tracer, view), &mut rays) {
                    bytes
                        .iter_mut()
                        .zip(rays)
                        .for_each(|(bytes, open)| *bytes |= spread(open) << (direction % 8));
                } else {
                    self.each_of(&rays, |sensor| sights.leave_to_stream(sensor, direction))?;
                }
                sights.job.poll()?;
            }
            for (sensor, byte) in sensors.iter().zip(bytes.iter().flat_map(|bytes| bytes.to_le_bytes())) {
                sights.row(sensor.index as usize)[same_byte[0].index as usize / 8] |= byte;
            }
        }
        Ok(())
    }
}

/// Each bit becomes the lowest of a byte.
#[inline(always)]
fn spread(bits: u8) -> u64 {
    const LOWEST: u64 = u64::MAX / 0xFF;
    (((u64::from(bits) * LOWEST) & 0x8040_2010_0804_0201) + 0x7F * LOWEST) >> 7 & LOWEST
}

#[inline(always)]
fn set_lane(rows: &mut [WideRow; 3], lane: usize, value: DVec3) {
    (rows[0].0[lane], rows[1].0[lane], rows[2].0[lane]) = value.into();
}

/// Drops the rays for which `Sensor::faces_away_from` holds. Either of `packets` and `other` has the normals.
fn facing<'p>(
    kernel: Kernel,
    mut rays: RayMask,
    packets: impl Iterator<Item = &'p [WideRow; 3]>,
    other: DVec3,
) -> RayMask {
    with_widest_simd!(kernel, |simd| for (rays, [x, y, z]) in rays.iter_mut().zip(packets) {
        let dot = simd.load_wide(x) * simd.splat_wide(other.x)
            + simd.load_wide(y) * simd.splat_wide(other.y)
            + simd.load_wide(z) * simd.splat_wide(other.z);
        *rays &= !dot.at_most(simd.splat_wide(0.0)) as u8;
    });
    rays
}
