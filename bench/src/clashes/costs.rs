//! Inputs that are far larger than their contact, each beside a yardstick.

use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use plumbray_kit::api::*;
use plumbray_kit::models::{Model, Shape, cuboid, height_field, prism, revolved};

use super::Options;
use crate::measure::{build_ready, cost};
use crate::scenes;
use crate::table::Table;

type Job<'a> = &'a dyn Fn(&Scene) -> Result<()>;

fn model_of(shapes: Vec<Shape>, instances: impl IntoIterator<Item = (usize, u64, DAffine3)>) -> Model {
    let mut model = Model { shapes, ..Model::default() };
    for (shape, element, transform) in instances {
        model.place(shape, Tags { element, ..Tags::default() }, transform);
    }
    model
}

fn footings(is_holed: bool) -> Model {
    let height = |x: f64, y: f64| 3.0 * (x / 40.0).sin() * (y / 30.0).cos();
    let (mut ground, mut random) = (height_field(500.0, 500, height), fastrand::Rng::with_seed(0));
    ground.triangles.retain(|_| !is_holed || random.u32(..150) != 0);
    let footing = |number: u32| {
        let (x, y) = (f64::from(number % 40) * 12.1 - 240.0, f64::from(number / 40) * 19.3 - 240.0);
        (1, u64::from(number) + 1, DAffine3::from_translation(DVec3::new(x, y, height(x, y))))
    };
    let shapes = vec![ground, cuboid([-1.0, -1.0, -0.5], [1.0, 1.0, 0.5])];
    model_of(shapes, (0..1000).map(footing).chain([(0, 0, DAffine3::IDENTITY)]))
}

fn spheres() -> Model {
    let profile = Vec::from_iter(
        (1..=500).map(|step| (PI * f64::from(step) / 501.0).sin_cos()).map(|(sin, cos)| [sin, -cos]),
    );
    let moved = DAffine3::from_translation(DVec3::new(0.7, 0.5, 0.3));
    model_of(vec![revolved(&profile, 500); 2], [(0, 0, DAffine3::IDENTITY), (1, 1, moved)])
}

fn stud_walls(studs: u32) -> Model {
    let place = |at: u32| {
        DAffine3::from_rotation_z(0.4)
            * DAffine3::from_translation(DVec3::new(f64::from(at / 2) * 0.6, f64::from(at % 2) * 5.0, 0.0))
    };
    model_of(
        vec![cuboid([0.0; 3], [0.05, 0.1, 2.7])],
        (0..2 * studs).map(|at| (0, u64::from(at % 2), place(at))),
    )
}

fn round_slabs(sides: u32) -> Model {
    let corner = |at: u32| (2.0 * PI * f64::from(at) / f64::from(sides)).sin_cos();
    let slab =
        prism(&Vec::from_iter((0..sides).map(corner).map(|(sin, cos)| [5.0 * cos, 5.0 * sin])), 0.0, 0.3);
    model_of(vec![slab], [(0, 0, DAffine3::IDENTITY), (0, 1, DAffine3::from_rotation_z(FRAC_PI_2))])
}

impl Options {
    /// The best times of building a model's trees, of the first `ask` of a fresh scene, and of the next.
    fn times(&self, model: &Model, ask: Job) -> Result<[f64; 3]> {
        let mut best = [f64::INFINITY; 3];
        for _ in 0..self.runs {
            let (built, build) = build_ready(model, PLUMB_TREE_SAH, self.threads)?;
            let times = [build, cost(|| ask(&built.scene))?.1, cost(|| ask(&built.scene))?.1];
            best = [0, 1, 2].map(|at| best[at].min(times[at].seconds));
        }
        Ok(best)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let finds = |tolerance: f64, least: usize| {
        move |scene: &Scene| {
            let found = scene.clashes(&ClashSearch { tolerance, ..options.search() })?;
            ensure!(
                found.len() >= least && found.iter().all(|clash| clash.flags == 0),
                "{} clashes",
                found.len()
            );
            Ok(())
        }
    };
    let mut table = Table::new(
        "A first search, which also works out the material, beside the build of the trees; times in ms",
    );
    let cases = [
        ("1,000 footings in ground of 500,000 triangles", footings(false), finds(0.001, 1000)),
        ("The same, with 1 triangle in 150 missing", footings(true), finds(0.001, 1000)),
        ("duplex_arch against itself, at 0.005", scenes::read(&["duplex_arch"])?, finds(0.005, 1)),
        ("Two spheres of 500,000 triangles", spheres(), finds(0.001, 1)),
    ];
    for (name, model, ask) in cases {
        let [build, first, next] = options.times(&model, &ask)?;
        table.row().cell("Input", name).number("Build", build * 1e3).number("First search", first * 1e3);
        table.number("÷ build", first / build).number("Next search", next * 1e3);
    }
    let mut growth = Table::new("A first call, on ten times the input; times in ms");
    let distance = |scene: &Scene| {
        Ok(scene.element_distance(element(0, 0), element(0, 1), &options.search()).map(drop)?)
    };
    let cases: [(_, _, Job); 2] = [
        ("The distance between elements of 300 and 3,000 studs", [300, 3000].map(stud_walls), &distance),
        (
            "A fanned slab of 40 and 400 sides against itself, turned",
            [40, 400].map(round_slabs),
            &finds(0.001, 1),
        ),
    ];
    for (name, [small, large], ask) in cases {
        let (small, large) = (options.times(&small, ask)?[1], options.times(&large, ask)?[1]);
        growth
            .row()
            .cell("Input", name)
            .number("Small", small * 1e3)
            .number("Large", large * 1e3)
            .number("Ratio", large / small);
    }
    print!("{table}{growth}");
    Ok(())
}
