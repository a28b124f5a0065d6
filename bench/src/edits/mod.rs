//! `edits`: what a host pays while its user edits a large model.

mod calls;
mod editor;

use anyhow::Result;
use clap::Args;
pub use editor::Editor;
use plumbray_kit::api::{Build, PLUMB_TREE_SAH, Scene, Target, plumb_ray};
use plumbray_kit::models::Model;

use crate::measure::{best_interleaved, build_ready, on_threads, seconds};
use crate::ray_sets::{RaySet, RaySource};
use crate::table::{Table, rounded};
use crate::{allocator, scenes};

const RUNS: u32 = 5;
const RAYS: usize = 1 << 17;

#[derive(Args)]
pub struct Options {
    /// The size of the tiled scene, in million triangles
    #[arg(long, default_value_t = 10.0)]
    millions: f64,
    /// Edits that are timed one by one, each with a pick, before ray speed is measured again
    #[arg(long, default_value_t = 5000)]
    edits: usize,
    /// Further edits, over which memory is watched
    #[arg(long, default_value_t = 1_000_000)]
    long_run: usize,
    /// Measure Plumbray alone
    #[arg(long)]
    no_embree: bool,
}

struct Figures(Table);

impl Figures {
    fn add(&mut self, what: &str, value: f64, unit: &str) {
        eprintln!("{what}: {} {unit}", rounded(value));
        self.0.row().cell("Figure", what).cell("Value", format!("{} {unit}", rounded(value)));
    }
}

pub fn run(options: &Options) -> Result<()> {
    let model = scenes::tiled((options.millions * 1e6) as usize)?;
    let rays = RaySource::new(&model.flattened()).rays(RaySet::Scatter, RAYS);
    let title = format!("Edits: {} triangles in {} instances", model.triangle_count(), model.instances.len());
    let mut figures = Figures(Table::new(title));
    let embree_usual = if options.no_embree { None } else { Some(embree_edit_and_pick(&model)?) };

    // This scene is never optimized: it has to keep itself fast.
    let before = allocator::held();
    let built = model.c_build(&Build { max_threads: 1, ..Build::default() })?;
    let first_pick = seconds(|| built.scene.first_hit(&rays[0], &on_threads(1)).map(drop))?;
    figures.add("First pick after adding everything", first_pick * 1e3, "ms");
    let held_at_first = allocator::held() - before;

    let (fresh, _) = build_ready(&model, PLUMB_TREE_SAH, 0)?;
    let never_optimized = relative_speed(&built.scene, &fresh.scene, &rays)?;
    figures.add("Ray speed, never optimized ÷ optimized", never_optimized, "×");
    calls::measure(&fresh.scene, &model, &rays, &mut figures)?;
    drop(fresh);

    let mut editor = Editor::new(model, built);
    timed_edits(&mut editor, options.edits, embree_usual, &mut figures)?;
    speed_after(&editor, options.edits, &rays, &mut figures)?;
    let memory = long_run(&mut editor, options.long_run, before, held_at_first)?;
    speed_after(&editor, options.edits + options.long_run, &rays, &mut figures)?;
    calls::refit(&mut figures)?;
    print!("{}{memory}", figures.0);
    Ok(())
}

fn relative_speed(scene: &Scene, fresh: &Scene, rays: &[plumb_ray]) -> Result<f64> {
    let [own, fresh] =
        best_interleaved(RUNS, [scene, fresh].map(|scene| RaySet::Scatter.job(scene, rays, 1)))?;
    Ok(fresh / own)
}

fn speed_after(editor: &Editor, edits: usize, rays: &[plumb_ray], figures: &mut Figures) -> Result<()> {
    let (fresh, _) = build_ready(&editor.model, PLUMB_TREE_SAH, 0)?;
    let speed = relative_speed(&editor.built.scene, &fresh.scene, rays)?;
    figures.add(&format!("Ray speed after {edits} edits ÷ a fresh scene's"), speed, "×");
    Ok(())
}

fn timed_edits(editor: &mut Editor, edits: usize, embree: Option<f64>, figures: &mut Figures) -> Result<()> {
    let mut times = (0..edits.max(1)).map(|_| editor.edit_and_pick_any()).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    let (mean, worst) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() - 1]);
    figures.add("Edit and pick, mean", mean * 1e6, "µs");
    figures.add("Edit and pick, median", times[times.len() / 2] * 1e6, "µs");
    figures.add("Edit and pick, worst", worst * 1e3, "ms");
    if let Some(usual) = embree {
        figures.add("Embree's move, commit and pick, median", usual * 1e3, "ms");
        figures.add("Embree's median ÷ our mean", usual / mean, "×");
        figures.add("Embree's median ÷ our worst", usual / worst, "×");
    }
    Ok(())
}

fn long_run(editor: &mut Editor, edits: usize, baseline: usize, held_at_first: usize) -> Result<Table> {
    const STAGES: usize = 10;
    let mut table = Table::new("Memory over a long run of edits, each with a pick");
    for stage in (1..=STAGES).filter(|_| edits >= STAGES) {
        let times = (0..edits / STAGES).map(|_| editor.edit_and_pick_any()).collect::<Result<Vec<_>>>()?;
        let (sum, worst) =
            times.into_iter().fold((0.0, 0.0), |(sum, worst), time| (sum + time, time.max(worst)));
        let (done, held) = (stage * (edits / STAGES), (allocator::held() - baseline) as f64);
        eprintln!("{done} edits");
        table.row().cell("Edits", done).number("Allocated, MB", held / 1e6);
        table.number("÷ at first", held / held_at_first as f64);
        table.number("plumb_get_info, MB", editor.built.scene.info()?.memory_bytes as f64 / 1e6);
        table.number("Mean, µs", sum / (edits / STAGES) as f64 * 1e6).number("Worst, ms", worst * 1e3);
    }
    Ok(table)
}

/// The median time to move an instance, commit, and pick it.
#[cfg(feature = "embree")]
fn embree_edit_and_pick(model: &Model) -> Result<f64> {
    use crate::rays::Peer;

    let embree = crate::embree::Embree::instanced(model)?;
    let random = &mut fastrand::Rng::with_seed(1);
    let mut once = || {
        let change = editor::Change::random(model, random.usize(..model.instances.len()), random);
        seconds(|| {
            embree.set_transform(change.number, change.placed.transform)?;
            embree.distances(&[change.pick]);
            anyhow::Ok(())
        })
    };
    let mut times = (0..11).map(|_| once()).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

#[cfg(not(feature = "embree"))]
fn embree_edit_and_pick(_: &Model) -> Result<f64> {
    anyhow::bail!("built without Embree: use bench/run, or pass --no-embree")
}
