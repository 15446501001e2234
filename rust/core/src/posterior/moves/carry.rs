//! The move of the mean and the spreads that carries each block's coefficients along as far as its
//! data let them go.
//!
//! A block's coefficients keep their standardized place in a normal approximation to their
//! posterior given the hierarchy (Papaspiliopoulos, Roberts and Sköld 2007). Were that exact, the
//! move would act as if they were integrated out.

use crate::numeric::Vector;
use crate::posterior::block::BlockState;
use crate::posterior::chain::Chain;
use crate::posterior::gaussian::{Gaussian, Matrix, Quadratic};
use crate::posterior::priors::Priors;
use crate::posterior::sites::Sites;
use crate::posterior::state::State;
use crate::posterior::worker::Context;

/// The variance of the sites' reference law, over the typical one of the blocks' coefficients.
const WIDENING: f64 = 2.0;

/// The free parts of the hierarchy: the mean, and then the log of each term's spread.
fn coordinates(priors: &Priors, state: &State) -> Vector {
    let means = state.mu.iter().copied().filter(|_| !priors.mean.is_fixed());
    let spreads = (0..state.mu.len()).map(|term| -0.5 * state.precision[(term, term)].ln());
    means.chain(spreads.filter(|_| priors.free_precision().is_some())).collect()
}

/// The mean and precision at other `coordinates`, and the log ratio of their prior to the state's.
fn hierarchy_at(priors: &Priors, state: &State, coordinates: &[f64]) -> (Vector, Matrix, f64) {
    let (mean, spreads) =
        coordinates.split_at(if priors.mean.is_fixed() { 0 } else { state.mu.len() });
    let mu = if mean.is_empty() { state.mu.clone() } else { mean.into() };
    let mut log_prior = priors.mean.log_kernel(&mu) - priors.mean.log_kernel(&state.mu);
    let mut precision = state.precision.clone();
    if let Some(prior) = priors.free_precision() {
        for (term, spread) in spreads.iter().enumerate() {
            let factor = spread.exp() * precision[(term, term)].sqrt();
            log_prior += prior.stretch(&mut precision, term, factor);
        }
    }
    (mu, precision, log_prior)
}

/// Whether a block's data put it three standard deviations from the `reference`. Such a block lies
/// against a change of phase that the pseudo-likelihood does not see, so it is best left in place.
fn is_outlying(site: &Quadratic, reference: &Gaussian) -> bool {
    let prior = Quadratic::centred(&reference.mean, reference.precision());
    reference.log_kernel(&prior.plus(site).normalized().mean) < -4.5
}

impl Chain {
    pub(in crate::posterior) fn carry(&mut self, context: Context<'_>) {
        let (problem, priors) = (context.problem, &context.problem.model.priors);
        let old = coordinates(priors, &self.state);
        if old.is_empty() {
            return;
        }
        let proposal = self.state.tuning.hierarchy.propose(&old, None, &mut self.state.rng);
        let (mu, precision, log_prior) = hierarchy_at(priors, &self.state, &proposal.value);
        let new =
            (Gaussian::new(&mu, precision.clone()), Quadratic::centred(&mu, precision.clone()));
        let laws = [self.block_prior(), new];
        let reference = self.state.tuning.reference.clone();
        let moved = |block: &BlockState| {
            let site = block.data.quadratic(problem);
            if !problem.knows_normalizer(block.size())
                && reference.as_ref().is_some_and(|reference| is_outlying(site, reference))
            {
                let [old, new] = [0, 1].map(|at| laws[at].0.log_density(block.theta()));
                return (block.theta().clone(), new - old);
            }
            let [from, to] = laws.each_ref().map(|law| law.1.clone().plus(site).normalized());
            let theta = to.colour(from.whiten(block.theta()));
            let log_jacobian = from.log_peak() - to.log_peak();
            let log_ratio =
                laws[1].0.log_density(&theta) - laws[0].0.log_density(block.theta()) + log_jacobian;
            (theta, log_ratio)
        };
        let (probability, accepted) =
            self.try_all(context, log_prior + proposal.log_hastings, moved);
        if accepted {
            (self.state.mu, self.state.precision) = (mu, precision);
        }
        self.state.tuning.hierarchy.observe(&old, &proposal, probability, context.warming);
    }

    /// Matches the sites afresh, around the hierarchy that warm-up has seen of late.
    pub(in crate::posterior) fn renew_sites(&mut self, context: Context<'_>) {
        let (problem, state) = (context.problem, &mut self.state);
        if problem.is_pooled() || !problem.table().covers(2) || state.mu.is_empty() {
            return;
        }
        let (mu, precision, _) =
            hierarchy_at(&problem.model.priors, state, state.tuning.hierarchy.centre());
        state.tuning.reference = Some(Gaussian::new(&mu, precision / WIDENING));
        self.sites = state.tuning.reference.clone().map(Sites::new);
        self.subgraphs.clear();
        for label in 0..self.blocks.len() {
            let data = self.subgraph(problem, self.blocks[label].data.members.clone());
            self.blocks[label].set_data(data);
        }
    }
}
