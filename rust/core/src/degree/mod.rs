//! The p1 model (Holland and Leinhardt 1981) and the beta model.
//!
//! Nodes with equal effects form a class, and every sum runs over pairs of classes. A parameter
//! vector holds a sender effect for each class, a receiver effect for each class, and the
//! reciprocity; the density is absorbed in the effects. The beta model is the case of equal sender
//! and receiver effects and no reciprocity, in which one arc of each dyad stands for the edge.

pub mod boundary;
pub mod dyads;
pub mod fit;
mod kernel;
pub mod moments;
pub mod posterior;
pub mod rewire;
pub mod simulate;
mod slice;
