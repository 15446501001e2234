//! The block finder.

use localergm_core::partition::{Count, Data, best_blocks};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::runtime::interruptible;

#[pyfunction]
#[pyo3(signature = (
    n_nodes, directed, edge_index, missing_index, *, kinds, observed, n_blocks, exact, seed, threads
))]
#[expect(clippy::too_many_arguments)]
fn find_blocks<'py>(
    py: Python<'py>,
    n_nodes: usize,
    directed: bool,
    edge_index: PyReadonlyArray2<u32>,
    missing_index: PyReadonlyArray2<u32>,
    kinds: PyReadonlyArray1<u32>,
    observed: PyReadonlyArray1<i32>,
    n_blocks: usize,
    exact: bool,
    seed: u64,
    threads: usize,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let kinds = kinds.as_slice()?;
    let data = Data {
        missing: missing_index.as_slice()?.as_chunks().0,
        kinds,
        n_kinds: kinds.iter().max().map_or(1, |&kind| kind as usize + 1),
        observed: observed.as_slice()?,
        ..Data::new(n_nodes, directed, edge_index.as_slice()?.as_chunks().0)
    };
    let count = if exact { Count::Exactly(n_blocks) } else { Count::AtMost(n_blocks) };
    let labels = interruptible(py, threads, |stop| best_blocks(&data, count, seed, stop))?;
    Ok(labels.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(find_blocks, module)?)
}
