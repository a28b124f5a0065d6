//! A plain description of a scene, from which both the library's scene and the oracle's triangles come.

use std::collections::HashMap;

use glam::DVec3;
use plumbray_kit::api::*;

use super::answers::Answers;
use super::oracle::{Point, mirrors, place};
use super::random::Rng;
use super::shapes::Shape;

#[derive(Clone, Copy)]
pub struct Placed {
    /// Stands for the instance in answers, so that those of different scenes compare.
    pub name: u64,
    pub shape: usize,
    pub tags: Tags,
    pub transform: plumb_transform,
}

#[derive(Clone, Default)]
pub struct World {
    pub shapes: Vec<Shape>,
    /// In the order of adding.
    pub placed: Vec<Placed>,
}

/// One triangle that can be hit.
#[derive(Clone)]
pub struct Facet {
    pub corners: [Point; 3],
    pub mirrored: bool,
    /// The fields of a hit that say what was hit.
    pub label: plumb_hit,
}

impl Shape {
    pub fn facets(&self) -> Vec<Facet> {
        let facet = |triangle: u32, part, part_tag| Facet {
            corners: self.corners(triangle as usize),
            mirrored: false,
            label: plumb_hit { triangle, part, part_tag, ..plumb_hit::default() },
        };
        if self.parts.is_empty() {
            return (0..self.triangles.len() as u32).map(|at| facet(at, PLUMB_NO_PART, 0)).collect();
        }
        let of_part = |(index, part): (u32, &plumb_part)| {
            let plumb_part { first_triangle, triangle_count, tag } = *part;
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
            label: plumb_hit { instance: self.name, model, element, category, ..facet.label },
        };
        shapes[self.shape].facets().into_iter().map(in_world).collect()
    }
}

impl World {
    pub fn place(&mut self, shape: usize, tags: Tags, transform: plumb_transform) {
        self.placed.push(Placed { name: self.placed.len() as u64 + 1, shape, tags, transform });
    }

    /// In the order of adding, then of triangles.
    pub fn facets(&self) -> Vec<Facet> {
        self.placed.iter().flat_map(|placed| placed.facets(&self.shapes)).collect()
    }

    pub fn build(&self, build: &Build) -> Built {
        self.build_some(build, |_| true)
    }

    /// A new scene of new meshes, with the instances that pass `keep`.
    pub fn build_some(&self, build: &Build, keep: impl Fn(&Placed) -> bool) -> Built {
        let scene = Scene::new(build).unwrap();
        let mut meshes = HashMap::new();
        let add = |placed: &Placed| {
            let mesh = meshes.entry(placed.shape).or_insert_with(|| self.shapes[placed.shape].build(build));
            (scene.add(mesh, placed.tags, &placed.transform).unwrap(), placed.name)
        };
        let names = self.placed.iter().filter(|placed| keep(placed)).map(add).collect();
        Built { scene, names }
    }
}

pub struct Built {
    pub scene: Scene,
    names: HashMap<plumb_instance, u64>,
}

impl Built {
    /// With each instance under its name.
    pub fn answers(&self, rays: &[plumb_ray], query: &Query) -> Answers {
        Answers::of(&self.scene, rays, query).renamed(|instance| self.names[&instance])
    }
}

impl World {
    pub fn random_triangle(&self, rng: &mut Rng, placed: &Placed) -> [Point; 3] {
        let shape = &self.shapes[placed.shape];
        shape.corners(rng.usize(..shape.triangles.len())).map(|corner| place(&placed.transform, corner))
    }

    /// From a fresh scene with no tree. For speed it leaves out instances that every ray clearly passes by.
    pub fn answers_with_no_tree(&self, rays: &[plumb_ray], keep: impl Fn(&Placed) -> bool) -> Answers {
        let extents: Vec<_> = self.shapes.iter().map(Shape::extent).collect();
        let within_reach = |placed: &Placed| {
            let (middle, half_size) = extents[placed.shape];
            let plumb_transform { x_axis, y_axis, z_axis, .. } = placed.transform;
            let stretch = DVec3::from([x_axis, y_axis, z_axis].map(|axis| DVec3::from(array(axis)).length()));
            let centre = DVec3::from(place(&placed.transform, middle.into()));
            let radius = stretch.dot(half_size) + 1e-12 * (stretch.dot(middle.abs()) + centre.length());
            rays.iter().any(|ray| !passes_by(ray, centre, radius))
        };
        let fresh =
            self.build_some(&Build::tree(PLUMB_TREE_NONE), |placed| keep(placed) && within_reach(placed));
        fresh.answers(rays, &Query::default())
    }
}

/// Whether the ray's line misses a ball by far more than any rounding here. NaN says no.
fn passes_by(ray: &plumb_ray, centre: DVec3, radius: f64) -> bool {
    let (to_centre, direction) = (centre - DVec3::from(array(ray.origin)), DVec3::from(array(ray.direction)));
    let along = (direction / direction.abs().max_element()).normalize();
    to_centre.cross(along).length() > 1.01 * radius + 1e-12 * to_centre.length()
}
