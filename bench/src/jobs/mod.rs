//! `jobs`: pictures, sun studies and height maps, beside Embree at its best for each.

mod inputs;

use anyhow::Result;
use clap::Args;
use glam::DVec3;
use plumbray::RayGrid;
use plumbray_kit::api::*;

use crate::embree::Embree;
use crate::measure::{Job, best_of_each, build_ready, geometric_mean, on_threads};
use crate::ray_sets::RaySource;
use crate::rays::Quality;
use crate::scenes;
use crate::table::{Table, rounded};

#[derive(Args)]
pub struct Options {
    /// Scenes or groups, as for `rays`
    #[arg(long, value_delimiter = ',', default_value = "small")]
    scenes: Vec<String>,
    /// About so many rays make a study under a year of sun or a sparse sky
    #[arg(long, default_value_t = 1 << 20)]
    rays: usize,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 3)]
    runs: u32,
}

const JOBS: [&str; 5] = ["Pictures", "A year of sun", "Draping a grid", "Dense sensors", "A sparse sky"];

/// Million rays a second: ours on one thread and on two, then Embree's best.
type Speeds = [f64; 3];

struct Race<'a> {
    scene: &'a Scene,
    embree: &'a Embree,
    runs: u32,
}

impl<'a> Race<'a> {
    fn run(&self, rays: usize, ours: impl Fn(Query<'a>) -> Job<'a>, theirs: Vec<Job<'a>>) -> Result<Speeds> {
        let ours = [1, 2].map(|threads| ours(on_threads(threads)));
        let times = best_of_each(self.runs, &mut Vec::from_iter(ours.into_iter().chain(theirs)))?;
        let best = times[2..].iter().copied().fold(f64::INFINITY, f64::min);
        Ok([times[0], times[1], best].map(|seconds| rays as f64 / seconds / 1e6))
    }

    fn grid(&self, grid: RayGrid, ours: impl Fn(Query<'a>) -> Job<'a>) -> Result<Speeds> {
        let (mut t, mut elements) = (vec![0.0; grid.count()], vec![0; grid.count()]);
        self.scene.raycast_grid(&grid.into(), &Query::default(), &mut t, &mut elements)?;
        self.run(t.len(), ours, self.embree.grid_jobs(&grid, t.iter().filter(|t| t.is_finite()).count())?)
    }

    fn picture(&self, grid: RayGrid) -> Result<Speeds> {
        let scene = self.scene;
        self.grid(grid, |query| {
            // Not zeros, so that the pages are mapped before the clock starts.
            let (mut t, mut elements) = (vec![1.0; grid.count()], vec![1; grid.count()]);
            Box::new(move || Ok(scene.raycast_grid(&grid.into(), &query, &mut t, &mut elements)?))
        })
    }

    fn drape(&self, grid: RayGrid) -> Result<Speeds> {
        let (scene, down) = (self.scene, (vec3(grid.first.direction), PLUMB_DRAPE_BELOW));
        self.grid(grid, |query| {
            let (points, mut heights) = (in_c(&inputs::origins(&grid)), vec![1.0; grid.count()]);
            Box::new(move || Ok(scene.drape_into(&points, down, &query, &mut heights, None)?))
        })
    }

    fn visibility(&self, points: &[DVec3], directions: &[DVec3]) -> Result<Speeds> {
        let scene = self.scene;
        let study = |query: Query<'a>| {
            let (points, directions) = (in_c(points), in_c(directions));
            move || {
                scene.visibility(&points, None, &Sky { directions: &directions, ..Sky::default() }, &query)
            }
        };
        let clear = study(Query::default())()?.iter().sum::<f64>() as usize;
        let ours = |query| {
            let study = study(query);
            Box::new(move || Ok(study().map(drop)?)) as Job
        };
        self.run(
            points.len() * directions.len(),
            ours,
            self.embree.visibility_jobs(points, directions, clear),
        )
    }
}

fn in_c(vectors: &[DVec3]) -> Vec<plumb_vec3> {
    vectors.iter().copied().map(vec3).collect()
}

fn mean_of(speeds: &[Speeds]) -> Speeds {
    std::array::from_fn(|at| geometric_mean(speeds.iter().map(|speeds| speeds[at])))
}

pub fn run(options: &Options) -> Result<()> {
    let (mut table, mut rows) = (Table::new("Million rays a second (÷ Embree's best)"), Vec::new());
    for subject in scenes::choose(&options.scenes)? {
        let model = (subject.load)()?;
        let (world, scene) = (model.flattened(), &build_ready(&model, PLUMB_TREE_SAH, 0)?.0.scene);
        let (bounds, source, embree) =
            (world.bounds(), RaySource::new(&world), &Embree::flat(&world, Quality::High)?.0);
        let race = Race { scene, embree, runs: options.runs };
        let study = |suns: Vec<DVec3>| {
            // Embree's packets must be full.
            let count = (options.rays / suns.len()).next_multiple_of(16);
            race.visibility(&inputs::scattered_sensors(scene, &source, count)?, &suns)
        };
        let few_suns: Vec<_> = inputs::suns(15).into_iter().step_by(11).take(24).collect();
        let row = [
            mean_of(
                &inputs::pictures(&bounds)?
                    .into_iter()
                    .map(|grid| race.picture(grid))
                    .collect::<Result<Vec<_>>>()?,
            ),
            study(inputs::suns(1))?,
            race.drape(inputs::plan(&bounds, inputs::PICTURE))?,
            race.visibility(&inputs::dense_sensors(scene, &bounds)?, &few_suns)?,
            study(inputs::suns(15))?,
        ];
        table.row().cell("Scene", subject.name);
        for (job, [ours, .., theirs]) in JOBS.into_iter().zip(row) {
            table.cell(job, format!("{} ({})", rounded(ours), rounded(ours / theirs)));
        }
        rows.push(row);
    }
    let mut means = Table::new("Geometric means");
    for (at, job) in JOBS.into_iter().enumerate() {
        let [on_one, on_two, theirs] = mean_of(&Vec::from_iter(rows.iter().map(|row| row[at])));
        means.row().cell("Job", job).number("÷ Embree's best", on_one / theirs);
        means.number("Two threads ÷ one", on_two / on_one);
    }
    print!("{table}{means}");
    Ok(())
}
