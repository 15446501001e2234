//! Undoing label switching, by Stephens (2000), JRSS B 62, 795-809.
//!
//! The loss is the Kullback-Leibler divergence from each draw's memberships to their mean over
//! draws. The algorithm alternates between that mean and each draw's best permutation. Shares
//! below `FLOOR` count as `FLOOR`, which keeps the loss finite and each assignment sparse.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::assignment::Assignment;
use super::partitions::{Label, Partitions, Tally};
use crate::error::{Error, Result};

const FLOOR: f64 = 0.005;
/// Gains are whole numbers, in this many steps to a unit of log-probability.
const RESOLUTION: f64 = 65536.0;
const MOST_PASSES: usize = 10;
/// A pass that raises the fit by less than this share is the last.
const TOLERANCE: f64 = 1e-4;
const END: usize = usize::MAX;

pub struct Relabelled {
    /// The new labels, as (draw, node). Block 0 is the largest of the point estimate.
    pub labels: Vec<Label>,
    /// The old label of each new one, as (draw, block).
    pub sources: Vec<Label>,
}

pub fn relabel(raw: Partitions, stop: &AtomicBool) -> Result<Relabelled> {
    let n_draws = raw.n_draws();
    if n_draws == 0 {
        return Ok(Relabelled { labels: Vec::new(), sources: Vec::new() });
    }
    // The loss has local minima. Growing the set of draws from one lets the blocks that the first
    // draw lacks each find a label of their own.
    let mut mean = Mean::of(Partitions { labels: raw.draw(n_draws - 1), ..raw });
    for count in (1..).map(|power| 1 << power).take_while(|&count| count < n_draws.min(256)) {
        let spread: Vec<usize> = (0..count).map(|index| index * n_draws / count).collect();
        mean = Mean::of(Partitions { labels: &mean.align(raw, &spread, stop)?.labels, ..raw });
    }
    let all: Vec<usize> = (0..n_draws).collect();
    let mut passes = 0;
    loop {
        let mut aligned = mean.align(raw, &all, stop)?;
        let before = mean.fit;
        mean = Mean::of(Partitions { labels: &aligned.labels, ..raw });
        passes += 1;
        if passes == MOST_PASSES || passes > 1 && mean.fit <= before * (1.0 + TOLERANCE) {
            aligned.reorder(&mean.largest_first);
            return Ok(aligned);
        }
    }
}

impl Relabelled {
    fn reorder(&mut self, order: &[usize]) {
        let mut place = vec![0; order.len()];
        for (position, &block) in order.iter().enumerate() {
            place[block] = position as Label;
        }
        for label in &mut self.labels {
            *label = place[*label as usize];
        }
        let mut old = vec![0; order.len()];
        for sources in self.sources.chunks_mut(order.len()) {
            old.copy_from_slice(sources);
            for (source, &block) in sources.iter_mut().zip(order) {
                *source = old[block];
            }
        }
    }
}

/// The mean memberships of some aligned draws.
struct Mean {
    /// For each node, (block, log(share / FLOOR)) where that is positive.
    gains: Vec<Vec<(usize, i64)>>,
    /// The blocks by their size in the point estimate, then by their mean size.
    largest_first: Vec<usize>,
    /// The mean total gain of a draw: the loss is a constant less this.
    fit: f64,
}

impl Mean {
    fn of(aligned: Partitions) -> Self {
        let n_draws = aligned.n_draws() as f64;
        let mut sizes = vec![(0, 0, Reverse(END)); aligned.n_blocks];
        let mut fit = 0.0;
        let mut gains = Vec::with_capacity(aligned.n_nodes);
        for (node, visits) in aligned.visits().into_iter().enumerate() {
            let mut row = Vec::new();
            for &(block, count) in &visits {
                let share = f64::from(count) / n_draws;
                let gain = ((share / FLOOR).ln() * RESOLUTION) as i64;
                sizes[block as usize].1 += u64::from(count);
                if gain > 0 {
                    row.push((block as usize, gain));
                    fit += share * gain as f64;
                }
            }
            gains.push(row);
            if let Some(&(block, _)) = visits.iter().min_by_key(|visit| Reverse(visit.1)) {
                let (members, _, first_node) = &mut sizes[block as usize];
                *members += 1;
                *first_node = Reverse(node.min(first_node.0));
            }
        }
        let mut largest_first: Vec<usize> = (0..aligned.n_blocks).collect();
        largest_first.sort_by_key(|&block| Reverse(sizes[block]));
        Self { gains, largest_first, fit }
    }

    fn align(&self, raw: Partitions, draws: &[usize], stop: &AtomicBool) -> Result<Relabelled> {
        let mut labels = vec![0; draws.len() * raw.n_nodes];
        let mut sources = vec![0; draws.len() * raw.n_blocks];
        (draws, labels.par_chunks_mut(raw.n_nodes), sources.par_chunks_mut(raw.n_blocks))
            .into_par_iter()
            .with_min_len(8)
            .try_for_each_init(
                || Aligner::new(raw.n_nodes, raw.n_blocks),
                |aligner, (&draw, labels, sources)| {
                    aligner.align(self, raw.draw(draw), labels, sources);
                    if stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
                },
            )?;
        Ok(Relabelled { labels, sources })
    }
}

/// Working memory for the best permutation of one draw.
struct Aligner {
    /// Each block's members, as a linked list.
    first_member: Vec<usize>,
    next_member: Vec<usize>,
    tally: Tally,
    solver: Assignment,
    new_label: Vec<Label>,
}

impl Aligner {
    fn new(n_nodes: usize, n_blocks: usize) -> Self {
        Self {
            first_member: vec![END; n_blocks],
            next_member: vec![END; n_nodes],
            tally: Tally::new(n_blocks),
            solver: Assignment::new(n_blocks),
            new_label: vec![0; n_blocks],
        }
    }

    fn align(&mut self, mean: &Mean, raw: &[Label], labels: &mut [Label], sources: &mut [Label]) {
        self.first_member.fill(END);
        for (node, &block) in raw.iter().enumerate() {
            self.next_member[node] =
                std::mem::replace(&mut self.first_member[block as usize], node);
        }
        self.solver.clear();
        for &first in &self.first_member {
            let mut node = first;
            while node != END {
                for &(block, gain) in &mean.gains[node] {
                    self.tally.add(block, gain);
                }
                node = self.next_member[node];
            }
            self.solver.add_row(self.tally.drain());
        }
        // A block like none of the mean's takes the least used label, so as to blur no other.
        let mut free = mean.largest_first.iter().copied().filter(|&k| !self.solver.is_taken(k));
        for (old, &first) in self.first_member.iter().enumerate() {
            let spare = || if first == END { free.next() } else { free.next_back() };
            let new = self.solver.column_of(old).or_else(spare).expect("a label for every block");
            (self.new_label[old], sources[new]) = (new as Label, old as Label);
        }
        for (label, &old) in labels.iter_mut().zip(raw) {
            *label = self.new_label[old as usize];
        }
    }
}
