//! `clipping`: batches in a section box, beside the same batches without one.
#![allow(unsafe_code)]

use anyhow::Result;
use clap::Args;
use glam::{DAffine3, DVec3};
use plumbray::{GridCamera, Projection, RayGrid};
use plumbray_kit::api::*;
use plumbray_kit::models::{Bounds, Camera};
use plumbray_kit::sized;

use crate::measure::{Job, best_interleaved, build_ready, geometric_mean, on_threads};
use crate::ray_sets::{RaySet, RaySource};
use crate::scenes;
use crate::table::Table;

const PIXELS: [u32; 2] = [960, 540];
const JOBS: [&str; 4] = ["Scattered rays", "Picture", "Plan", "Sun study"];
const COLUMNS: [&str; 5] = [
    "No box, million a second",
    "Box round all",
    "Box that shaves each side",
    "Box that cuts",
    "And hits on cuts",
];

#[derive(Args)]
pub struct Options {
    /// Scenes or groups, as for `rays`
    #[arg(long, value_delimiter = ',', default_value = "duplex,design,shell,shell-turned")]
    scenes: Vec<String>,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 9)]
    runs: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new("Batches on one thread: the time with six clip planes, ÷ that without");
    let mut rows = Vec::new();
    for subject in scenes::choose(&options.scenes)? {
        let model = (subject.load)()?;
        let (world, scene) = (model.flattened(), &build_ready(&model, PLUMB_TREE_SAH, 0)?.0.scene);
        // The box turns with the model, as a view's does.
        let turn = DAffine3::from_rotation_z(if subject.name.ends_with("turned") {
            23f64.to_radians()
        } else {
            0.0
        });
        let own = world.clone().placed(&turn.inverse()).bounds();
        let planes = |low: DVec3, high: DVec3| {
            planes_of(Bounds { min: own.min + own.size() * low, max: own.min + own.size() * high }, turn)
        };
        let round_all = planes(DVec3::splat(-0.01), DVec3::splat(1.01))?;
        let shaving = planes(DVec3::splat(0.001), DVec3::splat(0.999))?;
        let cutting = planes(DVec3::new(0.1, 0.1, 0.05), DVec3::new(0.9, 0.9, 0.6))?;
        let queries =
            [(&[][..], 0), (&round_all, 0), (&shaving, 0), (&cutting, 0), (&cutting, PLUMB_CLIP_CUTS)]
                .map(|(clip_planes, clip_flags)| Query { clip_planes, clip_flags, ..on_threads(1) });

        let (source, bounds) = (RaySource::new(&world), world.bounds());
        let (scattered, sun) = (source.rays(RaySet::Scatter, 1 << 17), source.rays(RaySet::Sun, 1 << 18));
        let points = Vec::from_iter(sun.iter().step_by(64).map(|ray| ray.origin));
        let suns = Vec::from_iter(sun[..64].iter().map(|ray| ray.direction));
        let picture = Camera::framing(&bounds, 35.0, 35.0, PIXELS).zoomed(1.5).grid(1, 0..PIXELS[1]);
        let plan = plan_of(&bounds)?;
        let jobs = [
            (scattered.len(), queries.map(|query| batch(scene, &scattered, query))),
            (picture.count(), queries.map(|query| grid(scene, picture, query))),
            (plan.count(), queries.map(|query| grid(scene, plan, query))),
            (sun.len(), queries.map(|query| study(scene, (&points, &suns), query))),
        ];
        for (name, (rays, jobs)) in JOBS.into_iter().zip(jobs) {
            let mut figures = best_interleaved(options.runs, jobs)?;
            let plain = figures[0];
            figures = figures.map(|seconds| seconds / plain);
            figures[0] = rays as f64 / plain / 1e6;
            rows.push((subject.name, name, figures));
        }
    }
    let means = JOBS.map(|job| {
        let mean =
            |column: usize| geometric_mean(rows.iter().filter(|row| row.1 == job).map(|row| row.2[column]));
        ("Geometric mean", job, [0, 1, 2, 3, 4].map(mean))
    });
    for (model, job, figures) in rows.into_iter().chain(means) {
        table.row().cell("Model", model).cell("Job", job);
        COLUMNS.iter().zip(figures).for_each(|(column, value)| _ = table.number(column, value));
    }
    print!("{table}");
    Ok(())
}

fn planes_of(bounds: Bounds, transform: DAffine3) -> Result<[plumb_plane; 6]> {
    let mut planes = [plumb_plane::default(); 6];
    // SAFETY: there is room for six planes.
    check(unsafe { plumb_box_planes(&bounds.into(), &transform.into(), planes.as_mut_ptr()) })?;
    Ok(planes)
}

fn plan_of(bounds: &Bounds) -> Result<RayGrid> {
    let ([width, height], size) = (PIXELS, bounds.size());
    let camera = GridCamera {
        projection: Projection::Parallel,
        width,
        height,
        eye: bounds.centre() + DVec3::Z * size.z,
        forward: DVec3::NEG_Z,
        up: if size.x > size.y { DVec3::Y } else { DVec3::X },
        view_height: size.x.min(size.y),
    };
    Ok(camera.grid()?)
}

fn batch<'a>(scene: &'a Scene, rays: &'a [plumb_ray], query: Query<'a>) -> Job<'a> {
    let mut hits = vec![plumb_hit { t: 1.0, ..plumb_hit::default() }; rays.len()];
    Box::new(move || Ok(scene.raycast_into(rays, &query, &mut hits)?))
}

/// Depths and elements.
fn grid<'a>(scene: &'a Scene, grid: RayGrid, query: Query<'a>) -> Job<'a> {
    let (mut t, mut elements) = (vec![1.0; grid.count()], vec![1; grid.count()]);
    Box::new(move || {
        let out = sized!(plumb_hit_arrays { t: t.as_mut_ptr(), element: elements.as_mut_ptr() });
        // SAFETY: both arrays have an entry for each ray.
        Ok(check(unsafe { plumb_raycast_grid(scene.target(), &grid.into(), &query.raw(t.len()), &out) })?)
    })
}

fn study<'a>(
    scene: &'a Scene,
    (points, directions): (&'a [plumb_vec3], &'a [plumb_vec3]),
    query: Query<'a>,
) -> Job<'a> {
    let (sky, mut weights) = (Sky { directions, ..Sky::default() }, vec![1.0; points.len()]);
    Box::new(move || Ok(scene.visibility_into((points, None), &sky, &query, &mut weights)?))
}
