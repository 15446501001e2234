//! The Leiden algorithm (Traag, Waltman and van Eck 2019), with bounds on the number of blocks.

use std::collections::VecDeque;

use rand::seq::SliceRandom;

use super::assignment::{Assignment, Options};
use super::graph::{Graph, compact, singletons};
use crate::random::Rng;

/// A move must gain more than rounding error, or two moves could undo each other for ever.
const LEAST_GAIN: f64 = 1e-4;
/// Visits per item after which local moving gives up on settling.
const MOST_VISITS: usize = 30;

/// No move takes the number of blocks outside `fewest..=most`, and each block earns `reward`.
#[derive(Clone, Copy)]
pub struct Rules {
    pub fewest: usize,
    pub most: usize,
    pub reward: f64,
}

impl Rules {
    pub const FREE: Self = Self { fewest: 1, most: usize::MAX, reward: 0.0 };
}

/// Improves `labels` by moving items, then ever larger groups of them. Returns the block count.
pub fn leiden(graph: &Graph, labels: &mut Vec<u32>, rules: Rules, rng: &mut Rng) -> usize {
    *labels = move_items(graph, std::mem::take(labels), rules, rng);
    let count = compact(labels);
    let mut groups = refine(graph, labels, rng);
    let n_groups = compact(&mut groups);
    if n_groups == graph.n_items() {
        return count;
    }
    let mut coarse = vec![0; n_groups];
    groups.iter().zip(&*labels).for_each(|(&group, &label)| coarse[group as usize] = label);
    let count = leiden(&graph.aggregate(&groups, n_groups), &mut coarse, rules, rng);
    groups.iter().zip(labels).for_each(|(&group, label)| *label = coarse[group as usize]);
    count
}

/// The movable items in random order. Runs of them stay together, which spares the cache.
fn visiting_order(graph: &Graph, rng: &mut Rng) -> Vec<usize> {
    let items: Vec<usize> = (0..graph.n_items()).filter(|&item| !graph.pinned[item]).collect();
    let mut runs: Vec<&[usize]> = items.chunks(1 + items.len() / 4096).collect();
    runs.shuffle(rng);
    runs.concat()
}

/// Moves each item to its best block, and revisits the neighbours that it leaves outside.
pub fn move_items(graph: &Graph, labels: Vec<u32>, rules: Rules, rng: &mut Rng) -> Vec<u32> {
    let mut blocks = Assignment::new(graph, labels);
    let mut queue = VecDeque::from(visiting_order(graph, rng));
    // Pinned items count as waiting for ever.
    let mut waiting = vec![true; graph.n_items()];
    for _ in 0..MOST_VISITS * graph.n_items() {
        let Some(item) = queue.pop_front() else { break };
        waiting[item] = false;
        let alone = blocks.is_alone(item);
        if alone && blocks.count <= rules.fewest {
            continue;
        }
        let Options { stay, best } = blocks.options(item, &[], |_| true);
        let may_found = !alone && blocks.count < rules.most;
        let (target, worth) = match best {
            Some((block, worth)) if !may_found || worth > rules.reward => (Some(block), worth),
            _ if may_found => (None, rules.reward),
            _ => continue,
        };
        if worth < LEAST_GAIN + if alone { rules.reward } else { stay } {
            continue;
        }
        blocks.relocate(item, target);
        for &(other, _) in graph.links.row(item) {
            let other = other as usize;
            if !waiting[other] && blocks.labels[other] != blocks.labels[item] {
                waiting[other] = true;
                queue.push_back(other);
            }
        }
    }
    blocks.labels
}

/// Splits each block into connected groups, which the next level can move apart.
fn refine(graph: &Graph, labels: &[u32], rng: &mut Rng) -> Vec<u32> {
    let mut groups = Assignment::new(graph, singletons(graph.n_items()));
    for item in visiting_order(graph, rng) {
        if groups.is_alone(item)
            && let Some((group, worth)) =
                groups.options(item, &[], |other| labels[other] == labels[item]).best
            && worth > 0.0
        {
            groups.relocate(item, Some(group));
        }
    }
    groups.labels
}
