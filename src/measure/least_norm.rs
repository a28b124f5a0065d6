//! The shortest vector that satisfies a set of linear constraints, by the incremental method of Seidel
//! (1991).

use glam::DVec3;

/// The half-space of the vectors whose component along the unit `direction` is at least `least`.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub direction: DVec3,
    pub least: f64,
}

impl Constraint {
    /// By how much a vector falls short.
    #[inline(always)]
    pub fn shortfall(&self, vector: DVec3) -> f64 {
        self.least - self.direction.dot(vector)
    }

    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, least: -self.least }
    }
}

/// None if no vector within `radius` satisfies all the constraints. Each may be violated by `tolerance`.
pub fn least_norm(constraints: &[Constraint], radius: f64, tolerance: f64) -> Option<DVec3> {
    let mut least = DVec3::ZERO;
    let short = |vector: DVec3| (vector.length_squared() <= radius * radius).then_some(vector);
    for (at, plane) in constraints.iter().enumerate() {
        if plane.shortfall(least) <= tolerance {
            continue;
        }
        let projection = short(plane.direction * plane.least)?;
        least = projection;
        for (at, other) in constraints[..at].iter().enumerate() {
            if other.shortfall(least) <= tolerance {
                continue;
            }
            let (line, sine) = plane.direction.cross(other.direction).normalize_and_length();
            let base =
                short(projection + line.cross(plane.direction) * (other.shortfall(projection) / sine))?;
            least = base;
            let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
            for third in &constraints[..at] {
                let (slope, shortfall) = (third.direction.dot(line), third.shortfall(base) - tolerance);
                if slope > 0.0 {
                    low = low.max(shortfall / slope);
                } else if slope < 0.0 {
                    high = high.min(shortfall / slope);
                } else if shortfall > 0.0 {
                    return None;
                }
            }
            least = short(least + line * (low <= high).then(|| 0f64.clamp(low, high))?)?;
        }
    }
    Some(least)
}
