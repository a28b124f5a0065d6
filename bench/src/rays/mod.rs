//! `rays`: each scene and ray set on one thread, taking turns with Embree's set-ups.

mod chart;
mod seams;
mod speed;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use plumbray_kit::api::{PLUMB_TREE_MIDPOINT, PLUMB_TREE_SAH, Scene, Target, found, plumb_ray};
use plumbray_kit::models::{Model, Shape};
use seams::Seams;
use speed::Cell;

use crate::measure::{Cost, Job, best_build, best_interleaved, build_ready, on_threads};
use crate::ray_sets::{RaySet, RaySource};
use crate::scenes::{self, Subject};
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// For tuning: the small scenes, 65,536 rays, three runs, and --speed-only
    #[arg(long)]
    quick: bool,
    /// Scenes (duplex, design, shell, bridge, each also with -turned; tiled, koala, terrain) or groups
    /// (small, large, smooth, all)
    #[arg(long, value_delimiter = ',', default_value = "all", default_value_if("quick", "true", "small"))]
    scenes: Vec<String>,
    /// Ray sets [default: all]
    #[arg(long, value_delimiter = ',')]
    sets: Vec<RaySet>,
    /// Rays in each set
    #[arg(long, default_value = "262144", default_value_if("quick", "true", "65536"))]
    rays: usize,
    /// The best of this many runs counts. To profile one cell, ask for hundreds
    #[arg(long, default_value = "5", default_value_if("quick", "true", "3"))]
    runs: u32,
    /// Build each tree once, and leave out the midpoint builder, seam rays and the second thread
    #[arg(long, default_value_if("quick", "true", "true"))]
    speed_only: bool,
    /// Measure Plumbray alone
    #[arg(long)]
    no_embree: bool,
    /// Write a chart of the speed ratios
    #[arg(long, value_name = "FILE.svg", conflicts_with = "no_embree")]
    chart: Option<PathBuf>,
}

/// Embree's trees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Default,
    High,
    /// Slower than the default, so measured for wrong answers alone.
    Robust,
}

impl Quality {
    fn name(self) -> &'static str {
        ["default", "high", "robust"][self as usize]
    }
}

/// Another library's tree over the same model.
pub trait Peer {
    /// Each way that it has to cast `rays`, by name, the plainest first.
    fn jobs(&self, rays: &[plumb_ray], any: bool) -> Vec<(&'static str, Job<'_>)>;
    /// The `t` of each ray's first hit, or infinity.
    fn distances(&self, rays: &[plumb_ray]) -> Vec<f64>;
}

struct Rival {
    quality: Quality,
    peer: Box<dyn Peer>,
    cost: Cost,
}

impl Options {
    fn build_runs(&self) -> u32 {
        if self.speed_only { 1 } else { self.runs }
    }

    #[cfg(feature = "embree")]
    fn rival(&self, world: &Shape, quality: Quality) -> Result<Rival> {
        let (peer, cost) = best_build(self.build_runs(), || crate::embree::Embree::flat(world, quality))?;
        Ok(Rival { quality, peer: Box::new(peer), cost })
    }

    #[cfg(not(feature = "embree"))]
    fn rival(&self, _: &Shape, _: Quality) -> Result<Rival> {
        anyhow::bail!("built without Embree: use bench/run, or pass --no-embree")
    }

    fn rivals(&self, world: &Shape, qualities: &[Quality]) -> Result<Vec<Rival>> {
        qualities.iter().filter(|_| !self.no_embree).map(|&quality| self.rival(world, quality)).collect()
    }
}

struct Report<'a> {
    options: &'a Options,
    cells: Vec<Cell>,
    builds: Table,
    memory: Table,
    seams: Table,
    threads: Table,
}

