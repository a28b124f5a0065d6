//! What a service's envelope tells of the way that it runs.

use super::creases::PARALLEL;
use glam::DVec3;

/// Directions are in the pair's frame.
pub enum RunHint {
    Straight(DVec3),
    /// Along one of these.
    Lengths(Vec<DVec3>),
    /// Along one of these at some piece. It may turn on the way to another.
    Cuts(Vec<DVec3>),
    /// Across this upward direction.
    Planar(DVec3),
    Unknown,
}

impl RunHint {
    pub fn allows(&self, along: DVec3) -> bool {
        let is_along = |other: &DVec3| other.dot(along).abs() > PARALLEL;
        match self {
            Self::Straight(own) => is_along(own),
            Self::Lengths(_) => self.follows(along),
            Self::Planar(up) => !is_along(up),
            Self::Cuts(_) | Self::Unknown => true,
        }
    }

    /// Whether the envelope itself was followed in that direction.
    pub fn follows(&self, along: DVec3) -> bool {
        matches!(self, Self::Lengths(all) | Self::Cuts(all) if all.iter().any(|it| it.dot(along).abs() > PARALLEL))
    }
}
