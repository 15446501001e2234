//! The move that crosses between a sparse and a dense phase.
//!
//! It proposes a whole graph from a mixture of dyad-independent models, one for each of a grid of
//! densities, weighted by their mean-field bounds on the log normalizer.

use multiversion::multiversion;
use rand::Rng as _;
use smallvec::SmallVec;

use super::pair_kinds::{Kind, PairKinds, bounded};
use super::{Block, Halt, Limits};
use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::numeric::{LogProduct, exponentiate, largest, log_sum_exp, logistic};
use crate::random::{Rng, accept, categorical, uniform};
use crate::terms::Energy;
use crate::with_graph;

/// The share of proposals spread evenly over the densities, in case the mean field misleads.
const FLOOR: f64 = 0.04;
/// The mean field's weights are flattened by this power within a phase.
const TEMPER: f64 = 0.7;
/// And by this one between phases: a graph leaves a phase only as often as it would be proposed.
const TEMPER_PHASES: f64 = 0.25;
/// Phases whose bounds are this close may both hold mass.
const CONTESTED: f64 = 12.0;
/// A large block does not draw a proposal whose bound is this far below its own log weight.
const HOPELESS: f64 = 30.0;

/// A graph whose log weight is this far above every bound seldom accepts a proposal.
const SECURE: f64 = 8.0;
/// So it gets only this share of them. Its acceptance ratio rises to match, and it loses no moves.
const SECURE_SHARE: f64 = 0.1;

#[derive(Debug, Clone, Copy)]
pub struct Component {
    /// What is added to the log odds of every tie.
    pub tilt: f64,
    /// The odds that it gives the typical tie.
    scale: f64,
    pub log_normalizer: f64,
    /// The mean-field lower bound on the model's log normalizer.
    pub bound: f64,
    pub ties: f64,
}

pub struct Jumps {
    directed: bool,
    /// The factor for a mutual pair.
    reciprocity: f64,
    pairs: PairKinds,
    /// In order of density.
    pub components: Vec<Component>,
    weights: Vec<f64>,
    /// The log of each component's probability over its normalizer.
    log_shares: Vec<f64>,
    /// The proposals that one jump makes.
    pub tries: usize,
}

/// The grid of densities: for small blocks about two standard deviations apart.
fn densities(size: usize, dyads: f64) -> impl Iterator<Item = f64> {
    let count = (1.4 * dyads.sqrt()).clamp(4.0, 64.0).round();
    (0..count as usize).map(move |index| {
        let position = (index as f64 + 0.5) / count;
        match size <= WORD {
            // A cubic that is close to sin², which spaces binomial laws evenly.
            true => position * position * (3.0 - 2.0 * position),
            false => logistic((2.0 * position - 1.0) * (dyads.ln() + 1.0)),
        }
    })
}

