//! The planted-partition model that the search fits.
//!
//! A pair is tied with probability 1 - exp(-rate x exposure). There is one rate within blocks and
//! one between them. The exposure is the tail's activity x the head's x the affinity of their
//! kinds. With this link the likelihood is exact for dense blocks, and the pairs without a tie
//! still sum by block.

use libm::lgamma;

use super::Data;
use super::activity::Activity;
use super::graph::{Graph, Members, Rows, Tally};
use super::rate::{Ties, log_odds};
use crate::random::{Rng, below};

/// Blocks are denser than the rest by at least this factor, or nothing would hold them together.
const LEAST_CONTRAST: f64 = 1.2;

#[derive(Clone)]
pub struct Model<'a> {
    data: &'a Data<'a>,
    activity: &'a Activity,
    /// By the kinds of tail and head.
    affinity: Vec<f64>,
    within: f64,
    between: f64,
}

/// Ties and exposure (before affinity) by the kinds of tail and head.
struct Table {
    ties: Vec<f64>,
    exposure: Vec<f64>,
}

impl<'a> Model<'a> {
    /// The best model for `count` blocks, and the log-probability of the ties and the partition.
    pub fn fit(
        data: &'a Data,
        activity: &'a Activity,
        labels: &[u32],
        count: usize,
    ) -> (Self, f64) {
        let mut model = Self { data, activity, affinity: Vec::new(), within: 0.0, between: 0.0 };
        let members = Members::new(labels, count);
        let side =
            |&[tail, head]: &[u32; 2]| usize::from(labels[tail as usize] != labels[head as usize]);
        let sides: Vec<u8> = data.edges.iter().map(|pair| side(pair) as u8).collect();
        let everyone: Vec<usize> = (0..data.n_nodes).collect();
        let mut tables = [model.table(members.blocks()), model.table([&everyone[..]].into_iter())];
        let [within, between] = &mut tables;
        between.exposure.iter_mut().zip(&within.exposure).for_each(|(all, part)| *all -= part);
        for pair in data.missing {
            let exposure = model.activity_of(pair) / 2.0;
            model
                .cells(pair)
                .iter()
                .for_each(|&cell| tables[side(pair)].exposure[cell] -= exposure);
        }
        for (pair, &side) in data.edges.iter().zip(&sides) {
            model.cells(pair).iter().for_each(|&cell| tables[side as usize].ties[cell] += 0.5);
        }
        model.affinity = fit_affinity(&tables);

        let mut ties = [Ties::default(), Ties::default()];
        for (pair, &side) in data.edges.iter().zip(&sides) {
            ties[side as usize].add(model.exposure(pair));
        }
        let totals = tables.map(|table| table.total(&model.affinity));
        model.between = ties[1].fit(totals[1]);
        model.within = ties[0].fit(totals[0]);
        if count > 1 {
            model.within = model.within.max(LEAST_CONTRAST * model.between);
        }
        let score = ties[0].log_likelihood(model.within, totals[0])
            + ties[1].log_likelihood(model.between, totals[1])
            + log_prior(&members, data.n_nodes, count)
            - activity.overfit;
        (model, score)
    }

    /// Two models to start from: blocks as dense as the pairs that share a partner, which sets
    /// the scale when blocks are small, and a few large blocks.
    pub fn starts(data: &'a Data, activity: &'a Activity, rng: &mut Rng) -> [Self; 2] {
        let (whole, _) = Self::fit(data, activity, &vec![0; data.n_nodes], 1);
        let coarse = Self { within: 2.0 * whole.within, between: 0.4 * whole.within, ..whole };
        let within = coarse.closure_rate(rng).max(coarse.within);
        [Self { within, ..coarse.clone() }, coarse]
    }

    fn closure_rate(&self, rng: &mut Rng) -> f64 {
        let Data { n_nodes, directed, edges, .. } = *self.data;
        let partners = Rows::symmetric(n_nodes, edges.iter(), std::iter::repeat(1.0));
        let (mut ties, mut total) = (Ties::default(), 0.0);
        for centre in (0..n_nodes).cycle().take(n_nodes.max(200)) {
            let row = partners.row(centre);
            if row.is_empty() {
                continue;
            }
            let mut ends = [0; 2].map(|_| row[below(rng, row.len())].0);
            ends.sort_by_key(|&end| partners.row(end as usize).len());
            let [low, high] = ends;
            if low != high {
                let both_ways = self.exposure(&[low, high]) + self.exposure(&[high, low]);
                total += if directed { both_ways } else { both_ways / 2.0 };
                let closing = partners.row(low as usize).iter().filter(|link| link.0 == high);
                closing.for_each(|_| ties.add(both_ways / 2.0));
            }
        }
        if total > 0.0 { ties.fit(total) } else { 0.0 }
    }

    /// The density of ties at which two groups are as well together as apart.
    pub fn resolution(&self) -> f64 {
        (self.within - self.between) / (self.within / self.between).ln()
    }

