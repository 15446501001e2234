//! Counts of mutual pairs and closed triples. Their change statistics need no table.

use crate::graph::Adjacency;
use crate::graph::Side::{self, In, Out};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motif {
    Mutual,
    /// Transitive triples; in an undirected graph, triangles.
    Transitive,
    Cyclic,
}

impl Motif {
    pub const ALL: [Self; 3] = [Self::Mutual, Self::Transitive, Self::Cyclic];

    /// How many motifs the tie from `i` to `j` completes.
    #[inline(always)]
    pub fn change(self, graph: &impl Adjacency, i: usize, j: usize) -> usize {
        match self {
            Self::Mutual => usize::from(graph.has(j, i)),
            Self::Transitive if !graph.directed() => graph.shared((Out, i), (Out, j)),
            Self::Transitive => {
                graph.shared((Out, i), (Out, j))
                    + graph.shared((In, i), (In, j))
                    + graph.shared((Out, i), (In, j))
            }
            Self::Cyclic => graph.shared((In, i), (Out, j)),
        }
    }

    #[inline(always)]
    pub fn total(self, graph: &impl Adjacency) -> usize {
        let mut total = 0;
        if self == Self::Mutual {
            for node in 0..graph.size() {
                total += graph.degree((Side::Mutual, node));
            }
            return total / 2;
        }
        // A transitive triple has one tie that closes a two-path; the other triples have three.
        let (near, far) = if self == Self::Cyclic { (In, Out) } else { (Out, In) };
        graph.for_each_tie(
            #[inline(always)]
            |i, j| total += graph.shared((near, i), (far, j)),
        );
        if self == Self::Transitive && graph.directed() { total } else { total / 3 }
    }

    /// The expected count when dyads are independent, ties have probability `density`, and pairs
    /// are mutual with probability `mutual`.
    pub fn expected(self, size: f64, directed: bool, density: f64, mutual: f64) -> f64 {
        let triples = size * (size - 1.0) * (size - 2.0) * density.powi(3);
        match self {
            Self::Mutual => size * (size - 1.0) / 2.0 * mutual,
            Self::Transitive if directed => triples,
            Self::Transitive => triples / 6.0,
            Self::Cyclic => triples / 3.0,
        }
    }
}
