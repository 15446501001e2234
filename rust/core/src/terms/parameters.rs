//! From the free parameters to the natural coefficients of a block, and back by the chain rule.

use smallvec::{SmallVec, smallvec};

use super::shape::geometric;
use super::{Coefficient, SizeScaling, Terms};
use crate::numeric::Vector;

/// Stands in for an infinite coefficient: no draw can outweigh it, and zero times it is zero.
pub const FORBIDDING: f64 = 1e6;

pub type Slopes = SmallVec<[(usize, f64); 2]>;

fn finite(coefficient: f64) -> f64 {
    if coefficient.is_infinite() { FORBIDDING.copysign(coefficient) } else { coefficient }
}

impl Terms {
    fn size_multiplier(&self, size: usize) -> f64 {
        if self.size_scaling == Some(SizeScaling::Log) { (size.max(1) as f64).ln() } else { 1.0 }
    }

    /// The natural coefficients of a block of `size` nodes.
    pub fn natural(&self, theta: &[f64], size: usize) -> Vector {
        let multiplier = self.size_multiplier(size);
        let offset = self.size_scaling == Some(SizeScaling::Offset);
        let log_size = if offset { (size.max(1) as f64).ln() } else { 0.0 };
        let counts = self.curved.iter().map(|term| term.count.most(size) + 2).max().unwrap_or(0);
        let mut natural: Vector = smallvec![0.0; self.histogram_column(0, counts)];
        for (value, column) in natural.iter_mut().zip(&self.columns) {
            *value = column.size_offset * log_size
                + match column.coefficient {
                    Coefficient::Free(parameter) => multiplier * finite(theta[parameter]),
                    Coefficient::Fixed(fixed) => finite(fixed),
                    Coefficient::Curved => 0.0,
                };
        }
        for (index, term) in self.curved.iter().enumerate() {
            let coefficient = multiplier * term.scale * finite(theta[term.parameter]);
            for (count, (weight, _)) in
                geometric(theta[term.parameter + 1]).take(counts).enumerate()
            {
                natural[self.histogram_column(index, count)] = coefficient * weight;
            }
        }
        natural
    }

    /// The gradient in `theta` of `dot(natural(theta, size), sufficient)`.
    pub fn score(&self, theta: &[f64], size: usize, sufficient: &[f64]) -> Vector {
        let multiplier = self.size_multiplier(size);
        let mut score: Vector = smallvec![0.0; self.n_parameters];
        for (value, column) in sufficient.iter().zip(&self.columns) {
            if let Coefficient::Free(parameter) = column.coefficient {
                score[parameter] = multiplier * value;
            }
        }
        for (index, term) in self.curved.iter().enumerate() {
            let histogram =
                sufficient.iter().skip(self.histogram_column(index, 0)).step_by(self.curved.len());
            for (units, (weight, slope)) in histogram.zip(geometric(theta[term.parameter + 1])) {
                let units = multiplier * term.scale * units;
                score[term.parameter] += units * weight;
                score[term.parameter + 1] += units * slope * theta[term.parameter];
            }
        }
        score
    }

    /// For each of `natural(theta, size)`, the parameters that move it and its derivative in each.
    pub fn slopes(&self, theta: &[f64], size: usize) -> Vec<Slopes> {
        let multiplier = self.size_multiplier(size);
        let mut slopes = vec![Slopes::new(); self.natural(theta, size).len()];
        for (slopes, column) in slopes.iter_mut().zip(&self.columns) {
            if let Coefficient::Free(parameter) = column.coefficient {
                slopes.push((parameter, multiplier));
            }
        }
        for (index, term) in self.curved.iter().enumerate() {
            let (first, scale) = (term.parameter, multiplier * term.scale);
            let histogram = slopes[self.histogram_column(index, 0)..].iter_mut();
            for (slopes, (weight, slope)) in
                histogram.step_by(self.curved.len()).zip(geometric(theta[first + 1]))
            {
                slopes.extend([(first, scale * weight), (first + 1, scale * slope * theta[first])]);
            }
        }
        slopes
    }

    /// The parameter of `edges`, if that is free.
    pub fn edges_parameter(&self) -> Option<usize> {
        // `asymmetric` counts every tie too, less the mutual ones.
        let is_edges = |&&column: &&usize| self.motifs.iter().all(|motif| motif.1 != column);
        match self.columns.get(*self.tie_columns.iter().find(is_edges)?)?.coefficient {
            Coefficient::Free(parameter) => Some(parameter),
            _ => None,
        }
    }

    /// Whether an offset forbids or forces some ties.
    pub fn has_infinite_offset(&self) -> bool {
        self.columns.iter().any(
            |column| matches!(column.coefficient, Coefficient::Fixed(fixed) if fixed.is_infinite()),
        )
    }

    /// The parameters that are decays, each with its starting value.
    pub fn decays(&self) -> impl Iterator<Item = (usize, f64)> {
        self.curved.iter().map(|term| (term.parameter + 1, term.starting_decay))
    }

    /// `coefficient` for every parameter but the decays, which take their starting values.
    pub fn constant_theta(&self, coefficient: f64) -> Vector {
        let mut theta: Vector = smallvec![coefficient; self.n_parameters];
        self.decays().for_each(|(parameter, start)| theta[parameter] = start);
        theta
    }

    /// For each parameter, whether its term makes dyads depend on each other.
    pub fn dependent_parameters(&self) -> impl Iterator<Item = bool> {
        let independent = self.independent_part(&vec![1.0; self.tie_column() + 1]);
        self.score(&self.constant_theta(1.0), 3, &independent).into_iter().map(|slope| slope == 0.0)
    }

    /// `natural` without the terms that make dyads depend on each other.
    pub fn independent_part(&self, natural: &[f64]) -> Vector {
        let mut part = Vector::from_slice(natural);
        part[self.tie_column() + 1..].fill(0.0);
        self.counts.iter().for_each(|term| part[term.column] = 0.0);
        self.tallies.iter().flat_map(|term| term.columns()).for_each(|column| part[column] = 0.0);
        let triples = self.motifs.iter().filter(|(motif, ..)| *motif != super::Motif::Mutual);
        triples.for_each(|&(_, column, _)| part[column] = 0.0);
        part
    }
}
