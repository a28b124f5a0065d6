//! The rules by which one body holds a point.

use super::count::{Crossed, Heading, Solid};
use crate::error::Result;
use crate::exact::{Bounds, Winding};
use crate::job::{Job, POLL_STRIDE};
use crate::mesh::{Body, Closure, Windings};
use crate::scene::{Owners, PlacedBvh};
use crate::simd::Kernel;
use glam::DVec3;
use std::cell::OnceCell;

/// The error that one plate may add to an estimate, in steradians, for each try.
const TOLERANCES: [f64; 4] = [1.0 / 16.0, 1.0 / 256.0, 1.0 / 4096.0, 1.0 / 65536.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Auto,
    Parity,
    Winding,
}

impl Rule {
    /// Whether a ray's count of crossings decides, whatever its direction.
    pub(super) fn goes_by_any_ray(self, closure: Closure) -> bool {
        closure == Closure::Oriented || (closure == Closure::Unoriented && self == Self::Parity)
    }
}

/// Among several bodies, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Outside,
    OnSurface,
    Inside,
}

impl Place {
    pub(super) fn inside_if(is_inside: bool) -> Self {
        if is_inside { Self::Inside } else { Self::Outside }
    }
}

impl<'a> Solid<'a> {
    #[inline]
    pub fn locate(&self, kernel: Kernel, point: DVec3, rule: Rule, job: &Job) -> Result<Place> {
        if !self.bounds.contains(&Bounds { min: point, max: point }) {
            return Ok(Place::Outside);
        }
        if rule == Rule::Auto {
            return self.locate_in_material(kernel, point, job);
        }
        let (mut crossed, mut heading) = (Crossed::new(), None);
        let is_closed = rule.goes_by_any_ray(self.body.shape.seams(job)?.closure);
        if !(is_closed && self.cross_quickly(kernel, point, &mut crossed)) {
            let heading = *heading.insert(Heading::out_of(&self.bounds, point));
            if !self.cross_exactly(kernel, point, heading, &mut crossed, job)?.is_empty() {
                return Ok(Place::OnSurface);
            }
        }
        let count: i64 = crossed.iter().map(|&(_, sign)| i64::from(sign)).sum();
        Ok(Place::inside_if(match heading {
            _ if rule == Rule::Parity => count % 2 != 0,
            Some(heading) if !is_closed => self.winds_around(point, heading, count, job)?,
            _ => count != 0,
        }))
    }

    #[inline(always)]
    fn locate_in_material(&self, kernel: Kernel, point: DVec3, job: &Job) -> Result<Place> {
        let (material, placed) = (self.body.shape.material(job)?, OnceCell::new());
        let boundary = match material.repaired() {
            None => *self,
            Some(_) if self.touches(kernel, point, job)? => return Ok(Place::OnSurface),
            Some(shape) => {
                let body = Body { shape, ..self.body };
                let tree = PlacedBvh::kept(body, job)?;
                Solid { body, blas: placed.get_or_init(|| tree).blas(Owners::One(body)), ..*self }
            }
        };
        let mut crossed = Crossed::new();
        if !boundary.cross_quickly(kernel, point, &mut crossed) {
            let heading = Heading::out_of(&self.bounds, point);
            let touched = boundary.cross_exactly(kernel, point, heading, &mut crossed, job)?;
            if material.repaired().is_none() && !touched.is_empty() {
                return Ok(Place::OnSurface);
            }
            // Material ends at an opening, so a point in its cap is not within that shell.
            let shell_of = |triangle| material.role(triangle).shell().map(|(shell, _)| shell);
            crossed.retain(|crossing| touched.iter().all(|&cap| shell_of(cap) != shell_of(crossing.0)));
        }
        let mut windings = Windings::default();
        for &(triangle, sign) in &crossed {
            if let Some((shell, faces_in)) = material.role(triangle).shell() {
                windings.add(shell, i32::from(if faces_in { -sign } else { sign }))?;
            }
        }
        Ok(Place::inside_if(material.solid_within(windings.shells()).is_some()))
    }

    /// For a point off the surface, from which the ray along `heading` has this signed count of crossings.
    #[inline(never)]
    fn winds_around(&self, point: DVec3, heading: Heading, count: i64, job: &Job) -> Result<bool> {
        let (shape, transform) = (self.body.shape, &self.body.placement.transform);
        let edges = &shape.seams(job)?.boundary_edges;
        if let Some(dipoles) = shape.dipoles(job)? {
            let most_steps = (edges.len() / 2).min(4 * POLL_STRIDE);
            let estimates = TOLERANCES
                .iter()
                .map_while(|&tolerance| dipoles.estimate(self.body, point, tolerance, most_steps));
            for estimate in estimates {
                if (estimate.value.abs() - 0.5).abs() > estimate.error {
                    return Ok(estimate.value.abs() > 0.5);
                }
            }
        }
        let (mut winding, point) = (Winding::of_crossings(count), heading.view(point));
        let place = |vertex: u32| heading.view(transform.point(shape.positions()[vertex as usize]));
        for (step, &[from, to]) in edges.iter().enumerate() {
            job.poll_at(step)?;
            winding.add_boundary_edge(point, place(from), place(to));
        }
        Ok(winding.is_over_half())
    }
}
