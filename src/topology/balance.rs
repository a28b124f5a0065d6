//! Finds the cheapest whole numbers that solve a sparse system of homogeneous equations. For a surface, each unknown
//! is how often a patch counts, and each equation says that as many faces enter a seam as leave it.
//!
//! Series and parallel reductions, as for an electrical network, are exact and leave few unknowns. What is still
//! unbalanced is mended by a bounded search round each equation.

use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use arrayvec::ArrayVec;
use std::ops::RangeInclusive;

const MOST: i32 = 3;
const VALUES: RangeInclusive<i32> = -MOST..=MOST;
const MAX_ROUNDS: usize = 32;
/// The search from one equation changes no more unknowns than this, and reads no more terms than that.
const MAX_CHANGES: usize = 6;
const MAX_STEPS: usize = 1 << 15;
/// All searches together read this many terms for each one given, and those of a few whole searches.
const STEPS_PER_TERM: usize = 64;
const FREE_SEARCHES: usize = 4;

/// What each value of an unknown costs. Those that it cannot have cost infinitely much.
#[derive(Clone, Copy)]
pub struct Costs([f64; 2 * MOST as usize + 1]);

impl Costs {
    pub fn new(cost_of: impl Fn(i32) -> f64) -> Self {
        Self(std::array::from_fn(|at| cost_of(at as i32 - MOST)))
    }

    fn of(&self, value: i32) -> f64 {
        self.0.get((value + MOST) as usize).copied().unwrap_or(f64::INFINITY)
    }

    fn cheapest(&self) -> i32 {
        VALUES.min_by(|&a, &b| self.of(a).total_cmp(&self.of(b))).unwrap_or(0)
    }

    /// The costs of one unknown's share of a `sum`, where the other has the rest, times `sign`.
    fn of_shares([own, other]: &[Self; 2], sign: i32, sum: i32) -> Self {
        Self::new(|share| own.of(share) + other.of(sign * (sum - share)))
    }
}

#[derive(Clone, Copy)]
pub struct Term {
    pub equation: u32,
    pub unknown: u32,
    pub factor: i32,
}

/// One unknown that has come to stand for another too.
struct Merge {
    kept: u32,
    other: u32,
    sign: i32,
    /// For two in parallel, their costs before. The one kept is their sum. In series, the other is it times the sign.
    in_parallel: Option<[Costs; 2]>,
}

struct System<'a> {
    costs: Vec<Costs>,
    /// By equation.
    terms: Vec<Term>,
    merges: Vec<Merge>,
    job: &'a Job<'a>,
}

/// A value for each unknown. Some equations may be left unbalanced.
pub fn balance(costs: Vec<Costs>, terms: Vec<Term>, job: &Job) -> Result<Vec<i32>> {
    let budget = STEPS_PER_TERM * terms.len() + FREE_SEARCHES * MAX_STEPS;
    let mut system = System { costs, terms, merges: Vec::new(), job };
    system.add_like_terms()?;
    for _ in 0..MAX_ROUNDS {
        if !(system.reduce_series()? | system.reduce_parallel()?) {
            break;
        }
    }
    let mut values = Search::new(&system)?.run(budget, job)?;
    for &Merge { kept, other, sign, in_parallel } in system.merges.iter().rev() {
        let value = values[kept as usize];
        let share = in_parallel.map(|costs| Costs::of_shares(&costs, sign, value).cheapest());
        values[kept as usize] = share.unwrap_or(value);
        values[other as usize] = sign * (value - share.unwrap_or(0));
    }
    Ok(values)
}

impl System<'_> {
    fn add_like_terms(&mut self) -> Result<()> {
        self.job.sort_by_key(&mut self.terms, |term| (term.equation, term.unknown))?;
        self.terms.dedup_by(|term, first| {
            let is_like = (term.equation, term.unknown) == (first.equation, first.unknown);
            first.factor += if is_like { term.factor } else { 0 };
            is_like
        });
        self.terms.retain(|term| term.factor != 0);
        Ok(())
    }

    fn columns(&self) -> Result<Vec<Term>> {
        let mut by_unknown = memory::copied(&self.terms)?;
        self.job.sort_by_key(&mut by_unknown, |term| (term.unknown, term.equation))?;
        Ok(by_unknown)
    }

    /// An equation of two terms ties their unknowns, and one of a single term makes that zero.
    fn reduce_series(&mut self) -> Result<bool> {
        let (mut sets, before) = (UnionFind::new(self.costs.len())?, self.terms.len());
        let mut is_zero = memory::filled(false, self.costs.len())?;
        for (step, equation) in self.terms.chunk_by(|a, b| a.equation == b.equation).enumerate() {
            self.job.poll_at(step)?;
            match equation {
                [only] => is_zero[only.unknown as usize] = true,
                [a, b] if a.factor.abs() == b.factor.abs() => {
                    sets.join(a.unknown, b.unknown, a.factor == b.factor);
                }
                _ => {}
            }
        }
        let mut root_of = |unknown: u32| {
            let (root, is_opposite) = sets.find(unknown);
            (root, if is_opposite { -1 } else { 1 })
        };
        for other in 0..self.costs.len() as u32 {
            self.job.poll_at(other as usize)?;
            let ((kept, sign), costs) = (root_of(other), self.costs[other as usize]);
            let own = self.costs[kept as usize];
            if kept != other {
                self.merges.try_push(Merge { kept, other, sign, in_parallel: None })?;
                self.costs[kept as usize] = Costs::new(|value| own.of(value) + costs.of(sign * value));
            }
            if is_zero[other as usize] {
                is_zero[kept as usize] = true;
                self.costs[kept as usize] = Costs::new(|value| if value == 0 { 0.0 } else { f64::INFINITY });
            }
        }
        for term in &mut self.terms {
            let (root, sign) = root_of(term.unknown);
            (term.unknown, term.factor) = (root, if is_zero[root as usize] { 0 } else { sign * term.factor });
        }
        self.add_like_terms()?;
        Ok(self.terms.len() < before)
    }

    /// Of unknowns that have the same terms, only the sum matters.
    fn reduce_parallel(&mut self) -> Result<bool> {
        fn key(column: &[Term]) -> impl Iterator<Item = (u32, i32)> {
            column.iter().map(|term| (term.equation, term.factor * column[0].factor.signum()))
        }
        let (by_unknown, before) = (self.columns()?, self.terms.len());
        let mut columns = memory::collect(by_unknown.chunk_by(|a, b| a.unknown == b.unknown))?;
        self.job.sort_by(&mut columns, |a, b| key(a).cmp(key(b)).then(a[0].unknown.cmp(&b[0].unknown)))?;
        let (mut is_gone, mut poll) = (memory::filled(false, self.costs.len())?, CancelPoll::new(self.job));
        for same in columns.chunk_by(|a, b| key(a).eq(key(b))) {
            for column in &same[1..] {
                poll.count(64)?;
                let (kept, other) = (same[0][0].unknown, column[0].unknown);
                let sign = (same[0][0].factor * column[0].factor).signum();
                let both = [kept, other].map(|unknown| self.costs[unknown as usize]);
                self.merges.try_push(Merge { kept, other, sign, in_parallel: Some(both) })?;
                self.costs[kept as usize] = Costs::new(|sum| {
                    let shares = Costs::of_shares(&both, sign, sum);
                    shares.of(shares.cheapest())
                });
                is_gone[other as usize] = true;
            }
        }
        self.terms.retain(|term| !is_gone[term.unknown as usize]);
        Ok(self.terms.len() < before)
    }
}

