//! The bridge between a block with a node and the block without it.
//!
//! The node's row of ties is drawn one pair at a time, each from its conditional with the later
//! ones empty. The product of the steps' normalizers, times what the node adds as an isolate,
//! then has mean Z(with) / Z(without).

use multiversion::multiversion;
use smallvec::SmallVec;

use crate::dyadic::Dyad;
use crate::graph::Side::{In, Out};
use crate::graph::{Adjacency, Graph};
use crate::numeric::{LogProduct, dot};
use crate::random::{Rng, categorical};
use crate::simulate::Block;
use crate::terms::Energy;
use crate::with_graph;

/// A node's ties as (other node, state of `Dyad`), in increasing order of the other node.
pub type Row = SmallVec<[(usize, usize); 8]>;

pub fn row_of(graph: &Graph, node: usize) -> Row {
    let mut row = Row::new();
    graph.for_each((Out, node), |other| row.push((other, 1)));
    if graph.directed() {
        graph.for_each((In, node), |other| {
            match row.binary_search_by_key(&other, |entry| entry.0) {
                Ok(at) => row[at].1 = 3,
                Err(at) => row.insert(at, (other, 2)),
            }
        });
    }
    row
}

/// A node's place in a block: `block` includes it, as node `mover`.
#[derive(Clone, Copy)]
pub struct Bridge<'a> {
    pub block: Block<'a>,
    /// The model of the block without the node.
    pub without: &'a Energy,
    pub mover: usize,
}

/// What a node adds to a block, on the log scale.
#[derive(Clone, Copy)]
pub struct Addition {
    /// To the unnormalized density.
    pub gain: f64,
    /// To the normalizer, as estimated by the steps that were taken.
    pub weight: f64,
}

enum Source<'a> {
    /// Only the pairs that hold a tie are visited, which gives the gain but not the weight.
    Ties(&'a Row),
    Given(&'a Row),
    Drawn(&'a mut Rng),
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn fill<G: Adjacency>(
    graph: &mut G,
    block: Block<'_>,
    mover: usize,
    mut source: Source<'_>,
) -> Addition {
    let Block { terms, energy, nodes } = block;
    let (mut gain, mut weight, mut product) = (0.0, 0.0, LogProduct::new());
    let mut listed = match source {
        Source::Ties(row) | Source::Given(row) => &row[..],
        Source::Drawn(_) => &[],
    };
    if let Source::Ties(_) = source {
        for &(other, state) in listed {
            for (bit, i, j) in [(1, mover, other), (2, other, mover)] {
                if state & bit != 0 {
                    gain += energy.log_odds(terms, graph, nodes, i, j);
                    graph.set(i, j, true);
                }
            }
        }
        return Addition { gain, weight: f64::NAN };
    }
    let (reciprocity, coupled) = (energy.mutual().exp(), energy.couples_directions());
    for other in (0..graph.size()).filter(|&other| other != mover) {
        let mut dyad = Dyad {
            forward: energy.log_odds(terms, graph, nodes, mover, other),
            backward: None,
            mutual: energy.reciprocity(terms, nodes[mover], nodes[other]),
        };
        if terms.directed {
            let backward = energy.log_odds(terms, graph, nodes, other, mover);
            dyad.backward = Some(backward);
            if coupled {
                graph.set(mover, other, true);
                dyad.mutual = energy.log_odds(terms, graph, nodes, other, mover) - backward;
            }
        }
        if dyad.forward.max(dyad.mutual.abs()).max(dyad.backward.unwrap_or(0.0)) < 100.0 {
            let (forward, backward) = (dyad.forward.exp(), dyad.backward.map_or(0.0, f64::exp));
            let mutual =
                if dyad.mutual == energy.mutual() { reciprocity } else { dyad.mutual.exp() };
            product.multiply(1.0 + forward + backward + forward * backward * mutual);
        } else {
            weight += dyad.log_normalizer();
        }
        let state = match (&mut source, listed) {
            (Source::Drawn(rng), _) => categorical(rng, &dyad.probabilities()),
            (_, [(next, state), rest @ ..]) if *next == other => {
                listed = rest;
                *state
            }
            _ => 0,
        };
        gain += dyad.log_weight(state);
        graph.set(mover, other, state & 1 != 0);
        if state & 2 != 0 {
            graph.set(other, mover, true);
        }
    }
    Addition { gain, weight: weight + product.ln() }
}

/// In each method the mover is an isolate of `graph` before, and has its row after.
impl Bridge<'_> {
    /// What the mover adds to the log density of `graph` as an isolate.
    fn as_isolate(self, graph: &Graph) -> f64 {
        let Block { terms, energy, nodes } = self.block;
        let rescaled = terms.size_scaling.map_or(0.0, |_| {
            let sufficient = terms.sufficient(graph, nodes);
            dot(&energy.natural, &sufficient) - dot(&self.without.natural, &sufficient)
        });
        rescaled + self.without.isolate(nodes[self.mover], nodes.len() - 1, terms.directed)
    }

    fn add(self, graph: &mut Graph, source: Source<'_>) -> Addition {
        let isolate = self.as_isolate(graph);
        let Addition { gain, weight } =
            with_graph!(graph, graph => fill(graph, self.block, self.mover, source));
        Addition { gain: gain + isolate, weight: weight + isolate }
    }

    pub fn gain(self, graph: &mut Graph, row: &Row) -> f64 {
        self.add(graph, Source::Ties(row)).gain
    }

    pub fn given(self, graph: &mut Graph, row: &Row) -> Addition {
        self.add(graph, Source::Given(row))
    }

    pub fn drawn(self, graph: &mut Graph, rng: &mut Rng) -> Addition {
        self.add(graph, Source::Drawn(rng))
    }
}
