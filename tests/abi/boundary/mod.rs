//! The C boundary: bad arguments, handles, struct sizes, progress and cancellation.

mod arguments;
mod handles;
mod progress;
mod struct_size;
