//! Whether two elements have enough material for a move to be shaved off them.

use super::Gauge;
use super::element::Element;
use crate::error::Result;
use crate::work::Work;
use glam::DVec3;

/// Shaving may take this share of the material's thickness, and a hundredth more for rounding.
const SHARE_OF_THICKNESS: f64 = 0.2525;

/// For a point of their overlap. Thickness is measured along the move, so that a plate's rim may be trimmed.
pub fn may_shave(
    elements: [&Element; 2],
    point: DVec3,
    shift: DVec3,
    gauge: Gauge,
    work: &Work,
) -> Result<bool> {
    let (direction, length) = shift.normalize_and_length();
    let (needed, (u, v), mut sum) = (length / SHARE_OF_THICKNESS, direction.any_orthonormal_pair(), 0.0);
    for element in elements.into_iter().rev() {
        let measure = |aside: DVec3, near: f64| {
            element.thickness((point + aside * length, direction), [gauge.noise, near, needed + length], work)
        };
        let mut thickness = measure(DVec3::ZERO, 2.0 * gauge.inset())?;
        let mut most = f64::INFINITY;
        for aside in [u, v, -u, -v].into_iter().take(if thickness > 0.0 { 4 } else { 0 }) {
            // At an edge, the line through the point itself may leave a thick solid at once. At the fold of a
            // thin wall it may run on within one leg, but the other leg would have to go as well.
            let beside = measure(aside, length)?;
            let is_a_wall = beside > 0.0
                && beside < needed
                && (measure(2.0 * aside, length)? - beside).abs() < beside / 8.0;
            (thickness, most) = (thickness.max(beside), if is_a_wall { most.min(beside) } else { most });
        }
        sum += thickness.min(most);
        if sum >= needed {
            return Ok(true);
        }
    }
    let has_rim = |side: usize| elements[side].has_rim_near(point, gauge.bar(), work);
    Ok(has_rim(0)? || has_rim(1)?)
}
