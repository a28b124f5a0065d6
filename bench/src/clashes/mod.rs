//! `clashes`: one model against another beside FCL, the pairs on which we differ, growth, and rechecks.

#[cfg_attr(not(feature = "fcl"), allow(dead_code))]
mod account;
#[cfg_attr(not(feature = "fcl"), allow(dead_code))]
mod beside;
mod costs;
mod growth;

use anyhow::Result;
#[cfg(feature = "fcl")]
pub use beside::Collider;
use clap::{Args, ValueEnum};
use plumbray_kit::api::*;
use plumbray_kit::models::Model;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Time beside FCL's, build included
    Speed,
    /// Every pair that FCL and we judge differently, by class
    Account,
    /// Time as a model grows, and the recheck of one moved element
    Growth,
    /// Large meshes, many instances and fans, beside the build of their trees
    Costs,
}

#[derive(Args)]
pub struct Options {
    #[arg(long, value_delimiter = ',', default_value = "speed,account,growth,costs")]
    parts: Vec<Part>,
    /// In metres
    #[arg(long, default_value_t = 0.001)]
    tolerance: f64,
    /// Sizes for the growth, in million triangles
    #[arg(long, value_delimiter = ',', default_value = "0.3,1,2,5,10")]
    millions: Vec<f64>,
    /// The best of so many runs counts
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Our threads; 0 is all cores
    #[arg(long, default_value_t = 1)]
    threads: u32,
}

pub fn run(options: &Options) -> Result<()> {
    if options.parts.iter().any(|&part| matches!(part, Part::Speed | Part::Account)) {
        #[cfg(feature = "fcl")]
        beside::run::<crate::fcl::Fcl>(options)?;
        #[cfg(not(feature = "fcl"))]
        anyhow::bail!("this build has no FCL: use bench/run");
    }
    if options.parts.contains(&Part::Costs) {
        costs::run(options)?;
    }
    if options.parts.contains(&Part::Growth) { growth::run(options) } else { Ok(()) }
}

impl Options {
    fn search(&self) -> ClashSearch<'static> {
        ClashSearch { tolerance: self.tolerance, max_threads: self.threads, ..ClashSearch::default() }
    }

    /// With all instances in one edit, as FCL is given them in one call.
    fn build(&self, model: &Model) -> Result<Built> {
        let build = Build { max_threads: self.threads, ..Build::default() };
        let meshes = model.shapes.iter().map(|shape| Ok(Mesh::new(&shape.c_geometry(), &build)?));
        let (meshes, scene) = (meshes.collect::<Result<Vec<_>>>()?, Scene::new(&build)?);
        let edits =
            model.instances.iter().map(|it| Edit::Add(&meshes[it.shape], it.tags, it.raw_transform()));
        Ok(Built { instances: scene.edit(&edits.collect::<Vec<_>>())?, scene, meshes })
    }

    /// The even-numbered models against the odd-numbered ones.
    fn clashes(&self, model: &Model, scene: &Scene, kinds: u32) -> Result<Vec<plumb_clash>> {
        let models = model.instances.last().map_or(0, |placed| placed.tags.model + 1);
        let kept = [0, 1].map(|first| Vec::from_iter((first..models).step_by(2).map(whole_model)));
        let [a, b] = kept.each_ref().map(|kept| Filter::new(PLUMB_FILTER_ONLY_ELEMENTS, &[], kept));
        Ok(scene.clashes(&ClashSearch { a: Some(&a), b: Some(&b), kinds, ..self.search() })?)
    }
}
