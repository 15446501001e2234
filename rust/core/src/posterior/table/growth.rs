//! The density of states, grown a node at a time.
//!
//! A weighted population stands for all graphs of one size. Every member is extended by every
//! possible row of a new node, and the offspring are thinned by systematic sampling within each
//! state, which keeps the counts unbiased and the rare states alive.

use super::MOTIFS;
use crate::graph::{Adjacency, BitGraph, n_dyads};
use crate::random::{Rng, uniform};

/// The number of ties, then of each of `MOTIFS`.
pub type Counts = [u32; 4];

/// Beyond this many combinations of counts, the array that holds them outgrows the cache.
const MOST_CELLS: f64 = 3e6;

#[derive(Clone)]
struct Member {
    graph: BitGraph<true>,
    counts: Counts,
    weight: f64,
}

pub struct Population {
    directed: bool,
    used: [bool; 3],
    size: usize,
    /// Graphs of `size - 1` nodes, each with an isolate added.
    parents: Vec<Member>,
    /// The number of values of each count at `size`.
    extents: Counts,
    /// The number of graphs of `size` nodes in each cell.
    graphs: Vec<f64>,
    rng: Rng,
}

impl Population {
    pub fn new(directed: bool, used: [bool; 3], rng: Rng) -> Self {
        let parents =
            vec![Member { graph: BitGraph::empty(1, directed), counts: [0; 4], weight: 1.0 }];
        Self { directed, used, size: 1, parents, extents: [1; 4], graphs: vec![1.0], rng }
    }

    /// Transitive triples vary fastest, so that neighbouring states are close in weight.
    fn cell(&self, [ties, transitive, mutual, cyclic]: Counts) -> u32 {
        ((ties * self.extents[2] + mutual) * self.extents[3] + cyclic) * self.extents[1]
            + transitive
    }

    fn counts(&self, cell: usize) -> Counts {
        let [_, transitive, mutual, cyclic] = self.extents;
        let (cell, rest) = (cell as u32, cell as u32 / transitive);
        [rest / cyclic / mutual, cell % transitive, rest / cyclic % mutual, rest % cyclic]
    }

    pub fn states(&self) -> Vec<(Counts, f64)> {
        self.mean_states(self)
    }

    pub fn mean_states(&self, other: &Self) -> Vec<(Counts, f64)> {
        let means = self.graphs.iter().zip(&other.graphs).map(|(a, b)| (a + b) / 2.0).enumerate();
        means
            .filter(|&(_, graphs)| graphs > 0.0)
            .map(|(cell, graphs)| (self.counts(cell), graphs))
            .collect()
    }

    /// The tie variables of the last of `size` nodes.
    fn row(&self, size: usize) -> Vec<(usize, usize)> {
        let outgoing = (0..size - 1).map(|other| (size - 1, other));
        outgoing
            .chain((0..size - 1).filter(|_| self.directed).map(|other| (other, size - 1)))
            .collect()
    }

    /// Writes the cell of each offspring of `parent`; bit `v` of its index is tie `row[v]`. No
    /// motif holds more than two ties of one node, so single ties and pairs tell all.
    fn offspring(&self, parent: &Member, row: &[(usize, usize)], cells: &mut Vec<u32>) {
        let mut graph = parent.graph.clone();
        let step = |graph: &BitGraph<true>, (i, j): (usize, usize)| {
            let change = |axis: usize| {
                if self.used[axis] { MOTIFS[axis].change(graph, i, j) as u32 } else { 0 }
            };
            self.cell([1, change(0), change(1), change(2)])
        };
        cells.resize(1 << row.len(), 0);
        cells[0] = self.cell(parent.counts);
        for (index, &tie) in row.iter().enumerate() {
            let (without, with) = cells[..2 << index].split_at_mut(1 << index);
            with[0] = step(&graph, tie);
            for (earlier, &(i, j)) in row[..index].iter().enumerate() {
                graph.set(i, j, true);
                let together = step(&graph, tie) - with[0];
                graph.set(i, j, false);
                let (low, high) = with.split_at_mut(1 << earlier);
                high.iter_mut().zip(low).for_each(|(high, low)| *high = *low + together);
            }
            with.iter_mut().zip(without).for_each(|(with, without)| *with += *without);
        }
    }

    /// Keeps about `per_state` of the graphs of `size` nodes in each state, or all of them.
    fn thin(&mut self, per_state: Option<usize>) -> Vec<Member> {
        let spacing = |graphs: f64| per_state.map_or(0.0, |kept| graphs / kept as f64);
        let rng = &mut self.rng;
        let mut due: Vec<f64> = self
            .graphs
            .iter()
            .map(|&graphs| if graphs > 0.0 { spacing(graphs) * uniform(rng) } else { 0.0 })
            .collect();
        let (row, mut cells, mut kept) = (self.row(self.size), Vec::new(), Vec::new());
        for parent in &self.parents {
            self.offspring(parent, &row, &mut cells);
            for (code, &cell) in cells.iter().enumerate() {
                let (cell, due) = (cell as usize, &mut due[cell as usize]);
                *due -= parent.weight;
                if *due < 0.0 {
                    let spacing = spacing(self.graphs[cell]);
                    let weight =
                        if spacing > 0.0 { (-*due / spacing).ceil() * spacing } else { -*due };
                    *due += weight;
                    let mut graph = parent.graph.with_isolate();
                    row.iter()
                        .enumerate()
                        .for_each(|(bit, &(i, j))| graph.set(i, j, code >> bit & 1 == 1));
                    kept.push(Member { graph, counts: self.counts(cell), weight });
                }
            }
        }
        kept
    }

    /// Adds a node. Returns false if even one graph for each state would take over `most_steps`.
    pub fn grow(&mut self, most_steps: usize) -> bool {
        let size = self.size + 1;
        let most = |axis: usize| {
            if self.used[axis] {
                MOTIFS[axis].expected(size as f64, self.directed, 1.0, 1.0).round()
            } else {
                0.0
            }
        };
        let extents =
            [n_dyads(size, self.directed) as f64, most(0), most(1), most(2)].map(|most| most + 1.0);
        let row = self.row(size);
        // Each parent also costs a fixed amount, which counts where rows are few.
        let steps = (1_usize << row.len()) + 300;
        let states = self.graphs.iter().filter(|&&graphs| graphs > 0.0).count();
        if extents.iter().product::<f64>() > MOST_CELLS || states * steps > most_steps {
            return false;
        }
        let effort = (most_steps / 8).min(1_000_000);
        let offspring = self.parents.len() << self.row(self.size).len();
        self.parents =
            self.thin((offspring * steps > effort).then(|| (effort / (states * steps)).max(1)));
        (self.size, self.extents) = (size, extents.map(|extent| extent as u32));
        let (mut graphs, mut cells) =
            (vec![0.0; self.extents.iter().product::<u32>() as usize], Vec::new());
        for parent in &self.parents {
            self.offspring(parent, &row, &mut cells);
            cells.iter().for_each(|&cell| graphs[cell as usize] += parent.weight);
        }
        self.graphs = graphs;
        true
    }
}
