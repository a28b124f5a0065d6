//! The colours of materials.

use plumbray_kit::models::category::*;

use crate::render::Colour;

pub const HIGHLIGHT: Colour = Colour::new(1.0, 0.27, 0.02);

pub fn of_category(category: i64) -> Colour {
    let [red, green, blue] = match category {
        WALL => [0.80, 0.72, 0.60],
        SLAB | STAIR => [0.55, 0.55, 0.54],
        ROOF => [0.42, 0.14, 0.09],
        BEAM | COLUMN => [0.50, 0.53, 0.58],
        DOOR => [0.28, 0.12, 0.05],
        WINDOW => [0.08, 0.20, 0.33],
        RAILING => [0.06, 0.07, 0.08],
        COVERING => [0.58, 0.55, 0.50],
        FURNITURE => [0.30, 0.18, 0.09],
        SERVICES => [0.38, 0.48, 0.55],
        MEMBER => [0.85, 0.85, 0.85],
        SITE => [0.26, 0.34, 0.17],
        FOOTING => [0.35, 0.35, 0.35],
        PLANTING => [0.12, 0.27, 0.07],
        _ => [0.70, 0.68, 0.64],
    };
    Colour::new(red, green, blue)
}
