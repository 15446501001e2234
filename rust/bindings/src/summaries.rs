//! Diagnostics, relabelling and co-clustering of stored draws.

use localergm_core::summaries::partitions::{Label, Partitions};
use localergm_core::summaries::{coclustering, diagnostics, relabelling};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::runtime::{interruptible, raise};

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// The rows, columns and counts of a sparse table.
type Sparse<'py> = (Vector<'py, u32>, Vector<'py, u32>, Vector<'py, u32>);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(diagnose, module)?)?;
    module.add_function(wrap_pyfunction!(relabel, module)?)?;
    module.add_function(wrap_pyfunction!(block_visits, module)?)?;
    module.add_function(wrap_pyfunction!(shared_blocks, module)?)
}

#[pyfunction]
fn diagnose<'py>(
    py: Python<'py>,
    values: PyReadonlyArray3<'py, f64>,
    threads: usize,
) -> PyResult<(Vector<'py, f64>, Vector<'py, f64>)> {
    let (shape, values) = (values.as_array().dim().into(), values.as_slice()?);
    let found = interruptible(py, threads, |_| Ok(diagnostics::diagnose(values, shape)))?;
    let (r_hat, ess): (Vec<_>, Vec<_>) = found.iter().map(|each| (each.r_hat, each.ess)).unzip();
    Ok((r_hat.into_pyarray(py), ess.into_pyarray(py)))
}

#[pyfunction]
fn relabel<'py>(
    py: Python<'py>,
    z: PyReadonlyArray2<'py, Label>,
    n_blocks: usize,
    threads: usize,
) -> PyResult<(Vector<'py, Label>, Vector<'py, Label>)> {
    let raw = partitions(&z, n_blocks)?;
    let new = interruptible(py, threads, |stop| relabelling::relabel(raw, stop))?;
    Ok((new.labels.into_pyarray(py), new.sources.into_pyarray(py)))
}

#[pyfunction]
fn block_visits<'py>(
    py: Python<'py>,
    z: PyReadonlyArray2<'py, Label>,
    n_blocks: usize,
    threads: usize,
) -> PyResult<Sparse<'py>> {
    let draws = partitions(&z, n_blocks)?;
    let rows = interruptible(py, threads, |_| Ok(draws.visits()))?;
    Ok(sparse(py, rows, |block| block as u32))
}

#[pyfunction]
fn shared_blocks<'py>(
    py: Python<'py>,
    z: PyReadonlyArray2<'py, Label>,
    n_blocks: usize,
    at_least: u32,
    threads: usize,
) -> PyResult<Sparse<'py>> {
    let draws = partitions(&z, n_blocks)?;
    let rows =
        interruptible(py, threads, |stop| coclustering::coclustering(draws, at_least, stop))?;
    Ok(sparse(py, rows, |node| node))
}

fn partitions<'a>(z: &'a PyReadonlyArray2<'_, Label>, n_blocks: usize) -> PyResult<Partitions<'a>> {
    Partitions::new(z.as_slice()?, z.shape()[1], n_blocks).map_err(raise)
}

fn sparse<T>(py: Python<'_>, table: Vec<Vec<(T, u32)>>, column: impl Fn(T) -> u32) -> Sparse<'_> {
    let entries = (0..)
        .zip(table)
        .flat_map(|(row, entries)| entries.into_iter().map(move |(key, count)| (row, key, count)));
    let (rows, columns, counts): (Vec<u32>, Vec<u32>, Vec<u32>) =
        entries.map(|(row, key, count)| (row, column(key), count)).collect();
    (rows.into_pyarray(py), columns.into_pyarray(py), counts.into_pyarray(py))
}
