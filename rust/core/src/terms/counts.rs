//! Terms that sum a function of a count: degrees over nodes, or shared partners over pairs.

use std::convert::identity;

use super::Ends;
use crate::graph::Side::{self, In, Mutual, Out};
use crate::graph::{Adjacency, n_dyads};
use crate::numeric::largest;

/// The shared partners of `(u, v)` are on the first side of `u` and the second side of `v`.
pub type Sides = (Side, Side);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Count {
    /// The ties at which a node is one of these ends.
    Degree(Ends),
    /// The shared partners of each tie.
    Edgewise(Sides),
    /// The shared partners of each pair, tied or not.
    Dyadwise(Sides),
}

#[inline(always)]
pub fn degree(graph: &impl Adjacency, ends: Ends, node: usize) -> usize {
    match ends {
        Ends::Both if graph.directed() => graph.degree((Out, node)) + graph.degree((In, node)),
        Ends::Head => graph.degree((In, node)),
        _ => graph.degree((Out, node)),
    }
}

/// Calls `gain(count)` for each pair (only the tied ones, if `tied`) to which the tie from `i` to
/// `j` gives a shared partner, with the pair's count when that tie is present, or else absent.
#[inline(always)]
fn for_each_partnership(
    graph: &impl Adjacency,
    (first, second): Sides,
    tied: bool,
    (i, j): (usize, usize),
    mut gain: impl FnMut(usize),
) {
    if tied && !graph.directed() {
        // One loop serves both ends, which halves the mispredicted branches.
        return graph.for_each_shared(
            (Out, i),
            (Out, j),
            #[inline(always)]
            |other| {
                gain(graph.shared((Out, i), (Out, other)));
                gain(graph.shared((Out, j), (Out, other)));
            },
        );
    }
    // `partner` joins the `near` side of `node`, which then shares it with those who have it on
    // their `far` side. `tie` is the side of `node` that holds its tied pairs.
    let mut join = identity(
        #[inline(always)]
        |node: usize, partner: usize, near: Side, far: Side, tie: Side| {
            let holders = (far.opposite(), partner);
            if tied {
                graph.for_each_shared(
                    holders,
                    (tie, node),
                    #[inline(always)]
                    |other| gain(graph.shared((near, node), (far, other))),
                );
            } else {
                graph.for_each(
                    holders,
                    #[inline(always)]
                    |other| {
                        if other != node {
                            gain(graph.shared((near, node), (far, other)));
                        }
                    },
                );
            }
        },
    );
    if !graph.directed() {
        join(i, j, Out, Out, Out);
        return join(j, i, Out, Out, Out);
    }
    // Not a loop over the two, so that constant sides compile away.
    let mut extend = identity(
        #[inline(always)]
        |near: Side, far: Side, tie: Side| {
            if near == Out || (near == Mutual && graph.has(j, i)) {
                join(i, j, near, far, tie);
            }
            if near == In || (near == Mutual && graph.has(j, i)) {
                join(j, i, near, far, tie);
            }
        },
    );
    extend(first, second, Out);
    extend(second, first, In);
}

/// What the tie from `i` to `j` does to the counts.
pub enum Effect {
    /// A unit's count rises from this value by one.
    Rises(usize),
    /// The tie is itself a new unit, with this count.
    Appears(usize),
}

impl Count {
    /// The same count for an undirected graph, where ends and sides make no difference.
    pub fn undirected(self) -> Self {
        match self {
            Self::Degree(_) => Self::Degree(Ends::Both),
            Self::Edgewise(_) => Self::Edgewise((Out, Out)),
            Self::Dyadwise(_) => Self::Dyadwise((Out, Out)),
        }
    }

    /// The largest count that `size` nodes allow.
    pub fn most(self, size: usize) -> usize {
        if self == Self::Degree(Ends::Both) { 2 * size } else { size }
    }

    /// Reports the effects of adding the tie from `i` to `j` to the graph without it.
    #[inline(always)]
    pub fn for_each_effect(
        self,
        graph: &impl Adjacency,
        i: usize,
        j: usize,
        mut report: impl FnMut(Effect),
    ) {
        let present = usize::from(graph.has(i, j));
        let mut rises = identity(
            #[inline(always)]
            |count: usize| report(Effect::Rises(count - present)),
        );
        match self {
            Self::Degree(ends) => {
                if ends.includes_tail() {
                    rises(degree(graph, ends, i));
                }
                if ends.includes_head() {
                    rises(degree(graph, ends, j));
                }
            }
            Self::Dyadwise(sides) => for_each_partnership(graph, sides, false, (i, j), rises),
            Self::Edgewise(sides) => {
                for_each_partnership(graph, sides, true, (i, j), rises);
                report(Effect::Appears(graph.shared((sides.0, i), (sides.1, j))));
            }
        }
    }

