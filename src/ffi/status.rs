//! Status codes, the last error and the version.

use super::boundary::message::last_error;
use crate::error::Error;
use std::ffi::c_char;

/// PLUMB_OK or one of the PLUMB_ERROR codes. A call that fails changes no mesh or scene.
pub type plumb_status = i32;

pub const PLUMB_OK: plumb_status = 0;
pub const PLUMB_ERROR_NULL_POINTER: plumb_status = 1;
/// Destroyed, removed, never issued, or of another kind.
pub const PLUMB_ERROR_INVALID_HANDLE: plumb_status = 2;
pub const PLUMB_ERROR_INVALID_ARGUMENT: plumb_status = 3;
/// An index past the vertices, a NaN, a singular transform.
pub const PLUMB_ERROR_INVALID_GEOMETRY: plumb_status = 4;
/// Some entries of a batch were bad; the rest are answered.
pub const PLUMB_ERROR_INVALID_QUERY: plumb_status = 5;
pub const PLUMB_ERROR_BUFFER_TOO_SMALL: plumb_status = 6;
pub const PLUMB_ERROR_LIMIT_EXCEEDED: plumb_status = 7;
pub const PLUMB_ERROR_OUT_OF_MEMORY: plumb_status = 8;
pub const PLUMB_ERROR_CANCELLED: plumb_status = 9;
pub const PLUMB_ERROR_IO: plumb_status = 10;
pub const PLUMB_ERROR_FORMAT: plumb_status = 11;
/// A bug in Plumbray, stopped before it reached the host.
pub const PLUMB_ERROR_INTERNAL: plumb_status = 12;

pub fn status_of(error: &Error) -> plumb_status {
    match error {
        Error::NullPointer(_) => PLUMB_ERROR_NULL_POINTER,
        Error::Handle(_) => PLUMB_ERROR_INVALID_HANDLE,
        Error::Argument(_) => PLUMB_ERROR_INVALID_ARGUMENT,
        Error::Geometry(_) => PLUMB_ERROR_INVALID_GEOMETRY,
        Error::Query { .. } => PLUMB_ERROR_INVALID_QUERY,
        Error::BufferTooSmall { .. } => PLUMB_ERROR_BUFFER_TOO_SMALL,
        Error::Limit(_) => PLUMB_ERROR_LIMIT_EXCEEDED,
        Error::OutOfMemory => PLUMB_ERROR_OUT_OF_MEMORY,
        Error::Cancelled => PLUMB_ERROR_CANCELLED,
        Error::Io(_) => PLUMB_ERROR_IO,
        Error::Format(_) => PLUMB_ERROR_FORMAT,
    }
}

/// The library's version: major << 16 | minor << 8 | patch.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_version() -> u32 {
    let parts =
        [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    parts.iter().fold(0, |version, part| version << 8 | part.parse().unwrap_or(0))
}

/// The name of a status as this header spells it, such as "PLUMB_ERROR_CANCELLED". Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_status_name(status: plumb_status) -> *const c_char {
    let name = match status {
        PLUMB_OK => c"PLUMB_OK",
        PLUMB_ERROR_NULL_POINTER => c"PLUMB_ERROR_NULL_POINTER",
        PLUMB_ERROR_INVALID_HANDLE => c"PLUMB_ERROR_INVALID_HANDLE",
        PLUMB_ERROR_INVALID_ARGUMENT => c"PLUMB_ERROR_INVALID_ARGUMENT",
        PLUMB_ERROR_INVALID_GEOMETRY => c"PLUMB_ERROR_INVALID_GEOMETRY",
        PLUMB_ERROR_INVALID_QUERY => c"PLUMB_ERROR_INVALID_QUERY",
        PLUMB_ERROR_BUFFER_TOO_SMALL => c"PLUMB_ERROR_BUFFER_TOO_SMALL",
        PLUMB_ERROR_LIMIT_EXCEEDED => c"PLUMB_ERROR_LIMIT_EXCEEDED",
        PLUMB_ERROR_OUT_OF_MEMORY => c"PLUMB_ERROR_OUT_OF_MEMORY",
        PLUMB_ERROR_CANCELLED => c"PLUMB_ERROR_CANCELLED",
        PLUMB_ERROR_IO => c"PLUMB_ERROR_IO",
        PLUMB_ERROR_FORMAT => c"PLUMB_ERROR_FORMAT",
        PLUMB_ERROR_INTERNAL => c"PLUMB_ERROR_INTERNAL",
        _ => c"unknown status",
    };
    name.as_ptr()
}

/// What the calling thread's last failed call objected to, in UTF-8: "triangle 17 uses vertex 40, but
/// the mesh has 36 vertices". Never NULL. The text stands until that thread's next failed call.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_last_error() -> *const c_char {
    last_error()
}
