//! Weights that can be changed, summed and drawn from in logarithmic time.

use crate::random::{Rng, uniform};

/// A binary heap of partial sums, with the weights in its second half.
pub struct SumTree(Vec<f64>);

impl SumTree {
    pub fn new(weights: &[f64]) -> Self {
        let mut sums = [weights, weights].concat();
        (1..weights.len()).rev().for_each(|at| sums[at] = sums[2 * at] + sums[2 * at + 1]);
        Self(sums)
    }

    pub fn total(&self) -> f64 {
        self.0[1]
    }

    pub fn set(&mut self, index: usize, weight: f64) {
        let mut at = self.0.len() / 2 + index;
        self.0[at] = weight;
        while at > 1 {
            at /= 2;
            self.0[at] = self.0[2 * at] + self.0[2 * at + 1];
        }
    }

    /// An index drawn in proportion to its weight.
    pub fn draw(&self, rng: &mut Rng) -> usize {
        let (leaves, mut at) = (self.0.len() / 2, 1);
        while at < leaves {
            at = 2 * at + usize::from(uniform(rng) * self.0[at] >= self.0[2 * at]);
        }
        at - leaves
    }
}
