//! Rank-normalized split R-hat and bulk effective sample size.
//!
//! Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), Bayesian Analysis 16, 667-718.

use std::f64::consts::{SQRT_2, TAU};
use std::sync::Arc;

use rayon::prelude::*;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftPlanner};

use crate::numeric::mean;

#[derive(Debug, Clone, Copy)]
pub struct Diagnosis {
    pub r_hat: f64,
    pub ess: f64,
}

const UNDEFINED: Diagnosis = Diagnosis { r_hat: f64::NAN, ess: f64::NAN };

/// One diagnosis for each quantity of `values`, laid out as (quantity, chain, draw). It is NaN
/// for a quantity that is constant or not finite, and for chains of under four draws.
pub fn diagnose(values: &[f64], [quantities, chains, draws]: [usize; 3]) -> Vec<Diagnosis> {
    if chains == 0 || draws < 4 {
        return vec![UNDEFINED; quantities];
    }
    let half = draws / 2;
    let scores = NormalScores::new(2 * chains * half);
    let fft = FftPlanner::new().plan_fft_forward((2 * half).next_power_of_two());
    let one = |quantity: &[f64]| {
        let halves = quantity.chunks(draws).flat_map(|each| [&each[..half], &each[draws - half..]]);
        diagnose_halves(halves.flatten().copied(), half, &scores, &fft)
    };
    values.par_chunks(chains * draws).map(one).collect()
}

fn diagnose_halves(
    values: impl Iterator<Item = f64>,
    length: usize,
    scores: &NormalScores,
    fft: &Arc<dyn Fft<f64>>,
) -> Diagnosis {
    let mut sorted: Vec<(f64, usize)> = values.zip(0..).collect();
    if !sorted.iter().all(|entry| entry.0.is_finite()) {
        return UNDEFINED;
    }
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let count = sorted.len();
    if sorted[0].0 == sorted[count - 1].0 {
        return UNDEFINED;
    }
    let bulk = scores.of(&sorted);
    let median = (sorted[count / 2 - 1].0 + sorted[count / 2].0) / 2.0;
    for entry in &mut sorted {
        entry.0 = (entry.0 - median).abs();
    }
    // Folding leaves two sorted runs, which the stable sort merges in linear time.
    sorted[..count / 2].reverse();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let variances = Variances::of(&bulk, length);
    // `max` passes over the NaN of a two-valued quantity that folds to a constant.
    let r_hat = variances.r_hat().max(Variances::of(&scores.of(&sorted), length).r_hat());
    let covariances = autocovariances(&bulk, length, fft);
    let correlation = |lag: usize| match lag {
        0 => 1.0,
        _ => 1.0 - (variances.within - covariances[lag]) / variances.total,
    };
    let time = integrated_time(correlation, length).max(1.0 / (count as f64).log10());
    Diagnosis { r_hat, ess: count as f64 / time }
}

/// The normal score of every rank, and of the half ranks that ties give.
struct NormalScores(Vec<f64>);

impl NormalScores {
    fn new(count: usize) -> Self {
        let share = |step: usize| (step as f64 / 2.0 + 0.625) / (count as f64 + 0.25);
        let lower: Vec<f64> = (0..count - 1).map(|step| lower_quantile(share(step))).collect();
        let upper = lower.iter().rev().map(|score| -score);
        Self(lower.iter().copied().chain([0.0]).chain(upper).collect())
    }

    /// The scores of sorted (value, position) pairs, by position.
    fn of(&self, sorted: &[(f64, usize)]) -> Vec<f64> {
        let mut scores = vec![0.0; sorted.len()];
        let mut first = 0;
        for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, position) in tied {
                scores[position] = self.0[2 * first + tied.len() - 1];
            }
            first += tied.len();
        }
        scores
    }
}

/// The normal quantile of `p` < 1/2: Abramowitz and Stegun's 26.2.23, then a step of Halley's method.
fn lower_quantile(p: f64) -> f64 {
    let t = (-2.0 * p.ln()).sqrt();
    let x = (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
        - t;
    let step = (libm::erfc(-x / SQRT_2) / 2.0 - p) * TAU.sqrt() * (x * x / 2.0).exp();
    x - step / (1.0 + x * step / 2.0)
}

struct Variances {
    within: f64,
    total: f64,
}

impl Variances {
    fn of(values: &[f64], length: usize) -> Self {
        let means: Vec<f64> = values.chunks(length).map(mean).collect();
        let within = values.chunks(length).map(variance).sum::<f64>() / means.len() as f64;
        Self { within, total: within * (1.0 - 1.0 / length as f64) + variance(&means) }
    }

    fn r_hat(&self) -> f64 {
        (self.total / self.within).sqrt()
    }
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

/// The autocovariance at each lag, averaged over an even number of chains.
fn autocovariances(values: &[f64], length: usize, fft: &Arc<dyn Fft<f64>>) -> Vec<f64> {
    let mut power = vec![Complex::ZERO; fft.len()];
    let mut wave = power.clone();
    // Two chains share a transform: the real part of the result is the sum of their covariances.
    for pair in values.chunks(2 * length) {
        let (real, imaginary) = pair.split_at(length);
        let centre = Complex::new(mean(real), mean(imaginary));
        wave.clear();
        wave.extend(real.iter().zip(imaginary).map(|(&re, &im)| Complex::new(re, im) - centre));
        wave.resize(fft.len(), Complex::ZERO);
        fft.process(&mut wave);
        for (sum, amplitude) in power.iter_mut().zip(&wave) {
            sum.re += amplitude.norm_sqr();
        }
    }
    fft.process(&mut power);
    power[..length].iter().map(|sum| sum.re / (fft.len() * values.len()) as f64).collect()
}

/// The autocorrelation time, by Geyer's initial monotone sequence of sums over pairs of lags.
fn integrated_time(correlation: impl Fn(usize) -> f64, length: usize) -> f64 {
    let pair = |lag: usize| correlation(lag) + correlation(lag + 1);
    let (mut lag, mut sum, mut least) = (0, 0.0, f64::INFINITY);
    while lag + 4 < length && pair(lag) > 0.0 {
        least = least.min(pair(lag));
        sum += least;
        lag += 2;
    }
    let last = if pair(lag) >= 0.0 { correlation(lag) } else { correlation(lag).max(0.0) };
    2.0 * sum - 1.0 + last
}
