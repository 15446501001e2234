//! The update of the between-block coefficients, whose likelihood is known.

use super::acceptance;
use crate::graph::Adjacency;
use crate::numeric::dot;
use crate::posterior::between::BetweenLaw;
use crate::posterior::chain::Chain;
use crate::posterior::worker::Context;
use crate::random::{accept, uniform};

impl Chain {
    pub(in crate::posterior) fn update_between(&mut self, context: Context<'_>) {
        let problem = context.problem;
        let prior = &problem.model.priors.between;
        let (Some(terms), Some(law), false) =
            (&problem.model.between, &mut self.between, prior.is_fixed())
        else {
            return;
        };
        let state = &mut self.state;
        let recounted;
        let total = if problem.missing.is_empty() {
            &problem.between_sufficient
        } else {
            state.work += 20.0 * self.network.n_ties() as f64;
            recounted = terms.sufficient(&self.network, &problem.nodes);
            &recounted
        };
        let log_density = |theta: &[f64], law: &BetweenLaw| {
            let blocks = self.blocks.iter().filter(|block| block.is_informative());
            let inside: f64 = blocks.map(|block| law.log_likelihood(terms, &block.data)).sum();
            let all = dot(&law.energy.natural, total)
                - law.log_normalizer(terms, &problem.between_composition);
            prior.log_kernel(theta) + all - inside
        };
        let classes = problem.between_composition.n_classes() as f64;
        let work = 300.0 + 30.0 * classes * classes;
        let mut current = log_density(&state.between, law);
        // Where one block holds nearly all nodes the coefficients roam their prior, and the tuned
        // steps would take long to bring them back to where a split can succeed.
        let unbound = |size: usize| 5 * size >= 4 * problem.nodes.len();
        if self.blocks.iter().any(|block| unbound(block.size())) {
            let wide = prior.quadratic().normalized();
            let theta = wide.draw(&mut state.rng);
            let new_law = BetweenLaw::new(terms, &theta);
            let proposed = log_density(&theta, &new_law);
            let log_hastings = wide.log_kernel(&state.between) - wide.log_kernel(&theta);
            if accept(&mut state.rng, proposed - current + log_hastings) {
                (state.between, *law, current) = (theta, new_law, proposed);
            }
            state.work += work;
        }
        for _ in 0..2 {
            let proposal = state.tuning.between.propose(&state.between, None, &mut state.rng);
            let new_law = BetweenLaw::new(terms, &proposal.value);
            let proposed = log_density(&proposal.value, &new_law);
            let probability = acceptance(proposed - current + proposal.log_hastings);
            state.tuning.between.observe(&state.between, &proposal, probability, context.warming);
            if uniform(&mut state.rng) < probability {
                (state.between, *law, current) = (proposal.value, new_law, proposed);
            }
            state.work += work;
        }
    }
}
