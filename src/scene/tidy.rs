//! Keeps an edited scene fast, a bounded step at a time.
//!
//! Young instances and struck members are a debt. While it is too large, a step rebuilds the settled
//! cluster that owes most, together with the young instances that lie nearest to it.

use super::instance::weight_of;
use super::{Arrangement, Cluster, Instance, State, partition};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::sync::Arc;

/// The most that one step rebuilds, in triangles.
const STEP_WEIGHT: usize = 48 << 10;
/// The debt may be this fraction of the scene, and a little more so that tiny scenes are left alone.
const DEBT_SHARE: usize = 6;
const FREE_DEBT: usize = 1024;
/// This many young instances are asked where they belong, to choose the cluster.
const POLLED: usize = 256;

impl State {
    fn young_instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.layout.clusters.iter().filter(|cluster| cluster.young).flat_map(|cluster| cluster.instances())
    }

    pub fn needs_tidying(&self) -> bool {
        let owed = |cluster: &Arc<Cluster>| match cluster.young {
            true => cluster.living_weight,
            false => cluster.built_weight - cluster.living_weight,
        };
        let weight: usize = self.layout.clusters.iter().map(|cluster| cluster.living_weight).sum();
        self.layout.clusters.iter().map(owed).sum::<usize>() > weight / DEBT_SHARE + FREE_DEBT
    }

    pub fn arrange_tidying_step(&self, job: &Job) -> Result<Arrangement> {
        let hosts = memory::collect(
            self.layout.clusters.iter().filter(|cluster| !cluster.young).map(|cluster| &**cluster),
        )?;
        let young = memory::collect(self.young_instances())?;
        let mut chosen = Vec::new();
        match most_indebted(&hosts, &young)? {
            Some(host) => {
                let joining = young.into_iter().filter(|instance| belongs_to(instance, host, &hosts));
                host.instances().chain(joining).try_for_each(|instance| chosen.try_push(instance.clone()))?;
            }
            None => {
                let homeless = young.into_iter().filter(|instance| nearest_host(instance, &hosts).is_none());
                chosen = memory::collect(homeless.cloned())?;
            }
        }
        // What is left behind adds to the debt, so later steps come back for it.
        while chosen.len() > 1 && weight_of(&chosen) > STEP_WEIGHT {
            let left = partition::halve(&mut chosen);
            let keep_left = 2 * weight_of(&chosen[..left]) >= weight_of(&chosen);
            chosen.drain(if keep_left { left..chosen.len() } else { 0..left });
        }
        Arrangement::settling(chosen, self.settings, job)
    }
}

/// How badly an instance fits a cluster: by its distance from the cell, and within cells from the middle.
fn misfit(instance: &Instance, host: &Cluster) -> f64 {
    if instance.flattened != host.is_flat() {
        return f64::INFINITY;
    }
    let centre = instance.bounds.centre();
    host.cell.distance_squared(centre) + 1e-4 * host.cell.centre().distance_squared(centre)
}

fn nearest_host(instance: &Instance, hosts: &[&Cluster]) -> Option<usize> {
    let misfits = hosts.iter().map(|host| misfit(instance, host)).enumerate();
    misfits
        .filter(|(_, misfit)| misfit.is_finite())
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

fn belongs_to(instance: &Instance, host: &Cluster, hosts: &[&Cluster]) -> bool {
    let own = misfit(instance, host);
    own.is_finite() && hosts.iter().all(|other| misfit(instance, other) >= own)
}

/// The cluster whose rebuild clears the most debt for its cost, or None if young instances have no
/// cluster of their kind to join.
fn most_indebted<'a>(hosts: &[&'a Cluster], young: &[&Arc<Instance>]) -> Result<Option<&'a Cluster>> {
    let stride = young.len() / POLLED + 1;
    let mut joining = memory::filled(0, hosts.len())?;
    for instance in young.iter().step_by(stride) {
        let Some(host) = nearest_host(instance, hosts) else { return Ok(None) };
        joining[host] += instance.weight() * stride;
    }
    let gain = |(host, joining): &(&&Cluster, usize)| {
        (host.built_weight - host.living_weight + joining) as f64
            / (host.living_weight + joining + FREE_DEBT) as f64
    };
    Ok(hosts.iter().zip(joining).max_by(|a, b| gain(a).total_cmp(&gain(b))).map(|(host, _)| *host))
}
