//! Takes primitives out of the leaves in some regions.

use crate::bvh::aabb::Aabb;
use crate::bvh::node::Child;
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use glam::DVec3;

/// More regions than this are cleared in one pass over all of them.
const MOST_PASSES: usize = 64;

impl Bvh {
    /// Removes the triangles or boxes whose ids fail `keeps`. Each lies in one of the regions, which are the hulls
    /// of eight points, with a margin. `keeps` says the same of all triangles of one mesh.
    pub fn remove(
        &mut self,
        regions: impl Iterator<Item = ([DVec3; 8], f64)>,
        keeps: &dyn Fn(u32) -> bool,
        job: &Job,
    ) -> Result<()> {
        let mut regions = memory::collect(regions.map(|(corners, margin)| self.frame.aabb(corners, margin)))?;
        let whole = Aabb::enclosing(regions.iter().copied());
        if regions.len() > MOST_PASSES
            || regions.iter().map(|it| it.half_area()).sum::<f32>() >= whole.half_area()
        {
            regions = vec![whole];
        }
        let before = self.size();
        for region in regions {
            self.root = self.remove_below(self.root, region, keeps, job)?;
        }
        // A large removal pays for copying the rest, so that a small remnant does not hold on to large arrays.
        if 4 * self.size() < 3 * before {
            self.compact(job)?;
        }
        self.limit_depth(job)
    }

    fn remove_below(
        &mut self,
        at: Child,
        region: Aabb,
        keeps: &dyn Fn(u32) -> bool,
        job: &Job,
    ) -> Result<Child> {
        if at.bounds.intersection(region).is_empty() {
            Ok(at)
        } else if !at.root.is_leaf() {
            self.map_children(at, |bvh, child| bvh.remove_below(child, region, keeps, job))
        } else if !self.has_triangles {
            Ok(if keeps(at.root.index() as u32) { at } else { Child::NONE })
        } else if self.quads_of(at).all(|quad| keeps(quad.ids[0])) {
            Ok(at)
        } else {
            self.rewrite_leaf(at, keeps, job)
        }
    }
}
