//! The sufficient statistics of a graph, and the change that one tie makes to them.

use multiversion::multiversion;
use smallvec::smallvec;

use super::counts::Effect;
use super::{Count, Motif, Terms, Unit};
use crate::graph::{Adjacency, Graph};
use crate::numeric::Vector;
use crate::with_graph;

#[inline]
fn add_at(vector: &mut Vector, column: usize, value: f64) {
    if vector.len() <= column {
        vector.resize(column + 1, 0.0);
    }
    vector[column] += value;
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn sufficient<G: Adjacency>(terms: &Terms, graph: &G, nodes: &[u32]) -> Vector {
    let mut totals: Vector = smallvec![0.0; terms.tie_column() + 1];
    let ties = graph.n_ties() as f64;
    terms.tie_columns.iter().for_each(|&column| totals[column] = ties);
    if !terms.covariates.is_empty() {
        graph.for_each_tie(|i, j| {
            terms.for_each_covariate(nodes[i], nodes[j], |column, value| totals[column] += value)
        });
    }
    if !terms.mutual_covariates.is_empty() {
        graph.for_each_tie(|i, j| {
            if i < j && graph.has(j, i) {
                let add = |column: usize, value: f64| totals[column] += value;
                terms.for_each_mutual_covariate(nodes[i], nodes[j], add);
            }
        });
    }
    for term in &terms.tallies {
        term.tally.for_each_total(graph, nodes, |group, value| totals[term.column(group)] += value);
    }
    for &(motif, column, weight) in &terms.motifs {
        totals[column] += weight * motif.total(graph) as f64;
    }
    for term in &terms.counts {
        let mut total = 0.0;
        term.count.for_each_unit(graph, |count, units| total += units * term.table[count]);
        totals[term.column] = total;
    }
    for (index, term) in terms.curved.iter().enumerate() {
        term.count.for_each_unit(graph, |count, units| {
            add_at(&mut totals, terms.histogram_column(index, count), units)
        });
    }
    totals
}

impl Terms {
    /// The sufficient vector of `graph`, whose node `i` is node `nodes[i]` of the network. Its
    /// first `n_statistics` entries are the statistics that users see.
    pub fn sufficient(&self, graph: &Graph, nodes: &[u32]) -> Vector {
        with_graph!(graph, graph => sufficient(self, graph, nodes))
    }

    /// Calls `add(column, value)` with what the covariates add for a tie between network nodes.
    #[inline(always)]
    pub fn for_each_covariate(&self, tail: u32, head: u32, mut add: impl FnMut(usize, f64)) {
        for (term, first) in &self.covariates {
            term.for_each_value(tail as usize, head as usize, |column, value| {
                add(first + column, value)
            });
        }
    }

    /// Calls `add(column, value)` with what any tie between these network nodes adds to the
    /// sufficient vector, whatever the other ties.
    #[inline(always)]
    pub fn for_each_own_change(&self, tail: u32, head: u32, mut add: impl FnMut(usize, f64)) {
        self.tie_columns.iter().for_each(|&column| add(column, 1.0));
        self.for_each_covariate(tail, head, add);
    }

    /// Calls `add(column, value)` with what the covariates add for a mutual pair of network nodes.
    #[inline(always)]
    pub(super) fn for_each_mutual_covariate(
        &self,
        u: u32,
        v: u32,
        mut add: impl FnMut(usize, f64),
    ) {
        for (term, first, weight) in &self.mutual_covariates {
            term.for_each_value(u as usize, v as usize, |column, value| {
                add(first + column, weight * value)
            });
        }
    }

    /// Calls `add(column, value)` with what a mutual pair of network nodes adds beyond its two ties.
    pub fn for_each_mutual_change(&self, u: u32, v: u32, mut add: impl FnMut(usize, f64)) {
        let mutual = self.motifs.iter().filter(|(motif, ..)| *motif == Motif::Mutual);
        mutual.for_each(|&(_, column, weight)| add(column, weight));
        self.for_each_mutual_covariate(u, v, add);
    }

    /// Calls `add(column, value)` with what the tie from `i` to `j` adds through the other ties, to
    /// the terms that look at levels.
    #[inline(always)]
    pub fn for_each_level_change(
        &self,
        graph: &impl Adjacency,
        nodes: &[u32],
        (i, j): (usize, usize),
        mut add: impl FnMut(usize, f64),
    ) {
        if !self.mutual_covariates.is_empty() && graph.has(j, i) {
            self.for_each_mutual_covariate(nodes[i], nodes[j], &mut add);
        }
        for term in &self.tallies {
            let add = |group, value| add(term.column(group), value);
            term.tally.for_each_change(graph, nodes, (i, j), add);
        }
    }

    /// The degrees of node `i`, as each of the terms that look at levels sees them.
    pub fn level_degrees(&self, graph: &impl Adjacency, nodes: &[u32], i: usize) -> Vec<usize> {
        self.tallies.iter().map(|term| term.tally.degree(graph, nodes, i)).collect()
    }

    /// As `for_each_level_change` for network nodes beyond `reach`, from their `level_degrees`.
    #[inline]
    pub fn for_each_distant_level_change(
        &self,
        pair: [u32; 2],
        degrees: [&[usize]; 2],
        mut add: impl FnMut(usize, f64),
    ) {
        for (index, term) in self.tallies.iter().enumerate() {
            let add = |group, value| add(term.column(group), value);
            term.tally.for_each_distant_change(pair, |end| degrees[end][index], add);
        }
    }

    /// As `for_each_level_change`, for the terms that treat all nodes alike.
    #[inline(always)]
    pub fn for_each_dependent_change(
        &self,
        graph: &impl Adjacency,
        (i, j): (usize, usize),
        mut add: impl FnMut(usize, f64),
    ) {
        for &(motif, column, weight) in &self.motifs {
            add(column, weight * motif.change(graph, i, j) as f64);
        }
        for term in &self.counts {
            add(term.column, term.count.change(graph, &term.table, i, j));
        }
        for (index, term) in self.curved.iter().enumerate() {
            let mut add = |count, units| add(self.histogram_column(index, count), units);
            term.count.for_each_effect(graph, i, j, |effect| match effect {
                Effect::Appears(count) => add(count, 1.0),
                Effect::Rises(count) => {
                    add(count, -1.0);
                    add(count + 1, 1.0);
                }
            });
        }
    }

    /// Writes to `change` the sufficient vector with the tie from `i` to `j`, less that without.
    #[inline(always)]
    pub fn change(
        &self,
        graph: &impl Adjacency,
        nodes: &[u32],
        (i, j): (usize, usize),
        change: &mut Vector,
    ) {
        change.clear();
        change.resize(self.tie_column() + 1, 0.0);
        self.for_each_own_change(nodes[i], nodes[j], |column, value| change[column] += value);
        self.for_each_level_change(graph, nodes, (i, j), |column, value| change[column] += value);
        self.for_each_dependent_change(graph, (i, j), |column, value| {
            add_at(change, column, value)
        });
    }

    /// The most steps between two nodes at which the change that a tie between them makes depends
    /// on more than their degrees.
    pub fn reach(&self) -> usize {
        let motifs = self.motifs.iter().map(|(motif, ..)| 1 + usize::from(*motif != Motif::Mutual));
        let counts = self.counts.iter().map(|term| match term.count {
            Count::Degree(_) => 1,
            Count::Edgewise(_) => 2,
            Count::Dyadwise(_) => 3,
        });
        let tallies = self
            .tallies
            .iter()
            .map(|term| 2 - usize::from(matches!(term.tally.unit, Unit::Node { .. })));
        motifs.chain(counts).chain(tallies).max().unwrap_or(1)
    }

    /// Whether degrees other than `level_degrees` matter to a tie between nodes beyond `reach`.
    pub fn looks_at_degrees(&self) -> bool {
        let counted = self.counts.iter().any(|term| !matches!(term.count, Count::Edgewise(_)));
        counted || self.max_out_degree.is_some()
    }
}
