//! What every entry point is made of.

mod bodies;
mod float_mode;
mod guard;
pub(super) mod handles;
pub(super) mod host;
mod lists;
mod process;
mod query;

pub(super) use bodies::Bodies;
pub(super) use guard::{Call, guarded, last_error};
pub(super) use lists::Lists;
pub(super) use query::{Faults, Query};
