//! Graphs on nodes `0..size`, in the representation that suits their size and density.

mod bits;
mod lists;

pub use bits::{BitGraph, Scratch};
pub use lists::ListGraph;

/// The largest graph whose rows are one machine word.
pub const WORD: usize = 64;

/// A tie, as tail and head. In an undirected graph the tail is the smaller node.
pub type Tie = [u32; 2];

/// Which neighbours of a node are meant. In an undirected graph all sides are the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Out,
    In,
    Mutual,
}

impl Side {
    /// `v` is on this side of `u` exactly when `u` is on the opposite side of `v`.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        match self {
            Self::Out => Self::In,
            Self::In => Self::Out,
            Self::Mutual => Self::Mutual,
        }
    }
}

/// One side of one node.
pub type Neighbours = (Side, usize);

/// What change statistics need of a graph. Visits are in increasing order of node.
pub trait Adjacency {
    fn size(&self) -> usize;
    fn directed(&self) -> bool;
    fn has(&self, tail: usize, head: usize) -> bool;
    fn set(&mut self, tail: usize, head: usize, present: bool);
    fn for_each_shared(&self, a: Neighbours, b: Neighbours, visit: impl FnMut(usize));
    fn shared(&self, a: Neighbours, b: Neighbours) -> usize;

    #[inline(always)]
    fn degree(&self, of: Neighbours) -> usize {
        self.shared(of, of)
    }

    #[inline(always)]
    fn for_each(&self, of: Neighbours, visit: impl FnMut(usize)) {
        self.for_each_shared(of, of, visit);
    }

    /// Visits these neighbours as `(word, bits)` of a bitset. A word may come more than once.
    #[inline(always)]
    fn for_each_word(&self, of: Neighbours, mut visit: impl FnMut(usize, u64)) {
        self.for_each(
            of,
            #[inline(always)]
            |node| visit(node / WORD, 1 << (node % WORD)),
        );
    }

