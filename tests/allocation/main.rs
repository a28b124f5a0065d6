//! A single query allocates nothing. This is a binary of its own because it replaces the allocator.
#![allow(unsafe_code)]

mod accounting;
mod allocator;

use plumbray_kit::api::*;
use plumbray_kit::models::building;

use allocator::ALLOCATIONS;

/// The allocations of the three queries, one ray a call, and the most hits that one ray had.
fn cast_singly(target: &dyn Target, rays: &[plumb_ray], query: &Query) -> (usize, usize) {
    let mut hits = vec![plumb_hit::default(); 5000];
    // A thread's first call may set up its own state.
    target.raycast_any_into(&rays[..1], query, &mut [0]).unwrap();
    let (before, mut most) = (ALLOCATIONS.get(), 0);
    for ray in rays.chunks(1) {
        let mut offsets = [0; 2];
        target.raycast_into(ray, query, &mut hits[..1]).unwrap();
        target.raycast_any_into(ray, query, &mut [0]).unwrap();
        target.raycast_all_into(ray, query, &mut hits, &mut offsets).unwrap();
        most = most.max(offsets[1]);
    }
    (ALLOCATIONS.get() - before, most)
}

#[test]
fn single_rays_on_a_building() {
    let model = building();
    let (built, whole) = (model.build(&Build::default()).unwrap(), model.flattened());
    built.scene.optimize(&Build::default()).unwrap();
    let mesh = Mesh::new(&Geometry::new(&whole.positions, &whole.triangles), &Build::default()).unwrap();
    // Rays exactly through vertices need exact arithmetic, the more so with a tiny component.
    let directions = [[0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [1.0, 1e-300, -0.5]];
    let vertices = whole.positions.iter().step_by(whole.positions.len() / 300);
    let rays = vertices
        .flat_map(|&vertex| directions.map(|direction| plumb_ray { t_min: -1e3, ..ray(vertex, direction) }));
    let rays: Vec<_> = rays.collect();

    let hidden: Vec<_> = (0..1000).map(|id| element(0, 3 * id)).collect();
    let (listed, prepared) = (Filter::new(0, &[1], &hidden), Filter::new(0, &[], &hidden).prepare().unwrap());
    let queries = [
        Query::default(),
        Query {
            kernel: PLUMB_KERNEL_BASELINE,
            cull: PLUMB_CULL_BACK,
            progress: Some(&|_| false),
            ..Query::default()
        },
        Query { filter: Some(&listed), ignore_each: Some(&hidden[..1]), ..Query::default() },
        Query { filter: Some(&Filter::default().and(&prepared)), ..Query::default() },
    ];
    let snapshot = built.scene.snapshot().unwrap();
    let on_scene = queries.iter().map(|query| (&built.scene as &dyn Target, query));
    for (case, (target, query)) in
        on_scene.chain([(&mesh as _, &queries[0]), (&snapshot as _, &queries[0])]).enumerate()
    {
        let (allocations, most_hits) = cast_singly(target, &rays, query);
        assert!(
            allocations == 0 && most_hits > 4,
            "case {case}: {allocations} allocations, {most_hits} hits"
        );
    }
}

#[test]
fn a_single_ray_with_hundreds_of_hits() {
    let sheets = (0..1000)
        .map(|sheet| f64::from(sheet / 2))
        .flat_map(|z| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]]);
    let mesh = Mesh::new(&Geometry::soup(&sheets.collect::<Vec<_>>()), &Build::default()).unwrap();
    assert_eq!(cast_singly(&mesh, &[ray([0.0, 0.0, -1.0], [0.0, 0.0, 1.0])], &Query::default()), (0, 500));
}
