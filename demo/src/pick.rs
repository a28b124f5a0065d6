//! What a click in the picture selects.

use std::time::Instant;

use anyhow::Result;
use glam::DVec2;
use plumbray::*;
use plumbray_kit::models::Camera;
use plumbray_kit::models::category::SITE;

use crate::output::{element_name, heading, place};
use crate::project::Project;

const TRIES: u32 = 1000;

/// Clicks in the middle of the picture, and then ever further out until something other than ground is hit.
pub fn run(project: &Project, camera: Camera) -> Result<Option<Hit>> {
    heading("Pick");
    let no_ground = Filter::default().without_categories(&[SITE]);
    let query = QueryOptions { filter: Some(&no_ground), ..QueryOptions::default() };
    let middle = DVec2::new(camera.width.into(), camera.height.into()) / 2.0;
    for turn in (0..TRIES).map(f64::from) {
        let DVec2 { x, y } = (middle + DVec2::from_angle(turn) * middle * turn / f64::from(TRIES)).round();
        let start = Instant::now();
        if let Some(hit) = project.scene.first_hit(&camera.ray(x, y), &query)? {
            let elapsed = start.elapsed();
            println!("  pixel ({x}, {y}) shows {}, orange in the picture", element_name(&hit));
            println!("  triangle {}, at {}, {:.3} m away", hit.triangle, place(hit.point), hit.t);
            println!("  found in {elapsed:.0?}");
            return Ok(Some(hit));
        }
    }
    println!("  nothing but ground is in view");
    Ok(None)
}
