//! Reading back a scene's elements. None of this does tree work.

use super::scene::{InstanceId, Scene, reported};
use crate::error::Result;
use crate::exact::Bounds;
use crate::memory::{self, TryPush};
use crate::query::{Element, Filter};
use crate::scene::{Instance, State};
use std::sync::Arc;

impl Scene {
    /// The elements that have an instance which the filter admits, by rising model and element.
    pub fn elements(&self, filter: Option<&Filter>) -> Result<Vec<Element>> {
        let (state, mut hashed, mut elements) = (self.live().state().clone(), None, Vec::new());
        let filter = filter.map(|filter| filter.for_batch(&mut hashed)).transpose()?;
        for instance in state.models().flat_map(|model| state.instances_of(model, None)) {
            let element = instance.placement.element_id().into();
            if elements.last() != Some(&element) && filter.is_none_or(|it| it.admits(&instance.placement)) {
                elements.try_push(element)?;
            }
        }
        Ok(elements)
    }

    /// The instances of an element or of a whole model, by element and then in the order of adding.
    pub fn instances_of(&self, element: Element) -> Result<Vec<InstanceId>> {
        memory::collect(named(&self.live().state(), element).map(|instance| instance.id()))
    }

    /// The box of the placed triangles of an element or of a whole model. It is empty if there are none.
    pub fn bounds_of(&self, element: Element) -> Bounds {
        reported(Instance::tight_bounds(named(&self.live().state(), element)))
    }
}

fn named(state: &State, element: Element) -> impl Iterator<Item = &Arc<Instance>> {
    element.selector().span().into_iter().flat_map(|(model, element)| state.instances_of(model, element))
}
