//! The clash report: one HTML file, deepest first, with a picture of each clash.

mod page;
mod x_ray;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use plumbray::*;
use plumbray_kit::models::category::{PLANTING, SITE};

use self::page::Entry;
use crate::output::{Output, heading, name};
use crate::project::Project;

#[derive(Args)]
pub struct Report {
    /// Overlaps up to this many metres only touch
    #[arg(long, default_value_t = 0.001)]
    tolerance: f64,
    /// So many of the deepest clashes get a picture; the report lists all
    #[arg(long, default_value_t = 200)]
    clash_pictures: usize,
}

pub fn run(project: &Project, options: &Report, width: u32, output: &Output) -> Result<()> {
    let scope = if project.titles.len() > 1 { "between the files" } else { "within the model" };
    heading(&format!("Clashes {scope}, over {} mm", options.tolerance * 1e3));
    let start = Instant::now();
    let found = search(project, options.tolerance)?;
    let (mut clashes, touching): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|clash| clash.kinds != ClashKinds::TOUCH);
    let summary = format!("{} pairs clash, and {} only touch", clashes.len(), touching.len());
    println!("  {summary}; found in {:.0?}", start.elapsed());
    clashes.sort_by(|a, b| a.distance.total_cmp(&b.distance));

    let mut instances = HashMap::<_, Vec<_>>::new();
    for placed in &project.model.instances {
        instances.entry((placed.tags.model, placed.tags.element)).or_default().push(*placed);
    }
    println!("  drawing {} of them", clashes.len().min(options.clash_pictures));
    let mut entries = Vec::new();
    for (rank, clash) in clashes.into_iter().enumerate() {
        let elements = [clash.a, clash.b].map(|element| &instances[&(element.model, element.element)][..]);
        let picture = (rank < options.clash_pictures)
            .then(|| x_ray::picture(&project.model, elements, &clash, width)?.png());
        entries.push(Entry { clash, elements, png: picture.transpose()? });
    }
    if let Some(Entry { clash, elements, .. }) = entries.first() {
        let [a, b] = elements.map(|instances| name(instances[0].tags.category, instances[0].tags.element));
        println!("  the deepest is {a} with {b}, by {:.0} mm", -clash.distance * 1e3);
    }
    let summary = format!("{summary}, {scope}, at a tolerance of {} mm.", options.tolerance * 1e3);
    output.write("clashes.html", page::html(&project.titles, &summary, &entries))
}

/// Each file against those after it, or a single model against itself. The ground takes no part.
fn search(project: &Project, tolerance: f64) -> Result<Vec<Clash>> {
    let models: Vec<_> = (0..project.titles.len() as u32).map(Element::whole_model).collect();
    let mut found = Vec::new();
    for first in 0..(models.len() - 1).max(1) {
        let others = if models.len() > 1 { &models[first + 1..] } else { &models };
        let [a, b] = [&models[first..=first], others]
            .map(|kept| Filter::default().without_categories(&[SITE, PLANTING]).only_elements(kept));
        let kinds = ClashKinds::HARD | ClashKinds::DUPLICATE | ClashKinds::TOUCH;
        found.extend(project.scene.clashes(&ClashOptions {
            kinds,
            a: Some(&a),
            b: Some(&b),
            tolerance,
            ..Default::default()
        })?);
    }
    Ok(found)
}
