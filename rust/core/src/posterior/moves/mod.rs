//! The updates of a chain. Each leaves the posterior unchanged by itself.

mod between;
mod candidate;
mod carry;
mod coefficients;
mod evidence;
mod hierarchy;
mod membership;
mod missing;
mod probe;
mod regroup;
mod replace;
mod sparse_blocks;
mod split;
mod sticks;
mod sum_tree;

/// The Metropolis-Hastings acceptance probability. A NaN ratio is a rejection.
fn acceptance(log_ratio: f64) -> f64 {
    if log_ratio.is_nan() { 0.0 } else { log_ratio.min(0.0).exp() }
}
