//! The hot loops of `mle` and `mple`.

use std::sync::atomic::AtomicBool;

use localergm_core::error::{Result, require};
use localergm_core::estimate::{self, BlockOdds, Draws, Point, Response, Schedule};
use localergm_core::graph::{Tie, WORD};
use localergm_core::random::{Rng, stream};
use localergm_core::simulate::autocorrelation_time;
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::read_ties;
use crate::runtime::{brief, interruptible, raise};
use crate::terms::Terms;

type Matrix<'py> = Bound<'py, PyArray2<f64>>;
type Series<'py> = Bound<'py, PyArray4<f64>>;
/// The free draws, the imputed ones and the work; None if a chain exploded.
type Drawn<'py> = Option<(Series<'py>, Option<Series<'py>>, f64)>;

/// A network with known blocks, and the threads that may work on it.
#[pyclass(frozen, module = "localergm._core")]
struct Observed {
    ties: Vec<Tie>,
    missing: Vec<Tie>,
    labels: Vec<u32>,
    threads: usize,
}

#[pymethods]
impl Observed {
    #[new]
    fn new(
        edge_index: PyReadonlyArray2<'_, u32>,
        missing_index: PyReadonlyArray2<'_, u32>,
        labels: PyReadonlyArray1<'_, u32>,
        threads: usize,
    ) -> PyResult<Self> {
        let labels = labels.as_array().to_vec();
        let n = labels.len();
        require(labels.iter().all(|&label| (label as usize) < n), "a block label is too large")
            .map_err(raise)?;
        let (ties, missing) = (read_ties(&edge_index, n)?, read_ties(&missing_index, n)?);
        Ok(Self { ties, missing, labels, threads })
    }
}

impl Observed {
    fn view(&self, terms: &Terms) -> PyResult<estimate::Observed<'_>> {
        require(terms.0.n_nodes == self.labels.len(), "the terms are of another network")
            .map_err(raise)?;
        Ok(estimate::Observed { ties: &self.ties, missing: &self.missing, labels: &self.labels })
    }
}

fn require_width(width: usize, vectors: &[&[f64]]) -> PyResult<()> {
    let fits = vectors.iter().all(|vector| vector.len() == width);
    require(fits, "there must be a value for each parameter").map_err(raise)
}

#[pyclass(module = "localergm._core")]
struct Choices {
    choices: estimate::Choices,
    width: usize,
    threads: usize,
}

/// A table of choices on this many nodes is filled in moments.
const FEW_NODES: usize = 300;

impl Choices {
    fn pass<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&AtomicBool) -> Result<T> + Send,
    ) -> PyResult<T> {
        if self.choices.is_long() { interruptible(py, self.threads, job) } else { brief(py, job) }
    }
}

#[pymethods]
impl Choices {
    #[new]
    #[pyo3(signature = (terms, observed, *, between, conditional, most_classes))]
    fn new(
        py: Python<'_>,
        terms: &Terms,
        observed: &Observed,
        between: bool,
        conditional: bool,
        most_classes: usize,
    ) -> PyResult<Self> {
        let response = if conditional { Response::Conditional } else { Response::Independent };
        let view = observed.view(terms)?;
        let fill = |stop: &AtomicBool| {
            estimate::Choices::new(terms.0.clone(), view, between, response, most_classes, stop)
        };
        let (few, threads) = (terms.0.n_nodes <= FEW_NODES, observed.threads);
        let choices = if few { brief(py, fill) } else { interruptible(py, threads, fill) }?;
        Ok(Self { choices, width: terms.0.n_parameters, threads })
    }

    fn add_rival(&mut self, size: usize, difference: Vec<f64>) -> PyResult<()> {
        self.choices.add_rival_by_statistics(size, &difference).map_err(raise)
    }

