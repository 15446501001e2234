//! The updates of a chain. Each leaves the posterior unchanged by itself.

mod between;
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

/// Adds a move to a count of accepted and tried ones.
fn tally(counts: &mut [f64; 2], accepted: bool, warming: bool) {
    if !warming {
        *counts = [counts[0] + f64::from(accepted), counts[1] + 1.0];
    }
}
