//! Slices one body's solids and sheets with the plane, with the rules for faces that only touch it.

use super::chain::{Chain, Link, chains};
use super::polyline::Polyline;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, Plane, Triangle, position_key, two_to, unit};
use crate::job::Job;
use crate::measure::{Labeller, Tagged, outlines, rounding_of};
use crate::memory::{self, Scratch, TryPush};
use crate::mesh::{Body, Material, Surface};
use crate::topology::Role;
use glam::DVec3;

/// Points of a cut that are within this fraction of their coordinates are one.
const SNAP: f64 = two_to(-48);
/// Marks the curves of the cut just below the plane, where that differs from the one just above.
const BELOW: u32 = 1 << 31;

/// Which solids count when a face of theirs lies in the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    Above,
    Below,
}

/// A triangle that meets the plane.
struct Facet {
    corners: [DVec3; 3],
    heights: [f64; 3],
    role: Role,
}

impl Facet {
    /// The segment in which the plane cuts the triangle. The plane is perturbed infinitesimally to one side,
    /// so that no corner lies in it.
    fn cut(&self, plane: &Plane, side: Side) -> Option<[DVec3; 2]> {
        let is_up = self.heights.map(|height| height > 0.0 || (height == 0.0 && side == Side::Below));
        let cut = |low: usize, high: usize| match (self.heights[low], self.heights[high]) {
            (0.0, _) => self.corners[low],
            (_, 0.0) => self.corners[high],
            (depth, height) => plane.cut((self.corners[low], depth), (self.corners[high], height)),
        };
        let edges = [(0, 1), (1, 2), (2, 0)];
        let (high, low) = edges.into_iter().find(|&(from, to)| is_up[from] && !is_up[to])?;
        let from = cut(low, high);
        let (low, high) = edges.into_iter().find(|&(from, to)| !is_up[from] && is_up[to])?;
        Some([from, cut(low, high)]).filter(|[from, to]| from != to)
    }
}

pub(super) struct Slice<'w> {
    facets: Vec<Facet>,
    material: &'w Material,
    plane: Plane,
    up: DVec3,
    /// How far welding has moved the corners.
    weld_error: f64,
    snap: f64,
    job: &'w Job<'w>,
}

