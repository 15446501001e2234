//! Updates of the mean and precision of the blocks' coefficients.
//!
//! Gibbs steps mix well where the blocks' data pin their coefficients down. Where they do not,
//! the shifts and `carry` do, since they take the coefficients along.

use super::acceptance;
use crate::numeric::Vector;
use crate::posterior::block::BlockState;
use crate::posterior::chain::Chain;
use crate::posterior::gaussian::{Matrix, Quadratic};
use crate::posterior::priors::{PrecisionPrior, VectorPrior};
use crate::posterior::tuning::random_walk;
use crate::posterior::worker::Context;
use crate::random::{below, uniform};

impl Chain {
    pub(in crate::posterior) fn update_hierarchy(&mut self, context: Context<'_>) {
        let (problem, dimension) = (context.problem, self.state.mu.len());
        let priors = &problem.model.priors;
        let Some(precision) = priors.precision.as_ref().filter(|_| dimension > 0) else {
            if !priors.mean.is_fixed() {
                if context.warming && problem.has_fixed_pooled_blocks() {
                    self.probe(context);
                }
                self.shift_by_learning(context);
            }
            return self.draw_uninformed(context);
        };
        // Each joint move needs a draw for every block without a known normalizer. Where those
        // hold most of the nodes, an iteration takes one move in three.
        let unknown = self.sizes().into_iter().filter(|&size| !problem.knows_normalizer(size));
        let turn = (3 * unknown.sum::<usize>() > problem.nodes.len())
            .then(|| below(&mut self.state.rng, 3));
        // Among many blocks some would always resist a plain shift.
        let shifts = !priors.mean.is_fixed() && self.informative_thetas().count() <= 20;
        for kind in turn.map_or(0..3, |turn| turn..turn + 1) {
            match kind {
                0 if shifts => self.shift_by_learning(context),
                1 if shifts => self.shift_by_information(context),
                _ => self.carry(context),
            }
        }
        self.draw_mean(&priors.mean);
        self.draw_precision(precision);
        self.draw_uninformed(context);
    }

    /// Tries new coefficients for every informative block at once; `moved` gives them, and what
    /// they add to `log_rest`. Returns the acceptance probability and whether it was accepted.
    pub(super) fn try_all(
        &mut self,
        context: Context<'_>,
        log_rest: f64,
        moved: impl Fn(&BlockState) -> (Vector, f64) + Sync,
    ) -> (f64, bool) {
        if log_rest == f64::NEG_INFINITY {
            return (0.0, false);
        }
        let problem = context.problem;
        let trials = self.for_each_block(context, |block, _, worker| {
            let (theta, log_rest) = moved(block);
            if theta == *block.theta() {
                return (log_rest, theta, block.law(problem).clone());
            }
            let law = block.data.law(problem, &theta);
            (
                log_rest
                    + worker.log_likelihood_ratio(
                        &block.data,
                        block.law(problem),
                        &law,
                        problem.is_pooled(),
                    ),
                theta,
                law,
            )
        });
        let probability = acceptance(log_rest + trials.iter().map(|trial| trial.0).sum::<f64>());
        let accepted = uniform(&mut self.state.rng) < probability;
        if accepted {
            let informative = self.blocks.iter_mut().filter(|block| block.is_informative());
            informative
                .zip(trials)
                .for_each(|(block, (_, theta, law))| block.set_theta(theta, Some(law)));
        }
        (probability, accepted)
    }

    /// Tries to move the mean to `mu` and all coefficients with it.
    fn shift(&mut self, context: Context<'_>, mu: &Vector, log_hastings: f64) -> f64 {
        let (problem, old) = (context.problem, self.state.mu.clone());
        let prior = &problem.model.priors.mean;
        let negative_decay =
            problem.is_pooled() && problem.within().decays().any(|(decay, _)| mu[decay] < 0.0);
        let log_prior = if negative_decay {
            f64::NEG_INFINITY
        } else {
            prior.log_kernel(mu) - prior.log_kernel(&old)
        };
        let moved = |theta: &[f64]| {
            theta
                .iter()
                .zip(old.iter().zip(mu))
                .map(|(theta, (old, new))| (theta - old) + new)
                .collect()
        };
        let (probability, accepted) =
            self.try_all(context, log_prior + log_hastings, |block| (moved(block.theta()), 0.0));
        if accepted {
            self.state.mu.clone_from(mu);
        }
        probability
    }

