//! Which elements cut, touch, crowd or repeat each other. `docs/clashes.md` defines the answers.
//!
//! `contacts` lists the instances whose boxes meet, and `judge` holds those of two elements against each
//! other: `hard` for overlaps, `gap` for distances, `duplicate` for equal surfaces. An overlap is hard if
//! `depth` finds it deep, or if `moves` finds no way out and it is no `bite`.

mod bite;
mod collide;
mod collider;
mod contacts;
mod depth;
mod distance;
mod duplicate;
mod element;
mod gap;
mod hard;
mod judge;
mod moves;
mod neighbourhood;
mod obstacle;
mod piece;
mod scan;
mod search;
mod thickness;

pub use crate::measure::Witness;
pub use contacts::Side;
pub use distance::of_elements;
pub use search::{between, of_trial};

use crate::mesh::ElementId;
use crate::scene::Instance;

fn element_of(instance: &Instance) -> ElementId {
    instance.placement.element_id()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Kinds {
    pub hard: bool,
    pub touch: bool,
    pub clearance: bool,
    pub duplicate: bool,
}

impl Kinds {
    fn share_any_with(self, other: Self) -> bool {
        (self.hard && other.hard)
            || (self.touch && other.touch)
            || (self.clearance && other.clearance)
            || (self.duplicate && other.duplicate)
    }
}

#[derive(Clone, Copy)]
pub struct Criteria {
    pub wanted: Kinds,
    pub tolerance: f64,
    pub clearance: f64,
}

impl Criteria {
    /// The widest gap that matters, but for noise.
    fn reach(&self) -> f64 {
        if self.wanted.clearance { self.tolerance.max(self.clearance) } else { self.tolerance }
    }
}

/// The tolerance for two instances, once it has been raised to their rounding noise.
#[derive(Clone, Copy)]
struct Gauge {
    tolerance: f64,
    noise: f64,
}

impl Gauge {
    fn new(tolerance: f64, pair: [&Instance; 2]) -> Self {
        Self::of_all(tolerance, [pair].into_iter())
    }

    fn of_all<'a>(tolerance: f64, pairs: impl Iterator<Item = [&'a Instance; 2]>) -> Self {
        let noise = pairs.flatten().map(Instance::noise).fold(0.0, f64::max);
        Self { tolerance: tolerance.max(noise), noise }
    }

    /// Faces that overlap by less than this are flush.
    fn inset(self) -> f64 {
        (self.tolerance / 2048.0).max(self.noise / 2.0)
    }

    /// More than one step of our own arithmetic is off by.
    fn rounding(self) -> f64 {
        self.noise / 8.0
    }

    /// What a length must pass to be over the tolerance by more than rounding.
    fn limit(self) -> f64 {
        self.tolerance + self.rounding()
    }

    /// A little over the limit. A search for points past the limit may overlook those short of this, and
    /// the room between the two is what lets it end.
    fn bar(self) -> f64 {
        self.limit() * (1.0 + 1.0 / 256.0) + 2.0 * self.rounding()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub kinds: Kinds,
    /// Whether it is hard only because the search could not decide.
    pub is_undecided: bool,
    pub elements: [ElementId; 2],
    /// Its length is the gap, or negative for a depth.
    pub witness: Witness,
}

impl Clash {
    fn swapped(self) -> Self {
        Self { elements: [self.elements[1], self.elements[0]], witness: self.witness.swapped(), ..self }
    }
}
