//! Leads a ray through a target's trees to the triangles that it may hit.

use super::{Cast, Cull, Goal};
use crate::bvh::{BoxTree, Course, LocalRay, Walk};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::mesh::Body;
use crate::query::{QueryFilter, Target, View};
use crate::scene::{Blas, Cluster};
use crate::simd::{Kernel, Lanes, SetLanes, Simd, with_simd};
use arrayvec::ArrayVec;
use std::cell::{Cell, RefCell};

/// A triangle that f32 could not rule out. It waits, since a nearer one may spare it the f64 work.
#[derive(Clone, Copy)]
struct Suspect {
    id: u32,
    earliest: f32,
    is_pierced: bool,
}

type Suspects = ArrayVec<Suspect, 16>;

pub struct Search<'q> {
    cast: &'q Cast,
    admission: &'q QueryFilter<'q>,
    course: Course,
    poll: RefCell<CancelPoll<'q>>,
    is_cancelled: Cell<bool>,
}

impl<'q> Search<'q> {
    #[inline(always)]
    pub fn run<'a>(
        kernel: Kernel,
        target: Target<'a>,
        cast: &'q Cast,
        admission: &'q QueryFilter,
        goal: &mut impl Goal<Body<'a>>,
        job: &'q Job,
    ) -> Result<()> {
        let (poll, is_cancelled) = (RefCell::new(CancelPoll::new(job)), Cell::new(false));
        let search = Self { cast, admission, course: Course::new(&cast.ray), poll, is_cancelled };
        match target {
            Target::Mesh(shape, tree) => search.blas(kernel, &Blas::of_mesh(shape, tree), goal),
            Target::Scene(state) => {
                let layout = state.layout();
                search.boxes(kernel, layout.top.as_ref(), layout.clusters.len(), goal, |number, goal| {
                    search.cluster(kernel, &layout.clusters[number], goal);
                });
            }
        }
        if search.is_cancelled.get() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The same in one tree.
    pub fn run_in<'a>(
        view: &'q View,
        blas: &Blas<'a>,
        cast: &'q Cast,
        goal: &mut impl Goal<Body<'a>>,
        job: &'q Job,
    ) -> Result<()> {
        let (poll, is_cancelled) = (RefCell::new(CancelPoll::new(job)), Cell::new(false));
        let search =
            Self { cast, admission: &view.admission, course: Course::new(&cast.ray), poll, is_cancelled };
        search.blas(view.kernel, blas, goal);
        if search.is_cancelled.get() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Counts a costly step, and says whether the search is over.
    #[inline(always)]
    fn is_over<'a>(&self, goal: &impl Goal<Body<'a>>) -> bool {
        if self.poll.borrow_mut().step().is_err() {
            self.is_cancelled.set(true);
        }
        goal.is_met() || self.is_cancelled.get()
    }

    #[inline(always)]
    fn cluster<'a>(&self, kernel: Kernel, cluster: &'a Cluster, goal: &mut impl Goal<Body<'a>>) {
        match cluster.blas() {
            Some(blas) => self.blas(kernel, &blas, goal),
            None => {
                self.boxes(kernel, cluster.boxes.as_deref(), cluster.roster.len(), goal, |number, goal| {
                    let member = cluster
                        .roster
                        .get(number)
                        .filter(|member| self.admission.admits(&member.instance.placement));
                    if let Some(blas) = member.and_then(|member| member.blas()) {
                        self.blas(kernel, &blas, goal);
                    }
                })
            }
        }
    }

    /// Visits those of `count` boxes that the ray meets, or all if they have no tree.
    #[inline(always)]
    fn boxes<'a, G: Goal<Body<'a>>>(
        &self,
        kernel: Kernel,
        boxes: Option<&BoxTree>,
        count: usize,
        goal: &mut G,
        visit: impl Fn(usize, &mut G),
    ) {
        let Some(BoxTree { frame, tree }) = boxes else {
            for number in 0..count {
                if !self.is_over(goal) {
                    visit(number, goal);
                }
            }
            return;
        };
        with_simd!(kernel, |simd| {
            let Some((ray, timing)) = LocalRay::new(&self.course, frame) else { return };
            let mut walk = Walk::new();
            walk.begin(tree);
            while let Some(number) =
                walk.next_leaf(simd, tree, &ray, timing.place_after(goal.reach(&self.cast.ray)))
            {
                visit(number, goal);
                if self.is_over(goal) {
                    return;
                }
            }
        });
    }

    #[inline(always)]
    fn blas<'a>(&self, kernel: Kernel, blas: &Blas<'a>, goal: &mut impl Goal<Body<'a>>) {
        with_simd!(kernel, |simd| self.triangles(simd, blas, goal));
    }

    #[inline(always)]
    fn triangles<'a, G: Goal<Body<'a>>>(&self, simd: impl Simd, blas: &Blas<'a>, goal: &mut G) {
        let Some((ray, timing)) = LocalRay::new(&self.course, blas.frame) else { return };
        // f32 knows nothing of sides, nor of a `t` that overflows.
        let piercing_counts = self.cast.cull == Cull::None && Course::is_ordinary(&self.cast.ray);
        let sees_all = blas.owners.all_living() && self.admission.admits_everything();
        let mut limit = timing.place_after(goal.reach(&self.cast.ray));
        let (mut walk, mut suspects) = (Walk::new(), Suspects::new());
        walk.begin(&blas.tree.tree);
        while let Some(leaf) = walk.next_leaf(simd, &blas.tree.tree, &ray, limit) {
            for packet in blas.tree.leaf(leaf) {
                let sight = packet.sight(simd, &ray);
                if !sight.may_pierce(simd) {
                    continue;
                }
                let found = sight.candidates(simd, &ray);
                let (earliest, proved_by) = (found.earliest.to_array(), found.proved_by.to_array());
                for lane in SetLanes(found.earliest.at_most(simd.splat(limit))) {
                    let id = packet.id(lane);
                    if !sees_all
                        && !blas
                            .owners
                            .resolve(id)
                            .is_some_and(|(body, _)| self.admission.admits(body.placement))
                    {
                        continue;
                    }
                    let is_pierced = found.doubt.unsigned_lanes() >> lane & 1 == 0;
                    if piercing_counts && proved_by[lane] <= limit {
                        goal.take_proof();
                        if G::WANTS_NEAREST {
                            limit = proved_by[lane];
                        }
                    }
                    if suspects.is_full() {
                        self.judge_early(blas, &mut suspects, limit, goal);
                        if self.is_over(goal) {
                            return;
                        }
                        limit = limit.min(timing.place_after(goal.reach(&self.cast.ray)));
                    }
                    if goal.is_met() {
                        return;
                    }
                    suspects.push(Suspect { id, earliest: earliest[lane], is_pierced });
                }
            }
        }
        self.judge(blas, &suspects, limit, goal);
    }

    #[inline(always)]
    fn judge<'a>(&self, blas: &Blas<'a>, suspects: &[Suspect], limit: f32, goal: &mut impl Goal<Body<'a>>) {
        for suspect in suspects {
            if suspect.earliest <= limit
                && !goal.is_met()
                && let Some((body, triangle)) = blas.owners.resolve(suspect.id)
            {
                self.cast.judge(body, triangle, suspect.is_pierced, goal);
            }
        }
    }

    #[cold]
    fn judge_early<'a>(
        &self,
        blas: &Blas<'a>,
        suspects: &mut Suspects,
        limit: f32,
        goal: &mut impl Goal<Body<'a>>,
    ) {
        self.judge(blas, suspects, limit, goal);
        suspects.clear();
    }
}
