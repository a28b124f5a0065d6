//! The C boundary: bad arguments, handles, conversions, struct sizes, progress and cancellation.

mod arguments;
mod conversions;
mod handles;
mod layouts;
mod progress;
mod races;
mod struct_size;
mod twins;
