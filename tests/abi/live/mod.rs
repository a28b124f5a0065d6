//! Scenes that change. CI also runs `races` and `reentry` under ThreadSanitizer.

mod edits;
mod elements;
mod filters;
mod histories;
mod mirror;
mod races;
mod reentry;
mod walls;
mod wear;
