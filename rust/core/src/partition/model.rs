//! The planted-partition model that the search fits.
//!
//! A pair is tied with probability 1 - exp(-rate x exposure), with one rate within blocks and one
//! between them. This link holds for dense blocks as for sparse ones, and the pairs without a tie
//! still sum by block.

use libm::lgamma;

use super::Data;
use super::activity::Activity;
use super::exposure::Exposure;
use super::graph::{Graph, Members, Rows};
use super::pairs::{Pairs, log_odds};
use crate::random::{Rng, below};

/// Blocks are denser than the rest by at least this factor, or nothing would hold them together.
const LEAST_CONTRAST: f64 = 1.2;

#[derive(Clone)]
pub struct Model<'a> {
    pub exposure: Exposure<'a>,
    pub within: f64,
    pub between: f64,
    /// The log-probability of the ties and of the partition that the model was fitted to.
    pub score: f64,
    /// That score gives each block a rate of its own, which was the more probable.
    pub rates_differ: bool,
}

impl<'a> Model<'a> {
    pub fn fit(data: &'a Data, activity: &'a Activity, labels: &[u32], members: &Members) -> Self {
        let exposure = Exposure::fit(data, activity, labels, members);
        let (blocks, outside) = exposure.by_block(labels, members);
        let mut inside = Pairs::default();
        blocks.iter().for_each(|&block| inside += block);
        let between = outside.rate();
        let least = if blocks.len() > 1 { LEAST_CONTRAST * between } else { 0.0 };
        let within = inside.rate().max(least);
        let shared = blocks.iter().map(|block| block.log_likelihood(within)).sum::<f64>()
            - (inside.log_likelihood(inside.rate()) - inside.log_marginal());
        let own: f64 = blocks.iter().map(Pairs::log_marginal).sum();
        let ties = shared.max(own) + outside.log_marginal() + exposure.log_tied();
        let score = ties - activity.overfit + log_prior(members, data.n_nodes);
        Self { exposure, within, between, score, rates_differ: own > shared }
    }

    /// What each block adds to the score if it has a rate of its own, against its pairs lying
    /// between blocks. The part of the prior that depends on the block count is left out.
    pub fn merits(&self, labels: &[u32], members: &Members) -> Vec<f64> {
        let merit = |(pairs, nodes): (&Pairs, &[usize])| {
            pairs.log_marginal() - pairs.log_likelihood(self.between) + log_factorial(nodes.len())
        };
        self.exposure.by_block(labels, members).0.iter().zip(members.blocks()).map(merit).collect()
    }

    /// Two models to start from: blocks as dense as the pairs that share a partner, which sets
    /// the scale when blocks are small, and a few large blocks.
    pub fn starts(data: &'a Data, activity: &'a Activity, rng: &mut Rng) -> [Self; 2] {
        let labels = vec![0; data.n_nodes];
        let whole = Self::fit(data, activity, &labels, &Members::new(&labels, 1));
        let coarse = Self { within: 2.0 * whole.within, between: 0.4 * whole.within, ..whole };
        let within = coarse.closure_rate(rng).max(coarse.within);
        [Self { within, ..coarse.clone() }, coarse]
    }

    fn closure_rate(&self, rng: &mut Rng) -> f64 {
        let Data { n_nodes, directed, edges, .. } = *self.exposure.data;
        let partners = Rows::symmetric(n_nodes, edges.iter(), std::iter::repeat(1.0));
        let mut pairs = Pairs::default();
        for centre in (0..n_nodes).cycle().take(n_nodes.max(200)) {
            let row = partners.row(centre);
            if row.is_empty() {
                continue;
            }
            let mut ends = [0; 2].map(|_| row[below(rng, row.len())].0);
            ends.sort_by_key(|&end| partners.row(end as usize).len());
            let [low, high] = ends;
            if low != high {
                let both_ways = self.exposure.of(&[low, high]) + self.exposure.of(&[high, low]);
                pairs.exposure += if directed { both_ways } else { both_ways / 2.0 };
                let closing = partners.row(low as usize).iter().filter(|link| link.0 == high);
                closing.for_each(|_| pairs.add_tie(both_ways / 2.0));
            }
        }
        if pairs.ties > 0.0 { pairs.rate() } else { 0.0 }
    }

    /// The density of ties at which two groups are as well together as apart.
    pub fn resolution(&self) -> f64 {
        (self.within - self.between) / (self.within / self.between).ln()
    }

    /// The log-likelihood as a function of the partition. A `resolution` above one multiplies
    /// the cost of a pair, and so asks for smaller blocks than the model does.
    pub fn graph(&self, resolution: f64) -> Graph {
        let Data { n_nodes, directed, edges, missing, n_kinds, observed, .. } = *self.exposure.data;
        let cost = resolution * (self.within - self.between);
        // With even degrees most ties have the exposure of the one before.
        let mut last = (0.0, 0.0);
        let tied = edges.iter().map(|pair| self.exposure.of(pair)).map(|exposure| {
            if exposure != last.0 {
                let weight = log_odds(self.within * exposure) - log_odds(self.between * exposure);
                last = (exposure, weight);
            }
            last.1
        });
        // A missing pair gets back the cost that all pairs pay.
        let unseen = missing.iter().map(|pair| cost * self.exposure.of(pair));
        let links = Rows::symmetric(n_nodes, edges.iter().chain(missing), tied.chain(unseen));

        let heads = if directed { n_kinds } else { 0 };
        let width = n_kinds + heads;
        let mut costs = vec![0.0; width * width];
        for (cell, affinity) in self.exposure.affinity.iter().enumerate() {
            let (tail, head) = (cell / n_kinds, heads + cell % n_kinds);
            costs[tail * width + head] = cost * affinity;
            costs[head * width + tail] = cost * affinity;
        }
        let mut masses = Rows::new();
        for (node, &[as_tail, as_head]) in self.exposure.activity.ends.iter().enumerate() {
            let kind = self.exposure.data.kind(node) as u32;
            let axes = [(kind, as_tail), (kind + heads as u32, as_head)];
            masses.push(axes.into_iter().take(1 + usize::from(directed)));
        }
        let pinned = (0..n_nodes).map(|node| observed.get(node).is_some_and(|&label| label >= 0));
        Graph { links, masses, costs, width, pinned: pinned.collect() }
    }
}

fn log_factorial(n: usize) -> f64 {
    lgamma(n as f64 + 1.0)
}

/// The prior of an unlabelled partition: uniform over counts, then sizes, then assignments.
fn log_prior(members: &Members, n_nodes: usize) -> f64 {
    let orders: f64 = members.blocks().map(|nodes| log_factorial(nodes.len())).sum();
    orders + log_count_prior(n_nodes, members.count())
}

/// The part of that prior that depends on the number of blocks, up to a constant.
pub fn log_count_prior(n_nodes: usize, count: usize) -> f64 {
    log_factorial(count) + log_factorial(count - 1) + log_factorial(n_nodes - count)
}

/// What that prior gives for one more block, roughly. In a large network a single tie is strong
/// evidence, and this is what keeps it from joining two small blocks.
pub fn block_reward(n_nodes: usize, count: usize) -> f64 {
    ((count * count) as f64 / n_nodes as f64).ln()
}
