//! The models that are measured.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3};
use plumbray_kit::models::{Model, Shape, height_field, shared_folder};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Small,
    Large,
    /// Not buildings: a check that nothing is tuned to boxes alone.
    Smooth,
}

pub struct Subject {
    pub name: &'static str,
    pub group: Group,
    pub load: fn() -> Result<Model>,
}

const DUPLEX: &[&str] = &["duplex_arch", "duplex_elec"];

const SUBJECTS: &[Subject] = &[
    Subject { name: "duplex", group: Group::Small, load: || read(DUPLEX) },
    Subject { name: "duplex-turned", group: Group::Small, load: || read(DUPLEX).map(turned) },
    Subject { name: "design", group: Group::Small, load: || read(&["schep_design"]) },
    Subject { name: "design-turned", group: Group::Small, load: || read(&["schep_design"]).map(turned) },
    Subject { name: "shell", group: Group::Small, load: || read(&["schep_shell"]) },
    Subject { name: "shell-turned", group: Group::Small, load: || read(&["schep_shell"]).map(turned) },
    Subject { name: "bridge", group: Group::Small, load: || read(&["bridge"]) },
    Subject { name: "bridge-turned", group: Group::Small, load: || read(&["bridge"]).map(turned) },
    Subject { name: "tiled", group: Group::Large, load: || tiled(10_000_000) },
    Subject { name: "koala", group: Group::Smooth, load: || Ok(koala()?.subdivided().into()) },
    Subject { name: "terrain", group: Group::Smooth, load: || Ok(terrain(1_000_000).into()) },
];

/// The subjects that `choices` name: each is a subject, a group, or `all`.
pub fn choose(choices: &[String]) -> Result<Vec<&'static Subject>> {
    let names = |choice: &String, subject: &Subject| {
        let group = match subject.group {
            Group::Small => "small",
            Group::Large => "large",
            Group::Smooth => "smooth",
        };
        [subject.name, group, "all"].contains(&choice.as_str())
    };
    for choice in choices {
        let known = SUBJECTS.iter().map(|subject| subject.name).collect::<Vec<_>>().join(", ");
        ensure!(
            SUBJECTS.iter().any(|subject| names(choice, subject)),
            "no scene is called {choice}; choose from {known}, small, large, smooth, all"
        );
    }
    Ok(SUBJECTS.iter().filter(|subject| choices.iter().any(|choice| names(choice, subject))).collect())
}

/// Shared `.scene` files, each as a linked model.
pub fn read(names: &[&str]) -> Result<Model> {
    let mut whole = Model::default();
    for name in names {
        let path = shared_folder().join(format!("scenes/{name}.scene"));
        whole.link(Model::read(&path).context("set PLUMBRAY_SHARED to the folder that holds scenes/")?);
    }
    Ok(whole)
}

fn turned(model: Model) -> Model {
    model.moved(DAffine3::from_rotation_z(23f64.to_radians()))
}

/// Copies of one building on a grid, each turned differently and with meshes of its own.
pub fn tiled(triangles: usize) -> Result<Model> {
    let tile = read(&["schep_shell", "schep_steel"])?;
    let bounds = tile.bounds_of(|_| true);
    let tile = tile.moved(DAffine3::from_translation(-bounds.centre().with_z(0.0)));
    let copies = (triangles as f64 / tile.triangle_count() as f64).round().max(1.0) as usize;
    let (columns, spacing) = ((copies as f64).sqrt().ceil() as usize, bounds.size().truncate().length());
    let mut random = fastrand::Rng::with_seed(1);
    let mut town = Model::default();
    for copy in 0..copies {
        let plot = DVec3::new((copy % columns) as f64, (copy / columns) as f64, 0.0) * spacing;
        let turn = DAffine3::from_rotation_z(random.f64() * std::f64::consts::TAU);
        town.link(tile.clone().moved(DAffine3::from_translation(plot) * turn));
    }
    Ok(town)
}

/// A scanned figure of 100,000 triangles.
fn koala() -> Result<Shape> {
    Ok(Model::load(&shared_folder().join("formats/koala.obj"))?.0.flattened())
}

/// A square kilometre of hills, with bumps on several scales.
pub fn terrain(triangles: usize) -> Shape {
    height_field(1000.0, (triangles as f64 / 2.0).sqrt().round() as u32, |x, y| {
        let wave = |octave: i32| {
            let (length, (sin, cos)) = (150.0 / 2.3f64.powi(octave), f64::from(octave).sin_cos());
            0.25 * length * ((x * cos + y * sin) / length).sin() * ((y * cos - x * sin) / length + 1.0).cos()
        };
        (0..6).map(wave).sum()
    })
}
