//! Moves that give two labels new members and new coefficients at once: a split, a merge, a new
//! split of two blocks, or a transfer. The block probabilities are integrated out.

use std::sync::Arc;

use smallvec::SmallVec;

use super::evidence::{BlockPrior, Evidence};
use super::split::Allocation;
use super::tally;
use crate::graph::{Adjacency, WORD, n_dyads};
use crate::posterior::block::{BlockState, Subgraph};
use crate::posterior::chain::Chain;
use crate::posterior::problem::Problem;
use crate::posterior::worker::{Context, Worker};
use crate::random::{accept, below, categorical, uniform};

/// How often a partner or a target is drawn uniformly, not from among the neighbours.
const ANYWHERE: f64 = 0.05;
/// The share of split-merge attempts that split two blocks afresh.
const AFRESH: f64 = 0.2;
/// About how far the mean field may miss a log normalizer, for each node of the block.
const DOUBT_PER_NODE: f64 = 0.3;

struct Regrouping {
    labels: [usize; 2],
    members: [Vec<u32>; 2],
    log_hastings: f64,
}

impl Chain {
    pub(in crate::posterior) fn regroup(&mut self, context: Context<'_>) {
        let problem = context.problem;
        if problem.is_latent()
            && problem.model.between.is_some()
            && uniform(&mut self.state.rng) < 0.5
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

    /// Jain and Neal (2004): two nodes in one block split it, and two in different blocks merge them or
    /// split them afresh. The last needs no empty label, so it works when all are in use.
    pub(in crate::posterior) fn split_or_merge(&mut self, context: Context<'_>) {
        let problem = context.problem;
        let first = self.restless_node(problem);
        let mut second = first;
        for _ in 0..1 + below(&mut self.state.rng, 2) {
            let (adjacent, rng) = (self.adjacent(second), &mut self.state.rng);
            let anywhere = adjacent.is_empty() || uniform(rng) < ANYWHERE;
            second = if anywhere {
                below(rng, problem.nodes.len())
            } else {
                adjacent[below(rng, adjacent.len())]
            };
        }
        let [kept, other] = [first, second].map(|node| self.state.labels[node] as usize);
        let afresh = uniform(&mut self.state.rng) < AFRESH;
        if first == second || (afresh && kept == other) {
            return;
        }
        let mut sizes = self.sizes();
        self.state.work += 200.0 + 10.0 * sizes.len() as f64;
        if kept != other {
            sizes[kept] += std::mem::take(&mut sizes[other]);
        }
        let mut vacancies = problem.model.partition.mean(self.state.concentration, &sizes);
        vacancies.iter_mut().zip(&sizes).for_each(|(share, &size)| *share *= f64::from(size == 0));
        let vacant: f64 = vacancies.iter().sum();
        // A large block's normalizer cannot be estimated well enough for these moves to succeed.
        if (vacant == 0.0 && !afresh)
            || (sizes[kept] > WORD && !problem.knows_normalizer(sizes[kept]))
        {
            return;
        }

        let union = match kept == other {
            true => self.blocks[kept].data.members.clone(),
            false => std::mem::take(
                &mut self.after_moving(&self.blocks[other].data.members, other, kept)[1],
            ),
        };
        let whole = self.subgraph(problem, union.clone());
        let anchors =
            [first, second].map(|node| union.partition_point(|&member| (member as usize) < node));
        let background = (problem.ties.len() + 1) as f64
            / (n_dyads(problem.nodes.len(), whole.graph.directed()) + 2) as f64;
        let mut allocation =
            Allocation::launch(&whole.graph, anchors, background, &mut self.state.rng);
        self.state.work += 150.0 * union.len() as f64 + 20.0 * whole.graph.n_ties() as f64;
        let side_of = |position: usize| {
            usize::from(self.state.labels[union[position] as usize] as usize == other)
        };
        let regrouping = if afresh {
            let log_hastings =
                allocation.clone().log_probability(side_of) - allocation.draw(&mut self.state.rng);
            Regrouping { labels: [kept, other], members: allocation.sides(&union), log_hastings }
        } else if kept == other {
            let label = categorical(&mut self.state.rng, &vacancies);
            let log_forward =
                allocation.draw(&mut self.state.rng) + (vacancies[label] / vacant).ln();
            Regrouping {
                labels: [kept, label],
                members: allocation.sides(&union),
                log_hastings: -log_forward,
            }
        } else {
            let log_hastings =
                allocation.log_probability(side_of) + (vacancies[other] / vacant).ln();
            Regrouping { labels: [kept, other], members: [union, Vec::new()], log_hastings }
        };
        if regrouping.members[0] != self.blocks[kept].data.members {
            self.try_regrouping(context, regrouping);
        }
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
            self.try_regrouping(context, Regrouping { labels: [from, to], members, log_hastings });
        }
    }

