//! NumPy arrays, read into the engine's vectors.

use localergm_core::error::require;
use localergm_core::graph::Tie;
use numpy::{Element, PyReadonlyArray2, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::runtime::raise;

/// The rows of an (m, 2) array, checked to be pairs of distinct nodes below `n_nodes`.
pub fn read_ties(array: &PyReadonlyArray2<'_, u32>, n_nodes: usize) -> PyResult<Vec<Tie>> {
    let array = array.as_array();
    require(array.ncols() == 2, "ties need two columns").map_err(raise)?;
    let ties: Vec<Tie> = array.rows().into_iter().map(|row| [row[0], row[1]]).collect();
    let valid =
        ties.iter().all(|&[tail, head]| tail != head && (tail.max(head) as usize) < n_nodes);
    require(valid, "a tie is a loop, or names a node that the network lacks").map_err(raise)?;
    Ok(ties)
}

/// The entries of an array, in row-major order.
pub fn flat<T: Element + Copy>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    Ok(array.extract::<PyReadonlyArrayDyn<'_, T>>()?.as_array().iter().copied().collect())
}
