//! The posterior under Gaussian priors, by slice sampling. Each class is one node.
//!
//! A node's effect bears only on its own row, so a sweep over all of them costs no more than a few
//! evaluations of the likelihood. Moves along given lines carry what single effects cannot.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::dyads::{Dyads, Row, parts, reduce};
use super::moments::log_normalizer;
use super::slice::{WIDEST, slice_move};
use crate::error::Result;
use crate::numeric::{dot, mean};
use crate::random::{Rng, normal};

#[derive(Clone, Copy)]
pub struct Gaussian {
    pub mean: f64,
    pub sd: f64,
}

impl Gaussian {
    fn log_density(self, x: f64) -> f64 {
        -0.5 * ((x - self.mean) / self.sd).powi(2)
    }
}

pub struct Posterior {
    pub directed: bool,
    /// The sufficient statistics, shaped like the parameters.
    pub observed: Vec<f64>,
    /// With a density, each set of effects has its prior given that it sums to zero.
    pub density: Option<Gaussian>,
    pub reciprocity: Option<Gaussian>,
    /// Of the sender and the receiver effects. The beta model has only the first, and no density.
    pub effects: [Option<Gaussian>; 2],
    /// A point of high density, about which the chains start.
    pub centre: Vec<f64>,
    pub lines: Vec<Vec<f64>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub theta: Vec<f64>,
    /// The slice's width for each effect, and then for each line.
    widths: Vec<f64>,
    rng: Rng,
}

impl Posterior {
    fn n_nodes(&self) -> usize {
        self.observed.len() / 2
    }

    /// Roughly the nanoseconds that an iteration takes.
    pub fn update_work(&self) -> f64 {
        let (n, sets) = (self.n_nodes() as f64, self.effects.iter().flatten().count());
        n * (250.0 + 1.5 * n) * (sets + 2 * self.lines.len()) as f64
    }

    pub fn fits(&self, state: &State) -> bool {
        let effects = 2 * self.n_nodes();
        state.theta.len() == effects + 1 && state.widths.len() == effects + self.lines.len()
    }

    pub fn first_state(&self, mut rng: Rng) -> State {
        let (n, mut theta) = (self.n_nodes(), self.centre.clone());
        for side in (0..2).filter(|&side| self.effects[side].is_some()) {
            theta[side * n..][..n].iter_mut().for_each(|effect| *effect += 0.5 * normal(&mut rng));
        }
        if !self.directed {
            theta.copy_within(..n, n);
        }
        for line in &self.lines {
            let distance = 0.5 * normal(&mut rng);
            theta.iter_mut().zip(line).for_each(|(value, slope)| *value += distance * slope);
        }
        State { theta, widths: vec![1.0; 2 * n + self.lines.len()], rng }
    }

