//! The engine of localergm. It knows nothing of Python.

pub mod chains;
pub mod degree;
pub mod dyadic;
pub mod error;
pub mod estimate;
pub mod graph;
pub mod numeric;
pub mod partition;
pub mod posterior;
pub mod predict;
pub mod random;
pub mod simulate;
pub mod summaries;
pub mod terms;