pub fn run(options: &Options) -> Result<()> {
    let mut report = Report {
        options,
        cells: Vec::new(),
        builds: Table::new("Build time on one thread, in milliseconds"),
        memory: Table::new("Memory, in bytes a triangle"),
        seams: Table::new("Seam rays answered wrongly by over 1 mm"),
        threads: Table::new("Speed of a batch on two threads, over one"),
    };
    for subject in scenes::choose(&options.scenes)? {
        eprintln!("measuring {}", subject.name);
        report.measure(subject)?;
    }
    let Report { cells, builds, memory, seams, threads, .. } = report;
    print!("{}{}{builds}{memory}{seams}{threads}", speed::table(&cells), speed::summary(&cells));
    if let Some(path) = &options.chart {
        fs::write(path, chart::svg(&cells)).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

impl Report<'_> {
    fn measure(&mut self, subject: &'static Subject) -> Result<()> {
        let options = self.options;
        let model = (subject.load)()?;
        let world = model.flattened();
        let source = RaySource::new(&world);
        let (built, cost) = best_build(options.build_runs(), || build_ready(&model, PLUMB_TREE_SAH, 1))?;
        let scene = &built.scene;
        let mut rivals = options.rivals(&world, &[Quality::Default, Quality::High])?;
        self.costs(subject, &model, scene, cost, &rivals)?;

        if !options.speed_only {
            self.threads.row().cell("Scene", subject.name);
        }
        let chosen = |set: &&RaySet| options.sets.is_empty() || options.sets.contains(set);
        for &set in RaySet::value_variants().iter().filter(chosen) {
            let rays = source.rays(set, options.rays);
            self.cells.push(Cell::measure(subject, set, scene, &rivals, &rays, options.runs)?);
            if !options.speed_only {
                let [one, two] = best_interleaved(options.runs, [1, 2].map(|n| set.job(scene, &rays, n)))?;
                self.threads.number(&set.to_string(), one / two);
            }
        }
        if !options.speed_only {
            rivals.extend(options.rivals(&world, &[Quality::Robust])?);
            self.wrong_answers(subject, &Seams::judge(&world, source.seam_rays(4000))?, scene, &rivals)?;
        }
        Ok(())
    }

    fn costs(
        &mut self,
        subject: &Subject,
        model: &Model,
        scene: &Scene,
        ours: Cost,
        rivals: &[Rival],
    ) -> Result<()> {
        let triangles = model.triangle_count();
        let each = |bytes: usize| bytes as f64 / triangles as f64;
        let builds = self.builds.row().cell("Scene", subject.name).cell("Triangles", triangles);
        let memory = self.memory.row().cell("Scene", subject.name);
        builds.number("Plumbray", ours.seconds * 1e3);
        memory.number("Allocated", each(ours.bytes)).number("At the peak", each(ours.peak_bytes));
        memory.number("plumb_get_info", each(scene.info()?.memory_bytes as usize));
        for Rival { quality, cost, .. } in rivals {
            let heading = format!("Embree {}", quality.name());
            builds.number(&heading, cost.seconds * 1e3);
            memory.number(&heading, each(cost.bytes));
        }
        if let [default, high] = rivals {
            builds.number("Plumbray ÷ high", ours.seconds / high.cost.seconds);
            memory.number("Allocated ÷ default", ours.bytes as f64 / default.cost.bytes as f64);
        }
        if !self.options.speed_only {
            let (_, midpoint) = best_build(self.options.runs, || build_ready(model, PLUMB_TREE_MIDPOINT, 1))?;
            builds.number("Midpoint", midpoint.seconds * 1e3);
            if let Some(default) = rivals.first() {
                builds.number("Midpoint ÷ default", midpoint.seconds / default.cost.seconds);
            }
        }
        Ok(())
    }

    fn wrong_answers(
        &mut self,
        subject: &Subject,
        seams: &Seams,
        scene: &Scene,
        rivals: &[Rival],
    ) -> Result<()> {
        let hits = scene.raycast(&seams.rays, &on_threads(1))?;
        let ours: Vec<_> = hits.iter().map(|hit| if found(hit) { hit.t } else { f64::INFINITY }).collect();
        let row = self.seams.row().cell("Scene", subject.name).cell("Rays", seams.rays.len());
        row.cell("Plumbray", seams.count_wrong(&ours));
        for Rival { quality, peer, .. } in rivals {
            row.cell(&format!("Embree {}", quality.name()), seams.count_wrong(&peer.distances(&seams.rays)));
        }
        Ok(())
    }
}
