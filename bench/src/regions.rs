//! `regions`: what selections, sections, picks and spans cost as the model grows, and as the answer does.
#![allow(unsafe_code)]

use anyhow::Result;
use clap::Args;
use glam::DVec3;
use plumbray_kit::api::*;
use plumbray_kit::sized;

use crate::measure::{build_ready, on_threads, seconds};
use crate::scenes;
use crate::table::{Table, rounded};

/// Each query is repeated for this long, and its best time is kept.
const SECONDS: f64 = 0.05;

#[derive(Args)]
pub struct Options {
    /// Sizes of the models, in million triangles
    #[arg(long, value_delimiter = ',', default_value = "0.3,2.5,10")]
    millions: Vec<f64>,
}

/// Gives the size of its answer.
type Job<'a> = Box<dyn FnMut() -> Result<usize> + 'a>;

pub fn run(options: &Options) -> Result<()> {
    let mut town =
        Table::new("Queries on one building of a town, on one thread: microseconds (size of the answer)");
    let mut hills =
        Table::new("Queries on one mesh of terrain, on one thread: microseconds (size of the answer)");
    for size in options.millions.iter().map(|millions| (millions * 1e6) as usize) {
        let model = scenes::tiled(size)?;
        eprintln!("measuring {} triangles", model.triangle_count());
        let scene = build_ready(&model, PLUMB_TREE_SAH, 0)?.0.scene;
        measure(town.row().cell("Triangles", model.triangle_count()), on_the_first_building(&scene))?;

        let ground = scenes::terrain(size);
        let mesh = Mesh::new(&ground.c_geometry(), &Build::default())?;
        let everything = between([f64::NEG_INFINITY; 3], [f64::INFINITY; 3]);
        let jobs = [
            (
                "Box of 20 m",
                boxes(&mesh, between([0.0, 0.0, -99.0], [20.0, 20.0, 99.0]), PLUMB_SELECT_CROSSING),
            ),
            ("Window of everything", boxes(&mesh, everything, PLUMB_SELECT_WINDOW)),
            ("Profile, in points", section(&mesh, plane(DVec3::ZERO, [1.0, 0.3, 0.0]))),
            ("Contour, in points", section(&mesh, plane([0.0, 0.0, 10.0], DVec3::Z))),
        ];
        measure(hills.row().cell("Triangles", ground.triangles.len()), jobs)?;
    }
    print!("{town}{hills}");
    Ok(())
}

/// All but the last stay within the building at the origin, so their answers are the same in any town.
fn on_the_first_building(scene: &Scene) -> [(&'static str, Job<'_>); 9] {
    let (middle, query) = (DVec3::new(0.0, 0.0, 4.0), on_threads(1));
    let around = |reach: f64| between(middle - reach, middle + reach);
    let click = ray([-14.0, -11.0, 9.0], [14.0, 11.0, -5.0]);
    let pipe = plumb_ray { t_max: 1.0, ..ray([-10.0, -3.0, 4.5], [20.0, 6.0, 0.0]) };
    let pick = move |snap| -> Job {
        let aperture = sized!(plumb_aperture { spread: 0.004, snap });
        Box::new(move || Ok(found(&scene.pick(&[click], &aperture, &query)?[0]).into()))
    };
    let ball = [sphere(middle, 5.0)];
    [
        ("Box of 3 m", boxes(scene, around(1.5), PLUMB_SELECT_CROSSING)),
        ("Box of 10 m", boxes(scene, around(5.0), PLUMB_SELECT_CROSSING)),
        ("Window of 24 m", boxes(scene, around(12.0), PLUMB_SELECT_WINDOW)),
        (
            "Sphere of 10 m",
            Box::new(move || Ok(scene.select_spheres(&ball, PLUMB_SELECT_CROSSING, &query)?.items.len())),
        ),
        ("Pick", pick(0)),
        ("Snap", pick(PLUMB_SNAP_CORNERS | PLUMB_SNAP_EDGES)),
        ("Spans", Box::new(move || Ok(scene.spans(&[pipe], &query)?.items.len()))),
        ("Section, in points", section(scene, plane(DVec3::ZERO, [1.0, 1.0, 0.0]))),
        ("Plan of the town, in points", section(scene, plane(middle, DVec3::Z))),
    ]
}

/// Into a buffer that is large enough, so that the query runs once.
fn boxes(target: &impl Target, region: plumb_box, mode: u32) -> Job<'_> {
    let mut found = vec![plumb_element::default(); 1 << 16];
    Box::new(move || {
        let (options, room, mut offsets) = (on_threads(1), found.len(), [0; 2]);
        let (out, ends) = (found.as_mut_ptr(), offsets.as_mut_ptr());
        // SAFETY: there is one box, and the room that is stated.
        check(unsafe {
            plumb_select_boxes(target.target(), &region, 1, mode, &options.raw(1), out, room, ends)
        })?;
        Ok(offsets[1])
    })
}

fn section(target: &impl Target, plane: plumb_plane) -> Job<'_> {
    Box::new(move || Ok(target.section(&[plane], PLUMB_SECTION_BOTH, 0.0, &on_threads(1))?.points.len()))
}

fn measure<const N: usize>(row: &mut Table, jobs: [(&str, Job); N]) -> Result<()> {
    for (name, mut job) in jobs {
        // The first call also finds out which meshes are closed.
        let (size, mut times) = (job()?, Vec::new());
        while times.len() < 3 || times.iter().sum::<f64>() < SECONDS && times.len() < 1000 {
            times.push(seconds(|| job().map(drop))?);
        }
        let best = times.into_iter().fold(f64::INFINITY, f64::min);
        row.cell(name, format!("{} ({size})", rounded(best * 1e6)));
    }
    Ok(())
}
