//! Proposes how to split a block in two, by restricted Gibbs scans of a simple block model.

use crate::graph::{Adjacency, Graph, n_dyads};
use crate::numeric::{LogProduct, logistic};
use crate::random::{Rng, uniform};

/// Scans before the one that makes the proposal.
const LAUNCH_SCANS: usize = 2;
/// The simple model is flattened by this power, since it is not the real one.
const TEMPER: f64 = 0.7;
/// The share of proposals that ignore the ties, for networks whose blocks are not communities.
const BLIND: f64 = 0.1;
const UNPLACED: usize = 2;

#[derive(Clone)]
pub struct Allocation<'a> {
    graph: &'a Graph,
    anchors: [usize; 2],
    sides: Vec<usize>,
    sizes: [f64; 3],
    /// What a tie to a side, and each node of it, add to the log odds of joining it.
    per_tie: f64,
    per_node: f64,
}

impl<'a> Allocation<'a> {
    /// A random allocation that depends only on its arguments, so a split and the merge that
    /// undoes it can share it. `background` is the density of the whole network.
    pub fn launch(graph: &'a Graph, anchors: [usize; 2], background: f64, rng: &mut Rng) -> Self {
        let density =
            (graph.n_ties() as f64 + 0.5) / (n_dyads(graph.size(), graph.directed()) as f64 + 1.0);
        let inside = (1.6 * density).min(0.9);
        let outside = background.min(0.4 * density);
        let temper = if uniform(rng) < BLIND { 0.0 } else { TEMPER };
        let untied = temper * ((1.0 - inside) / (1.0 - outside)).ln();
        let mut sides = vec![UNPLACED; graph.size()];
        (sides[anchors[0]], sides[anchors[1]]) = (0, 1);
        let per_tie = temper * (inside / outside).ln() - untied;
        let per_node = if graph.directed() { 2.0 * untied } else { untied };
        let mut allocation =
            Self { graph, anchors, sides, sizes: [1.0, 1.0, 0.0], per_tie, per_node };
        for _ in 0..LAUNCH_SCANS {
            allocation.draw(rng);
        }
        allocation
    }

    /// Gives each node the side that `choose(node, probability of side 1)` says, and returns the
    /// log probability of those choices.
    fn scan(&mut self, mut choose: impl FnMut(usize, f64) -> usize) -> f64 {
        let (mut product, floor) = (LogProduct::new(), 0.1 / self.sides.len() as f64);
        for node in (0..self.sides.len()).filter(|node| !self.anchors.contains(node)) {
            self.sizes[self.sides[node]] -= 1.0;
            let mut ties = [0.0; 3];
            self.graph.for_each_adjacent(node, |other| ties[self.sides[other]] += 1.0);
            let log_odds = self.per_tie * (ties[1] - ties[0])
                + self.per_node * (self.sizes[1] - self.sizes[0]);
            let probability =
                logistic(log_odds + (self.sizes[1] / self.sizes[0]).ln()).clamp(floor, 1.0 - floor);
            self.sides[node] = choose(node, probability);
            self.sizes[self.sides[node]] += 1.0;
            product.multiply(if self.sides[node] == 1 { probability } else { 1.0 - probability });
        }
        product.ln()
    }

    /// Makes a proposal, and returns its log probability.
    pub fn draw(&mut self, rng: &mut Rng) -> f64 {
        self.scan(|_, probability| usize::from(uniform(rng) < probability))
    }

    /// The log probability that `draw` would have put each node on `side_of(node)`.
    pub fn log_probability(&mut self, side_of: impl Fn(usize) -> usize) -> f64 {
        self.scan(|node, _| side_of(node))
    }

    /// `members`, which name the graph's nodes, by side.
    pub fn sides(&self, members: &[u32]) -> [Vec<u32>; 2] {
        [0, 1].map(|side| {
            members
                .iter()
                .zip(&self.sides)
                .filter(|(_, own)| **own == side)
                .map(|(&node, _)| node)
                .collect()
        })
    }
}
