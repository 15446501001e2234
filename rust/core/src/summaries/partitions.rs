//! Stored draws of the blocks, and how often each node was in each.

use rayon::prelude::*;

use crate::error::{Result, require};

/// A block's number. Two bytes a node keep long runs on large networks small.
pub type Label = i16;

/// Nodes that are counted together, so that each draw is read a cache line at a time.
const TILE: usize = 32;

/// A label for every node in every draw, laid out as (draw, node).
#[derive(Clone, Copy)]
pub struct Partitions<'a> {
    pub(super) labels: &'a [Label],
    pub(super) n_nodes: usize,
    pub(super) n_blocks: usize,
}

impl<'a> Partitions<'a> {
    pub fn new(labels: &'a [Label], n_nodes: usize, n_blocks: usize) -> Result<Self> {
        require(n_nodes > 0 && labels.len().is_multiple_of(n_nodes), "z needs a label per node")?;
        require((1..=Label::MAX as usize).contains(&n_blocks), "the block count is out of range")?;
        let (low, high) = labels.iter().fold((0, 0), |(low, high), &z| (z.min(low), z.max(high)));
        require(low >= 0 && (high as usize) < n_blocks, "a label in z is out of range")?;
        Ok(Self { labels, n_nodes, n_blocks })
    }

    pub fn n_draws(&self) -> usize {
        self.labels.len() / self.n_nodes
    }

    pub(super) fn draw(&self, index: usize) -> &'a [Label] {
        &self.labels[index * self.n_nodes..][..self.n_nodes]
    }

    /// For each node, (block, draws spent there) in the order of the blocks, without zeros.
    pub fn visits(&self) -> Vec<Vec<(Label, u32)>> {
        let tiles = (0..self.n_nodes.div_ceil(TILE)).into_par_iter();
        let scratch = || vec![0; TILE * self.n_blocks];
        tiles
            .map_init(scratch, |counts, tile| self.tile_visits(tile, counts))
            .flatten_iter()
            .collect()
    }

    fn tile_visits(&self, tile: usize, counts: &mut [u32]) -> Vec<Vec<(Label, u32)>> {
        let nodes = tile * TILE..self.n_nodes.min((tile + 1) * TILE);
        let mut visits = vec![Vec::new(); nodes.len()];
        for draw in self.labels.chunks(self.n_nodes) {
            for (node, &label) in draw[nodes.clone()].iter().enumerate() {
                let count = &mut counts[label as usize * TILE + node];
                if *count == 0 {
                    visits[node].push((label, 0));
                }
                *count += 1;
            }
        }
        for (node, blocks) in visits.iter_mut().enumerate() {
            blocks.sort_unstable();
            for (label, count) in blocks {
                *count = std::mem::take(&mut counts[*label as usize * TILE + node]);
            }
        }
        visits
    }
}

/// Sums over a large index set, of which only a few entries are in use at a time.
pub(super) struct Tally {
    sums: Vec<i64>,
    used: Vec<usize>,
}

impl Tally {
    pub fn new(size: usize) -> Self {
        Self { sums: vec![0; size], used: Vec::new() }
    }

    /// `amount` must be positive.
    #[inline]
    pub fn add(&mut self, index: usize, amount: i64) {
        if self.sums[index] == 0 {
            self.used.push(index);
        }
        self.sums[index] += amount;
    }

    /// Yields (index, sum) for the entries in use, and resets them.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, i64)> {
        self.used.drain(..).map(|index| (index, std::mem::take(&mut self.sums[index])))
    }
}