    /// Visits the nodes tied to `node`, once for each tie.
    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "a call through `&mut` is not always inlined")]
    fn for_each_adjacent(&self, node: usize, mut visit: impl FnMut(usize)) {
        self.for_each(
            (Side::Out, node),
            #[inline(always)]
            |other| visit(other),
        );
        if self.directed() {
            self.for_each((Side::In, node), visit);
        }
    }

    #[inline(always)]
    fn for_each_tie(&self, mut visit: impl FnMut(usize, usize)) {
        for tail in 0..self.size() {
            self.for_each(
                (Side::Out, tail),
                #[inline(always)]
                |head| {
                    if self.directed() || tail < head {
                        visit(tail, head);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn n_ties(&self) -> usize {
        let mut ends = 0;
        for node in 0..self.size() {
            ends += self.degree((Side::Out, node));
        }
        if self.directed() { ends } else { ends / 2 }
    }
}

/// The number of tie variables among `size` nodes.
pub fn n_dyads(size: usize, directed: bool) -> usize {
    size * size.saturating_sub(1) / if directed { 1 } else { 2 }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Graph {
    Word(BitGraph<true>),
    Bits(BitGraph<false>),
    Lists(ListGraph),
}

/// Evaluates `$body` with `$inner` bound to the representation inside a `Graph`, so that a loop
/// is compiled for each.
#[macro_export]
macro_rules! with_graph {
    ($graph:expr, $inner:ident => $body:expr) => {
        match $graph {
            $crate::graph::Graph::Word($inner) => $body,
            $crate::graph::Graph::Bits($inner) => $body,
            $crate::graph::Graph::Lists($inner) => $body,
        }
    };
}

impl Graph {
    /// An empty graph, laid out for about `ties` ties.
    pub fn empty(size: usize, directed: bool, ties: usize) -> Self {
        let words = size.div_ceil(WORD);
        if words <= 1 {
            Self::Word(BitGraph::empty(size, directed))
        } else if words <= 6 + 4 * ties / size {
            Self::Bits(BitGraph::empty(size, directed))
        } else {
            Self::Lists(ListGraph::empty(size, directed))
        }
    }

    pub fn from_ties(size: usize, directed: bool, ties: &[Tie]) -> Self {
        let mut graph = Self::empty(size, directed, ties.len());
        with_graph!(&mut graph, inner => {
            ties.iter().for_each(|&[tail, head]| inner.set(tail as usize, head as usize, true));
        });
        graph
    }

    pub fn ties(&self) -> Vec<Tie> {
        let mut ties = Vec::with_capacity(self.n_ties());
        self.for_each_tie(|tail, head| ties.push([tail as u32, head as u32]));
        ties
    }

    /// The subgraph on `nodes`, which are sorted; its node `i` is `nodes[i]`.
    pub fn induced(&self, nodes: &[u32]) -> Self {
        let ends = nodes.iter().map(|&node| self.degree((Side::Out, node as usize)));
        let ties = if nodes.len() > WORD { ends.sum::<usize>() / 2 } else { 0 };
        let mut subgraph = Self::empty(nodes.len(), self.directed(), ties);
        // Most neighbours lie outside, and their low bits show it without a search.
        let mut possible = [false; 256];
        nodes.iter().for_each(|&node| possible[node as usize % 256] = true);
        for (tail, &node) in nodes.iter().enumerate() {
            self.for_each((Side::Out, node as usize), |other| {
                if possible[other % 256]
                    && let Ok(head) = nodes.binary_search(&(other as u32))
                {
                    subgraph.set(tail, head, true);
                }
            });
        }
        subgraph
    }

    /// A copy in the same representation, with the nodes numbered backwards.
    pub fn mirrored(&self) -> Self {
        let (mut mirrored, ties, last) = (self.clone(), self.ties(), self.size() - 1);
        with_graph!(&mut mirrored, graph => {
            ties.iter().for_each(|&[i, j]| graph.set(i as usize, j as usize, false));
            ties.iter().for_each(|&[i, j]| graph.set(last - i as usize, last - j as usize, true));
        });
        mirrored
    }

    /// A copy with one more node, which is the last and has no ties.
    pub fn with_isolate(&self) -> Self {
        match self {
            Self::Word(graph) if graph.size() < WORD => Self::Word(graph.with_isolate()),
            _ => Self::from_ties(self.size() + 1, self.directed(), &self.ties()),
        }
    }

    /// The nodes that ties in either direction connect with `node`, itself included, in order.
    pub fn component(&self, node: usize) -> Vec<u32> {
        let (mut found, mut unvisited) =
            (std::collections::BTreeSet::from([node as u32]), vec![node]);
        while let Some(next) = unvisited.pop() {
            self.for_each_adjacent(next, |other| {
                unvisited.extend(found.insert(other as u32).then_some(other))
            });
        }
        found.into_iter().collect()
    }

    /// Removes every tie of `node`.
    pub fn isolate(&mut self, node: usize) {
        with_graph!(self, graph => (0..graph.size()).filter(|&other| other != node).for_each(|other| {
            graph.set(node, other, false);
            graph.set(other, node, false);
        }));
    }
}

impl Adjacency for Graph {
    #[inline]
    fn size(&self) -> usize {
        with_graph!(self, graph => graph.size())
    }

    #[inline]
    fn directed(&self) -> bool {
        with_graph!(self, graph => graph.directed())
    }

    #[inline]
    fn has(&self, tail: usize, head: usize) -> bool {
        with_graph!(self, graph => graph.has(tail, head))
    }

    #[inline]
    fn set(&mut self, tail: usize, head: usize, present: bool) {
        with_graph!(self, graph => graph.set(tail, head, present));
    }

    #[inline]
    fn degree(&self, of: Neighbours) -> usize {
        with_graph!(self, graph => graph.degree(of))
    }

    #[inline]
    fn for_each(&self, of: Neighbours, visit: impl FnMut(usize)) {
        with_graph!(self, graph => graph.for_each(of, visit));
    }

    #[inline]
    fn for_each_shared(&self, a: Neighbours, b: Neighbours, visit: impl FnMut(usize)) {
        with_graph!(self, graph => graph.for_each_shared(a, b, visit));
    }

    #[inline]
    fn shared(&self, a: Neighbours, b: Neighbours) -> usize {
        with_graph!(self, graph => graph.shared(a, b))
    }
}