    fn near_maximum<'py>(
        &self,
        py: Python<'py>,
        theta: Vec<f64>,
        face: Vec<f64>,
        free: PyReadonlyArray1<'py, bool>,
    ) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
        require_width(self.width, &[&theta, &face])?;
        let flags = (0..self.width).zip(free.as_array());
        let free: Vec<usize> = flags.filter_map(|(at, free)| free.then_some(at)).collect();
        let start = Point { theta: &theta, face: &face };
        let near = py.detach(|| self.choices.near_maximum(start, &free));
        Ok(near.map(|theta| PyArray1::from_vec(py, theta)))
    }

    fn thinned(&self, py: Python<'_>) -> Option<Self> {
        py.detach(|| self.choices.thinned()).map(|choices| Self { choices, ..*self })
    }

    #[getter]
    fn variables(&self) -> f64 {
        self.choices.variables
    }

    #[getter]
    fn ties(&self) -> f64 {
        self.choices.ties
    }

    #[pyo3(signature = (theta, face, observed=false))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        theta: Vec<f64>,
        face: Vec<f64>,
        observed: bool,
    ) -> PyResult<(f64, Bound<'py, PyArray1<f64>>, Matrix<'py>)> {
        require_width(self.width, &[&theta, &face])?;
        let point = Point { theta: &theta, face: &face };
        let sum = self.pass(py, |stop| self.choices.evaluate(point, observed, stop))?;
        let information = PyArray1::from_vec(py, sum.information).reshape([self.width; 2])?;
        Ok((sum.value, PyArray1::from_vec(py, sum.gradient), information))
    }

    fn survey<'py>(
        &self,
        py: Python<'py>,
        theta: Vec<f64>,
        face: Vec<f64>,
        direction: Vec<f64>,
        tolerance: f64,
    ) -> PyResult<(Matrix<'py>, f64, f64, f64)> {
        require_width(self.width, &[&theta, &face, &direction])?;
        let point = Point { theta: &theta, face: &face };
        let survey =
            self.pass(py, |stop| self.choices.survey(point, &direction, tolerance, stop))?;
        let gram = PyArray1::from_vec(py, survey.gram).reshape([self.width; 2])?;
        Ok((gram, survey.violation, survey.least_gap, survey.most_gap))
    }
}

#[pyclass(module = "localergm._core")]
struct Ensemble {
    ensemble: estimate::Ensemble,
    width: usize,
    threads: usize,
}

impl Ensemble {
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        draws: Option<Draws>,
        [count, width]: [usize; 2],
    ) -> PyResult<Drawn<'py>> {
        let Some(Draws { free, imputed, work }) = draws else { return Ok(None) };
        let shape = [self.ensemble.groups, self.ensemble.replicates, count, width];
        let series = |values| PyArray1::from_vec(py, values).reshape(shape);
        let imputed = (!imputed.is_empty()).then(|| series(imputed)).transpose()?;
        Ok(Some((series(free)?, imputed, work)))
    }
}

#[pymethods]
impl Ensemble {
    #[new]
    fn new(terms: &Terms, observed: &Observed, most_groups: usize, seed: u64) -> PyResult<Self> {
        let ensemble =
            estimate::Ensemble::new(terms.0.clone(), observed.view(terms)?, most_groups, seed);
        Ok(Self { ensemble, width: terms.0.n_parameters, threads: observed.threads })
    }

    #[getter]
    fn replicates(&self) -> usize {
        self.ensemble.replicates
    }

    fn keep_to_one_phase(&mut self, one_phase: bool) {
        self.ensemble.one_phase = one_phase;
    }

    fn restart(&mut self) {
        self.ensemble.restart();
    }