    /// A shift in the shape of the mean's own posterior. Under complete pooling it is the only
    /// update of the coefficients.
    pub(in crate::posterior) fn shift_by_learning(&mut self, context: Context<'_>) {
        let old = self.state.mu.clone();
        // The density of an auxiliary graph mixes slowest, and so adds most of the noise. Warm-up
        // still has to explore it.
        let damped = context.problem.is_pooled() && !context.warming;
        let costly = context.problem.within().edges_parameter().filter(|_| damped);
        let proposal = self.state.tuning.mean.propose(&old, costly, &mut self.state.rng);
        let probability = self.shift(context, &proposal.value, proposal.log_hastings);
        self.state.tuning.mean.observe(&old, &proposal, probability, context.warming);
    }

    /// A shift in the shape of what the current blocks' data allow.
    pub(in crate::posterior) fn shift_by_information(&mut self, context: Context<'_>) {
        let problem = context.problem;
        let informative = self.blocks.iter().filter(|block| block.is_informative());
        let shape = informative.fold(problem.model.priors.mean.quadratic(), |sum, block| {
            sum.plus(block.data.quadratic(problem))
        });
        let mu = random_walk(
            &shape.normalized(),
            &self.state.mu,
            self.state.tuning.shift.size,
            &mut self.state.rng,
        );
        let probability = self.shift(context, &mu, 0.0);
        self.state.tuning.shift.observe(probability, context.warming);
    }

    fn informative_thetas(&self) -> impl Iterator<Item = &Vector> {
        self.blocks.iter().filter(|block| block.is_informative()).map(|block| block.theta())
    }

    pub(in crate::posterior) fn draw_mean(&mut self, prior: &VectorPrior) {
        let (count, mut average) =
            (self.informative_thetas().count() as f64, Vector::from_elem(0.0, self.state.mu.len()));
        for theta in self.informative_thetas() {
            average.iter_mut().zip(theta).for_each(|(average, value)| *average += value / count);
        }
        let likelihood = Quadratic::centred(&average, &self.state.precision * count);
        let state = &mut self.state;
        match prior {
            VectorPrior::Normal(_, prior) => {
                state.mu = likelihood.plus(prior).normalized().draw(&mut state.rng)
            }
            VectorPrior::Uniform { .. } if count > 0.0 => {
                let mu = likelihood.normalized().draw(&mut state.rng);
                if prior.log_kernel(&mu) == 0.0 {
                    state.mu = mu;
                }
            }
            _ => {}
        }
    }

    pub(in crate::posterior) fn draw_precision(&mut self, prior: &PrecisionPrior) {
        let mu = &self.state.mu;
        let products = |i: usize, j: usize| {
            self.informative_thetas().map(|theta| (theta[i] - mu[i]) * (theta[j] - mu[j])).sum()
        };
        let (count, scatter) =
            (self.informative_thetas().count(), Matrix::from_fn(mu.len(), mu.len(), products));
        self.state.precision = prior.draw(count, scatter, &mut self.state.rng);
    }

    /// The moves above integrate out the blocks without data, which now draw from their prior.
    pub(in crate::posterior) fn draw_uninformed(&mut self, context: Context<'_>) {
        if self.blocks.iter().all(|block| block.is_informative()) {
            return;
        }
        let prior = (!context.problem.is_pooled()).then(|| self.block_prior().0);
        for block in self.blocks.iter_mut().filter(|block| !block.is_informative()) {
            let theta = prior
                .as_ref()
                .map_or_else(|| self.state.mu.clone(), |prior| prior.draw(&mut self.state.rng));
            block.set_theta(theta, None);
        }
    }
}
