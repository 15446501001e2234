//! Log normalizers of small blocks, for models of ties, mutual pairs and closed triples.
//!
//! Such a normalizer is a sum over the density of states: the number of graphs with each
//! combination of counts. That is exact for the smallest sizes and estimated for the next, twice
//! and independently. An estimate is used only for coefficients at which the two agree.

mod growth;

use std::sync::atomic::{AtomicBool, Ordering};

use multiversion::multiversion;

use crate::graph::n_dyads;
use crate::random::{normal, stream, uniform};
use crate::terms::{Energy, Motif, Terms};
use growth::{Counts, Population};

/// The most that the mean of the two estimates may err in a log normalizer, as a root mean
/// square over coefficients that reach every phase.
const TOLERANCE: f64 = 0.01;
pub const LARGEST: usize = 16;
/// A sum over more states than this costs more than the auxiliary draws that it saves.
const MOST_STATES: usize = 7000;
/// Over the size, the coefficient of triples below which a block begins to shun them. The mass
/// then lies on rare graphs, such as bipartite ones, whose numbers are the hardest to estimate.
const SHUNNING: f64 = -6.0;
const LANES: usize = 16;

/// A group of states, laid out for vector instructions.
#[derive(Clone)]
struct States {
    log_graphs: [f32; LANES],
    counts: [[f32; LANES]; 4],
}

#[derive(Clone)]
struct Density(Vec<States>);

/// `exp(x)` for `x <= 0`, to a relative 3e-6.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x > -80.0 { x } else { -80.0 };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
fn log_weights<const USED: usize>(states: &States, coefficients: [f32; 4]) -> [f32; LANES] {
    let mut values = states.log_graphs;
    for (counts, coefficient) in states.counts[..USED].iter().zip(coefficients) {
        values.iter_mut().zip(counts).for_each(|(value, count)| *value += coefficient * count);
    }
    values
}

#[multiversion(targets("x86_64+avx2"))]
fn log_sum<const USED: usize>(groups: &[States], coefficients: [f32; 4]) -> f64 {
    let mut tops = [f32::NEG_INFINITY; LANES];
    for states in groups {
        for (top, value) in tops.iter_mut().zip(log_weights::<USED>(states, coefficients)) {
            *top = if value > *top { value } else { *top };
        }
    }
    let (top, mut sums) = (tops.into_iter().fold(f32::NEG_INFINITY, f32::max), [0.0; LANES]);
    for states in groups {
        let values = log_weights::<USED>(states, coefficients);
        if values.iter().fold(false, |any, &value| any | (value > top - 16.0)) {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += exp(value - top));
        }
    }
    f64::from(top) + f64::from(sums.iter().sum::<f32>()).ln()
}

/// The order of the counts after the ties: the likelier to be used, the earlier.
const MOTIFS: [Motif; 3] = [Motif::Transitive, Motif::Mutual, Motif::Cyclic];

impl Density {
    fn new(states: &[(Counts, f64)]) -> Self {
        let group = |states: &[(Counts, f64)]| States {
            log_graphs: std::array::from_fn(|lane| {
                states.get(lane).map_or(f32::NEG_INFINITY, |state| state.1.ln() as f32)
            }),
            counts: std::array::from_fn(|axis| {
                std::array::from_fn(|lane| {
                    states.get(lane).map_or(0.0, |state| state.0[axis] as f32)
                })
            }),
        };
        Self(states.chunks(LANES).map(group).collect())
    }

    fn log_normalizer(&self, coefficients: [f64; 4]) -> f64 {
        let coefficients = coefficients.map(|coefficient| coefficient as f32);
        match coefficients {
            [_, _, 0.0, 0.0] => log_sum::<2>(&self.0, coefficients),
            [_, _, _, 0.0] => log_sum::<3>(&self.0, coefficients),
            _ => log_sum::<4>(&self.0, coefficients),
        }
    }
}

