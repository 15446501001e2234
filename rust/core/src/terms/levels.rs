//! The levels of a node attribute, and the view of a graph that keeps only the ties within them.

use crate::graph::{Adjacency, Neighbours};

/// A term has a statistic for each group of levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Levels {
    /// The level of each node of the network. A negative one is left out.
    pub codes: Vec<i32>,
    /// One, which holds every level, or else one for each level.
    pub groups: usize,
}

impl Levels {
    pub fn fits(&self, n: usize) -> bool {
        let grouped = |&code: &i32| (code as i64) < self.groups as i64;
        self.codes.len() == n && (self.groups == 1 || self.codes.iter().all(grouped))
    }

    #[inline(always)]
    pub fn group(&self, node: u32) -> Option<usize> {
        usize::try_from(self.codes[node as usize]).ok().map(|level| level.min(self.groups - 1))
    }

    /// The group of two nodes, if they have the same level.
    #[inline(always)]
    pub fn common_group(&self, u: u32, v: u32) -> Option<usize> {
        self.group(u).filter(|_| self.codes[u as usize] == self.codes[v as usize])
    }

    /// Each level that is among `nodes`, as its group and its members' positions in `nodes`.
    pub fn members(&self, nodes: &[u32]) -> Vec<(usize, Vec<u32>)> {
        let level = |&position: &u32| self.codes[nodes[position as usize] as usize];
        let mut order: Vec<u32> = (0..nodes.len() as u32).collect();
        order.sort_by_key(level);
        let runs = order.chunk_by(|a, b| level(a) == level(b));
        runs.filter_map(|run| Some((self.group(nodes[run[0] as usize])?, run.to_vec()))).collect()
    }

    /// The ties of `graph`, a graph on the network's `nodes`, within the levels of `group`.
    #[inline(always)]
    pub fn view<'a, G>(&'a self, graph: &'a G, nodes: &'a [u32], group: usize) -> Within<'a, G> {
        Within { graph, levels: self, nodes, group }
    }
}

pub struct Within<'a, G> {
    graph: &'a G,
    levels: &'a Levels,
    nodes: &'a [u32],
    group: usize,
}

impl<G> Within<'_, G> {
    #[inline(always)]
    fn level(&self, node: usize) -> i32 {
        self.levels.codes[self.nodes[node] as usize]
    }

    #[inline(always)]
    fn may_tie(&self, i: usize, j: usize) -> bool {
        self.levels.common_group(self.nodes[i], self.nodes[j]) == Some(self.group)
    }
}

impl<G: Adjacency> Adjacency for Within<'_, G> {
    #[inline(always)]
    fn size(&self) -> usize {
        self.graph.size()
    }

    #[inline(always)]
    fn directed(&self) -> bool {
        self.graph.directed()
    }

    #[inline(always)]
    fn has(&self, tail: usize, head: usize) -> bool {
        self.may_tie(tail, head) && self.graph.has(tail, head)
    }

    fn set(&mut self, _: usize, _: usize, _: bool) {
        unreachable!("a view is only read");
    }

    #[inline(always)]
    fn for_each_shared(&self, a: Neighbours, b: Neighbours, mut visit: impl FnMut(usize)) {
        if self.may_tie(a.1, b.1) {
            let level = self.level(a.1);
            self.graph.for_each_shared(
                a,
                b,
                #[inline(always)]
                |node| {
                    if self.level(node) == level {
                        visit(node);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn shared(&self, a: Neighbours, b: Neighbours) -> usize {
        let mut count = 0;
        self.for_each_shared(
            a,
            b,
            #[inline(always)]
            |_| count += 1,
        );
        count
    }
}
