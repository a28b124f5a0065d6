//! Builds clusters for instances. It is the long work, so it only reads a state; a draft adopts the result.

use super::instance::weight_of;
use super::roster::Member;
use super::{Cluster, Draft, Instance, State, partition};
use crate::bvh::{Settings, TriangleSource};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::sync::Arc;

/// New instances settle at once if they weigh this much and are a good share of the scene.
const BULK_WEIGHT: usize = 8192;
const BULK_SHARE: usize = 4;
/// A young cluster takes in those with up to this many times its members, so there are only a few.
const YOUNG_GROWTH: usize = 6;
const YOUNG_MOST_MEMBERS: usize = 1 << 15;
/// Less than this is built on one thread.
const WORTH_THREADS: usize = 8192;

#[derive(Default)]
pub struct Arrangement {
    pub clusters: Vec<Arc<Cluster>>,
    /// Of the instances that were pending or unsettled.
    pub weight: usize,
}

impl Arrangement {
    /// Settled clusters for these instances.
    pub(super) fn settling(mut instances: Vec<Arc<Instance>>, settings: Settings, job: &Job) -> Result<Self> {
        let weight = weight_of(&instances);
        job.expect(
            instances
                .iter()
                .filter(|instance| instance.flattened)
                .map(|instance| instance.shape.count())
                .sum(),
        );
        let mut groups = memory::collect(
            partition::into_groups(&mut instances, job)?.into_iter().map(|group| (group, None)),
        )?;
        job.narrowed(usize::from(weight < WORTH_THREADS), |job| {
            let build = |(group, built): &mut (&mut [Arc<Instance>], _), job: &Job| {
                *built = Some(Arc::new(match group[0].flattened {
                    true => Cluster::flat(group, settings, job)?,
                    false => Cluster::placed(with_own_trees(group, job)?, settings.kind, false, job)?,
                }));
                Ok(())
            };
            // A few clusters of unequal size would leave threads idle, so they share each one instead.
            if groups.len() < 8 || groups.len() < 4 * job.threads() {
                groups.iter_mut().try_for_each(|group| build(group, job))
            } else {
                job.each(groups.iter_mut(), build)
            }
        })?;
        Ok(Self { clusters: memory::collect(groups.into_iter().filter_map(|(_, built)| built))?, weight })
    }

    /// Clusters for new instances beside the `existing` ones, at a cost that follows their own size.
    fn receiving(
        instances: Vec<Arc<Instance>>,
        existing: &[Arc<Cluster>],
        settings: Settings,
        job: &Job,
    ) -> Result<Self> {
        let weight = weight_of(&instances);
        let scene_weight: usize = existing.iter().map(|cluster| cluster.living_weight).sum();
        if instances.is_empty() {
            return Ok(Self::default());
        } else if scene_weight == 0 || (weight >= BULK_WEIGHT && weight * BULK_SHARE >= scene_weight) {
            return Self::settling(instances, settings, job);
        }
        let mut members = with_own_trees(&instances, job)?;
        let mut young = memory::collect(existing.iter().filter(|cluster| cluster.young))?;
        young.sort_unstable_by_key(|cluster| cluster.roster.living());
        for cluster in young {
            let living = cluster.roster.living();
            if living > YOUNG_GROWTH * (members.len() + 2) || members.len() + living > YOUNG_MOST_MEMBERS {
                break;
            }
            cluster.roster.members().try_for_each(|member| members.try_push(member.clone()))?;
        }
        Ok(Self { clusters: vec![Arc::new(Cluster::placed(members, settings.kind, true, job)?)], weight })
    }
}

fn with_own_trees(instances: &[Arc<Instance>], job: &Job) -> Result<Vec<Member>> {
    let (mut members, mut poll) = (memory::with_capacity(instances.len())?, CancelPoll::new(job));
    for instance in instances {
        poll.count(64)?;
        members.push(Member::with_own_tree(instance.clone(), job)?);
    }
    Ok(members)
}

impl State {
    /// Clusters for all that is pending.
    pub fn arrange_pending(&self, job: &Job) -> Result<Arrangement> {
        let pending =
            memory::collect(self.pending.into_iter().filter_map(|id| self.instances.get(id).cloned()))?;
        Arrangement::receiving(pending, &self.layout.clusters, self.settings, job)
    }

    /// The best clusters for the whole scene, or None if it has them.
    pub fn arrange_afresh(&self, settings: Settings, job: &Job) -> Result<Option<Arrangement>> {
        if self.pristine && settings == self.settings {
            return Ok(None);
        }
        let instances =
            memory::collect(self.instances().filter(|instance| !instance.bounds.is_empty()).cloned())?;
        Arrangement::settling(instances, settings, job).map(Some)
    }

    /// Does now what inside tests would do to each mesh when they first meet it.
    pub fn prepare_inside_tests(&self, job: &Job) -> Result<()> {
        let shapes = memory::collect(self.shapes())?;
        job.narrowed(usize::from(self.triangle_count < WORTH_THREADS), |job| {
            job.each(shapes.chunks(16), |shapes, job| {
                shapes.iter().try_for_each(|shape| shape.prepare_inside_tests(job)).and_then(|()| job.poll())
            })
        })
    }

    /// This state with clusters that were built from it.
    pub fn adopting(&self, arrangement: &Arrangement) -> Result<Self> {
        let mut draft = Draft::of(self)?;
        draft.adopt(arrangement)?;
        draft.state.pristine |= self.layout.clusters.is_empty();
        draft.finish()
    }

    /// This state with the clusters that `arrange_afresh` built from it.
    pub fn replacing_clusters(&self, arrangement: &Arrangement, settings: Settings) -> Result<Self> {
        let mut draft =
            Draft::of(&Self { pending: Default::default(), settings, pristine: true, ..self.clone() })?;
        draft.clusters = memory::copied(&arrangement.clusters)?;
        draft.finish()
    }
}

impl Draft {
    /// Clusters for what this draft has changed. What others left pending is theirs to pay for.
    pub fn arrange_changes(&mut self, job: &Job) -> Result<Arrangement> {
        self.changed.sort_unstable();
        self.changed.dedup();
        let pending = self.changed.iter().filter(|id| self.state.pending.contains(id));
        let instances = memory::collect(pending.filter_map(|id| self.state.instances.get(id).cloned()))?;
        Arrangement::receiving(instances, &self.clusters, self.state.settings, job)
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.state.settings = settings;
    }
}
