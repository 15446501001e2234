//! The probabilities of a dyad's four states.

use multiversion::multiversion;

use crate::error::{Result, require};
use crate::numeric::{exponentiate, log_sum_exp};

/// A value for each state of the dyad (a, b): null, a to b only, b to a only, mutual.
pub type States = [f64; 4];

/// Up to this size, the product of five exponentiated parameters neither overflows nor vanishes.
const MODERATE: f64 = 120.0;
const LANES: usize = 16;

/// The sender effects, receiver effects and reciprocity in a parameter vector.
#[inline(always)]
pub fn parts(vector: &[f64]) -> (&[f64], &[f64], f64) {
    let classes = vector.len() / 2;
    (&vector[..classes], &vector[classes..][..classes], vector[2 * classes])
}

#[inline(always)]
fn state_scores(out: f64, back: f64, reciprocity: f64) -> States {
    [0.0, out, back, out + back + reciprocity]
}

/// The inner product of `vector` with the statistics of each state of the dyad (a, b).
#[inline(always)]
pub fn scores(vector: &[f64], a: usize, b: usize) -> States {
    let (sender, receiver, reciprocity) = parts(vector);
    state_scores(sender[a] + receiver[b], sender[b] + receiver[a], reciprocity)
}

#[inline(always)]
pub fn largest(values: States) -> f64 {
    let larger = |x: f64, y: f64| if x > y { x } else { y };
    larger(larger(values[0], values[1]), larger(values[2], values[3]))
}

/// Which states keep a positive probability, given their scores under the levels.
#[inline(always)]
pub fn possible(levels: States) -> [bool; 4] {
    let floor = largest(levels) - 0.5;
    [levels[0] > floor, levels[1] > floor, levels[2] > floor, levels[3] > floor]
}

#[inline(always)]
fn normalized(out: f64, back: f64, reciprocity: f64, possible: [bool; 4]) -> States {
    // Written out, because the loops over classes do not vectorize through `array::map`.
    let kept = |state: usize, weight: f64| if possible[state] { weight } else { 0.0 };
    let both = kept(3, out * back * reciprocity);
    let (null, out, back) = (kept(0, 1.0), kept(1, out), kept(2, back));
    let scale = 1.0 / (null + out + back + both);
    [null * scale, out * scale, back * scale, both * scale]
}

/// A weight may vanish without harm where the null state, whose weight is 1, is always possible.
fn is_moderate(parameter: f64, forced: bool) -> bool {
    parameter < MODERATE && (!forced || parameter > -MODERATE)
}

/// The limit of the model at `theta + t * levels` as t grows: each dyad keeps the states that score
/// highest under `levels`, where scores that differ do so by at least 1. Zero levels give the
/// ordinary model.
#[derive(Clone)]
pub struct Dyads {
    theta: Vec<f64>,
    odds: Vec<f64>,
    levels: Vec<f64>,
    moderate: bool,
    forced: bool,
}

impl Dyads {
    pub fn new(theta: Vec<f64>, levels: Vec<f64>) -> Result<Self> {
        let paired = theta.len() % 2 == 1 && levels.len() == theta.len();
        require(paired, "expected two effects for each class, and the reciprocity")?;
        require(theta.iter().chain(&levels).all(|x| x.is_finite()), "parameters must be finite")?;
        Ok(Self::unchecked(theta, levels))
    }

    fn unchecked(theta: Vec<f64>, levels: Vec<f64>) -> Self {
        let forced = levels.iter().any(|&level| level != 0.0);
        Self {
            odds: theta.iter().map(|x| x.exp()).collect(),
            moderate: theta.iter().all(|&x| is_moderate(x, forced)),
            forced,
            theta,
            levels,
        }
    }

    /// The same levels with the parameters `theta + distance * direction`.
    pub fn moved(&self, direction: &[f64], distance: f64) -> Self {
        let theta = self.theta.iter().zip(direction).map(|(x, d)| x + distance * d).collect();
        Self::unchecked(theta, self.levels.clone())
    }

    pub fn shift(&mut self, index: usize, change: f64) {
        self.theta[index] += change;
        self.odds[index] = self.theta[index].exp();
        self.moderate &= is_moderate(self.theta[index], self.forced);
    }

    pub fn classes(&self) -> usize {
        self.theta.len() / 2
    }

