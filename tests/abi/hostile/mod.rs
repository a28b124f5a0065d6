//! Input that is made to be slow, deep or too large.

mod cancellation;
mod limits;
mod shapes;
mod small_stack;

use plumbray_kit::api::*;
use plumbray_kit::sized;

use crate::support::down;
use crate::support::shapes::cuboid;

type Ask = fn(&Scene, &Query) -> Result<()>;

fn rays() -> [plumb_ray; 3] {
    [down(0.0, 0.0, 9.0), down(0.25, 0.25, 9.0), ray([-9.0, 1e-3, 1e-3], [1.0, 0.0, 0.0])]
}

/// Enough rays to be traced together, of which most are quick misses.
fn batch() -> Vec<plumb_ray> {
    rays().into_iter().chain([ray([-20.0, -20.0, 20.0], [0.0, 0.0, 1.0]); 600]).collect()
}

fn points() -> [plumb_vec3; 3] {
    [[0.0, 0.0, 1.0], [1e-3, 1e-3, -0.25], [0.5; 3]].map(vec3)
}

fn search<'a>(&Query { max_threads, progress, .. }: &Query<'a>) -> ClashSearch<'a> {
    ClashSearch {
        kinds: EVERY_CLASH_KIND,
        tolerance: 1e-3,
        clearance: 0.1,
        max_threads,
        progress,
        a: None,
        b: None,
    }
}

/// One small call of each kind of query, at the origin, where the hostile shapes are at their worst.
const QUERIES: &[(&str, Ask)] = &[
    ("first hit", |scene, query| scene.raycast(&rays(), query).map(drop)),
    ("any hit", |scene, query| scene.raycast_any(&rays(), query).map(drop)),
    ("first hits of a batch", |scene, query| scene.raycast(&batch(), query).map(drop)),
    ("any hits of a batch", |scene, query| scene.raycast_any(&batch(), query).map(drop)),
    ("all hits", |scene, query| scene.raycast_all(&rays(), query).map(drop)),
    ("parity", |scene, query| scene.contains(&points(), PLUMB_INSIDE_PARITY, query).map(drop)),
    ("winding", |scene, query| scene.contains(&points(), PLUMB_INSIDE_WINDING, query).map(drop)),
    ("closest point", |scene, query| scene.closest_point(&points(), f64::INFINITY, query).map(drop)),
    ("signed distance", |scene, query| {
        scene.signed_distance(&points(), (1.0, PLUMB_INSIDE_AUTO), query).map(drop)
    }),
    ("drape", |scene, query| scene.drape(&points(), (rays()[0].direction, PLUMB_DRAPE_TOP), query).map(drop)),
    ("visibility", |scene, query| {
        scene.visibility(&points(), None, &Sky { directions: &points(), ..Sky::default() }, query).map(drop)
    }),
    ("spans", |scene, query| scene.spans(&rays(), query).map(drop)),
    ("pick", |scene, query| {
        let aperture = sized!(plumb_aperture { snap: PLUMB_SNAP_CORNERS | PLUMB_SNAP_EDGES, radius: 0.01 });
        scene.pick(&rays()[1..], &aperture, query).map(drop)
    }),
    ("select", |scene, query| {
        let spheres = points().map(|centre| plumb_sphere { centre, radius: 1.25 });
        [PLUMB_SELECT_CROSSING, PLUMB_SELECT_WINDOW]
            .iter()
            .try_for_each(|&mode| scene.select_spheres(&spheres, mode, query).map(drop))
    }),
    ("section", |scene, query| {
        let planes = points().map(|origin| plumb_plane { origin, normal: vec3([0.0, 0.25, 1.0]) });
        scene.section(&planes, PLUMB_SECTION_BOTH, 0.0, query).map(drop)
    }),
    ("clashes", |scene, query| scene.clashes(&search(query)).map(drop)),
    ("trial fit", |scene, query| {
        scene.trial_clashes(&cuboid([-0.25; 3], [0.25; 3]).mesh(), &IDENTITY, &search(query)).map(drop)
    }),
];
