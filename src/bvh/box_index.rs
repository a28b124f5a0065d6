//! An eight-wide tree over boxes that is quick to build and has no options, so its order of visits is
//! the same everywhere. It suits work whose result depends on that order, and trees that are used briefly.

use super::F32_ROUNDING;
use super::local_box::LocalBox;
use super::node::{Child, Node};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory;
use crate::simd::{Baseline, LANES, Lanes, SetLanes, Simd};
use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A};
use std::ops::ControlFlow::{self, Continue};

/// So few boxes are quicker to scan than to sort.
const UNSORTED: usize = 32;
/// Enough for 2^33 boxes.
const MOST_LEVELS: usize = 11;
/// Past all geometry, but finite, so that no query meets an unused slot.
const FARTHEST: Vec3A = Vec3A::splat(1e19);

/// Each level's nodes hold the level below in runs of eight, and the lowest holds the boxes' numbers.
pub struct BoxIndex {
    origin: DVec3,
    /// The largest local coordinate.
    extent: f32,
    /// The root comes last.
    nodes: Vec<Node>,
}

struct Entry {
    bounds: LocalBox,
    number: u32,
    key: i32,
}

/// Puts neighbours in the same run of 8, 64, 512 and so on.
fn sort(entries: &mut [Entry], job: &Job) -> Result<()> {
    if entries.len() <= LANES {
        return Ok(());
    } else if entries.len() > 1 << 12 {
        job.poll()?;
    }
    let run = LANES.pow((entries.len() - 1).ilog(LANES));
    let middle = entries.len().div_ceil(run) / 2 * run;
    let axis = LocalBox::around(entries.iter().map(|entry| entry.bounds.centre())).size().max_position();
    for entry in entries.iter_mut() {
        // Integers compare more quickly, and these are in the order of the floats.
        let bits = (entry.bounds.min + entry.bounds.max).dot(Vec3A::AXES[axis]).to_bits() as i32;
        entry.key = bits ^ (bits >> 31 & i32::MAX);
    }
    job.select_by(entries, middle, |a, b| a.key.cmp(&b.key))?;
    let (low, high) = entries.split_at_mut(middle);
    sort(low, job)?;
    sort(high, job)
}

impl BoxIndex {
    /// No box may be empty. `origin` should lie among them.
    pub fn build(boxes: impl Iterator<Item = Bounds>, origin: DVec3, job: &Job) -> Result<Self> {
        let mut index = Self { origin, extent: 0.0, nodes: Vec::new() };
        let mut entries = job.collect(boxes.zip(0..).map(|(bounds, number)| Entry {
            bounds: index.local(&bounds),
            number,
            key: 0,
        }))?;
        if entries.len() > UNSORTED {
            sort(&mut entries, job)?;
        }
        index.nodes = memory::with_capacity(entries.len() / (LANES - 1) + MOST_LEVELS)?;
        let mut child: fn(usize) -> Child = Child::leaf;
        while !entries.is_empty() {
            let count = entries.len().div_ceil(LANES);
            for parent in 0..count {
                job.poll_at(LANES * parent + LANES - 1)?;
                let (mut node, mut bounds) = (Node::EMPTY, LocalBox::EMPTY);
                for (slot, entry) in entries[parent * LANES..].iter().take(LANES).enumerate() {
                    node.set_child_box(slot, entry.bounds);
                    node.children[slot] = child(entry.number as usize);
                    bounds = bounds.union(entry.bounds);
                }
                entries[parent] = Entry { bounds, number: index.nodes.len() as u32, key: 0 };
                index.nodes.push(node);
            }
            index.extent = entries[0].bounds.max.max(-entries[0].bounds.min).max_element();
            entries.truncate(if count == 1 { 0 } else { count });
            child = Child::node;
        }
        Ok(index)
    }

    /// Rounding keeps the order of numbers, so boxes that meet still do.
    #[inline(always)]
    fn local(&self, bounds: &Bounds) -> LocalBox {
        let local = |point: DVec3| (point - self.origin).as_vec3a().clamp(-FARTHEST, FARTHEST);
        LocalBox { min: local(bounds.min), max: local(bounds.max) }
    }

