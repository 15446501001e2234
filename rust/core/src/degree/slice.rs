//! Slice sampling in one dimension, with stepping out and shrinkage (Neal 2003).

use crate::random::{Rng, below, exponential, uniform};

const MOST_STEPS: usize = 10;
/// With the cap on steps, this keeps the exponential of any move a number.
pub const WIDEST: f64 = 30.0;

/// A move from zero that leaves a density invariant. `log_ratio(x)` is its logarithm at x, less
/// that at zero.
pub fn slice_move(rng: &mut Rng, width: f64, mut log_ratio: impl FnMut(f64) -> f64) -> f64 {
    let height = -exponential(rng);
    let mut low = -width * uniform(rng);
    let mut high = low + width;
    let downward = below(rng, MOST_STEPS);
    for (end, step, steps) in
        [(&mut low, -width, downward), (&mut high, width, MOST_STEPS - 1 - downward)]
    {
        for _ in 0..steps {
            if log_ratio(*end) <= height {
                break;
            }
            *end += step;
        }
    }
    // Zero is in the slice, so only rounding error could shrink the interval to nothing.
    while high - low > 1e-12 * width {
        let candidate = low + (high - low) * uniform(rng);
        if log_ratio(candidate) > height {
            return candidate;
        }
        *(if candidate < 0.0 { &mut low } else { &mut high }) = candidate;
    }
    0.0
}
