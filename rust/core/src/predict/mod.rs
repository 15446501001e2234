//! Drawing whole networks from a model, and measuring them for predictive checks.

mod distances;
mod draw;
mod measure;
mod pilot;
mod scenarios;
mod triads;

pub use draw::{Simulation, replay, simulate};
pub use measure::{Measure, Measurements, bin_start};
pub use scenarios::Scenarios;
