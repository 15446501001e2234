//! Moves that give two labels new members and new coefficients at once: a split, a merge, a new
//! split of two blocks, or a transfer. The block probabilities are integrated out.

use smallvec::SmallVec;

use super::acceptance;
use super::replace::{Kind, Regrouping};
use super::split::Allocation;
use crate::graph::{Adjacency, WORD, n_dyads};
use crate::posterior::chain::Chain;
use crate::posterior::problem::Problem;
use crate::posterior::state::State;
use crate::posterior::worker::Context;
use crate::random::{below, uniform};

/// How often a transfer's target is drawn uniformly, not from among the neighbours' blocks.
const ANYWHERE: f64 = 0.05;
/// The share of attempts that are not transfers.
const SPLIT_MERGE: f64 = 0.7;
/// The share of split-merge attempts that split two blocks afresh.
const AFRESH: f64 = 0.2;
/// The shares of them whose two nodes are the ends of a promising tie, or drawn apart. The rest
/// take a short walk.
const BY_TIE: f64 = 0.6;
const APART: f64 = 0.15;

impl Chain {
    pub(in crate::posterior) fn regroup(&mut self, context: Context<'_>) {
        let problem = context.problem;
        if problem.is_latent()
            && problem.model.between.is_some()
            && uniform(&mut self.state.rng) < SPLIT_MERGE
        {
            self.split_or_merge(context);
        } else {
            self.transfer(context);
        }
    }

    /// The members of two blocks after the sorted `nodes` go from one to the other.
    pub(super) fn after_moving(&self, nodes: &[u32], from: usize, to: usize) -> [Vec<u32>; 2] {
        let stay = self.blocks[from]
            .data
            .members
            .iter()
            .copied()
            .filter(|node| nodes.binary_search(node).is_err());
        let mut joined = [&self.blocks[to].data.members, nodes].concat();
        joined.sort_unstable();
        [stay.collect(), joined]
    }

    /// A free node; those that want to move more often.
    fn restless_node(&mut self, problem: &Problem) -> usize {
        loop {
            let node = problem.free[below(&mut self.state.rng, problem.free.len())] as usize;
            if uniform(&mut self.state.rng) < self.state.tuning.attention(node) {
                return node;
            }
        }
    }

    fn adjacent(&self, node: usize) -> SmallVec<[usize; 32]> {
        let mut adjacent = SmallVec::new();
        self.network.for_each_adjacent(node, |other| adjacent.push(other));
        adjacent
    }

    /// Two nodes, chosen without regard to the blocks, and the observed tie if they are its ends.
    fn anchors(&mut self, problem: &Problem) -> ([usize; 2], Option<usize>) {
        let way = uniform(&mut self.state.rng);
        let State { rng, tuning, .. } = &mut self.state;
        if way < BY_TIE && !problem.ties.is_empty() {
            loop {
                let tie = below(rng, problem.ties.len());
                if uniform(rng) < tuning.promise(tie) {
                    let (ends, first) = (problem.ties[tie], below(rng, 2));
                    return ([first, 1 - first].map(|end| ends[end] as usize), Some(tie));
                }
            }
        }
        let first = self.restless_node(problem);
        let mut second = first;
        for _ in 0..1 + below(&mut self.state.rng, 2) {
            let adjacent = self.adjacent(second);
            second = if adjacent.is_empty() || way > 1.0 - APART {
                self.restless_node(problem)
            } else {
                adjacent[below(&mut self.state.rng, adjacent.len())]
            };
        }
        ([first, second], None)
    }

    /// Jain and Neal (2004): two nodes in one block split it, and two in different blocks merge them or
    /// split them afresh. The last needs no empty label, so it works when all are in use.
    pub(in crate::posterior) fn split_or_merge(&mut self, context: Context<'_>) {
        let (anchors, tie) = self.anchors(context.problem);
        let afresh = uniform(&mut self.state.rng) < AFRESH;
        let mut promise = 0.0;
        if let Some(regrouping) = self.propose_sides(context.problem, anchors, afresh) {
            let mut sizes = (regrouping.members.iter().map(Vec::len))
                .chain(regrouping.labels.map(|label| self.blocks[label].size()));
            // The move of one node is better left to the cheaper updates.
            let worth = if sizes.any(|size| size == 1) { 0.2 } else { 1.0 };
            promise = worth * acceptance(self.try_regrouping(context, regrouping) / 3.0);
        }
        if let Some(tie) = tie.filter(|_| context.warming && !afresh) {
            self.state.tuning.promises[tie].add(promise);
        }
    }

