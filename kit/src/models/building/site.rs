//! The ground, the forecourt with its porch, and the trees.

use glam::{DAffine3, DVec3};

use super::drawing::{BAY, CLEAR_HEIGHT, Drawing, WALL_DEPTH, shift};
use crate::models::category::{COLUMN, COVERING, FURNITURE, PLANTING, SITE, SLAB};
use crate::models::{cuboid, height_field, revolved};

const CENTRE: [f64; 2] = [18.0, 0.0];
const GROUND: f64 = -0.3;
const PAVING: f64 = -0.15;

/// Level around the building, and rolling further out. `x` and `y` are from `CENTRE`.
fn ground_height(x: f64, y: f64) -> f64 {
    let out = ((x.hypot(y) - 30.0) / 40.0).clamp(0.0, 1.0);
    let hills =
        2.5 * (x / 17.0 + 1.0).sin() * (y / 21.0).cos() + 0.7 * ((x + 2.0 * y) / 13.0).sin() + 0.03 * y;
    GROUND + out * out * (3.0 - 2.0 * out) * hills
}

pub fn draw(drawing: &mut Drawing) {
    let [centre_x, centre_y] = CENTRE;
    drawing.add(SITE, height_field(320.0, 160, ground_height), shift(centre_x, centre_y, 0.0));

    let (west, front) = (3.0 * BAY + WALL_DEPTH, -WALL_DEPTH);
    let forecourt = cuboid([west, -15.0, GROUND], [10.0 * BAY + WALL_DEPTH, front, PAVING]);
    drawing.add(COVERING, forecourt, DAffine3::IDENTITY);
    drawing.add(COVERING, cuboid([6.0 * BAY, -29.0, GROUND], [7.0 * BAY, -15.0, PAVING]), DAffine3::IDENTITY);

    let porch = cuboid([5.3 * BAY, -4.4, CLEAR_HEIGHT], [7.7 * BAY, front, CLEAR_HEIGHT + 0.25]);
    drawing.add(SLAB, porch, DAffine3::IDENTITY);
    let post = drawing.family(COLUMN, revolved(&[[0.17, PAVING], [0.17, CLEAR_HEIGHT]], 24));
    for bay in [5.45, 6.15, 6.85, 7.55] {
        drawing.place(post, shift(bay * BAY, -3.9, 0.0));
    }
    let bench = [([0.0, 0.0], [0.1, 0.38]), ([2.1, 0.0], [2.2, 0.38]), ([0.0, 0.38], [2.2, 0.46])];
    let bench = bench.map(|([x0, z0], [x1, z1])| cuboid([x0, 0.0, z0], [x1, 0.5, z1]));
    let bench = drawing.family(FURNITURE, bench.into_iter().collect());
    for x in [14.0, 17.6, 27.4, 31.0] {
        drawing.place(bench, shift(x, -13.5, PAVING));
    }
    trees(drawing);
}

fn trees(drawing: &mut Drawing) {
    let trunk = drawing.family(FURNITURE, revolved(&[[0.22, -0.4], [0.15, 2.2]], 12));
    let outline = [[0.15, 2.2], [1.3, 2.6], [2.0, 3.5], [2.2, 4.5], [1.9, 5.6], [1.2, 6.5], [0.15, 7.0]];
    let crown = drawing.family(PLANTING, revolved(&outline, 14));
    let spots = [
        [-27.0, -16.0, 1.1],
        [-26.0, -5.0, 1.3],
        [-28.0, 8.0, 1.0],
        [-20.0, 24.0, 1.4],
        [-4.0, 25.0, 1.2],
        [14.0, 24.0, 1.5],
        [27.0, 20.0, 1.2],
        [28.0, 9.0, 0.9],
        [-13.0, -24.0, 0.8],
        [-1.0, -21.0, 0.7],
        [12.0, -20.0, 0.7],
    ];
    for [x, y, size] in spots {
        let foot = shift(CENTRE[0] + x, CENTRE[1] + y, ground_height(x, y));
        let grown = foot * DAffine3::from_scale(DVec3::splat(size));
        drawing.place(trunk, grown);
        drawing.place(crown, grown);
    }
}
