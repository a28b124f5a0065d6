//! Refits, and insertion and removal by path copying, with partial rebuilds that keep the BVH good.

mod compact;
mod insert;
mod path_copying;
mod rebuild;
mod refit;
mod remove;
