//! A model at fixed coefficients, folded so that the cost of a tie's log odds does not grow with
//! the number of terms: all terms on one count share one table.

use std::sync::Arc;

use super::parameters::FORBIDDING;
use super::{Count, Ends, Motif, Tally, TallyColumns, Terms, Unit, tally};
use crate::graph::{Adjacency, Side};
use crate::numeric::Vector;

#[derive(Debug, Clone)]
pub struct Energy {
    pub natural: Vector,
    /// What every tie adds to the log density.
    pub tie: f64,
    /// The coefficient of each of `Motif::ALL`.
    pub motifs: [f64; 3],
    pub tables: Vec<(Count, Vec<f64>)>,
    /// The dyad-dependent terms that look at levels, with a table for each group.
    pub tallies: Vec<Tally>,
    /// Whether what a mutual pair adds depends on who its nodes are.
    pub mutual_varies: bool,
}

impl Terms {
    /// The model of a block of `size` nodes under the free parameters `theta`.
    pub fn energy(&self, theta: &[f64], size: usize) -> Energy {
        self.energy_of(self.natural(theta, size), size)
    }

    pub fn energy_of(&self, natural: Vector, size: usize) -> Energy {
        let tie = self.tie_columns.iter().map(|&column| natural[column]).sum();
        let mut motifs = [0.0; 3];
        for &(motif, column, weight) in &self.motifs {
            motifs[motif as usize] += weight * natural[column];
        }
        let mut tables = Vec::new();
        for term in self.counts.iter().filter(|term| natural[term.column] != 0.0) {
            add_table(&mut tables, term.count, size, |count| {
                natural[term.column] * term.table[count]
            });
        }
        for (index, term) in self.curved.iter().enumerate() {
            add_table(&mut tables, term.count, size, |count| {
                natural[self.histogram_column(index, count)]
            });
        }
        if let Some(most) = self.max_out_degree {
            let count = Count::Degree(if self.directed { Ends::Tail } else { Ends::Both });
            // Steeper than an infinite coefficient, so that the cap holds against one.
            add_table(&mut tables, count, size, |degree| {
                -100.0 * FORBIDDING * degree.saturating_sub(most) as f64
            });
        }
        let mut tallies = Vec::new();
        self.tallies.iter().for_each(|term| add_tally(&mut tallies, term, &natural, size));
        let mutual_varies = !self.mutual_covariates.is_empty();
        Energy { natural, tie, motifs, tables, tallies, mutual_varies }
    }
}

fn add_tally(tallies: &mut Vec<Tally>, term: &TallyColumns, natural: &[f64], size: usize) {
    if term.columns().all(|column| natural[column] == 0.0) {
        return;
    }
    let (levels, unit) = (&term.tally.levels, term.tally.unit);
    let alike = |other: &Tally| other.unit == unit && Arc::ptr_eq(&other.levels, levels);
    let position = tallies.iter().position(alike).unwrap_or_else(|| {
        let tables = vec![vec![0.0; unit.table_length(size)]; levels.groups];
        tallies.push(Tally { levels: levels.clone(), unit, tables });
        tallies.len() - 1
    });
    for (table, column) in tallies[position].tables.iter_mut().zip(term.columns()) {
        let entries = table.iter_mut().zip(term.tally.table(0));
        entries.for_each(|(entry, value)| *entry += natural[column] * value);
    }
}

fn add_table(
    tables: &mut Vec<(Count, Vec<f64>)>,
    count: Count,
    size: usize,
    value: impl Fn(usize) -> f64,
) {
    match tables.iter_mut().find(|(other, _)| *other == count) {
        Some((_, table)) => table.iter_mut().enumerate().for_each(|(k, entry)| *entry += value(k)),
        None => tables.push((count, (0..count.most(size) + 2).map(value).collect())),
    }
}

impl Energy {
    /// What every mutual pair adds; see `reciprocity`.
    pub fn mutual(&self) -> f64 {
        self.motifs[Motif::Mutual as usize]
    }

    /// What a mutual pair of these network nodes adds beyond its two ties.
    #[inline(always)]
    pub fn reciprocity(&self, terms: &Terms, u: u32, v: u32) -> f64 {
        self.mutual() + if self.mutual_varies { self.own_reciprocity(terms, u, v) } else { 0.0 }
    }

    /// The part of `reciprocity` that depends on who the nodes are.
    pub fn own_reciprocity(&self, terms: &Terms, u: u32, v: u32) -> f64 {
        let mut total = 0.0;
        terms
            .for_each_mutual_covariate(u, v, |column, value| total += self.natural[column] * value);
        total
    }

    /// Whether what other ties add depends on who the nodes are. Then `change` is only a part of
    /// it, and `full_change` the whole.
    #[inline(always)]
    pub fn looks_at_levels(&self) -> bool {
        self.mutual_varies || !self.tallies.is_empty()
    }

    /// Whether degrees matter to a tie between nodes that are far apart.
    pub fn looks_at_degrees(&self) -> bool {
        self.counts().any(|count| !matches!(count, Count::Edgewise(_)))
    }

    fn counts(&self) -> impl Iterator<Item = Count> {
        let by_level = self.tallies.iter().filter_map(|tally| tally.unit.count());
        self.tables.iter().map(|(count, _)| *count).chain(by_level)
    }

    /// Whether ties depend on other dyads than their own.
    pub fn is_dependent(&self) -> bool {
        self.closes_triples() || !self.tables.is_empty() || !self.tallies.is_empty()
    }

