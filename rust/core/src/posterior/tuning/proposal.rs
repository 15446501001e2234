//! Proposals for vectors of coefficients, and the step sizes that warm-up gives them.

use serde::{Deserialize, Serialize};

use crate::numeric::{Vector, dot};
use crate::posterior::gaussian::{Gaussian, Matrix, inverse, standard_normal};
use crate::posterior::priors::gamma;
use crate::random::{Rng, normal, uniform};

/// A step size that seeks an acceptance rate, by Robbins-Monro steps on its logarithm.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Step {
    pub size: f64,
    largest: f64,
    target: f64,
    adaptations: u32,
    /// After warm-up.
    accepted: f64,
    tried: f64,
}

impl Step {
    pub fn new(size: f64, largest: f64, target: f64) -> Self {
        Self { size, largest, target, adaptations: 0, accepted: 0.0, tried: 0.0 }
    }

    pub fn observe(&mut self, acceptance: f64, warming: bool) {
        if warming {
            self.adaptations = self.adaptations.saturating_add(1);
            let gain = 2.0 / (f64::from(self.adaptations) + 4.0).sqrt();
            self.size =
                (self.size * (gain * (acceptance - self.target)).exp()).clamp(1e-6, self.largest);
        } else {
            (self.accepted, self.tried) = (self.accepted + acceptance, self.tried + 1.0);
        }
    }

    /// The acceptance rate of these steps together after warm-up, if any was tried.
    pub fn rate<'a>(steps: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let (accepted, tried) = steps
            .into_iter()
            .fold((0.0, 0.0), |sum, step| (sum.0 + step.accepted, sum.1 + step.tried));
        (tried > 0.0).then(|| accepted / tried)
    }
}

/// A symmetric step from `x` in the shape of `shape`. Its length varies, since `shape` is a guess.
pub fn random_walk(shape: &Gaussian, x: &[f64], size: f64, rng: &mut Rng) -> Vector {
    let size = size * (0.5 * normal(rng)).exp() / (x.len() as f64).sqrt();
    shape.colour(shape.whiten(x).into_iter().map(|white| white + size * normal(rng)).collect())
}

/// A step from `x` that is reversible for a Student law with the centre and shape of `guess`, so
/// it can be long where the guess is good; at `size` 1 it is independent of `x`. Returns the
/// proposal and the log Hastings ratio.
pub fn autoregressive(guess: &Gaussian, x: &[f64], size: f64, rng: &mut Rng) -> (Vector, f64) {
    let freedom = 5.0 + x.len() as f64;
    let (white, power) = (guess.whiten(x), (freedom + x.len() as f64) / 2.0);
    let before = freedom + dot(&white, &white);
    let (kept, fresh) =
        ((1.0 - size * size).sqrt(), size * (before / (2.0 * gamma(power, rng))).sqrt());
    let moved: Vector = white
        .iter()
        .zip(standard_normal(x.len(), rng))
        .map(|(old, noise)| kept * old + fresh * noise)
        .collect();
    let log_hastings = power * ((freedom + dot(&moved, &moved)) / before).ln();
    (guess.colour(moved), log_hastings)
}

/// A proposal that learns the mean and covariance of its target, starting from a guess.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adaptive {
    fit: Gaussian,
    /// The autoregressive step, and the random walk that covers for it when the fit is poor.
    pub steps: [Step; 2],
    first_covariance: Matrix,
    mean: Vector,
    covariance: Matrix,
    seen: u32,
    /// The squared whitened distance that the chain has moved, per dimension.
    travelled: f64,
}

pub struct Proposal {
    pub value: Vector,
    pub log_hastings: f64,
    kind: usize,
}

impl Adaptive {
    pub fn new(guess: Gaussian) -> Self {
        let (mean, covariance) = (guess.mean.clone(), guess.covariance());
        let steps = [Step::new(0.5, 1.0, 0.3), Step::new(1.0, 50.0, 0.25)];
        Self {
            fit: guess,
            steps,
            first_covariance: covariance.clone(),
            mean,
            covariance,
            seen: 0,
            travelled: 0.0,
        }
    }

    pub fn centre(&self) -> &[f64] {
        &self.fit.mean
    }

    /// How far the chain's own moments count: as far as they hold independent draws.
    fn trust(&self) -> f64 {
        let (draws, dimension) = (self.travelled / 6.0, self.mean.len() as f64);
        draws * draws / (draws * draws + dimension * dimension)
    }

    pub fn propose(&self, x: &[f64], rng: &mut Rng) -> Proposal {
        let kind = usize::from(uniform(rng) < 0.5 - 0.45 * self.trust());
        let (value, log_hastings) = match kind {
            0 => autoregressive(&self.fit, x, self.steps[0].size, rng),
            _ => (random_walk(&self.fit, x, self.steps[1].size, rng), 0.0),
        };
        Proposal { value, log_hastings, kind }
    }

    /// Takes note of a proposal from `x` and its acceptance probability.
    pub fn observe(&mut self, x: &[f64], proposal: &Proposal, acceptance: f64, warming: bool) {
        self.steps[proposal.kind].observe(acceptance, warming);
        if !warming {
            return;
        }
        let dimension = x.len() as f64;
        let (from, to) = (self.fit.whiten(x), self.fit.whiten(&proposal.value));
        let distance: f64 = from.iter().zip(&to).map(|(from, to)| (to - from).powi(2)).sum();
        self.travelled += acceptance * (distance / dimension).min(2.0);
        self.seen += 1;
        let gain = 3.0 / (f64::from(self.seen) + 10.0);
        self.absorb(x, gain * (1.0 - acceptance));
        self.absorb(&proposal.value, gain * acceptance);
        if self.seen.is_multiple_of(10) {
            let trust = self.trust();
            let scale = self.covariance.component_div(&self.first_covariance).trace() / dimension;
            let blend = &self.covariance * trust
                + &self.first_covariance * ((1.0 - trust) * scale.clamp(1e-3, 1e3));
            self.fit = Gaussian::new(&self.mean, inverse(blend));
        }
    }

    fn absorb(&mut self, x: &[f64], weight: f64) {
        if weight > 0.0 {
            let gap = nalgebra::DVector::from_iterator(
                x.len(),
                x.iter().zip(&self.mean).map(|(x, mean)| x - mean),
            );
            self.covariance.ger(weight * (1.0 - weight), &gap, &gap, 1.0 - weight);
            self.mean.iter_mut().zip(&gap).for_each(|(mean, gap)| *mean += weight * gap);
        }
    }
}
