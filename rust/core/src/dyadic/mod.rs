//! Models whose dyads are independent: exact likelihoods, and exact draws.

mod draw;

pub use draw::for_each_drawn_tie;

use crate::numeric::{exponentiate, softplus};
use crate::terms::{Energy, Terms};

/// The law of one pair of nodes. An undirected pair has no backward tie.
#[derive(Debug, Clone, Copy)]
pub struct Dyad {
    pub forward: f64,
    pub backward: Option<f64>,
    pub mutual: f64,
}

impl Dyad {
    /// The pair of network nodes `u` and `v`, under the dyad-independent part of `energy`.
    #[inline]
    pub fn new(terms: &Terms, energy: &Energy, u: u32, v: u32) -> Self {
        let backward = terms.directed.then(|| energy.base(terms, v, u));
        Self {
            forward: energy.base(terms, u, v),
            backward,
            mutual: energy.reciprocity(terms, u, v),
        }
    }

    /// With `tilt` added to the log odds of each tie.
    #[inline]
    pub fn tilted(self, tilt: f64) -> Self {
        Self {
            forward: self.forward + tilt,
            backward: self.backward.map(|base| base + tilt),
            ..self
        }
    }

    /// The unnormalized log probability of a state: bit 0 is the forward tie, bit 1 the backward.
    #[inline]
    pub fn log_weight(self, state: usize) -> f64 {
        let backward = self.backward.unwrap_or(f64::NEG_INFINITY);
        [0.0, self.forward, backward, self.forward + backward + self.mutual][state]
    }

    #[inline]
    pub fn log_normalizer(self) -> f64 {
        match self.backward {
            None => softplus(self.forward),
            Some(backward) => {
                // Summing out the backward tie first keeps sparse models precise.
                let absent = softplus(backward);
                absent + softplus(self.forward + softplus(backward + self.mutual) - absent)
            }
        }
    }

    /// The probability of each state.
    #[inline]
    pub fn probabilities(self) -> [f64; 4] {
        let mut weights = [0, 1, 2, 3].map(|state| self.log_weight(state));
        exponentiate(&mut weights);
        let total: f64 = weights.iter().sum();
        weights.map(|weight| weight / total)
    }
}

/// A set of nodes as its classes: for each, a node that stands for it and its number of members.
#[derive(Debug, Clone, Default)]
pub struct Composition(smallvec::SmallVec<[(u32, u32); 2]>);

impl Composition {
    pub fn new(terms: &Terms, nodes: &[u32]) -> Self {
        if terms.is_exchangeable() {
            return Self(smallvec::smallvec![(0, nodes.len() as u32)]);
        }
        let mut firsts: Vec<u32> =
            nodes.iter().map(|&node| terms.representatives()[terms.class(node)]).collect();
        firsts.sort_unstable();
        Self(firsts.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect())
    }

    pub fn n_classes(&self) -> usize {
        self.0.len()
    }

    /// The node that stands for each class, and its number of members.
    #[inline]
    pub fn classes(&self) -> impl Iterator<Item = (u32, f64)> {
        self.0.iter().map(|&(node, count)| (node, f64::from(count)))
    }

    /// Calls `visit(u, v, pairs)` for each pair of classes, with its number of pairs of nodes.
    #[inline]
    pub fn for_each_pair(&self, mut visit: impl FnMut(u32, u32, f64)) {
        for (index, &(u, count)) in self.0.iter().enumerate() {
            let count = f64::from(count);
            if count > 1.0 {
                visit(u, u, count * (count - 1.0) / 2.0);
            }
            self.0[..index].iter().for_each(|&(v, others)| visit(v, u, count * f64::from(others)));
        }
    }

    /// The log normalizer of the dyad-independent part of `energy` on these nodes.
    pub fn log_normalizer(&self, terms: &Terms, energy: &Energy) -> f64 {
        let mut total = 0.0;
        self.for_each_pair(|u, v, pairs| {
            total += pairs * Dyad::new(terms, energy, u, v).log_normalizer()
        });
        total
    }
}