    /// Updates every parameter once. While `adapting`, the widths follow the sizes of the moves.
    pub fn update(&self, state: &mut State, adapting: bool) -> Result<()> {
        let State { theta, widths, rng } = state;
        let mut step = |index: usize, log_ratio: &mut dyn FnMut(f64) -> f64| {
            let change = slice_move(rng, widths[index], log_ratio);
            if adapting {
                widths[index] = (0.9 * widths[index] + 0.4 * change.abs()).clamp(1e-9, WIDEST);
            }
            change
        };
        let n = self.n_nodes();
        let mut dyads = Dyads::new(theta.clone(), vec![0.0; theta.len()])?;
        let (mut row, mut factors) = (Row::new(n), vec![0.0; n]);
        let mut means = [mean(&theta[..n]), mean(&theta[n..2 * n])];
        for (i, side) in (0..n).flat_map(|i| [(i, 0), (i, 1)]) {
            let Some(prior) = self.effects[side] else { continue };
            let index = side * n + i;
            let (effect, share) = (dyads.theta()[index], 1.0 / n as f64);
            let log_prior = |change: f64| match self.density {
                None => prior.log_density(effect + change),
                Some(density) => {
                    let squares = change * (2.0 * (effect - means[side]) + change * (1.0 - share));
                    density.log_density(means[0] + means[1] + change * share)
                        - 0.5 * squares / prior.sd.powi(2)
                }
            };
            dyads.fill(i, n, &mut row);
            let [absent, present] = arc_probabilities(&mut row, i, side);
            let before = log_prior(0.0);
            let change = step(index, &mut |change| {
                let growth = log_growth(absent, present, change.exp(), &mut factors);
                change * self.observed[index] - growth + log_prior(change) - before
            });
            dyads.shift(index, change);
            means[side] += change * share;
            if !self.directed {
                dyads.shift(n + i, change);
            }
        }
        for (number, line) in self.lines.iter().enumerate() {
            let before = self.log_density(&dyads, &mut row);
            let distance = step(2 * n + number, &mut |distance| {
                self.log_density(&dyads.moved(line, distance), &mut row) - before
            });
            dyads = dyads.moved(line, distance);
        }
        theta.copy_from_slice(dyads.theta());
        // Only the sum of the two means matters; left alone, their difference would wander.
        let excess = (mean(&theta[..n]) - mean(&theta[n..2 * n])) / 2.0;
        theta[..n].iter_mut().for_each(|effect| *effect -= excess);
        theta[n..2 * n].iter_mut().for_each(|effect| *effect += excess);
        Ok(())
    }

    fn log_density(&self, dyads: &Dyads, row: &mut Row) -> f64 {
        let mut log_nulls = 0.0;
        for i in 1..self.n_nodes() {
            dyads.fill(i, i, row);
            log_nulls += log_product(&row.0[0][..i]);
        }
        if !log_nulls.is_finite() {
            log_nulls = -log_normalizer(dyads, &vec![1.0; self.n_nodes()]);
        }
        let arcs = dot(dyads.theta(), &self.observed) + log_nulls;
        self.log_prior(dyads.theta()) + if self.directed { arcs } else { arcs / 2.0 }
    }

    fn log_prior(&self, theta: &[f64]) -> f64 {
        let (sender, receiver, reciprocity) = parts(theta);
        let at = |prior: Option<Gaussian>, x: f64| prior.map_or(0.0, |prior| prior.log_density(x));
        let mut total =
            at(self.density, mean(sender) + mean(receiver)) + at(self.reciprocity, reciprocity);
        for (effects, prior) in [sender, receiver].into_iter().zip(self.effects) {
            let Some(prior) = prior else { continue };
            let shift = self.density.map_or(0.0, |_| prior.mean - mean(effects));
            total += effects.iter().map(|effect| prior.log_density(effect + shift)).sum::<f64>();
        }
        total
    }
}

/// Turns node `i`'s row into the probabilities that each of its arcs, out or in, is absent and
/// present.
fn arc_probabilities(row: &mut Row, i: usize, side: usize) -> [&[f64]; 2] {
    let [null, out, back, both] = &mut row.0;
    let (this, other) = if side == 0 { (out, back) } else { (back, out) };
    null.iter_mut().zip(other).for_each(|(sum, part)| *sum += *part);
    both.iter_mut().zip(this).for_each(|(sum, part)| *sum += *part);
    (null[i], both[i]) = (1.0, 0.0);
    [null, both]
}

/// The change in the log normalizer when the odds of these arcs are multiplied by `odds`.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn log_growth(absent: &[f64], present: &[f64], odds: f64, factors: &mut [f64]) -> f64 {
    for ((factor, absent), present) in factors.iter_mut().zip(absent).zip(present) {
        *factor = absent + present * odds;
    }
    log_product(factors)
}

/// One logarithm serves as many factors as their product allows. All lie on one side of 1.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn log_product(factors: &[f64]) -> f64 {
    let product = reduce(factors, 1.0, |x, y| x * y);
    if product.is_normal() || factors.len() == 1 {
        return product.ln();
    }
    factors.chunks(factors.len().div_ceil(8)).map(log_product).sum()
}
