//! The move of one node to another block, given the block probabilities and coefficients.
//!
//! The candidates are the blocks of the node's neighbours, the empty blocks taken together, and
//! two guests drawn from the block probabilities (as in algorithm 8 of Neal 2000). So the cost
//! does not grow with the number of blocks, and the choice does not depend on where the node is.

use smallvec::SmallVec;

use super::candidate::Candidate;
use super::sum_tree::SumTree;
use crate::numeric::exponentiate;
use crate::posterior::chain::Chain;
use crate::posterior::row::{Row, row_of};
use crate::posterior::worker::{Context, Worker};
use crate::random::{accept, categorical, uniform};

/// Up to this many blocks, all are candidates.
const FEW_BLOCKS: usize = 4;
const GUESTS: usize = 2;
/// Estimated scores are flattened by this power, in case they mislead.
const TEMPER: f64 = 0.85;

pub enum Order {
    Forward,
    Backward,
}

/// The block probabilities, in the forms that a sweep needs.
struct Sweep<'a> {
    /// The labels whose normalizer is taken to be that of independent dyads.
    sparse: &'a [usize],
    cumulative: Vec<f64>,
    log_pi: Vec<f64>,
    /// Zero for the blocks that are not empty.
    empty: SumTree,
}

impl Chain {
    pub(super) fn sweep_memberships(
        &mut self,
        context: Context<'_>,
        order: Order,
        sparse: &[usize],
    ) {
        let cumulative = self.state.pi.iter().scan(0.0, |sum, share| {
            *sum += share;
            Some(*sum)
        });
        let log_pi = self.state.pi.iter().map(|share| share.ln()).collect();
        let empty: Vec<f64> =
            (0..self.blocks.len()).map(|label| self.share_if_empty(label)).collect();
        let mut sweep =
            Sweep { sparse, cumulative: cumulative.collect(), log_pi, empty: SumTree::new(&empty) };
        let free = &context.problem.free;
        for turn in 0..free.len() {
            let node = match order {
                Order::Forward => free[turn],
                Order::Backward => free[free.len() - 1 - turn],
            };
            if uniform(&mut self.state.rng) < self.state.tuning.attention(node as usize) {
                self.update_membership(context, node, &mut sweep);
            }
        }
    }

    fn share_if_empty(&self, label: usize) -> f64 {
        if self.blocks[label].size() == 0 { self.state.pi[label] } else { 0.0 }
    }

    fn update_membership(&mut self, context: Context<'_>, node: u32, sweep: &mut Sweep<'_>) {
        let (leaving, accepted) =
            self.with_worker(context, |chain, worker| chain.propose_block(node, sweep, worker));
        if context.warming {
            self.state.tuning.restlessness[node as usize].add(leaving);
        }
        if let Some(Candidate { label: target, .. }) = accepted {
            let from = self.state.labels[node as usize] as usize;
            let to = target.unwrap_or_else(|| sweep.empty.draw(&mut self.state.rng));
            for (label, members) in [from, to].into_iter().zip(self.after_moving(&[node], from, to))
            {
                let data = self.subgraph(context.problem, members);
                self.blocks[label].set_data(data);
                sweep.empty.set(label, self.share_if_empty(label));
            }
            self.state.labels[node as usize] = to as u32;
        }
    }

