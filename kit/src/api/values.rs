//! Short ways to write the plain C structs.

use plumbray::ffi::*;

pub const IDENTITY: plumb_transform = plumb_transform {
    x_axis: plumb_vec3 { x: 1.0, y: 0.0, z: 0.0 },
    y_axis: plumb_vec3 { x: 0.0, y: 1.0, z: 0.0 },
    z_axis: plumb_vec3 { x: 0.0, y: 0.0, z: 1.0 },
    origin: plumb_vec3 { x: 0.0, y: 0.0, z: 0.0 },
};

pub fn vec3(value: impl Into<[f64; 3]>) -> plumb_vec3 {
    let [x, y, z] = value.into();
    plumb_vec3 { x, y, z }
}

pub fn array(value: plumb_vec3) -> [f64; 3] {
    [value.x, value.y, value.z]
}

/// A ray from `t = 0`, with no upper limit.
pub fn ray(origin: impl Into<[f64; 3]>, direction: impl Into<[f64; 3]>) -> plumb_ray {
    plumb_ray { origin: vec3(origin), direction: vec3(direction), t_min: 0.0, t_max: f64::INFINITY }
}

/// From the x, y and z axes and the origin.
pub fn transform(columns: [[f64; 3]; 4]) -> plumb_transform {
    let [x_axis, y_axis, z_axis, origin] = columns.map(vec3);
    plumb_transform { x_axis, y_axis, z_axis, origin }
}

pub fn translation(origin: impl Into<[f64; 3]>) -> plumb_transform {
    plumb_transform { origin: vec3(origin), ..IDENTITY }
}

pub fn element(model: u32, element: u64) -> plumb_element {
    plumb_element { element, model, flags: 0 }
}

pub fn whole_model(model: u32) -> plumb_element {
    plumb_element { element: 0, model, flags: PLUMB_ELEMENT_WHOLE_MODEL }
}

pub fn found(hit: &plumb_hit) -> bool {
    hit.flags & PLUMB_HIT_FOUND != 0
}

pub fn c_ray(plumbray::Ray { origin, direction, t_min, t_max }: plumbray::Ray) -> plumb_ray {
    plumb_ray { origin: origin.into(), direction: direction.into(), t_min, t_max }
}

/// A default `$type` with its `struct_size` set, and any fields given.
#[macro_export]
macro_rules! sized {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let sized = $type { struct_size: size_of::<$type>() as u32, $($field $(: $value)?,)* ..Default::default() };
        sized
    }};
}
