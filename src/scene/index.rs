//! The persistent maps and sets in which a state finds its instances.

use crate::error::Result;
use crate::job::Job;
use crate::memory;

/// Each edit copies a chunk of each map, so they are small.
const CHUNK: usize = 32;
pub(super) type Map<K, V> = immutable_chunkmap::map::Map<K, V, CHUNK>;
pub(super) type Set<K> = Map<K, ()>;
type Chunk<'a, K> = immutable_chunkmap::map::NodeRef<'a, K, (), CHUNK>;

/// A map takes so many entries at once, since it cannot report a lack of memory.
const BATCH: usize = 1024;
const BYTES_PER_ENTRY: usize = 128;

/// Far quicker than inserting the entries one by one, if they come by rising key.
pub(super) fn map_of<K: Ord + Clone, V: Clone>(
    entries: impl Iterator<Item = (K, V)>,
    job: &Job,
) -> Result<Map<K, V>> {
    let (mut entries, mut map) = (entries.peekable(), Map::new());
    while entries.peek().is_some() {
        job.poll()?;
        memory::spend(BATCH * BYTES_PER_ENTRY)?;
        map = map.insert_many(entries.by_ref().take(BATCH));
    }
    Ok(map)
}

/// The keys from `least` to `greatest`. The set's own `range` takes time in proportion to the whole set, and its
/// iterator is kilobytes long.
pub(super) fn range<K: Ord + Copy>(set: &Set<K>, least: K, greatest: K) -> impl Iterator<Item = K> {
    let (first, second) = chunks_around(set, least);
    let rest = std::iter::successors(second, move |chunk| chunks_around(set, *chunk.pairs().next()?.0).1);
    let keys = first.into_iter().chain(rest).flat_map(|chunk| chunk.pairs()).map(|(&key, ())| key);
    keys.skip_while(move |&key| key < least).take_while(move |&key| key <= greatest)
}

/// The last chunk that starts by `key`, and the next.
fn chunks_around<K: Ord + Copy>(set: &Set<K>, key: K) -> (Option<Chunk<'_, K>>, Option<Chunk<'_, K>>) {
    let (mut at, mut before, mut after) = (set.root(), None, None);
    while let Some(chunk) = at {
        if chunk.pairs().next().is_some_and(|(&first, ())| first > key) {
            (at, after) = (chunk.left(), Some(chunk));
        } else {
            (at, before) = (chunk.right(), Some(chunk));
        }
    }
    (before, after)
}
