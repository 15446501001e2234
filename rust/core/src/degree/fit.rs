//! The maximum of the likelihood, by Newton's method with conjugate gradients.

use std::sync::atomic::{AtomicBool, Ordering};

use super::dyads::Dyads;
use super::moments::{Information, Moments, log_normalizer, moments, totals};
use crate::error::{Error, Result, require};
use crate::numeric::dot;

const MAX_NEWTON_STEPS: usize = 500;
const MAX_GRADIENT_STEPS: usize = 2000;
/// The moment equations hold to this share of each statistic, which is near rounding error.
const TOLERANCE: f64 = 1e-13;
/// A step this short ends the search where rounding keeps the equations from holding better.
const NEGLIGIBLE_STEP: f64 = 1e-11;

/// A log-likelihood, less `ridge / 2` times the sum of each node's squared effects and the squared
/// reciprocity.
pub struct Likelihood<'a> {
    pub sizes: &'a [f64],
    /// The sufficient statistics, shaped like the parameters.
    pub observed: &'a [f64],
    /// Whether the sender effects, the receiver effects and the reciprocity may move.
    pub free: [bool; 3],
    pub ridge: f64,
}

fn add_scaled(target: &mut [f64], scale: f64, vector: &[f64]) {
    target.iter_mut().zip(vector).for_each(|(x, v)| *x += scale * v);
}

fn longest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |most, x| x.abs().max(most))
}

