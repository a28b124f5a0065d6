//! A generated block of flats with a low wing, in metres. Its elements rest on each other without
//! overlapping, except for one duct that runs through the beams, and whatever is set into the ground.

mod block;
mod drawing;
mod facade;
mod site;

use block::Block;
use drawing::{BAY, Drawing, WALL_DEPTH, shift, upright};
use facade::{Opening, Side};
use glam::{DAffine3, DVec3};

use super::category::{ROOF, SERVICES, WALL};
use super::{Model, cuboid, pierced_plate, prism, revolved};

const TURN_TO_TRUE_NORTH: f64 = 23.0;
/// A place in a UTM zone, where an `f32` resolves half a metre.
const MAP_ORIGIN: DVec3 = DVec3::new(691_234.567, 5_334_567.891, 518.4);

/// The building on its site, turned to true north, at map coordinates.
pub fn building() -> Model {
    let mut drawing = Drawing::default();
    let main = Block { corner: DVec3::ZERO, bays: [10, 4], storeys: 5 };
    let wing = Block { corner: DVec3::NEG_Y * (4.0 * BAY + 2.0 * WALL_DEPTH), bays: [3, 4], storeys: 2 };

    main.draw(&mut drawing, |side, bay, storey| match (side, bay, storey) {
        (Side::South, 1, 0..2) => Opening::Doorway,
        (Side::South, 0..=2, 0..=2) => Opening::Blank,
        (Side::South, 6, 0) => Opening::Entrance,
        (Side::South, 4 | 8, 1..) => Opening::Balcony,
        (Side::South | Side::East, _, 0) => Opening::ShopFront,
        _ => Opening::Window,
    });
    wing.draw(&mut drawing, |side, bay, storey| match (side, bay, storey) {
        (Side::North, 1, _) => Opening::Doorway,
        (Side::North, ..) => Opening::Blank,
        (Side::East, _, 0) => Opening::ShopFront,
        _ => Opening::Window,
    });
    flat_roof(&mut drawing, &main);
    pitched_roof(&mut drawing, &wing);
    site::draw(&mut drawing);

    let turn = DAffine3::from_rotation_z(TURN_TO_TRUE_NORTH.to_radians());
    drawing.model.moved(DAffine3::from_translation(MAP_ORIGIN) * turn)
}

fn flat_roof(drawing: &mut Drawing, block: &Block) {
    let ([length, width], top) = (block.size(), block.level(block.storeys));
    let parapet = pierced_plate(block.outline(), [0.0, 0.0, length, width], 0.0, 0.8);
    drawing.add(WALL, parapet, top);
    drawing.add(WALL, cuboid([0.0, 0.0, 0.0], [2.0 * BAY, 2.0 * BAY, 2.6]), top * shift(0.6, 0.6, 0.0));
    drawing.add(ROOF, cuboid([-0.2, -0.2, 0.0], [7.4, 7.4, 0.15]), top * shift(0.6, 0.6, 2.6));

    let vent = drawing.family(SERVICES, revolved(&[[0.3, 0.0], [0.3, 0.9], [0.55, 0.9], [0.1, 1.25]], 24));
    let chiller = drawing.family(SERVICES, cuboid([0.0; 3], [2.4, 1.2, 1.3]));
    for step in [0.0, 1.0, 2.0, 3.0] {
        drawing.place(vent, top * shift(13.0 + 6.0 * step, 4.0, 0.0));
        drawing.place(chiller, top * shift(16.0 + 3.4 * step, 9.5, 0.0));
    }
}

fn pitched_roof(drawing: &mut Drawing, block: &Block) {
    let [west, south, east, north] = block.outline();
    let (ridge, rise) = (west.midpoint(east), 2.7);
    let elevation = block.level(block.storeys) * upright();
    let gable = prism(&[[west, 0.0], [east, 0.0], [ridge, rise]], 0.0, WALL_DEPTH);
    let gable = drawing.family(WALL, gable);
    for y in [south + WALL_DEPTH, north] {
        drawing.place(gable, shift(0.0, y, 0.0) * elevation);
    }
    let (eaves, depth) = (0.6, 0.22);
    let drop = -eaves * rise / (ridge - west);
    let slopes = [[[west - eaves, drop], [ridge, rise]], [[ridge, rise], [east + eaves, drop]]];
    for [[x0, y0], [x1, y1]] in slopes {
        let section = [[x0, y0], [x1, y1], [x1, y1 + depth], [x0, y0 + depth]];
        drawing.add(ROOF, prism(&section, -north, eaves - south), elevation);
    }
}
