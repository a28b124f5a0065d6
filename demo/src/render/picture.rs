use anyhow::Result;

use glam::Vec3;

/// Linear red, green and blue, from 0 to 1.
pub type Colour = Vec3;

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row, from the top.
    pub pixels: Vec<Colour>,
}

impl Picture {
    pub fn from_fn(width: u32, height: u32, colour: impl Fn(u32, u32) -> Colour) -> Self {
        Self { width, height, pixels: (0..width * height).map(|i| colour(i % width, i / width)).collect() }
    }

    /// The contents of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let encoded = |linear: f32| (255.0 * linear.powf(1.0 / 2.2)).round() as u8;
        let bytes: Vec<_> = self.pixels.iter().flat_map(|pixel| pixel.to_array().map(encoded)).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        Ok(file)
    }
}
