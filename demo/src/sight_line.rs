//! Whether two points see each other, and what stands between them.

use anyhow::Result;
use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::Camera;

use crate::output::{element_name, heading, place};
use crate::project::Project;

const MOST_LISTED: usize = 4;

pub fn run(project: &Project, camera: Camera) -> Result<()> {
    heading("Sight lines from the camera");
    let middle = project.bounds.centre();
    check(project, camera.eye, middle.with_z(project.bounds.max.z + 2.0), "2 m above the top")?;
    check(project, camera.eye, middle, "the middle of the model")
}

fn check(project: &Project, from: DVec3, to: DVec3, name: &str) -> Result<()> {
    // With the whole way as its direction, the ray ends at t = 1.
    let line = [Ray { t_max: 1.0, ..Ray::new(from, to - from) }];
    if project.scene.raycast_any(&line, &QueryOptions::default())? == [Answer::No] {
        println!("  to {name}, {}: clear", place(to));
        return Ok(());
    }
    let mut blockers = project.scene.raycast_all(&line, &QueryOptions::default())?.items;
    println!("  to {name}, {}: blocked by {} surfaces", place(to), blockers.len());
    blockers.dedup_by_key(|hit| hit.instance);
    for hit in blockers.iter().take(MOST_LISTED) {
        println!("    {} at {:.3} m", element_name(hit), hit.t * from.distance(to));
    }
    if blockers.len() > MOST_LISTED {
        println!("    and more behind");
    }
    Ok(())
}
