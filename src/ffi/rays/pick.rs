//! Picking with an aperture.

use super::batch::Rays;
use crate::error::{Error, Result};
use crate::ffi::boundary::host::{self, growable};
use crate::ffi::boundary::{Query, guarded};
use crate::ffi::{plumb_hit, plumb_query_options, plumb_ray, plumb_status, plumb_target};
use crate::limits;
use crate::query::pick::{Aperture, Feature, Picker};

/// A pick costs about as much as testing this many triangles.
const PICK_COST: usize = 256;
const DEFAULT_CREASE: f64 = 0.01;
const MOST_SPREAD: f64 = 1000.0;

pub const PLUMB_SNAP_CORNERS: u32 = 1u32;
pub const PLUMB_SNAP_EDGES: u32 = 2u32;

/// In plumb_hit.flags: a pick has snapped to a corner.
pub const PLUMB_HIT_CORNER: u32 = 16u32;
/// In plumb_hit.flags: a pick has snapped to an edge.
pub const PLUMB_HIT_EDGE: u32 = 32u32;

/// A cone or cylinder about a ray. At a distance d along the ray, its radius is radius + spread * d.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_aperture {
    pub struct_size: u32,
    /// PLUMB_SNAP_* bits.
    pub snap: u32,
    /// For a parallel view: the size of some pixels.
    pub radius: f64,
    /// For a perspective view: the tangent of the angle of some pixels. At most 1000.
    pub spread: f64,
    /// Faces of one part that meet at less than this have no edge to snap to. In radians, at most 1;
    /// 0 = 0.01.
    pub crease_angle: f64,
}
growable!(plumb_aperture { snap, radius, spread, crease_angle });

impl plumb_aperture {
    fn checked(self) -> Result<Aperture> {
        let Self { snap, radius, spread, crease_angle, .. } = self;
        host::check_flags(snap, PLUMB_SNAP_CORNERS | PLUMB_SNAP_EDGES, "aperture.snap")?;
        let ranges = [
            ("radius", radius, limits::COORDINATE),
            ("spread", spread, MOST_SPREAD),
            ("crease_angle", crease_angle, 1.0),
        ];
        if let Some((name, value, most)) =
            ranges.iter().find(|(_, value, most)| !(0.0..=*most).contains(value))
        {
            return Err(Error::Argument(format!("aperture.{name} is {value:?}, not from 0 to {most:?}")));
        }
        Ok(Aperture {
            radius,
            spread,
            snaps_to_corners: snap & PLUMB_SNAP_CORNERS != 0,
            snaps_to_edges: snap & PLUMB_SNAP_EDGES != 0,
            crease: if crease_angle == 0.0 { DEFAULT_CREASE } else { crease_angle },
        })
    }
}

/// What a click along each ray means. With snapping, it is the visible corner within the aperture that is
/// nearest to the ray, or else the nearest point of a visible edge. Otherwise it is the ray's own first
/// hit, unless another thing comes into the aperture in front of that. A hit's t is its depth along the
/// ray, as the ray's parameter. Bad rays are treated as by plumb_raycast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_pick(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    aperture: *const plumb_aperture,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (rays, out) = (host::array(rays, count, "rays")?, host::out_array(out_hits, count, "out_hits")?);
        let aperture = host::sized(aperture, "aperture")?.checked()?;
        Query::run(call, target, options, count, |query, job| {
            let rays = Rays::new(rays, query.cull).each_testing(PICK_COST);
            rays.answer(out, plumb_hit::invalid, job, |index, cast, job| {
                let (hit, feature) = Picker::new(&query.view(index), cast, &aperture, job).pick()?.unzip();
                let snapped = match feature {
                    Some(Feature::Corner) => PLUMB_HIT_CORNER,
                    Some(Feature::Edge) => PLUMB_HIT_EDGE,
                    _ => 0,
                };
                let hit = plumb_hit::new(hit);
                Ok(plumb_hit { flags: hit.flags | snapped, ..hit })
            })
        })
    })
}
