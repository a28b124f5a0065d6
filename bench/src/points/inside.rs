//! Inside tests, on points anywhere in the box of what they are tested against.

use anyhow::Result;
use fastrand::Rng;
use plumbray_kit::api::*;
use plumbray_kit::models::{Model, Shape};

use super::{Comparison, points_in_box};
use crate::measure::{Job, on_threads};

/// The most meshes of a model that are measured, so that each gets enough points to time.
const MOST_MESHES: usize = 200;

fn mesh_of(shape: &Shape) -> Result<Mesh> {
    Ok(Mesh::new(&shape.c_geometry(), &Build::default())?)
}

fn job<'a>(cases: Vec<(&'a dyn Target, &'a [plumb_vec3])>) -> Job<'a> {
    let mut answers = vec![1; cases.iter().map(|(_, points)| points.len()).max().unwrap_or(0)];
    Box::new(move || {
        for (target, points) in &cases {
            target.contains_into(
                points,
                PLUMB_INSIDE_AUTO,
                &on_threads(1),
                &mut answers[..points.len()],
                None,
            )?;
        }
        Ok(())
    })
}

/// Closed meshes from all over the model, each in its place and alone. With CGAL, those that it accepts.
pub fn each_mesh(results: &mut Comparison, name: &str, model: &Model, count: usize) -> Result<()> {
    let (step, random) = (model.instances.len().div_ceil(MOST_MESHES), &mut Rng::with_seed(0));
    let (mut cases, mut triangles) = (Vec::new(), 0);
    #[cfg(feature = "cgal")]
    let mut solids = Vec::new();
    for placed in model.instances.iter().step_by(step) {
        let mut shape = Shape::default();
        shape.append(&model.shapes[placed.shape], |at| placed.place(at).into());
        let mesh = mesh_of(&shape)?;
        if mesh.info()?.flags & PLUMB_INFO_CLOSED == 0 {
            continue;
        }
        let points = points_in_box(&shape, (count * step).div_ceil(model.instances.len()), random);
        #[cfg(feature = "cgal")]
        {
            let Some(solid) = super::cgal::Solid::new(&shape) else { continue };
            let ours = mesh.contains(&points, PLUMB_INSIDE_PARITY, &on_threads(1))?.0;
            anyhow::ensure!(solid.contains(&points) == ours, "CGAL disagrees in {name}");
            solids.push(solid);
        }
        triangles += shape.triangles.len();
        cases.push((mesh, points));
    }
    if cases.is_empty() {
        return Ok(());
    }
    let peers: Vec<(_, Job)> = vec![
        #[cfg(feature = "cgal")]
        (
            "CGAL",
            Box::new(|| {
                solids.iter().zip(&cases).for_each(|(solid, (_, points))| _ = solid.contains(points));
                Ok(())
            }),
        ),
    ];
    results
        .table
        .row()
        .cell("Scene", name)
        .cell("Meshes", cases.len())
        .cell("Mean triangles", triangles / cases.len());
    let ours = job(cases.iter().map(|(mesh, points)| (mesh as _, &points[..])).collect());
    results.race(cases.iter().map(|(_, points)| points.len()).sum(), ours, peers)
}

pub fn whole(results: &mut Comparison, name: &str, scene: &Scene, world: &Shape, count: usize) -> Result<()> {
    let points = points_in_box(world, count, &mut Rng::with_seed(0));
    results.table.row().cell("Scene", name);
    results.race(count, job(vec![(scene, &points)]), Vec::new())
}
