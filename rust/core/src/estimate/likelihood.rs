//! The value and derivatives of a table of choices, and its geometry.
//!
//! A choice's statistics are `a * forward + b * backward + a * b * mutual` for its two ties `a`
//! and `b`, so all its moments follow from those of the three indicators.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::check;
use super::choices::{Choice, Choices};
use crate::error::Result;
use crate::numeric::largest;
use crate::terms::{FORBIDDING, Slopes};

/// The indicators of the forward tie, the backward tie and both, in each state.
const INDICATORS: [[f64; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 1.]];
/// The states that agree with each outcome.
const AGREEING: [&[usize]; 6] = [&[0], &[1], &[2], &[3], &[0, 2], &[1, 3]];
const OUT: f64 = f64::NEG_INFINITY;

/// Parameters on a face of the model: a choice keeps only the states that score within a half
/// of its best under the direction `face`.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub theta: &'a [f64],
    pub face: &'a [f64],
}

#[derive(Debug, Clone)]
pub struct Evaluation {
    pub value: f64,
    pub gradient: Vec<f64>,
    /// Row-major.
    pub information: Vec<f64>,
}

/// How the states on a face score under a direction.
#[derive(Debug, Clone)]
pub struct Survey {
    /// A row-major matrix whose null space holds the directions under which the best states of
    /// every choice score alike.
    pub gram: Vec<f64>,
    /// The most by which an observed outcome falls short of the best state.
    pub violation: f64,
    /// The least and the most by which the other states fall short.
    pub least_gap: f64,
    pub most_gap: f64,
}

/// What one unit of a column of the sufficient vector adds.
struct Column {
    /// To the log weight, the score under infinite offsets, under the face, and under a direction.
    values: [f64; 4],
    slopes: Slopes,
}

/// One choice at a point.
#[derive(Default)]
struct Fitted {
    /// The log weight of each state; `OUT` if it is off the face.
    log_weights: [f64; 4],
    /// The score of each state under the direction.
    scores: [f64; 4],
    /// The gradient of the coefficient of each indicator.
    slopes: [Vec<(usize, f64)>; 3],
}

impl Fitted {
    #[inline]
    fn set(&mut self, columns: &[Column], choice: &Choice) {
        let paired = !choice.backward.is_empty();
        let mut values = [[0.0; 4]; 3];
        let changes = [&choice.forward, &choice.backward, &choice.mutual];
        for ((change, slopes), values) in changes.iter().zip(&mut self.slopes).zip(&mut values) {
            slopes.clear();
            for &(column, units) in *change {
                let column = &columns[column as usize];
                values.iter_mut().zip(column.values).for_each(|(sum, value)| *sum += units * value);
                slopes.extend(column.slopes.iter().map(|&(at, slope)| (at, units * slope)));
            }
        }
        let [forward, backward, both] = values;
        let states = |k: usize| [0.0, forward[k], backward[k], forward[k] + backward[k] + both[k]];
        (self.log_weights, self.scores) = (states(0), states(3));
        if !paired {
            self.log_weights[2..].fill(OUT);
        }
        self.keep_best(states(1), 0.5);
        self.keep_best(states(2), 0.5);
    }

    fn best(&self, scores: [f64; 4], states: &[usize]) -> f64 {
        largest(states.iter().filter(|&&s| self.log_weights[s] != OUT).map(|&s| scores[s]))
    }

    #[inline]
    fn keep_best(&mut self, scores: [f64; 4], tolerance: f64) {
        if scores != [0.0; 4] {
            let best = self.best(scores, &[0, 1, 2, 3]);
            let short = self.log_weights.iter_mut().zip(scores);
            short.filter(|(_, score)| best - score > tolerance).for_each(|(left, _)| *left = OUT);
        }
    }

    /// The log of the total weight of `states`, and the indicators' mean and covariance there.
    #[inline]
    fn moments(&self, states: &[usize]) -> (f64, [f64; 3], [[f64; 3]; 3]) {
        let top = self.best(self.log_weights, states);
        let mut weights = [0.0; 4];
        for &state in states.iter().filter(|&&state| self.log_weights[state] != OUT) {
            let gap = self.log_weights[state] - top;
            weights[state] = if gap == 0.0 { 1.0 } else { gap.exp() };
        }
        let total = weights.iter().sum::<f64>().max(1.0);
        let [none, forward, backward, both] = weights.map(|weight| weight / total);
        let mean = [forward + both, backward + both, both];
        // Complements are summed, not subtracted, to keep the variance of a nearly certain tie.
        let rest = [none + backward, none + forward, none + forward + backward];
        let cross = both * none - forward * backward;
        let covariance = [
            [mean[0] * rest[0], cross, both * rest[0]],
            [cross, mean[1] * rest[1], both * rest[1]],
            [both * rest[0], both * rest[1], both * rest[2]],
        ];
        (top + total.ln(), mean, covariance)
    }