/// The odds that give ties probability `density` when a mutual pair weighs `reciprocity` more.
fn odds_for(density: f64, reciprocity: f64) -> f64 {
    let linear = 1.0 - 2.0 * density;
    let root = (linear * linear + 4.0 * density * (1.0 - density) * reciprocity).sqrt();
    if linear > 0.0 {
        2.0 * density / (linear + root)
    } else {
        (root - linear) / (2.0 * (1.0 - density) * reciprocity)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn ties_and_dependence<G: Adjacency>(graph: &G, energy: &Energy, nodes: &[u32]) -> (f64, f64) {
    (graph.n_ties() as f64, energy.dependence(graph, nodes))
}

/// For each of `bounds`, the highest one between the valleys on either side of it.
fn peaks(bounds: &[f64]) -> Vec<f64> {
    let (mut peaks, mut start) = (Vec::with_capacity(bounds.len()), 0);
    for end in 1..=bounds.len() {
        if end == bounds.len() || (end >= 2 && bounds[end - 1] < bounds[end - 2].min(bounds[end])) {
            peaks.resize(end, largest(bounds[start..end].iter().copied()));
            start = end;
        }
    }
    peaks
}

impl Jumps {
    pub fn new(block: Block<'_>) -> Self {
        let (energy, size, directed) = (block.energy, block.nodes.len(), block.terms.directed);
        let kinds = PairKinds::new(block);
        let reciprocity = bounded(energy.mutual()).exp();
        let (pairs, variables) = (n_dyads(size, false) as f64, n_dyads(size, directed) as f64);
        let expected_tallies = energy.expected_tallies(block.nodes, directed);
        let component = |scale: f64| {
            let (mut repeated, mut singles, mut ties, mut mutuals) =
                (0.0, LogProduct::new(), 0.0, 0.0);
            for kind in &kinds.kinds {
                let [forward, backward, both] = kind.weights(scale, reciprocity);
                let total = 1.0 + forward + backward + both;
                ties += kind.pairs / total * (forward + backward + 2.0 * both);
                mutuals += kind.pairs / total * both;
                if kind.pairs == 1.0 {
                    singles.multiply(total)
                } else {
                    repeated += kind.pairs * total.ln()
                }
            }
            let (tilt, log_normalizer) = (scale.ln() - kinds.typical, repeated + singles.ln());
            let triples = kinds.closed_triples(|kind| {
                let [forward, backward, both] = kind.weights(scale, reciprocity);
                (forward + both) / (1.0 + forward + backward + both)
            });
            let densities = [ties / variables, mutuals / pairs];
            let dependence = energy.expected_dependence(size, directed, densities, triples)
                + expected_tallies(densities);
            Component {
                tilt,
                scale,
                log_normalizer,
                bound: log_normalizer - tilt * ties + dependence,
                ties,
            }
        };
        let odds = |density: f64| {
            if directed { odds_for(density, reciprocity) } else { density / (1.0 - density) }
        };
        let mut scales: Vec<f64> = densities(size, variables).map(odds).collect();
        // Ties that are far likelier than the typical one need a grid of their own.
        let likeliest = kinds.likeliest();
        if likeliest > 20.0 {
            scales = scales.into_iter().flat_map(|scale| [scale, scale / likeliest]).collect();
            scales.sort_unstable_by(f64::total_cmp);
        }
        let components: Vec<Component> = scales.into_iter().map(component).collect();

        let bounds: Vec<f64> = components.iter().map(|component| component.bound).collect();
        let peaks = peaks(&bounds);
        let mut weights: Vec<f64> = bounds
            .iter()
            .zip(&peaks)
            .map(|(bound, peak)| TEMPER * (bound - peak) + TEMPER_PHASES * peak)
            .collect();
        let spread = largest(peaks.iter().copied()) + largest(peaks.iter().map(|peak| -peak));
        // A run that stays in the wrong phase biases an exchange step, so it tries harder where
        // there are two, and hardest where they are close.
        let tries = match spread {
            0.0 => 1,
            _ if spread < CONTESTED && size <= WORD => 4,
            _ => 2,
        };
        exponentiate(&mut weights);
        let (total, floor) = (weights.iter().sum::<f64>(), FLOOR / weights.len() as f64);
        weights.iter_mut().for_each(|weight| *weight = (1.0 - FLOOR) * *weight / total + floor);
        let log_shares = weights
            .iter()
            .zip(&components)
            .map(|(weight, part)| weight.ln() - part.log_normalizer)
            .collect();
        Self { directed, reciprocity, pairs: kinds, components, weights, log_shares, tries }
    }

    /// The component nearest to the model, by its mean-field bound.
    pub fn best(&self) -> Component {
        let top = largest(self.components.iter().map(|component| component.bound));
        *self
            .components
            .iter()
            .find(|component| component.bound == top)
            .unwrap_or(&self.components[0])
    }

    /// A graph of `size` nodes from the dyad-independent model under `component`'s tilt.
    pub fn draw(&self, component: Component, size: usize, rng: &mut Rng) -> Graph {
        let directed = self.directed;
        let thresholds = |kind: &Kind| {
            let [forward, backward, both] = kind.weights(component.scale, self.reciprocity);
            let unit = u64::MAX as f64 / (1.0 + forward + backward + both);
            [
                (forward * unit) as u64,
                ((forward + both) * unit) as u64,
                ((forward + both + backward) * unit) as u64,
            ]
        };
        let thresholds: SmallVec<[[u64; 3]; 8]> = self.pairs.kinds.iter().map(thresholds).collect();
        let mut graph = Graph::empty(size, directed, component.ties as usize);
        with_graph!(&mut graph, graph => self.pairs.for_each_pair(size, #[inline(always)] |i, j, kind| {
            let ([forward, both, backward], point) = (thresholds[kind], rng.next_u64());
            graph.set(i, j, point < both);
            if directed {
                graph.set(j, i, (forward..backward).contains(&point));
            }
        }));
        graph
    }

    /// The log of the model's unnormalized density over the mixture's density.
    fn log_weight(&self, block: Block<'_>, graph: &Graph) -> f64 {
        let (ties, dependence) =
            with_graph!(graph, graph => ties_and_dependence(graph, block.energy, block.nodes));
        let weight = dependence + self.pairs.shortfall(block, graph);
        let parts = self.components.iter().zip(&self.log_shares);
        weight - log_sum_exp(parts.map(|(component, share)| share + component.tilt * ties))
    }

    /// A few independence Metropolis-Hastings steps. Returns the number of graphs drawn.
    pub fn jump(
        &self,
        block: Block<'_>,
        graph: &mut Graph,
        limits: Limits<'_>,
        rng: &mut Rng,
    ) -> Result<usize, Halt> {
        let mut current = self.log_weight(block, graph);
        let secure = self.best().bound + SECURE;
        let share = |weight: f64| if weight > secure { SECURE_SHARE } else { 1.0 };
        let mut drawn = 0;
        for _ in 0..self.tries {
            if current > secure && uniform(rng) >= SECURE_SHARE {
                continue;
            }
            let component = self.components[categorical(rng, &self.weights)];
            if graph.size() > WORD {
                // Sweeps explore a large block's own phase far better, and a proposal costs size².
                let same_phase = (component.ties / graph.n_ties().max(1) as f64).ln().abs() < 0.5;
                if same_phase || component.bound < current - HOPELESS {
                    continue;
                }
                if component.bound > current {
                    limits.check(component.ties as usize)?;
                } else if component.ties > limits.most_ties as f64 {
                    continue;
                }
            }
            let proposal = self.draw(component, graph.size(), rng);
            let proposed = self.log_weight(block, &proposal);
            drawn += 1;
            if accept(rng, proposed - current + (share(proposed) / share(current)).ln()) {
                (*graph, current) = (proposal, proposed);
            }
        }
        Ok(drawn)
    }
}
