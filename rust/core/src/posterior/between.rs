//! The likelihood of the ties between blocks: that of all pairs, less that of the pairs in blocks.

use super::block::Subgraph;
use crate::dyadic::{Composition, Dyad};
use crate::graph::{Adjacency, Graph};
use crate::numeric::dot;
use crate::terms::{Energy, Terms};

/// Up to this many classes of nodes, the normalizer of each pair of classes is kept.
const MOST_CLASSES: usize = 256;

/// The between model at one vector of coefficients.
pub struct BetweenLaw {
    pub energy: Energy,
    normalizers: Vec<f64>,
}

impl BetweenLaw {
    pub fn new(terms: &Terms, theta: &[f64]) -> Self {
        let (energy, firsts) = (terms.energy(theta, terms.n_nodes), terms.representatives());
        let classes = if firsts.len() <= MOST_CLASSES { firsts.len() } else { 0 };
        let mut normalizers = vec![0.0; classes * classes];
        for (a, b) in (0..classes).flat_map(|a| (a..classes).map(move |b| (a, b))) {
            let value = Dyad::new(terms, &energy, firsts[a], firsts[b]).log_normalizer();
            (normalizers[a * classes + b], normalizers[b * classes + a]) = (value, value);
        }
        Self { energy, normalizers }
    }

    #[inline]
    fn pair(&self, terms: &Terms, u: u32, v: u32) -> f64 {
        match self.normalizers.get(terms.class(u) * terms.representatives().len() + terms.class(v))
        {
            Some(&value) => value,
            None => Dyad::new(terms, &self.energy, u, v).log_normalizer(),
        }
    }

    pub fn log_normalizer(&self, terms: &Terms, nodes: &Composition) -> f64 {
        let mut total = 0.0;
        nodes.for_each_pair(|u, v, pairs| total += pairs * self.pair(terms, u, v));
        total
    }

    /// The log likelihood that the pairs in `data` would have if they lay between blocks.
    pub fn log_likelihood(&self, terms: &Terms, data: &Subgraph) -> f64 {
        dot(&self.energy.natural, &data.between_sufficient)
            - self.log_normalizer(terms, &data.between_composition)
    }

    /// The log probability that `node` has no tie with the others in `data`, as between pairs.
    #[inline]
    pub fn log_untied(&self, terms: &Terms, node: u32, data: &Subgraph, is_member: bool) -> f64 {
        let all: f64 = data
            .between_composition
            .classes()
            .map(|(other, count)| count * self.pair(terms, node, other))
            .sum();
        if is_member { self.pair(terms, node, node) - all } else { -all }
    }

    /// What a tie of `network` adds to that log probability. Each tie of a mutual pair brings half
    /// of the pair's weight.
    #[inline]
    pub fn log_tie(&self, terms: &Terms, network: &Graph, tail: u32, head: u32) -> f64 {
        let mutual = self.energy.reciprocity(terms, tail, head);
        let reciprocated = mutual != 0.0 && network.has(head as usize, tail as usize);
        self.energy.base(terms, tail, head) + if reciprocated { mutual / 2.0 } else { 0.0 }
    }
}
