//! Stitches cracks: boundary edges that run side by side, the nearest first.
//!
//! In each pass, every boundary edge finds its nearest mate, and takes the mates that are not much farther
//! than that for either edge. Patches grow as they are joined, and so allow wider cracks.

use super::edges::{Edges, FOLDED};
use super::faces::Faces;
use super::rims;
use super::smooth::{SMOOTH, SmoothPatches};
use super::stitches::Stitches;
use super::t_junctions::mark_junctions;
use super::weld::MAX_CANDIDATES;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{given_rounding_of, noise_of, perpendicular_part};
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

/// A crack is at most this fraction of the width of the wider smooth patch beside it, and `NARROW_PATCH`
/// times that fraction of the narrower.
const FRACTION_OF_PATCH: f64 = 1.0 / 16.0;
const NARROW_PATCH: f64 = 4.0;
/// Between the ends of two solids that are in line, such as pipes, a gap over
/// this fraction of their bore is intended.
const FRACTION_OF_BORE: f64 = 1.0 / 64.0;
/// The scale of the allowed width up to which a stitch is narrow.
pub const NARROW: f64 = 1.0 / 64.0;
/// Two ends merge even at this many times the gap between their edges, if that is a small fraction of the
/// edges' length.
const MAX_SLIDE: f64 = 256.0;
/// Past this many times the gap, they must also be no farther apart than a narrow crack is wide.
const SURE_SLIDE: f64 = 32.0;
/// Two ends also merge if they would leave a piece under this fraction of the edges' length.
const SHORTEST_PIECE: f64 = 1.0 / 16384.0;
/// Mates up to this many times as far as the nearest are taken with it, as where several solids meet.
const MATE_GAP_RATIO: f64 = 4.0;
/// Where several solids meet, each edge may have taken the nearest of another solid. Two such seams are one if their
/// faces disagree at either, and they are within this many times the width of their stitches.
const MAX_CROSSED: f64 = 16.0;
/// The least cosine between edges that run side by side.
const PARALLEL: f64 = 0.8;
const MAX_PASSES: usize = 16;
const FEW_SEARCH: usize = 4;
/// The stitches of an edge serve all its faces, so only this many look for them.
const MAX_USES: usize = 16;

/// How wide the cracks beside a face may be.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Scales the width that patches allow.
    pub scale: f64,
    /// The solid that the face is in without any wide stitch.
    pub shell: Option<u32>,
    /// The bore of that solid. Infinite if there is none.
    pub bore: f64,
    /// Whether that solid has no opening.
    pub is_closed: bool,
    /// Whether the face is flipped in that solid.
    pub is_flipped: bool,
}

impl Limit {
    /// For a face of which nothing is known.
    pub fn of_scale(scale: f64) -> Self {
        Self { scale, shell: None, bore: f64::INFINITY, is_closed: false, is_flipped: false }
    }
}

/// One face's side, at a boundary vertex.
struct Side {
    ends: [u32; 2],
    is_forward: bool,
    face: u32,
    normal: DVec3,
    conormal: DVec3,
    height: f64,
    rounding: f64,
    limit: Limit,
}

/// The stretch of a side between two stitches.
#[derive(Clone, Copy)]
struct Piece {
    ends: [u32; 2],
    side: u32,
    /// Whether the surface ends at the piece: all its faces leave it in one direction.
    is_free: bool,
    /// How many more of its faces run from its lower end than back.
    imbalance: i32,
    /// The least height of the faces along the piece.
    height: f64,
    /// The width of the stitches at its ends.
    slack: f64,
    patch: u32,
    width: f64,
    /// The gap up to which the piece takes mates in this pass.
    reach: f64,
}

/// The pieces that have the same ends. Most that a search meets are ruled out by their line alone.
struct Run {
    line: [DVec3; 2],
    pieces: Range<usize>,
}

pub struct Cracks<'a> {
    faces: Faces<'a>,
    sides: Vec<Side>,
    patches: SmoothPatches,
    stitches: Stitches,
    merging: UnionFind,
    is_on_boundary: Vec<bool>,
}

/// Two faces that a stitch has joined, across a gap that needed this width scale.
pub type Joint = ([u32; 2], f64);

fn starts_a_run(pieces: &[Piece], at: usize) -> bool {
    at == 0 || pieces[at - 1].ends != pieces[at].ends
}