/// Unknowns, each with its new value.
type Changes = ArrayVec<(u32, i32), MAX_CHANGES>;

/// Branch and bound for the cheapest changes that balance one equation, and all others that they are in.
struct Search<'a> {
    system: &'a System<'a>,
    by_unknown: Vec<Term>,
    values: Vec<i32>,
    /// What each equation adds up to.
    sums: Vec<i32>,
    tried: Changes,
    best: (f64, Changes),
    steps: usize,
}

/// The run of `terms` that have one key.
fn run_of(terms: &[Term], key_of: impl Fn(&Term) -> u32, key: u32) -> &[Term] {
    &terms[terms.partition_point(|it| key_of(it) < key)..terms.partition_point(|it| key_of(it) <= key)]
}

impl<'a> Search<'a> {
    fn new(system: &'a System) -> Result<Self> {
        let values = system.job.collect(system.costs.iter().map(Costs::cheapest))?;
        let mut sums = memory::filled(0, system.terms.last().map_or(0, |last| last.equation as usize + 1))?;
        for term in &system.terms {
            sums[term.equation as usize] += term.factor * values[term.unknown as usize];
        }
        let (by_unknown, best) = (system.columns()?, (f64::INFINITY, Changes::new()));
        Ok(Self { system, by_unknown, values, sums, tried: Changes::new(), best, steps: 0 })
    }

    fn run(mut self, mut budget: usize, job: &Job) -> Result<Vec<i32>> {
        for equation in 0..self.sums.len() {
            if self.sums[equation] != 0 && budget > 0 {
                job.poll()?;
                self.steps = 0;
                (1..=MAX_CHANGES).for_each(|most| self.branch(equation as u32, 0.0, most));
                for (unknown, value) in std::mem::replace(&mut self.best, (f64::INFINITY, Changes::new())).1 {
                    self.set(unknown, value);
                }
                budget = budget.saturating_sub(self.steps);
            }
        }
        Ok(self.values)
    }

    fn set(&mut self, unknown: u32, value: i32) {
        let change = value - std::mem::replace(&mut self.values[unknown as usize], value);
        for term in run_of(&self.by_unknown, |it| it.unknown, unknown) {
            self.sums[term.equation as usize] += term.factor * change;
            self.steps += 1;
        }
    }

    /// Tries each change towards the balance of `equation`, and goes on from there, to `most` changes in all.
    fn branch(&mut self, equation: u32, cost_so_far: f64, most: usize) {
        let sum = self.sums[equation as usize];
        for &Term { unknown, factor, .. } in run_of(&self.system.terms, |it| it.equation, equation) {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return;
            } else if self.tried.iter().any(|change| change.0 == unknown) {
                continue;
            }
            let (before, costs) = (self.values[unknown as usize], &self.system.costs[unknown as usize]);
            let helps = |value: &i32| {
                let change = factor * (value - before);
                change * sum < 0 && change.abs() <= 2 * sum.abs()
            };
            for value in VALUES.filter(helps) {
                let cost = cost_so_far + costs.of(value) - costs.of(before);
                if cost < self.best.0 {
                    self.set(unknown, value);
                    self.tried.push((unknown, value));
                    let mut touched =
                        self.tried.iter().flat_map(|it| run_of(&self.by_unknown, |it| it.unknown, it.0));
                    match touched.find(|term| self.sums[term.equation as usize] != 0) {
                        None => self.best = (cost, self.tried.clone()),
                        Some(next) if self.tried.len() < most => self.branch(next.equation, cost, most),
                        Some(_) => {}
                    }
                    self.tried.pop();
                    self.set(unknown, before);
                }
            }
        }
    }
}
