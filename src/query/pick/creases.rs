//! Picks on the creases between two cuts: where the line in which two clip planes meet runs through a solid.

use super::candidates::{Priority, priority};
use super::picker::{Feature, Pick, Picker};
use super::polygon::{PlaneSet, line_of, rounding_at};
use crate::error::Result;
use crate::exact::{Entry, Plane, Ray, unit};
use crate::mesh::{Body, ElementId};
use crate::query::Hit;
use crate::query::spans::{self, Spans};
use crate::query::view::View;
use glam::DVec3;

/// The order of snaps, as far as those on creases have one.
pub(super) type Rank = (Priority, f64);

impl<'a> Picker<'a, '_> {
    /// The best place of these kinds, if it comes before `worst`. For a face, that is the point nearest to the ray.
    pub(super) fn on_creases(
        &self,
        features: &[Feature],
        mut worst: Option<Rank>,
    ) -> Result<Option<Pick<'a>>> {
        if features.is_empty() || !self.view.hits_cuts(self.cast.cull) {
            return Ok(None);
        }
        let (planes, mut best) = (self.view.clip_planes(), None);
        for (first, second) in
            (1..planes.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let (both, mut spans) = (PlaneSet(1 << first | 1 << second), Spans::new());
            let Some(line) = self.crease(both) else { continue };
            // On a face that is flush with a plane, rounding would decide where the line is in the solid.
            let inwards = both.of(planes).map(|plane| unit(plane.normal) * -rounding_at(plane, line.origin));
            let within = Ray { origin: line.origin + inwards.sum::<DVec3>(), ..line };
            spans::find(&View { clip: None, ..*self.view }, &within, &mut spans, self.job)?;
            for span in &spans {
                let mut ends = [span.entry.t, span.exit.t]
                    .map(|t| both.settled(line.origin + line.direction * t, planes));
                ends.sort_by(|a, b| {
                    a.to_array().partial_cmp(&b.to_array()).unwrap_or(std::cmp::Ordering::Equal)
                });
                for (feature, point) in self.places_on(ends).filter(|(feature, _)| features.contains(feature))
                {
                    let point = both.settled(point, planes);
                    let cone_point = self.in_cone(point);
                    let rank = (priority(feature, self.cone.offset(&cone_point)), cone_point.depth());
                    if self.cone.holds(&cone_point)
                        && worst.is_none_or(|worst| rank < worst)
                        && let Some(hit) =
                            self.visible_on_cut((point, ends[0].midpoint(ends[1])), (both, span.element))?
                    {
                        let edge = matches!(feature, Feature::Midpoint | Feature::Edge).then_some(ends);
                        (worst, best) = (Some(rank), Some(Pick { hit, feature, edge, is_on_a_cut: true }));
                    }
                }
            }
        }
        Ok(best)
    }

    /// The stretch within the other planes of the line in which two meet, unless the aperture is clear of it.
    fn crease(&self, both: PlaneSet) -> Option<Ray> {
        let planes = self.view.clip_planes();
        let (a, b) = (both.of(planes).next()?, both.of(planes).nth(1)?);
        let (along, eye) = (line_of(a, b)?, self.cone.origin);
        let height = |plane: &Plane| (plane.origin - eye).dot(plane.normal);
        let foot =
            (b.normal.cross(along) * height(a) + along.cross(a.normal) * height(b)) / along.length_squared();
        let origin = b.snapped_to_plane(a.snapped_to_plane(eye + foot));
        let mut line = Ray { origin, direction: unit(along), t_min: f64::NEG_INFINITY, t_max: f64::INFINITY };
        for plane in PlaneSet(!both.0).of(planes) {
            let (room, slope) = ((plane.origin - origin).dot(plane.normal), line.direction.dot(plane.normal));
            if slope > 0.0 {
                line.t_max = line.t_max.min(room / slope);
            } else if slope < 0.0 {
                line.t_min = line.t_min.max(room / slope);
            } else if room < 0.0 {
                return None;
            }
        }
        // An end that is very far would swamp the test.
        let (far, ends) = (1e6 * foot.length(), [line.t_min, line.t_max]);
        let may_be_near = || {
            ends.iter().any(|t| t.abs() > far)
                || self.cone.innermost_of(ends.map(|t| self.in_cone(origin + line.direction * t))).is_some()
        };
        (line.fault().is_none() && may_be_near()).then_some(line)
    }

    fn places_on(&self, [from, to]: [DVec3; 2]) -> impl Iterator<Item = (Feature, DVec3)> {
        let innermost = self.innermost_between([from, to]);
        let fixed = [(Feature::Corner, from), (Feature::Corner, to), (Feature::Midpoint, from.midpoint(to))];
        fixed
            .into_iter()
            .chain(innermost.into_iter().flat_map(|point| [(Feature::Edge, point), (Feature::Face, point)]))
    }

    /// The hit at a point of a crease, on the cut that faces the eye more. `middle` tells which of the element's instances it is of.
    fn visible_on_cut(
        &self,
        (point, middle): (DVec3, DVec3),
        (both, element): (PlaneSet, ElementId),
    ) -> Result<Option<Hit<Body<'a>>>> {
        let cone_point = self.in_cone(point);
        let facing = |plane: &&Plane| unit(plane.normal).dot(self.cone.view_ray(&cone_point).direction);
        let planes = both.of(self.view.clip_planes());
        let Some(&plane) = planes.min_by(|a, b| facing(a).total_cmp(&facing(b))) else { return Ok(None) };
        if self.is_hidden(&cone_point, self.finest_at(&cone_point, point))? {
            return Ok(None);
        }
        let entry = Entry { t: self.t_of(&cone_point), point, plane };
        Ok(self
            .view
            .first_cut_body((middle, &plane), Some(element), self.job)?
            .map(|body| Hit::on_cut(body, &entry)))
    }
}
