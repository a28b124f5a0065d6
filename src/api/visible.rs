//! The elements that are seen in a grid or a lasso.

use super::batch::{Faults, check_length};
use super::options::QueryOptions;
use super::target::{Query, Target};
use super::trace::{Batch, HitSink};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom};
use crate::mesh::ElementId;
use crate::query::lasso::Lasso;
use crate::query::ray::{HitRow, Outcome, RayGrid, RaySource, TILE_HEIGHT};
use crate::query::select::{Mode, select};
use crate::query::{self, Element};
use hashbrown::HashMap;

/// A grid is traced in strips of about so many pixels for each thread, which stay in the cache until they are counted.
const STRIP: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct VisibleElement {
    pub element: Element,
    /// The rays whose first hit it is.
    pub pixels: u64,
}

/// A miss is `Element::NONE`.
impl HitSink for &mut [Element] {
    #[inline(always)]
    fn set(&mut self, index: usize, outcome: Outcome) {
        self[index] = match outcome {
            Outcome::Closest(Some(hit)) => hit.surface.placement.element_id().into(),
            _ => Element::NONE,
        };
    }

    fn set_row(&mut self, at: usize, row: HitRow, _: (&RaySource, usize)) {
        for (out, winner) in self[at..].iter_mut().zip(row.winners()) {
            *out = winner.map_or(Element::NONE, |winner| winner.body.placement.element_id().into());
        }
    }
}

#[derive(Default)]
struct Tally(HashMap<ElementId, u64>);

impl Tally {
    fn add(&mut self, pixels: &[Element]) -> Result<()> {
        for run in pixels.chunk_by(Element::eq).filter(|run| run[0] != Element::NONE) {
            self.0.make_room(1)?;
            *self.0.entry((run[0].model, run[0].element)).or_default() += run.len() as u64;
        }
        Ok(())
    }

    fn sorted(self, job: &Job) -> Result<Vec<(ElementId, u64)>> {
        let mut counts = memory::collect(self.0)?;
        job.sort_by(&mut counts, Ord::cmp).map(|()| counts)
    }
}

impl Target {
    /// The elements that are the first hit of some ray of a grid, by rising model and element. The grid is one query.
    pub fn visible_elements(&self, grid: &RayGrid, options: &QueryOptions) -> Result<Vec<VisibleElement>> {
        self.with_pixels(grid, options, |query, job| {
            let mut tally = Tally::default();
            each_row(query, (grid, [0; 2]), job, |_, pixels| tally.add(pixels))?;
            let counts = tally.sorted(job)?.into_iter();
            memory::collect(
                counts.map(|(element, pixels)| VisibleElement { element: element.into(), pixels }),
            )
        })
    }

    pub(super) fn select_visible(
        &self,
        lasso: &Lasso,
        mode: Mode,
        options: &QueryOptions,
    ) -> Result<Vec<Element>> {
        let (grid, corner) = lasso.screen().and_then(|_| lasso.grid())?;
        self.with_pixels(&grid, options, |query, job| {
            let (zone, mut tally, mut columns) =
                (lasso.zone(query.target, job)?, Tally::default(), Vec::new());
            each_row(query, (&grid, corner), job, |[first, row], pixels| {
                lasso.crossings(row, &mut columns, job)?;
                let place = |column: i64| (column - first).clamp(0, pixels.len() as i64) as usize;
                columns
                    .as_chunks()
                    .0
                    .iter()
                    .try_for_each(|&[from, to]| tally.add(&pixels[place(from)..place(to)]))
            })?;
            let mut seen = tally.sorted(job)?;
            if mode == Mode::Window {
                let within = select(&query.view(0), &zone, mode, job)?;
                seen.retain(|(element, _)| within.binary_search(element).is_ok());
            }
            memory::collect(seen.into_iter().map(|(element, _)| element.into()))
        })
    }

    /// Runs a task that is one query to the host, and counts off a grid's rays.
    fn with_pixels<R>(
        &self,
        grid: &RayGrid,
        options: &QueryOptions,
        task: impl FnOnce(&Query, &Job) -> Result<R>,
    ) -> Result<R> {
        check_length(options.ignore_each.len().max(1), 1, "ignore_each")?;
        self.clipped_query(&QueryOptions { ignore_each: &[], ..*options }, grid.count(), |query, job| {
            let is_scene = matches!(query.target, query::Target::Scene(_));
            task(&query.ignoring(if is_scene { options.ignore_each } else { &[] }), job)
        })
    }
}

/// Gives `take` the elements of each row, or of each piece of a very long one, with the column and row of the first.
fn each_row(
    query: &Query,
    (grid, [left, top]): (&RayGrid, [i64; 2]),
    job: &Job,
    mut take: impl FnMut([i64; 2], &[Element]) -> Result<()>,
) -> Result<()> {
    if grid.count() == 0 {
        return Ok(());
    }
    let width = (grid.width as usize).min(STRIP);
    let height = ((STRIP / width).next_multiple_of(TILE_HEIGHT) * job.threads()).min(grid.height as usize);
    let (mut pixels, faults) = (memory::filled(Element::NONE, width * height)?, Faults::of("ray"));
    let ignored = query.ignore_each.first().map_or(Ok(Vec::new()), |&it| memory::filled(it, pixels.len()))?;
    for y in (0..grid.height as usize).step_by(height) {
        for x in (0..grid.width as usize).step_by(width) {
            let (width, height) = (width.min(grid.width as usize - x), height.min(grid.height as usize - y));
            let strip = RayGrid { width: width as u32, height: height as u32, ..*grid };
            let (corner, pixels) = ([left + x as i64, top + y as i64], &mut pixels[..strip.count()]);
            let note_fault = &|index, fault| {
                faults.note((y + index / width) * grid.width as usize + x + index % width, fault)
            };
            let batch = Batch { source: RaySource::Grid(&strip, corner), note_fault };
            query.ignoring(&ignored).first_hits(batch, &mut *pixels, job)?;
            (corner[1]..)
                .zip(pixels.chunks(width))
                .try_for_each(|(row, pixels)| take([corner[0], row], pixels))?;
        }
    }
    faults.into_result()
}