    /// The log-likelihood as a function of the partition. A `resolution` above one multiplies
    /// the cost of a pair, and so asks for smaller blocks than the model does.
    pub fn graph(&self, resolution: f64) -> Graph {
        let Data { n_nodes, directed, edges, missing, n_kinds, observed, .. } = *self.data;
        let cost = resolution * (self.within - self.between);
        let tied = edges
            .iter()
            .map(|pair| self.exposure(pair))
            .map(|exposure| log_odds(self.within * exposure) - log_odds(self.between * exposure));
        // A missing pair gets back the cost that all pairs pay.
        let unseen = missing.iter().map(|pair| cost * self.exposure(pair));
        let links = Rows::symmetric(n_nodes, edges.iter().chain(missing), tied.chain(unseen));

        let heads = if directed { n_kinds } else { 0 };
        let width = n_kinds + heads;
        let mut costs = vec![0.0; width * width];
        for (cell, affinity) in self.affinity.iter().enumerate() {
            let (tail, head) = (cell / n_kinds, heads + cell % n_kinds);
            costs[tail * width + head] = cost * affinity;
            costs[head * width + tail] = cost * affinity;
        }
        let mut masses = Rows::new();
        for (node, &[as_tail, as_head]) in self.activity.ends.iter().enumerate() {
            let kind = self.data.kind(node) as u32;
            let axes = [(kind, as_tail), (kind + heads as u32, as_head)];
            masses.push(axes.into_iter().take(1 + usize::from(directed)));
        }
        let pinned = (0..n_nodes).map(|node| observed.get(node).is_some_and(|&label| label >= 0));
        Graph { links, masses, costs, width, pinned: pinned.collect() }
    }

    #[inline]
    fn activity_of(&self, &[tail, head]: &[u32; 2]) -> f64 {
        let ends = &self.activity.ends;
        f64::from(ends[tail as usize][0]) * f64::from(ends[head as usize][1])
    }

    #[inline]
    fn exposure(&self, pair: &[u32; 2]) -> f64 {
        self.activity_of(pair) * self.affinity[self.cells(pair)[0]]
    }

    /// The cells of a table that each take half of a pair: mirror images if it is undirected.
    #[inline]
    fn cells(&self, pair: &[u32; 2]) -> [usize; 2] {
        let [tail, head] = pair.map(|node| self.data.kind(node as usize));
        let cell = tail * self.data.n_kinds + head;
        [cell, if self.data.directed { cell } else { head * self.data.n_kinds + tail }]
    }

    /// The exposure of all pairs that lie inside one of `blocks`.
    fn table<'b>(&self, blocks: impl Iterator<Item = &'b [usize]>) -> Table {
        let n_kinds = self.data.n_kinds;
        let share = if self.data.directed { 1.0 } else { 0.5 };
        let mut exposure = vec![0.0; n_kinds * n_kinds];
        let (mut tails, mut heads) = (Tally::new(n_kinds), Tally::new(n_kinds));
        for nodes in blocks {
            for &node in nodes {
                let kind = self.data.kind(node);
                let [as_tail, as_head] = self.activity.ends[node].map(f64::from);
                tails.add(kind as u32, as_tail);
                heads.add(kind as u32, as_head);
                exposure[kind * n_kinds + kind] -= share * as_tail * as_head;
            }
            for &(tail, sent) in tails.sums() {
                for &(head, received) in heads.sums() {
                    exposure[tail as usize * n_kinds + head as usize] += share * sent * received;
                }
            }
            tails.clear();
            heads.clear();
        }
        Table { ties: vec![0.0; exposure.len()], exposure }
    }
}

impl Table {
    fn total(&self, affinity: &[f64]) -> f64 {
        self.exposure.iter().zip(affinity).map(|(exposure, by)| exposure.max(0.0) * by).sum()
    }
}

/// Proportional fitting of the affinities and the two densities. One more tie, seen and
/// expected, shrinks a rare pair of kinds towards one.
fn fit_affinity(tables: &[Table; 2]) -> Vec<f64> {
    let mut affinity = vec![1.0; tables[0].ties.len()];
    for _ in 0..if affinity.len() > 1 { 8 } else { 0 } {
        let density =
            |table: &Table| table.ties.iter().sum::<f64>() / (table.total(&affinity) + 1e-9);
        let densities = tables.each_ref().map(density);
        for (cell, affinity) in affinity.iter_mut().enumerate() {
            let expected = |side: usize| densities[side] * tables[side].exposure[cell].max(0.0);
            let seen = tables[0].ties[cell] + tables[1].ties[cell];
            *affinity = (seen + 1.0) / (expected(0) + expected(1) + 1.0);
        }
    }
    affinity
}

/// The prior of an unlabelled partition: uniform over counts, then sizes, then assignments.
fn log_prior(members: &Members, n_nodes: usize, count: usize) -> f64 {
    let factorial = |n: usize| lgamma(n as f64 + 1.0);
    let sizes = factorial(n_nodes - 1) - factorial(count - 1) - factorial(n_nodes - count);
    let orders: f64 = members.blocks().map(|nodes| factorial(nodes.len())).sum();
    factorial(count) - sizes + orders - factorial(n_nodes)
}

/// What that prior gives for one more block, where it favours one. In a large network a single
/// tie is strong evidence, and this is what keeps it from joining two small blocks.
pub fn block_reward(n_nodes: usize, count: usize) -> f64 {
    ((count * count) as f64 / n_nodes as f64).ln().max(0.0)
}
