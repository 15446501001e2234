//! What a block is worth to a node that might join it: exactly where the normalizers are known,
//! and otherwise as an estimate that an exchange step corrects.

use smallvec::SmallVec;

use crate::dyadic::Dyad;
use crate::graph::Graph;
use crate::posterior::chain::Chain;
use crate::posterior::problem::Problem;
use crate::posterior::row::{Bridge, Row, row_of};
use crate::posterior::worker::Worker;
use crate::simulate::Block;

pub struct Candidate {
    /// `None` is a block of the node's own.
    pub label: Option<usize>,
    /// The node's ties in the block, by position among its members.
    pub row: Row,
    /// The log of the conditional probability of this choice, up to a constant.
    pub score: f64,
    /// The estimate of the log ratio of normalizers in `score`, unless that is exact.
    pub estimate: Option<f64>,
}

/// The nodes of a block with the moving node among them.
struct Placement {
    nodes: SmallVec<[u32; 32]>,
    mover: usize,
    /// The observed graph, with the mover as an isolate.
    graph: Graph,
}

impl Chain {
    fn place(&self, node: u32, label: usize) -> Placement {
        let data = &self.blocks[label].data;
        let mut nodes = SmallVec::from_slice(&data.members);
        if let Ok(mover) = data.members.binary_search(&node) {
            let mut graph = data.graph.clone();
            graph.isolate(mover);
            return Placement { nodes, mover, graph };
        }
        nodes.push(node);
        Placement { nodes, mover: data.size(), graph: data.graph.with_isolate() }
    }

    fn bridge<'a>(
        &'a self,
        problem: &'a Problem,
        label: usize,
        nodes: &'a [u32],
        mover: usize,
    ) -> Bridge<'a> {
        let energy = |size| &self.blocks[label].law_at(problem, size).energy;
        Bridge {
            block: Block { terms: problem.within(), energy: energy(nodes.len()), nodes },
            without: energy(nodes.len() - 1),
            mover,
        }
    }

    /// Adds to the score what the node's row is worth to the block's own model. The `sparse`
    /// labels are normalized as if their dyads were independent.
    pub(super) fn score(
        &self,
        node: u32,
        candidate: &mut Candidate,
        sparse: &[usize],
        worker: &mut Worker<'_>,
    ) {
        let Some(label) = candidate.label else { return };
        let (problem, block) = (worker.context.problem, &self.blocks[label]);
        let terms = problem.within();
        let size = block.size() + usize::from(self.state.labels[node as usize] as usize != label);
        let [without, with] = [size - 1, size].map(|size| block.law_at(problem, size));
        let known = if sparse.contains(&label) {
            Some((size - 1) as f64 * Dyad::new(terms, &with.energy, 0, 1).log_normalizer())
        } else {
            with.log_normalizer.zip(without.log_normalizer).map(|(with, without)| with - without)
        };
        worker.account.work += 100.0;
        if let Some(log_ratio) =
            known.filter(|_| terms.counts_only_motifs() && terms.size_scaling.is_none())
        {
            // Ties to one node close no triple, so the graph need not be built.
            if let Some(gain) = match candidate.row[..] {
                [] => Some(0.0),
                [(_, state)] => Some(if state == 3 {
                    2.0 * with.energy.tie + with.energy.mutual()
                } else {
                    with.energy.tie
                }),
                _ => None,
            } {
                candidate.score += gain - log_ratio;
                return;
            }
        }
        let Placement { nodes, mover, mut graph } = self.place(node, label);
        let bridge = self.bridge(problem, label, &nodes, mover);
        if let Some(log_ratio) = known {
            candidate.score += bridge.gain(&mut graph, &candidate.row) - log_ratio;
            worker.account.work += 20.0 * size as f64;
        } else {
            let addition = bridge.given(&mut graph, &candidate.row);
            let exact = terms.is_dyad_independent() && terms.size_scaling.is_none();
            candidate.score += addition.gain - addition.weight;
            candidate.estimate = (!exact).then_some(addition.weight);
            worker.account.work += if terms.directed { 70.0 } else { 35.0 } * size as f64;
        }
    }

    /// What the exchange step adds to a candidate's score, in place of its estimate. The block
    /// that the node leaves draws a graph without it, and the one that it joins a graph with it.
    pub(super) fn correction(
        &self,
        node: u32,
        candidate: &Candidate,
        worker: &mut Worker<'_>,
    ) -> Option<f64> {
        let (Some(label), Some(estimate)) = (candidate.label, candidate.estimate) else {
            return Some(0.0);
        };
        let problem = worker.context.problem;
        let Placement { mut nodes, mover, mut graph } = self.place(node, label);
        let last = nodes.len() - 1;
        if self.state.labels[node as usize] as usize == label {
            let others: Vec<u32> =
                (0..=last as u32).filter(|&position| position as usize != mover).collect();
            nodes[mover..].rotate_left(1);
            let (bridge, observed) =
                (self.bridge(problem, label, &nodes, last), graph.induced(&others));
            let mut sampler = worker.sampler(
                Block { energy: bridge.without, nodes: &nodes[..last], ..bridge.block },
                &observed,
            );
            let mut drawn = worker.draw(&mut sampler, observed)?.with_isolate();
            return Some(estimate - bridge.drawn(&mut drawn, &mut worker.rng).weight);
        }
        let bridge = self.bridge(problem, label, &nodes, last);
        bridge.gain(&mut graph, &candidate.row);
        let mut sampler = worker.sampler(bridge.block, &graph);
        let mut drawn = worker.draw(&mut sampler, graph)?;
        let row = row_of(&drawn, last);
        drawn.isolate(last);
        Some(estimate - bridge.given(&mut drawn, &row).weight)
    }
}
