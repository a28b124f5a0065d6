//! Sections of real buildings through their own vertices, where flush faces abound.

use std::collections::HashMap;

use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::{Model, Placed, Shape, shared_folder};
use plumbray_kit::random::{Draw, for_seeds};

/// A closed surface's part above a plane casts a signed shadow as large as its cut just above the plane.
fn shadow(model: &Model, placed: &Placed, origin: DVec3, up: DVec3) -> f64 {
    let shape = &model.shapes[placed.shape];
    let of_triangle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| placed.place(shape.positions[vertex as usize]) - origin);
        let clipped = [(a, b), (b, c), (c, a)].into_iter().flat_map(|(from, to)| {
            let (start, end) = (from.dot(up), to.dot(up));
            [
                (start > 0.0).then_some(from),
                ((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end))),
            ]
        });
        let part: Vec<_> = clipped.flatten().collect();
        part.windows(2).map(|side| (side[0] - part[0]).cross(side[1] - part[0]).dot(up) / 2.0).sum::<f64>()
    };
    shape.triangles.iter().map(of_triangle).sum::<f64>().abs()
}

/// For a welded shape.
fn is_closed_and_oriented(shape: &Shape) -> bool {
    let mut edges: Vec<_> = shape.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let mut reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
    edges.sort_unstable();
    reversed.sort_unstable();
    edges == reversed
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn closed_meshes_give_closed_loops_of_the_right_area() {
    for name in ["duplex_arch", "schep_design"] {
        let model = Model::read(&shared_folder().join(format!("scenes/{name}.scene"))).unwrap();
        let built = model.build(&BuildOptions::default()).unwrap();
        let is_closed: Vec<_> = model.shapes.iter().map(is_closed_and_oriented).collect();
        for_seeds(12, |rng| {
            let (through, up) = (rng.pick(&model.instances), rng.pick(&DVec3::AXES) * rng.sign());
            let origin = through.place(rng.pick(&model.shapes[through.shape].positions));
            let [both, above, below] =
                [SectionSide::Both, SectionSide::Above, SectionSide::Below].map(|side| {
                    let mut areas = HashMap::new();
                    for line in built
                        .scene
                        .section(&[Plane::new(origin, up)], side, 0.0, &QueryOptions::default())
                        .unwrap()
                    {
                        *areas.entry(line.instance).or_default() +=
                            if !line.is_closed { f64::NAN } else { line.area };
                    }
                    move |instance| areas.get(&instance).copied().unwrap_or(0.0)
                });
            for (placed, &id) in
                model.instances.iter().zip(&built.instances).filter(|(it, _)| is_closed[it.shape])
            {
                let (got, wanted) = ([both(id), above(id), below(id)], shadow(&model, placed, origin, up));
                // The shadows of solids that overlap count twice.
                let solids = built.meshes[placed.shape].info().unwrap().solid_count as f64;
                let is_right = (wanted / solids.max(1.0) - 1e-8..wanted + 1e-8).contains(&got[1])
                    && got[1..].iter().all(|side| got[0] > side - 1e-8);
                assert!(is_right, "{name}: {got:?}, not {wanted} above, for {placed:?} at {origin} {up}");
            }
        });
    }
}
