//! How often each pair of nodes shares a block.
//!
//! Draws are taken 64 at a time: a node's stay in a block is then one word, and a pair's count an
//! AND and a popcount. Only nodes that visit the same block are ever compared, so the cost is
//! lowest for relabelled draws.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::partitions::{Label, Partitions, Tally};
use crate::error::{Error, Result};

/// For each node, (later node, draws together) in node order, where that is `at_least` draws.
pub fn coclustering(
    draws: Partitions,
    at_least: u32,
    stop: &AtomicBool,
) -> Result<Vec<Vec<(u32, u32)>>> {
    let chunks = draws.labels.par_chunks(64 * draws.n_nodes);
    let batches: Vec<Batch> =
        chunks.map(|labels| Batch::of(Partitions { labels, ..draws })).collect();
    let partners = |tally: &mut Tally, node: usize| {
        for batch in &batches {
            batch.count_partners(node, tally);
        }
        let counts = tally.drain().map(|(other, count)| (other as u32, count as u32));
        let mut row: Vec<_> = counts.filter(|&(_, count)| count >= at_least).collect();
        row.sort_unstable();
        if stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(row) }
    };
    (0..draws.n_nodes).into_par_iter().map_init(|| Tally::new(draws.n_nodes), partners).collect()
}

/// The draws of one batch in which a node is in a block.
struct Stay {
    block: Label,
    node: u32,
    draws: u64,
}

struct Batch {
    /// Sorted by block, then by node.
    stays: Vec<Stay>,
    /// Positions in `stays`, node after node.
    by_node: Vec<u32>,
    node_starts: Vec<u32>,
}

impl Batch {
    fn of(draws: Partitions) -> Self {
        let mut stays = Vec::new();
        let mut node_starts = vec![0];
        let mut words = vec![0_u64; draws.n_blocks];
        for node in 0..draws.n_nodes {
            let path = || draws.labels[node..].iter().step_by(draws.n_nodes);
            for (draw, &block) in path().enumerate() {
                words[block as usize] |= 1 << draw;
            }
            for &block in path() {
                let draws = std::mem::take(&mut words[block as usize]);
                if draws != 0 {
                    stays.push(Stay { block, node: node as u32, draws });
                }
            }
            node_starts.push(stays.len() as u32);
        }
        stays.sort_by_key(|stay| stay.block);
        stays.shrink_to_fit();
        let mut by_node: Vec<u32> = (0..stays.len() as u32).collect();
        by_node.sort_unstable_by_key(|&position| stays[position as usize].node);
        Self { stays, by_node, node_starts }
    }

    fn count_partners(&self, node: usize, tally: &mut Tally) {
        let own = self.node_starts[node] as usize..self.node_starts[node + 1] as usize;
        for &position in &self.by_node[own] {
            let stay = &self.stays[position as usize];
            let later = self.stays[position as usize + 1..].iter();
            for other in later.take_while(|other| other.block == stay.block) {
                let together = stay.draws & other.draws;
                if together != 0 {
                    tally.add(other.node as usize, together.count_ones().into());
                }
            }
        }
    }
}
