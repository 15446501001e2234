//! What is recorded of each network: statistics, their split by block, and distributions.

use std::borrow::Cow;
use std::sync::Arc;

use multiversion::multiversion;

use super::distances::{component_sizes, geodesics};
use super::scenarios::{Members, Scenarios};
use super::triads::triad_census;
use crate::graph::Side::{In, Out};
use crate::graph::{Adjacency, Graph, Tie};
use crate::terms::{Count, Ends, Terms};
use crate::with_graph;

/// Values below this have a bin each. Above it, each doubling has four.
const EXACT: usize = 128;

fn bin(value: usize) -> usize {
    if value < EXACT {
        return value;
    }
    let doublings = (value / EXACT).ilog2() as usize;
    EXACT + 4 * doublings + (value >> doublings) * 4 / EXACT - 4
}

/// The smallest value in a bin of a histogram.
pub fn bin_start(bin: usize) -> usize {
    bin.checked_sub(EXACT).map_or(bin, |past| ((4 + past % 4) * EXACT / 4) << (past / 4))
}

#[derive(Default)]
pub(super) struct Histogram(Vec<f64>);

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: usize, units: f64) {
        let bin = bin(value);
        if self.0.len() <= bin {
            self.0.resize(bin + 1, 0.0);
        }
        self.0[bin] += units;
    }
}

/// A row for each network, in every table that was asked for.
#[derive(Default)]
pub struct Measurements {
    pub statistics: Vec<f64>,
    /// The statistics of the blocks' own subgraphs, summed.
    pub within: Vec<f64>,
    /// The same for the observed network, under the blocks of the draw.
    pub observed_within: Vec<f64>,
    /// For each network its histograms, in the order of `Measure::distribution_names`.
    pub distributions: Vec<Vec<Vec<f64>>>,
}

impl Measurements {
    pub fn append(&mut self, later: Self) {
        self.statistics.extend(later.statistics);
        self.within.extend(later.within);
        self.observed_within.extend(later.observed_within);
        self.distributions.extend(later.distributions);
    }
}

pub struct Measure {
    pub terms: Arc<Terms>,
    /// Pairs that count as untied in every network, since they were not observed.
    pub unobserved: Vec<Tie>,
    pub split: bool,
    /// The network to split along with each draw.
    pub observed: Option<Graph>,
    pub distributions: bool,
    everyone: Vec<u32>,
}

impl Measure {
    /// Records the statistics and nothing else.
    pub fn new(terms: Arc<Terms>) -> Self {
        let everyone = (0..terms.n_nodes as u32).collect();
        Self {
            terms,
            unobserved: Vec::new(),
            split: false,
            observed: None,
            distributions: false,
            everyone,
        }
    }

    pub fn distribution_names(&self) -> Vec<&'static str> {
        let degrees: &[_] = if self.terms.directed { &["idegree", "odegree"] } else { &["degree"] };
        let all = [degrees, &["esp", "geodesic", "component_size", "triad_census"]];
        if self.distributions { all.concat() } else { Vec::new() }
    }

    /// Adds the rows of `graph`. `origin` is the draw that it is, which gives its blocks.
    pub fn record(
        &self,
        graph: &Graph,
        origin: Option<(&Scenarios, usize)>,
        to: &mut Measurements,
    ) {
        let mut graph = Cow::Borrowed(graph);
        for &[tail, head] in &self.unobserved {
            graph.to_mut().set(tail as usize, head as usize, false);
        }
        let statistics = self.terms.sufficient(&graph, &self.everyone);
        to.statistics.extend(&statistics[..self.terms.n_statistics()]);
        if let Some((scenarios, draw)) = origin.filter(|_| self.split) {
            let blocks = scenarios.blocks(draw);
            to.within.extend(self.within(&graph, &blocks));
            let is_new = draw == 0 || !scenarios.blocks_are_fixed();
            if let Some(observed) = self.observed.as_ref().filter(|_| is_new) {
                to.observed_within.extend(self.within(observed, &blocks));
            }
        }
        if self.distributions {
            to.distributions.push(distributions(&graph));
        }
    }

    fn within(&self, graph: &Graph, blocks: &[Members]) -> Vec<f64> {
        let mut totals = vec![0.0; self.terms.n_statistics()];
        for Members { nodes, .. } in blocks {
            let statistics = self.terms.sufficient(&graph.induced(nodes), nodes);
            totals.iter_mut().zip(statistics).for_each(|(total, value)| *total += value);
        }
        totals
    }
}

fn distributions(graph: &Graph) -> Vec<Vec<f64>> {
    with_graph!(graph, graph => distributions_of(graph))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn distributions_of<G: Adjacency>(graph: &G) -> Vec<Vec<f64>> {
    let ends: &[_] = if graph.directed() { &[Ends::Head, Ends::Tail] } else { &[Ends::Both] };
    let mut all = Vec::with_capacity(6);
    for count in ends.iter().copied().map(Count::Degree).chain([Count::Edgewise((Out, In))]) {
        let mut histogram = Histogram::default();
        count.for_each_unit(graph, |value, units| histogram.add(value, units));
        all.push(histogram.0);
    }
    all.extend([geodesics(graph).0, component_sizes(graph).0, triad_census(graph)]);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_lies_between_the_starts_of_its_bin_and_the_next() {
        for value in (0..5000).chain([999_999, 1 << 24]) {
            assert!((bin_start(bin(value))..bin_start(bin(value) + 1)).contains(&value), "{value}");
        }
    }
}
