//! What queries run against, and the set-up that they all share.

use super::batch::check_length;
use super::options::QueryOptions;
use crate::bvh::Validity;
use crate::error::Result;
use crate::exact::Clip;
use crate::job::Job;
use crate::live::{LiveMesh, LiveScene};
use crate::memory::Unaligned;
use crate::query::ray::Cull;
use crate::query::{self, Element, Filter, QueryFilter, Selector, View};
use crate::simd::Kernel;
use std::sync::Arc;

/// A batch of this many queries pays for finding the clip planes that cut nothing off.
const WORTH_TESTING_PLANES: usize = 128;

/// A mesh or a scene, as queries see it. Any thread may query it while others edit it.
#[derive(Clone)]
pub struct Target(pub(super) Live);

#[derive(Clone)]
pub(super) enum Live {
    Mesh(Arc<LiveMesh>),
    Scene(Arc<LiveScene>),
}

/// A batch of queries on one state of a target.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) target: query::Target<'a>,
    pub(super) cull: Cull,
    pub(super) kernel: Kernel,
    pub(super) clip: Option<&'a Clip>,
    filter: Option<&'a Filter<'a>>,
    pub(super) ignore_each: &'a [Unaligned<Element>],
}

impl Target {
    /// For tests: checks the invariants of every BVH that it has now, and names the first that is broken.
    pub fn validate(&self) -> Validity {
        match &self.0 {
            Live::Mesh(mesh) => mesh.shape().validate(),
            Live::Scene(scene) => scene.state().validate(),
        }
    }

    /// Takes the present state, reports that work begins, does pending tree work, and runs `task`, which is
    /// to count off `count` units.
    #[inline(always)]
    pub(super) fn query<R>(
        &self,
        options: &QueryOptions,
        count: usize,
        task: impl FnOnce(&Query, &Job) -> Result<R>,
    ) -> Result<R> {
        options.refuse_clip_planes()?;
        self.run((options, None), count, task)
    }

    /// `query` for a task that honours clip planes.
    #[inline(always)]
    pub(super) fn clipped_query<R>(
        &self,
        options: &QueryOptions,
        count: usize,
        task: impl FnOnce(&Query, &Job) -> Result<R>,
    ) -> Result<R> {
        let checked;
        let clip = match options.clip_planes {
            [] => None,
            _ => {
                checked = options.clip()?;
                Some(&checked)
            }
        };
        self.run(
            (options, clip),
            count,
            #[inline(always)]
            |query, job| {
                let needed = match clip {
                    Some(_) if count >= WORTH_TESTING_PLANES => query.view(0).planes_that_cut(job)?,
                    _ => None,
                };
                let clip =
                    needed.as_ref().map_or(clip, |needed| (!needed.planes.is_empty()).then_some(needed));
                task(&Query { clip, ..*query }, job)
            },
        )
    }

    #[inline(always)]
    fn run<R>(
        &self,
        (options, clip): (&QueryOptions, Option<&Clip>),
        count: usize,
        task: impl FnOnce(&Query, &Job) -> Result<R>,
    ) -> Result<R> {
        let QueryOptions { cull, kernel, max_threads, mut filter, mut ignore_each, progress, .. } = *options;
        if !ignore_each.is_empty() {
            check_length(ignore_each.len(), count, "ignore_each")?;
        }
        let (mut shape, mut scene) = (None, None);
        match &self.0 {
            Live::Mesh(mesh) => (shape, filter, ignore_each) = (Some(mesh.shape()), None, &[]),
            Live::Scene(live) => scene = Some((live, live.state())),
        }
        let (mut hashed, batch_filter);
        if let Some(listed) = filter.filter(|_| count > 1) {
            hashed = None;
            batch_filter = listed.for_batch(&mut hashed)?;
            filter = Some(&batch_filter);
        }
        Job::run(
            max_threads as usize,
            progress,
            #[inline(always)]
            |job| {
                if count > 1 {
                    job.expect(count);
                }
                let arranged;
                let target = match (&scene, &shape) {
                    (Some((live, state)), _) if live.is_ready(state) => query::Target::Scene(state),
                    (Some((live, state)), _) => {
                        arranged = live.arranged(state, job)?;
                        query::Target::Scene(&arranged)
                    }
                    (None, Some(shape)) => query::Target::Mesh(shape, shape.tree(job)?),
                    (None, None) => unreachable!("the target is a mesh or a scene"),
                };
                task(&Query { target, cull, kernel: kernel.resolve(), clip, filter, ignore_each }, job)
            },
        )
    }
}

impl<'a> Query<'a> {
    pub(super) fn ignoring(&self, ignore_each: &'a [Unaligned<Element>]) -> Self {
        Self { ignore_each, ..*self }
    }

    pub(super) fn sees_everything(&self) -> bool {
        self.filter.is_none() && self.ignore_each.is_empty()
    }

    /// What the query with this index sees.
    #[inline(always)]
    pub(super) fn filter(&self, index: usize) -> QueryFilter<'_> {
        let ignored =
            self.ignore_each.get(index).map_or(Selector::Nothing, |element| element.get().selector());
        QueryFilter { filter: self.filter, ignored }
    }

    /// What all these queries see, if it is the same.
    pub(super) fn shared_view(&self, mut indices: impl Iterator<Item = usize>) -> Option<View<'_>> {
        let view = self.view(indices.next().unwrap_or(0));
        let is_alike = |index| self.filter(index).ignored == view.filter.ignored;
        (self.ignore_each.is_empty() || indices.all(is_alike)).then_some(view)
    }

    #[inline(always)]
    pub(super) fn view(&self, index: usize) -> View<'_> {
        View { kernel: self.kernel, target: self.target, filter: self.filter(index), clip: self.clip }
    }
}
