//! The order of visits in one row of a large block's sweep.

use crate::graph::{Adjacency, Neighbours, WORD};

/// Walks to a node are counted up to this many.
pub const MANY_WALKS: usize = 3;

/// What is known of 64 nodes, a bit for each.
#[derive(Clone, Copy, Default)]
struct Nodes {
    /// Those that must be visited whatever their noise.
    near: u64,
    /// Those whose noise is low enough for a tie even if they are not near.
    hit: u64,
    /// Those at the end of at least one, two and three two-step walks from the row's node, now
    /// or earlier in this row.
    walks: [u64; MANY_WALKS],
}

/// The pairs of one row that are still to be visited, as the bits of their other nodes.
pub struct Agenda {
    words: Vec<Nodes>,
    noise: Vec<f64>,
    /// A bit for each word that may hold a node to visit, and for each that may hold walks.
    occupied: Vec<u64>,
    walked: Vec<u64>,
}

pub struct Visit {
    pub node: usize,
    /// Of a hit. A near node needs fresh noise.
    pub noise: Option<f64>,
    pub walks: usize,
}

#[inline(always)]
fn from(first: usize, word: usize) -> u64 {
    u64::MAX.unbounded_shl(first.saturating_sub(word * WORD) as u32)
}

impl Agenda {
    pub fn new(size: usize) -> Self {
        let words = vec![Nodes::default(); size.div_ceil(WORD)];
        let occupied = vec![0; words.len().div_ceil(WORD)];
        Self { words, noise: vec![0.0; size], walked: occupied.clone(), occupied }
    }

    /// Marks these nodes, from `first` on, as near.
    #[inline(always)]
    pub fn add_near(&mut self, graph: &impl Adjacency, nodes: Neighbours, first: usize) {
        graph.for_each_word(
            nodes,
            #[inline(always)]
            |word, bits| {
                let bits = bits & from(first, word);
                self.words[word].near |= bits;
                self.occupied[word / WORD] |= u64::from(bits != 0) << (word % WORD);
            },
        );
    }

    /// Counts a walk to each of these nodes from `first` on. The second makes a node near.
    #[inline(always)]
    pub fn add_walks(&mut self, graph: &impl Adjacency, nodes: Neighbours, first: usize) {
        graph.for_each_word(
            nodes,
            #[inline(always)]
            |word, bits| {
                let (bits, known) = (bits & from(first, word), &mut self.words[word]);
                let [once, twice, thrice] = known.walks;
                known.walks = [once | bits, twice | once & bits, thrice | twice & bits];
                known.near |= once & bits;
                self.occupied[word / WORD] |= u64::from(once & bits != 0) << (word % WORD);
                self.walked[word / WORD] |= 1 << (word % WORD);
            },
        );
    }

    /// Forgets the walks of a finished row.
    #[inline(always)]
    pub fn clear_walks(&mut self) {
        for (group, walked) in self.walked.iter_mut().enumerate() {
            while *walked != 0 {
                self.words[group * WORD + walked.trailing_zeros() as usize].walks = [0; MANY_WALKS];
                *walked &= *walked - 1;
            }
        }
    }

    #[inline(always)]
    pub fn add_hit_if(&mut self, wanted: bool, node: usize, noise: f64) {
        let word = node / WORD;
        self.noise[node] = noise;
        self.words[word].hit |= u64::from(wanted) << (node % WORD);
        self.occupied[word / WORD] |= u64::from(wanted) << (word % WORD);
    }

    pub fn clear_hits(&mut self) {
        self.words.iter_mut().for_each(|nodes| nodes.hit = 0);
    }

    /// Removes the smallest node. `group` is where to start looking.
    #[inline(always)]
    pub fn pop(&mut self, group: &mut usize) -> Option<Visit> {
        loop {
            let occupied = self.occupied.get_mut(*group)?;
            if *occupied == 0 {
                *group += 1;
                continue;
            }
            let word = *group * WORD + occupied.trailing_zeros() as usize;
            let nodes = &mut self.words[word];
            let (near, all) = (nodes.near, nodes.near | nodes.hit);
            let rest = all & all.wrapping_sub(1);
            (nodes.near, nodes.hit) = (near & rest, nodes.hit & rest);
            *occupied ^= u64::from(rest == 0) << (word % WORD);
            if all != 0 {
                let (bit, [once, twice, thrice]) = (all.trailing_zeros(), nodes.walks);
                let node = word * WORD + bit as usize;
                let walks = (once >> bit & 1) + (twice >> bit & 1) + (thrice >> bit & 1);
                let noise = (near & !rest == 0).then_some(self.noise[node]);
                return Some(Visit { node, noise, walks: walks as usize });
            }
        }
    }
}
