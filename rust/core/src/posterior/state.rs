//! Everything that decides a chain's future draws. Saved fits hold it, so its fields are a format.

use serde::{Deserialize, Serialize};

use super::gaussian::Matrix;
use super::problem::Problem;
use super::tuning::Tuning;
use crate::error::{Error, Result, require};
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
    /// Iterations of warm-up done, and still to do.
    pub warmed: usize,
    pub warmup_left: usize,
    pub draws: usize,
    /// Iterations since the last stored draw.
    pub since_draw: usize,
    pub work: f64,
    /// Accepted and tried after warm-up.
    pub memberships: [f64; 2],
    pub regroups: [f64; 2],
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
            warmed: 0,
            warmup_left: 0,
            draws: 0,
            since_draw: 0,
            work: 0.0,
            memberships: [0.0; 2],
            regroups: [0.0; 2],
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub state: State,
    /// The coefficients of each block.
    pub thetas: Vec<Vector>,
}

/// `None` is a chain that has not started.
pub fn to_bytes(snapshot: Option<&Snapshot>) -> Vec<u8> {
    rmp_serde::to_vec_named(&snapshot).expect("a state holds only plain data")
}

pub fn from_bytes(bytes: &[u8], problem: &Problem) -> Result<Option<Snapshot>> {
    const FAULT: &str = "The saved state of a chain is damaged, or belongs to another fit.";
    let snapshot: Option<Snapshot> =
        rmp_serde::from_slice(bytes).map_err(|_| Error::Invalid(FAULT.into()))?;
    if let Some(Snapshot { state, thetas }) = &snapshot {
        let (n_blocks, dimension) = (problem.model.n_blocks, problem.within().n_parameters);
        let lengths = [
            (state.labels.len(), problem.nodes.len()),
            (state.imputed.len(), problem.missing.len()),
            (state.between.len(), problem.model.priors.between.dimension()),
            (state.mu.len(), dimension),
            (thetas.len(), n_blocks),
        ];
        let labelled = state.labels.iter().all(|&label| (label as usize) < n_blocks);
        require(labelled && lengths.iter().all(|(found, wanted)| found == wanted), FAULT)?;
    }
    Ok(snapshot)
}