impl<'w> Slice<'w> {
    /// The triangles are of `boundary`, whose shape is the one that `material` gives roles to.
    pub(super) fn new(
        (boundary, material): (Body, &'w Material),
        triangles: impl Iterator<Item = u32>,
        plane: Plane,
        job: &'w Job,
    ) -> Result<Self> {
        let (mut facets, mut poll) = (memory::with_capacity(triangles.size_hint().0)?, CancelPoll::new(job));
        for triangle in triangles {
            poll.step()?;
            let (Triangle([a, b, c]), role) = (boundary.triangle(triangle), material.role(triangle));
            let corners =
                if role.shell().is_some_and(|(_, faces_in)| faces_in) { [a, c, b] } else { [a, b, c] };
            let heights = corners.map(|corner| plane.height_of(corner));
            if heights.iter().any(|&height| height >= 0.0) && heights.iter().any(|&height| height <= 0.0) {
                facets.try_push(Facet { corners, heights, role })?;
            }
        }
        let snap = Bounds::around(facets.iter().flat_map(|facet| facet.corners))
            .reach_from(DVec3::ZERO)
            .max_element()
            * SNAP;
        let weld_error = material.weld_error() * boundary.placement.transform.stretch();
        Ok(Self { facets, material, plane, up: unit(plane.normal), weld_error, snap, job })
    }

    /// The section's polylines, largest area first.
    pub(super) fn polylines(&self, side: Side, max_gap: f64) -> Result<Vec<Polyline>> {
        let touches = self.facets.iter().any(|facet| facet.heights.contains(&0.0));
        let sides: &[Side] =
            if side == Side::Both && touches { &[Side::Above, Side::Below] } else { &[side] };
        let mut polylines = Vec::new();
        self.cut_solids(sides, &mut polylines)?;
        if self.facets.iter().any(|facet| facet.role == Role::SHEET) {
            self.cut_sheets(sides, max_gap, &mut polylines)?;
        }
        let start = |polyline: &Polyline| position_key(polyline.points[0]);
        self.job.sort_by(&mut polylines, |a, b| {
            b.area.abs().total_cmp(&a.area.abs()).then(start(a).cmp(&start(b)))
        })?;
        Ok(polylines)
    }

    fn outline(&self, curves: &[Tagged], label: Labeller, polylines: &mut Vec<Polyline>) -> Result<()> {
        let loops = if curves.is_empty() {
            Vec::new()
        } else {
            outlines(curves, self.up, self.snap, label, self.job)?
        };
        let mut closed =
            loops.into_iter().filter_map(|points| Polyline::closed(points, self.up, self.weld_error));
        closed.try_for_each(|polyline| polylines.try_push(polyline))
    }

    fn cut_solids(&self, sides: &[Side], polylines: &mut Vec<Polyline>) -> Result<()> {
        let (mut curves, mut poll) = (memory::with_capacity(self.facets.len())?, CancelPoll::new(self.job));
        for (&side, mark) in sides.iter().zip([0, BELOW]) {
            for facet in &self.facets {
                poll.count(32)?;
                if let Some((shell, _)) = facet.role.shell()
                    && let Some(line) = facet.cut(&self.plane, side)
                {
                    curves.try_push((line, shell | mark))?;
                }
            }
        }
        if let Some(loops) = self.as_separate_loops(&mut curves)? {
            *polylines = loops;
            return Ok(());
        }
        // Where solids overlap, the first of them has the area.
        let label = |tags: &[u32]| {
            let (above, below) = tags.split_at(tags.partition_point(|&tag| tag < BELOW));
            let solids =
                [above, below].map(|tags| self.material.solid_within(tags.iter().map(|tag| tag & !BELOW)));
            solids.into_iter().flatten().min()
        };
        self.outline(&curves, &label, polylines)
    }

    /// The fast path: most cuts are a few simple loops that lie apart, and need no overlay. It reorders the curves.
    fn as_separate_loops(&self, mut curves: &mut [Tagged]) -> Result<Option<Vec<Polyline>>> {
        const MAX_SEGMENTS: usize = 192;
        let (mut loops, mut boxes) = (Vec::new(), Scratch::<Bounds, 16>::new());
        while let Some(&([start, mut here], shell)) = curves.first() {
            let mut count = 1;
            if curves.len() > MAX_SEGMENTS || self.material.is_cavity(shell & !BELOW) {
                return Ok(None);
            }
            while here != start {
                let follows = |curve: &Tagged| curve.0[0] == here && curve.1 == shell;
                let Some(next) = curves[count..].iter().position(follows) else { return Ok(None) };
                curves.swap(count, count + next);
                (here, count) = (curves[count].0[1], count + 1);
            }
            let points = memory::collect(curves[..count].iter().map(|curve| curve.0[0]))?;
            let bounds = Bounds::around(points.iter().copied()).grown(4.0 * self.snap + self.weld_error);
            let is_apart = boxes.iter().all(|other| other.distance_to(&bounds) > 0.0);
            let Some(mut polyline) = Polyline::closed(points, self.up, self.weld_error)
                .filter(|polyline| is_apart && polyline.is_simple(self.up, 4.0 * self.snap))
            else {
                return Ok(None);
            };
            if polyline.area < 0.0 {
                polyline.points.reverse();
                polyline.area = -polyline.area;
            }
            loops.try_push(polyline)?;
            boxes.try_push(bounds)?;
            curves = &mut curves[count..];
        }
        Ok(Some(loops))
    }

    fn cut_sheets(&self, sides: &[Side], max_gap: f64, polylines: &mut Vec<Polyline>) -> Result<()> {
        let (mut links, mut in_plane, mut poll) = (Vec::<Link>::new(), Vec::new(), CancelPoll::new(self.job));
        for facet in self.facets.iter().filter(|facet| facet.role == Role::SHEET) {
            poll.step()?;
            let ([a, b, c], rounding) = (facet.corners, 4.0 * rounding_of(&Triangle(facet.corners).bounds()));
            for &side in sides {
                facet
                    .cut(&self.plane, side)
                    .into_iter()
                    .try_for_each(|line| links.try_push((line, rounding)))?;
            }
            if sides.len() > 1 && facet.heights == [0.0; 3] {
                let [b, c] = if (b - a).cross(c - a).dot(self.up) < 0.0 { [c, b] } else { [b, c] };
                [[a, b], [b, c], [c, a]].into_iter().try_for_each(|line| in_plane.try_push((line, 0)))?;
            }
        }
        // Each line is drawn once, and not where it is part of the outline of faces in the plane.
        let key = |line: [DVec3; 2]| {
            let [from, to] = line.map(position_key);
            [from.min(to), from.max(to)]
        };
        self.job.sort_by_key(&mut in_plane, |&(line, _)| key(line))?;
        self.job.sort_by_key(&mut links, |&(line, rounding)| {
            (key(line), position_key(line[0]), rounding.to_bits())
        })?;
        links.dedup_by_key(|link| key(link.0));
        links.retain(|link| in_plane.binary_search_by_key(&key(link.0), |&(line, _)| key(line)).is_err());
        self.outline(&in_plane, &|tags| tags.first().copied(), polylines)?;

        // A sheet has no inside, so its loops stay open, unless the host's `max_gap` has closed them.
        let mut bridged = Vec::new();
        for (number, Chain { mut points, is_loop, is_bridged }) in
            (0..).zip(chains(&links, max_gap, self.job)?)
        {
            if is_loop {
                points.try_push(points[0])?;
            }
            match is_loop && is_bridged {
                true => points.array_windows().try_for_each(|&line| bridged.try_push((line, number)))?,
                false => polylines.try_push(Polyline::open(points, self.weld_error))?,
            }
        }
        self.outline(&bridged, &|tags| (tags.len() % 2 == 1).then_some(0), polylines)
    }
}
