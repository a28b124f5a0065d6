//! The rules by which one body holds a point.

use super::count::{Crossed, FewCrossed, Heading, Solid};
use crate::error::Result;
use crate::exact::{Bounds, Winding};
use crate::job::{Job, POLL_STRIDE};
use crate::mesh::{Body, Closure, Material, Shape, Windings};
use crate::scene::PlacedBvh;
use crate::simd::Kernel;
use glam::DVec3;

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

#[inline(always)]
fn count_of(crossed: &[(u32, i8)]) -> i64 {
    crossed.iter().map(|&(_, sign)| i64::from(sign)).sum()
}

/// The place of a point whose ray has these crossings with the material's boundary.
fn place_in(material: &Material, crossed: &[(u32, i8)]) -> Result<Place> {
    let mut windings = Windings::default();
    for &(triangle, sign) in crossed {
        if let Some((shell, faces_in)) = material.role(triangle).shell() {
            windings.add(shell, i32::from(if faces_in { -sign } else { sign }))?;
        }
    }
    Ok(Place::inside_if(material.solid_within(windings.shells()).is_some()))
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub fn locate(&self, kernel: Kernel, point: DVec3, rule: Rule, job: &Job) -> Result<Place> {
        if !self.bounds.contains(&Bounds { min: point, max: point }) {
            return Ok(Place::Outside);
        } else if rule != Rule::Auto {
            return self.locate_by_count(kernel, point, rule, job);
        }
        let (material, mut crossed) = (self.body.shape.material(job)?, FewCrossed::new());
        if let Some(shape) = material.repaired() {
            self.locate_in_repair(kernel, point, (material, shape), job)
        } else if !self.cross_quickly(kernel, point, &mut crossed) {
            self.locate_exactly(kernel, point, material, job)
        } else if material.is_one_shell() {
            Ok(Place::inside_if(count_of(&crossed) != 0))
        } else {
            place_in(material, &crossed)
        }
    }

    #[inline(never)]
    fn locate_by_count(&self, kernel: Kernel, point: DVec3, rule: Rule, job: &Job) -> Result<Place> {
        let (mut few, mut all, mut heading) = (FewCrossed::new(), Crossed::new(), None);
        let is_closed = rule.goes_by_any_ray(self.body.shape.seams(job)?.closure);
        if !(is_closed && self.cross_quickly(kernel, point, &mut few)) {
            let heading = *heading.insert(Heading::out_of(&self.bounds, point));
            if !self.cross_exactly(kernel, point, heading, &mut all, job)?.is_empty() {
                return Ok(Place::OnSurface);
            }
        }
        let count = count_of(if heading.is_some() { &all } else { &few });
        Ok(Place::inside_if(match heading {
            _ if rule == Rule::Parity => count % 2 != 0,
            Some(heading) if !is_closed => self.winds_around(point, heading, count, job)?,
            _ => count != 0,
        }))
    }

    #[inline(never)]
    fn locate_in_repair(
        &self,
        kernel: Kernel,
        point: DVec3,
        (material, shape): (&Material, &'a Shape),
        job: &Job,
    ) -> Result<Place> {
        if self.touches(kernel, point, job)? {
            return Ok(Place::OnSurface);
        }
        let body = Body { shape, ..self.body };
        let (tree, mut crossed) = (PlacedBvh::kept(body, job)?, FewCrossed::new());
        let boundary = Solid { body, blas: tree.blas(body), ..*self };
        match boundary.cross_quickly(kernel, point, &mut crossed) {
            true => place_in(material, &crossed),
            false => boundary.locate_exactly(kernel, point, material, job),
        }
    }

    /// This body is the material's boundary.
    #[inline(never)]
    fn locate_exactly(&self, kernel: Kernel, point: DVec3, material: &Material, job: &Job) -> Result<Place> {
        let (heading, mut crossed) = (Heading::out_of(&self.bounds, point), Crossed::new());
        let touched = self.cross_exactly(kernel, point, heading, &mut crossed, job)?;
        if material.repaired().is_none() && !touched.is_empty() {
            return Ok(Place::OnSurface);
        }
        // Material ends at an opening, so a point in its cap is not within that shell.
        let shell_of = |triangle| material.role(triangle).shell().map(|(shell, _)| shell);
        crossed.retain(|crossing| touched.iter().all(|&cap| shell_of(cap) != shell_of(crossing.0)));
        place_in(material, &crossed)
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
