//! Pictures by ray casting: a camera ray for each sample, and from what it hits, rays to the sun and the sky.

mod picture;
mod shade;
mod speed;
mod trace;

use anyhow::Result;
use glam::{DVec3, Vec3};
pub use picture::Picture;
use plumbray_kit::api::{Filter, Scene, plumb_hit};
use plumbray_kit::models::Camera;
pub use speed::Speeds;
pub use trace::facing_normal;

/// Linear red, green and blue, from 0 to 1.
pub type Colour = Vec3;

/// Samples along each side of a pixel.
const FINENESS: u32 = 2;

pub struct Renderer<'a> {
    pub scene: &'a Scene,
    pub camera: Camera,
    /// What it leaves out is not seen and casts no shadow.
    pub filter: Option<&'a Filter<'a>>,
    /// The unit vector towards the sun. Without one the sky is brighter, and colours stay nearly as painted.
    pub sun: Option<DVec3>,
}

impl<'a> Renderer<'a> {
    /// Shows everything, with the sun to the camera's left.
    pub fn new(scene: &'a Scene, camera: Camera) -> Self {
        Self { scene, camera, filter: None, sun: Some(Camera::direction(camera.bearing() + 70.0, 36.0)) }
    }

    /// `paint` is given the hits a batch at a time, so that it can ask the library about them, and gives
    /// each one's colour.
    pub fn render(
        &self,
        paint: impl FnMut(&[plumb_hit]) -> Result<Vec<Colour>>,
    ) -> Result<(Picture, Speeds)> {
        let (samples, speeds) = self.trace(paint)?;
        Ok((Picture::from_fn(self.camera.width, self.camera.height, |x, y| samples.pixel(x, y)), speeds))
    }
}

/// Paints hits one by one.
pub fn each_hit(colour: impl Fn(&plumb_hit) -> Colour) -> impl Fn(&[plumb_hit]) -> Result<Vec<Colour>> {
    move |hits| Ok(hits.iter().map(&colour).collect())
}
