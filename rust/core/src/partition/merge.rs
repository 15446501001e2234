//! Lowers the number of blocks by the merges that cost least.

use super::assignment::Assignment;
use super::graph::{Graph, compact, singletons};

/// Merges the `count` blocks of `labels` until `target` are left. Pinned blocks stay apart, so
/// `target` must be at least their number.
pub fn merge_down(graph: &Graph, labels: &mut [u32], count: usize, target: usize) {
    let mut blocks = graph.aggregate(labels, count);
    let mut merged = singletons(count);
    while blocks.n_items() > target {
        let mut step = merge_cheapest(&blocks, blocks.n_items() - target);
        let left = compact(&mut step);
        merged.iter_mut().for_each(|label| *label = step[*label as usize]);
        blocks = blocks.aggregate(&step, left);
    }
    labels.iter_mut().for_each(|label| *label = merged[*label as usize]);
}

/// Makes at least one merge and at most `most`. Prices go stale as blocks merge, so one round
/// takes only the cheapest few.
fn merge_cheapest(graph: &Graph, most: usize) -> Vec<u32> {
    let n_items = graph.n_items();
    let mut blocks = Assignment::new(graph, singletons(n_items));
    // Without a link, the cheapest partner is a light one: the lightest, or one of like weight.
    let weights: Vec<f64> = (0..n_items).map(|item| blocks.own_cost(item)).collect();
    let mut by_weight: Vec<usize> = (0..n_items).collect();
    by_weight.sort_by(|&a, &b| weights[a].total_cmp(&weights[b]));
    let best_partner = |blocks: &mut Assignment, rank: usize| {
        let others = [0, rank.saturating_sub(1), (rank + 1).min(n_items - 1)];
        blocks.options(by_weight[rank], &others.map(|rank| by_weight[rank]), |_| true).best
    };
    let mut movers: Vec<(usize, f64)> = (0..n_items)
        .filter(|&rank| !graph.pinned[by_weight[rank]])
        .filter_map(|rank| Some((rank, best_partner(&mut blocks, rank)?.1)))
        .collect();
    movers.sort_by(|a, b| b.1.total_cmp(&a.1));
    for &(rank, _) in movers.iter().take(most.min(n_items.div_ceil(4))) {
        if blocks.is_alone(by_weight[rank])
            && let Some((partner, _)) = best_partner(&mut blocks, rank)
        {
            blocks.relocate(by_weight[rank], Some(partner));
        }
    }
    blocks.labels
}
