//! The posterior of an ERGM with local dependence, by Markov chain Monte Carlo.
//!
//! `Problem` is what stays fixed and `Chain` what moves. `moves` holds the updates, `worker` the
//! auxiliary draws that stand in for unknown normalizers, and `tuning` what warm-up learns.

mod between;
mod block;
mod chain;
mod gaussian;
mod kernel;
mod moves;
mod partition_prior;
mod priors;
mod problem;
mod quadratic;
mod record;
mod row;
mod sites;
mod start;
mod state;
mod table;
mod tuning;
mod worker;

pub use partition_prior::PartitionPrior;
pub use priors::{Concentration, PrecisionPrior, Priors, VectorPrior};
pub use problem::{Model, Problem};
pub use record::Draws;

#[cfg(test)]
mod tests;
