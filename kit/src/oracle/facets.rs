//! A model's world triangles, and its answers with no tree.

use std::collections::HashMap;

use glam::DVec3;
use plumbray::*;

use crate::answers::Answers;
use crate::models::{Built, Model, Placed, Point, Shape, place};
use crate::oracle::rational::mirrors;
use crate::random::Rng;

/// One triangle that can be hit.
#[derive(Clone)]
pub struct Facet {
    pub corners: [Point; 3],
    pub mirrored: bool,
    /// The fields of a hit that say what was hit.
    pub label: Hit,
}

impl Shape {
    pub fn facets(&self) -> Vec<Facet> {
        let facet = |triangle: u32, part, part_tag| Facet {
            corners: self.triangle(triangle as usize),
            mirrored: false,
            label: Hit { triangle, part, part_tag, ..Hit::default() },
        };
        if self.parts.is_empty() {
            return (0..self.triangles.len() as u32).map(|at| facet(at, Hit::NO_PART, 0)).collect();
        }
        let of_part = |(index, part): (u32, &Part)| {
            let Part { first_triangle, triangle_count, tag } = *part;
            (first_triangle..first_triangle + triangle_count).map(move |at| facet(at, index, tag))
        };
        (0..).zip(&self.parts).flat_map(of_part).collect()
    }
}

impl Placed {
    pub fn facets(&self, shapes: &[Shape]) -> Vec<Facet> {
        let Tags { model, element, category } = self.tags;
        let mirrored = mirrors(&self.transform);
        let in_world = |facet: Facet| Facet {
            corners: facet.corners.map(|corner| place(&self.transform, corner)),
            mirrored,
            label: Hit { instance: self.name, model, element, category, ..facet.label },
        };
        shapes[self.shape].facets().into_iter().map(in_world).collect()
    }
}

impl Model {
    /// In the order of adding, then of triangles.
    pub fn facets(&self) -> Vec<Facet> {
        self.instances.iter().flat_map(|placed| placed.facets(&self.shapes)).collect()
    }
}

impl Built {
    /// With each instance under the name that `Model::place` gave it.
    pub fn answers(&self, rays: &[Ray], query: &QueryOptions) -> Answers {
        Answers::of(&self.scene, rays, query)
            .renamed(|instance| self.instances.binary_search(&instance).unwrap() as u64 + 1)
    }
}

impl Model {
    pub fn random_triangle(&self, rng: &mut Rng, placed: &Placed) -> [Point; 3] {
        let shape = &self.shapes[placed.shape];
        shape.triangle(rng.usize(..shape.triangles.len())).map(|corner| place(&placed.transform, corner))
    }

    /// From a fresh scene with no tree. For speed it leaves out instances that every ray clearly passes by.
    pub fn answers_with_no_tree(&self, rays: &[Ray], keep: impl Fn(&Placed) -> bool) -> Answers {
        let extents: Vec<_> = self.shapes.iter().map(Shape::extent).collect();
        let within_reach = |placed: &Placed| {
            let (middle, half_size) = extents[placed.shape];
            let glam::DMat3 { x_axis, y_axis, z_axis } = placed.transform.matrix3;
            let stretch = DVec3::from([x_axis, y_axis, z_axis].map(|axis| axis.length()));
            let centre = DVec3::from(place(&placed.transform, middle.into()));
            let radius = stretch.dot(half_size) + 1e-12 * (stretch.dot(middle.abs()) + centre.length());
            rays.iter().any(|ray| !passes_by(ray, centre, radius))
        };
        let build = BuildOptions::tree(TreeKind::None);
        let (scene, mut meshes, mut names) = (Scene::new(&build).unwrap(), HashMap::new(), HashMap::new());
        for placed in self.instances.iter().filter(|placed| keep(placed) && within_reach(placed)) {
            let mesh = meshes.entry(placed.shape).or_insert_with(|| self.shapes[placed.shape].build(&build));
            names.insert(scene.add(mesh, placed.tags, &placed.transform).unwrap(), placed.name);
        }
        Answers::of(&scene, rays, &QueryOptions::default()).renamed(|instance| names[&instance])
    }
}

/// Whether the ray's line misses a ball by far more than any rounding here. NaN says no.
fn passes_by(ray: &Ray, centre: DVec3, radius: f64) -> bool {
    let (to_centre, direction) = (centre - ray.origin, ray.direction);
    let along = (direction / direction.abs().max_element()).normalize();
    to_centre.cross(along).length() > 1.01 * radius + 1e-12 * to_centre.length()
}
