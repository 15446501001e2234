//! `_core.Chains`: the chains of a Bayesian fit of an ERGM.

use localergm_core::chains::Run;
use localergm_core::posterior::{self, Draws};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::problem::Problem;
use crate::runs;

fn put<T: Element>(
    arrays: &Bound<'_, PyDict>,
    name: &str,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<()> {
    arrays.set_item(name, PyArray1::from_vec(arrays.py(), values).reshape(shape)?)
}

#[pyclass(frozen, module = "localergm._core")]
pub struct Chains(Run<posterior::Problem>);

#[pymethods]
impl Chains {
    #[new]
    #[pyo3(signature = (problem, seed, indices, warmup, states=None))]
    fn new(
        problem: &Problem,
        seed: u64,
        indices: Vec<u64>,
        warmup: usize,
        states: Option<Vec<Vec<u8>>>,
    ) -> PyResult<Self> {
        runs::open(problem.0.clone(), seed, &indices, warmup, states).map(Self)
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
        let (problem, model) = (&self.0.kernel, &self.0.kernel.model);
        let p = model.within.n_parameters;
        let labelled = if model.labels.contains(&None) { model.labels.len() } else { 0 };
        let convert = |draws: Draws| {
            let (arrays, count) = (PyDict::new(py), draws.concentration.len());
            put(&arrays, "concentration", draws.concentration, &[count])?;
            put(&arrays, "n_blocks", draws.n_blocks, &[count])?;
            put(&arrays, "within_pairs", draws.within_pairs, &[count])?;
            put(&arrays, "pi", draws.pi, &[count, model.n_blocks])?;
            put(&arrays, "mu", draws.mu, &[count, p])?;
            put(&arrays, "sigma", draws.sigma, &[count, p])?;
            put(&arrays, "within", draws.within, &[count, model.n_blocks, p])?;
            put(&arrays, "between", draws.between, &[count, model.priors.between.dimension()])?;
            put(&arrays, "z", draws.labels, &[count, labelled])?;
            put(&arrays, "missing", draws.missing, &[count, problem.missing.len()])?;
            Ok(arrays)
        };
        self.0.take().into_iter().map(convert).collect()
    }

    fn reports<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let mixed = py.detach(|| self.0.inspect(|chain| chain.auxiliary_mixed()));
        let report = |mixed| [("auxiliary_mixed", mixed != Some(false))].into_py_dict(py);
        mixed.into_iter().map(report).collect()
    }
}