    fn propose_sides(
        &mut self,
        problem: &Problem,
        anchors: [usize; 2],
        afresh: bool,
    ) -> Option<Regrouping> {
        let [kept, mut other] = anchors.map(|node| self.state.labels[node] as usize);
        self.state.work += 200.0;
        if anchors[0] == anchors[1] || (afresh && kept == other) {
            return None;
        }
        let splits = kept == other;
        if splits {
            other = self.blocks.iter().rposition(|block| block.size() == 0)?;
        }
        let size = self.blocks[kept].size() + self.blocks[other].size();
        // A large block's normalizer cannot be estimated well enough for these moves to succeed.
        if size > WORD && !problem.knows_normalizer(size) {
            return None;
        }

        let [_, union] = self.after_moving(&self.blocks[other].data.members, other, kept);
        let whole = self.subgraph(problem, union.clone());
        let anchors = anchors.map(|node| union.partition_point(|&member| (member as usize) < node));
        let background = (problem.ties.len() + 1) as f64
            / (n_dyads(problem.nodes.len(), whole.graph.directed()) + 2) as f64;
        let mut allocation =
            Allocation::launch(&whole.graph, anchors, background, &mut self.state.rng);
        self.state.work += 150.0 * union.len() as f64 + 20.0 * whole.graph.n_ties() as f64;
        let side_of = |position: usize| {
            usize::from(self.state.labels[union[position] as usize] as usize == other)
        };
        let (kind, log_hastings, members) = if afresh {
            let log_hastings =
                allocation.clone().log_probability(side_of) - allocation.draw(&mut self.state.rng);
            (Kind::Exchange, log_hastings, allocation.sides(&union))
        } else if splits {
            (Kind::Split, -allocation.draw(&mut self.state.rng), allocation.sides(&union))
        } else {
            (Kind::Merge, allocation.log_probability(side_of), [union, Vec::new()])
        };
        let changes = members[0] != self.blocks[kept].data.members;
        changes.then_some(Regrouping { kind, labels: [kept, other], members, log_hastings })
    }

    /// Moves a node, and redraws the coefficients of both blocks to suit their new members. Where
    /// no tie may cross blocks, its whole component moves.
    pub(in crate::posterior) fn transfer(&mut self, context: Context<'_>) {
        let (problem, n_blocks) = (context.problem, self.blocks.len());
        let node = self.restless_node(problem);
        let (group, adjacent) = match problem.model.between {
            Some(_) => (vec![node as u32], self.adjacent(node)),
            None => (self.network.component(node), SmallVec::new()),
        };
        self.state.work += 200.0;
        let (from, rng) = (self.state.labels[node] as usize, &mut self.state.rng);
        // Neighbours inside its own block would mostly propose to stay.
        let outside = |home: usize| {
            adjacent
                .iter()
                .map(|&other| self.state.labels[other] as usize)
                .filter(move |&label| label != home)
        };
        let chance = |home: usize, target: usize| match outside(home).count() {
            0 => 1.0 / n_blocks as f64,
            count => {
                ANYWHERE / n_blocks as f64
                    + (1.0 - ANYWHERE)
                        * outside(home).filter(|&label| label == target).count() as f64
                        / count as f64
            }
        };
        let to = match outside(from).count() {
            count if count > 0 && uniform(rng) >= ANYWHERE => {
                outside(from).nth(below(rng, count)).unwrap_or(from)
            }
            _ => below(rng, n_blocks),
        };
        if to == from || group.iter().any(|&member| problem.model.labels[member as usize].is_some())
        {
            return;
        }
        let (members, log_hastings) =
            (self.after_moving(&group, from, to), (chance(to, from) / chance(from, to)).ln());
        let largest = members[1].len().max(self.blocks[from].size());
        if largest <= WORD || group.len() > 1 || problem.knows_normalizer(largest) {
            let (kind, labels) = (Kind::Exchange, [from, to]);
            self.try_regrouping(context, Regrouping { kind, labels, members, log_hastings });
        }
    }
}
