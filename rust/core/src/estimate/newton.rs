//! Plain Newton steps on a short table, where a step takes less time than a call from Python.

use std::sync::atomic::AtomicBool;

use nalgebra::{DMatrix, DVector};

use super::{Choices, Point};

const MOST_STEPS: usize = 15;
const MOST_PARAMETERS: usize = 50;

impl Choices {
    /// A point one step short of the maximum over the `free` parameters, if plain steps from
    /// `start` reach it. None leaves long tables, infinite estimates and hard climbs to the caller.
    pub fn near_maximum(&self, start: Point<'_>, free: &[usize]) -> Option<Vec<f64>> {
        let (width, count) = (start.theta.len(), free.len());
        if self.is_long() || width > MOST_PARAMETERS {
            return None;
        }
        let evaluate = |theta: &[f64]| {
            self.evaluate(Point { theta, ..start }, false, &AtomicBool::new(false)).ok()
        };
        let (mut theta, mut here) = (start.theta.to_vec(), evaluate(start.theta)?);
        let mut earlier_gain = 0.0;
        for _ in 0..MOST_STEPS {
            let gradient = DVector::from_fn(count, |row, _| here.gradient[free[row]]);
            let entry =
                |row: usize, column: usize| here.information[free[row] * width + free[column]];
            let step = DMatrix::from_fn(count, count, entry).cholesky()?.solve(&gradient);
            let moved = |share: f64| {
                let mut moved = theta.clone();
                free.iter().zip(&step).for_each(|(&at, step)| moved[at] += share * step);
                moved
            };
            // On the way to infinity the gain falls by only e each step.
            let gain = gradient.dot(&step);
            if gain < 1e-7 && gain < 0.01 * earlier_gain {
                return Some(moved(1.0));
            }
            let shares =
                (0..10).map(|halvings| 0.5f64.powi(halvings) / (step.amax() / 5.0).max(1.0));
            (theta, here) = shares.map(moved).find_map(|trial| {
                evaluate(&trial)
                    .filter(|there| there.value > here.value)
                    .map(|there| (trial, there))
            })?;
            earlier_gain = gain;
        }
        None
    }
}
