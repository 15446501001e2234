//! The blocks and the coefficients of each draw.

use std::sync::Arc;

use crate::error::{Result, require};
use crate::terms::Terms;

/// `labels`, `within_theta` and `between_theta` each hold a row for every draw, or one for all.
pub struct Scenarios {
    pub within: Arc<Terms>,
    pub between: Option<Arc<Terms>>,
    pub n_draws: usize,
    /// The block of each node.
    pub labels: Vec<u32>,
    /// A row holds `n_vectors` vectors of coefficients: one for each block, or one for all.
    pub within_theta: Vec<f64>,
    pub n_vectors: usize,
    pub between_theta: Vec<f64>,
    pub seed: u64,
    /// The most ties that one network may have.
    pub most_ties: usize,
}

/// The nodes of one block, in increasing order.
pub struct Members {
    pub label: u32,
    pub nodes: Vec<u32>,
}

fn row<T>(values: &[T], width: usize, index: usize) -> &[T] {
    if values.len() == width { values } else { &values[index * width..][..width] }
}

impl Scenarios {
    /// The length and the row width of each table.
    fn tables(&self) -> [(usize, usize); 3] {
        [
            (self.labels.len(), self.within.n_nodes),
            (self.within_theta.len(), self.n_vectors * self.within.n_parameters),
            (self.between_theta.len(), self.between.as_ref().map_or(0, |terms| terms.n_parameters)),
        ]
    }

    pub fn check(&self) -> Result<()> {
        let fits = |(length, width)| length == width || length == width * self.n_draws;
        require(self.tables().into_iter().all(fits), "a table does not fit the draws")?;
        let covered = self.labels.iter().all(|&label| (label as usize) < self.n_vectors);
        require(self.n_vectors == 1 || covered, "a block has no coefficients")?;
        let mut coefficients = self.within_theta.iter().chain(&self.between_theta);
        require(coefficients.all(|value| !value.is_nan()), "a coefficient is not a number")
    }

    pub fn blocks_are_fixed(&self) -> bool {
        self.labels.len() == self.within.n_nodes
    }

    /// Whether all draws come from one model, so that a chain can run on from one to the next.
    pub fn is_fixed(&self) -> bool {
        self.tables().into_iter().all(|(length, width)| length == width)
    }

    pub fn labels(&self, draw: usize) -> &[u32] {
        row(&self.labels, self.within.n_nodes, draw)
    }

    /// The blocks that have nodes.
    pub fn blocks(&self, draw: usize) -> Vec<Members> {
        let labels = self.labels(draw);
        let label = |node: &u32| labels[*node as usize];
        let mut order: Vec<u32> = (0..labels.len() as u32).collect();
        order.sort_by_key(label);
        let runs = order.chunk_by(|a, b| label(a) == label(b));
        runs.map(|nodes| Members { label: label(&nodes[0]), nodes: nodes.to_vec() }).collect()
    }

    pub fn within_theta(&self, draw: usize, label: u32) -> &[f64] {
        let vectors = row(&self.within_theta, self.tables()[1].1, draw);
        row(vectors, self.within.n_parameters, label as usize)
    }

    pub fn between_theta(&self, draw: usize) -> &[f64] {
        row(&self.between_theta, self.tables()[2].1, draw)
    }
}
