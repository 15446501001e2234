//! The priors of the coefficients, of their precision and of the concentration.

use rand::RngExt;
use rand_distr::Gamma;

use super::gaussian::{Gaussian, Matrix, Quadratic, cholesky, inverse};
use crate::numeric::Vector;
use crate::random::{Rng, normal};

/// A gamma variate of rate one.
pub fn gamma(shape: f64, rng: &mut Rng) -> f64 {
    Gamma::new(shape, 1.0).map_or(0.0, |law| rng.sample(law))
}

#[derive(Debug, Clone)]
pub struct Priors {
    /// Of the mean of the blocks' coefficients or, under complete pooling, of the coefficients.
    pub mean: VectorPrior,
    /// `None` is complete pooling.
    pub precision: Option<PrecisionPrior>,
    pub between: VectorPrior,
    pub concentration: Concentration,
}

impl Priors {
    /// The prior of the precision, if that is inferred.
    pub fn free_precision(&self) -> Option<&PrecisionPrior> {
        self.precision.as_ref().filter(|prior| !matches!(prior, PrecisionPrior::Fixed(_)))
    }
}

#[derive(Debug, Clone)]
pub enum VectorPrior {
    Normal(Gaussian, Quadratic),
    Uniform { low: Vec<f64>, high: Vec<f64> },
    Fixed(Vec<f64>),
}

impl VectorPrior {
    /// `precision` is the square matrix, flattened.
    pub fn normal(mean: &[f64], precision: &[f64]) -> Self {
        let precision = Matrix::from_row_slice(mean.len(), mean.len(), precision);
        Self::Normal(Gaussian::new(mean, precision.clone()), Quadratic::centred(mean, precision))
    }

    pub fn dimension(&self) -> usize {
        match self {
            Self::Normal(law, _) => law.mean.len(),
            Self::Uniform { low: values, .. } | Self::Fixed(values) => values.len(),
        }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_)) || self.dimension() == 0
    }

    pub fn log_kernel(&self, x: &[f64]) -> f64 {
        match self {
            Self::Normal(law, _) => law.log_kernel(x),
            _ if *self.nearest(x) == *x => 0.0,
            _ => f64::NEG_INFINITY,
        }
    }

    /// The point of the support that is nearest to `x`.
    pub fn nearest(&self, x: &[f64]) -> Vector {
        match self {
            Self::Normal(..) => x.into(),
            Self::Uniform { low, high } => x
                .iter()
                .zip(low.iter().zip(high))
                .map(|(x, (&low, &high))| x.max(low).min(high))
                .collect(),
            Self::Fixed(values) => values[..].into(),
        }
    }

    /// A normal law with the same mean and variance, to shape proposals.
    pub fn quadratic(&self) -> Quadratic {
        let independent = |mean: &[f64], precisions: Vec<f64>| {
            Quadratic::centred(mean, Matrix::from_diagonal(&precisions.into()))
        };
        match self {
            Self::Normal(_, quadratic) => quadratic.clone(),
            Self::Uniform { low, high } => {
                let middle: Vector =
                    low.iter().zip(high).map(|(low, high)| (low + high) / 2.0).collect();
                independent(
                    &middle,
                    low.iter().zip(high).map(|(low, high)| 12.0 / (high - low).powi(2)).collect(),
                )
            }
            Self::Fixed(values) => independent(values, vec![1e8; values.len()]),
        }
    }
}

#[derive(Debug, Clone)]
pub enum PrecisionPrior {
    /// A diagonal precision.
    Gamma {
        shape: Vec<f64>,
        rate: Vec<f64>,
    },
    Wishart {
        df: f64,
        inverse_scale: Matrix,
    },
    Fixed(Matrix),
}

impl PrecisionPrior {
    /// `scale` is the square matrix, flattened.
    pub fn wishart(df: f64, dimension: usize, scale: &[f64]) -> Self {
        Self::Wishart {
            df,
            inverse_scale: inverse(Matrix::from_row_slice(dimension, dimension, scale)),
        }
    }

    pub fn fixed(dimension: usize, precision: &[f64]) -> Self {
        Self::Fixed(Matrix::from_row_slice(dimension, dimension, precision))
    }

    pub fn dimension(&self) -> usize {
        match self {
            Self::Gamma { shape, .. } => shape.len(),
            Self::Wishart { inverse_scale: matrix, .. } | Self::Fixed(matrix) => matrix.nrows(),
        }
    }

    /// A draw given `count` deviations from the mean whose outer products sum to `scatter`.
    pub fn draw(&self, count: usize, scatter: Matrix, rng: &mut Rng) -> Matrix {
        let (dimension, count) = (self.dimension(), count as f64);
        // A vague prior with no block to inform it can draw a precision that underflows.
        let mut positive = |shape: f64| gamma(shape, rng).max(1e-100);
        match self {
            Self::Gamma { shape, rate } => {
                Matrix::from_fn(dimension, dimension, |i, j| match i == j {
                    true => positive(shape[i] + count / 2.0) / (rate[i] + scatter[(i, i)] / 2.0),
                    false => 0.0,
                })
            }
            Self::Wishart { df, inverse_scale } => {
                // Bartlett's decomposition.
                let diagonal: Vector = (0..dimension)
                    .map(|i| (2.0 * positive((df + count - i as f64) / 2.0)).sqrt())
                    .collect();
                let mut root = Matrix::from_fn(dimension, dimension, |i, j| match i.cmp(&j) {
                    std::cmp::Ordering::Greater => normal(rng),
                    std::cmp::Ordering::Equal => diagonal[i],
                    std::cmp::Ordering::Less => 0.0,
                });
                cholesky(inverse_scale + scatter)
                    .tr_solve_lower_triangular_unchecked_mut(&mut root);
                &root * root.transpose()
            }
            Self::Fixed(precision) => precision.clone(),
        }
    }

    /// Multiplies the spread of `term` by `factor`. Returns the log prior ratio, Jacobian included.
    pub fn stretch(&self, precision: &mut Matrix, term: usize, factor: f64) -> f64 {
        let old = &precision.clone();
        precision.row_mut(term).unscale_mut(factor);
        precision.column_mut(term).unscale_mut(factor);
        let new = &*precision;
        match self {
            Self::Gamma { shape, rate } => {
                -2.0 * shape[term] * factor.ln()
                    - rate[term] * (new[(term, term)] - old[(term, term)])
            }
            Self::Wishart { df, inverse_scale } => {
                -df * factor.ln() - (inverse_scale.dot(new) - inverse_scale.dot(old)) / 2.0
            }
            Self::Fixed(_) => f64::NEG_INFINITY,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Concentration {
    Gamma { shape: f64, rate: f64 },
    Fixed(f64),
}

impl Concentration {
    pub fn mean(self) -> f64 {
        match self {
            Self::Gamma { shape, rate } => shape / rate,
            Self::Fixed(value) => value,
        }
    }

    /// The log density of `ln(alpha)`, up to a constant.
    pub fn log_kernel(self, alpha: f64) -> f64 {
        match self {
            Self::Gamma { shape, rate } => shape * alpha.ln() - rate * alpha,
            Self::Fixed(value) if alpha == value => 0.0,
            Self::Fixed(_) => f64::NEG_INFINITY,
        }
    }
}
