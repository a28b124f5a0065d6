//! The stretches of rays inside elements.

use super::boundary::{Faults, Lists, Query, guarded, host};
use super::{plumb_element, plumb_hit, plumb_query_options, plumb_ray, plumb_status, plumb_target};
use crate::exact::Ray;
use crate::query::spans::{self, Span, Spans};

/// Rays for a thread to take at a time.
const CHUNK: usize = 128;

/// A stretch of a ray inside one element.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_span {
    /// The ray's parameters, with t_min <= t_entry < t_exit <= t_max.
    pub t_entry: f64,
    pub t_exit: f64,
    pub element: plumb_element,
    /// The surface at each end. It is a miss where the ray starts or stops inside the element, or passes
    /// through an opening in it.
    pub entry: plumb_hit,
    pub exit: plumb_hit,
}

impl plumb_span {
    fn new(ray: &Ray, &Span { element, entry, exit }: &Span) -> Self {
        Self {
            t_entry: entry.t + 0.0,
            t_exit: exit.t + 0.0,
            element: element.into(),
            entry: plumb_hit::new(entry.hit(ray)),
            exit: plumb_hit::new(exit.hit(ray)),
        }
    }
}

/// The stretches of each ray that lie inside each element, by rising t_entry, then model and element.
/// The instances of an element count as one solid. A ray that only grazes an edge or runs along a face is
/// not inside there. "Inside" is PLUMB_INSIDE_AUTO, so a sheet gives no span. Culling does not
/// apply. The results are laid out as for plumb_raycast_all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_spans(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_spans: *mut plumb_span,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (rays, faults) = (host::array(rays, count, "rays")?, Faults::of("ray"));
        let out = Lists::new((out_spans, "out_spans"), capacity, out_offsets, count)?;
        Query::run(call, target, options, count, |query, job| {
            out.fill(
                CHUNK,
                job,
                |indices, sink, job| {
                    for index in indices {
                        let (ray, mut found) = (Ray::from(rays[index].get()), Spans::new());
                        match ray.fault() {
                            Some(fault) => faults.note(index, fault),
                            None => spans::find(&query.view(index), &ray, &mut found, job)?,
                        }
                        sink(&found)?;
                    }
                    Ok(())
                },
                |index, span| plumb_span::new(&rays[index].get().into(), span),
            )
        })?;
        faults.verdict()
    })
}
