//! Blocks of very different sizes, which no single resolution finds.
//!
//! Other resolutions propose splits and merges. Each is judged by itself, with a rate for each
//! block, so that small dense blocks can stand beside large sparse ones.

use rustc_hash::FxHashMap;

use super::graph::{Members, compact, singletons};
use super::leiden::{Rules, leiden, move_items};
use super::merge::merge_down;
use super::model::{block_reward, log_count_prior};
use super::search::{Candidate, Search};
use crate::random::Rng;

/// The resolution goes up and down by these factors, at most so many times.
const FACTORS: [f64; 2] = [2.0, 0.5];
const MOST_STEPS: i32 = 5;

impl<'a> Search<'a> {
    pub fn rescale(&self, best: Candidate<'a>, rng: &mut Rng) -> Candidate<'a> {
        if !best.model.rates_differ || best.count == 1 {
            return best;
        }
        let mut found = best.clone();
        for factor in FACTORS {
            for power in 1..=MOST_STEPS {
                if self.stopped() {
                    return best;
                }
                let before = found.model.score;
                let labels = self.propose(&found, factor.powi(power), rng);
                found = found.or_better(self.assess(labels));
                if power > 1 && self.is_slight(found.model.score - before) {
                    break;
                }
            }
        }
        if found.count < self.fewest {
            return best;
        }
        let graph = found.model.graph(1.0);
        if found.count > self.most {
            merge_down(&graph, &mut found.labels, found.count, self.most);
            found = self.assess(found.labels);
        }
        // Only single nodes move: groups would move back to the common scale.
        let reward = block_reward(self.data.n_nodes, found.count);
        let rules = Rules { fewest: self.fewest, most: found.count, reward };
        let settled = self.assess(move_items(&graph, found.labels.clone(), rules, rng));
        best.or_better(found).or_better(settled)
    }

    fn propose(&self, present: &Candidate, resolution: f64, rng: &mut Rng) -> Vec<u32> {
        let Candidate { labels, count, model } = present;
        let graph = model.graph(resolution);
        if resolution > 1.0 {
            let mut parts = labels.clone();
            leiden(&graph, &mut parts, Rules::FREE, rng);
            self.choose(present, labels, &intersect(labels, &parts))
        } else {
            let mut unions = singletons(*count);
            leiden(&graph.aggregate(labels, *count), &mut unions, Rules::FREE, rng);
            let merged: Vec<u32> = labels.iter().map(|&block| unions[block as usize]).collect();
            self.choose(present, &merged, labels)
        }
    }

    /// Keeps each block of `coarse` whole, or splits it as in `fine`, whichever scores more.
    fn choose(&self, present: &Candidate, coarse: &[u32], fine: &[u32]) -> Vec<u32> {
        let n_nodes = self.data.n_nodes;
        let count = present.count.min(n_nodes - 1);
        let reward = log_count_prior(n_nodes, count + 1) - log_count_prior(n_nodes, count);
        let members = |labels: &[u32]| Members::new(labels, compact(&mut labels.to_vec()));
        let mut gains = present.model.merits(coarse, &members(coarse));
        gains.iter_mut().for_each(|gain| *gain = -*gain - reward);
        let (wholes, parts) = (members(coarse), members(fine));
        for (nodes, merit) in parts.blocks().zip(present.model.merits(fine, &parts)) {
            gains[coarse[nodes[0]] as usize] += merit + reward;
        }
        let mut labels = fine.to_vec();
        for (nodes, _) in wholes.blocks().zip(gains).filter(|(_, gain)| *gain <= 0.0) {
            nodes.iter().for_each(|&node| labels[node] = fine[nodes[0]]);
        }
        compact(&mut labels);
        labels
    }
}

/// Nodes share a block of the result if they share one in both partitions.
fn intersect(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut names = FxHashMap::default();
    let name = |labels| {
        let unused = names.len() as u32;
        *names.entry(labels).or_insert(unused)
    };
    first.iter().zip(second).map(name).collect()
}
