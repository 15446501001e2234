//! The engine of localergm. It knows nothing of Python.

pub mod error;

pub mod partition;

pub mod random;