    #[inline]
    fn add_products(&self, factor: f64, covariance: [[f64; 3]; 3], width: usize, sums: &mut [f64]) {
        for (rows, covariances) in self.slopes.iter().zip(covariance) {
            for (columns, covariance) in self.slopes.iter().zip(covariances) {
                for &(row, left) in if covariance == 0.0 { &[][..] } else { rows } {
                    let (sums, left) = (&mut sums[row * width..], factor * covariance * left);
                    columns.iter().for_each(|&(column, right)| sums[column] += left * right);
                }
            }
        }
    }

    /// The common case of `add_to`: a row of a logistic regression.
    #[inline]
    fn add_tie_to(&self, sum: &mut Evaluation, absent: f64, present: f64) {
        let (log_odds, slopes, width) = (self.log_weights[1], &self.slopes[0], sum.gradient.len());
        let odds = (-log_odds.abs()).exp();
        let (likelier, rarer) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
        let (tie, none) = if log_odds > 0.0 { (likelier, rarer) } else { (rarer, likelier) };
        let surprises = if log_odds > 0.0 { absent } else { present };
        sum.value -= surprises * log_odds.abs() + (absent + present) * odds.ln_1p();
        let (residual, variance) = (present * none - absent * tie, (absent + present) * tie * none);
        for &(row, left) in slopes {
            sum.gradient[row] += residual * left;
            let (sums, left) = (&mut sum.information[row * width..], variance * left);
            slopes.iter().for_each(|&(column, right)| sums[column] += left * right);
        }
    }

    /// Adds the expected information of a choice's outcomes, or the observed information.
    #[inline]
    fn add_to(&self, sum: &mut Evaluation, outcomes: [f64; 6], observed: bool) {
        if self.slopes[1].is_empty()
            && self.log_weights.map(|weight| weight == OUT) == [false, false, true, true]
            && outcomes[2..] == [0.0; 4]
        {
            return self.add_tie_to(sum, outcomes[0], outcomes[1]);
        }
        let (width, everything) = (sum.gradient.len(), self.moments(&[0, 1, 2, 3]));
        let (log_total, mean, covariance) = everything;
        let (mut residuals, halves) = ([0.0; 3], outcomes[4] + outcomes[5]);
        for (outcome, &count) in outcomes.iter().enumerate() {
            if outcome < 4 && count > 0.0 {
                sum.value += count * (self.log_weights[outcome] - log_total);
                (0..3).for_each(|k| residuals[k] += count * (INDICATORS[outcome][k] - mean[k]));
            } else if outcome >= 4 && halves > 0.0 {
                let (log_part, given, hidden) = self.moments(AGREEING[outcome]);
                sum.value += if count > 0.0 { count * (log_part - log_total) } else { 0.0 };
                (0..3).for_each(|k| residuals[k] += count * (given[k] - mean[k]));
                let weight = if observed { count } else { halves * (log_part - log_total).exp() };
                self.add_products(-weight, hidden, width, &mut sum.information);
            }
        }
        for (slopes, residual) in self.slopes.iter().zip(residuals) {
            slopes.iter().for_each(|&(at, slope)| sum.gradient[at] += residual * slope);
        }
        self.add_products(outcomes.iter().sum(), covariance, width, &mut sum.information);
    }
}

impl Evaluation {
    fn zero(width: usize) -> Self {
        Self { value: 0.0, gradient: vec![0.0; width], information: vec![0.0; width * width] }
    }

    fn plus(mut self, other: Self) -> Self {
        self.value += other.value;
        let sums = self.gradient.iter_mut().chain(&mut self.information);
        sums.zip(other.gradient.iter().chain(&other.information)).for_each(|(sum, x)| *sum += x);
        self
    }
}

