//! Finds which of a beam's rays have any hit, packet by packet.

use super::depth_buffer::Fragment;
use super::exact_stage::{self, Winner};
use super::payoff::Payoff;
use super::tile_tracer::TileTracer;
use crate::bvh::{
    Beam, Cull, Frame, LocalPackets, OpenRays, PACKETS, PacketCache, PacketTriangles, RayMask, TriangleBlock,
};
use crate::error::Result;
use crate::exact::{Bounds, Real, two_to};
use crate::memory::Boxed;
use crate::query::filter::QueryFilter;
use crate::query::ray::clip::RowBounds;
use crate::query::ray::filter_cache::FilterCache;
use crate::query::target::Target;
use crate::query::view::View;
use crate::scene::{Blas, Owners};
use crate::simd::{Kernel, LANES, SetBits, SetLanes, Simd, WideLanes, with_widest_simd};
use arrayvec::ArrayVec;
use std::ops::RangeInclusive;

/// Costs, in tests of one packet. That of a ray is for tracing it in a stream.
const RAY_COST: i32 = 20;
const BLAS_COST: i32 = 16;
const BLOCK_COST: i32 = 16;
const EXACT_COST: i32 = 4;
/// A beam is given up once it has cost this many times what a stream would.
const PATIENCE: i32 = 2;
/// The lengths of directions for which no f32 product overflows or underflows.
const MODERATE: RangeInclusive<f64> = two_to(-30)..=two_to(30);

/// A beam's packets in the last few frames that it has entered.
struct Caches<const N: usize> {
    caches: ArrayVec<Boxed<PacketCache>, N>,
    /// The address of each one's frame.
    frames: [usize; N],
}

impl<const N: usize> Caches<N> {
    fn new() -> Result<Self> {
        let caches = (0..N).map(|_| Boxed::copy_of(PacketCache::EMPTY)).collect::<Result<_>>()?;
        Ok(Self { caches, frames: [0; N] })
    }

    /// The first frames keep their caches, and all others share the last.
    #[inline(always)]
    fn of(&mut self, frame: &Frame) -> &mut PacketCache {
        let address = std::ptr::from_ref(frame).addr();
        let at = self.frames.iter().position(|&known| known == address || known == 0).unwrap_or(N - 1);
        if std::mem::replace(&mut self.frames[at], address) != address {
            self.caches[at].clear();
        }
        &mut self.caches[at]
    }
}

pub struct PacketTracer {
    cull: Cull,
    /// Of the part of the loaded beam's rays that varies. None if packets cannot serve them.
    varying: Option<Bounds>,
    top: Caches<2>,
    bottom: Caches<6>,
    verdicts: Boxed<FilterCache>,
    payoff: Payoff,
}

impl<'a> TileTracer<'a> for PacketTracer {
    fn new(cull: Cull) -> Result<Self> {
        let (top, bottom, verdicts) = (Caches::new()?, Caches::new()?, Boxed::copy_of(FilterCache::EMPTY)?);
        Ok(Self { cull, varying: None, top, bottom, verdicts, payoff: Payoff::new(RAY_COST) })
    }

    #[inline(always)]
    fn is_worth_trying(&mut self, rays: &RayMask) -> bool {
        self.payoff.is_worth_trying(rays)
    }

    fn trace(&mut self, view: &View<'a>, beam: &Beam, rays: &mut RayMask) -> bool {
        self.load(view.kernel, beam);
        self.trace_loaded(view, beam, rays)
    }
}

impl PacketTracer {
    /// Takes in a beam that need not be aimed, of which only the shared origin or direction may change between traces.
    pub fn load(&mut self, kernel: Kernel, beam: &Beam) {
        (self.top.frames, self.bottom.frames) = Default::default();
        let [least, most] = match beam.is_perspective() {
            true => [*MODERATE.start(), *MODERATE.end()],
            false => [0.0, f64::MAX],
        };
        self.varying = with_widest_simd!(kernel, |simd| {
            let (mut bounds, mut good) = (RowBounds::new(simd), 0xFF);
            for packet in 0..beam.bundle_count * LANES {
                let [x, y, z] = beam.varying(packet);
                let [x, y, z] = [simd.load_wide(x), simd.load_wide(y), simd.load_wide(z)];
                let size = x.abs() + y.abs() + z.abs();
                good &= simd.splat_wide(least).at_most(size) & size.at_most(simd.splat_wide(most));
                bounds.add([x, y, z]);
            }
            (good == 0xFF).then(|| bounds.bounds())
        });
    }

