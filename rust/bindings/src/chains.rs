//! `_core.Chains`: the chains of a Bayesian fit.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use localergm_core::posterior::{Draws, Request, Run};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::problem::Problem;
use crate::runtime::{raise, watched};

fn put<T: Element>(
    arrays: &Bound<'_, PyDict>,
    name: &str,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<()> {
    arrays.set_item(name, PyArray1::from_vec(arrays.py(), values).reshape(shape)?)
}

#[pyclass(frozen, module = "localergm._core")]
pub struct Chains(Run);

#[pymethods]
impl Chains {
    #[new]
    #[pyo3(signature = (problem, seed, indices, warmup, states=None))]
    fn new(
        problem: &Problem,
        seed: u64,
        indices: Vec<u64>,
        warmup: usize,
        states: Option<Vec<Bound<'_, PyBytes>>>,
    ) -> PyResult<Self> {
        let mut run = Run::new(problem.0.clone(), seed, &indices, warmup);
        if let Some(states) = states {
            run.restore(&states.iter().map(|state| state.as_bytes()).collect::<Vec<_>>())
                .map_err(raise)?;
        }
        Ok(Self(run))
    }

    /// An exception from `watch` lets the chains finish their iteration; Ctrl-C does not wait.
    fn advance(
        &self,
        py: Python<'_>,
        draws: Vec<usize>,
        spacing: usize,
        threads: usize,
        max_work: f64,
        watch: Py<PyAny>,
    ) -> PyResult<()> {
        let (pause, reason) = (&AtomicBool::new(false), OnceLock::new());
        let job = |stop: &AtomicBool| {
            self.0.advance(&Request { draws: &draws, spacing, max_work, pause, stop })
        };
        watched(py, threads, job, |py| {
            if reason.get().is_none()
                && let Err(error) = watch.call0(py)
            {
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    return Err(error);
                }
                reason.get_or_init(|| error);
                pause.store(true, Ordering::Relaxed);
            }
            Ok(())
        })?;
        reason.into_inner().map_or(Ok(()), Err)
    }

    fn progress(&self) -> Vec<(usize, usize, f64)> {
        self.0.progress().into_iter().map(|chain| (chain.warmed, chain.draws, chain.work)).collect()
    }

    fn take<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (problem, model) = (&self.0.problem, &self.0.problem.model);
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

    fn states<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyBytes>> {
        py.detach(|| self.0.states()).iter().map(|state| PyBytes::new(py, state)).collect()
    }

    fn reports<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let convert = |report: localergm_core::posterior::Report| {
            let fields = PyDict::new(py);
            fields.set_item("auxiliary_mixed", report.auxiliary_mixed)?;
            fields.set_item("auxiliary_sweeps", report.auxiliary_sweeps)?;
            fields
                .set_item("acceptance", std::collections::BTreeMap::from_iter(report.acceptance))?;
            Ok(fields)
        };
        py.detach(|| self.0.reports()).into_iter().map(convert).collect()
    }
}
