//! `scaling`: build time and memory as a model grows.

use anyhow::Result;
use clap::Args;
use plumbray_kit::api::{PLUMB_TREE_SAH, Target};
use plumbray_kit::models::Model;

use crate::measure::build_ready;
use crate::scenes;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// Sizes, in million triangles
    #[arg(long, value_delimiter = ',', default_value = "1,2,5,10")]
    millions: Vec<f64>,
    /// Threads to build on; 0 is all cores
    #[arg(long, default_value_t = 1)]
    threads: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new("Building a scene; time and bytes are for each triangle");
    let mut measure = |name: &str, model: Model| -> Result<()> {
        let triangles = model.triangle_count();
        eprintln!("measuring {name}, {triangles} triangles");
        let (built, cost) = build_ready(&model, PLUMB_TREE_SAH, options.threads)?;
        let each = |total: f64| total / triangles as f64;
        table.row().cell("Model", name).cell("Triangles", triangles).cell("Instances", model.instances.len());
        table.number("Seconds in all", cost.seconds).number("Nanoseconds", each(cost.seconds * 1e9));
        table
            .number("Allocated", each(cost.bytes as f64))
            .number("At the peak", each(cost.peak_bytes as f64));
        table.number("plumb_get_info", each(built.scene.info()?.memory_bytes as f64));
        Ok(())
    };
    let sizes = || options.millions.iter().map(|millions| (millions * 1e6) as usize);
    sizes().try_for_each(|size| measure("tiled", scenes::tiled(size)?))?;
    sizes().try_for_each(|size| measure("terrain", scenes::terrain(size).into()))?;
    print!("{table}");
    Ok(())
}
