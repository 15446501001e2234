//! Updates of each block's own coefficients, given their common Gaussian.

use super::acceptance;
use crate::numeric::Vector;
use crate::posterior::block::BlockState;
use crate::posterior::chain::Chain;
use crate::posterior::gaussian::{Gaussian, Quadratic};
use crate::posterior::tuning::{Observation, autoregressive, random_walk, size_class};
use crate::posterior::worker::{Context, Worker};
use crate::random::uniform;

/// Tries `theta` for `block`. `log_rest` holds the prior and Hastings ratios.
fn try_theta(block: &mut BlockState, theta: Vector, log_rest: f64, worker: &mut Worker<'_>) -> f64 {
    let problem = worker.context.problem;
    let law = block.data.law(problem, &theta);
    let probability = acceptance(
        log_rest + worker.log_likelihood_ratio(&block.data, block.law(problem), &law, false),
    );
    if uniform(&mut worker.rng) < probability {
        block.set_theta(theta, Some(law));
    }
    probability
}

impl Chain {
    /// The common law of the blocks' coefficients.
    pub(in crate::posterior) fn block_prior(&self) -> (Gaussian, Quadratic) {
        let (mu, precision) = (&self.state.mu, &self.state.precision);
        (Gaussian::new(mu, precision.clone()), Quadratic::centred(mu, precision.clone()))
    }

    pub(in crate::posterior) fn update_coefficients(&mut self, context: Context<'_>) {
        let problem = context.problem;
        if problem.is_pooled() || self.state.mu.is_empty() {
            return;
        }
        let (prior, prior_quadratic) = self.block_prior();
        let n_blocks = self.blocks.iter().filter(|block| block.is_informative()).count();
        self.for_each_block(context, |block, state, worker| {
            let size = block.size();
            let guess = prior_quadratic.clone().plus(block.data.quadratic(problem)).normalized();
            worker.account.work += 500.0;
            // Where the data say little, or only on which side of a line the coefficients lie, a
            // fresh draw from the prior does best.
            let vague = guess.log_peak() - prior.log_peak() < 3.0;
            if vague && uniform(&mut worker.rng) < 0.5 {
                try_theta(block, prior.draw(&mut worker.rng), 0.0, worker);
            }
            let step = state.tuning.block_steps[size_class(size)].size;
            // A block far larger than the rest sets the pace of the whole chain, and costs little of it.
            for _ in 0..(size * n_blocks / (2 * problem.nodes.len())).clamp(1, 5) {
                let (theta, log_hastings) =
                    autoregressive(&guess, block.theta(), (0.6 * step).min(1.0), &mut worker.rng);
                let log_rest =
                    prior.log_kernel(&theta) - prior.log_kernel(block.theta()) + log_hastings;
                try_theta(block, theta, log_rest, worker);

                // The walk covers for a poor guess, which is rarer where the likelihood is known.
                if problem.knows_normalizer(size) && uniform(&mut worker.rng) < 0.5 {
                    continue;
                }
                let theta = random_walk(&guess, block.theta(), step, &mut worker.rng);
                let log_rest = prior.log_kernel(&theta) - prior.log_kernel(block.theta());
                let acceptance = try_theta(block, theta, log_rest, worker);
                worker.account.observations.push(Observation::BlockStep { size, acceptance });
            }
        });
    }
}
