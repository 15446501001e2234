//! Updates of the concentration, the order of the labels and the block probabilities.

use super::acceptance;
use crate::posterior::block::BlockState;
use crate::posterior::chain::Chain;
use crate::posterior::partition_prior::PartitionPrior::StickBreaking;
use crate::posterior::priors::Concentration;
use crate::posterior::worker::Context;
use crate::random::{Rng, accept, categorical, exponential, normal, uniform};

/// Among this few labels, swaps of neighbours soon reach any order.
const FEW_LABELS: usize = 32;

/// The labels in an order drawn as untruncated stick-breaking would give it, given the partition:
/// each position takes a block in proportion to its size, or stays empty in proportion to
/// `alpha`. `None` if the blocks do not fit.
fn size_biased_order(sizes: &[usize], alpha: f64, rng: &mut Rng) -> Option<Vec<usize>> {
    let occupied = (0..sizes.len()).filter(|&label| sizes[label] > 0);
    let mut arrivals: Vec<(f64, usize)> =
        occupied.map(|label| (exponential(rng) / sizes[label] as f64, label)).collect();
    arrivals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut empty = (0..sizes.len()).filter(|&label| sizes[label] == 0);
    let (mut order, mut next_gap) = (Vec::with_capacity(sizes.len()), exponential(rng) / alpha);
    for (time, label) in arrivals {
        while next_gap < time {
            order.push(empty.next()?);
            next_gap += exponential(rng) / alpha;
        }
        order.push(label);
    }
    order.extend(empty);
    Some(order)
}

/// What the truncation multiplies the probability of the labels by, on the log scale.
fn log_truncation(alpha: f64, last_size: usize) -> f64 {
    let factor = |is_last| StickBreaking.log_block_factor(alpha, last_size, is_last);
    factor(true) - factor(false) + ((alpha + last_size as f64) / alpha).ln()
}

impl Chain {
    pub(in crate::posterior) fn update_block_probabilities(&mut self, context: Context<'_>) {
        let model = &context.problem.model;
        if model.n_blocks == 1 && matches!(model.priors.concentration, Concentration::Fixed(_)) {
            return;
        }
        let ordered = model.partition == StickBreaking && context.problem.is_latent();
        if ordered {
            self.redraw_order(context);
            self.swap_labels();
            if model.n_blocks > FEW_LABELS {
                self.swap_last_label();
            }
        }
        self.update_concentration(context);
        self.state.pi =
            model.partition.draw(self.state.concentration, &self.sizes(), &mut self.state.rng);
        if ordered {
            self.swap_distant_labels();
        }
        self.state.work += 1000.0 + 250.0 * model.n_blocks as f64;
    }

    /// Tries swaps of labels about the concentration apart, while the probabilities stay in place
    /// (Papaspiliopoulos and Roberts 2008). They carry labels far where the truncation binds too
    /// hard for a whole new order.
    pub(in crate::posterior) fn swap_distant_labels(&mut self) {
        let (mut sizes, state) = (self.sizes(), &mut self.state);
        let log_pi: Vec<f64> = state.pi.iter().map(|share| share.ln()).collect();
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        for first in (0..2).flat_map(|_| 0..log_pi.len()) {
            let distance = (exponential(&mut state.rng) * state.concentration / 2.0) as usize;
            let Some(&other) = log_pi[first + 1..].get(distance) else { continue };
            let second = first + 1 + distance;
            let moved = sizes[second] as f64 - sizes[first] as f64;
            if moved != 0.0 && accept(&mut state.rng, moved * (log_pi[first] - other)) {
                sizes.swap(first, second);
                order.swap(first, second);
            }
        }
        self.reorder(&order);
    }

    pub(in crate::posterior) fn update_concentration(&mut self, context: Context<'_>) {
        let (model, sizes) = (&context.problem.model, self.sizes());
        if let Concentration::Fixed(_) = model.priors.concentration {
            return;
        }
        let state = &mut self.state;
        let log_density = |alpha| {
            model.priors.concentration.log_kernel(alpha)
                + model.partition.log_likelihood(alpha, &sizes)
        };
        let mut current = log_density(state.concentration);
        for _ in 0..2 {
            let alpha = state.concentration
                * (state.tuning.concentration.size * normal(&mut state.rng)).exp();
            let proposed = log_density(alpha);
            let probability = acceptance(proposed - current);
            state.tuning.concentration.observe(probability, context.warming);
            if uniform(&mut state.rng) < probability {
                (state.concentration, current) = (alpha, proposed);
            }
        }
    }