    /// Whether the two ties of a pair act on each other through more than `mutual`.
    pub fn couples_directions(&self) -> bool {
        self.counts().any(|count| match count {
            Count::Degree(ends) => ends == Ends::Both,
            Count::Edgewise((side, _)) | Count::Dyadwise((side, _)) => side == Side::Mutual,
        })
    }

    pub fn closes_triples(&self) -> bool {
        self.motifs[Motif::Transitive as usize] != 0.0 || self.motifs[Motif::Cyclic as usize] != 0.0
    }

    /// Whether a tie's odds depend on the neighbours that its ends have in common.
    pub fn looks_at_partners(&self) -> bool {
        self.closes_triples()
            || self.counts().any(|count| matches!(count, Count::Edgewise(_)))
            || self.tallies.iter().any(|tally| matches!(tally.unit, Unit::Triple(_)))
    }

    /// The log odds of a tie between two network nodes, apart from what other ties add.
    #[inline(always)]
    pub fn base(&self, terms: &Terms, tail: u32, head: u32) -> f64 {
        let mut base = self.tie;
        terms.for_each_covariate(tail, head, |column, value| base += self.natural[column] * value);
        base
    }

    /// What the other ties add to the log odds of the tie from `i` to `j`, through the terms that
    /// treat all nodes alike.
    #[inline(always)]
    pub fn change(&self, graph: &impl Adjacency, i: usize, j: usize) -> f64 {
        let mut change = 0.0;
        for (motif, coefficient) in Motif::ALL.into_iter().zip(self.motifs) {
            if coefficient != 0.0 {
                change += coefficient * motif.change(graph, i, j) as f64;
            }
        }
        for (count, table) in &self.tables {
            change += count.change(graph, table, i, j);
        }
        change
    }

    /// As `change`, through all terms, in a graph on the network's `nodes`.
    #[inline(always)]
    pub fn full_change(
        &self,
        terms: &Terms,
        graph: &impl Adjacency,
        nodes: &[u32],
        i: usize,
        j: usize,
    ) -> f64 {
        let mut change = self.change(graph, i, j);
        if self.mutual_varies && graph.has(j, i) {
            change += self.own_reciprocity(terms, nodes[i], nodes[j]);
        }
        if !self.tallies.is_empty() {
            change += tally::change(&self.tallies, graph, nodes, (i, j));
        }
        change
    }

    /// The log odds of the tie from `i` to `j`, given the rest of a graph on the network's `nodes`.
    #[inline(always)]
    pub fn log_odds(
        &self,
        terms: &Terms,
        graph: &impl Adjacency,
        nodes: &[u32],
        i: usize,
        j: usize,
    ) -> f64 {
        self.base(terms, nodes[i], nodes[j]) + self.full_change(terms, graph, nodes, i, j)
    }

    /// The part of the log density that comes from dependence between dyads.
    #[inline(always)]
    pub fn dependence(&self, graph: &impl Adjacency, nodes: &[u32]) -> f64 {
        let mut total = 0.0;
        for tally in &self.tallies {
            tally.for_each_total(graph, nodes, |_, value| total += value);
        }
        for motif in [Motif::Transitive, Motif::Cyclic] {
            if self.motifs[motif as usize] != 0.0 {
                total += self.motifs[motif as usize] * motif.total(graph) as f64;
            }
        }
        for (count, table) in &self.tables {
            count.for_each_unit(graph, |count, units| total += units * table[count]);
        }
        total
    }

    /// About the mean of `dependence` under independent dyads, but for the tallies; see
    /// `Motif::expected`. `triples` gives the mean number of ordered transitive and cyclic
    /// triples, if ties differ in density.
    pub fn expected_dependence(
        &self,
        size: usize,
        directed: bool,
        [density, mutual]: [f64; 2],
        triples: Option<[f64; 2]>,
    ) -> f64 {
        let ordered = Motif::Transitive.expected(size as f64, true, 1.0, 1.0).max(1.0);
        let shares =
            triples.map_or([density.powi(3); 2], |triples| triples.map(|count| count / ordered));
        let triples = [Motif::Transitive, Motif::Cyclic].into_iter().zip(shares);
        let triples = triples.map(|(motif, share)| {
            self.motifs[motif as usize] * share * motif.expected(size as f64, directed, 1.0, 1.0)
        });
        let counts = self
            .tables
            .iter()
            .map(|(count, table)| count.expected(table, size, directed, density, mutual));
        triples.chain(counts).sum()
    }

    /// The rest of that mean on the network's `nodes`, as a function of the same two densities.
    pub fn expected_tallies(&self, nodes: &[u32], directed: bool) -> impl Fn([f64; 2]) -> f64 {
        let levels = self.tallies.iter().flat_map(|tally| {
            let levels = tally.levels.members(nodes).into_iter();
            levels.map(move |(group, members)| (tally, (group, members.len())))
        });
        let (levels, size) = (levels.collect::<Vec<_>>(), nodes.len());
        move |densities| {
            levels
                .iter()
                .map(|(tally, level)| tally.expected(*level, size, directed, densities))
                .sum()
        }
    }

    /// What the network's `node` adds as an isolate to the log density of `size` other nodes.
    pub fn isolate(&self, node: u32, size: usize, directed: bool) -> f64 {
        let counts = self.tables.iter();
        let counts = counts.map(|(count, table)| count.units_of_isolate(size, directed) * table[0]);
        counts.chain(self.tallies.iter().map(|tally| tally.isolate(node))).sum()
    }
}