impl<'a> Cracks<'a> {
    pub fn new(
        faces: Faces<'a>,
        pending: &[u32],
        (edges, mut is_on_boundary): (&Edges, Vec<bool>),
        normals: &[DVec3],
        limit_of: &dyn Fn(u32) -> Limit,
        job: &Job,
    ) -> Result<Self> {
        mark_junctions(faces, edges, 1.0 / MAX_SLIDE, &mut is_on_boundary, job)?;
        let mut sides = Vec::new();
        edges.each(job, |(ends, uses)| {
            for half in
                uses.iter().take(MAX_USES).filter(|_| ends.iter().any(|&end| is_on_boundary[end as usize]))
            {
                let (conormal, height) = faces.conormal(half.side());
                let rounding = given_rounding_of(&faces.triangle(half.face()).bounds());
                let limit = limit_of(half.face());
                let (face, normal) =
                    (half.face(), normals[half.face() as usize] * if limit.is_flipped { -1.0 } else { 1.0 });
                sides.try_push(Side {
                    ends,
                    is_forward: half.is_forward(),
                    face,
                    normal,
                    conormal,
                    height,
                    rounding,
                    limit,
                })?;
            }
            Ok(())
        })?;
        let patches =
            SmoothPatches::new(faces, pending, edges, sides.iter().map(|side| side.face), normals, job)?;
        let merging = UnionFind::new(faces.positions.len())?;
        Ok(Self { faces, sides, patches, stitches: Stitches::default(), merging, is_on_boundary })
    }

    /// Stitches the rims that are polygons in one circle. Returns pairs of faces that this joins.
    pub fn stitch_rims(
        &mut self,
        joints: (&Edges, &[DVec3]),
        limit_of: impl Fn(u32) -> Limit,
        vertex_error: &mut [f64],
        job: &Job,
    ) -> Result<Vec<[u32; 2]>> {
        let joined = rims::stitch(
            self.faces,
            joints,
            |face| limit_of(face).is_closed,
            |face| {
                let (limit, patch) = (limit_of(face), self.patches.patch_of(face));
                (self.patches.width(patch) * FRACTION_OF_PATCH * limit.scale)
                    .min(limit.bore * FRACTION_OF_BORE)
            },
            (&mut self.stitches, &mut self.merging),
            vertex_error,
            job,
        )?;
        if !joined.is_empty() {
            self.record_merges()?;
        }
        Ok(joined)
    }

    fn record_merges(&mut self) -> Result<()> {
        if self.stitches.is_empty() {
            self.stitches.start(self.faces.positions.len())?;
        }
        for end in self.sides.iter().flat_map(|side| side.ends) {
            self.stitches.merged[end as usize] = self.merging.root(end);
        }
        Ok(())
    }

    /// Raises each vertex's `vertex_error` to the width of its stitches, and tells `joined` of each, which
    /// answers whether to go on.
    pub fn stitch(
        &mut self,
        vertex_error: &mut [f64],
        mut joined: impl FnMut(Joint) -> bool,
        job: &Job,
    ) -> Result<Stitches> {
        let mut is_changed = std::mem::take(&mut self.is_on_boundary);
        for pass in 0..MAX_PASSES {
            let mut pieces = self.pieces(vertex_error, job)?;
            // A piece that has its mate can find another only along a boundary edge, or where a stitch has
            // just been.
            let must_search = |piece: &Piece| {
                let changed = piece.ends.iter().filter(|&&end| is_changed[end as usize]).count();
                piece.is_free || changed > usize::from(pass == 0)
            };
            // One face searches for all that share an edge which has its mates.
            let searchers = (0..pieces.len())
                .filter(|&at| must_search(&pieces[at]) && (pieces[at].is_free || starts_a_run(&pieces, at)));
            let searchers = job.collect(searchers)?;
            self.stitches.is_watertight = !pieces.iter().any(|piece| piece.is_free);
            if searchers.is_empty() {
                break;
            }
            let (index, runs) = self.index_for(&searchers, &pieces, job)?;
            let (mut poll, mut mates) = (CancelPoll::new(job), Vec::new());
            for at in searchers {
                let first = mates.len();
                pieces[at].reach = self.find_mates(at, &pieces, (&index, &runs), &mut mates, &mut poll)?;
                self.drop_far_sides(&pieces, first, &mut mates);
            }
            let mut has_changed = false;
            is_changed.fill(false);
            for (own, other, gap) in mates {
                poll.count(64)?;
                let (own, other) = (&pieces[own], &pieces[other]);
                if gap <= own.reach.min(other.reach) && self.join([own, other], gap, vertex_error)? {
                    has_changed = true;
                    for end in own.ends.into_iter().chain(other.ends) {
                        is_changed[self.merging.root(end) as usize] = true;
                    }
                    let [a, b] = [own, other].map(|piece| &self.sides[piece.side as usize]);
                    if a.conormal.dot(b.conormal) < -SMOOTH {
                        self.patches.merge(a.face, b.face);
                    }
                    let is_rounding = gap <= a.rounding.max(b.rounding);
                    let needed = if is_rounding { 0.0 } else { gap / self.widest_crack(own, other) };
                    if !joined(([a.face, b.face], needed)) {
                        return Ok(std::mem::take(&mut self.stitches));
                    }
                }
            }
            if !has_changed {
                break;
            }
            self.record_merges()?;
        }
        Ok(std::mem::take(&mut self.stitches))
    }