    /// The probability that a Gibbs draw would leave, and the candidate if one is accepted.
    fn propose_block(
        &self,
        node: u32,
        sweep: &Sweep<'_>,
        worker: &mut Worker<'_>,
    ) -> (f64, Option<Candidate>) {
        let mut candidates = SmallVec::new();
        if self.list_candidates(node, sweep, worker, &mut candidates).is_none() {
            return (0.0, None);
        }
        candidates
            .iter_mut()
            .for_each(|candidate| self.score(node, candidate, sweep.sparse, worker));
        let home = self.state.labels[node as usize] as usize;
        let current =
            candidates.iter().position(|candidate| candidate.label == Some(home)).unwrap_or(0);
        let temper = if candidates.iter().all(|candidate| candidate.estimate.is_none()) {
            1.0
        } else {
            TEMPER
        };
        let mut weights: SmallVec<[f64; 16]> =
            candidates.iter().map(|candidate| temper * candidate.score).collect();
        exponentiate(&mut weights);
        let staying = std::mem::take(&mut weights[current]);
        let (chosen, others) =
            (categorical(&mut worker.rng, &weights), weights.iter().sum::<f64>());
        if others == 0.0 {
            return (0.0, None);
        }
        let leaving = others / (others + staying);
        // Proposing only the others (Liu 1996) moves more often than a Gibbs draw would.
        if uniform(&mut worker.rng) * (others - weights[chosen] + staying) >= others {
            return (leaving, None);
        }
        let (from, to) = (&candidates[current], &candidates[chosen]);
        if from.label == to.label {
            return (leaving, None);
        }
        let log_ratio = self.correction(node, to, worker).and_then(|joining| {
            Some(
                (1.0 - temper) * (to.score - from.score) + joining
                    - self.correction(node, from, worker)?,
            )
        });
        let accepted = log_ratio.is_some_and(|log_ratio| accept(&mut worker.rng, log_ratio));
        (leaving, accepted.then(|| candidates.swap_remove(chosen)))
    }

    /// The candidates, scored for their prior and for the between-block ties that they replace.
    /// The first is a block of the node's own. `None` if the node cannot move alone.
    fn list_candidates(
        &self,
        node: u32,
        sweep: &Sweep<'_>,
        worker: &mut Worker<'_>,
        candidates: &mut SmallVec<[Candidate; 12]>,
    ) -> Option<()> {
        let home = self.state.labels[node as usize] as usize;
        let has_others = |label: usize| self.blocks[label].size() > usize::from(label == home);
        let between = worker.context.problem.model.between.as_deref().zip(self.between.as_ref());
        let candidate = |label: usize, log_prior: f64| {
            let untied = between.map_or(0.0, |(terms, law)| {
                law.log_untied(terms, node, &self.blocks[label].data, label == home)
            });
            Candidate {
                label: Some(label),
                row: Row::new(),
                score: log_prior - untied,
                estimate: None,
            }
        };
        let alone = sweep.empty.total() + if has_others(home) { 0.0 } else { self.state.pi[home] };
        candidates.push(Candidate {
            label: None,
            row: Row::new(),
            score: alone.ln(),
            estimate: None,
        });
        let find = |candidates: &[Candidate], label| {
            candidates.iter().position(|listed| listed.label == Some(label))
        };

        for (other, state) in row_of(&self.network, node as usize) {
            let ((terms, law), label) = (between?, self.state.labels[other] as usize);
            let at = find(candidates, label).unwrap_or_else(|| {
                candidates.push(candidate(label, sweep.log_pi[label]));
                candidates.len() - 1
            });
            let other = other as u32;
            candidates[at].row.push((
                self.blocks[label].data.members.partition_point(|&member| member < other),
                state,
            ));
            for (_, tail, head) in
                [(1, node, other), (2, other, node)].into_iter().filter(|tie| state & tie.0 != 0)
            {
                candidates[at].score -= law.log_tie(terms, &self.network, tail, head);
            }
        }
        let listed = candidates.len();
        let is_new = |candidates: &[Candidate], label| {
            has_others(label) && find(&candidates[..listed], label).is_none()
        };
        if self.blocks.len() <= FEW_BLOCKS {
            let rest: SmallVec<[usize; FEW_BLOCKS]> =
                (0..self.blocks.len()).filter(|&label| is_new(candidates, label)).collect();
            candidates.extend(rest.into_iter().map(|label| candidate(label, sweep.log_pi[label])));
            return Some(());
        }
        for guest in 0..GUESTS {
            let label = if guest == 0 && is_new(candidates, home) {
                home
            } else {
                let point = uniform(&mut worker.rng);
                sweep.cumulative.partition_point(|&sum| sum <= point).min(self.blocks.len() - 1)
            };
            if is_new(candidates, label) {
                candidates.push(candidate(label, -(GUESTS as f64).ln()));
            }
        }
        Some(())
    }
}