impl Likelihood<'_> {
    /// The maximum, and the log-likelihood there without its penalty. The levels of `start` must
    /// describe the face that holds the data in its interior, so that the maximum is attained.
    pub fn maximize(&self, start: Dyads, stop: &AtomicBool) -> Result<(Dyads, f64)> {
        let matched = start.classes() == self.sizes.len();
        require(matched && self.observed.len() == start.theta().len(), "lengths must agree")?;
        let (mut value, mut dyads) = (self.penalized(&start), start);
        for _ in 0..MAX_NEWTON_STEPS {
            let moments = moments(&dyads, self.sizes);
            let blocks = self.diagonal_blocks(&moments);
            let gradient = self.gradient(&dyads, &moments, &blocks);
            let shares = gradient.iter().zip(self.observed).enumerate();
            let error = shares.map(|(k, (g, total))| g.abs() / (total + self.size(k)));
            let error = error.fold(0.0, f64::max);
            let step = if error < TOLERANCE {
                vec![]
            } else {
                self.newton_step(&dyads, &blocks, gradient, error, stop)?
            };
            if longest(&step) < NEGLIGIBLE_STEP * (1.0 + longest(dyads.theta())) {
                let loglik = value + self.penalty(&dyads);
                return Ok((dyads, loglik));
            }
            (dyads, value) = self.advance(&dyads, value, &step);
        }
        Err(Error::Intractable("The moment equations could not be solved to precision.".into()))
    }

    fn size(&self, index: usize) -> f64 {
        let count = self.sizes.len();
        if index < 2 * count { self.sizes[index % count] } else { 1.0 }
    }

    fn shrinkage(&self, vector: &[f64]) -> Vec<f64> {
        vector.iter().enumerate().map(|(k, x)| self.ridge * self.size(k) * x).collect()
    }

    fn penalty(&self, dyads: &Dyads) -> f64 {
        dot(&self.shrinkage(dyads.theta()), dyads.theta()) / 2.0
    }

    fn penalized(&self, dyads: &Dyads) -> f64 {
        dot(dyads.theta(), self.observed) - log_normalizer(dyads, self.sizes) - self.penalty(dyads)
    }

    fn gradient(&self, dyads: &Dyads, moments: &[Moments], blocks: &Blocks) -> Vec<f64> {
        let mut gradient = self.observed.to_vec();
        add_scaled(&mut gradient, -1.0, &totals(self.sizes, moments.iter().map(|node| node.mean)));
        add_scaled(&mut gradient, -1.0, &self.shrinkage(dyads.theta()));
        let kept = gradient.iter().zip(&blocks.scales);
        kept.map(|(&slope, &scale)| if scale > 0.0 { slope } else { 0.0 }).collect()
    }

    fn diagonal_blocks(&self, moments: &[Moments]) -> Blocks {
        let count = self.sizes.len();
        let variances = totals(self.sizes, moments.iter().map(|node| node.variance));
        let scale = |(k, variance): (usize, &f64)| {
            let curvature = variance + self.ridge * self.size(k);
            if self.free[k / count] && curvature > 0.0 { curvature.sqrt().recip() } else { 0.0 }
        };
        let scales: Vec<f64> = variances.iter().enumerate().map(scale).collect();
        let correlation = |(a, node): (usize, &Moments)| {
            (self.sizes[a] * node.covariance[0] * scales[a] * scales[count + a]).clamp(-0.98, 0.98)
        };
        Blocks { correlations: moments.iter().enumerate().map(correlation).collect(), scales }
    }

    /// Solves the Newton equations, the more exactly the smaller the `error` of the moments.
    fn newton_step(
        &self,
        dyads: &Dyads,
        blocks: &Blocks,
        mut residual: Vec<f64>,
        error: f64,
        stop: &AtomicBool,
    ) -> Result<Vec<f64>> {
        let information = Information::new(dyads, self.sizes);
        let mut step = vec![0.0; residual.len()];
        let mut direction = blocks.solve(&residual);
        let mut size = dot(&residual, &direction);
        // Asking for less than the rounding error would send the step along a flat direction.
        let goal = size * error.min(0.03).max(0.1 * TOLERANCE / error).max(1e-5).powi(2);
        for _ in 0..MAX_GRADIENT_STEPS {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let mut product = information.times(&direction);
            add_scaled(&mut product, 1.0, &self.shrinkage(&direction));
            let curvature = dot(&direction, &product);
            if curvature <= 1e-12 * blocks.squared_length(&direction) {
                break;
            }
            add_scaled(&mut step, size / curvature, &direction);
            add_scaled(&mut residual, -size / curvature, &product);
            let mut next = blocks.solve(&residual);
            let remaining = dot(&residual, &next);
            if remaining <= goal {
                break;
            }
            add_scaled(&mut next, remaining / size, &direction);
            (direction, size) = (next, remaining);
        }
        Ok(step)
    }

    /// Takes as much of `step` as does not lower the objective beyond its rounding error.
    fn advance(&self, dyads: &Dyads, value: f64, step: &[f64]) -> (Dyads, f64) {
        let magnitude = dyads.theta().iter().zip(self.observed).map(|(x, t)| (x * t).abs());
        let rounding = 1e-13 * (1.0 + value.abs() + magnitude.sum::<f64>());
        let mut share = ((3.0 + 0.2 * longest(dyads.theta())) / longest(step)).min(1.0);
        loop {
            let moved = dyads.moved(step, share);
            let reached = self.penalized(&moved);
            if reached >= value - rounding || share < 1e-10 {
                return (moved, reached);
            }
            share /= 2.0;
        }
    }
}

/// The preconditioner: the information about each class's two effects, with all else held.
struct Blocks {
    /// One over the root of the diagonal; zero for a parameter that is held or has no effect.
    scales: Vec<f64>,
    correlations: Vec<f64>,
}

impl Blocks {
    fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let count = self.correlations.len();
        let mut solved: Vec<f64> = vector.iter().zip(&self.scales).map(|(x, s)| x * s).collect();
        for (a, r) in self.correlations.iter().enumerate() {
            let (x, y) = (solved[a], solved[count + a]);
            solved[a] = (x - r * y) / (1.0 - r * r);
            solved[count + a] = (y - r * x) / (1.0 - r * r);
        }
        solved.iter().zip(&self.scales).map(|(x, s)| x * s).collect()
    }

    fn squared_length(&self, vector: &[f64]) -> f64 {
        let moving = vector.iter().zip(&self.scales).filter(|(_, scale)| **scale > 0.0);
        moving.map(|(x, scale)| (x / scale).powi(2)).sum()
    }
}
