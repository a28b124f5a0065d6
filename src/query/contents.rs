//! The share of each element that lies in a room. `docs/overlaps.md` defines it.

use super::Element;
use super::overlap::share_within;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory;
use crate::mesh::ElementId;
use crate::query::clash::Side;
use crate::scene::{Instance, State};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Content {
    pub element: Element,
    /// Of its volume, or of its area if it has no solid. Exactly 1 if it is wholly inside.
    pub share: f64,
}

pub fn check_room(room: &[&Instance], job: &Job) -> Result<()> {
    for instance in room {
        if instance.shape.material(job)?.shell_count() > 0 {
            return Ok(());
        }
    }
    Err(Error::Argument("the room has no solid, and so no inside".into()))
}

/// Measures some elements, and puts them in order.
pub fn measure(
    room: &[&Instance],
    elements: impl Iterator<Item = ElementId>,
    (state, side): (&State, &Side),
    job: &Job,
) -> Result<Vec<Content>> {
    let mut elements = memory::collect(elements)?;
    job.sort_by(&mut elements, Ord::cmp)?;
    let mut contents = memory::filled(Content::default(), elements.len())?;
    job.expect(contents.len());
    job.fill(&mut contents, 1, |start, contents, job| {
        for (content, &id) in contents.iter_mut().zip(&elements[start..]) {
            let share = share_within(&side.instances_of(state, id, job)?, room, job)?;
            *content = Content { element: id.into(), share };
        }
        Ok(())
    })?;
    Ok(contents)
}