    /// Prepares to go on from its last `stitches`, with cracks of the full width.
    pub fn widen(&mut self, stitches: Stitches) -> Result<()> {
        self.sides.iter_mut().for_each(|side| side.limit.scale = 1.0);
        (self.stitches, self.is_on_boundary) = (stitches, memory::filled(false, self.faces.positions.len())?);
        Ok(())
    }

    fn line(&self, piece: &Piece) -> [DVec3; 2] {
        piece.ends.map(|end| self.faces.point(end))
    }

    fn pieces(&mut self, vertex_error: &[f64], job: &Job) -> Result<Vec<Piece>> {
        let (mut pieces, mut poll) = (memory::with_capacity(self.sides.len())?, CancelPoll::new(job));
        for (number, side) in (0..).zip(&self.sides) {
            poll.count(32)?;
            let patch = self.patches.patch_of(side.face);
            let width = self.patches.width(patch);
            for [a, b] in self.stitches.pieces(side.ends).filter(|[a, b]| a != b) {
                let ends = [a.min(b), a.max(b)];
                pieces.try_push(Piece {
                    ends,
                    side: number,
                    is_free: false,
                    imbalance: if (a < b) == side.is_forward { 1 } else { -1 },
                    height: 0.0,
                    slack: 2.0 * vertex_error[a as usize].max(vertex_error[b as usize]),
                    patch,
                    width,
                    reach: f64::INFINITY,
                })?;
            }
        }
        job.sort_by_key(&mut pieces, |piece| (piece.ends, piece.side))?;
        for same in pieces.chunk_by_mut(|a, b| a.ends == b.ends) {
            poll.count(4 * same.len())?;
            let sides = || same.iter().map(|piece| &self.sides[piece.side as usize]);
            let first = self.sides[same[0].side as usize].conormal;
            let is_free = sides().skip(1).all(|side| side.conormal.dot(first) > FOLDED);
            let height = sides().map(|side| side.height).fold(f64::INFINITY, f64::min);
            let imbalance = same.iter().map(|piece| piece.imbalance).sum();
            same.iter_mut().for_each(|piece| *piece = Piece { is_free, imbalance, height, ..*piece });
        }
        Ok(pieces)
    }

    /// A piece's middle, and how far from that a mate may be.
    fn search_sphere(&self, own: &Piece) -> (Bounds, f64) {
        let ([from, to], side) = (self.line(own), &self.sides[own.side as usize]);
        let widest =
            if own.is_free { NARROW_PATCH * own.width * FRACTION_OF_PATCH * side.limit.scale } else { 0.0 };
        let slack = own.slack * if own.imbalance == 0 { 1.0 } else { MAX_CROSSED };
        // A mate's triangle, and so its rounding, may be much larger than this one.
        (Bounds::around([from.midpoint(to)]), widest.max(64.0 * side.rounding).max(slack))
    }

    /// The runs of pieces with equal ends that the `searchers` may reach, and an index with a box for each.
    fn index_for(&self, searchers: &[usize], pieces: &[Piece], job: &Job) -> Result<(BoxIndex, Vec<Run>)> {
        let starts =
            job.collect((0..pieces.len()).filter(|&at| starts_a_run(pieces, at)).chain([pieces.len()]))?;
        let run_of = |&[start, end]: &[usize; 2]| Run { line: self.line(&pieces[start]), pieces: start..end };
        let mut runs = job.collect(starts.array_windows().map(run_of))?;
        let (origin, bounds_of) = (self.line(&pieces[searchers[0]])[0], |run: &Run| Bounds::around(run.line));
        // After the first passes few search, and most of the time would go into sorting boxes that none of them meets.
        if FEW_SEARCH * searchers.len() < runs.len() {
            let spheres = searchers.iter().map(|&at| self.search_sphere(&pieces[at]));
            let reached = BoxIndex::build(spheres.map(|(middle, radius)| middle.grown(radius)), origin, job)?;
            runs = job.collect(
                runs.into_iter().filter(|run| reached.meeting(&bounds_of(run), |_| Break(())).is_break()),
            )?;
        }
        Ok((BoxIndex::build(runs.iter().map(bounds_of), origin, job)?, runs))
    }

