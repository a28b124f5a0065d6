//! The shaded picture.

use anyhow::Result;
use plumbray::*;
use plumbray_kit::models::Camera;

use crate::output::{Output, heading};
use crate::palette;
use crate::project::Project;
use crate::render::{Renderer, each_hit};

pub fn run(project: &Project, camera: Camera, picked: Option<Hit>, output: &Output) -> Result<()> {
    heading(&format!("Picture of {} × {} pixels", camera.width, camera.height));
    let colour = |hit: &Hit| match picked {
        Some(picked) if (picked.model, picked.element) == (hit.model, hit.element) => palette::HIGHLIGHT,
        _ => palette::of_category(hit.category),
    };
    let (picture, speeds) = Renderer::new(&project.scene, camera).render(each_hit(colour))?;
    println!("  camera: {}\n  sun:    {}\n  sky:    {}", speeds.camera, speeds.sun, speeds.sky);
    output.write("view.png", picture.png()?)
}
