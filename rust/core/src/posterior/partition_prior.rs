//! The prior of the nodes' labels, given the concentration `alpha`, as a function of block sizes.

use libm::lgamma;

use super::priors::gamma;
use crate::numeric::LogProduct;
use crate::random::Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartitionPrior {
    /// Truncated: the last block takes what the sticks leave (Ishwaran and James 2001).
    StickBreaking,
    Dirichlet,
}

/// For each block but the last: its size, and the number of nodes in it or a later one.
fn sticks(sizes: &[usize]) -> impl Iterator<Item = (f64, f64)> {
    sizes[..sizes.len() - 1].iter().scan(sizes.iter().sum::<usize>(), |rest, &size| {
        *rest -= size;
        Some((size as f64, (*rest + size) as f64))
    })
}

impl PartitionPrior {
    /// The part of the log probability of the labels that one block's size gives by itself.
    pub fn log_block_factor(self, alpha: f64, size: usize, is_last: bool) -> f64 {
        match self {
            _ if size == 0 => 0.0,
            Self::StickBreaking if !is_last => lgamma(size as f64 + 1.0),
            _ => lgamma(alpha + size as f64) - lgamma(alpha),
        }
    }

    /// About the factor of a block that may take any label that is free.
    pub fn log_unlabelled_factor(self, alpha: f64, size: usize, n_labels: usize) -> f64 {
        match self {
            _ if size == 0 => 0.0,
            Self::StickBreaking => alpha.ln() + lgamma(size as f64),
            Self::Dirichlet => {
                self.log_block_factor(alpha, size, true) + (n_labels as f64 / 4.0).ln_1p()
            }
        }
    }

    /// The rest of that log probability.
    fn log_shared_factor(self, alpha: f64, sizes: &[usize]) -> f64 {
        let n_nodes = sizes.iter().sum::<usize>() as f64;
        let (total, mut product) = (
            if self == Self::Dirichlet { alpha * sizes.len() as f64 } else { alpha },
            LogProduct::new(),
        );
        if self == Self::StickBreaking {
            sticks(sizes)
                .take_while(|&(_, rest)| rest > 0.0)
                .for_each(|(_, rest)| product.multiply(alpha / (alpha + rest)));
        }
        product.ln() + lgamma(total) - lgamma(total + n_nodes)
    }

    /// The log probability of the labels, with the block probabilities integrated out, up to a
    /// term that does not depend on `alpha`.
    pub fn log_likelihood(self, alpha: f64, sizes: &[usize]) -> f64 {
        let from = if self == Self::Dirichlet { 0 } else { sizes.len() - 1 };
        let own: f64 =
            sizes[from..].iter().map(|&size| self.log_block_factor(alpha, size, true)).sum();
        own + self.log_shared_factor(alpha, sizes)
    }

    /// The change in that log probability when the sizes go from `old` to `new`.
    pub fn log_ratio(self, alpha: f64, old: &[usize], new: &[usize]) -> f64 {
        let changed = (0..old.len()).filter(|&label| old[label] != new[label]);
        let factor = |sizes: &[usize], label: usize| {
            self.log_block_factor(alpha, sizes[label], label + 1 == sizes.len())
        };
        let own: f64 = changed.map(|label| factor(new, label) - factor(old, label)).sum();
        let mut product = LogProduct::new();
        if self == Self::StickBreaking {
            let differing = sticks(old).zip(sticks(new)).filter(|(old, new)| old.1 != new.1);
            differing
                .for_each(|((_, old), (_, new))| product.multiply((alpha + old) / (alpha + new)));
        }
        own + product.ln()
    }

    /// The block probabilities, from the gamma variates that `variate(shape)` gives.
    fn probabilities(
        self,
        alpha: f64,
        sizes: &[usize],
        mut variate: impl FnMut(f64) -> f64,
    ) -> Vec<f64> {
        if self == Self::Dirichlet {
            let weights: Vec<f64> =
                sizes.iter().map(|&size| variate(alpha + size as f64)).collect();
            let total: f64 = weights.iter().sum();
            return weights.into_iter().map(|weight| weight / total).collect();
        }
        let (mut left, mut shares) = (1.0, Vec::with_capacity(sizes.len()));
        for (size, rest) in sticks(sizes) {
            // Smaller remainders would soon be subnormal, and slow.
            let (taken, passed) = if left > 1e-200 {
                (variate(1.0 + size), variate(alpha + (rest - size)))
            } else {
                (1.0, 0.0)
            };
            shares.push(left * taken / (taken + passed));
            left *= passed / (taken + passed);
        }
        shares.push(left);
        shares
    }

    /// A Gibbs draw of the block probabilities.
    pub fn draw(self, alpha: f64, sizes: &[usize], rng: &mut Rng) -> Vec<f64> {
        self.probabilities(alpha, sizes, |shape| gamma(shape, rng))
    }

    /// The mean of `draw`.
    pub fn mean(self, alpha: f64, sizes: &[usize]) -> Vec<f64> {
        self.probabilities(alpha, sizes, |shape| shape)
    }
}
