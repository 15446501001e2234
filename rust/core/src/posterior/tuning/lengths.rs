//! The length of the auxiliary chain for each size of block, from its measured mixing.

use serde::{Deserialize, Serialize};

use super::{RecentMean, SIZE_CLASSES, size_class};
use crate::graph::WORD;
use crate::random::{Rng, below};
use crate::simulate::{Mixing, Path};

const FEWEST_SWEEPS: f64 = 4.0;
const MOST_SWEEPS: f64 = 500.0;
/// A probe counts for at most this many times the typical one. Rare ones on a phase boundary ask
/// for more than any length could give.
const OUTLYING: f64 = 5.0;
/// For a size far above any that warm-up met.
const UNMEASURED_SWEEPS: f64 = 16.0;

/// Whether to make a long run that measures mixing, after `probes` of them. One costs about fifteen
/// draws, so they thin out as their mean settles.
pub fn wants_probe(probes: usize, rng: &mut Rng) -> bool {
    below(rng, (1 + probes * probes).min(25 + probes)) == 0
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Class {
    /// The square of the sweeps that each probe asked for. Squares give weight to the coefficients
    /// that mix slowly, which is where a short chain does harm.
    squares: RecentMean,
    logarithms: RecentMean,
    /// The share of probes that ended before their mixing could be judged.
    unsettled: RecentMean,
    /// Draws after warm-up.
    uses: u64,
}

impl Class {
    fn wanted(&self) -> Option<f64> {
        (self.squares.count > 0).then(|| self.squares.mean.sqrt())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Lengths(Vec<Class>);

impl Lengths {
    pub fn new() -> Self {
        Self(vec![Class::default(); SIZE_CLASSES])
    }

    /// Lengths that need no warm-up, for tests of single moves.
    #[cfg(test)]
    pub fn fixed(sweeps: usize) -> Self {
        Self(vec![
            Class {
                squares: RecentMean { mean: (sweeps * sweeps) as f64, count: 1 },
                ..Class::default()
            };
            SIZE_CLASSES
        ])
    }

    pub fn sweeps(&self, size: usize) -> usize {
        let class = size_class(size);
        let wanted = self.0[class].wanted().unwrap_or_else(|| {
            let (distance, nearest) = self.0[..class]
                .iter()
                .rev()
                .enumerate()
                .find_map(|(gap, class)| Some((gap + 1, class.wanted()?)))
                .unwrap_or((3, 0.0));
            (1.5 * nearest).max(UNMEASURED_SWEEPS * distance.min(3) as f64 / 3.0)
        });
        wanted.clamp(FEWEST_SWEEPS, MOST_SWEEPS).ceil() as usize
    }

    /// The path between two nearby models.
    pub fn bridge(&self, size: usize) -> Path {
        let sweeps = self.sweeps(size);
        match size <= WORD {
            true => Path { stages: sweeps.min(8), sweeps: (sweeps / 20).max(1) },
            false => Path { stages: (sweeps / 2).min(8), sweeps: (sweeps / 14).max(2) },
        }
    }

    /// The path between a model and one with independent dyads, which is longer.
    pub fn descent(&self, size: usize) -> Path {
        Path { stages: if size <= WORD { size } else { 0 }, sweeps: self.sweeps(size).div_ceil(12) }
    }

    /// Whether a draw in warm-up should be a probe.
    pub fn wants_probe(&self, size: usize, rng: &mut Rng) -> bool {
        wants_probe(self.0[size_class(size)].squares.count as usize, rng)
    }

    pub fn longest_probe(&self, size: usize) -> usize {
        (40 * self.sweeps(size)).clamp(300, 4000)
    }

    pub fn learn(&mut self, size: usize, mixing: Mixing) {
        let class = &mut self.0[size_class(size)];
        class.logarithms.add(mixing.sweeps().ln());
        // Among few probes one weighs much, so it may stand out less.
        let outlying = (0.75 * f64::from(class.logarithms.count).sqrt()).clamp(2.5, OUTLYING);
        class.squares.add(mixing.sweeps().min(outlying * class.logarithms.mean.exp()).powi(2));
        class.unsettled.add(f64::from(!mixing.settled));
    }

    pub fn count_use(&mut self, size: usize) {
        self.0[size_class(size)].uses += 1;
    }

    /// Whether the chains were as long as their mixing asked, in each class that served at least
    /// one draw in fifty after warm-up.
    pub fn suffice(&self) -> bool {
        let total: u64 = self.0.iter().map(|class| class.uses).sum();
        let mut used = self.0.iter().filter(|class| 50 * class.uses > total);
        used.all(|class| class.wanted() <= Some(MOST_SWEEPS) && class.unsettled.mean < 0.5)
    }
}
