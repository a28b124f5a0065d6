//! One bay of an outer wall, drawn as an elevation: x along the wall, y up and z outwards.

use glam::DAffine3;

use super::drawing::{BAY, CLEAR_HEIGHT, Drawing, Family, SLAB_DEPTH, WALL_DEPTH, upright};
use crate::models::category::{COVERING, DOOR, MEMBER, RAILING, SLAB, WALL, WINDOW};
use crate::models::{Shape, cuboid, pierced_plate};

#[derive(Clone, Copy)]
pub enum Side {
    South,
    East,
    North,
    West,
}

#[derive(Clone, Copy)]
pub enum Opening {
    Blank,
    Doorway,
    Entrance,
    Window,
    ShopFront,
    Balcony,
}

const DOORWAY: [f64; 4] = [1.1, 0.02, 2.5, 2.2];
const WINDOW_HOLE: [f64; 4] = [0.75, 0.9, 2.85, 2.6];
const TALL_HOLE: [f64; 4] = [0.75, 0.05, 2.85, 2.6];
const SHOP_HOLE: [f64; 4] = [0.3, 0.3, 3.3, 2.8];
const FRAME_WIDTH: f64 = 0.07;
const BALCONY_DEPTH: f64 = 1.6;

/// The elements of each kind of bay, in the order of `Opening`.
pub struct Facade([Vec<Family>; 6]);

impl Facade {
    pub fn new(drawing: &mut Drawing) -> Self {
        let [x0, y0, x1, y1] = DOORWAY;
        let doorway = || (WALL, wall_with_doorway(CLEAR_HEIGHT, WALL_DEPTH));
        let [left, low, right, _] = WINDOW_HOLE;
        let sill = cuboid([left - 0.08, low - 0.08, WALL_DEPTH], [right + 0.08, low, WALL_DEPTH + 0.09]);
        let deck = cuboid([0.0, -SLAB_DEPTH, WALL_DEPTH], [BAY, 0.0, WALL_DEPTH + BALCONY_DEPTH]);
        let bays = [
            vec![(WALL, cuboid([0.0; 3], [BAY, CLEAR_HEIGHT, WALL_DEPTH]))],
            vec![doorway()],
            vec![doorway(), (DOOR, cuboid([x0, y0, 0.1], [x1, y1, 0.16]))],
            [glazed(WINDOW_HOLE), vec![(COVERING, sill)]].concat(),
            glazed(SHOP_HOLE),
            [glazed(TALL_HOLE), vec![(SLAB, deck), (RAILING, railing())]].concat(),
        ];
        Self(
            bays.map(|bay| {
                bay.into_iter().map(|(category, shape)| drawing.family(category, shape)).collect()
            }),
        )
    }

    /// `at` has x along the wall's inner face, and y into the building.
    pub fn draw(&self, drawing: &mut Drawing, opening: Opening, at: DAffine3) {
        self.0[opening as usize].iter().for_each(|&family| drawing.place(family, at * upright()));
    }
}

pub fn wall_with_doorway(height: f64, depth: f64) -> Shape {
    pierced_plate([0.0, 0.0, BAY, height], DOORWAY, 0.0, depth)
}

/// A wall, and in its hole two frames side by side with their glass.
fn glazed(hole @ [left, low, right, high]: [f64; 4]) -> Vec<(i64, Shape)> {
    let middle = left.midpoint(right);
    let lights = [[left, low, middle, high], [middle, low, right, high]];
    let inside =
        |[x0, y0, x1, y1]: [f64; 4]| [x0 + FRAME_WIDTH, y0 + FRAME_WIDTH, x1 - FRAME_WIDTH, y1 - FRAME_WIDTH];
    let frames = lights.map(|light| pierced_plate(light, inside(light), 0.08, 0.17));
    let panes = lights.map(inside).map(|[x0, y0, x1, y1]| cuboid([x0, y0, 0.11], [x1, y1, 0.135]));
    vec![
        (WALL, pierced_plate([0.0, 0.0, BAY, CLEAR_HEIGHT], hole, 0.0, WALL_DEPTH)),
        (MEMBER, frames.into_iter().collect()),
        (WINDOW, panes.into_iter().collect()),
    ]
}

fn railing() -> Shape {
    const BAR: f64 = 0.04;
    let (back, front, right) = (WALL_DEPTH, WALL_DEPTH + BALCONY_DEPTH - BAR, BAY - BAR);
    let baluster = |x: f64, z: f64| cuboid([x, 0.0, z], [x + BAR, 1.0, z + BAR]);
    let rail = |x0, z0, x1, z1| cuboid([x0, 1.0, z0], [x1, 1.0 + BAR, z1]);
    let along_front = (0..=24).map(|i| baluster(right * f64::from(i) / 24.0, front));
    let depths = (0..10).map(|i| back + (front - back) * f64::from(i) / 10.0);
    let along_sides = depths.flat_map(|z| [baluster(0.0, z), baluster(right, z)]);
    let rails =
        [rail(0.0, front, BAY, front + BAR), rail(0.0, back, BAR, front), rail(right, back, BAY, front)];
    along_front.chain(along_sides).chain(rails).collect()
}
