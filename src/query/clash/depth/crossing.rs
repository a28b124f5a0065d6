//! How far two triangles must move to stop crossing. It finds thin walls that pass through each other.

use crate::error::{Result, ended, going_on};
use crate::query::clash::Witness;
use crate::query::clash::facet_pair::Escape;
use crate::query::clash::skin::Skin;
use crate::work::Work;
use std::ops::ControlFlow::Continue;

/// Visits the pairs of facets that cross by more than `floor`, which the visitor may raise.
pub fn each(
    [a, b]: [&Skin; 2],
    mut floor: f64,
    work: &Work,
    mut visit: impl FnMut([usize; 2], Escape, &mut f64) -> Result<()>,
) -> Result<()> {
    // Boxes that overlap by less than the floor are freed by less.
    ended(a.index.meeting(&a.hull.box_of_hull(&b.hull).grown(-floor), |first| {
        let facet = &a.facets[first];
        if !facet.has_area() {
            return Continue(());
        }
        going_on(work.poll())?;
        b.index.meeting(&b.hull.box_of(&facet.corners).grown(-floor), |second| {
            let escape = Escape::of(facet, &b.facets[second], floor);
            going_on(escape.map_or(Ok(()), |escape| visit([first, second], escape, &mut floor)))
        })
    }))
}

/// The deepest crossing that is over `floor`.
pub fn deepest_crossing(skins: [&Skin; 2], floor: f64, work: &Work) -> Result<Option<Witness>> {
    let mut deepest = None;
    each(skins, floor, work, |facets, escape, floor| {
        // Equal crossings are common, and the margin spares measuring them in full.
        (deepest, *floor) = (Some((facets, escape)), escape.length * (1.0 + 1.0 / 1024.0));
        Ok(())
    })?;
    Ok(deepest.map(|([a, b], escape)| escape.witness(&skins[0].facets[a], &skins[1].facets[b])))
}
