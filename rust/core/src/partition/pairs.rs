//! A set of pairs, each tied with probability 1 - exp(-rate x exposure).
//!
//! The log-likelihood is nearly linear in a tied pair's exposure once the sum of the logs of
//! those exposures is taken out, which no partition changes. So the ties count as if all had
//! their mean exposure, and the set is a binomial sample.

use std::f64::consts::PI;
use std::ops::AddAssign;

use libm::lgamma;

#[derive(Clone, Copy, Default)]
pub struct Pairs {
    pub ties: f64,
    pub tied_exposure: f64,
    /// Of all the pairs, tied or not.
    pub exposure: f64,
}

impl Pairs {
    #[inline]
    pub fn add_tie(&mut self, exposure: f64) {
        self.ties += 1.0;
        self.tied_exposure += exposure;
    }

    /// Half a tie in one more pair keeps the rate positive and finite.
    pub fn rate(&self) -> f64 {
        -(-(self.ties + 0.5) / (self.trials() + 1.0)).ln_1p() / self.unit()
    }

    pub fn log_likelihood(&self, rate: f64) -> f64 {
        self.ties * (log_odds(rate * self.unit()) - self.unit().ln()) - rate * self.exposure
    }

    /// The log-likelihood with the rate integrated out, under Jeffreys' prior on the density.
    pub fn log_marginal(&self) -> f64 {
        let (ties, trials) = (self.ties, self.trials());
        let beta = lgamma(ties + 0.5) + lgamma(trials - ties + 0.5) - lgamma(trials + 1.0);
        beta - PI.ln() - ties * self.unit().ln()
    }

    fn unit(&self) -> f64 {
        if self.ties > 0.0 { self.tied_exposure / self.ties } else { 1.0 }
    }

    fn trials(&self) -> f64 {
        (self.exposure / self.unit()).max(self.ties)
    }
}

impl AddAssign for Pairs {
    fn add_assign(&mut self, other: Self) {
        self.ties += other.ties;
        self.tied_exposure += other.tied_exposure;
        self.exposure += other.exposure;
    }
}

/// The log-odds of a tie whose probability is 1 - exp(-mean).
#[inline]
pub fn log_odds(mean: f64) -> f64 {
    mean + (-(-mean).exp_m1()).ln()
}
