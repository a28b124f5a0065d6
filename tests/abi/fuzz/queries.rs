//! The calls that only ask.

use std::ffi::{CStr, c_char};
use std::ptr;

use plumbray_kit::api::*;
use plumbray_kit::random::Draw;
use plumbray_kit::sized;

use super::caller::Caller;
use super::calls::calls;
use super::handles::Kind;

fn is_text(text: *const c_char) -> plumb_status {
    // SAFETY: the library's texts are never NULL.
    assert!(unsafe { CStr::from_ptr(text) }.to_str().is_ok());
    PLUMB_OK
}

fn is_a_version(version: u32) -> plumb_status {
    assert_ne!(version, 0);
    PLUMB_OK
}

fn attribute(c: &mut Caller, components: usize) -> *const plumb_attribute {
    let numbers: Vec<_> = (0..8 * components).map(|_| c.number(1.5)).collect();
    let (format, values, stride) = c.strided(&numbers, components);
    let attribute = sized!(plumb_attribute {
        format,
        values: values.cast(),
        stride,
        vertex_count: c.count(8),
        mesh: if c.rng.bool() { c.any_handle(&[Kind::Mesh]).0 } else { ptr::null() },
        components: components as u32,
    });
    c.sized(attribute)
}

calls! { c:
    { let _ = c; }
    plumb_version() => is_a_version;

    { let _ = c; }
    plumb_last_error() => is_text;

    plumb_status_name(c.choice(13) as i32) => is_text;

    plumb_get_info(c.target(), c.sized_room());

    { let target = c.target(); }
    plumb_get_triangle(target, c.instance(target), c.choice(12), c.sized_room());

    { let scene = c.scene(); }
    plumb_scene_get_instance(scene, c.instance(scene), c.sized_room());

    { let n = c.batch(); }
    plumb_raycast(c.target(), c.many(n, Caller::ray), c.count(n), c.query_options(n), c.room(n));

    { let n = c.batch(); }
    plumb_raycast_any(c.target(), c.many(n, Caller::ray), c.count(n), c.query_options(n), c.room(n));

    { let (n, m) = (c.batch(), 9 * c.batch()); }
    plumb_raycast_all(
        c.target(), c.many(n, Caller::ray), c.count(n), c.query_options(n), c.room(m), c.count(m), c.room(n + 1),
    );

    plumb_raycast_triangle(c.many(3, Caller::point), c.one(Caller::ray), c.choice(3), c.room(1));

    { let n = c.batch().min(200); }
    plumb_raycast_geometry(c.geometry(), c.many(n, Caller::ray), c.count(n), c.query_options(n), c.room(n));

    { let (n, m) = (c.batch().min(200), c.batch()); }
    plumb_raycast_geometry_all(
        c.geometry(), c.many(n, Caller::ray), c.count(n), c.query_options(n), c.room(m), c.count(m), c.room(n + 1),
    );

    { let (target, n, width) = (c.target(), c.batch(), c.rng.pick(&[1, 3, 7])); }
    plumb_interpolate(target, c.hits(target, n), c.count(n), attribute(c, width), c.room(n * width));

    { let (target, n) = (c.target(), c.batch()); }
    plumb_step_clear(target, c.hits(target, n), c.count(n), c.choice(4), c.room(n));
}
