//! Solids, cavities and sheets: inside tests, spans and sections must all see one material.

mod cases;
mod copies;
mod declared;
mod doubles;
mod layers;
mod mixtures;
mod neighbours;
mod open_solids;
mod properties;
mod real_models;
mod rims;
mod sheets;
mod two_defects;

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Shape, to_the_map};

use crate::support::tags;

/// A shape in its place. Questions are put, and answered, in the shape's own coordinates.
struct Subject {
    scene: Scene,
    motion: DAffine3,
}

/// How often the closed polylines of a section go round a point of its plane.
fn turns_round(section: &[Polyline], up: DVec3, point: DVec3, is_counted: impl Fn(&Polyline) -> bool) -> i32 {
    let loops = section.iter().filter(|line| line.is_closed && is_counted(line));
    let angle_of = |line: &Polyline| {
        let arms: Vec<_> = line.points.iter().map(|&at| at - point).collect();
        let sides = arms.iter().zip(arms.iter().cycle().skip(1));
        sides.map(|(from, to)| from.cross(*to).dot(up).atan2(from.dot(*to))).sum::<f64>()
    };
    (loops.map(angle_of).sum::<f64>() / std::f64::consts::TAU).round() as i32
}

impl Subject {
    /// With `is_baked`, the motion is in the vertices.
    fn new(shape: &Shape, motion: DAffine3, is_baked: bool) -> Self {
        let (scene, placing) = (Scene::new(&BuildOptions::default()).unwrap(), motion);
        let (shape, placing) = if is_baked {
            (shape.clone().placed(&placing), DAffine3::IDENTITY)
        } else {
            (shape.clone(), placing)
        };
        scene.add(&shape.mesh(), tags(0, 1, 0), &placing).unwrap();
        Self { scene, motion }
    }

    /// At the origin, and turned on the map both ways.
    fn everywhere(shape: &Shape) -> [Self; 3] {
        [(DAffine3::IDENTITY, false), (to_the_map(), false), (to_the_map(), true)]
            .map(|(motion, is_baked)| Self::new(shape, motion, is_baked))
    }

    fn holds(&self, point: impl Into<DVec3>) -> bool {
        let point = self.motion.transform_point3(point.into());
        self.scene.contains(&[point], InsideRule::Auto, &QueryOptions::default()).unwrap().0[0] == Answer::Yes
    }

    fn spans(&self, origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Vec<[f64; 2]> {
        let ray = Ray::new(
            self.motion.transform_point3(origin.into()),
            self.motion.transform_vector3(direction.into()),
        );
        self.scene
            .spans(&[ray], &QueryOptions::default())
            .unwrap()
            .items
            .iter()
            .map(|span| [span.t_entry, span.t_exit])
            .collect()
    }

    fn section(&self, origin: impl Into<DVec3>, normal: impl Into<DVec3>) -> Vec<Polyline> {
        // In a mirror, loops seen from behind run as they would from the front.
        let normal =
            self.motion.transform_vector3(normal.into()) * self.motion.matrix3.determinant().signum();
        let plane = Plane::new(self.motion.transform_point3(origin.into()), normal);
        let mut section =
            self.scene.section(&[plane], SectionSide::Both, 0.0, &QueryOptions::default()).unwrap();
        let (back, scale) = (self.motion.matrix3.inverse(), self.motion.matrix3.x_axis.length());
        section
            .iter_mut()
            .flat_map(|line| &mut line.points)
            .for_each(|at| *at = back * (*at - self.motion.translation));
        section.iter_mut().for_each(|line| line.area /= scale * scale);
        section
    }

    /// Of solids, cavities and sheets.
    fn counts(&self) -> [u64; 3] {
        let info = self.scene.info().unwrap();
        [info.solid_count, info.cavity_count, info.sheet_count]
    }
}
