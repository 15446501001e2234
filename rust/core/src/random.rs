//! Random streams, and the few draws that every sampler needs.

use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};

pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// Stream `index` of `seed`. A job that owns its stream gives the same result on any thread.
pub fn stream(seed: u64, index: u64) -> Rng {
    let key: u64 = Rng::seed_from_u64(seed).random();
    Rng::seed_from_u64(key ^ index.wrapping_mul(0xD134_2543_DE82_EF95))
}

#[inline]
pub fn uniform(rng: &mut Rng) -> f64 {
    rng.random()
}

#[inline]
pub fn normal(rng: &mut Rng) -> f64 {
    rng.sample(StandardNormal)
}

#[inline]
pub fn exponential(rng: &mut Rng) -> f64 {
    rng.sample(Exp1)
}

/// A uniform index below `bound`.
#[inline]
pub fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.random_range(0..bound)
}

/// The Metropolis-Hastings rule. A NaN ratio is a rejection.
#[inline]
pub fn accept(rng: &mut Rng, log_ratio: f64) -> bool {
    log_ratio >= 0.0 || -exponential(rng) < log_ratio
}

/// An index drawn in proportion to `weights`, which need not sum to one.
pub fn categorical(rng: &mut Rng, weights: &[f64]) -> usize {
    let mut rest = uniform(rng) * weights.iter().sum::<f64>();
    for (index, &weight) in weights.iter().enumerate() {
        rest -= weight;
        if rest < 0.0 {
            return index;
        }
    }
    weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0)
}
