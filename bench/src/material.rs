//! `material`: what dirty meshes cost beside clean ones, and what it takes to work out their solids.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use fastrand::Rng;
use glam::{DQuat, DVec3};
use plumbray_kit::api::*;
use plumbray_kit::models::{Shape, cuboid, revolved};

use crate::measure::{Job, best_interleaved, build_ready, cost, on_threads, seconds};
use crate::points::points_in_box;
use crate::scenes;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// Scenes or groups of them, as for `rays`
    #[arg(long, value_delimiter = ',', default_value = "duplex,design,shell,koala")]
    scenes: Vec<String>,
    /// Each figure is the best of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let mut table =
        Table::new("A model as a scene, and as one mesh in which no two triangles touch, on one thread");
    for subject in scenes::choose(&options.scenes)? {
        eprintln!("measuring {}", subject.name);
        let (model, random) = ((subject.load)()?, &mut Rng::with_seed(0));
        let (world, scene) = (model.flattened(), build_ready(&model, PLUMB_TREE_SAH, 0)?.0.scene);
        let width = world.bounds().size().length() * 1e-9;
        let corners = (0..world.triangles.len()).flat_map(|triangle| world.corners(triangle));
        let apart: Vec<[f64; 3]> =
            corners.map(|at| (at + DVec3::splat(random.f64() * width)).into()).collect();
        let build = Build { max_threads: 1, ..Build::default() };
        let (cracked, built) = cost(|| Ok(Mesh::new(&Geometry::soup(&apart), &build)?))?;
        let (analysis, silence) = first_spans(&cracked, &world)?;

        let points = points_in_box(&world, 100_000, random);
        let inside = |target: &'_ dyn Target| {
            target.contains(&points, PLUMB_INSIDE_AUTO, &on_threads(1)).map(|it| it.0)
        };
        let changed = inside(&scene)?.iter().zip(inside(&cracked)?).filter(|(a, b)| **a != *b).count();
        let job = |target| -> Job { Box::new(move || Ok(inside(target).map(drop)?)) };
        let [clean, dirty] = best_interleaved(options.runs, [job(&scene), job(&cracked)])?;
        (table.row().cell("Scene", subject.name).cell("Triangles", world.triangles.len()))
            .number("Build, ms", built.seconds * 1e3)
            .number("First spans, ms", analysis * 1e3)
            .number("Longest wait for progress, ms", silence * 1e3)
            .number("Inside the scene, ns", clean * 1e9 / points.len() as f64)
            .number("Inside the mesh, ÷ that", dirty / clean)
            .cell("Answers that differ, of 100,000", changed);
    }
    println!("{table}{}{}", pipes(options.runs)?, small_mesh(options.runs)?);
    Ok(())
}

/// The time of the call that works out the material, and the longest that it goes without a progress report.
fn first_spans(mesh: &Mesh, shape: &Shape) -> Result<(f64, f64)> {
    let (bounds, waits) = (shape.bounds(), Mutex::new((Instant::now(), 0f64)));
    let progress = |_| {
        let (last, longest) = &mut *waits.lock().unwrap();
        (*longest, *last) = (longest.max(last.elapsed().as_secs_f64()), Instant::now());
        false
    };
    let query = Query { progress: Some(&progress), ..on_threads(1) };
    let time = seconds(|| mesh.spans(&[ray(bounds.min, bounds.size())], &query).map(drop))?;
    progress(1.0);
    Ok((time, waits.lock().unwrap().1))
}

/// One ray across a rack of 30 by 30 pipes, 100 long and 0.3 apart, whose vertices are in the world's axes.
fn pipes(runs: u32) -> Result<Table> {
    let mut table = Table::new("Spans of one ray across 900 pipes");
    for (is_capped, meshes) in [(true, 900), (false, 900), (false, 1)] {
        let mut pipe = revolved(&[[0.1, -50.0], [0.1, 50.0]], 16);
        let height = |vertex: u32| pipe.positions[vertex as usize][2];
        pipe.triangles.retain(|&[a, b, c]| is_capped || height(a) != height(b) || height(a) != height(c));
        let rack = |along: DVec3| -> Result<Job> {
            let (turn, scene) =
                (DQuat::from_rotation_arc(DVec3::Z, along.normalize()), Scene::new(&Build::default())?);
            let mut shapes = vec![Shape::default(); meshes];
            for number in 0..900 {
                let place = DVec3::new((number % 30) as f64, (number / 30) as f64, 0.0) * 0.3;
                shapes[number % meshes].append(&pipe, |at| (turn * (place + DVec3::from(at))).into());
            }
            for (element, shape) in (0..).zip(&shapes) {
                let mesh = Mesh::new(&shape.c_geometry(), &Build::default())?;
                scene.add(&mesh, Tags { element, ..Tags::default() }, &IDENTITY)?;
            }
            let across = [ray(turn * DVec3::new(-1.0, 4.52, 0.3), turn * DVec3::X); 20];
            ensure!(scene.spans(&across[..1], &on_threads(1))?.items.len() == 30, "the ray misses pipes");
            Ok(Box::new(move || Ok(scene.spans(&across, &on_threads(1)).map(drop)?)))
        };
        let [straight, diagonal] =
            best_interleaved(runs, [rack(DVec3::X)?, rack(DVec3::new(1.0, 1.0, 0.3))?])?;
        (table.row().cell("Capped", is_capped).cell("Meshes", meshes))
            .number("Along x, µs", straight * 1e6 / 20.0)
            .number("Along (1, 1, 0.3), ÷ that", diagonal / straight);
    }
    Ok(table)
}

fn small_mesh(runs: u32) -> Result<Table> {
    let (mut table, cube) = (Table::new("A box of 12 triangles"), &cuboid([0.0; 3], [1.0; 3]));
    let job = |points: Vec<plumb_vec3>| -> Job {
        Box::new(move || {
            for _ in 0..1000 {
                Mesh::new(&cube.c_geometry(), &Build::default())?.contains(
                    &points,
                    PLUMB_INSIDE_AUTO,
                    &on_threads(1),
                )?;
            }
            Ok(())
        })
    };
    let [made, asked] = best_interleaved(runs, [job(Vec::new()), job(vec![vec3([0.3; 3])])])?;
    table.row().number("Create, µs", made * 1e3).number("With its first inside test, µs", asked * 1e3);
    Ok(table)
}
