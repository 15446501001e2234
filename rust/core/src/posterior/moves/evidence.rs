//! The marginal likelihood of a set of nodes as a block, for moves that replace whole blocks.
//!
//! A block that a move would remove gives an estimate that holds its current coefficients, and a
//! block that it would make gives a fresh one. The reverse move swaps the two roles, so accepting
//! on their ratio is exact (Andrieu, Doucet and Holenstein 2010).

use std::sync::Arc;

use smallvec::SmallVec;

use crate::numeric::{Vector, exponentiate, log_sum_exp};
use crate::posterior::block::{BlockState, Law, Subgraph};
use crate::posterior::gaussian::{Gaussian, Quadratic};
use crate::posterior::worker::Worker;
use crate::random::{categorical, uniform};
use crate::simulate::{Block, Sampler};

/// How many vectors of coefficients are tried where the likelihood is known.
const TRIES: usize = 2;
/// The share of them that come from the prior, in case the pseudo-likelihood misleads.
const FROM_PRIOR: f64 = 0.3;

pub enum BlockPrior {
    /// Complete pooling.
    Fixed(Vector),
    Normal(Gaussian, Quadratic),
}

pub struct Evidence {
    pub block: BlockState,
    /// The log estimate, which lacks the normalizer if that is not known.
    pub log_estimate: f64,
}

impl Evidence {
    /// Of the block on `data`, whose coefficients are `current` or else drawn here.
    pub fn new(
        data: Arc<Subgraph>,
        current: Option<&Vector>,
        prior: &BlockPrior,
        worker: &mut Worker<'_>,
    ) -> Self {
        let problem = worker.context.problem;
        let assumed = |law: &Law| {
            law.log_normalizer
                .or_else(|| problem.table().rough_log_normalizer(data.size(), &law.energy))
                .unwrap_or(0.0)
        };
        let evaluate = |theta: &Vector, worker: &mut Worker<'_>| -> (f64, Law) {
            worker.account.work += data.law_work(problem) + 100.0;
            let law = data.law(problem, theta);
            (data.log_weight(&law) - assumed(&law), law)
        };
        let (theta, log_estimate, law) = match prior {
            BlockPrior::Normal(prior, _) if data.size() < 2 => {
                (prior.draw(&mut worker.rng), 0.0, None)
            }
            BlockPrior::Fixed(theta) => {
                let (value, law) = evaluate(theta, worker);
                (theta.clone(), value, Some(law))
            }
            BlockPrior::Normal(prior, quadratic) => {
                let guess = quadratic.clone().plus(data.quadratic(problem)).normalized();
                worker.account.work += 500.0 + 10.0 * (data.size() * data.size()) as f64;
                let taller = guess.log_peak() - prior.log_peak();
                let attempt = |index: usize| {
                    let theta = current.filter(|_| index == 0).cloned().unwrap_or_else(|| {
                        if uniform(&mut worker.rng) < FROM_PRIOR { prior } else { &guess }
                            .draw(&mut worker.rng)
                    });
                    let guessed = (taller + guess.log_kernel(&theta) - prior.log_kernel(&theta))
                        .min(700.0)
                        .exp();
                    let (value, law) = evaluate(&theta, worker);
                    (theta, value - (FROM_PRIOR + (1.0 - FROM_PRIOR) * guessed).ln(), law)
                };
                let count = if problem.knows_normalizer(data.size()) { TRIES } else { 1 };
                let mut tries: SmallVec<[(Vector, f64, Law); TRIES]> =
                    (0..count).map(attempt).collect();
                let mut weights: Vector = tries.iter().map(|attempt| attempt.1).collect();
                let log_mean = log_sum_exp(weights.iter().copied()) - (count as f64).ln();
                exponentiate(&mut weights);
                let chosen =
                    if current.is_some() { 0 } else { categorical(&mut worker.rng, &weights) };
                let (theta, _, law) = tries.swap_remove(chosen);
                (theta, log_mean, Some(law))
            }
        };
        let unknown = law.iter().filter(|law| law.log_normalizer.is_none());
        let log_estimate = log_estimate + unknown.map(assumed).sum::<f64>();
        let mut block = BlockState::new(data, Vector::new());
        block.set_theta(theta, law);
        Self { block, log_estimate }
    }

    /// The sampler that must estimate the normalizer, unless that is known.
    pub fn sampler<'a>(&'a self, worker: &Worker<'a>) -> Option<Sampler<'a>> {
        let (problem, data) = (worker.context.problem, &self.block.data);
        let law = Some(&self.block).filter(|block| block.is_informative())?.law(problem);
        let block = Block { terms: problem.within(), energy: &law.energy, nodes: &data.members };
        law.log_normalizer.is_none().then(|| worker.sampler(block, &data.graph))
    }

    /// The estimate of the log normalizer. `None` rejects the move.
    pub fn log_normalizer(
        &self,
        sampler: &mut Sampler<'_>,
        is_new: bool,
        worker: &mut Worker<'_>,
    ) -> Option<f64> {
        let (data, path) = (&self.block.data, worker.lengths.descent(self.block.size()));
        if !is_new {
            return Some(sampler.log_normalizer(path, &mut worker.rng));
        }
        let mut graph = worker.draw(sampler, data.graph.clone())?;
        Some(sampler.log_normalizer_from(&mut graph, path, &mut worker.rng))
    }
}
