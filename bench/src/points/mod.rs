//! `points`: the point queries on one thread, beside Embree and CGAL.

#[cfg(feature = "cgal")]
mod cgal;
mod inside;
mod nearest;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use plumbray_kit::api::{PLUMB_TREE_SAH, PointQueries, Scene, Sky, Target, plumb_vec3, vec3};
use plumbray_kit::models::Shape;

use crate::measure::{Job, build_ready, geometric_mean, on_threads, seconds};
use crate::ray_sets::{RaySet, RaySource};
use crate::scenes;
use crate::table::{Table, rounded};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Question {
    Nearest,
    Inside,
    Visibility,
}

#[derive(Args)]
pub struct Options {
    /// Scenes or groups of them, as for `rays`
    #[arg(long, value_delimiter = ',', default_value = "small,koala")]
    scenes: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "nearest,inside,visibility")]
    queries: Vec<Question>,
    /// Points in each set
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(64..))]
    points: u32,
    /// Each figure is the best of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

/// A table of speeds, and the means of how many times faster Plumbray is than each other column.
struct Comparison {
    table: Table,
    ratios: Vec<(&'static str, f64)>,
    runs: u32,
    unit: f64,
}

impl Comparison {
    fn new(title: &str, options: &Options) -> Self {
        Self { table: Table::new(title), ratios: Vec::new(), runs: options.runs, unit: 1e6 }
    }

    /// Fills the latest row. A peer with several jobs is given its fastest.
    fn race<'a>(&mut self, count: usize, ours: Job<'a>, peers: Vec<(&'static str, Job<'a>)>) -> Result<()> {
        let mut entrants: Vec<_> = [("Plumbray", ours)]
            .into_iter()
            .chain(peers)
            .map(|(name, job)| (name, job, f64::INFINITY))
            .collect();
        for _ in 0..self.runs {
            for (_, job, best) in &mut entrants {
                *best = best.min(seconds(job)?);
            }
        }
        for (number, jobs) in entrants.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let (name, best) = (jobs[0].0, jobs.iter().map(|job| job.2).fold(f64::INFINITY, f64::min));
            self.table.number(name, count as f64 / best / self.unit);
            if number > 0 {
                self.table.number(&format!("× {name}"), best / entrants[0].2);
                self.ratios.push((name, best / entrants[0].2));
            }
        }
        Ok(())
    }

    fn print(mut self) {
        print!("{}", self.table);
        self.ratios.sort_by_key(|ratio| ratio.0);
        for ratios in self.ratios.chunk_by(|a, b| a.0 == b.0) {
            let mean = geometric_mean(ratios.iter().map(|ratio| ratio.1));
            println!("Geometric mean: {} × {}\n", rounded(mean), ratios[0].0);
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let [mut nearest, mut inside, mut within_scenes, mut visibility] = [
        "Nearest point, million points a second",
        "Inside each closed mesh, million points a second",
        "Inside a whole model, thousand points a second",
        "Visibility of 64 suns, million rays a second",
    ]
    .map(|title| Comparison::new(title, options));
    within_scenes.unit = 1e3;
    let count = options.points as usize;
    for subject in scenes::choose(&options.scenes)? {
        eprintln!("measuring {}", subject.name);
        let model = (subject.load)()?;
        let (world, scene) = (model.flattened(), build_ready(&model, PLUMB_TREE_SAH, 0)?.0.scene);
        for question in &options.queries {
            match question {
                Question::Nearest => nearest::measure(&mut nearest, subject.name, &scene, &world, count)?,
                Question::Inside => {
                    inside::each_mesh(&mut inside, subject.name, &model, count)?;
                    inside::whole(&mut within_scenes, subject.name, &scene, &world, count)?;
                }
                Question::Visibility => {
                    measure_visibility(&mut visibility, subject.name, &scene, &world, count)?
                }
            }
        }
    }
    [nearest, inside, within_scenes, visibility].into_iter().for_each(Comparison::print);
    Ok(())
}

fn measure_visibility(
    results: &mut Comparison,
    name: &str,
    scene: &Scene,
    world: &Shape,
    count: usize,
) -> Result<()> {
    let (rays, query) = (RaySource::new(world).rays(RaySet::Sun, 4 * count), &on_threads(1));
    let directions: Vec<_> = rays[..64].iter().map(|ray| ray.direction).collect();
    let points: Vec<_> = rays.iter().step_by(64).map(|ray| ray.origin).collect();
    let sky = Sky { directions: &directions, ..Sky::default() };
    let mut sums = scene.visibility(&points, None, &sky, query)?;
    let free = scene.raycast_any(&rays, query)?.iter().filter(|&&answer| answer == 0).count();
    ensure!(sums.iter().sum::<f64>() == free as f64, "visibility disagrees with its rays");
    results.table.row().cell("Scene", name);
    let ours = Box::new(|| Ok(scene.visibility_into((&points, None), &sky, query, &mut sums)?));
    results.race(rays.len(), ours, vec![("plumb_raycast_any", RaySet::Sun.job(scene, &rays, 1))])
}

/// Anywhere in a shape's box.
pub fn points_in_box(shape: &Shape, count: usize, random: &mut fastrand::Rng) -> Vec<plumb_vec3> {
    let bounds = shape.bounds();
    let mut point = || bounds.min + bounds.size() * glam::DVec3::from([(); 3].map(|()| random.f64()));
    (0..count).map(|_| vec3(point())).collect()
}
