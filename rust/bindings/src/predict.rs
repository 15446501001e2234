//! `_core.Scenarios` and `_core.Measure`: drawing networks, and measuring them.

use std::sync::atomic::Ordering;

use localergm_core::error::{Error, require};
use localergm_core::graph::{Graph, Tie};
use localergm_core::predict::{self, Measurements};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;

use crate::arrays::{flat, read_ties};
use crate::runtime::{interruptible, raise};
use crate::terms::Terms;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Scenarios>()?;
    module.add_class::<Measure>()?;
    module.add_function(wrap_pyfunction!(bin_start, module)?)
}

#[pyfunction]
fn bin_start(bin: usize) -> usize {
    predict::bin_start(bin)
}

fn edge_indices(py: Python<'_>, networks: Vec<Vec<Tie>>) -> Vec<Bound<'_, PyArray2<u32>>> {
    networks.into_iter().map(|ties| Array2::from(ties).into_pyarray(py)).collect()
}

#[pyclass(frozen, module = "localergm._core")]
struct Measure(predict::Measure);

impl Measure {
    fn tables<'py>(&self, py: Python<'py>, found: Measurements) -> PyResult<Bound<'py, PyDict>> {
        let (tables, distributions) = (PyDict::new(py), PyDict::new(py));
        for (index, name) in self.0.distribution_names().into_iter().enumerate() {
            let rows = &found.distributions;
            let width = rows.iter().map(|row| row[index].len()).max().unwrap_or(0);
            let count = |(row, bin): (usize, usize)| rows[row][index].get(bin).map_or(0.0, |&x| x);
            let counts = Array2::from_shape_fn((rows.len(), width), count);
            distributions.set_item(name, counts.into_pyarray(py))?;
        }
        tables.set_item("distributions", distributions)?;
        tables.set_item("statistics", found.statistics.into_pyarray(py))?;
        tables.set_item("within", found.within.into_pyarray(py))?;
        tables.set_item("observed_within", found.observed_within.into_pyarray(py))?;
        Ok(tables)
    }
}

#[pymethods]
impl Measure {
    #[new]
    #[pyo3(signature = (terms, unobserved=None, split=false, observed=None, distributions=false))]
    fn new(
        terms: &Terms,
        unobserved: Option<PyReadonlyArray2<'_, u32>>,
        split: bool,
        observed: Option<PyReadonlyArray2<'_, u32>>,
        distributions: bool,
    ) -> PyResult<Self> {
        let (size, directed) = (terms.0.n_nodes, terms.0.directed);
        let read = |ties: Option<_>| ties.map(|ties| read_ties(&ties, size)).transpose();
        let mut measure = predict::Measure::new(terms.0.clone());
        measure.unobserved = read(unobserved)?.unwrap_or_default();
        measure.observed = read(observed)?.map(|ties| Graph::from_ties(size, directed, &ties));
        (measure.split, measure.distributions) = (split, distributions);
        Ok(Self(measure))
    }

    fn networks<'py>(
        &self,
        py: Python<'py>,
        edge_indices: Vec<PyReadonlyArray2<'py, u32>>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (size, directed) = (self.0.terms.n_nodes, self.0.terms.directed);
        let networks = edge_indices.iter().map(|ties| read_ties(ties, size));
        let networks = networks.collect::<PyResult<Vec<_>>>()?;
        let rows: Vec<Measurements> = interruptible(py, threads, |stop| {
            let measure = |ties: &Vec<Tie>| {
                let mut row = Measurements::default();
                self.0.record(&Graph::from_ties(size, directed, ties), None, &mut row);
                if stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(row) }
            };
            networks.par_iter().map(measure).collect()
        })?;
        let mut all = Measurements::default();
        rows.into_iter().for_each(|row| all.append(row));
        self.tables(py, all)
    }
}

#[pyclass(frozen, module = "localergm._core")]
struct Scenarios(predict::Scenarios);

#[pymethods]
impl Scenarios {
    #[new]
    fn new(within: &Terms, between: Option<&Terms>, spec: &Bound<'_, PyAny>) -> PyResult<Self> {
        let within_theta = spec.get_item("within")?;
        let (_, n_vectors, _): (usize, usize, usize) = within_theta.getattr("shape")?.extract()?;
        Ok(Self(predict::Scenarios {
            within: within.0.clone(),
            between: between.map(|terms| terms.0.clone()),
            n_draws: spec.get_item("draws")?.extract()?,
            labels: flat(&spec.get_item("labels")?)?,
            within_theta: flat(&within_theta)?,
            n_vectors,
            between_theta: flat(&spec.get_item("between")?)?,
            seed: spec.get_item("seed")?.extract()?,
            most_ties: spec.get_item("most_ties")?.extract()?,
        }))
    }

    fn simulate<'py>(
        &self,
        py: Python<'py>,
        measure: &Measure,
        keep: bool,
        threads: usize,
    ) -> PyResult<Bound<'py, PyDict>> {
        let same = measure.0.terms.n_nodes == self.0.within.n_nodes;
        require(same, "the measured terms belong to another network").map_err(raise)?;
        let found =
            interruptible(py, threads, |stop| predict::simulate(&self.0, &measure.0, keep, stop))?;
        let tables = measure.tables(py, found.measurements)?;
        tables.set_item("networks", edge_indices(py, found.networks))?;
        tables.set_item("most_ties", found.most_ties)?;
        tables.set_item("stretch", found.stretch)?;
        tables.set_item("settled", found.settled)?;
        Ok(tables)
    }

    fn replay<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
        stretch: usize,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyArray2<u32>>>> {
        let draws = start..end.min(self.0.n_draws);
        let networks =
            interruptible(py, threads, |stop| predict::replay(&self.0, draws, stretch, stop))?;
        Ok(edge_indices(py, networks))
    }
}
