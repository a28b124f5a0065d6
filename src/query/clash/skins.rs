//! One thread's store of skins. An element has several neighbours, which mostly come soon after each other.

use super::hull::Hull;
use super::skin::Skin;
use crate::error::Result;
use crate::memory::MakeRoom;
use crate::scene::Instance;
use crate::work::Work;
use hashbrown::HashMap;
use std::sync::Arc;

/// Past this, which is about 10 MB, what has not been used since the last time is dropped.
const MOST_FACETS: usize = 1 << 16;
/// What a skin itself takes, in facets.
const OVERHEAD: usize = 8;

#[derive(Default)]
pub struct Skins<'a> {
    recent: HashMap<u64, Arc<Skin<'a>>>,
    earlier: HashMap<u64, Arc<Skin<'a>>>,
    recent_facets: usize,
}

impl<'a> Skins<'a> {
    pub fn whole(&mut self, instance: &'a Instance, work: &Work) -> Result<Arc<Skin<'a>>> {
        if let Some(skin) = self.recent.get(&instance.id()) {
            return Ok(skin.clone());
        }
        let skin = match self.earlier.remove(&instance.id()) {
            Some(skin) => skin,
            None => Arc::new(Skin::whole(instance, work)?),
        };
        if self.recent_facets > MOST_FACETS {
            (self.earlier, self.recent_facets) = (std::mem::take(&mut self.recent), 0);
        }
        self.recent.make_room(1)?;
        self.recent.insert(instance.id(), skin.clone());
        self.recent_facets += skin.facets.len() + OVERHEAD;
        Ok(skin)
    }

    /// Each has at least its facets within `margin` of the other instance.
    pub fn facing(
        &mut self,
        [a, b]: [&'a Instance; 2],
        margin: f64,
        work: &Work,
    ) -> Result<[Arc<Skin<'a>>; 2]> {
        Ok([self.near(a, b, margin, work)?, self.near(b, a, margin, work)?])
    }

    fn near(
        &mut self,
        own: &'a Instance,
        other: &'a Instance,
        margin: f64,
        work: &Work,
    ) -> Result<Arc<Skin<'a>>> {
        if own.shape.is_small() {
            return self.whole(own, work);
        }
        Ok(Arc::new(match other.shape.is_small() {
            true => Skin::excerpt(own, &self.whole(other, work)?.hull, margin, work)?,
            false => Skin::excerpt(own, &Hull::of(other), margin, work)?,
        }))
    }
}
