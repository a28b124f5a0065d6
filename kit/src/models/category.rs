//! The categories of `.scene` files, and one more that only the generated building uses.

pub const OTHER: i64 = 0;
pub const WALL: i64 = 1;
pub const SLAB: i64 = 2;
pub const ROOF: i64 = 3;
pub const BEAM: i64 = 4;
pub const COLUMN: i64 = 5;
pub const DOOR: i64 = 6;
pub const WINDOW: i64 = 7;
pub const STAIR: i64 = 8;
pub const RAILING: i64 = 9;
pub const COVERING: i64 = 10;
pub const FURNITURE: i64 = 11;
pub const SERVICES: i64 = 12;
pub const MEMBER: i64 = 13;
pub const SITE: i64 = 14;
pub const FOOTING: i64 = 15;
pub const PLANTING: i64 = 16;

pub fn name(category: i64) -> &'static str {
    match category {
        WALL => "wall",
        SLAB => "slab",
        ROOF => "roof",
        BEAM => "beam",
        COLUMN => "column",
        DOOR => "door",
        WINDOW => "window",
        STAIR => "stair",
        RAILING => "railing",
        COVERING => "covering",
        FURNITURE => "furniture",
        SERVICES => "services",
        MEMBER => "member",
        SITE => "site",
        FOOTING => "footing",
        PLANTING => "planting",
        _ => "element",
    }
}
