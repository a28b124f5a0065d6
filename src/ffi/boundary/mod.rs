//! The host's memory, handles, threads and process. Nothing here knows a type of the C header.

pub(super) mod float_mode;
pub(super) mod handles;
pub(super) mod host;
pub(super) mod message;
pub(super) mod process;
