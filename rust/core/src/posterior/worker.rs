//! Auxiliary draws, which cancel unknown normalizers (Murray, Ghahramani and MacKay 2006).

use std::sync::atomic::{AtomicBool, Ordering};

use super::block::{Law, Subgraph};
use super::problem::Problem;
use super::tuning::{Lengths, Observation};
use crate::graph::{Adjacency, Graph, WORD};
use crate::numeric::dot;
use crate::random::Rng;
use crate::simulate::{Block, Limits, Path, Sampler};

/// What an iteration needs beside its chain.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub problem: &'a Problem,
    /// Abandons the iteration. The caller then discards what it did.
    pub stop: &'a AtomicBool,
    pub warming: bool,
    /// Whether there are threads to spare within a chain. It never changes a result.
    pub parallel: bool,
}

/// What a worker hands back to its chain.
#[derive(Default)]
pub struct Account {
    pub work: f64,
    pub observations: Vec<Observation>,
}

/// One task's random stream and accounts, so that tasks can run on any thread.
pub struct Worker<'a> {
    pub context: Context<'a>,
    pub lengths: &'a Lengths,
    pub rng: Rng,
    pub account: Account,
}

impl<'a> Worker<'a> {
    /// A sampler for a block whose observed graph is `observed`. A large block's draw is given up
    /// when it has several times the ties, because no move would be accepted on it.
    pub fn sampler<'b>(&self, block: Block<'b>, observed: &Graph) -> Sampler<'b>
    where
        'a: 'b,
    {
        let most_ties = if observed.size() > WORD {
            4 * observed.n_ties() + 10 * observed.size()
        } else {
            usize::MAX
        };
        Sampler::new(block, Limits { most_ties, stop: self.context.stop })
    }

    /// A draw from the sampler's model by a chain that starts at `graph`. `None` rejects the move.
    pub fn draw(&mut self, sampler: &mut Sampler<'_>, mut graph: Graph) -> Option<Graph> {
        let (size, Context { problem, warming, stop, .. }) = (graph.size(), self.context);
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let mut sweeps = self.lengths.sweeps(size);
        if warming && problem.has_fixed_pooled_blocks() {
            // There warm-up only shapes a proposal, for which a rough draw does as well.
            sweeps = sweeps.min(10.max(sweeps / 3));
        } else if warming && self.lengths.wants_probe(size, &mut self.rng) {
            return self.probe(sampler, graph, |_| {});
        }
        let outcome = sampler
            .restart(&mut graph, &mut self.rng)
            .and_then(|()| sampler.run(&mut graph, sweeps, &mut self.rng));
        self.account.observations.push(Observation::Draw { size });
        self.account.work += std::mem::take(&mut sampler.work);
        outcome.ok().map(|()| graph)
    }

    /// A draw by a run that is long enough to measure its mixing; see `Sampler::measure`.
    pub fn probe(
        &mut self,
        sampler: &mut Sampler<'_>,
        mut graph: Graph,
        observe: impl FnMut(&[f64]),
    ) -> Option<Graph> {
        let size = graph.size();
        let mixing = sampler.restart(&mut graph, &mut self.rng).and_then(|()| {
            sampler.measure(&mut graph, self.lengths.longest_probe(size), &mut self.rng, observe)
        });
        self.account.work += std::mem::take(&mut sampler.work);
        self.account.observations.push(Observation::Mixing { size, mixing: mixing.ok()? });
        Some(graph)
    }

    /// The log likelihood ratio of `new` to `old`, or the exchange algorithm's stand-in for it.
    /// A `bridged` one anneals back to `old`, which removes most of its noise for twice the work.
    pub fn log_likelihood_ratio(
        &mut self,
        data: &Subgraph,
        old: &Law,
        new: &Law,
        bridged: bool,
    ) -> f64 {
        let problem = self.context.problem;
        self.account.work += data.law_work(problem);
        if let (Some(old), Some(new)) = (data.log_likelihood(old), data.log_likelihood(new)) {
            return new - old;
        }
        let block = Block { terms: problem.within(), energy: &new.energy, nodes: &data.members };
        let mut sampler = self.sampler(block, &data.graph);
        let Some(mut graph) = self.draw(&mut sampler, data.graph.clone()) else {
            return f64::NEG_INFINITY;
        };
        let mut path =
            if bridged { self.lengths.bridge(data.size()) } else { Path { stages: 0, sweeps: 0 } };
        if problem.within().is_dyad_independent() {
            // Each stage is an exact draw, so the noise follows only the number of parameters.
            path.stages = path.stages.min(problem.within().n_parameters.saturating_sub(1));
        }
        let (from, to) = (&new.energy.natural, &old.energy.natural);
        let normalizers = sampler.anneal(&mut graph, from, to, path, &mut self.rng);
        self.account.work += sampler.work;
        dot(from, &data.sufficient) - dot(to, &data.sufficient) + normalizers
    }
}
