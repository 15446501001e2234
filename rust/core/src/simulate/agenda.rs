//! The order of visits in one row of a large block's sweep.

use crate::graph::{Adjacency, Side, WORD};

/// The pairs of one row that are still to be visited, as the bits of their other nodes.
pub struct Agenda {
    /// Nodes that the row's node is tied to or shares a partner with, or once did in this row.
    near: Vec<u64>,
    /// Nodes whose noise is low enough for a tie even if they are far.
    hit: Vec<u64>,
    noise: Vec<f64>,
    /// A bit for each word of `near` and `hit` that may hold a node.
    occupied: Vec<u64>,
}

impl Agenda {
    pub fn new(size: usize) -> Self {
        let words = vec![0; size.div_ceil(WORD)];
        let occupied = vec![0; words.len().div_ceil(WORD)];
        Self { near: words.clone(), hit: words, noise: vec![0.0; size], occupied }
    }

    /// Marks the nodes from `first` on that are tied to `node`.
    #[inline(always)]
    pub fn add_near(&mut self, graph: &impl Adjacency, node: usize, first: usize) {
        for &side in if graph.directed() { &[Side::Out, Side::In][..] } else { &[Side::Out] } {
            graph.for_each_word(
                (side, node),
                #[inline(always)]
                |word, bits| {
                    let passed = first.saturating_sub(word * WORD) as u32;
                    let bits = bits & u64::MAX.unbounded_shl(passed);
                    self.near[word] |= bits;
                    self.occupied[word / WORD] |= u64::from(bits != 0) << (word % WORD);
                },
            );
        }
    }

    #[inline(always)]
    pub fn add_hit_if(&mut self, wanted: bool, node: usize, noise: f64) {
        let word = node / WORD;
        self.noise[node] = noise;
        self.hit[word] |= u64::from(wanted) << (node % WORD);
        self.occupied[word / WORD] |= u64::from(wanted) << (word % WORD);
    }

    pub fn clear_hits(&mut self) {
        self.hit.fill(0);
    }

    #[inline(always)]
    pub fn noise(&self, hit: usize) -> f64 {
        self.noise[hit]
    }

    /// Removes the smallest node, and tells whether it is near. `group` is where to start looking.
    #[inline(always)]
    pub fn pop(&mut self, group: &mut usize) -> Option<(usize, bool)> {
        loop {
            let occupied = self.occupied.get_mut(*group)?;
            if *occupied == 0 {
                *group += 1;
                continue;
            }
            let word = *group * WORD + occupied.trailing_zeros() as usize;
            let (near, all) = (self.near[word], self.near[word] | self.hit[word]);
            let rest = all & all.wrapping_sub(1);
            (self.near[word], self.hit[word]) = (near & rest, self.hit[word] & rest);
            *occupied ^= u64::from(rest == 0) << (word % WORD);
            if all != 0 {
                return Some((word * WORD + all.trailing_zeros() as usize, near & !rest != 0));
            }
        }
    }
}
