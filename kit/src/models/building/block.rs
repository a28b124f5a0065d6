//! One rectangular block: its floors, frame, rooms, stairs and ducts.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3};

use super::drawing::{
    BAY, CLEAR_HEIGHT, Drawing, SLAB_DEPTH, STOREY, WALL_DEPTH, quarter_turns, shift, upright,
};
use super::facade::{Facade, Opening, Side, wall_with_doorway};
use crate::models::category::{BEAM, COLUMN, FOOTING, SERVICES, SLAB, STAIR, WALL};
use crate::models::{Shape, cuboid, pierced_plate, revolved};

const UNDER_BEAMS: f64 = CLEAR_HEIGHT - 0.4;
const STAIR_WELL: [f64; 4] = [0.3, 0.9, 1.5, 5.7];
const HALF_CORRIDOR: f64 = 1.0;
const PARTITION_DEPTH: f64 = 0.12;
/// On this storey the duct was drawn too high, for clash tests to find.
const STOREY_WITH_CLASH: u32 = 2;

pub struct Block {
    /// The inner south-west corner of the ground floor.
    pub corner: DVec3,
    pub bays: [u32; 2],
    pub storeys: u32,
}

impl Block {
    /// Inside the outer walls.
    pub fn size(&self) -> [f64; 2] {
        self.bays.map(|bays| BAY * f64::from(bays))
    }

    /// Outside the outer walls, from the corner.
    pub fn outline(&self) -> [f64; 4] {
        let [length, width] = self.size();
        [-WALL_DEPTH, -WALL_DEPTH, length + WALL_DEPTH, width + WALL_DEPTH]
    }

    pub fn level(&self, storey: u32) -> DAffine3 {
        DAffine3::from_translation(self.corner + DVec3::Z * STOREY * f64::from(storey))
    }

    /// `opening` is told a side, a bay counted from the left as seen from outside, and a storey.
    pub fn draw(&self, drawing: &mut Drawing, opening: impl Fn(Side, u32, u32) -> Opening) {
        self.floors(drawing);
        self.frame(drawing);
        self.rooms(drawing);

        let facade = Facade::new(drawing);
        let pier = drawing.family(WALL, cuboid([-WALL_DEPTH, -WALL_DEPTH, 0.0], [0.0, 0.0, CLEAR_HEIGHT]));
        let [length, width] = self.size();
        let sides = [
            (Side::South, 0.0, 0.0),
            (Side::East, length, 0.0),
            (Side::North, length, width),
            (Side::West, 0.0, width),
        ];
        for storey in 0..self.storeys {
            for (turns, (side, x, y)) in (0..).zip(sides) {
                let start = self.level(storey) * shift(x, y, 0.0) * quarter_turns(turns);
                drawing.place(pier, start);
                for bay in 0..self.bays[turns as usize % 2] {
                    let at = start * shift(BAY * f64::from(bay), 0.0, 0.0);
                    facade.draw(drawing, opening(side, bay, storey), at);
                }
            }
        }
    }

    fn floors(&self, drawing: &mut Drawing) {
        let outline @ [x0, y0, x1, y1] = self.outline();
        drawing.add(FOOTING, cuboid([x0, y0, -0.8], [x1, y1, 0.0]), self.level(0));
        drawing.add(SLAB, cuboid([x0, y0, -SLAB_DEPTH], [x1, y1, 0.0]), self.level(self.storeys));
        let floor = drawing.family(SLAB, pierced_plate(outline, STAIR_WELL, -SLAB_DEPTH, 0.0));
        let stair = drawing.family(STAIR, flight());
        for storey in 1..self.storeys {
            drawing.place(floor, self.level(storey));
            drawing.place(stair, self.level(storey - 1));
        }
    }

    fn frame(&self, drawing: &mut Drawing) {
        let [length, width] = self.size();
        let column = drawing.family(COLUMN, revolved(&[[0.2, 0.0], [0.2, UNDER_BEAMS]], 24));
        let beam = drawing.family(BEAM, cuboid([-0.2, 0.0, UNDER_BEAMS], [0.2, width, CLEAR_HEIGHT]));
        let duct = drawing.family(SERVICES, revolved(&[[0.16, 0.5], [0.16, length - 0.5]], 16));
        for storey in 0..self.storeys {
            let level = self.level(storey);
            for x in (2..self.bays[0]).step_by(2).map(|line| BAY * f64::from(line)) {
                drawing.place(beam, level * shift(x, 0.0, 0.0));
                drawing.place(column, level * shift(x, BAY, 0.0));
                drawing.place(column, level * shift(x, width - BAY, 0.0));
            }
            let height = UNDER_BEAMS - if storey == STOREY_WITH_CLASH { 0.05 } else { 0.2 };
            drawing
                .place(duct, level * shift(0.0, width / 2.0, height) * DAffine3::from_rotation_y(FRAC_PI_2));
        }
    }

    /// A corridor down the middle of each upper floor, with rooms two bays wide on either hand.
    fn rooms(&self, drawing: &mut Drawing) {
        let width = self.size()[1];
        let room_depth = width / 2.0 - HALF_CORRIDOR - PARTITION_DEPTH;
        let with_door = drawing.family(WALL, wall_with_doorway(UNDER_BEAMS, PARTITION_DEPTH));
        let plain = drawing.family(WALL, cuboid([0.0; 3], [BAY, UNDER_BEAMS, PARTITION_DEPTH]));
        let party = drawing.family(WALL, cuboid([0.0; 3], [PARTITION_DEPTH, room_depth, CLEAR_HEIGHT]));
        let hands = [(0.0, width / 2.0 - HALF_CORRIDOR), (width - room_depth, width - room_depth)];
        for storey in 1..self.storeys {
            for bay in 1..self.bays[0] {
                let at = |y| self.level(storey) * shift(BAY * f64::from(bay), y, 0.0);
                let starts_a_room = bay % 2 == 1;
                for (party_y, corridor_y) in hands {
                    drawing.place(if starts_a_room { with_door } else { plain }, at(corridor_y) * upright());
                    if starts_a_room {
                        drawing.place(party, at(party_y));
                    }
                }
            }
        }
    }
}

fn flight() -> Shape {
    const STEPS: u32 = 18;
    let [x0, y0, x1, y1] = STAIR_WELL;
    let (going, rise) = ((y1 - y0) / f64::from(STEPS), STOREY / f64::from(STEPS));
    let step =
        |i: f64| cuboid([x0, y0 + going * i, rise * i], [x1, y0 + going * (i + 1.0), rise * (i + 1.0)]);
    (0..STEPS).map(f64::from).map(step).collect()
}
