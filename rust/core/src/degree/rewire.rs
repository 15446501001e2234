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

/// Whether swaps of two arcs, which keep all degrees, were found that raise and that lower the
/// number of mutual dyads. If so, it is not an extreme given the degrees. `arcs` are sorted.
pub fn mutual_count_can_vary(arcs: &[Tie]) -> bool {
    const TRIES: usize = 1_000_000;
    let has = |arc: Tie| arcs.binary_search(&arc).is_ok();
    let change = |([a, b], [c, d]): (Tie, Tie)| {
        if a == d || c == b || has([a, d]) || has([c, b]) {
            return 0;
        }
        let count = |reverses: [Tie; 2]| reverses.into_iter().filter(|&arc| has(arc)).count();
        count([[d, a], [b, c]]) as i32 - count([[b, a], [d, c]]) as i32
    };
    fn leaving(arcs: &[Tie], node: u32) -> &[Tie] {
        let from = arcs.partition_point(|arc| arc[0] < node);
        &arcs[from..arcs.partition_point(|arc| arc[0] <= node)]
    }
    let mut reversed: Vec<Tie> = arcs.iter().map(|&[a, b]| [b, a]).collect();
    reversed.sort_unstable();
    let mutual = arcs.iter().filter(|&&[a, b]| has([b, a]));
    let spread = arcs.iter().step_by(1 + arcs.len() / 1000);
    let breaking = mutual.flat_map(|&first| spread.clone().map(move |&second| (first, second)));
    // To return the arc from i to j, swap an arc that leaves j with one that enters i.
    let returning = arcs.iter().filter(|&&[i, j]| !has([j, i])).flat_map(|&[i, j]| {
        let entering = leaving(&reversed, i);
        let each = move |&first| entering.iter().map(move |&[head, tail]| (first, [tail, head]));
        leaving(arcs, j).iter().flat_map(each)
    });
    breaking.take(TRIES).any(|swap| change(swap) < 0)
        && returning.take(TRIES).any(|swap| change(swap) > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutual_count_varies_only_between_its_extremes() {
        let cycle = [[0, 1], [1, 2], [2, 3], [3, 0]];
        let pairs = [[0, 1], [1, 0], [2, 3], [3, 2]];
        let both = [cycle, pairs.map(|arc| arc.map(|node| node + 4))].concat();
        assert!(!mutual_count_can_vary(&cycle));
        assert!(!mutual_count_can_vary(&pairs));
        assert!(mutual_count_can_vary(&both));
    }
}