    /// The change in the sum of `table[count]` from the tie from `i` to `j`.
    #[inline(always)]
    pub fn change(self, graph: &impl Adjacency, table: &[f64], i: usize, j: usize) -> f64 {
        let mut change = 0.0;
        self.for_each_effect(
            graph,
            i,
            j,
            #[inline(always)]
            |effect| {
                change += match effect {
                    Effect::Rises(count) => table[count + 1] - table[count],
                    Effect::Appears(count) => table[count],
                }
            },
        );
        change
    }

    /// Calls `visit(count, units)` so that every unit is counted once.
    #[inline(always)]
    pub fn for_each_unit(self, graph: &impl Adjacency, mut visit: impl FnMut(usize, f64)) {
        let (size, directed) = (graph.size(), graph.directed());
        match self {
            Self::Degree(ends) => (0..size).for_each(|node| visit(degree(graph, ends, node), 1.0)),
            Self::Edgewise((first, second)) => {
                graph.for_each_tie(
                    #[inline(always)]
                    |u, v| visit(graph.shared((first, u), (second, v)), 1.0),
                );
            }
            Self::Dyadwise((first, second)) => {
                let (mut counts, mut reached) = (vec![0; size], Vec::new());
                let mut without_partners = n_dyads(size, directed);
                for u in 0..size {
                    graph.for_each((first, u), |partner| {
                        graph.for_each((second.opposite(), partner), |v| {
                            if v > u || (directed && v != u) {
                                if counts[v] == 0 {
                                    reached.push(v);
                                }
                                counts[v] += 1;
                            }
                        });
                    });
                    without_partners -= reached.len();
                    reached.drain(..).for_each(|v| visit(std::mem::take(&mut counts[v]), 1.0));
                }
                visit(0, without_partners as f64);
            }
        }
    }

    /// How many units of count zero an isolate brings to a graph of `size` nodes.
    pub fn units_of_isolate(self, size: usize, directed: bool) -> f64 {
        match self {
            Self::Degree(_) => 1.0,
            Self::Edgewise(_) => 0.0,
            Self::Dyadwise(_) => (n_dyads(size + 1, directed) - n_dyads(size, directed)) as f64,
        }
    }

    /// A bound on `change` for two nodes that are neither tied nor have a common neighbour, when
    /// no node has more than `most_ties` ties.
    pub fn distant_bound(self, table: &[f64], most_ties: usize) -> f64 {
        let steepest =
            |counts: usize| largest(table.windows(2).take(counts).map(|pair| pair[1] - pair[0]));
        match self {
            Self::Degree(Ends::Both) => 2.0 * steepest(most_ties + 1),
            Self::Degree(_) => steepest(most_ties + 1),
            Self::Edgewise(_) => table[0],
            Self::Dyadwise(_) => 2.0 * most_ties as f64 * steepest(most_ties + 1).max(0.0),
        }
    }

    /// About the expected sum of `table[count]` when dyads are independent; see `Motif::expected`.
    pub fn expected(
        self,
        table: &[f64],
        size: usize,
        directed: bool,
        density: f64,
        mutual: f64,
    ) -> f64 {
        let dyads = n_dyads(size, directed) as f64;
        let partners = |(first, _): Sides| {
            let side = if first == Mutual { mutual } else { density };
            binomial_mean(table, size.saturating_sub(2), side * side)
        };
        match self {
            Self::Degree(ends) => {
                let sides = if directed && ends == Ends::Both { 2 } else { 1 };
                size as f64 * binomial_mean(table, sides * (size - 1), density)
            }
            Self::Edgewise(sides) => dyads * density * partners(sides),
            Self::Dyadwise(sides) => dyads * partners(sides),
        }
    }
}

/// The mean of `table[k]` for binomial `k`, summed outwards from the mode.
fn binomial_mean(table: &[f64], trials: usize, probability: f64) -> f64 {
    const TAIL: f64 = 1e-7;
    let odds = probability / (1.0 - probability);
    let ratio = |k: usize| odds * (trials - k) as f64 / (k + 1) as f64;
    let mode = (((trials + 1) as f64 * probability) as usize).min(trials);
    let (mut mass, mut sum) = (1.0, table[mode]);
    let (mut k, mut weight) = (mode, 1.0);
    while k < trials && weight > TAIL {
        (weight, k) = (weight * ratio(k), k + 1);
        (mass, sum) = (mass + weight, sum + weight * table[k]);
    }
    (k, weight) = (mode, 1.0);
    while k > 0 && weight > TAIL {
        (weight, k) = (weight / ratio(k - 1), k - 1);
        (mass, sum) = (mass + weight, sum + weight * table[k]);
    }
    sum / mass
}
