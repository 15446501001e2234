//! Data augmentation: each missing tie is redrawn from its conditional.

use std::sync::Arc;

use crate::graph::{Adjacency, Tie};
use crate::numeric::logistic;
use crate::posterior::block::Subgraph;
use crate::posterior::chain::Chain;
use crate::posterior::worker::Context;
use crate::random::uniform;
use crate::simulate::{Block, Limits, Sampler};

impl Chain {
    pub(in crate::posterior) fn impute(&mut self, context: Context<'_>) {
        let problem = context.problem;
        if problem.missing.is_empty() {
            return;
        }
        let state = &mut self.state;
        let mut inside: Vec<Vec<Tie>> = vec![Vec::new(); self.blocks.len()];
        for &[tail, head] in &problem.missing {
            let (i, j) = (tail as usize, head as usize);
            if state.labels[i] == state.labels[j] {
                let label = state.labels[i] as usize;
                let members = &self.blocks[label].data.members;
                inside[label].push(
                    [tail, head]
                        .map(|node| members.partition_point(|&member| member < node) as u32),
                );
            } else if let (Some(terms), Some(law)) = (&problem.model.between, &self.between) {
                let log_odds = law.energy.log_odds(terms, &self.network, &problem.nodes, i, j);
                self.network.set(i, j, uniform(&mut state.rng) < logistic(log_odds));
            }
        }
        for (block, dyads) in
            self.blocks.iter_mut().zip(inside).filter(|(_, dyads)| !dyads.is_empty())
        {
            let (members, mut graph) = (block.data.members.clone(), block.data.graph.clone());
            let model = Block {
                terms: problem.within(),
                energy: &block.law(problem).energy,
                nodes: &members,
            };
            let mut sampler =
                Sampler::new(model, Limits { most_ties: usize::MAX, stop: context.stop });
            sampler.update(&mut graph, &dyads, &mut state.rng);
            state.work += 5.0 * sampler.work;
            for [i, j] in dyads.into_iter().map(|dyad| dyad.map(|node| node as usize)) {
                self.network.set(members[i] as usize, members[j] as usize, graph.has(i, j));
            }
            block.set_data(Arc::new(Subgraph::new(problem, members, graph, self.sites.clone())));
        }
        for (value, &[tail, head]) in state.imputed.iter_mut().zip(&problem.missing) {
            *value = self.network.has(tail as usize, head as usize);
        }
        state.work += 50.0 * problem.missing.len() as f64;
    }
}
