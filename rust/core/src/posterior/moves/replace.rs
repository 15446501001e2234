//! Whether two new blocks replace two old ones, by delayed acceptance (Christen and Fox 2005).
//!
//! Most proposals are hopeless. The first screen spares them the pass over all labels that the
//! exact prior needs, and the second, by the mean field, their auxiliary draws. In each, only the
//! part of the verdict that is beyond its likely error counts.

use std::sync::Arc;

use super::evidence::{BlockPrior, Evidence};
use crate::posterior::block::{BlockState, Subgraph};
use crate::posterior::chain::Chain;
use crate::posterior::problem::Problem;
use crate::posterior::worker::{Context, Worker};
use crate::random::{accept, categorical};

/// About how far the mean field may miss a log normalizer, for each node of the block.
const DOUBT_PER_NODE: f64 = 0.3;
/// About how far the order of the labels may change a log prior ratio.
const DOUBT_OF_ORDER: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Both labels are given.
    Exchange,
    /// The second label stands for an empty one, which is still to be drawn.
    Split,
    /// The reverse of a split.
    Merge,
}

pub struct Regrouping {
    pub kind: Kind,
    pub labels: [usize; 2],
    pub members: [Vec<u32>; 2],
    /// Without the draw of an empty label.
    pub log_hastings: f64,
}

type Labelled = ([usize; 2], [BlockState; 2]);

fn beyond(doubt: f64, guess: f64) -> f64 {
    guess - guess.clamp(-doubt, doubt)
}

impl Chain {
    /// Returns a guess at the log acceptance ratio.
    pub(super) fn try_regrouping(&mut self, context: Context<'_>, regrouping: Regrouping) -> f64 {
        let (problem, Regrouping { kind, labels, members, log_hastings }) =
            (context.problem, regrouping);
        let new = members.map(|members| self.subgraph(problem, members));
        let mut log_rest = log_hastings;
        self.state.work += 1000.0;
        if let (Some(terms), Some(law)) = (&problem.model.between, &self.between) {
            for (&label, data) in labels.iter().zip(&new) {
                log_rest += law.log_likelihood(terms, &self.blocks[label].data)
                    - law.log_likelihood(terms, data);
            }
        }
        let (guess, accepted) = self
            .with_worker(context, |chain, worker| chain.judge(kind, labels, new, log_rest, worker));
        if let Some((labels, blocks)) = accepted {
            for (label, block) in labels.into_iter().zip(blocks) {
                self.blocks[label] = block;
                self.label_members(label);
            }
        }
        guess
    }

    /// About `label_blocks`, at a cost that does not grow with the number of labels.
    fn rough_log_prior(
        &self,
        problem: &Problem,
        kind: Kind,
        labels: [usize; 2],
        new: [usize; 2],
    ) -> f64 {
        let (prior, alpha, n_labels) =
            (problem.model.partition, self.state.concentration, self.blocks.len());
        let factor = |side: usize, size| match kind {
            Kind::Exchange => prior.log_block_factor(alpha, size, labels[side] + 1 == n_labels),
            _ => prior.log_unlabelled_factor(alpha, size, n_labels),
        };
        let change =
            |side| factor(side, new[side]) - factor(side, self.blocks[labels[side]].size());
        change(0) + change(1)
    }

    /// The labels of blocks of the `new` sizes, and their log prior and Hastings ratio. A split
    /// draws an empty label in proportion to its mean probability.
    fn label_blocks(
        &self,
        kind: Kind,
        mut labels: [usize; 2],
        new: [usize; 2],
        worker: &mut Worker<'_>,
    ) -> ([usize; 2], f64) {
        let (prior, alpha) = (worker.context.problem.model.partition, self.state.concentration);
        let sizes = self.sizes();
        worker.account.work += 20.0 * sizes.len() as f64;
        let vacancies = |sizes: &[usize]| {
            let mut shares = prior.mean(alpha, sizes);
            shares.iter_mut().zip(sizes).for_each(|(share, &size)| *share *= f64::from(size == 0));
            shares
        };
        let log_chance = |shares: &[f64], at: usize| (shares[at] / shares.iter().sum::<f64>()).ln();
        let mut log_hastings = 0.0;
        if kind == Kind::Split {
            let shares = vacancies(&sizes);
            labels[1] = categorical(&mut worker.rng, &shares);
            log_hastings = -log_chance(&shares, labels[1]);
        }
        let mut new_sizes = sizes.clone();
        (new_sizes[labels[0]], new_sizes[labels[1]]) = (new[0], new[1]);
        if kind == Kind::Merge {
            log_hastings = log_chance(&vacancies(&new_sizes), labels[1]);
        }
        (labels, log_hastings + prior.log_ratio(alpha, &sizes, &new_sizes))
    }

    /// A guess at the log ratio; and the new blocks with their labels, if the move is accepted.
    fn judge(
        &self,
        kind: Kind,
        labels: [usize; 2],
        new: [Arc<Subgraph>; 2],
        log_rest: f64,
        worker: &mut Worker<'_>,
    ) -> (f64, Option<Labelled>) {
        let (problem, sizes) = (worker.context.problem, [new[0].size(), new[1].size()]);
        let prior = match (problem.is_pooled(), self.block_prior()) {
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
        let (mut guess, mut doubt) = (log_known, 0.0);
        for (evidence, sign, sampler) in &mut unknown {
            guess -= *sign * sampler.mean_field().0;
            doubt += DOUBT_PER_NODE * evidence.block.size() as f64;
        }

        let rough = guess + self.rough_log_prior(problem, kind, labels, sizes);
        let mut verdict = || {
            let first = beyond(doubt + DOUBT_OF_ORDER, rough);
            accept(&mut worker.rng, first).then_some(())?;
            let (labels, log_prior) = self.label_blocks(kind, labels, sizes, worker);
            let second = beyond(doubt, guess + log_prior);
            accept(&mut worker.rng, second - first).then_some(())?;
            let estimates = unknown.iter_mut().map(|(evidence, sign, sampler)| {
                Some(*sign * evidence.log_normalizer(sampler, *sign > 0.0, worker)?)
            });
            let log_ratio = log_known + log_prior - estimates.sum::<Option<f64>>()?;
            accept(&mut worker.rng, log_ratio - second).then_some(labels)
        };
        let labels = verdict();
        worker.account.work += unknown.into_iter().map(|(.., sampler)| sampler.work).sum::<f64>();
        (rough, labels.map(|labels| (labels, new.map(|evidence| evidence.block))))
    }
}
