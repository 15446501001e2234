//! Quadratic stand-ins for the log likelihoods of tabulated blocks, by matching moments.
//!
//! Near a change of phase the pseudo-likelihood misjudges a small block badly. A site is instead
//! the quadratic that, times a reference law of the coefficients, has the mean and covariance of
//! the true posterior under that law (as in Minka 2001). It shapes only proposals.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use nalgebra::DVector;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gaussian::{Gaussian, Matrix, Quadratic, inverse};
use super::problem::Problem;
use super::table::LARGEST;
use crate::numeric::{Vector, dot, exponentiate};
use crate::random::stream;

const POINTS: usize = 1024;
/// The effective points, for each coefficient, below which moments are too rough to use.
const FEWEST_POINTS: f64 = 6.0;

type Key = (usize, SmallVec<[u64; 6]>);

pub struct Sites {
    reference: Gaussian,
    /// Draws from the reference.
    points: Vec<Vector>,
    /// By size: the natural coefficients and the log normalizer at each point.
    laws: [OnceLock<Vec<(Vector, f64)>>; LARGEST + 1],
    /// By size and statistics, of which the table holds a limited number.
    known: Mutex<FxHashMap<Key, Option<Arc<Quadratic>>>>,
}

impl Sites {
    pub fn new(reference: Gaussian) -> Arc<Self> {
        let rng = &mut stream(2, 0);
        let points = (0..POINTS).map(|_| reference.draw(rng)).collect();
        Arc::new(Self { reference, points, laws: Default::default(), known: Mutex::default() })
    }

    /// `None` if the block is not tabulated, or lies too far from the reference.
    pub fn of(&self, problem: &Problem, size: usize, sufficient: &[f64]) -> Option<Arc<Quadratic>> {
        if size < 2 || !problem.table().covers(size) {
            return None;
        }
        let key = (size, sufficient.iter().map(|value| value.to_bits()).collect());
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(key)
            .or_insert_with(|| self.matched(problem, size, sufficient).map(Arc::new))
            .clone()
    }

    fn matched(&self, problem: &Problem, size: usize, sufficient: &[f64]) -> Option<Quadratic> {
        let law = |theta: &Vector| {
            let energy = problem.within().energy(theta, size);
            let log_normalizer = problem.table().rough_log_normalizer(size, &energy);
            (energy.natural, log_normalizer.unwrap_or(f64::INFINITY))
        };
        let laws = self.laws[size].get_or_init(|| self.points.iter().map(law).collect());
        let mut weights: Vec<f64> =
            laws.iter().map(|(natural, log_z)| dot(natural, sufficient) - log_z).collect();
        exponentiate(&mut weights);
        let (total, dimension) = (weights.iter().sum::<f64>(), self.reference.mean.len());
        if total * total <= FEWEST_POINTS * dimension as f64 * dot(&weights, &weights) {
            return None;
        }
        let expect = |value: &dyn Fn(&Vector) -> f64| {
            self.points.iter().zip(&weights).map(|(point, w)| w * value(point)).sum::<f64>() / total
        };
        let mean = DVector::from_fn(dimension, |i, _| expect(&|point| point[i]));
        let covariance = Matrix::from_fn(dimension, dimension, |i, j| {
            expect(&|point| (point[i] - mean[i]) * (point[j] - mean[j]))
        });
        let prior = self.reference.precision();
        // A likelihood of this family is log-concave, so negative curvature is only noise.
        let mut excess = (inverse(covariance) - &prior).try_symmetric_eigen(1e-12, 1000)?;
        excess.eigenvalues.apply(|value| *value = value.max(0.0));
        let precision = excess.recompose();
        let pull = &prior * (&mean - DVector::from_column_slice(&self.reference.mean));
        let linear = (&precision * &mean + pull).as_slice().into();
        Some(Quadratic { precision, linear })
    }
}
