//! A quadratic stand-in for a log likelihood, from the pseudo-likelihood. It shapes starts and
//! proposals, so its errors cost time and never change the target.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gaussian::{Gaussian, Quadratic};
use crate::graph::{Adjacency, Graph, n_dyads};
use crate::numeric::{Vector, dot, logistic, softplus};
use crate::terms::Terms;

/// Beyond about this many tie variables, those between distant nodes are sampled.
const MOST_DYADS: usize = 20_000;

/// Tie variables with log odds `offset + slopes·theta`.
struct Row {
    slopes: Vector,
    offset: f64,
    dyads: f64,
    ties: f64,
}

/// A logistic regression of ties on their change statistics.
#[derive(Default)]
pub struct Regression(Vec<Row>);

impl Regression {
    /// Adds the tie variables `(i, j)` of `graph` that are `included`.
    pub fn add(
        &mut self,
        terms: &Terms,
        graph: &Graph,
        nodes: &[u32],
        included: impl Fn(usize, usize) -> bool,
    ) {
        let size = nodes.len();
        // Curved terms are linearized here.
        let anchor = terms.constant_theta(1.0);
        let natural = terms.natural(&anchor, size);
        let (mut index, mut change) = (FxHashMap::default(), Vector::new());
        let mut add = |i: usize, j: usize, weight: f64| {
            if (j > i || (terms.directed && j != i)) && included(i, j) {
                terms.change(graph, nodes, (i, j), &mut change);
                let key: SmallVec<[u64; 6]> = change.iter().map(|value| value.to_bits()).collect();
                let at = *index.entry(key).or_insert_with(|| {
                    let slopes = terms.score(&anchor, size, &change);
                    let offset = dot(&natural, &change) - dot(&slopes, &anchor);
                    self.0.push(Row { slopes, offset, dyads: 0.0, ties: 0.0 });
                    self.0.len() - 1
                });
                self.0[at].dyads += weight;
                self.0[at].ties += weight * f64::from(graph.has(i, j));
            }
        };
        let stride = (n_dyads(size, terms.directed) / MOST_DYADS).clamp(1, size / 16 + 1);
        let (mut near_to, two_steps) = (vec![usize::MAX; size], !terms.is_dyad_independent());
        for i in 0..size {
            let mut mark = |j: usize| {
                if std::mem::replace(&mut near_to[j], i) != i {
                    add(i, j, 1.0);
                }
            };
            if stride > 1 {
                graph.for_each_adjacent(i, |partner| {
                    mark(partner);
                    if two_steps {
                        graph.for_each_adjacent(partner, &mut mark);
                    }
                });
            }
            let sampled = (i * 7919 % stride..size).step_by(stride);
            sampled.filter(|&j| near_to[j] != i).for_each(|j| add(i, j, stride as f64));
        }
    }

    /// The log pseudo-likelihood at `theta`, and its second-order expansion there.
    fn expand(&self, theta: &[f64]) -> (f64, Quadratic) {
        let (mut value, mut expansion) = (0.0, Quadratic::flat(theta.len()));
        // Ties that an offset decides say nothing of the coefficients.
        for row in self.0.iter().filter(|row| row.offset.abs() < 1000.0) {
            let free = dot(&row.slopes, theta);
            let probability = logistic(row.offset + free);
            let variance = row.dyads * probability * (1.0 - probability);
            value += row.ties * (row.offset + free) - row.dyads * softplus(row.offset + free);
            let columns = expansion.precision.as_mut_slice().chunks_mut(theta.len().max(1));
            for ((column, linear), &slope) in columns.zip(&mut expansion.linear).zip(&row.slopes) {
                if slope != 0.0 {
                    *linear += slope * (row.ties - row.dyads * probability + variance * free);
                    column
                        .iter_mut()
                        .zip(&row.slopes)
                        .for_each(|(entry, other)| *entry += variance * slope * other);
                }
            }
        }
        (value, expansion)
    }

    /// The expansion of the log pseudo-likelihood at its mode under `prior`, by damped Newton steps.
    pub fn at_mode(&self, prior: &Quadratic) -> Quadratic {
        let penalty: Gaussian = prior.clone().normalized();
        let evaluate = |theta: &[f64]| {
            let (value, expansion) = self.expand(theta);
            (value + penalty.log_kernel(theta), expansion)
        };
        let mut theta = penalty.mean.clone();
        let (mut value, mut expansion) = evaluate(&theta);
        for _ in 0..50 {
            let newton = expansion.clone().plus(prior).normalized();
            if newton.log_kernel(&theta) > -0.01 {
                break;
            }
            let mut trials = (0..30).map(|halvings| {
                let share = 0.5_f64.powi(halvings);
                let trial: Vector = theta
                    .iter()
                    .zip(&newton.mean)
                    .map(|(old, new)| old + share * (new - old))
                    .collect();
                (evaluate(&trial), trial)
            });
            let Some(better) = trials.find(|((trial, _), _)| *trial > value) else { break };
            ((value, expansion), theta) = better;
        }
        expansion
    }
}
