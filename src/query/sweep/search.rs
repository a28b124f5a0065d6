//! Finds the pairs of triangles that a sweep must judge.

use super::contacts::Contacts;
use super::track::{Face, Party, Track};
use crate::bvh::{Convex, HalfSpace, TriangleSource};
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, extent_along};
use crate::memory::TryPush;
use crate::mesh::{Body, Surface};
use crate::query::ray::Cast;
use crate::query::scan::Scan;
use crate::query::{Hit, QueryFilter, Selector, Target, View};
use crate::scene::{Instance, PlacedBvh};
use crate::simd::Kernel;
use arrayvec::ArrayVec;
use glam::DVec3;

/// With more vertices than this, a body's box on the track is taken from its own box.
const MOST_VERTICES: usize = 4096;
/// Testing this many triangles of a mover is quicker than walking its tree for each obstacle.
const FEW_TRIANGLES: usize = 24;
/// Triangles that count as a pair come within this many tolerances of each other.
const MARGIN: f64 = 4.0;

/// Instances that move together, each with its mesh's own BVH unless it has few triangles.
pub struct Mover<'a> {
    instances: Vec<(&'a Instance, Option<PlacedBvh>)>,
    /// Those of the target's instances that are the mover itself.
    own: Selector,
}

impl<'a> Mover<'a> {
    pub fn new(instances: impl Iterator<Item = &'a Instance>, own: Selector, job: &Job) -> Result<Self> {
        let mut listed = Vec::new();
        for instance in instances.filter(|instance| !instance.bounds.is_empty()) {
            let tree =
                (instance.shape.count() > FEW_TRIANGLES).then(|| PlacedBvh::kept(instance.body(), job));
            listed.try_push((instance, tree.transpose()?))?;
        }
        Ok(Self { instances: listed, own })
    }

    /// At `t` along the path, the mover is displaced by the ray's point.
    pub fn sweep(
        &self,
        view: &View<'a>,
        path: &Cast,
        tolerance: f64,
        job: &Job,
    ) -> Result<Option<Hit<Body<'a>>>> {
        let Some((first, _)) = self.instances.first() else { return Ok(None) };
        let track = Track::new(&path.ray, first);
        let mut contacts = Contacts::new(&track, path.cull, tolerance, view.kernel);
        let obstacle_rounding = match view.target {
            Target::Mesh(shape, _) => Body::unplaced(shape).most_rounding(),
            Target::Scene(state) => state.top.most_rounding,
        };
        for (instance, tree) in &self.instances {
            let body = instance.body();
            let margin =
                MARGIN * tolerance.max(obstacle_rounding + body.most_rounding() + 2.0 * track.noise());
            let bounds = bounds_on(&track, body);
            let (way, corners) = (track.way_of(&bounds.grown(margin), Party::Obstacle), bounds.corners());
            let mut faces = None;
            view.triangles((&Convex(&way), contacts.reach()), job, |other, triangle, reach| {
                if !self.own.names(other.placement)
                    && let Some(obstacle) = track.face(other, triangle, Party::Obstacle)
                    && let shadow = Shadow::new(&obstacle.facet, margin)
                    && shadow.may_meet(&corners, [track.range[0], contacts.reach()])
                    && !contacts.is_culled(&obstacle, Party::Obstacle)
                {
                    if let Some(tree) = tree {
                        judge_against((body, tree), (&obstacle, &shadow), &mut contacts, view.kernel, job)?;
                    } else {
                        for face in faces.get_or_insert_with(|| faces_of(body, &contacts)) {
                            if shadow.may_meet(&face.facet.corners, [track.range[0], contacts.reach()]) {
                                contacts.judge(face, &obstacle, job)?;
                            }
                        }
                    }
                    *reach = contacts.reach();
                }
                Ok(true)
            })?;
        }
        let t_of =
            |distance: f64| (distance / track.distance_per_t).max(path.ray.t_min).min(path.ray.t_max) + 0.0;
        Ok(contacts.into_hit(job)?.map(|hit| Hit { t: t_of(hit.t), ..hit }).filter(|hit| hit.t.is_finite()))
    }
}

