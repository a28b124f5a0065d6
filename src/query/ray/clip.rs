//! `Clip::range` for the rays of a stream or a beam, eight at a time and with the same bits.

use super::stream::ENDED;
use crate::bvh::{Beam, RayColumns, STREAM_SIZE};
use crate::exact::{Bounds, Clip, Plane, Ray, Real, two_to};
use crate::limits;
use crate::simd::{Kernel, LANES, SetLanes, Simd, WideLanes, WideRow, with_widest_simd};
use arrayvec::ArrayVec;
use glam::DVec3;

/// Far more than the relative error of a plane's `t`, and than the margin of a range.
const T_ERROR: f64 = two_to(-30);

/// Where eight lines come in and go out, by the planes so far.
struct Crossings<S: Simd> {
    simd: S,
    enters: S::F64,
    leaves: S::F64,
    /// The lanes whose products have all been accurate.
    are_accurate: u32,
}

impl<S: Simd> Crossings<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let [enters, leaves] = [simd.splat_wide(f64::NEG_INFINITY), simd.splat_wide(f64::INFINITY)];
        Self { simd, enters, leaves, are_accurate: 0xFF }
    }

    #[inline(always)]
    fn slope(&mut self, plane: &Plane, direction: [S::F64; 3]) -> S::F64 {
        let simd = self.simd;
        let (value, least) = Clip::product(
            plane.normal,
            direction,
            #[inline(always)]
            |number| simd.splat_wide(number),
        );
        self.are_accurate &= least.at_most(value.abs());
        value
    }

    #[inline(always)]
    fn height(&mut self, plane: &Plane, [x, y, z]: [S::F64; 3]) -> S::F64 {
        let (simd, to) = (self.simd, plane.origin);
        self.slope(plane, [simd.splat_wide(to.x) - x, simd.splat_wide(to.y) - y, simd.splat_wide(to.z) - z])
    }

    #[inline(always)]
    fn add(&mut self, height: S::F64, slope: S::F64) {
        let zero = self.simd.splat_wide(0.0);
        let (t, enters, leaves) = (height / (slope + zero), self.enters, self.leaves);
        self.enters = slope.if_below(zero, enters.if_below(t, t, enters), enters);
        self.leaves = slope.if_below(zero, leaves, t.if_below(leaves, t, leaves));
    }

    #[inline(always)]
    fn widened(&self, t: S::F64, sign: f64) -> S::F64 {
        let simd = self.simd;
        let (shrunk, grown) =
            (simd.splat_wide(1.0 - sign * Clip::MARGIN), simd.splat_wide(1.0 + sign * Clip::MARGIN));
        let factor = t.if_below(simd.splat_wide(0.0), shrunk, grown);
        t * factor + simd.splat_wide(sign * f64::MIN_POSITIVE)
    }

    /// What is left of the rays' own ranges. `ray` is asked for those that need more precision.
    #[inline(always)]
    fn ranges(&self, clip: &Clip, [t_min, t_max]: [S::F64; 2], ray: impl Fn(usize) -> Ray) -> [WideRow; 2] {
        let (enters, leaves) = (self.widened(self.enters, -1.0), self.widened(self.leaves, 1.0));
        let mut ranges =
            [t_min.if_below(enters, enters, t_min).to_row(), leaves.if_below(t_max, leaves, t_max).to_row()];
        if self.are_accurate != 0xFF {
            let mut rays = [None; LANES];
            SetLanes(!self.are_accurate & 0xFF).for_each(|lane| rays[lane] = Some(ray(lane)));
            refine(clip, &rays, &mut ranges);
        }
        ranges
    }
}

