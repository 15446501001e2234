//! `_core.DegreeChains`: the chains of a Bayesian fit of the beta or the p1 model.

use std::collections::HashMap;

use localergm_core::chains::Run;
use localergm_core::degree::posterior::{Gaussian, Posterior};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arrays::flat;
use crate::runs;

#[pyclass(frozen, module = "localergm._core")]
pub struct DegreeChains(Run<Posterior>);

fn read_posterior(spec: &Bound<'_, PyAny>) -> PyResult<Posterior> {
    let priors: HashMap<String, (f64, f64)> = spec.getattr("priors")?.extract()?;
    let prior = |name: &str| priors.get(name).map(|&(mean, sd)| Gaussian { mean, sd });
    let observed = flat(&spec.getattr("observed")?)?;
    Ok(Posterior {
        directed: spec.getattr("directed")?.extract()?,
        density: prior("density"),
        reciprocity: prior("reciprocity"),
        effects: [prior("sender").or(prior("beta")), prior("receiver")],
        centre: flat(&spec.getattr("centre")?)?,
        lines: flat(&spec.getattr("lines")?)?.chunks(observed.len()).map(Vec::from).collect(),
        observed,
    })
}

#[pymethods]
impl DegreeChains {
    #[new]
    fn new(
        spec: &Bound<'_, PyAny>,
        seed: u64,
        indices: Vec<u64>,
        warmup: usize,
        states: Option<Vec<Vec<u8>>>,
    ) -> PyResult<Self> {
        runs::open(read_posterior(spec)?.into(), seed, &indices, warmup, states).map(Self)
    }

    fn advance(
        &self,
        draws: Vec<usize>,
        spacing: usize,
        threads: usize,
        max_work: f64,
        watch: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        runs::advance(&self.0, &draws, spacing, threads, max_work, watch)
    }

    fn progress(&self) -> Vec<(usize, usize, f64)> {
        runs::progress(&self.0)
    }

    fn states(&self, py: Python<'_>) -> Vec<Vec<u8>> {
        py.detach(|| self.0.states())
    }

    fn take<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let width = self.0.kernel.observed.len();
        let convert = |draws: Vec<f64>| {
            let shape = [draws.len() / width, width];
            [("theta", PyArray1::from_vec(py, draws).reshape(shape)?)].into_py_dict(py)
        };
        self.0.take().into_iter().map(convert).collect()
    }

    /// Slice sampling rejects nothing and needs no auxiliary chain, so there is nothing to report.
    fn reports<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyDict>> {
        self.0.clocks().iter().map(|_| PyDict::new(py)).collect()
    }
}
