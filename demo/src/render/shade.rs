//! From what the rays found to the colours of pixels.

use glam::Vec3;

use super::picture::Colour;

/// Samples along each side of a pixel.
pub const FINENESS: u32 = 2;

/// A square of this many samples a side looks at every part of the sky once.
pub const TILE: u32 = 5;

const SUNLIGHT: Colour = Colour::new(0.95, 0.84, 0.66);
const SKYLIGHT: Colour = Colour::new(0.27, 0.33, 0.43);
/// Stands in for light that has bounced.
const AMBIENT: Colour = Colour::new(0.085, 0.08, 0.075);
const BACKGROUND: Colour = Colour::new(0.68, 0.79, 0.92);
const OUTLINE_SHADE: f32 = 0.55;

/// A point on a surface.
#[derive(Clone, Copy)]
pub struct Sample {
    pub colour: Colour,
    pub normal: Vec3,
    /// From the camera.
    pub position: Vec3,
    /// The cosine of the angle to the sun, or 0 in shadow.
    pub sun: f32,
    /// The share of its sky rays that got out.
    pub sky: f32,
}

impl Sample {
    /// Whether no corner or step lies between two nearby samples.
    fn runs_on_to(&self, other: &Self) -> bool {
        let step = (other.position - self.position).dot(self.normal);
        self.normal.dot(other.normal) > 0.85 && step * step < 1e-7 * self.position.length_squared()
    }
}

pub struct Samples {
    pub width: u32,
    pub height: u32,
    pub samples: Vec<Option<Sample>>,
    pub sunny: bool,
}

impl Samples {
    pub fn pixel(&self, x: u32, y: u32) -> Colour {
        let shades =
            square(x * FINENESS, y * FINENESS, FINENESS).map(|(x, y)| self.shade(x, y).min(Colour::ONE));
        shades.sum::<Colour>() / FINENESS.pow(2) as f32
    }

    fn at(&self, x: u32, y: u32) -> Option<&Sample> {
        self.samples[(y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize].as_ref()
    }

    fn shade(&self, x: u32, y: u32) -> Colour {
        let Some(sample) = self.at(x, y) else { return BACKGROUND };
        let alike = |(x, y)| self.at(x, y).filter(|other| sample.runs_on_to(other));
        let tile = square(x.saturating_sub(TILE / 2), y.saturating_sub(TILE / 2), TILE).filter_map(alike);
        let (sum, count) = tile.fold((0.0, 0.0), |(sum, count), other| (sum + other.sky, count + 1.0));
        // The ground hides half of a wall's sky, but gives much of that light back.
        let sky = (sum / count / (0.7 + 0.3 * sample.normal.z.max(0.0))).min(1.0);
        let light = match self.sunny {
            true => AMBIENT + SKYLIGHT * sky + SUNLIGHT * sample.sun,
            false => Colour::splat(0.6 + 0.4 * sky),
        };
        let on_outline = [(x + 1, y), (x, y + 1)].into_iter().any(|next| alike(next).is_none());
        sample.colour * light * if on_outline { OUTLINE_SHADE } else { 1.0 }
    }
}

fn square(left: u32, top: u32, side: u32) -> impl Iterator<Item = (u32, u32)> {
    (top..top + side).flat_map(move |y| (left..left + side).map(move |x| (x, y)))
}