    /// Whether rows are filled without an exponential, and so quickly.
    pub fn is_moderate(&self) -> bool {
        self.moderate
    }

    pub fn theta(&self) -> &[f64] {
        &self.theta
    }

    pub fn levels(&self) -> &[f64] {
        &self.levels
    }

    pub fn probabilities(&self, a: usize, b: usize) -> States {
        if !self.moderate {
            let mut weights = self.log_weights(a, b);
            exponentiate(&mut weights);
            let total: f64 = weights.iter().sum();
            return weights.map(|weight| weight / total);
        }
        let (sends, receives, reciprocity) = parts(&self.odds);
        let possible = possible(scores(&self.levels, a, b));
        normalized(sends[a] * receives[b], sends[b] * receives[a], reciprocity, possible)
    }

    pub fn log_normalizer(&self, a: usize, b: usize) -> f64 {
        log_sum_exp(self.log_weights(a, b).into_iter())
    }

    fn log_weights(&self, a: usize, b: usize) -> States {
        let (scores, possible) = (scores(&self.theta, a, b), possible(scores(&self.levels, a, b)));
        std::array::from_fn(|s| if possible[s] { scores[s] } else { f64::NEG_INFINITY })
    }

    /// Fills `row` with the probabilities of class `a` and each of the first `count` classes.
    pub fn fill(&self, a: usize, count: usize, row: &mut Row) {
        let [null, out, back, mutual] = row.0.each_mut().map(|state| &mut state[..count]);
        if !self.moderate {
            for b in 0..count {
                [null[b], out[b], back[b], mutual[b]] = self.probabilities(a, b);
            }
        } else if self.forced {
            fill::<true>(self, a, null, out, back, mutual);
        } else {
            fill::<false>(self, a, null, out, back, mutual);
        }
    }
}

/// For each state, its probability with each class.
pub struct Row(pub [Vec<f64>; 4]);

impl Row {
    pub fn new(classes: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0.0; classes]))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn fill<const FORCED: bool>(
    dyads: &Dyads,
    a: usize,
    null: &mut [f64],
    out: &mut [f64],
    back: &mut [f64],
    mutual: &mut [f64],
) {
    let count = null.len();
    let (sends, receives, reciprocity) = parts(&dyads.odds);
    let (sender, receiver, level) = parts(&dyads.levels);
    let own = [sends[a], receives[a], sender[a], receiver[a]];
    let (sends, receives) = (&sends[..count], &receives[..count]);
    let (sender, receiver) = (&sender[..count], &receiver[..count]);
    let (out, back, mutual) = (&mut out[..count], &mut back[..count], &mut mutual[..count]);
    for b in 0..count {
        let levels = state_scores(own[2] + receiver[b], sender[b] + own[3], level);
        let possible = if FORCED { possible(levels) } else { [true; 4] };
        [null[b], out[b], back[b], mutual[b]] =
            normalized(own[0] * receives[b], sends[b] * own[1], reciprocity, possible);
    }
}

/// Combines `values` in a fixed number of interleaved lanes, which vectorizes and gives the same
/// result on every processor.
#[inline(always)]
pub fn reduce(values: &[f64], identity: f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [identity; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = combine(lanes[lane], chunk[lane]);
        }
    }
    lanes.iter().chain(rest).fold(identity, |total, &value| combine(total, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_agree_with_the_logarithmic_form() {
        let theta = vec![0.3, -1.0, 2.0, -0.4, 0.9, 0.1, 1.5];
        for levels in [vec![0.0; 7], vec![0.0, -2.0, 0.0, 0.0, 0.0, 1.0, -1.0]] {
            let dyads = Dyads::new(theta.clone(), levels).unwrap();
            let mut row = Row::new(3);
            dyads.fill(1, 3, &mut row);
            for (b, s) in (0..3).flat_map(|b| (0..4).map(move |s| (b, s))) {
                let expected = (dyads.log_weights(1, b)[s] - dyads.log_normalizer(1, b)).exp();
                assert!((row.0[s][b] - expected).abs() < 1e-14);
            }
        }
    }

    #[test]
    fn huge_effects_that_cancel_do_not_overflow() {
        let dyads = Dyads::new(vec![900.0, -900.0, 900.0, -900.0, 0.0], vec![0.0; 5]).unwrap();
        assert!(dyads.probabilities(0, 1).iter().all(|p| (p - 0.25).abs() < 1e-14));
    }
}
