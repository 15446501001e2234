//! Alternates between fitting the model to the blocks and the blocks to the model.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Data;
use super::activity::Activity;
use super::graph::{Members, compact, singletons};
use super::leiden::{Rules, leiden};
use super::merge::merge_down;
use super::model::{Model, block_reward};
use crate::random::{Rng, uniform};

const MOST_ROUNDS: usize = 10;
/// A round that gains less log-probability than this for each node is the last.
const LEAST_GAIN: f64 = 0.01;
/// Blocks are found afresh while the resolution changes by more than this factor.
const SETTLED: f64 = 1.3;
/// The log of the ratio of the block count to the mean size, above which blocks count as small.
const SMALL_BLOCKS: f64 = 4.0;
/// How many merges in a row may lower the score before merging stops.
const PATIENCE: usize = 4;

pub struct Search<'a> {
    pub data: &'a Data<'a>,
    pub activities: &'a [Activity; 2],
    pub fewest: usize,
    pub most: usize,
    pub stop: &'a AtomicBool,
}

#[derive(Clone)]
pub struct Candidate<'a> {
    pub labels: Vec<u32>,
    pub count: usize,
    pub model: Model<'a>,
}

impl Candidate<'_> {
    pub fn or_better(self, other: Self) -> Self {
        if other.model.score > self.model.score { other } else { self }
    }
}

impl<'a> Search<'a> {
    /// Fits the model with even and with uneven degrees, and keeps the more probable.
    pub fn assess(&self, mut labels: Vec<u32>) -> Candidate<'a> {
        let count = compact(&mut labels);
        let members = Members::new(&labels, count);
        let fit = |activity| Model::fit(self.data, activity, &labels, &members);
        let [even, uneven] = self.activities.each_ref().map(fit);
        let model = if even.score >= uneven.score { even } else { uneven };
        Candidate { labels, count, model }
    }

    /// Blocks found from nothing, with the cost of a pair multiplied by `resolution`.
    pub fn fresh(&self, model: &Model, resolution: f64, rng: &mut Rng) -> Vec<u32> {
        let mut labels = singletons(self.data.n_nodes);
        let mut founders = vec![None; self.data.n_nodes];
        for (node, &block) in self.data.observed.iter().enumerate().filter(|(_, b)| **b >= 0) {
            labels[node] = *founders[block as usize].get_or_insert(node as u32);
        }
        self.improve(model, resolution, labels, 0.0, rng)
    }

    /// Follows the fitted resolution until it settles.
    pub fn explore(&self, start: &Model, rng: &mut Rng) -> Candidate<'a> {
        let mut resolution = start.resolution();
        let mut best = self.assess(self.fresh(start, 1.0, rng));
        for _ in 0..MOST_ROUNDS {
            let change = best.model.resolution() / resolution;
            // Blocks that are many and small can be reshaped in place, which is quicker.
            let small = block_reward(self.data.n_nodes, best.count) > SMALL_BLOCKS;
            if best.count == 1 || small || change.max(1.0 / change) < SETTLED || self.stopped() {
                break;
            }
            resolution = best.model.resolution();
            let next = self.assess(self.fresh(&best.model, 1.0, rng));
            best = best.or_better(next);
        }
        best
    }

    /// Applies every kind of step until they gain little.
    pub fn finish(&self, mut best: Candidate<'a>, rng: &mut Rng) -> Candidate<'a> {
        for _ in 0..MOST_ROUNDS {
            best = self.coarsen(self.polish(best, rng), rng);
            let before = best.model.score;
            best = self.rescale(best, rng);
            if self.is_slight(best.model.score - before) {
                break;
            }
        }
        best
    }

    /// Improves the blocks in place until little is gained.
    pub fn polish(&self, mut best: Candidate<'a>, rng: &mut Rng) -> Candidate<'a> {
        for _ in 0..MOST_ROUNDS {
            if best.count == 1 || self.stopped() {
                break;
            }
            let reward = block_reward(self.data.n_nodes, best.count);
            let next =
                self.assess(self.improve(&best.model, 1.0, best.labels.clone(), reward, rng));
            let gain = next.model.score - best.model.score;
            best = best.or_better(next);
            if self.is_slight(gain) {
                break;
            }
        }
        best
    }

    /// Merges blocks while that makes the partition more probable, in steps that grow with
    /// success. The likelihood alone would keep blocks that only fit noise.
    fn coarsen(&self, mut best: Candidate<'a>, rng: &mut Rng) -> Candidate<'a> {
        let (mut step, mut misses) = (0, 0);
        let mut last = best.clone();
        while last.count > self.fewest && misses < PATIENCE && !self.stopped() {
            let least_step = last.count.div_ceil(50);
            step = step.min(last.count / 2).max(least_step);
            let count = (last.count - step).max(self.fewest);
            let graph = last.model.graph(1.0);
            merge_down(&graph, &mut last.labels, last.count, count);
            let reward = block_reward(self.data.n_nodes, count);
            let rules = Rules { fewest: self.fewest, most: count, reward };
            leiden(&graph, &mut last.labels, rules, rng);
            last = self.assess(last.labels);
            if last.model.score > best.model.score {
                (best, step, misses) = (last.clone(), 2 * step, 0);
            } else if step > least_step {
                (last, step) = (best.clone(), step / 4);
            } else {
                misses += step;
            }
        }
        best
    }

    /// Other good blocks: those of a resolution up to twice or half the fitted one.
    pub fn disperse(&self, found: Candidate, rng: &mut Rng) -> Vec<u32> {
        if found.count == 1 {
            return found.labels;
        }
        let resolution = (2.0 * uniform(rng) - 1.0).exp2();
        let reward = block_reward(self.data.n_nodes, found.count);
        let labels = self.fresh(&found.model, resolution, rng);
        let mut labels = self.improve(&found.model, resolution, labels, reward, rng);
        compact(&mut labels);
        labels
    }

    /// One pass without regard to the bounds on the count, and then whatever restores them.
    fn improve(
        &self,
        model: &Model,
        resolution: f64,
        mut labels: Vec<u32>,
        reward: f64,
        rng: &mut Rng,
    ) -> Vec<u32> {
        let graph = model.graph(resolution);
        let free = Rules { reward, ..Rules::FREE };
        let mut count = leiden(&graph, &mut labels, free, rng);
        if (self.fewest..=self.most).contains(&count) {
            return labels;
        }
        let mut finer = resolution;
        while count < self.fewest && !self.stopped() {
            finer *= (self.fewest as f64 / count as f64).max(1.3) * (finer / resolution).sqrt();
            // Pairs that are missing cost nothing at any resolution, so the reward rises too.
            let rules = Rules { reward: reward + finer / resolution, ..free };
            count = leiden(&model.graph(finer), &mut labels, rules, rng);
        }
        merge_down(&graph, &mut labels, count, self.most);
        leiden(&graph, &mut labels, Rules { fewest: self.fewest, most: self.most, reward }, rng);
        labels
    }

    pub fn is_slight(&self, gain: f64) -> bool {
        gain < LEAST_GAIN * self.data.n_nodes as f64
    }

    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
