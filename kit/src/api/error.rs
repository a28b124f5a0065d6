use std::ffi::CStr;

use plumbray::ffi::*;

/// A failed call: its status, and what `plumb_last_error` said.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} (status {status})")]
pub struct Error {
    pub status: plumb_status,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Turns the status of the call just made on this thread into a `Result`.
pub fn check(status: plumb_status) -> Result<()> {
    if status == PLUMB_OK {
        return Ok(());
    }
    // SAFETY: the message is never NULL, and lasts until this thread's next failed call.
    let message = unsafe { CStr::from_ptr(plumb_last_error()) };
    Err(Error { status, message: message.to_string_lossy().into_owned() })
}

/// What a host would be told.
impl From<plumbray::Error> for Error {
    fn from(error: plumbray::Error) -> Self {
        Self { status: status_of(&error), message: error.to_string() }
    }
}