#[cold]
fn refine(clip: &Clip, rays: &[Option<Ray>; LANES], [t_min, t_max]: &mut [WideRow; 2]) {
    for (lane, ray) in rays.iter().enumerate() {
        if let Some(ray) = ray.filter(Ray::is_plainly_good) {
            [t_min.0[lane], t_max.0[lane]] = clip.range(&ray);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[WideRow; 3]) -> [S::F64; 3] {
    [simd.load_wide(x), simd.load_wide(y), simd.load_wide(z)]
}

/// Narrows the ranges of the first `count` rays, and ends each that has none left.
pub(super) fn clip_stream(kernel: Kernel, clip: &Clip, count: usize, rays: &mut RayColumns) {
    with_widest_simd!(kernel, |simd| {
        for packet in 0..count.div_ceil(LANES) {
            let first = packet * LANES % STREAM_SIZE;
            let ([mut origins, mut directions], mut own) =
                ([[WideRow([0.0; LANES]); 3]; 2], [WideRow([0.0; LANES]); 2]);
            for lane in 0..LANES {
                let ray = rays.get(first + lane);
                (origins[0].0[lane], origins[1].0[lane], origins[2].0[lane]) = ray.origin.into();
                (directions[0].0[lane], directions[1].0[lane], directions[2].0[lane]) = ray.direction.into();
                (own[0].0[lane], own[1].0[lane]) = (ray.t_min, ray.t_max);
            }
            let (origins, directions) = (load(simd, &origins), load(simd, &directions));
            let mut crossings = Crossings::new(simd);
            for plane in &clip.planes {
                let (height, slope) = (crossings.height(plane, origins), crossings.slope(plane, directions));
                crossings.add(height, slope);
            }
            let own = [simd.load_wide(&own[0]), simd.load_wide(&own[1])];
            let [t_min, t_max] = crossings.ranges(clip, own, |lane| rays.get(first + lane));
            let t_max = simd.load_wide(&t_max);
            let t_max = simd.load_wide(&t_min).if_below(t_max, t_max, simd.splat_wide(ENDED)).to_row();
            for lane in 0..LANES {
                rays.set(
                    first + lane,
                    Ray { t_min: t_min.0[lane], t_max: t_max.0[lane], ..rays.get(first + lane) },
                );
            }
        }
    });
}

/// The box of some points, which come eight at a time.
pub(super) struct RowBounds<S: Simd>([[S::F64; 3]; 2]);

impl<S: Simd> RowBounds<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self([[simd.splat_wide(f64::INFINITY); 3], [simd.splat_wide(f64::NEG_INFINITY); 3]])
    }

    /// NaN is left out.
    #[inline(always)]
    pub(super) fn add(&mut self, points: [S::F64; 3]) {
        let [min, max] = &mut self.0;
        for axis in 0..3 {
            min[axis] = points[axis].if_below(min[axis], points[axis], min[axis]);
            max[axis] = max[axis].if_below(points[axis], points[axis], max[axis]);
        }
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for axis in 0..3 {
            for (low, high) in self.0[0][axis].to_row().0.into_iter().zip(self.0[1][axis].to_row().0) {
                bounds.min[axis] = if low < bounds.min[axis] { low } else { bounds.min[axis] };
                bounds.max[axis] = if high > bounds.max[axis] { high } else { bounds.max[axis] };
            }
        }
        bounds
    }
}

/// A plane, with the one of its two products that is the same for all of a beam's rays.
type BeamPlane<'a> = (&'a Plane, f64);

