//! Copies of one building's steel and shell: the full search as they multiply, and one moved element.

use anyhow::Result;
use glam::{DAffine3, DVec3};
use plumbray_kit::api::*;

use super::Options;
use crate::measure::{cost, seconds};
use crate::scenes;
use crate::table::Table;

const RECHECKS: usize = 200;

pub fn run(options: &Options) -> Result<()> {
    let mut table =
        Table::new("Steel against shell as the town grows, and one moved element against everything");
    for millions in &options.millions {
        let model = scenes::tiled((millions * 1e6) as usize)?;
        let triangles = model.triangle_count();
        eprintln!("measuring {triangles} triangles");
        let (built, build) = cost(|| options.build(&model))?;
        let (clashes, search) = cost(|| options.clashes(&model, &built.scene, 0))?;

        let (mut random, mut rechecks) = (fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..RECHECKS {
            let which = random.usize(..model.instances.len());
            let mut placed = model.instances[which];
            placed.transform = DAffine3::from_translation(DVec3::new(0.03, 0.02, 0.01)) * placed.transform;
            let moved = [element(placed.tags.model, placed.tags.element)];
            let only = Filter::new(PLUMB_FILTER_ONLY_ELEMENTS, &[], &moved);
            rechecks.push(seconds(|| {
                built.scene.set_transform(built.instances[which], &placed.raw_transform())?;
                built.scene.clashes(&ClashSearch { a: Some(&only), ..options.search() }).map(drop)
            })?);
        }
        rechecks.sort_by(f64::total_cmp);
        let (full, mean) = (build.seconds + search.seconds, rechecks.iter().sum::<f64>() / RECHECKS as f64);
        table.row().cell("Triangles", triangles).cell("Hard", clashes.len());
        table.number("Build, ms", build.seconds * 1e3).number("Search, ms", search.seconds * 1e3);
        table.number("Both, ns a triangle", full * 1e9 / triangles as f64);
        table.number("Search's peak, MB", search.peak_bytes as f64 / 1e6);
        table.number("Recheck's median, µs", rechecks[RECHECKS / 2] * 1e6).number("Mean, µs", mean * 1e6);
        table.number("Slowest, µs", rechecks[RECHECKS - 1] * 1e6).number("Full run / mean", full / mean);
    }
    print!("{table}");
    Ok(())
}
