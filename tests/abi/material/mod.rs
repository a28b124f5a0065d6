//! Solids, cavities and sheets: inside tests, spans and sections must all see one material.

mod cases;
mod copies;
mod declared;
mod neighbours;
mod properties;
mod real_models;

use glam::{DAffine3, DVec3};
use plumbray_kit::api::*;

use crate::support::shapes::Shape;
use crate::support::tags;

/// A shape in its place. Questions are put, and answered, in the shape's own coordinates.
struct Subject {
    scene: Scene,
    motion: DAffine3,
}

fn to_the_map() -> DAffine3 {
    DAffine3::from_translation(DVec3::new(2.6e6, 1.2e6, 400.0)) * DAffine3::from_rotation_z(0.4)
}

/// How often the closed polylines of a section go round a point of its plane.
fn turns_round(
    section: &Section,
    up: DVec3,
    point: DVec3,
    is_counted: impl Fn(&plumb_polyline) -> bool,
) -> i32 {
    let loops =
        section.polylines.iter().filter(|line| line.flags & PLUMB_POLYLINE_CLOSED != 0 && is_counted(line));
    let angle_of = |line| {
        let arms: Vec<_> = section.points_of(line).iter().map(|&at| DVec3::from(array(at)) - point).collect();
        let sides = arms.iter().zip(arms.iter().cycle().skip(1));
        sides.map(|(from, to)| from.cross(*to).dot(up).atan2(from.dot(*to))).sum::<f64>()
    };
    (loops.map(angle_of).sum::<f64>() / std::f64::consts::TAU).round() as i32
}

impl Subject {
    /// With `is_baked`, the motion is in the vertices.
    fn new(shape: &Shape, motion: DAffine3, is_baked: bool) -> Self {
        let (scene, placing) = (Scene::new(&Build::default()).unwrap(), transform(motion.to_cols_array_2d()));
        let (shape, placing) =
            if is_baked { (shape.clone().placed(&placing), IDENTITY) } else { (shape.clone(), placing) };
        scene.add(&shape.mesh(), tags(0, 1, 0), &placing).unwrap();
        Self { scene, motion }
    }

    /// At the origin, and turned on the map both ways.
    fn everywhere(shape: &Shape) -> [Self; 3] {
        [(DAffine3::IDENTITY, false), (to_the_map(), false), (to_the_map(), true)]
            .map(|(motion, is_baked)| Self::new(shape, motion, is_baked))
    }

    fn holds(&self, point: impl Into<DVec3>) -> bool {
        let point = vec3(self.motion.transform_point3(point.into()));
        self.scene.contains(&[point], PLUMB_INSIDE_AUTO, &Query::default()).unwrap().0[0] == PLUMB_ANSWER_YES
    }

    fn spans(&self, origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Vec<[f64; 2]> {
        let ray =
            ray(self.motion.transform_point3(origin.into()), self.motion.transform_vector3(direction.into()));
        self.scene
            .spans(&[ray], &Query::default())
            .unwrap()
            .items
            .iter()
            .map(|span| [span.t_entry, span.t_exit])
            .collect()
    }

    fn section(&self, origin: impl Into<DVec3>, normal: impl Into<DVec3>) -> Section {
        // In a mirror, loops seen from behind run as they would from the front.
        let normal =
            self.motion.transform_vector3(normal.into()) * self.motion.matrix3.determinant().signum();
        let plane = plane(self.motion.transform_point3(origin.into()), normal);
        let mut section = self.scene.section(&[plane], PLUMB_SECTION_BOTH, 0.0, &Query::default()).unwrap();
        let (back, scale) = (self.motion.matrix3.inverse(), self.motion.matrix3.x_axis.length());
        section
            .points
            .iter_mut()
            .for_each(|at| *at = vec3(back * (DVec3::from(array(*at)) - self.motion.translation)));
        section.polylines.iter_mut().for_each(|line| line.area /= scale * scale);
        section
    }

    /// Of solids, cavities and sheets.
    fn counts(&self) -> [u64; 3] {
        let info = self.scene.info().unwrap();
        [info.solid_count, info.cavity_count, info.sheet_count]
    }
}
