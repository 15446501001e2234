//! The stored draws of a chain.

use super::chain::Chain;
use super::gaussian::inverse;
use super::problem::Problem;
use crate::graph::n_dyads;

/// Each field holds one draw after another.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Draws {
    pub concentration: Vec<f64>,
    /// The blocks that are not empty.
    pub n_blocks: Vec<i64>,
    /// The pairs of nodes that share a block.
    pub within_pairs: Vec<i64>,
    pub pi: Vec<f64>,
    pub mu: Vec<f64>,
    pub sigma: Vec<f64>,
    pub within: Vec<f64>,
    pub between: Vec<f64>,
    /// Empty where every block is observed.
    pub labels: Vec<u32>,
    pub missing: Vec<u8>,
}

impl Draws {
    pub(super) fn push(&mut self, problem: &Problem, chain: &Chain) {
        let state = &chain.state;
        self.concentration.push(state.concentration);
        self.n_blocks.push(chain.blocks.iter().filter(|block| block.size() > 0).count() as i64);
        self.within_pairs
            .push(chain.blocks.iter().map(|block| n_dyads(block.size(), false) as i64).sum());
        self.pi.extend(&state.pi);
        self.mu.extend(&state.mu);
        match problem.is_pooled() {
            true => self.sigma.extend(state.mu.iter().map(|_| 0.0)),
            false => self.sigma.extend(
                inverse(state.precision.clone()).diagonal().iter().map(|variance| variance.sqrt()),
            ),
        }
        for block in &chain.blocks {
            let first = self.within.len();
            self.within.extend(block.theta());
            // The model reads a negative decay as zero.
            problem
                .within()
                .decays()
                .for_each(|(decay, _)| self.within[first + decay] = block.theta()[decay].max(0.0));
        }
        self.between.extend(&state.between);
        if problem.model.labels.contains(&None) {
            self.labels.extend(&state.labels);
        }
        self.missing.extend(state.imputed.iter().map(|&present| u8::from(present)));
    }

    pub(super) fn append(&mut self, other: Self) {
        self.concentration.extend(other.concentration);
        self.n_blocks.extend(other.n_blocks);
        self.within_pairs.extend(other.within_pairs);
        self.pi.extend(other.pi);
        self.mu.extend(other.mu);
        self.sigma.extend(other.sigma);
        self.within.extend(other.within);
        self.between.extend(other.between);
        self.labels.extend(other.labels);
        self.missing.extend(other.missing);
    }
}
