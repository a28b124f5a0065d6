//! The small calls that a host makes all the time, and refits.

use std::hint::black_box;
use std::thread;

use anyhow::Result;
use plumbray_kit::api::{Build, Filter, Mesh, Query, Scene, Target, element, plumb_ray, ray};
use plumbray_kit::models::Model;

use super::{Figures, RUNS};
use crate::measure::{Job, best_interleaved, on_threads};
use crate::ray_sets::RaySet;
use crate::scenes;

const HIDDEN_ELEMENTS: usize = 100_000;
/// Such a batch is traced ray by ray, so a single call differs from it only by the cost of calling.
const TOO_FEW_FOR_A_STREAM: usize = 200;

fn one_by_one(scene: &Scene, rays: &[plumb_ray], query: &Query) -> Result<()> {
    for ray in rays {
        black_box(scene.first_hit(ray, query)?);
    }
    Ok(())
}

pub fn measure(scene: &Scene, model: &Model, rays: &[plumb_ray], figures: &mut Figures) -> Result<()> {
    let every_other = model.instances.iter().step_by(2).take(HIDDEN_ELEMENTS);
    let hidden: Vec<_> = every_other.map(|placed| element(placed.tags.model, placed.tags.element)).collect();
    let prepared = Filter::new(0, &[], &hidden).prepare()?;
    let filter = Filter::default().and(&prepared);
    let plain = |rays| one_by_one(scene, rays, &on_threads(1));
    let (first_half, second_half) = rays.split_at(rays.len() / 2);
    let on_two_threads = || {
        thread::scope(|scope| {
            let other = scope.spawn(|| plain(second_half));
            plain(first_half).and(other.join().expect("the other thread finishes"))
        })
    };
    let jobs: [Job; 6] = [
        RaySet::Scatter.job(scene, rays, 1),
        Box::new(|| {
            rays.chunks(TOO_FEW_FOR_A_STREAM)
                .try_for_each(|few| Ok(scene.raycast(few, &on_threads(1)).map(drop)?))
        }),
        Box::new(|| plain(rays)),
        Box::new(on_two_threads),
        Box::new(|| one_by_one(scene, rays, &Query { filter: Some(&filter), ..on_threads(1) })),
        Box::new(|| rays.iter().try_for_each(|_| Ok(scene.snapshot().map(drop)?))),
    ];
    let [batch, small_batches, single, shared, filtered, snapshots] = best_interleaved(RUNS, jobs)?;
    let nanoseconds_each = 1e9 / rays.len() as f64;
    figures.add("Single-ray call", single * nanoseconds_each, "ns");
    figures.add("Single-ray call ÷ a scattered ray in a batch", single / batch, "×");
    figures.add(
        &format!("Single-ray call ÷ one in a batch of {TOO_FEW_FOR_A_STREAM}"),
        single / small_batches,
        "×",
    );
    figures.add("Single-ray calls, two host threads ÷ one", single / shared, "×");
    let filtered_pick =
        format!("Single-ray call, with {} elements hidden by a prepared filter", hidden.len());
    figures.add(&filtered_pick, filtered * nanoseconds_each, "ns");
    figures.add("Snapshot, made and destroyed", snapshots * nanoseconds_each, "ns");
    Ok(())
}

/// Each is timed with one ray, so that no tree work can be put off.
pub fn refit(figures: &mut Figures) -> Result<()> {
    let ground = scenes::terrain(1_000_000);
    let regraded: Vec<_> = ground.positions.iter().map(|&[x, y, z]| [x, y, z + (x / 40.0).sin()]).collect();
    let probe = |mesh: &Mesh| mesh.first_hit(&ray([0.1, 0.2, 500.0], [0.0, 0.0, -1.0]), &on_threads(1));
    let geometry = ground.c_geometry();
    let build = || Mesh::new(&geometry, &Build { max_threads: 1, ..Build::default() });
    let mesh = build()?;
    probe(&mesh)?;
    let jobs: [Job; 2] = [
        Box::new(|| Ok(probe(&build()?).map(drop)?)),
        Box::new(|| Ok(mesh.refit(&regraded).and_then(|()| probe(&mesh)).map(drop)?)),
    ];
    let [build, refit] = best_interleaved(3, jobs)?;
    figures.add("Refit of a terrain of a million triangles", refit * 1e3, "ms");
    figures.add("Build ÷ refit", build / refit, "×");
    Ok(())
}
