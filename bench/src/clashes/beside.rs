//! Real pairs of models, beside a library that only tells whether triangles meet.

use anyhow::Result;
use glam::{DAffine3, DVec3};
use plumbray_kit::models::Model;

use super::account::account;
use super::{Options, Part};
use crate::measure::cost;
use crate::scenes;
use crate::table::Table;

const PAIRS: [[&str; 2]; 2] = [["schep_steel", "schep_shell"], ["duplex_elec", "duplex_arch"]];

/// Instances go by their place in the model.
pub trait Collider: Sized {
    /// The kinds of bounding volume that it offers.
    const VOLUMES: &[&str];

    fn build(model: &Model, volume: &str) -> Result<Self>;
    /// The instances before `split` against the rest.
    fn colliding(&mut self, split: usize) -> Vec<[usize; 2]>;
    /// Whether two instances collide once the first has moved.
    fn collide_after(&self, pair: [usize; 2], by: DVec3) -> bool;
}

pub fn split_of(model: &Model) -> usize {
    model.instances.partition_point(|placed| placed.tags.model == 0)
}

pub fn run<C: Collider>(options: &Options) -> Result<()> {
    let mut speeds = Table::new("Hard clashes, from the host's arrays; times in ms");
    let mut accounts =
        Table::new(format!("Every pair that FCL or we list, at a tolerance of {} m", options.tolerance));
    let map = DAffine3::from_translation(DVec3::new(2.6e6, 1.2e6, 400.0))
        * DAffine3::from_rotation_z(23f64.to_radians());
    for names in PAIRS {
        let (name, model) = (names.join(" × "), scenes::read(&names)?);
        if options.parts.contains(&Part::Speed) {
            race::<C>(&model, options, speeds.row().cell("Models", &name))?;
            let turned = model.clone().moved(map);
            race::<C>(
                &turned,
                options,
                speeds.row().cell("Models", "the same, turned 23° at map coordinates"),
            )?;
        }
        if options.parts.contains(&Part::Account) {
            for (class, distances) in account::<C>(&model, options)? {
                accounts.row().cell("Models", &name).cell("Class", class).cell("Pairs", distances.len());
                accounts
                    .number("Least distance, mm", 1e3 * distances.iter().copied().fold(f64::NAN, f64::min));
                accounts.number("Greatest", 1e3 * distances.iter().copied().fold(f64::NAN, f64::max));
            }
        }
    }
    print!("{speeds}{accounts}");
    Ok(())
}

fn race<C: Collider>(model: &Model, options: &Options, row: &mut Table) -> Result<()> {
    let quicker = |best: &mut [f64; 2], times: [f64; 2]| {
        *best = if times[0] + times[1] < best[0] + best[1] { times } else { *best };
    };
    let (mut ours, mut theirs, mut counts) = ([f64::INFINITY; 2], [f64::INFINITY; 2], [0; 2]);
    let mut again = f64::INFINITY;
    for _ in 0..options.runs {
        let (built, build) = cost(|| options.build(model))?;
        let (clashes, search) = cost(|| options.clashes(model, &built.scene, 0))?;
        quicker(&mut ours, [build.seconds, search.seconds]);
        again = again.min(cost(|| options.clashes(model, &built.scene, 0))?.1.seconds);
        for volume in C::VOLUMES {
            let (mut peer, build) = cost(|| C::build(model, volume))?;
            let (pairs, search) = cost(|| Ok(peer.colliding(split_of(model))))?;
            quicker(&mut theirs, [build.seconds, search.seconds]);
            counts = [clashes.len(), pairs.len()];
        }
    }
    row.cell("Triangles", model.triangle_count()).cell("Hard", counts[0]).cell("FCL's pairs", counts[1]);
    row.number("Build", ours[0] * 1e3).number("First search", ours[1] * 1e3).number("Next", again * 1e3);
    row.number("FCL's build", theirs[0] * 1e3).number("FCL's search", theirs[1] * 1e3);
    row.number("Times as fast", (theirs[0] + theirs[1]) / (ours[0] + ours[1]));
    Ok(())
}
