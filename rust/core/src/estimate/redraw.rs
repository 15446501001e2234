//! Gibbs sweeps over the memberships of small blocks, at coefficients that all blocks share.
//!
//! A node chooses among the blocks of its neighbours, one of its own, and the blocks of two random
//! guests, which stand for all others (algorithm 8 of Neal 2000).

use std::sync::atomic::AtomicBool;

use smallvec::SmallVec;

use super::{BlockOdds, Observed, check};
use crate::error::Result;
use crate::graph::{Adjacency, Graph};
use crate::numeric::exponentiate;
use crate::random::{Rng, below, categorical};

const GUESTS: usize = 2;

type Short<T> = SmallVec<[T; 8]>;

struct Group {
    nodes: Short<u32>,
    graph: Graph,
    log_odds: f64,
}

impl Group {
    fn new(nodes: Short<u32>, graph: Graph, odds: &BlockOdds) -> Self {
        Self { log_odds: odds.of(&nodes, &graph), nodes, graph }
    }

    fn with(&self, node: u32, network: &Graph, odds: &BlockOdds) -> Self {
        let (mut nodes, mut graph) = (self.nodes.clone(), self.graph.with_isolate());
        for (at, &other) in self.nodes.iter().enumerate() {
            graph.set(nodes.len(), at, network.has(node as usize, other as usize));
            if network.directed() {
                graph.set(at, nodes.len(), network.has(other as usize, node as usize));
            }
        }
        nodes.push(node);
        Self::new(nodes, graph, odds)
    }

    fn without(&self, node: u32, odds: &BlockOdds) -> Self {
        let kept: Short<u32> =
            (0..).zip(&self.nodes).filter(|(_, other)| **other != node).map(|(at, _)| at).collect();
        let nodes = kept.iter().map(|&at| self.nodes[at as usize]).collect();
        Self::new(nodes, self.graph.induced(&kept), odds)
    }
}

/// A partition of a network without missing ties, of which only the `movers` change their block.
pub struct Redraw {
    network: Graph,
    pub labels: Vec<u32>,
    movers: Vec<u32>,
    groups: Vec<Group>,
    /// The empty groups. There is always one.
    vacant: Vec<u32>,
    /// No move takes the number of blocks below the first or above the second.
    counts: [usize; 2],
}

impl Redraw {
    pub fn new(observed: Observed, directed: bool, movers: Vec<u32>, counts: [usize; 2]) -> Self {
        let labels = observed.labels.to_vec();
        let network = Graph::from_ties(labels.len(), directed, observed.ties);
        let last = labels.iter().max().map_or(0, |&label| label + 1);
        let mut members = vec![Short::new(); last as usize + 1];
        labels.iter().zip(0..).for_each(|(&label, node)| members[label as usize].push(node));
        let vacant = (0..=last).filter(|&label| members[label as usize].is_empty()).collect();
        let group =
            |nodes: Short<u32>| Group { graph: network.induced(&nodes), nodes, log_odds: 0.0 };
        let groups = members.into_iter().map(group).collect();
        Self { network, labels, movers, groups, vacant, counts }
    }

    /// Blocks larger than `odds` covers stay as they are, and none grows so large.
    pub fn sweep(&mut self, odds: &BlockOdds, rng: &mut Rng, stop: &AtomicBool) -> Result<()> {
        for group in self.groups.iter_mut().filter(|group| group.nodes.len() <= odds.largest()) {
            group.log_odds = odds.of(&group.nodes, &group.graph);
        }
        for turn in 0..self.movers.len() {
            check(stop)?;
            self.update(self.movers[turn], odds, rng);
        }
        Ok(())
    }

    fn size(&self, label: u32) -> usize {
        self.groups[label as usize].nodes.len()
    }

    fn update(&mut self, node: u32, odds: &BlockOdds, rng: &mut Rng) {
        let (home, count) = (self.labels[node as usize], self.groups.len() - self.vacant.len());
        let alone = self.size(home) == 1;
        if self.size(home) > odds.largest() || (alone && count <= self.counts[0]) {
            return;
        }
        let rest = self.groups[home as usize].without(node, odds);
        let whole = std::mem::replace(&mut self.groups[home as usize], rest);
        let mut offers = self.offers(node, rng);
        if alone {
            offers.push((home, 0.0));
        } else if count < self.counts[1] {
            offers.push((self.vacant[self.vacant.len() - 1], 0.0));
        }
        offers.retain(|(label, _)| self.size(*label) < odds.largest());
        let joined = |label: u32| self.groups[label as usize].with(node, &self.network, odds);
        let gain = |&(label, log_weight): &(u32, f64)| {
            let with = if label == home { whole.log_odds } else { joined(label).log_odds };
            log_weight + with - self.groups[label as usize].log_odds
        };
        let mut weights: Short<f64> = offers.iter().map(gain).collect();
        exponentiate(&mut weights);
        let target = offers[categorical(rng, &weights)].0;
        self.groups[target as usize] = if target == home { whole } else { joined(target) };
        self.labels[node as usize] = target;
        if alone && target != home {
            self.vacant.push(home);
        } else if !alone && self.size(target) == 1 {
            self.vacant.pop();
        }
        if self.vacant.is_empty() {
            self.vacant.push(self.groups.len() as u32);
            self.groups.push(Group::new(Short::new(), self.network.induced(&[]), odds));
        }
    }

    /// The blocks that `node`, which has left its own, may join, each with the log of a weight.
    fn offers(&self, node: u32, rng: &mut Rng) -> Short<(u32, f64)> {
        let (home, others) = (self.labels[node as usize], self.labels.len() - 1);
        let mut tied = Short::new();
        self.network.for_each_adjacent(node as usize, |other| tied.push(self.labels[other]));
        tied.sort_unstable();
        tied.dedup();
        let is_untied = |label: u32| self.size(label) > 0 && !tied.contains(&label);
        let mut offers: Short<_> = tied.iter().map(|&label| (label, 0.0)).collect();
        for guest in 0..GUESTS {
            let label = match guest == 0 && is_untied(home) {
                true => home,
                false => self.labels[(node as usize + 1 + below(rng, others)) % (others + 1)],
            };
            if is_untied(label) {
                offers.push((label, (others as f64 / (GUESTS * self.size(label)) as f64).ln()));
            }
        }
        offers
    }
}
