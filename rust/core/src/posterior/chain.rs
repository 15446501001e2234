//! A chain, and the order of its moves.

use std::sync::Arc;

use rand::Rng as _;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::between::BetweenLaw;
use super::block::{BlockState, Subgraph};
use super::problem::Problem;
use super::sites::Sites;
use super::state::{Snapshot, State};
use super::worker::{Account, Context, Worker};
use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::random::{stream, uniform};

/// The work given to moves that regroup nodes, as a share of the other work.
const REGROUP_SHARE: f64 = 1.0;

pub struct Chain {
    pub state: State,
    pub blocks: Vec<BlockState>,
    /// The whole network, with the missing ties as imputed.
    pub network: Graph,
    pub between: Option<BetweenLaw>,
    /// Small sets of nodes recur, so their subgraphs are kept.
    pub subgraphs: FxHashMap<Vec<u32>, Arc<Subgraph>>,
    pub sites: Option<Arc<Sites>>,
}

impl Chain {
    pub fn new(problem: &Problem, Snapshot { state, thetas }: Snapshot) -> Self {
        let imputed = problem.missing.iter().zip(&state.imputed).filter(|(_, present)| **present);
        let ties: Vec<_> =
            problem.ties.iter().chain(imputed.map(|(tie, _)| tie)).copied().collect();
        let network = Graph::from_ties(problem.nodes.len(), problem.within().directed, &ties);
        let mut members = vec![Vec::new(); thetas.len()];
        state.labels.iter().zip(0..).for_each(|(&label, node)| members[label as usize].push(node));
        let between =
            problem.model.between.as_ref().map(|terms| BetweenLaw::new(terms, &state.between));
        let (sites, subgraphs) =
            (state.tuning.reference.clone().map(Sites::new), FxHashMap::default());
        let mut chain = Self { state, blocks: Vec::new(), network, between, subgraphs, sites };
        let work = chain.state.work;
        chain.blocks = members
            .into_iter()
            .zip(thetas)
            .map(|(members, theta)| BlockState::new(chain.subgraph(problem, members), theta))
            .collect();
        chain.state.work = work;
        chain
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.blocks.iter().map(BlockState::size).collect()
    }

    /// The data on `members`, which are sorted.
    pub fn subgraph(&mut self, problem: &Problem, members: Vec<u32>) -> Arc<Subgraph> {
        // The count must not depend on what is kept, or a resumed run would differ.
        self.state.work += 100.0
            + 10.0 * n_dyads(members.len(), self.network.directed()).min(30 * members.len()) as f64;
        if let Some(known) = self.subgraphs.get(&members) {
            return known.clone();
        }
        let graph = self.network.induced(&members);
        let data = Arc::new(Subgraph::new(problem, members.clone(), graph, self.sites.clone()));
        if members.len() <= WORD && problem.missing.is_empty() {
            if self.subgraphs.len() > 5000 + problem.nodes.len() {
                self.subgraphs.clear();
            }
            self.subgraphs.insert(members, data.clone());
        }
        data
    }

    /// Runs `task` on the chain's own random stream.
    pub fn with_worker<T>(
        &mut self,
        context: Context<'_>,
        task: impl FnOnce(&Self, &mut Worker<'_>) -> T,
    ) -> T {
        let (lengths, rng) = (&self.state.tuning.lengths, self.state.rng.clone());
        let mut worker = Worker { context, lengths, rng, account: Account::default() };
        let result = task(self, &mut worker);
        let Worker { rng, account, .. } = worker;
        self.state.rng = rng;
        self.settle(account, context);
        result
    }

    /// Runs `task` on each informative block. Blocks are conditionally independent, so each gets a
    /// stream of its own and spare threads can share them out.
    pub fn for_each_block<T: Send>(
        &mut self,
        context: Context<'_>,
        task: impl Fn(&mut BlockState, &State, &mut Worker<'_>) -> T + Sync,
    ) -> Vec<T> {
        let seed = self.state.rng.next_u64();
        let state = &self.state;
        let run = |(label, block): (usize, &mut BlockState)| {
            block.is_informative().then(|| {
                let mut worker = Worker {
                    context,
                    lengths: &state.tuning.lengths,
                    rng: stream(seed, label as u64),
                    account: Account::default(),
                };
                (task(block, state, &mut worker), worker.account)
            })
        };
        // Handing out tasks costs tens of microseconds.
        let done: Vec<(T, Account)> =
            if context.parallel && state.tuning.other_work.mean > 300_000.0 {
                self.blocks.par_iter_mut().enumerate().filter_map(run).collect()
            } else {
                self.blocks.iter_mut().enumerate().filter_map(run).collect()
            };
        let keep = |(result, account)| {
            self.settle(account, context);
            result
        };
        done.into_iter().map(keep).collect()
    }

    fn settle(&mut self, account: Account, context: Context<'_>) {
        self.state.work += account.work;
        account
            .observations
            .into_iter()
            .for_each(|seen| self.state.tuning.observe(seen, context.warming));
    }

    /// One iteration. The first moves integrate the block probabilities out, so those are drawn
    /// again before any move that uses them.
    pub fn iterate(&mut self, context: Context<'_>, move_nodes: bool) {
        let moving = move_nodes && !context.problem.free.is_empty();
        if moving {
            self.regroup_several(context);
        }
        let before = self.state.work;
        self.update_block_probabilities(context);
        if moving {
            self.update_memberships(context);
        }
        self.update_coefficients(context);
        self.update_hierarchy(context);
        self.update_between(context);
        self.impute(context);
        self.state.work += 1000.0 + 100.0 * self.blocks.len() as f64;
        if context.warming {
            self.state.tuning.other_work.add(self.state.work - before);
        }
    }

    fn regroup_several(&mut self, context: Context<'_>) {
        let tuning = &self.state.tuning;
        // Among many blocks that all need annealing, an attempt gives little for its work.
        let costly = self.blocks.len() > 100 && !context.problem.knows_normalizer(2);
        let share = if costly { REGROUP_SHARE / 4.0 } else { REGROUP_SHARE };
        let affordable = share * tuning.other_work.mean / tuning.regroup_work.mean;
        let attempts = if tuning.regroup_work.count < 10 {
            1.0
        } else {
            // A costly block elsewhere is no reason for more attempts.
            let free = context.problem.free.len();
            affordable.clamp(0.05, free.min(20 + free / 20) as f64)
        };
        for _ in 0..(attempts + uniform(&mut self.state.rng)) as usize {
            let before = self.state.work;
            self.regroup(context);
            if context.warming {
                self.state.tuning.regroup_work.add(self.state.work - before);
            }
        }
    }
}
