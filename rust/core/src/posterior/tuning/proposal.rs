//! Proposals for vectors of coefficients, and the step sizes that warm-up gives them.

use serde::{Deserialize, Serialize};

use crate::numeric::{Vector, dot};
use crate::posterior::gaussian::{Gaussian, standard_normal};
use crate::posterior::priors::gamma;
use crate::random::{Rng, normal};

/// A step size that seeks an acceptance rate, by Robbins-Monro steps on its logarithm.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Step {
    pub size: f64,
    largest: f64,
    target: f64,
    adaptations: u32,
}

impl Step {
    pub fn new(size: f64, largest: f64, target: f64) -> Self {
        Self { size, largest, target, adaptations: 0 }
    }

    pub fn observe(&mut self, acceptance: f64, warming: bool) {
        if warming {
            self.adaptations = self.adaptations.saturating_add(1);
            let gain = 2.0 / (f64::from(self.adaptations) + 4.0).sqrt();
            self.size =
                (self.size * (gain * (acceptance - self.target)).exp()).clamp(1e-6, self.largest);
        }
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
    correlated(guess, x, kept_by(size), (&[], 0.0), rng)
}

/// The correlation with its start of an autoregressive step of `size`.
pub(super) fn kept_by(size: f64) -> f64 {
    (1.0 - size * size).sqrt()
}

/// An autoregressive step whose correlation with `x` is `kept`, but `kept_along` in the direction
/// of `axis`, a whitened unit vector.
pub(super) fn correlated(
    guess: &Gaussian,
    x: &[f64],
    kept: f64,
    (axis, kept_along): (&[f64], f64),
    rng: &mut Rng,
) -> (Vector, f64) {
    let freedom = 5.0 + x.len() as f64;
    let (white, power) = (guess.whiten(x), (freedom + x.len() as f64) / 2.0);
    let before = freedom + dot(&white, &white);
    let scale = (before / (2.0 * gamma(power, rng))).sqrt();
    let step = |kept: f64, old: f64, noise: f64| kept * old + kept_by(kept) * scale * noise;
    let noise = standard_normal(x.len(), rng);
    let mut moved: Vector =
        white.iter().zip(&noise).map(|(&old, &noise)| step(kept, old, noise)).collect();
    let excess = dot(axis, &moved) - step(kept_along, dot(axis, &white), dot(axis, &noise));
    moved.iter_mut().zip(axis).for_each(|(value, along)| *value -= excess * along);
    let log_hastings = power * ((freedom + dot(&moved, &moved)) / before).ln();
    (guess.colour(moved), log_hastings)
}
