//! Dyad-dependent terms that look at the levels of an attribute, such as `degree(2, by='sex')`.

use std::sync::Arc;

use multiversion::multiversion;

use super::counts::degree;
use super::{Count, Ends, Levels, Motif, Sides};
use crate::graph::Adjacency;
use crate::numeric::largest;

/// What such a term counts. Triples and partners count only the ties within a level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Its table has one entry: what a triple adds.
    Triple(Motif),
    /// Ties, by their shared partners.
    Tie(Sides),
    /// Nodes, by their degree in the whole graph, or else `within` their level.
    Node { ends: Ends, within: bool },
}

impl Unit {
    /// The length of its table in a graph of `size` nodes.
    pub fn table_length(self, size: usize) -> usize {
        self.count().map_or(1, |count| count.most(size) + 2)
    }

    pub fn count(self) -> Option<Count> {
        match self {
            Self::Triple(_) => None,
            Self::Tie(sides) => Some(Count::Edgewise(sides)),
            Self::Node { ends, .. } => Some(Count::Degree(ends)),
        }
    }

    /// Whether only the ties within a level matter to it.
    pub fn is_within(self) -> bool {
        !matches!(self, Self::Node { within: false, .. })
    }
}

/// For each group of levels, the sum over its units of a table's entries.
#[derive(Debug, Clone)]
pub struct Tally {
    pub levels: Arc<Levels>,
    pub unit: Unit,
    /// One for each group, or one for all.
    pub tables: Vec<Vec<f64>>,
}

impl Tally {
    #[inline(always)]
    pub fn table(&self, group: usize) -> &[f64] {
        &self.tables[group.min(self.tables.len() - 1)]
    }

    /// The degree of node `i`, as this tally sees it, or zero if it does not count `i`.
    #[inline(always)]
    pub fn degree(&self, graph: &impl Adjacency, nodes: &[u32], i: usize) -> usize {
        match (self.unit, self.levels.group(nodes[i])) {
            (Unit::Node { ends, within: true }, Some(group)) => {
                degree(&self.levels.view(graph, nodes, group), ends, i)
            }
            (Unit::Node { ends, .. }, Some(_)) => degree(graph, ends, i),
            _ => 0,
        }
    }

    /// Calls `add(group, value)` with what a tie between two network nodes adds if they have no
    /// neighbour in common. `degree(0)` and `degree(1)` give their `Self::degree` without the tie.
    #[inline(always)]
    pub fn for_each_distant_change(
        &self,
        pair: [u32; 2],
        degree: impl Fn(usize) -> usize,
        mut add: impl FnMut(usize, f64),
    ) {
        match (self.unit, self.levels.common_group(pair[0], pair[1])) {
            (Unit::Tie(_), Some(group)) => add(group, self.table(group)[0]),
            (Unit::Node { ends, within }, common) if !within || common.is_some() => {
                for (end, counts) in [(0, ends.includes_tail()), (1, ends.includes_head())] {
                    if let (true, Some(group)) = (counts, self.levels.group(pair[end])) {
                        let (table, degree) = (self.table(group), degree(end));
                        add(group, table[degree + 1] - table[degree]);
                    }
                }
            }
            _ => {}
        }
    }

    /// Calls `add(group, value)` with what the tie from `i` to `j` adds.
    #[inline(always)]
    pub fn for_each_change(
        &self,
        graph: &impl Adjacency,
        nodes: &[u32],
        (i, j): (usize, usize),
        mut add: impl FnMut(usize, f64),
    ) {
        match (self.unit, self.levels.common_group(nodes[i], nodes[j])) {
            (Unit::Node { .. }, _) => self.for_each_distant_change(
                [nodes[i], nodes[j]],
                #[inline(always)]
                |end| self.degree(graph, nodes, [i, j][end]) - usize::from(graph.has(i, j)),
                add,
            ),
            (Unit::Triple(motif), Some(group)) => {
                let triples = motif.change(&self.levels.view(graph, nodes, group), i, j);
                add(group, self.table(group)[0] * triples as f64);
            }
            (Unit::Tie(sides), Some(group)) => {
                let view = self.levels.view(graph, nodes, group);
                add(group, Count::Edgewise(sides).change(&view, self.table(group), i, j));
            }
            (_, None) => {}
        }
    }

    /// Calls `add(group, value)` so that the values sum to each group's total.
    pub fn for_each_total(
        &self,
        graph: &impl Adjacency,
        nodes: &[u32],
        mut add: impl FnMut(usize, f64),
    ) {
        let views =
            (0..self.levels.groups).map(|group| (group, self.levels.view(graph, nodes, group)));
        match self.unit {
            Unit::Triple(motif) => views.for_each(|(group, view)| {
                add(group, self.table(group)[0] * motif.total(&view) as f64)
            }),
            Unit::Tie(sides) => views.for_each(|(group, view)| {
                Count::Edgewise(sides).for_each_unit(&view, |count, units| {
                    add(group, units * self.table(group)[count])
                })
            }),
            Unit::Node { .. } => (0..graph.size()).for_each(|i| {
                if let Some(group) = self.levels.group(nodes[i]) {
                    add(group, self.table(group)[self.degree(graph, nodes, i)]);
                }
            }),
        }
    }

    /// What a node of the network adds as an isolate.
    pub fn isolate(&self, node: u32) -> f64 {
        match (self.unit, self.levels.group(node)) {
            (Unit::Node { .. }, Some(group)) => self.table(group)[0],
            _ => 0.0,
        }
    }

    /// As `Count::distant_bound`, for nodes of any levels.
    pub fn distant_bound(&self, most_ties: usize) -> f64 {
        let Some(count) = self.unit.count() else { return 0.0 };
        largest(self.tables.iter().map(|table| count.distant_bound(table, most_ties))).max(0.0)
    }

    /// As `Count::expected`, for the `members` of one level of `group` among `size` nodes.
    pub fn expected(
        &self,
        (group, members): (usize, usize),
        size: usize,
        directed: bool,
        [density, mutual]: [f64; 2],
    ) -> f64 {
        let table = self.table(group);
        let counted = |count: Count, size| count.expected(table, size, directed, density, mutual);
        match self.unit {
            Unit::Triple(motif) => {
                table[0] * motif.expected(members as f64, directed, density, mutual)
            }
            Unit::Tie(sides) => counted(Count::Edgewise(sides), members),
            Unit::Node { ends, within: true } => counted(Count::Degree(ends), members),
            Unit::Node { ends, .. } => {
                counted(Count::Degree(ends), size) * members as f64 / size as f64
            }
        }
    }
}

/// What the tie from `i` to `j` adds to all the groups of `tallies`. It is a call of its own, to
/// keep the loops of the models without tallies small.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn change<G: Adjacency>(
    tallies: &[Tally],
    graph: &G,
    nodes: &[u32],
    pair: (usize, usize),
) -> f64 {
    let mut change = 0.0;
    for tally in tallies {
        tally.for_each_change(graph, nodes, pair, |_, value| change += value);
    }
    change
}
