//! A proposal that takes its centre and shape from warm-up.

use serde::{Deserialize, Serialize};

use super::RecentMean;
use super::proposal::{Step, autoregressive, correlated, kept_by, random_walk};
use crate::numeric::{Vector, dot};
use crate::posterior::gaussian::{Gaussian, Matrix, cholesky, inverse};
use crate::random::{Rng, uniform};

/// Where even independent proposals are often accepted, the rejected ones still leave the draws
/// correlated. Proposals with this correlation offset that.
const OVERSHOOT: f64 = -0.4;

/// A proposal that learns the mean and covariance of its target, starting from a guess.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adaptive {
    fit: Gaussian,
    /// The autoregressive step, and the random walk that covers for it when the fit is poor.
    steps: [Step; 2],
    first_covariance: Matrix,
    mean: Vector,
    covariance: Matrix,
    seen: u32,
    /// The squared whitened distance that the chain has moved, per dimension.
    travelled: f64,
    /// The mean curvature of the log target over this many points, where it has been measured.
    precision: Option<(Matrix, usize)>,
    /// How far the chain's own spread must differ from that before it is believed.
    scepticism: f64,
    /// Of the autoregressive steps in warm-up.
    acceptance: RecentMean,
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
            precision: None,
            scepticism: 0.0,
            acceptance: RecentMean::default(),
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

    /// The whitened axis along which only `coefficient` changes, and how far to damp steps along
    /// it: as far as leaves it a small part of that coefficient's own autocorrelation.
    fn damping(&self, coefficient: usize) -> (Vector, f64) {
        let mut moved = self.fit.mean.clone();
        moved[coefficient] += 1.0;
        let axis = self.fit.whiten(&moved);
        let precision = dot(&axis, &axis);
        let own_share = 1.0 / (precision * self.covariance[(coefficient, coefficient)]);
        let unit = axis.iter().map(|value| value / precision.sqrt()).collect();
        (unit, (13.0 * own_share).sqrt().clamp(0.6, 1.0))
    }

    /// `costly` is a coefficient whose change, with the others held, is the hardest to judge.
    pub fn propose(&self, x: &[f64], costly: Option<usize>, rng: &mut Rng) -> Proposal {
        let kind = usize::from(uniform(rng) < 0.5 - 0.45 * self.trust());
        let size = self.steps[kind].size;
        let (value, log_hastings) = match (kind, costly) {
            (0, None) => autoregressive(&self.fit, x, size, rng),
            (0, Some(coefficient)) => {
                let (axis, damping) = self.damping(coefficient);
                let kept = if self.acceptance.mean > 0.42 { OVERSHOOT } else { kept_by(size) };
                correlated(&self.fit, x, kept, (&axis, kept_by(damping * size)), rng)
            }
            _ => (random_walk(&self.fit, x, size, rng), 0.0),
        };
        Proposal { value, log_hastings, kind }
    }

    /// Takes note of a proposal from `x` and its acceptance probability.
    pub fn observe(&mut self, x: &[f64], proposal: &Proposal, acceptance: f64, warming: bool) {
        self.steps[proposal.kind].observe(acceptance, warming);
        if !warming {
            return;
        }
        if proposal.kind == 0 {
            self.acceptance.add(acceptance);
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
            self.fit = Gaussian::new(&self.mean, inverse(self.best_covariance()));
        }
    }

    fn best_covariance(&self) -> Matrix {
        let (trust, dimension) = (self.trust(), self.mean.len() as f64);
        let Some((precision, _)) = &self.precision else {
            let scale = self.covariance.component_div(&self.first_covariance).trace() / dimension;
            return &self.covariance * trust
                + &self.first_covariance * ((1.0 - trust) * scale.clamp(1e-3, 1e3));
        };
        // A Gaussian's covariance is the inverse of its curvature. The chain's own spread corrects
        // that in the directions where the two differ by more than chance would make them.
        let factor = cholesky(precision.clone()).lower_triangle();
        let mut relative = (factor.tr_mul(&self.covariance) * &factor).symmetric_eigen();
        let chance = self.scepticism * dimension / (1.0 + self.travelled);
        relative.eigenvalues.apply(|ratio| {
            let gap = ratio.max(1e-12).ln();
            *ratio = (gap * (1.0 - chance / (gap * gap)).max(0.0)).exp();
        });
        let half = factor.tr_solve_lower_triangular_unchecked(&relative.recompose());
        factor.tr_solve_lower_triangular_unchecked(&half.transpose())
    }

    /// The points at which `learn_precision` has measured.
    pub fn probes(&self) -> usize {
        self.precision.as_ref().map_or(0, |(_, probes)| *probes)
    }

    /// Takes note of the curvature of the log target at the chain's value. Early ones fade.
    /// A `walled` target may end abruptly, which its curvature does not show.
    pub fn learn_precision(&mut self, precision: Matrix, walled: bool) {
        self.scepticism = if walled { 6.0 } else { 40.0 };
        self.precision = Some(match self.precision.take() {
            None => (precision, 1),
            Some((mean, probes)) => {
                let gain = 2.0 / (probes as f64 + 2.0);
                (mean * (1.0 - gain) + precision * gain, probes + 1)
            }
        });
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
