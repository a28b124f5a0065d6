//! The elements in a room. `docs/overlaps.md` defines them.

use super::clashes::{ClashKinds, ClashOptions, one_element};
use super::mesh::Mesh;
use super::scene::Scene;
use crate::error::Result;
use crate::query::contents::{self, Content};
use crate::query::{Element, Filter, clash};
use glam::DAffine3;

impl Scene {
    /// The elements of side `b` that are within or cross a solid element, by rising model and element.
    pub fn contents(&self, room: Element, options: &ClashOptions) -> Result<Vec<Content>> {
        let (id, listed) = (one_element(room, "room")?, [room]);
        options.refuse_side_a("the room")?;
        let only_room = Filter::default().only_elements(&listed);
        let options = ClashOptions { kinds: ClashKinds::HARD, a: Some(&only_room), ..*options };
        self.search(&options, |state, sides, rules, job| {
            let instances = sides[0].instances_of(state, id, job)?;
            contents::check_room(&instances, job)?;
            let clashes = clash::between(state, sides, rules, job)?;
            let others = clashes.iter().flat_map(|it| it.clash.elements).filter(|&other| other != id);
            contents::measure(&instances, others, (state, sides[1]), job)
        })
    }

    /// The same for a placed mesh that is not in the scene.
    pub fn trial_contents(
        &self,
        room: &Mesh,
        transform: &DAffine3,
        options: &ClashOptions,
    ) -> Result<Vec<Content>> {
        let trial = options.trial(room, transform)?;
        self.search(&ClashOptions { kinds: ClashKinds::HARD, ..*options }, |state, [_, side], rules, job| {
            contents::check_room(&[&trial], job)?;
            let clashes = clash::of_trial(state, &trial, side, rules, job)?;
            contents::measure(&[&trial], clashes.iter().map(|it| it.clash.elements[1]), (state, side), job)
        })
    }
}
