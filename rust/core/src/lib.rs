//! The engine of localergm. It knows nothing of Python.

pub mod degree;
pub mod dyadic;

pub mod error;
pub mod estimate;
pub mod graph;
pub mod numeric;

pub mod partition;

pub mod predict;

pub mod posterior;
pub mod random;
pub mod simulate;
pub mod terms;

pub mod summaries;
