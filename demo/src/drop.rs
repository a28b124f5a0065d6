//! Where a point lands when it falls straight down.

use anyhow::Result;
use glam::DVec3;
use plumbray_kit::api::{Filter, PLUMB_FILTER_ONLY_CATEGORIES, Query, Target, ray};
use plumbray_kit::models::category::SITE;

use crate::output::{element_name, heading, place};
use crate::project::Project;

pub fn run(project: &Project) -> Result<()> {
    let start = project.bounds.centre().with_z(project.bounds.max.z + 10.0);
    heading(&format!("Drop from {}", place(start)));
    let only_ground = Filter::new(PLUMB_FILTER_ONLY_CATEGORIES, &[SITE], &[]);
    for (name, filter) in [("the first surface", None), ("the ground", Some(&only_ground))] {
        match project.scene.first_hit(&ray(start, DVec3::NEG_Z), &Query { filter, ..Query::default() })? {
            Some(hit) => {
                println!("  {name} is {}, {:.3} m down at z = {:.3}", element_name(&hit), hit.t, hit.point.z);
            }
            None => println!("  it never meets {name}"),
        }
    }
    Ok(())
}
