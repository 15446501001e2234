//! The beta and p1 models.

use std::sync::atomic::Ordering;

use localergm_core::degree::boundary::{self, Seen, inspect};
use localergm_core::degree::dyads::{self, Row};
use localergm_core::degree::fit::Likelihood;
use localergm_core::degree::moments::moments;
use localergm_core::degree::rewire;
use localergm_core::degree::simulate::draw;
use localergm_core::error::Error;
use localergm_core::random::{Rng, stream};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::read_ties;
use crate::runtime::{interruptible, raise};

type Vector<'py> = PyReadonlyArray1<'py, f64>;
type Pairs<'py> = PyReadonlyArray2<'py, u32>;
type PairArray<'py> = Bound<'py, PyArray2<u32>>;

fn pairs<'a>(array: &'a Pairs) -> PyResult<&'a [[u32; 2]]> {
    Ok(array.as_slice()?.as_chunks().0)
}

fn pair_array(py: Python<'_>, pairs: Vec<[u32; 2]>) -> PyResult<PairArray<'_>> {
    let count = pairs.len();
    PyArray1::from_vec(py, pairs.into_flattened()).reshape([count, 2])
}

#[pyclass(frozen, module = "localergm._core")]
struct Dyads(dyads::Dyads);

#[pymethods]
impl Dyads {
    #[new]
    fn new(theta: Vector, levels: Vector) -> PyResult<Self> {
        dyads::Dyads::new(theta.to_vec()?, levels.to_vec()?).map(Self).map_err(raise)
    }

    /// Axes: state, class from `start` to `stop`, class.
    fn rows<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        stop: usize,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let (count, height) = (self.0.classes(), stop - start);
        let (mut row, mut block) = (Row::new(count), vec![0.0; 4 * height * count]);
        for a in 0..height {
            self.0.fill(start + a, count, &mut row);
            for (state, values) in row.0.iter().enumerate() {
                block[(state * height + a) * count..][..count].copy_from_slice(values);
            }
        }
        PyArray1::from_vec(py, block).reshape([4, height, count])
    }

    /// Axes: pair of classes, state.
    fn at<'py>(&self, py: Python<'py>, classes: Pairs) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let classes = pairs(&classes)?;
        let each = classes.iter().flat_map(|&[a, b]| self.0.probabilities(a as usize, b as usize));
        PyArray1::from_iter(py, each).reshape([classes.len(), 4])
    }

    /// Axes: class; mean, variance or covariance; statistic.
    fn moments<'py>(
        &self,
        py: Python<'py>,
        sizes: Vector,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let sizes = sizes.as_slice()?;
        let nodes = interruptible(py, threads, |_| Ok(moments(&self.0, sizes)))?;
        let each = nodes.iter().flat_map(|node| [node.mean, node.variance, node.covariance]);
        PyArray1::from_iter(py, each.flatten()).reshape([sizes.len(), 3, 3])
    }

    fn maximize<'py>(
        &self,
        py: Python<'py>,
        sizes: Vector,
        observed: Vector,
        free: [bool; 3],
        ridge: f64,
        threads: usize,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, f64)> {
        let (sizes, observed) = (sizes.as_slice()?, observed.as_slice()?);
        let likelihood = Likelihood { sizes, observed, free, ridge };
        let (best, loglik) =
            interruptible(py, threads, |stop| likelihood.maximize(self.0.clone(), stop))?;
        Ok((PyArray1::from_slice(py, best.theta()), loglik))
    }
}

/// The ties of a network for each row of `thetas`, which has a class for each node. The networks
/// take the random streams from `first` on.
#[pyfunction]
fn simulate_dyads<'py>(
    py: Python<'py>,
    thetas: PyReadonlyArray2<f64>,
    directed: bool,
    seed: u64,
    first: u64,
    threads: usize,
) -> PyResult<Vec<PairArray<'py>>> {
    let rows = thetas.as_slice()?.par_chunks(thetas.as_array().ncols());
    let networks: Vec<_> = interruptible(py, threads, |stop| {
        let network = |(index, theta)| match stop.load(Ordering::Relaxed) {
            true => Err(Error::Interrupted),
            false => draw(theta, directed, &mut stream(seed, first + index as u64)),
        };
        rows.enumerate().map(network).collect()
    })?;
    networks.into_iter().map(|ties| pair_array(py, ties)).collect()
}

#[pyclass(module = "localergm._core")]
struct Rewiring(rewire::Rewiring, Rng);

#[pymethods]
impl Rewiring {
    /// `held` says whether out-degrees and in-degrees are held.
    #[new]
    fn new(
        n_nodes: usize,
        ties: Pairs,
        directed: bool,
        held: [bool; 2],
        seed: u64,
        index: u64,
    ) -> PyResult<Self> {
        let chain = rewire::Rewiring::new(n_nodes, read_ties(&ties, n_nodes)?, directed, held);
        Ok(Self(chain, stream(seed, index)))
    }

    /// The ties, sorted, after `steps` more proposals.
    fn advance<'py>(&mut self, py: Python<'py>, steps: u64) -> PyResult<PairArray<'py>> {
        const BETWEEN_SIGNALS: u64 = 1 << 18;
        let Self(chain, rng) = self;
        for done in (0..steps).step_by(BETWEEN_SIGNALS as usize) {
            py.detach(|| (0..BETWEEN_SIGNALS.min(steps - done)).for_each(|_| chain.step(rng)));
            py.check_signals()?;
        }
        let mut ties = chain.ties().to_vec();
        ties.sort_unstable();
        pair_array(py, ties)
    }
}

#[pyfunction]
fn mutual_count_can_vary(arcs: Pairs) -> PyResult<bool> {
    Ok(boundary::mutual_count_can_vary(pairs(&arcs)?))
}

#[pyfunction]
fn inspect_direction(
    classes: Pairs,
    states: PyReadonlyArray1<u8>,
    levels: Vector,
    candidate: Vector,
) -> PyResult<(Vec<[u32; 4]>, f64, Vec<f64>)> {
    let seen = Seen { pairs: pairs(&classes)?, states: states.as_slice()? };
    let found = inspect(&seen, levels.as_slice()?, candidate.as_slice()?);
    Ok((found.broken, found.least_gap, found.objective))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Dyads>()?;
    module.add_class::<Rewiring>()?;
    module.add_function(wrap_pyfunction!(simulate_dyads, module)?)?;
    module.add_function(wrap_pyfunction!(mutual_count_can_vary, module)?)?;
    module.add_function(wrap_pyfunction!(inspect_direction, module)?)
}