    /// Takes the rays that have a hit out of `rays`. If it gives up and returns false, the others have no answer.
    pub fn trace_loaded(&mut self, view: &View, beam: &Beam, rays: &mut RayMask) -> bool {
        let Self { cull, varying: Some(varying), top, bottom, verdicts, payoff } = self else { return false };
        let is_served = match beam.is_perspective() {
            true => beam.t_min >= 0.0 && beam.common.is_finite(),
            false => MODERATE.contains(&beam.common.abs().element_sum()),
        };
        if !(is_served && beam.t_min < beam.t_max) {
            return false;
        }
        let packets = (0..PACKETS).fold(0, |packets, at| packets | u64::from(rays[at] != 0) << at);
        let cost = payoff.cost_of(rays);
        let mut open = OpenRays { rays: *rays, packets, budget: PATIENCE * cost };
        let mut search = Search { beam, cull: *cull, filter: &view.filter, verdicts };
        let mut enter = |blas: Blas, packets: u64, open: &mut OpenRays| {
            if packets != 0 && open.budget >= 0 && view.filter.may_admit(&blas) {
                with_widest_simd!(view.kernel, |simd| {
                    match bottom.of(blas.frame).in_frame(simd, (beam, varying), blas.frame, packets) {
                        Some(local) => search.trace_blas(simd, &blas, (&local, packets), open),
                        None => open.budget = -1,
                    }
                });
            }
        };
        match view.target {
            Target::Mesh(shape, bvh) => enter(Blas::of_mesh(shape, bvh), packets, &mut open),
            Target::Scene(state) => state.top.sets().into_iter().for_each(|set| {
                let (Some(bvh), packets) = (set.bvh(), open.packets) else {
                    return set.iter().for_each(|(_, entry)| enter(entry.blas(), open.packets, &mut open));
                };
                with_widest_simd!(view.kernel, |simd| {
                    match top.of(&bvh.frame).in_frame(simd, (beam, varying), &bvh.frame, packets) {
                        Some(local) => {
                            bvh.traverse_packets(simd, (&local, packets), &mut open, |at, packets, open| {
                                open.budget -= BLAS_COST + 2 * packets.count_ones() as i32;
                                set.get(at).into_iter().for_each(|entry| enter(entry.blas(), packets, open));
                            })
                        }
                        None => open.budget = -1,
                    }
                });
            }),
        }
        let is_answered = open.budget >= 0 || open.packets == 0;
        let lost = if is_answered { 0 } else { payoff.cost_of(&open.rays) };
        payoff.note(open.budget - (PATIENCE - 1) * cost - lost);
        *rays = open.rays;
        is_answered
    }
}

struct Search<'s> {
    beam: &'s Beam,
    cull: Cull,
    filter: &'s QueryFilter<'s>,
    verdicts: &'s mut FilterCache,
}

impl Search<'_> {
    #[inline(always)]
    fn trace_blas<S: Simd>(&mut self, simd: S, blas: &Blas, rays: (&LocalPackets, u64), open: &mut OpenRays) {
        let near = &mut [0; PACKETS];
        blas.bvh.traverse_packets(
            simd,
            rays,
            open,
            #[inline(always)]
            |leaf, packets, open| {
                for block in blas.bvh.leaf(leaf) {
                    if open.budget >= 0 {
                        self.trace_block(
                            simd,
                            (block, &blas.owners),
                            (rays.0, packets & open.packets),
                            near,
                            open,
                        );
                    }
                }
            },
        );
    }

    /// `near` is room for the triangles that each packet may hit.
    #[inline(always)]
    fn trace_block<S: Simd>(
        &mut self,
        simd: S,
        (block, owners): (&TriangleBlock, &Owners),
        (local, packets): (&LocalPackets, u64),
        near: &mut [u8; PACKETS],
        open: &mut OpenRays,
    ) {
        let (triangles, mut lanes) = (PacketTriangles::new(simd, local, block, self.cull), 0);
        for packet in SetBits(packets) {
            near[packet] = triangles.near(simd, packet) as u8;
            lanes |= u32::from(near[packet]);
        }
        open.budget -= BLOCK_COST + 2 * packets.count_ones() as i32;
        for lane in SetLanes(lanes) {
            if !self.filter.admits_everything() && !self.verdicts.admits(self.filter, owners, block.id(lane))
            {
                continue;
            }
            let (tried, mut unsure) =
                (simd.bits_at(near, lane) & packets & open.packets, ArrayVec::<_, PACKETS>::new());
            for packet in SetBits(tried) {
                let [may_hit, hit, pierced] = triangles.test(simd, lane, packet);
                open.close(packet, hit);
                if may_hit & open.rays[packet] != 0 {
                    unsure.push(Fragment {
                        packet: packet as u8,
                        rays: may_hit & open.rays[packet],
                        pierced,
                    });
                }
            }
            open.budget -= 1 + tried.count_ones() as i32 + EXACT_COST * unsure.len() as i32;
            if !unsure.is_empty() {
                simd.enter(
                    #[inline(always)]
                    || {
                        let winner = Winner::new(owners.resolve(block.id(lane)));
                        exact_stage::close_hits(simd, (self.beam, self.cull), &winner, &unsure, open);
                    },
                );
            }
        }
    }
}