    fn try_regrouping(
        &mut self,
        context: Context<'_>,
        Regrouping { labels, members, log_hastings }: Regrouping,
    ) {
        let problem = context.problem;
        let new = members.map(|members| self.subgraph(problem, members));
        let sizes = self.sizes();
        let mut new_sizes = sizes.clone();
        labels.iter().zip(&new).for_each(|(&label, data)| new_sizes[label] = data.size());
        let mut log_rest = log_hastings
            + problem.model.partition.log_ratio(self.state.concentration, &sizes, &new_sizes);
        self.state.work += 1000.0 + 10.0 * sizes.len() as f64;
        if let (Some(terms), Some(law)) = (&problem.model.between, &self.between) {
            for (&label, data) in labels.iter().zip(&new) {
                log_rest += law.log_likelihood(terms, &self.blocks[label].data)
                    - law.log_likelihood(terms, data);
            }
        }
        let accepted =
            self.with_worker(context, |chain, worker| chain.judge(labels, new, log_rest, worker));
        tally(&mut self.state.regroups, accepted.is_some(), context.warming);
        for (label, block) in labels.into_iter().zip(accepted.into_iter().flatten()) {
            block
                .data
                .members
                .iter()
                .for_each(|&node| self.state.labels[node as usize] = label as u32);
            self.blocks[label] = block;
        }
    }

    /// The new blocks, if the move is accepted.
    fn judge(
        &self,
        labels: [usize; 2],
        new: [Arc<Subgraph>; 2],
        log_rest: f64,
        worker: &mut Worker<'_>,
    ) -> Option<[BlockState; 2]> {
        let prior = match (worker.context.problem.is_pooled(), self.block_prior()) {
            (true, _) => BlockPrior::Fixed(self.state.mu.clone()),
            (false, (law, quadratic)) => BlockPrior::Normal(law, quadratic),
        };
        let old = labels.map(|label| &self.blocks[label]);
        let old =
            old.map(|block| Evidence::new(block.data.clone(), Some(block.theta()), &prior, worker));
        let new = new.map(|data| Evidence::new(data, None, &prior, worker));
        let signed = || old.iter().map(|old| (old, -1.0)).chain(new.iter().map(|new| (new, 1.0)));
        let log_known =
            log_rest + signed().map(|(evidence, sign)| sign * evidence.log_estimate).sum::<f64>();
        let mut unknown: Vec<_> = signed()
            .filter_map(|(evidence, sign)| Some((evidence, sign, evidence.sampler(worker)?)))
            .collect();

        // Delayed acceptance: the mean field spares hopeless moves their auxiliary draws. Only the
        // part of its verdict that is beyond its likely error counts.
        let (mut guess, mut doubt) = (log_known, 0.0);
        for (evidence, sign, sampler) in &mut unknown {
            guess -= *sign * sampler.mean_field().0;
            doubt += DOUBT_PER_NODE * evidence.block.size() as f64;
        }
        let screen = guess - guess.clamp(-doubt, doubt);
        let accepted = accept(&mut worker.rng, screen) && {
            let estimates = unknown.iter_mut().map(|(evidence, sign, sampler)| {
                Some(*sign * evidence.log_normalizer(sampler, *sign > 0.0, worker)?)
            });
            estimates.sum::<Option<f64>>().is_some_and(|normalizers| {
                accept(&mut worker.rng, log_known - normalizers - screen)
            })
        };
        worker.account.work += unknown.into_iter().map(|(.., sampler)| sampler.work).sum::<f64>();
        accepted.then(|| new.map(|evidence| evidence.block))
    }
}
