//! Persistent maps from a key to the instances that have it.
//!
//! They nest, because a range of `immutable_chunkmap`'s takes time in proportion to the whole map.

/// Each edit copies a chunk of each map, so they are small.
const CHUNK: usize = 32;
pub(super) type Map<K, V> = immutable_chunkmap::map::Map<K, V, CHUNK>;
pub(super) type Set<K> = immutable_chunkmap::set::Set<K, CHUNK>;

/// Most keys have one instance, which then takes no memory of its own.
#[derive(Clone)]
pub(super) struct Ids {
    least: u64,
    others: Set<u64>,
}

impl Ids {
    pub(super) fn len(&self) -> usize {
        1 + self.others.len()
    }

    /// In ascending order.
    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        let others = (self.others.len() > 0).then(|| self.others.into_iter().copied());
        std::iter::once(self.least).chain(others.into_iter().flatten())
    }
}

#[derive(Clone, Default)]
pub(super) struct Index(Map<u64, Ids>);

impl Index {
    pub(super) fn get(&self, key: u64) -> Option<&Ids> {
        self.0.get(&key)
    }

    /// By ascending key.
    pub(super) fn values(&self) -> impl Iterator<Item = &Ids> {
        self.0.into_iter().map(|(_, ids)| ids)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub(super) fn insert(&mut self, key: u64, id: u64) {
        if self.get(key).is_none() {
            self.0.insert_cow(key, Ids { least: id, others: Set::new() });
        } else if let Some(ids) = self.0.get_mut_cow(&key) {
            ids.others.insert_cow(ids.least.max(id));
            ids.least = ids.least.min(id);
        }
    }

    /// The id is there.
    pub(super) fn remove(&mut self, key: u64, id: u64) {
        let Some(ids) = self.0.get_mut_cow(&key) else { return };
        let Some(second) = ids.iter().nth(1) else {
            self.0.remove_cow(&key);
            return;
        };
        if id == ids.least {
            ids.least = second;
            ids.others.remove_cow(&second);
        } else {
            ids.others.remove_cow(&id);
        }
    }
}
