//! Ranks two meshes of one face by their shapes alone, so that the same one is kept whatever the order of their
//! triangles.

use glam::DVec3;

/// A direction that no axis or diagonal of a part is likely to have.
pub const SKEW: DVec3 = DVec3::new(0.8191, 0.4731, 0.3245);

/// Integrals over faces as the host gave them, about the centroid of all that they are connected to.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    pub area: f64,
    /// The signed volume of the cone over the faces, and how far rounding may have changed it.
    pub cone: f64,
    pub rounding: f64,
    /// The second moment of their area.
    pub moment: f64,
    /// The first moment of their area along a fixed skew direction, and the farthest that a corner lies along it.
    pub along: f64,
    pub farthest: f64,
}

impl Rank {
    /// The greater volume wins, and then the lesser moment. Faces that both have count for neither.
    pub fn is_above(&self, other: &Self) -> bool {
        let (area, rounding) = (self.area + other.area, self.rounding + other.rounding);
        let of_moment = 8.0 * rounding / (area * area.sqrt()) * self.moment.min(other.moment);
        let leads = [
            (self.cone - other.cone, rounding),
            (other.moment - self.moment, of_moment),
            // Mirror images on a symmetric part differ only in how they lie in the mesh's coordinates.
            (self.along / self.area - other.along / other.area, 8.0 * rounding / area),
            (self.farthest - other.farthest, 8.0 * rounding / area),
        ];
        leads.into_iter().find(|(lead, error)| lead.abs() > *error).is_some_and(|(lead, _)| lead > 0.0)
    }
}
