//! How much more probable the ties among a few nodes are as one block than as pairs between blocks.

use std::sync::atomic::AtomicBool;

use rand::seq::index::sample;

use crate::dyadic::{Composition, Dyad};
use crate::graph::{Adjacency, Graph};
use crate::numeric::{dot, log_sum_exp};
use crate::random::Rng;
use crate::simulate::{Block, Limits, Path, Sampler};
use crate::terms::{Energy, Terms};

const PATH: Path = Path { stages: 100, sweeps: 1 };
const PATHS: usize = 8;
/// The steps of the chain that measures a block's density.
const STEPS: usize = 100;

/// The model of the blocks of one size.
///
/// A block's normalizer is taken as that of independent dyads, tilted to the model's density, times
/// a factor that annealing estimates for the size. This holds exactly if dyads are independent or
/// nodes alike, and otherwise to first order in the covariates.
struct Size {
    tilted: Energy,
    log_factor: f64,
}

impl Size {
    fn new(terms: &Terms, theta: &[f64], size: usize, rng: &mut Rng) -> Self {
        let energy = &terms.energy(theta, size);
        let mut tilted = energy.clone();
        if size < 2 || !energy.is_dependent() {
            return Self { tilted, log_factor: 0.0 };
        }
        let limits = Limits { most_ties: usize::MAX, stop: &AtomicBool::new(false) };
        let some_nodes = |rng: &mut Rng| -> Vec<u32> {
            sample(rng, terms.n_nodes, size).iter().map(|node| node as u32).collect()
        };
        if !terms.is_exchangeable() {
            let block = Block { terms, energy, nodes: &some_nodes(rng) };
            tilted.tie += matching_tilt(block, limits, rng);
        }
        let estimates = [(); PATHS].map(|()| {
            let nodes = &some_nodes(rng);
            Sampler::new(Block { terms, energy, nodes }, limits).log_normalizer(PATH, rng)
                - Composition::new(terms, nodes).log_normalizer(terms, &tilted)
        });
        Self { tilted, log_factor: log_sum_exp(estimates.into_iter()) - (PATHS as f64).ln() }
    }
}

/// What independent dyads must add to their log odds to have as many ties as `block`.
fn matching_tilt(block: Block<'_>, limits: Limits<'_>, rng: &mut Rng) -> f64 {
    let Block { terms, energy, nodes } = block;
    let mut sampler = Sampler::new(block, limits);
    let (mut graph, mut ties) = (Graph::empty(nodes.len(), terms.directed, 0), 0.0);
    for index in 0..STEPS {
        sampler.step(&mut graph, index, rng).expect("a small block never gives up");
        ties += graph.n_ties() as f64 / STEPS as f64;
    }
    let composition = Composition::new(terms, nodes);
    (0..12).fold(0.0, |tilt, halvings| {
        let mut expected = 0.0;
        composition.for_each_pair(|u, v, pairs| {
            let [_, out, back, both] = Dyad::new(terms, energy, u, v).tilted(tilt).probabilities();
            expected += pairs * (out + back + 2.0 * both);
        });
        tilt + (8.0 * 0.5f64.powi(halvings)).copysign(ties - expected)
    })
}

pub struct BlockOdds<'a> {
    within: &'a Terms,
    between: &'a Terms,
    apart: Energy,
    /// From one node on.
    sizes: Vec<Size>,
    log_priors: &'a [f64],
}

impl<'a> BlockOdds<'a> {
    /// `log_priors` holds the log prior weight of a block of each size from one node on.
    pub fn new(
        [within, between]: [&'a Terms; 2],
        [theta, between_theta]: [&[f64]; 2],
        log_priors: &'a [f64],
        rng: &mut Rng,
    ) -> Self {
        let sizes = (1..=log_priors.len()).map(|size| Size::new(within, theta, size, rng));
        let apart = between.energy(between_theta, between.n_nodes);
        Self { within, between, apart, sizes: sizes.collect(), log_priors }
    }

    pub fn largest(&self) -> usize {
        self.sizes.len()
    }

    /// The log odds of the `graph` on these nodes, with the prior. Zero if there are none.
    pub fn of(&self, nodes: &[u32], graph: &Graph) -> f64 {
        let Some(at) = nodes.len().checked_sub(1) else { return 0.0 };
        if at == 0 {
            return self.log_priors[0];
        }
        let log_density = |terms: &Terms, energy: &Energy| {
            dot(&energy.natural, &terms.sufficient(graph, nodes))
                - Composition::new(terms, nodes).log_normalizer(terms, energy)
        };
        let Size { tilted, log_factor } = &self.sizes[at];
        self.log_priors[at] + log_density(self.within, tilted)
            - log_factor
            - log_density(self.between, &self.apart)
    }
}
