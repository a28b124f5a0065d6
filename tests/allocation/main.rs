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
    let (built, whole) = (model.c_build(&Build::default()).unwrap(), model.flattened());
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

#[test]
fn single_points_on_a_building() {
    let model = building();
    let (built, mut whole) = (model.c_build(&Build::default()).unwrap(), model.flattened());
    built.scene.optimize(&Build::default()).unwrap();
    // With holes all over, the mesh has a rim long enough for the estimate of the winding number.
    whole.triangles = whole.triangles.chunks(7).flat_map(|run| &run[1..]).copied().collect();
    let mesh = Mesh::new(&Geometry::new(&whole.positions, &whole.triangles), &Build::default()).unwrap();
    let vertices = whole.positions.iter().step_by(whole.positions.len() / 50);
    let points: Vec<_> = vertices.flat_map(|&at| [vec3(at), vec3(at.map(|value| value + 0.01))]).collect();
    let directions: Vec<_> = (0..200).map(|step| vec3([1.0, f64::from(step), 9.0])).collect();
    let (query, sky) = (&Query::default(), &Sky { directions: &directions, ..Sky::default() });
    // The first query that needs a mesh's inside works it out.
    for target in [&built.scene as &dyn Target, &mesh] {
        for rule in [PLUMB_INSIDE_AUTO, PLUMB_INSIDE_PARITY] {
            target.contains(&points, rule, &Query { max_threads: 1, ..Query::default() }).unwrap();
        }
    }

    let (before, mut inside) = (ALLOCATIONS.get(), 0);
    for target in [&built.scene as &dyn Target, &mesh] {
        for point in points.chunks(1) {
            let (answer, value, hit) = (&mut [0], &mut [0.0], &mut [plumb_hit::default()]);
            target
                .contains_into(point, PLUMB_INSIDE_AUTO, query, answer, Some(&mut [element(0, 0)]))
                .unwrap();
            target.closest_point_into(point, f64::INFINITY, query, hit).unwrap();
            target.signed_distance_into(point, (1.0, PLUMB_INSIDE_PARITY), query, value, Some(hit)).unwrap();
            target.drape_into(point, (directions[0], PLUMB_DRAPE_TOP), query, value, Some(hit)).unwrap();
            target.visibility_into((point, None), sky, query, value).unwrap();
            target.visibility_into((point, Some(&directions[..1])), sky, query, value).unwrap();
            inside += usize::from(answer[0] == PLUMB_ANSWER_YES);
        }
    }
    assert_eq!((ALLOCATIONS.get() - before, inside > 0), (0, true));
}

#[test]
fn single_picks_and_spans_on_a_building() {
    let model = building();
    let (scene, vertices) = (model.c_build(&Build::default()).unwrap().scene, model.flattened().positions);
    let rays = vertices.iter().step_by(vertices.len() / 100);
    let rays: Vec<_> =
        rays.map(|&at| plumb_ray { t_min: -1.0, t_max: 1.0, ..ray(at, [1.0, 0.5, -0.25]) }).collect();
    let aperture = plumbray_kit::sized!(plumb_aperture { radius: 0.01, snap: PLUMB_SNAP_EDGES });
    scene.spans(&rays, &Query { max_threads: 1, ..Query::default() }).unwrap();

    let (mut spans, mut hit, mut offsets) = ([plumb_span::default(); 64], plumb_hit::default(), [0; 2]);
    let (before, options, mut answers) = (ALLOCATIONS.get(), std::ptr::null(), 0);
    for ray in &rays {
        // SAFETY: there is one ray, and the room that is stated.
        unsafe {
            check(plumb_pick(scene.target(), ray, 1, &aperture, options, &mut hit)).unwrap();
            check(plumb_raycast_spans(
                scene.target(),
                ray,
                1,
                options,
                spans.as_mut_ptr(),
                64,
                offsets.as_mut_ptr(),
            ))
            .unwrap();
        }
        answers += offsets[1] * usize::from(found(&hit));
    }
    assert_eq!((ALLOCATIONS.get() - before, answers > 50), (0, true));
}

#[test]
fn a_single_ray_through_the_safe_api() {
    let model = building();
    let (scene, centre) =
        (model.build(&Default::default()).unwrap().scene, model.bounds_of(|_| true).centre());
    let ray = plumbray::Ray::new(centre.with_z(1e3), [0.0, 0.0, -1.0]);
    let cast = || scene.first_hit(&ray, &Default::default()).unwrap();
    // The first query builds the trees.
    let (hit, before) = (cast(), ALLOCATIONS.get());
    assert_eq!((hit.is_some(), cast(), ALLOCATIONS.get() - before), (true, hit, 0));
}
