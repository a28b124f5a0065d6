//! One closed shell's triangles by place, for the questions that nesting asks of it.

use crate::error::{Result, ended, going_on};
use crate::exact::{Bounds, Triangle};
use crate::measure::{Facet, escape};
use crate::pace::Pace;
use crate::tree::BoxIndex;
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::{Break, Continue};

pub struct ShellIndex {
    facets: Vec<Facet>,
    bounds: Bounds,
    index: BoxIndex,
}

impl ShellIndex {
    /// There are triangles, and they all face one way.
    pub fn new(triangles: impl Iterator<Item = Triangle>, work: &Work) -> Result<Self> {
        let facets = work.collect(triangles.map(Facet::new))?;
        let bounds = Bounds::enclosing(facets.iter().map(Facet::bounds));
        Ok(Self {
            index: BoxIndex::build(facets.iter().map(Facet::bounds), bounds.centre(), work)?,
            facets,
            bounds,
        })
    }

    /// Whether `test` holds for some facet near `bounds`.
    fn any(
        &self,
        bounds: &Bounds,
        pace: &mut Pace,
        mut test: impl FnMut(&Facet, &mut Pace) -> Result<bool>,
    ) -> Result<bool> {
        let end = self.index.meeting(bounds, |at| {
            match pace.count(16).and_then(|()| test(&self.facets[at], pace)) {
                Ok(false) => Continue(()),
                outcome => Break(outcome),
            }
        });
        end.break_value().unwrap_or(Ok(false))
    }

    pub fn encloses(&self, point: DVec3, pace: &mut Pace) -> Result<bool> {
        let mut winding = 0;
        ended(self.index.meeting(&Bounds { min: point, max: point.with_z(self.bounds.max.z) }, |at| {
            winding += Triangle(self.facets[at].corners).upward_crossing(point).map_or(0, i64::from);
            going_on(pace.count(16))
        }))?;
        Ok(winding != 0)
    }

    pub fn is_near(&self, point: DVec3, reach: f64, pace: &mut Pace) -> Result<bool> {
        self.any(&Bounds::around([point]).grown(reach), pace, |facet, _| {
            Ok(facet.offset_of(point).vector.length() <= reach)
        })
    }

    /// Whether no part of this shell lies more than `reach` outside `outer`.
    pub fn is_within(&self, outer: &Self, reach: f64, pace: &mut Pace) -> Result<bool> {
        let samples =
            |facet: &Facet| [facet.corners[0], facet.corners[1], facet.corners[2], facet.centroid()];
        let any_sample = |facet: &Facet, pace: &mut Pace, shell: &Self, is_inside: bool| -> Result<bool> {
            for point in samples(facet) {
                if shell.encloses(point, pace)? == is_inside && !shell.is_near(point, reach, pace)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let pokes_out = self.any(&self.bounds, pace, |facet, pace| {
            Ok(any_sample(facet, pace, outer, false)?
                || outer.any(&facet.bounds(), pace, |other, _| Ok(escape(facet, other, reach).is_some()))?)
        })?;
        Ok(!pokes_out && !outer.any(&self.bounds, pace, |facet, pace| any_sample(facet, pace, self, true))?)
    }
}