/// The error of the mean of two estimates for `size` nodes, where no coefficient of triples is
/// below `lowest`.
fn error(estimates: &[Density; 2], size: usize, terms: &Terms, lowest: f64) -> f64 {
    const PROBES: usize = 100;
    let (rng, dyads) = (&mut stream(0, size as u64), n_dyads(size, terms.directed) as f64);
    let squared_gap = |probe: usize| {
        let spread = if probe.is_multiple_of(2) { 1.0 } else { 2.0 / size as f64 };
        let mut coefficients = [0.0; 4];
        // The coefficient of ties keeps the complete graph in contention with the empty one.
        let mut complete = dyads * (3.0 * uniform(rng) - 1.5);
        for (axis, motif) in MOTIFS.into_iter().enumerate().filter(|&(_, motif)| terms.uses(motif))
        {
            coefficients[axis + 1] = if motif == Motif::Mutual {
                2.0 * normal(rng)
            } else {
                (spread * normal(rng)).max(lowest)
            };
            complete -=
                coefficients[axis + 1] * motif.expected(size as f64, terms.directed, 1.0, 1.0);
        }
        coefficients[0] = complete / dyads;
        (estimates[0].log_normalizer(coefficients) - estimates[1].log_normalizer(coefficients))
            .powi(2)
    };
    ((0..PROBES).map(squared_gap).sum::<f64>() / PROBES as f64).sqrt() / 2.0
}

/// For each size from zero up, the density of states and the lowest coefficient of triples for
/// which it can be trusted.
#[derive(Clone, Default)]
pub struct Table(Vec<(Density, f64)>);

impl Table {
    /// Tabulates as many sizes up to `largest` as `most_steps` for each allow.
    pub fn new(terms: &Terms, largest: usize, most_steps: usize, stop: &AtomicBool) -> Self {
        if !terms.counts_only_motifs() || terms.is_dyad_independent() {
            return Self::default();
        }
        let used = MOTIFS.map(|motif| terms.uses(motif));
        let mut estimates =
            [0, 1].map(|index| Population::new(terms.directed, used, stream(1, index)));
        let mut sizes = vec![(Density::new(&estimates[0].states()), f64::NEG_INFINITY); 2];
        for size in (2..=largest.min(LARGEST)).take_while(|_| !stop.load(Ordering::Relaxed)) {
            // A node multiplies the states by up to this much.
            let growth = if terms.directed { 4.0 } else { 1.6 };
            if growth * (sizes[size - 1].0.0.len() * LANES) as f64 > MOST_STATES as f64 {
                break;
            }
            let [first, second] = &mut estimates;
            let grow = |estimate: &mut Population| {
                estimate.grow(most_steps).then(|| Density::new(&estimate.states()))
            };
            let (Some(one), Some(other)) = rayon::join(|| grow(first), || grow(second)) else {
                break;
            };
            let both = [one, other];
            // Errors among rare graphs have heavy tails, so there the two must agree more closely.
            let limits =
                [(f64::NEG_INFINITY, TOLERANCE / 10.0), (SHUNNING / size as f64, TOLERANCE)];
            let passes =
                |&(lowest, tolerance): &(f64, f64)| error(&both, size, terms, lowest) <= tolerance;
            let Some((lowest, _)) = limits.into_iter().find(passes) else { break };
            sizes.push((Density::new(&first.mean_states(second)), lowest));
        }
        Self(sizes)
    }

    pub fn covers(&self, size: usize) -> bool {
        size < self.0.len()
    }

    /// The work of one `log_normalizer`.
    pub fn work(&self, size: usize) -> f64 {
        self.0.get(size).map_or(0.0, |(density, _)| 4.0 * density.0.len() as f64) + 50.0
    }

    /// The log normalizer, where it can be trusted.
    pub fn log_normalizer(&self, size: usize, energy: &Energy) -> Option<f64> {
        let weakest =
            energy.motifs[Motif::Transitive as usize].min(energy.motifs[Motif::Cyclic as usize]);
        self.0.get(size).filter(|(_, lowest)| weakest >= *lowest)?;
        self.rough_log_normalizer(size, energy)
    }

    /// The log normalizer at any coefficients, to guide a proposal.
    pub fn rough_log_normalizer(&self, size: usize, energy: &Energy) -> Option<f64> {
        let [first, second, third] = MOTIFS.map(|motif| energy.motifs[motif as usize]);
        Some(self.0.get(size)?.0.log_normalizer([energy.tie, first, second, third]))
    }
}
