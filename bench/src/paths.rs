//! `paths`: what scattered rays keep of their speed with culling, with a filter, after many edits, and one at a time.

use std::hint::black_box;

use anyhow::Result;
use clap::Args;
use plumbray_kit::api::{
    Filter, PLUMB_CULL_BACK, PLUMB_TREE_SAH, Query, Scene, Target, element, plumb_hit, plumb_ray,
};
use plumbray_kit::models::Model;

use crate::edits::Editor;
use crate::measure::{Job, best_interleaved, build_ready, geometric_mean, on_threads};
use crate::ray_sets::{RaySet, RaySource};
use crate::scenes;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// Scenes or groups, as for `rays`
    #[arg(long, value_delimiter = ',', default_value = "small")]
    scenes: Vec<String>,
    #[arg(long, default_value_t = 1 << 17)]
    rays: usize,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 7)]
    runs: u32,
    /// How often every instance is edited
    #[arg(long, default_value_t = 2)]
    passes: usize,
}

const COLUMNS: [&str; 9] = [
    "Batch, million a second",
    "Culling ÷ that",
    "Filter ÷ that",
    "Single ÷ that",
    "Single ÷ Embree's",
    "Edited ÷ fresh",
    "Edit and pick, mean µs",
    "Worst, ms",
    "Memory, edited ÷ fresh",
];

pub fn run(options: &Options) -> Result<()> {
    let (mut table, mut rows) = (Table::new("Scattered rays on one thread"), Vec::new());
    let mut add = |name: &str, row: &[f64]| {
        table.row().cell("Scene", name);
        COLUMNS.iter().zip(row).for_each(|(column, &value)| _ = table.number(column, value));
    };
    for subject in scenes::choose(&options.scenes)? {
        let model = (subject.load)()?;
        rows.push([fresh(&model, options)?.as_slice(), &edited(model, options)?].concat());
        add(subject.name, &rows[rows.len() - 1]);
    }
    let means: Vec<_> = (0..COLUMNS.len()).map(|at| geometric_mean(rows.iter().map(|row| row[at]))).collect();
    add("Geometric mean", &means);
    print!("{table}");
    Ok(())
}

fn batch<'a>(scene: &'a Scene, rays: &'a [plumb_ray], query: Query<'a>) -> Job<'a> {
    let mut hits = vec![plumb_hit { t: 1.0, ..plumb_hit::default() }; rays.len()];
    Box::new(move || Ok(scene.raycast_into(rays, &query, &mut hits)?))
}

fn fresh(model: &Model, options: &Options) -> Result<[f64; 5]> {
    let world = model.flattened();
    let (rays, scene) = (
        &RaySource::new(&world).rays(RaySet::Scatter, options.rays),
        &build_ready(model, PLUMB_TREE_SAH, 0)?.0.scene,
    );
    // A view that hides one element in twenty.
    let hidden: Vec<_> =
        model.instances.iter().step_by(20).map(|it| element(it.tags.model, it.tags.element)).collect();
    let prepared = Filter::new(0, &[], &hidden).prepare()?;
    let (filter, plain) = (Filter::default().and(&prepared), on_threads(1));
    let singly = move || {
        let mut hit = [plumb_hit::default()];
        rays.chunks(1).try_for_each(|ray| Ok(scene.raycast_into(ray, &plain, black_box(&mut hit))?))
    };
    #[cfg(feature = "embree")]
    let embree = crate::embree::Embree::flat(&world, crate::rays::Quality::High)?.0;
    #[cfg(feature = "embree")]
    let peer = crate::rays::Peer::jobs(&embree, rays, false).swap_remove(0).1;
    #[cfg(not(feature = "embree"))]
    let peer: Job = Box::new(|| anyhow::bail!("built without Embree: use bench/run"));
    let jobs = [
        batch(scene, rays, plain),
        batch(scene, rays, Query { cull: PLUMB_CULL_BACK, ..plain }),
        batch(scene, rays, Query { filter: Some(&filter), ..plain }),
        Box::new(singly),
        peer,
    ];
    let [whole, culled, filtered, single, peer] = best_interleaved(options.runs, jobs)?;
    Ok([rays.len() as f64 / whole / 1e6, whole / culled, whole / filtered, whole / single, peer / single])
}

fn edited(model: Model, options: &Options) -> Result<[f64; 4]> {
    let mut order: Vec<_> = (0..model.instances.len()).collect();
    let (mut editor, mut times) =
        (Editor::new(model.clone(), build_ready(&model, PLUMB_TREE_SAH, 1)?.0), Vec::new());
    for pass in 0..options.passes {
        fastrand::Rng::with_seed(pass as u64).shuffle(&mut order);
        for &number in &order {
            times.push(editor.edit_and_pick(number)?);
        }
    }
    let (edited, fresh) = (&editor.built.scene, &build_ready(&editor.model, PLUMB_TREE_SAH, 0)?.0.scene);
    let rays = RaySource::new(&editor.model.flattened()).rays(RaySet::Scatter, options.rays);
    let [own, best] =
        best_interleaved(options.runs, [edited, fresh].map(|scene| batch(scene, &rays, on_threads(1))))?;
    let (mean, worst) =
        (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max));
    Ok([
        best / own,
        mean * 1e6,
        worst * 1e3,
        edited.info()?.memory_bytes as f64 / fresh.info()?.memory_bytes as f64,
    ])
}