    /// Proposes a new concentration together with a whole new order, where swaps would take
    /// long to carry a label across hundreds of positions.
    pub(in crate::posterior) fn redraw_order(&mut self, context: Context<'_>) {
        let (problem, sizes) = (context.problem, self.sizes());
        let (prior, old) = (problem.model.priors.concentration, self.state.concentration);
        let occupied = sizes.iter().filter(|&&size| size > 0).count() as f64;
        let rng = &mut self.state.rng;
        let new = if let Concentration::Fixed(_) = prior {
            old
        } else {
            old * (2.0 * normal(rng) / occupied.sqrt()).exp()
        };
        let Some(order) = size_biased_order(&sizes, new, rng) else { return };
        // Ewens's formula gives the probability of the partition without the truncation.
        let log_density = |alpha: f64, last: usize| {
            let ewens = occupied * alpha.ln()
                - StickBreaking.log_block_factor(alpha, problem.nodes.len(), true);
            prior.log_kernel(alpha) + ewens + log_truncation(alpha, sizes[last])
        };
        if accept(rng, log_density(new, order[order.len() - 1]) - log_density(old, order.len() - 1))
        {
            self.state.concentration = new;
            self.reorder(&order);
        }
    }

    /// Tries to swap each label with the next. It works however hard the truncation binds.
    pub(in crate::posterior) fn swap_labels(&mut self) {
        let (alpha, mut sizes) = (self.state.concentration, self.sizes());
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        let mut rest: usize = sizes.iter().sum();
        for label in 0..sizes.len() - 1 {
            let (first, second) = (sizes[label], sizes[label + 1]);
            let swapped = first != second
                && match label + 2 == sizes.len() {
                    true => accept(
                        &mut self.state.rng,
                        StickBreaking.log_ratio(alpha, &[first, second], &[second, first]),
                    ),
                    false => {
                        uniform(&mut self.state.rng) * (alpha + (rest - second) as f64)
                            < alpha + (rest - first) as f64
                    }
                };
            if swapped {
                sizes.swap(label, label + 1);
                order.swap(label, label + 1);
            }
            rest -= sizes[label];
        }
        self.reorder(&order);
    }

    /// Tries to swap the last label with one of a like size. Its block takes what the sticks leave, so its
    /// size bears on the concentration, and such blocks are far from it in the order.
    pub(in crate::posterior) fn swap_last_label(&mut self) {
        const TRIES: usize = 6;
        let (mut sizes, last) = (self.sizes(), self.blocks.len() - 1);
        let likenesses = |sizes: &[usize]| -> Vec<f64> {
            let likeness =
                |&size: &usize| (4.0 + (size.abs_diff(sizes[last]) as f64).powi(2)).powi(-2);
            sizes[..last].iter().map(likeness).collect()
        };
        let log_total = |weights: &[f64]| weights.iter().sum::<f64>().ln();
        for _ in 0..TRIES {
            let (weights, mut swapped) = (likenesses(&sizes), sizes.clone());
            let label = categorical(&mut self.state.rng, &weights);
            swapped.swap(label, last);
            let log_ratio = StickBreaking.log_ratio(self.state.concentration, &sizes, &swapped);
            let log_hastings = log_total(&weights) - log_total(&likenesses(&swapped));
            if accept(&mut self.state.rng, log_ratio + log_hastings) {
                sizes = swapped;
                self.blocks.swap(label, last);
                self.label_members(label);
                self.label_members(last);
            }
        }
        self.state.work += 10.0 * (TRIES * last) as f64;
    }

    pub(super) fn label_members(&mut self, label: usize) {
        for &node in &self.blocks[label].data.members {
            self.state.labels[node as usize] = label as u32;
        }
    }

    /// Gives label `k` to the block that had `order[k]`.
    fn reorder(&mut self, order: &[usize]) {
        let mut old: Vec<Option<BlockState>> = self.blocks.drain(..).map(Some).collect();
        self.blocks.extend(order.iter().filter_map(|&label| old[label].take()));
        (0..order.len()).for_each(|label| self.label_members(label));
    }
}
