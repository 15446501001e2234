//! A sweep of memberships in which large, sparse blocks are normalized as if their dyads were
//! independent.
//!
//! Loosely tied nodes pass in and out of such a block by the dozen, and an exchange step for each
//! would cost more than the rest of an iteration. The sweep is instead reversible for a surrogate
//! posterior, and one exchange step accepts or undoes all of it.

use std::sync::Arc;

use super::membership::Order;
use crate::dyadic::Dyad;
use crate::graph::n_dyads;
use crate::posterior::block::Subgraph;
use crate::posterior::chain::Chain;
use crate::posterior::worker::{Context, Worker};
use crate::random::{accept, uniform};
use crate::simulate::Block;

/// Below this size an exchange step for each node is cheap.
const LEAST_SIZE: usize = 24;
/// The largest coefficient of triples, and what they may add to the mean log density.
const WEAK: f64 = 0.5;
/// The share of sweeps that take no surrogate, in case it misleads.
const PLAIN: f64 = 0.05;

impl Chain {
    pub(in crate::posterior) fn update_memberships(&mut self, context: Context<'_>) {
        let terms = context.problem.within();
        let sparse: Vec<usize> = self.with_worker(context, |chain, worker| {
            let suits = terms.counts_only_motifs() && terms.size_scaling.is_none();
            (0..chain.blocks.len())
                .filter(|&label| suits && chain.is_sparse(label, worker))
                .collect()
        });
        if sparse.is_empty() || uniform(&mut self.state.rng) < PLAIN {
            self.sweep_memberships(context, Order::Forward, &[]);
        } else {
            self.sweep_with_surrogate(context, &sparse);
        }
    }

    /// Judged from the block's probability and coefficients, which a sweep leaves as they are.
    fn is_sparse(&self, label: usize, worker: &mut Worker<'_>) -> bool {
        let (problem, block) = (worker.context.problem, &self.blocks[label]);
        let size = (self.state.pi[label] * problem.nodes.len() as f64) as usize;
        if size < LEAST_SIZE || problem.knows_normalizer(size) {
            return false;
        }
        let (terms, nodes) = (problem.within(), &problem.nodes[..size]);
        let energy = &terms.energy(block.theta(), size);
        let [_, single, _, mutual] = Dyad::new(terms, energy, 0, 1).probabilities();
        let dependence =
            energy.expected_dependence(size, terms.directed, [single + mutual, mutual], None);
        let [_, transitive, cyclic] = energy.motifs;
        if transitive.max(cyclic).max(dependence.abs()) > WEAK {
            return false;
        }
        // Even weak triples may put the mass in a dense phase.
        let mut sampler = worker.sampler(Block { terms, energy, nodes }, &block.data.graph);
        let ties = sampler.mean_field().1;
        worker.account.work += sampler.work;
        ties < 2.0 * (single + mutual) * n_dyads(size, terms.directed) as f64 + size as f64
    }

    /// The model must count only motifs, and not scale with size.
    pub(in crate::posterior) fn sweep_with_surrogate(
        &mut self,
        context: Context<'_>,
        sparse: &[usize],
    ) {
        let before: Vec<Arc<Subgraph>> =
            self.blocks.iter().map(|block| block.data.clone()).collect();
        // Both directions are equally likely, which makes the sweep reversible.
        let order =
            if uniform(&mut self.state.rng) < 0.5 { Order::Forward } else { Order::Backward };
        self.sweep_memberships(context, order, sparse);
        let accepted = self.with_worker(context, |chain, worker| {
            let corrections =
                sparse.iter().map(|&label| chain.surrogate_error(label, &before[label], worker));
            corrections
                .sum::<Option<f64>>()
                .is_some_and(|log_ratio| accept(&mut worker.rng, log_ratio))
        });
        if !accepted {
            for (label, data) in before.into_iter().enumerate() {
                if !Arc::ptr_eq(&data, &self.blocks[label].data) {
                    self.blocks[label].set_data(data);
                    self.label_members(label);
                }
            }
        }
    }

    /// The exchange step's stand-in for the log ratio of the true normalizer to the surrogate, on
    /// the `old` members over the new ones. `None` rejects the sweep.
    fn surrogate_error(
        &self,
        label: usize,
        old: &Subgraph,
        worker: &mut Worker<'_>,
    ) -> Option<f64> {
        let (terms, block) = (worker.context.problem.within(), &self.blocks[label]);
        if old.members == block.data.members {
            return Some(0.0);
        }
        let mut dependence = |data: &Subgraph, independent: bool| {
            if data.size() < 3 {
                return Some(0.0);
            }
            let (model, nodes) = (terms.energy(block.theta(), data.size()), &data.members);
            let surrogate = terms.energy_of(terms.independent_part(&model.natural), data.size());
            let energy = if independent { &surrogate } else { &model };
            let (mut sampler, mut graph) =
                (worker.sampler(Block { terms, energy, nodes }, &data.graph), data.graph.clone());
            if independent {
                sampler.run(&mut graph, 1, &mut worker.rng).ok()?;
                worker.account.work += sampler.work;
            } else {
                graph = worker.draw(&mut sampler, graph)?;
            }
            Some(model.dependence(&graph, nodes))
        };
        Some(dependence(old, true)? - dependence(&block.data, false)?)
    }
}
