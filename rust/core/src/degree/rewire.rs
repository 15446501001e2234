//! A reversible chain over the networks that share a model's sufficient statistics.

use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::graph::Tie;
use crate::random::{Rng, below};

/// Every proposal is symmetric, so the chain's stationary distribution is uniform.
pub struct Rewiring {
    n_nodes: usize,
    directed: bool,
    /// Whether the out-degrees and the in-degrees are held. The number of ties always is.
    held: [bool; 2],
    ties: Vec<Tie>,
    places: FxHashMap<Tie, usize>,
}

impl Rewiring {
    pub fn new(n_nodes: usize, ties: Vec<Tie>, directed: bool, held: [bool; 2]) -> Self {
        let places = ties.iter().enumerate().map(|(place, &tie)| (tie, place)).collect();
        Self { n_nodes, directed, held, ties, places }
    }

    pub fn ties(&self) -> &[Tie] {
        &self.ties
    }

    pub fn step(&mut self, rng: &mut Rng) {
        if self.ties.is_empty() {
            return;
        }
        let (first, second) = (below(rng, self.ties.len()), below(rng, self.ties.len()));
        let ([a, b], [c, d]) = (self.ties[first], self.ties[second]);
        if self.held != [true; 2] {
            let mut end = |node, held| if held { node } else { below(rng, self.n_nodes) as u32 };
            let moved = [end(a, self.held[0]), end(b, self.held[1])];
            self.replace([first], [moved]);
        } else if !self.directed && rng.random() {
            self.replace([first, second], [[a, c], [d, b]]);
        } else if b != c || !self.directed {
            self.replace([first, second], [[a, d], [c, b]]);
        } else if let Some(&third) = self.places.get(&[d, a]) {
            // Swaps alone cannot turn a 3-cycle round (Rao, Jana and Bandyopadhyay 1996).
            self.replace([first, second, third], [[b, a], [d, b], [a, d]]);
        }
    }

    /// Puts `new` at `places`, unless one of them is a loop or a tie already.
    fn replace<const N: usize>(&mut self, places: [usize; N], new: [Tie; N]) {
        let new = new.map(|[i, j]| if self.directed { [i, j] } else { [i.min(j), i.max(j)] });
        if new.iter().any(|tie| tie[0] == tie[1] || self.places.contains_key(tie)) {
            return;
        }
        for (place, tie) in places.into_iter().zip(new) {
            self.places.remove(&self.ties[place]);
            self.places.insert(tie, place);
            self.ties[place] = tie;
        }
    }
}
