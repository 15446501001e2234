//! The rate of a set of pairs, each tied with probability 1 - exp(-rate x exposure).

use rustc_hash::FxHashMap;

/// Exposures that agree in all but these low bits (within 1.6%) share a bin.
const BINNED_BITS: u32 = 46;

/// The exposures of the tied pairs, as a count and a sum per bin.
#[derive(Default)]
pub struct Ties(FxHashMap<u64, (f64, f64)>);

impl Ties {
    #[inline]
    pub fn add(&mut self, exposure: f64) {
        let (count, sum) = self.0.entry(exposure.to_bits() >> BINNED_BITS).or_default();
        *count += 1.0;
        *sum += exposure;
    }

    /// The rate, given the `total` exposure of all pairs, tied or not. Half a tie in one more
    /// pair of unit exposure keeps it positive and finite.
    pub fn fit(&self, total: f64) -> f64 {
        let bins = || self.bins().chain([(0.5, 1.0)]);
        let total = total + 1.0;
        let mut rate = bins().map(|(count, _)| count).sum::<f64>() / total;
        // Rate x score is convex, so Newton's steps rise to its root from the Poisson estimate.
        for _ in 0..50 {
            let (mut value, mut slope) = (-rate * total, -total);
            for (count, exposure) in bins() {
                let mean = rate * exposure;
                let tied = -(-mean).exp_m1();
                value += count * mean / tied;
                slope += count * exposure * (tied - mean * (1.0 - tied)) / (tied * tied);
            }
            let step = -value / slope;
            if !step.is_finite() || step < 1e-4 * rate {
                break;
            }
            rate += step;
        }
        rate
    }

    pub fn log_likelihood(&self, rate: f64, total: f64) -> f64 {
        let tied = self.bins().map(|(count, exposure)| count * log_odds(rate * exposure));
        tied.sum::<f64>() - rate * total
    }

    fn bins(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.values().map(|&(count, sum)| (count, sum / count))
    }
}

/// The log-odds of a tie whose probability is 1 - exp(-mean).
#[inline]
pub fn log_odds(mean: f64) -> f64 {
    mean + (-(-mean).exp_m1()).ln()
}