    #[pyo3(signature = (theta, schedule, tilt=0.0))]
    fn scores<'py>(
        &mut self,
        py: Python<'py>,
        theta: Vec<f64>,
        schedule: [usize; 3],
        tilt: f64,
    ) -> PyResult<Drawn<'py>> {
        require_width(self.width, &[&theta])?;
        let [burn_in, draws, spacing] = schedule;
        let drawn = interruptible(py, self.threads, |stop| {
            self.ensemble.scores(&theta, tilt, Schedule { burn_in, draws, spacing }, stop)
        })?;
        self.arrays(py, drawn, [draws, self.width])
    }

    fn slopes<'py>(
        &mut self,
        py: Python<'py>,
        origin: Vec<f64>,
        theta: Vec<f64>,
        share: f64,
        schedule: [usize; 3],
    ) -> PyResult<Drawn<'py>> {
        require_width(self.width, &[&origin, &theta])?;
        let [burn_in, draws, spacing] = schedule;
        let drawn = interruptible(py, self.threads, |stop| {
            let schedule = Schedule { burn_in, draws, spacing };
            self.ensemble.slopes([&origin, &theta], share, schedule, stop)
        })?;
        self.arrays(py, drawn, [draws, 1])
    }

    fn impute<'py>(
        &mut self,
        py: Python<'py>,
        theta: Vec<f64>,
        shift: f64,
    ) -> PyResult<Bound<'py, PyArray2<u32>>> {
        require_width(self.width, &[&theta])?;
        let ties = brief(py, |stop| Ok(self.ensemble.impute(&theta, shift, stop)))?;
        PyArray1::from_slice(py, ties.as_flattened()).reshape([ties.len(), 2])
    }

    fn add_rivals(&self, choices: &mut Choices) {
        self.ensemble.add_rivals(&mut choices.choices);
    }
}

#[pyclass(module = "localergm._core")]
struct Redraw {
    chain: estimate::Redraw,
    terms: [Terms; 2],
    rng: Rng,
}

#[pymethods]
impl Redraw {
    #[new]
    fn new(
        within: &Terms,
        between: &Terms,
        observed: &Observed,
        movers: PyReadonlyArray1<'_, u32>,
        counts: [usize; 2],
        seed: u64,
    ) -> PyResult<Self> {
        let (view, movers) = (observed.view(within).and(observed.view(between))?, movers.to_vec()?);
        let known = movers.iter().all(|&node| (node as usize) < view.labels.len());
        require(known, "a mover is no node of the network").map_err(raise)?;
        let chain = estimate::Redraw::new(view, within.0.directed, movers, counts);
        let terms = [within, between].map(|terms| Terms(terms.0.clone()));
        Ok(Self { chain, terms, rng: stream(seed, 0) })
    }

    /// The labels after one sweep. `log_priors` weighs a block of each size from one node on.
    fn sweep<'py>(
        &mut self,
        py: Python<'py>,
        within: Vec<f64>,
        between: Vec<f64>,
        log_priors: Vec<f64>,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let (terms, rng) = (self.terms.each_ref().map(|terms| &*terms.0), &mut self.rng);
        require_width(terms[0].n_parameters, &[&within])?;
        require_width(terms[1].n_parameters, &[&between])?;
        let log_priors = &log_priors[..log_priors.len().min(terms[0].n_nodes).min(WORD)];
        interruptible(py, 1, |stop| {
            let odds = BlockOdds::new(terms, [&within, &between], log_priors, rng);
            self.chain.sweep(&odds, rng, stop)
        })?;
        Ok(PyArray1::from_slice(py, &self.chain.labels))
    }
}

/// The integrated autocorrelation time of each row.
#[pyfunction]
fn autocorrelation_times<'py>(
    py: Python<'py>,
    series: PyReadonlyArray2<'py, f64>,
) -> Bound<'py, PyArray1<f64>> {
    let series = series.as_array();
    let times = series.rows().into_iter().map(|row| autocorrelation_time(&row.to_vec()));
    PyArray1::from_iter(py, times)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Observed>()?;
    module.add_class::<Choices>()?;
    module.add_class::<Ensemble>()?;
    module.add_class::<Redraw>()?;
    module.add_function(wrap_pyfunction!(autocorrelation_times, module)?)
}