    /// Lists the mates that pass the piece's middle, and gives its reach.
    fn find_mates(
        &self,
        at: usize,
        pieces: &[Piece],
        (index, runs): (&BoxIndex, &[Run]),
        mates: &mut Vec<(usize, usize, f64)>,
        poll: &mut CancelPoll,
    ) -> Result<f64> {
        let (own, mut reach, mut candidates) = (&pieces[at], f64::INFINITY, 0);
        let ([from, to], (middle, mut radius)) = (self.line(own), self.search_sphere(own));
        let along = to - from;
        let end = index.nearest_first_across(&middle, along.try_normalize(), &mut radius, |run, radius| {
            let (others, [c, d]) = (runs[run].pieces.clone(), runs[run].line);
            let candidate = &pieces[others.start];
            candidates += others.len();
            let [first, last] = [c, d].map(|end| (end - middle.min).dot(along));
            if first * last > 0.0 || own.ends == candidate.ends {
                // The candidate does not pass the middle.
            } else if (last - first).powi(2)
                <= PARALLEL * PARALLEL * along.length_squared() * c.distance_squared(d)
            {
                // The far side of a hole. The edges beyond it belong to other holes.
                let way = c.lerp(d, first / (first - last)) - middle.min;
                let is_ahead = || way.dot(self.sides[own.side as usize].conormal) < -SMOOTH * way.length();
                if own.is_free
                    && candidate.is_free
                    && pieces[others].iter().any(|it| it.patch == own.patch)
                    && is_ahead()
                {
                    reach = reach.min(2.0 * way.length());
                    *radius = radius.min(reach);
                }
            } else if (c - middle.min).cross(d - c).length_squared()
                > *radius * *radius * c.distance_squared(d)
            {
                // Only the candidate's box is near.
            } else {
                for other in others.take(MAX_CANDIDATES) {
                    let Some(gap) = self.gap(own, &pieces[other]).filter(|&gap| gap <= reach) else {
                        continue;
                    };
                    if own.is_free {
                        reach = reach.min(MATE_GAP_RATIO * gap.max(noise_of(&middle)));
                        *radius = radius.min(reach);
                    }
                    break_on_error(mates.try_push((at, other, gap))).map_break(Some)?;
                }
            }
            break_on_error(poll.count(16)).map_break(Some)?;
            if candidates < MAX_CANDIDATES { Continue(()) } else { Break(None) }
        });
        into_result(end.break_value().flatten().map_or(Continue(()), Break)).map(|()| reach)
    }

    /// Where two thin walls end in line, each side is near both sides of the other. So of one piece's mates, from `first`
    /// on, those in line that face against it go if a nearer one faces its way.
    fn drop_far_sides(&self, pieces: &[Piece], first: usize, mates: &mut Vec<(usize, usize, f64)>) {
        let way_of = |&(own, other, _): &(usize, usize, f64)| {
            let [own, other] = [own, other].map(|at| &self.sides[pieces[at].side as usize]);
            (own.conormal.dot(other.conormal) < -SMOOTH)
                .then(|| (own.normal.dot(other.normal) > 0.0, own.rounding))
        };
        let alike = mates[first..].iter().filter(|mate| matches!(way_of(mate), Some((true, _))));
        let nearest = alike.map(|mate| mate.2).fold(f64::INFINITY, f64::min);
        let is_far = |mate: &mut (usize, usize, f64)| matches!(way_of(mate), Some((false, rounding)) if mate.2 > nearest + rounding);
        mates.extract_if(first.., is_far).for_each(drop);
    }

