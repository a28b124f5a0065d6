//! Where a point lands when it falls straight down.

use anyhow::Result;
use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::category::SITE;

use crate::output::{element_name, heading, place};
use crate::project::Project;

pub fn run(project: &Project) -> Result<()> {
    let start = project.bounds.centre().with_z(project.bounds.max.z + 10.0);
    heading(&format!("Drop from {}", place(start)));
    let only_ground = Filter::default().only_categories(&[SITE]);
    for (name, filter) in [("the first surface", None), ("the ground", Some(&only_ground))] {
        match project
            .scene
            .first_hit(&Ray::new(start, DVec3::NEG_Z), &QueryOptions { filter, ..QueryOptions::default() })?
        {
            Some(hit) => {
                println!("  {name} is {}, {:.3} m down at z = {:.3}", element_name(&hit), hit.t, hit.point.z);
            }
            None => println!("  it never meets {name}"),
        }
    }
    Ok(())
}
