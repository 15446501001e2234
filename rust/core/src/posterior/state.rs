//! Everything that decides a chain's future draws. Saved fits hold it, so its fields are a format.

use serde::{Deserialize, Serialize};

use super::gaussian::Matrix;
use super::problem::Problem;
use super::tuning::Tuning;
use crate::numeric::Vector;
use crate::random::Rng;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub labels: Vec<u32>,
    pub concentration: f64,
    pub pi: Vec<f64>,
    pub mu: Vector,
    pub precision: Matrix,
    pub between: Vector,
    /// The current value of each missing tie.
    pub imputed: Vec<bool>,
    pub rng: Rng,
    pub tuning: Tuning,
    pub work: f64,
}

impl State {
    /// A state that has done nothing yet, and whose coefficients are still to be set.
    pub fn new(problem: &Problem, labels: Vec<u32>, tuning: Tuning, rng: Rng) -> Self {
        let model = &problem.model;
        Self {
            labels,
            concentration: model.priors.concentration.mean(),
            pi: vec![1.0 / model.n_blocks as f64; model.n_blocks],
            mu: Vector::new(),
            precision: Matrix::zeros(0, 0),
            between: Vector::new(),
            imputed: vec![false; problem.missing.len()],
            rng,
            tuning,
            work: 0.0,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub state: State,
    /// The coefficients of each block.
    pub thetas: Vec<Vector>,
}

impl Snapshot {
    pub fn fits(&self, problem: &Problem) -> bool {
        let (state, model) = (&self.state, &problem.model);
        let lengths = [
            (state.labels.len(), problem.nodes.len()),
            (state.imputed.len(), problem.missing.len()),
            (state.between.len(), model.priors.between.dimension()),
            (state.mu.len(), model.within.n_parameters),
            (self.thetas.len(), model.n_blocks),
        ];
        let labelled = state.labels.iter().all(|&label| (label as usize) < model.n_blocks);
        labelled && lengths.iter().all(|(found, wanted)| found == wanted)
    }
}