impl Choices {
    fn columns(&self, point: Point<'_>, direction: &[f64], size: usize) -> Vec<Column> {
        let natural = self.terms.natural(point.theta, size);
        let infinite = self.terms.natural(&self.terms.constant_theta(0.0), size);
        let column = |((natural, infinite), slopes): ((f64, f64), Slopes)| {
            let along = |way: &[f64]| slopes.iter().map(|&(at, slope)| way[at] * slope).sum();
            let forced = infinite.abs() > 0.5 * FORBIDDING;
            let (finite, forcing) = if forced { (0.0, infinite.signum()) } else { (natural, 0.0) };
            Column { values: [finite, forcing, along(point.face), along(direction)], slopes }
        };
        let slopes = self.terms.slopes(point.theta, size);
        natural.into_iter().zip(infinite).zip(slopes).map(column).collect()
    }

    /// Sums over all choices, in shares that do not depend on the number of threads.
    fn shares<T: Send>(
        &self,
        (point, direction): (Point<'_>, &[f64]),
        stop: &AtomicBool,
        start: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &mut Fitted, &Choice) + Sync,
    ) -> Result<Vec<T>> {
        let count = if self.is_long() && self.terms.n_parameters <= 500 { 16 } else { 1 };
        let share = |share: usize| {
            let (mut sum, mut fitted) = (start(), Fitted::default());
            for sheet in &self.sheets {
                let columns = self.columns(point, direction, sheet.size);
                let mut visit = |choice: &Choice| {
                    fitted.set(&columns, choice);
                    add(&mut sum, &mut fitted, choice);
                };
                for rows in sheet.rows.chunks(1024).skip(share).step_by(count) {
                    check(stop)?;
                    rows.iter().for_each(&mut visit);
                }
                for crowd in &sheet.crowds {
                    for first in (share..crowd.classes.len()).step_by(count) {
                        check(stop)?;
                        crowd.for_each_choice(&self.terms, first, 1, |choice| visit(choice));
                    }
                }
            }
            Ok(sum)
        };
        match count {
            1 => Ok(vec![share(0)?]),
            _ => (0..count).into_par_iter().map(share).collect(),
        }
    }

    /// The log-likelihood, its gradient, and the `observed` or else the expected information.
    pub fn evaluate(
        &self,
        point: Point<'_>,
        observed: bool,
        stop: &AtomicBool,
    ) -> Result<Evaluation> {
        let zero = || Evaluation::zero(self.terms.n_parameters);
        let shares = self.shares((point, point.face), stop, zero, |sum, fitted, choice| {
            fitted.add_to(sum, choice.outcomes, observed)
        })?;
        Ok(shares.into_iter().reduce(Evaluation::plus).unwrap_or_else(zero))
    }

    /// States within `tolerance` of the best under `direction` count as best.
    pub fn survey(
        &self,
        point: Point<'_>,
        direction: &[f64],
        tolerance: f64,
        stop: &AtomicBool,
    ) -> Result<Survey> {
        let start = || (Evaluation::zero(self.terms.n_parameters), [0.0, f64::INFINITY, 0.0]);
        let add = |sum: &mut (Evaluation, [f64; 3]), fitted: &mut Fitted, choice: &Choice| {
            let (even, [violation, least, most]) = sum;
            let best = fitted.best(fitted.scores, &[0, 1, 2, 3]);
            for (states, _) in AGREEING.iter().zip(choice.outcomes).filter(|(_, seen)| *seen > 0.0)
            {
                *violation = violation.max(best - fitted.best(fitted.scores, states));
            }
            let states = fitted.log_weights.iter_mut().zip(fitted.scores);
            for (log_weight, score) in states.filter(|(log_weight, _)| **log_weight != OUT) {
                let gap = best - score;
                *log_weight = if gap > tolerance { OUT } else { 0.0 };
                if gap > tolerance {
                    (*least, *most) = (least.min(gap), most.max(gap));
                }
            }
            fitted.add_to(even, choice.outcomes.map(|seen| seen.min(1.0)), false);
        };
        let shares = self.shares((point, direction), stop, start, add)?.into_iter();
        let merged = shares
            .reduce(|(a, x), (b, y)| (a.plus(b), [x[0].max(y[0]), x[1].min(y[1]), x[2].max(y[2])]));
        let (even, [violation, least_gap, most_gap]) = merged.unwrap_or_else(start);
        Ok(Survey { gram: even.information, violation, least_gap, most_gap })
    }
}
