//! The nearest point, with no limit on the distance.

use anyhow::Result;
use fastrand::Rng;
use plumbray_kit::api::{PointQueries, Scene};
use plumbray_kit::models::Shape;

use super::{Comparison, points_in_box};
use crate::measure::{Job, on_threads};
use crate::ray_sets::{RaySet, RaySource};

pub fn measure(
    results: &mut Comparison,
    name: &str,
    scene: &Scene,
    world: &Shape,
    count: usize,
) -> Result<()> {
    #[cfg(feature = "embree")]
    let embrees = {
        use crate::{embree::Embree, rays::Quality};
        [Embree::flat(world, Quality::Default)?.0, Embree::flat(world, Quality::High)?.0]
    };
    #[cfg(feature = "cgal")]
    let cgal = super::cgal::Soup::new(world);

    let near = RaySource::new(world).rays(RaySet::Scatter, count).iter().map(|ray| ray.origin).collect();
    for (set, points) in
        [("30 cm off", near), ("in the box", points_in_box(world, count, &mut Rng::with_seed(0)))]
    {
        let query = on_threads(1);
        let mut hits = scene.closest_point(&points, f64::INFINITY, &query)?;
        let peers: Vec<(_, Job)> = vec![
            #[cfg(feature = "embree")]
            ("Embree", embrees[0].nearest(&points, &hits)?),
            #[cfg(feature = "embree")]
            ("Embree", embrees[1].nearest(&points, &hits)?),
            #[cfg(feature = "cgal")]
            ("CGAL", cgal.nearest(&points, &hits)?),
        ];
        results.table.row().cell("Scene", name).cell("Points", set);
        let ours = Box::new(|| Ok(scene.closest_point_into(&points, f64::INFINITY, &query, &mut hits)?));
        results.race(points.len(), ours, peers)?;
    }
    Ok(())
}