    /// Visits each box that starts by `query.max` and ends at or past `query.min`, and a few that nearly do.
    #[inline]
    pub fn meeting<B>(
        &self,
        query: &Bounds,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let query = self.local(query);
        let mut waiting = ArrayVec::<u32, { MOST_LEVELS * LANES }>::new();
        waiting.extend(self.nodes.len().checked_sub(1).map(|root| root as u32));
        while let Some(node) = waiting.pop() {
            let (node, mut met) = (&self.nodes[node as usize], u32::MAX);
            for (axis, [low, high]) in node.planes.iter().enumerate() {
                met &= Baseline.load(low).at_most(Baseline.splat(query.max[axis]))
                    & Baseline.splat(query.min[axis]).at_most(Baseline.load(high));
            }
            for child in SetLanes(met).map(|lane| node.children[lane]) {
                if child.is_leaf() {
                    visit(child.index())?;
                } else {
                    waiting.push(child.index() as u32);
                }
            }
        }
        Continue(())
    }

    /// Visits the boxes within `reach` of `query`, roughly nearest first. The visitor may lower the reach.
    #[inline]
    pub fn nearest_first<B>(
        &self,
        query: &Bounds,
        reach: &mut f64,
        visit: impl FnMut(usize, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.nearest_first_across(query, None, reach, visit)
    }

    /// The same. Given a unit `normal`, it skips most boxes that the plane through `query.min` misses.
    #[inline(always)]
    pub fn nearest_first_across<B>(
        &self,
        query: &Bounds,
        normal: Option<DVec3>,
        reach: &mut f64,
        mut visit: impl FnMut(usize, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let query = self.local(query);
        let rounding =
            f64::from((self.extent + query.max.max(-query.min).max_element()) * 16.0 * F32_ROUNDING);
        let limit_for = |reach: f64| {
            (((reach + rounding) * (reach + rounding)) as f32).clamp(f32::MIN_POSITIVE, f32::MAX)
        };
        let mut limit = limit_for(*reach);
        let mut waiting = ArrayVec::<(Child, f32), { MOST_LEVELS * LANES }>::new();
        waiting.extend(self.nodes.len().checked_sub(1).map(|root| (Child::node(root), 0.0)));
        while let Some((child, key)) = waiting.pop() {
            if key > limit {
                continue;
            } else if child.is_leaf() {
                visit(child.index(), reach)?;
                limit = limit_for(*reach);
                continue;
            }
            let (node, mut squared) = (&self.nodes[child.index()], Baseline.splat(0.0));
            for (axis, [low, high]) in node.planes.iter().enumerate() {
                let gap = (Baseline.load(low) - Baseline.splat(query.max[axis]))
                    .max(Baseline.splat(query.min[axis]) - Baseline.load(high))
                    .max(Baseline.splat(0.0));
                squared = squared + gap * gap;
            }
            let (base, keys) = (waiting.len(), squared.to_array());
            let mut met = squared.at_most(Baseline.splat(limit));
            if let Some(normal) = normal.map(DVec3::as_vec3) {
                let (mut least, mut most) = (Baseline.splat(0.0), Baseline.splat(0.0));
                for (axis, sides) in node.planes.iter().enumerate() {
                    let height = |side| {
                        (Baseline.load(side) - Baseline.splat(query.min[axis])) * Baseline.splat(normal[axis])
                    };
                    let (low, high) = (height(&sides[0]), height(&sides[1]));
                    (least, most) = (least + low.min(high), most + low.max(high));
                }
                let slack = Baseline.splat(rounding as f32);
                met &= least.at_most(slack) & Baseline.splat(0.0).at_most(most + slack);
            }
            for lane in SetLanes(met) {
                let mut at = waiting.len();
                waiting.push((node.children[lane], keys[lane]));
                while at > base && waiting[at - 1].1 <= keys[lane] {
                    waiting.swap(at - 1, at);
                    at -= 1;
                }
            }
        }
        Continue(())
    }

    pub fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.nodes)
    }
}
