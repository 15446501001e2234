//! Multivariate normal laws, given by their precision.

use nalgebra::{DMatrix, DVectorViewMut};
use serde::{Deserialize, Serialize};

use crate::numeric::{Vector, dot};
use crate::random::{Rng, normal};

pub type Matrix = DMatrix<f64>;

/// The log density `x·linear - x'·precision·x / 2`, up to a constant. Sums are products of laws.
#[derive(Debug, Clone)]
pub struct Quadratic {
    pub precision: Matrix,
    pub linear: Vector,
}

impl Quadratic {
    pub fn flat(dimension: usize) -> Self {
        Self {
            precision: Matrix::zeros(dimension, dimension),
            linear: Vector::from_elem(0.0, dimension),
        }
    }

    pub fn centred(mean: &[f64], precision: Matrix) -> Self {
        let linear = precision
            .as_slice()
            .chunks(mean.len().max(1))
            .map(|column| dot(column, mean))
            .collect();
        Self { precision, linear }
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.precision += &other.precision;
        self.linear.iter_mut().zip(&other.linear).for_each(|(sum, value)| *sum += value);
        self
    }

    pub fn normalized(self) -> Gaussian {
        let mut mean = self.linear;
        let factor = cholesky(self.precision);
        let mut view = DVectorViewMut::from_slice(&mut mean, factor.nrows());
        factor.solve_lower_triangular_unchecked_mut(&mut view);
        factor.tr_solve_lower_triangular_unchecked_mut(&mut view);
        Gaussian { mean, factor }
    }
}

/// The lower factor of a positive definite matrix. Its upper triangle holds leftovers.
pub fn cholesky(matrix: Matrix) -> Matrix {
    let dimension = matrix.nrows();
    // Rounding can leave a pivot of a nearly singular matrix below zero.
    let floor = 1e-14 * (0..dimension).map(|i| matrix[(i, i)]).fold(1e-280, f64::max);
    nalgebra::Cholesky::new_with_substitute(matrix, floor)
        .map_or_else(|| Matrix::identity(dimension, dimension), |factor| factor.unpack_dirty())
}

pub fn inverse(matrix: Matrix) -> Matrix {
    nalgebra::Cholesky::pack_dirty(cholesky(matrix)).inverse()
}

pub fn standard_normal(dimension: usize, rng: &mut Rng) -> Vector {
    (0..dimension).map(|_| normal(rng)).collect()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gaussian {
    pub mean: Vector,
    /// The lower Cholesky factor of the precision.
    factor: Matrix,
}

impl Gaussian {
    pub fn new(mean: &[f64], precision: Matrix) -> Self {
        Self { mean: mean.into(), factor: cholesky(precision) }
    }

    /// The coordinates of `x` in which the law is standard.
    pub fn whiten(&self, x: &[f64]) -> Vector {
        let gap: Vector = x.iter().zip(&self.mean).map(|(x, mean)| x - mean).collect();
        let columns = self.factor.as_slice().chunks(gap.len().max(1)).enumerate();
        columns.map(|(j, column)| dot(&column[j..], &gap[j..])).collect()
    }

    /// The inverse of `whiten`.
    pub fn colour(&self, mut white: Vector) -> Vector {
        for (j, column) in self.factor.as_slice().chunks(white.len().max(1)).enumerate().rev() {
            white[j] = (white[j] - dot(&column[j + 1..], &white[j + 1..])) / column[j];
        }
        white.iter_mut().zip(&self.mean).for_each(|(x, mean)| *x += mean);
        white
    }

    pub fn draw(&self, rng: &mut Rng) -> Vector {
        self.colour(standard_normal(self.mean.len(), rng))
    }

    /// The log density, less its value at the mean.
    pub fn log_kernel(&self, x: &[f64]) -> f64 {
        let white = self.whiten(x);
        -0.5 * dot(&white, &white)
    }

    /// The log density at the mean, up to a constant that depends only on the dimension.
    pub fn log_peak(&self) -> f64 {
        (0..self.mean.len()).map(|j| self.factor[(j, j)].ln()).sum()
    }

    /// Up to the same constant as `log_peak`.
    pub fn log_density(&self, x: &[f64]) -> f64 {
        self.log_peak() + self.log_kernel(x)
    }

    pub fn precision(&self) -> Matrix {
        let lower = self.factor.lower_triangle();
        &lower * lower.transpose()
    }

    pub fn covariance(&self) -> Matrix {
        nalgebra::Cholesky::pack_dirty(self.factor.clone()).inverse()
    }
}
