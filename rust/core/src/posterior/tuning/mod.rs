//! What warm-up learns. All of it is frozen afterwards, so the kept draws come from one kernel.

mod adaptive;
mod lengths;
mod proposal;

pub use adaptive::Adaptive;
pub use lengths::{Lengths, wants_probe};
pub use proposal::{Step, autoregressive, random_walk};

use serde::{Deserialize, Serialize};

use super::gaussian::{Gaussian, Matrix, inverse};
use super::problem::Problem;
use super::start::FIRST_PRECISION;
use crate::simulate::Mixing;

/// Blocks are tuned together if their sizes are within a factor of about 1.4.
pub const SIZE_CLASSES: usize = 40;

pub fn size_class(size: usize) -> usize {
    ((size * size).max(1).ilog2() as usize).min(SIZE_CLASSES - 1)
}

/// What a task saw that tuning may want.
pub enum Observation {
    Draw {
        size: usize,
    },
    Mixing {
        size: usize,
        mixing: Mixing,
    },
    /// The acceptance probability of a step of a block's coefficients.
    BlockStep {
        size: usize,
        acceptance: f64,
    },
}

/// A mean that forgets its early values, which come from before the chain settled.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct RecentMean {
    pub mean: f64,
    pub count: u32,
}

impl RecentMean {
    pub fn add(&mut self, value: f64) {
        self.count = self.count.saturating_add(1);
        self.mean += 2.0 / (f64::from(self.count) + 1.0) * (value - self.mean);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tuning {
    pub lengths: Lengths,
    /// By size class.
    pub block_steps: Vec<Step>,
    pub mean: Adaptive,
    pub shift: Step,
    /// Of the free means and log spreads together.
    pub hierarchy: Adaptive,
    /// The law of the blocks' coefficients under which their sites are matched.
    pub reference: Option<Gaussian>,
    pub between: Adaptive,
    pub concentration: Step,
    /// For each node, how often its block is proposed to change.
    pub restlessness: Vec<RecentMean>,
    /// For each observed tie, how near its ends have come to splitting or merging their blocks.
    pub promises: Vec<RecentMean>,
    /// The work of one regrouping move, and of the rest of an iteration.
    pub regroup_work: RecentMean,
    pub other_work: RecentMean,
}

/// A guess at the posterior of the hierarchy's `coordinates`, from one at that of its mean.
fn hierarchy_guess(problem: &Problem, mean: &Gaussian) -> Gaussian {
    let (priors, covariance) = (&problem.model.priors, mean.covariance());
    let terms = 0..if problem.is_pooled() { 0 } else { mean.mean.len() };
    let variance = FIRST_PRECISION.recip();
    let means = terms.clone().filter(|_| !priors.mean.is_fixed()).map(|term| {
        (mean.mean[term], covariance[(term, term)] + variance / problem.model.n_blocks as f64)
    });
    let spreads = terms.filter(|_| priors.free_precision().is_some());
    let (centre, variances): (Vec<f64>, Vec<f64>) =
        means.chain(spreads.map(|_| (0.5 * variance.ln(), 0.1))).unzip();
    Gaussian::new(&centre, inverse(Matrix::from_diagonal(&variances.into())))
}

impl Tuning {
    /// `mean` and `between` are guesses at the posteriors of those coefficients.
    pub fn new(problem: &Problem, mean: Gaussian, between: Gaussian) -> Self {
        Self {
            lengths: Lengths::new(),
            block_steps: vec![Step::new(1.5, 20.0, 0.3); SIZE_CLASSES],
            shift: Step::new(1.5, 50.0, 0.3),
            hierarchy: Adaptive::new(hierarchy_guess(problem, &mean)),
            reference: None,
            mean: Adaptive::new(mean),
            between: Adaptive::new(between),
            concentration: Step::new(0.5, 5.0, 0.44),
            restlessness: vec![
                RecentMean::default();
                if problem.free.is_empty() { 0 } else { problem.nodes.len() }
            ],
            promises: vec![
                RecentMean::default();
                if problem.is_latent() { problem.ties.len() } else { 0 }
            ],
            regroup_work: RecentMean::default(),
            other_work: RecentMean::default(),
        }
    }

    /// The probability that a free node gets its turn: one that seldom wants to move is seldom asked.
    pub fn attention(&self, node: usize) -> f64 {
        let restless = self.restlessness[node];
        // Among few nodes a turn is cheap beside the rest of an iteration.
        let (scale, least) = if self.restlessness.len() > 200 { (3.0, 0.1) } else { (6.0, 0.2) };
        if restless.count < 20 { 1.0 } else { (scale * restless.mean.max(0.0).sqrt()).max(least) }
    }

    /// The weight, at most one, with which a tie's ends try to split or merge their blocks.
    pub fn promise(&self, tie: usize) -> f64 {
        self.promises.get(tie).filter(|seen| seen.count > 0).map_or(1.0, |seen| seen.mean.max(0.02))
    }

    pub fn observe(&mut self, observation: Observation, warming: bool) {
        match observation {
            Observation::Draw { size } if !warming => self.lengths.count_use(size),
            Observation::Mixing { size, mixing } => self.lengths.learn(size, mixing),
            Observation::BlockStep { size, acceptance } => {
                self.block_steps[size_class(size)].observe(acceptance, warming)
            }
            Observation::Draw { .. } => {}
        }
    }
}
