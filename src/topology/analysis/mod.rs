//! Runs the steps of the analysis in order.

mod classify;
mod exchange;
mod output;
mod patches;
mod second_meshes;
mod shells;
mod state;
mod stitching;
mod two_sided;

pub use output::Topology;

use super::shell::{Declared, Shells};
use crate::error::Result;
use crate::job::Job;
use glam::DVec3;
use state::Analysis;

impl Topology {
    /// Only the `hittable` triangles count. They must be in ascending order.
    pub fn of(
        positions: &[DVec3],
        triangles: &[[u32; 3]],
        hittable: Vec<u32>,
        declared: Declared,
        job: &Job,
    ) -> Result<Self> {
        let shells = Shells::new(triangles.len())?;
        let (vertex_error, normals, stitched, collapsed, two_sided) = Default::default();
        let mut analysis = Analysis {
            positions,
            corners: triangles.into(),
            pending: hittable,
            shells,
            vertex_error,
            normals,
            stitched,
            collapsed,
            two_sided,
            has_turned: false,
            job,
        };
        let mut sheets = analysis.find_shells(declared)?;
        if !analysis.two_sided.is_empty() {
            analysis.shells.measures = analysis.measures_without(&analysis.two_sided)?;
        }
        let kinds = analysis.classify(&mut sheets, declared)?;
        analysis.into_topology(triangles, &kinds, sheets.len(), declared)
    }
}
