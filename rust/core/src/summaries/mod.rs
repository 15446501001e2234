//! Summaries of stored draws: convergence diagnostics, relabelling and co-clustering.

mod assignment;
pub mod coclustering;
pub mod diagnostics;
pub mod partitions;
pub mod relabelling;