/// The planes that may bound the range of some ray, by interval arithmetic. None if no ray has a range.
fn active_planes<'a>(
    clip: &'a Clip,
    beam: &Beam,
    varying: &Bounds,
) -> Option<ArrayVec<BeamPlane<'a>, { limits::CLIP_PLANES }>> {
    let (mut planes, mut enters, mut leaves) =
        (ArrayVec::<_, { limits::CLIP_PLANES }>::new(), beam.t_min, beam.t_max);
    for plane in &clip.planes {
        let (shared, [from, to]) = match beam.is_perspective() {
            true => (Clip::rise(plane.normal, beam.common, plane.origin), [varying.min, varying.max]),
            false => (
                Clip::rise(plane.normal, DVec3::ZERO, beam.common) + 0.0,
                [plane.origin - varying.min, plane.origin - varying.max],
            ),
        };
        let (from, to) = (from * plane.normal, to * plane.normal);
        let error = from.abs().max(to.abs()).element_sum() * T_ERROR + f64::MIN_POSITIVE;
        let [low, high] = [from.min(to).element_sum() - error, from.max(to).element_sum() + error];
        let (slope, [a, b]) = match beam.is_perspective() {
            // From under a plane, rays that turn away from it met it behind their origin, if ever.
            true if low <= 0.0 && high > 0.0 && shared > 0.0 => (high, [shared / high, f64::INFINITY]),
            true if low <= 0.0 && high >= 0.0 => (f64::NAN, [f64::NAN; 2]),
            true => (low, [shared / low, shared / high]),
            false => (shared, [low / shared, high / shared]),
        };
        let (first, last) = (Clip::widened(a.min(b), -32.0), Clip::widened(a.max(b), 32.0));
        if slope < 0.0 {
            enters = enters.max(first);
        } else {
            leaves = leaves.min(last);
        }
        planes.push(((plane, shared), slope, first, last));
    }
    let is_idle =
        |slope: f64, first: f64, last: f64| if slope < 0.0 { last < enters } else { first >= leaves };
    (enters < leaves)
        .then(|| planes.into_iter().filter(|it| !is_idle(it.1, it.2, it.3)).map(|it| it.0).collect())
}

/// Gives each ray of a beam that has been aimed its own range. The origin of a perspective beam must be finite.
pub fn clip_beam(kernel: Kernel, clip: &Clip, beam: &mut Beam) {
    with_widest_simd!(kernel, |simd| clip_beam_with(simd, clip, beam));
}

#[inline(always)]
fn clip_beam_with<S: Simd>(simd: S, clip: &Clip, beam: &mut Beam) {
    let mut varying = RowBounds::new(simd);
    for bundle in beam.bundles.iter().take(beam.bundle_count) {
        for packet in &bundle.varying {
            varying.add(load(simd, packet));
        }
    }
    let (varying, is_perspective, first) = (varying.bounds(), beam.is_perspective(), beam.ray(0));
    let planes = active_planes(clip, beam, &varying);
    // As in a plan, where all rays start at one height over the planes.
    let is_level =
        |(plane, _): &BeamPlane| (varying.min.cmpeq(varying.max) | plane.normal.cmpeq(DVec3::ZERO)).all();
    let shared_range = match &planes {
        None => Some([f64::INFINITY, f64::NEG_INFINITY]),
        Some(planes) if planes.is_empty() && !beam.has_ranges => return,
        Some(planes) => planes.iter().all(is_level).then(|| clip.range(&first)),
    };
    if let Some([t_min, t_max]) = shared_range {
        return beam.narrow(
            simd,
            #[inline(always)]
            |_| [WideRow([t_min; LANES]), WideRow([t_max; LANES])],
        );
    }
    let planes = planes.unwrap_or_default();
    beam.narrow(
        simd,
        #[inline(always)]
        |rows| {
            let (varying, mut crossings) = (load(simd, rows), Crossings::new(simd));
            for &(plane, shared) in &planes {
                let shared = simd.splat_wide(shared);
                let (height, slope) = match is_perspective {
                    true => (shared, crossings.slope(plane, varying)),
                    false => (crossings.height(plane, varying), shared),
                };
                crossings.add(height, slope);
            }
            crossings.ranges(clip, [simd.splat_wide(first.t_min), simd.splat_wide(first.t_max)], |lane| {
                let own = DVec3::new(rows[0].0[lane], rows[1].0[lane], rows[2].0[lane]);
                if is_perspective { Ray { direction: own, ..first } } else { Ray { origin: own, ..first } }
            })
        },
    );
}