fn bounds_on(track: &Track, Body { shape, placement }: Body) -> Bounds {
    let (bounds, corners) = (shape.bounds(), shape.bounds().corners());
    let points = if shape.positions().len() > MOST_VERTICES { &corners } else { shape.positions() };
    // A vertex that no triangle uses may lie anywhere.
    let used = points.iter().map(|point| point.clamp(bounds.min, bounds.max));
    Bounds::around(used.map(|point| track.local(placement.transform.point(point), Party::Mover)))
}

/// Those that culling keeps, the foremost first.
fn faces_of<'a>(body: Body<'a>, contacts: &Contacts) -> ArrayVec<Face<'a>, FEW_TRIANGLES> {
    let faces =
        body.shape.hittable().filter_map(|triangle| contacts.track.face(body, triangle, Party::Mover));
    let mut faces: ArrayVec<_, _> = faces.filter(|face| !contacts.is_culled(face, Party::Mover)).collect();
    faces.sort_unstable_by(|a, b| b.facet.centroid().z.total_cmp(&a.facet.centroid().z));
    faces
}

/// What an obstacle's triangle blocks: the prism behind it, along the move.
struct Shadow<'f> {
    facet: &'f Facet,
    /// Each an outward normal, and the greatest height along it.
    sides: [(DVec3, f64); 3],
    margin: f64,
}

impl<'f> Shadow<'f> {
    fn new(facet: &'f Facet, margin: f64) -> Self {
        let sides = facet.edges().map(|[from, to]| {
            let outward = (to - from).cross(DVec3::Z).normalize_or(DVec3::X) * facet.normal.z.signum();
            (outward, extent_along(&facet.corners, DVec3::ZERO, outward).1 + margin)
        });
        Self { facet, sides, margin }
    }

    /// False if the hull of some points passes it by, or stays clear of its plane between two distances.
    #[inline(always)]
    fn may_meet(&self, points: &[DVec3], range: [f64; 2]) -> bool {
        let Facet { corners, normal } = self.facet;
        let ((low, high), [from, to]) =
            (extent_along(points, corners[0], *normal), range.map(|at| at * normal.z));
        let is_clear = low + from.min(to) > self.margin || high + from.max(to) < -self.margin;
        !is_clear
            && self.sides.iter().all(|&(outward, most)| extent_along(points, DVec3::ZERO, outward).0 <= most)
    }
}

/// Judges the body's triangles that can reach one obstacle.
fn judge_against<'a>(
    (body, tree): (Body<'a>, &PlacedBvh),
    (obstacle, shadow): (&Face<'a>, &Shadow),
    contacts: &mut Contacts<'a, '_>,
    kernel: Kernel,
    job: &Job,
) -> Result<()> {
    let (track, &Shadow { facet, sides, margin }) = (contacts.track, shadow);
    let sides = sides.map(|(outward, most)| track.half_space(outward, most, Party::Mover));
    let way: ArrayVec<HalfSpace, 9> =
        track.way_of(&facet.bounds().grown(margin), Party::Mover).into_iter().chain(sides).collect();
    let (scan, mut poll) =
        (Scan { kernel, filter: &QueryFilter::EVERYTHING, query: &Convex(&way) }, CancelPoll::new(job));
    into_result(scan.triangles(&tree.blas(body), &mut contacts.reach(), &mut |_, triangle, reach| {
        let corners = body.triangle(triangle).0.map(|corner| track.local(corner, Party::Mover));
        let may_meet = shadow.may_meet(&corners, [track.range[0], *reach]);
        let judged = match may_meet.then(|| track.face(body, triangle, Party::Mover)).flatten() {
            Some(mover) if !contacts.is_culled(&mover, Party::Mover) => contacts.judge(&mover, obstacle, job),
            _ => Ok(()),
        };
        *reach = contacts.reach();
        break_on_error(judged.and_then(|()| poll.step()))
    }))
}