    /// How far apart two pieces get while they run side by side, if the gap may be a crack.
    fn gap(&self, own: &Piece, other: &Piece) -> Option<f64> {
        let ([a, b], [c, d]) = (self.line(own), self.line(other));
        let [side, mate] = [own, other].map(|piece| &self.sides[piece.side as usize]);
        let (along, its) = (b - a, d - c);
        if side.face == mate.face {
            return None;
        }
        let [first, last] = [c, d].map(|end| (end - a).dot(along) / along.length_squared());
        let [start, end] =
            [first, last].map(|fraction| -perpendicular_part(a + along * fraction.clamp(0.0, 1.0) - c, its));
        let gap = start.length().max(end.length());
        let scale = side.limit.scale.min(mate.limit.scale);
        let mut limit = self.widest_crack(own, other) * scale;
        // The bores are those of the solids that narrow stitches make, so they limit only wide ones.
        if scale >= 1.0 && (side.conormal.dot(mate.conormal).abs() > SMOOTH || !own.is_free || !other.is_free)
        {
            let bore = side.limit.bore.max(mate.limit.bore);
            // The outside of a thin wall does not go on into the bore of the next.
            let is_far_side =
                side.conormal.dot(mate.conormal) < -SMOOTH && side.normal.dot(mate.normal) < 0.0;
            limit = if is_far_side && bore.is_finite() { 0.0 } else { limit.min(bore * FRACTION_OF_BORE) };
            // Nor does it go on into the edge of another solid, such as the cap of a rod within it.
            if bore.is_finite() && side.limit.shell != mate.limit.shell && !(own.is_free && other.is_free) {
                limit = limit.min(self.widest_crack(own, other) * NARROW);
            }
        }
        // An edge that already has its mate, or one reached across the patch's own faces, is only taken for
        // the same edge if it is much nearer than the next row of edges.
        let is_overlap = own.patch == other.patch && (start + end).dot(side.conormal) > gap / 2.0;
        if !own.is_free && !other.is_free {
            // Only where stitches may have crossed, or have already brought their ends together.
            let slack = if own.imbalance != 0 || other.imbalance != 0 {
                MAX_CROSSED * own.slack.min(other.slack)
            } else if own.ends.iter().any(|end| other.ends.contains(end)) {
                own.slack.min(other.slack)
            } else {
                0.0
            };
            limit = limit.min(slack).min(own.height.min(other.height) * FRACTION_OF_PATCH);
        } else if is_overlap || !own.is_free || !other.is_free {
            limit = limit.min(own.height.min(other.height) * FRACTION_OF_PATCH);
        }
        (gap <= limit.max(side.rounding).max(mate.rounding)).then_some(gap)
    }

    fn widest_crack(&self, a: &Piece, b: &Piece) -> f64 {
        let cosine = self.sides[a.side as usize].conormal.dot(self.sides[b.side as usize].conormal);
        let width = match cosine < -SMOOTH && a.patch != b.patch {
            true => a.width + b.width,
            false => a.width.max(b.width).min(NARROW_PATCH * a.width.min(b.width)),
        };
        // Faces that fold back on each other are two sheets, unless they meet as a wedge.
        width * FRACTION_OF_PATCH * (1.0 - cosine.max(0.0) * cosine).max(0.0).sqrt()
    }

    /// Puts each end of either piece on the other: at its end if that is near, or else between its ends.
    fn join(&mut self, pieces: [&Piece; 2], gap: f64, vertex_error: &mut [f64]) -> Result<bool> {
        let [first, second] = pieces.map(|piece| self.line(piece));
        let (width, shorter) = (
            gap.max(noise_of(&Bounds::around(first))),
            first[0].distance(first[1]).min(second[0].distance(second[1])),
        );
        // An end that slid farther would close a gap that is meant.
        let [farthest, other] = pieces.map(|piece| piece.width * FRACTION_OF_PATCH * NARROW);
        let (reach, mut has_changed) = (
            (MAX_SLIDE * width)
                .min(farthest.max(other).max(SURE_SLIDE * width))
                .clamp(shorter * SHORTEST_PIECE, shorter / MAX_SLIDE)
                .max(MATE_GAP_RATIO * width),
            false,
        );
        for [own, other] in [pieces, [pieces[1], pieces[0]]] {
            let line = self.line(other);
            for vertex in own.ends {
                let point = self.faces.point(vertex);
                let nearer = usize::from(point.distance_squared(line[1]) < point.distance_squared(line[0]));
                let (end, distance) = (other.ends[nearer], point.distance(line[nearer]));
                let fraction_of =
                    |[from, to]: [DVec3; 2]| (point - from).dot(to - from) / from.distance_squared(to);
                let is_nearest =
                    own.ends.iter().all(|&own| self.faces.point(own).distance(line[nearer]) >= distance);
                if is_nearest && distance <= reach {
                    has_changed |= self.merging.root(vertex) != self.merging.root(end);
                    self.merging.union(vertex, end);
                    [vertex, end]
                        .into_iter()
                        .for_each(|at| vertex_error[at as usize] = vertex_error[at as usize].max(distance));
                } else if (0.0..1.0).contains(&fraction_of(line)) && distance > 0.0 {
                    let edge = self.sides[other.side as usize].ends;
                    has_changed |= self
                        .stitches
                        .split(edge, (fraction_of(edge.map(|end| self.faces.point(end))), vertex))?;
                    [vertex, edge[0], edge[1]]
                        .into_iter()
                        .for_each(|at| vertex_error[at as usize] = vertex_error[at as usize].max(gap));
                }
            }
        }
        Ok(has_changed)
    }
}
