//! The move that crosses between a sparse and a dense phase.
//!
//! It proposes a whole graph from a mixture of dyad-independent models, one for each of a grid of
//! densities, weighted by their mean-field bounds on the log normalizer.

use multiversion::multiversion;
use rand::Rng as _;

use super::{Block, Halt, Limits, dense};
use crate::dyadic::Dyad;
use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::numeric::{exponentiate, largest, log_sum_exp, logistic};
use crate::random::{Rng, accept, categorical};
use crate::terms::Energy;
use crate::with_graph;

/// The share of proposals spread evenly over the densities, in case the mean field misleads.
const FLOOR: f64 = 0.1;
/// The mean field underrates a clustered phase, so its weights are flattened by this power.
const TEMPER: f64 = 0.7;
/// A large block does not draw a proposal whose bound is this far below its own log weight.
const HOPELESS: f64 = 30.0;

#[derive(Debug, Clone, Copy)]
pub struct Component {
    /// What is added to the log odds of every tie.
    pub tilt: f64,
    pub log_normalizer: f64,
    /// The mean-field lower bound on the model's log normalizer.
    pub bound: f64,
    pub ties: f64,
}

pub struct Jumps {
    /// The pairs in the order of `dense::order`, or one pair that stands for all. Large blocks
    /// have one: a misfit to their covariates moves the phase boundary very little.
    dyads: Vec<Dyad>,
    components: Vec<Component>,
    weights: Vec<f64>,
    /// The log of each component's probability over its normalizer.
    log_shares: Vec<f64>,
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
fn ties_and_dependence<G: Adjacency>(graph: &G, energy: &Energy) -> (f64, f64) {
    (graph.n_ties() as f64, energy.dependence(graph))
}

impl Jumps {
    pub fn new(Block { terms, energy, nodes }: Block<'_>) -> Self {
        let (size, directed) = (nodes.len(), terms.directed);
        let dyad = |i: usize, j: usize| Dyad::new(terms, energy, nodes[i], nodes[j]);
        let mut dyads: Vec<Dyad> = if terms.is_exchangeable() {
            vec![dyad(0, 1)]
        } else if size <= WORD {
            dense::order(size, false).iter().map(|&[i, j]| dyad(i.into(), j.into())).collect()
        } else {
            (0..size).map(|i| dyad(i, (i + 1 + i * 7919 % (size - 1)) % size)).collect()
        };
        // The median, since an infinite coefficient would swamp the mean.
        let mut bases: Vec<f64> = dyads.iter().map(|dyad| dyad.forward).collect();
        let typical = *bases.select_nth_unstable_by(dyads.len() / 2, f64::total_cmp).1;
        if size > WORD {
            let mean = bases.iter().sum::<f64>() / bases.len() as f64;
            dyads = vec![Dyad {
                forward: mean,
                backward: directed.then_some(mean),
                mutual: energy.mutual(),
            }];
        }
        let centre = if dyads.len() == 1 { dyads[0].forward } else { typical };

        let reciprocity = energy.mutual().clamp(-40.0, 40.0).exp();
        let odds_of = |base: f64| (base - centre).clamp(-40.0, 40.0).exp();
        let odds: Vec<[f64; 2]> = dyads
            .iter()
            .map(|dyad| [odds_of(dyad.forward), dyad.backward.map_or(0.0, odds_of)])
            .collect();
        let (pairs, variables) = (n_dyads(size, false) as f64, n_dyads(size, directed) as f64);
        let repeats = pairs / dyads.len() as f64;
        let component = |density: f64| {
            let scale = odds_for(density, reciprocity);
            let (mut log_normalizer, mut product, mut ties, mut mutuals) = (0.0, 1.0_f64, 0.0, 0.0);
            for &[forward, backward] in &odds {
                let (single, both) = (
                    scale * (forward + backward),
                    scale * scale * forward * backward * reciprocity,
                );
                let total = 1.0 + single + both;
                (ties, mutuals, product) =
                    (ties + (single + 2.0 * both) / total, mutuals + both / total, product * total);
                if product > 1e150 {
                    (log_normalizer, product) = (log_normalizer + product.ln(), 1.0);
                }
            }
            let (tilt, ties) = (scale.ln() - centre, repeats * ties);
            let log_normalizer = repeats * (log_normalizer + product.ln());
            let dependence = energy.expected_dependence(
                size,
                directed,
                ties / variables,
                repeats * mutuals / pairs,
            );
            Component {
                tilt,
                log_normalizer,
                bound: log_normalizer - tilt * ties + dependence,
                ties,
            }
        };
        let components: Vec<Component> = densities(size, variables).map(component).collect();

        let mut weights: Vec<f64> =
            components.iter().map(|component| TEMPER * component.bound).collect();
        exponentiate(&mut weights);
        let (total, floor) = (weights.iter().sum::<f64>(), FLOOR / weights.len() as f64);
        weights.iter_mut().for_each(|weight| *weight = (1.0 - FLOOR) * *weight / total + floor);
        let log_shares = weights
            .iter()
            .zip(&components)
            .map(|(weight, part)| weight.ln() - part.log_normalizer)
            .collect();
        Self { dyads, components, weights, log_shares }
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
        let directed = self.dyads[0].backward.is_some();
        let thresholds = |dyad: &Dyad| {
            let [_, forward, backward, both] = dyad.tilted(component.tilt).probabilities();
            [forward, forward + both, forward + both + backward]
                .map(|share| (share * u64::MAX as f64) as u64)
        };
        let mut graph = Graph::empty(size, directed, component.ties as usize);
        with_graph!(&mut graph, graph => {
            let mut draw = |i: usize, j: usize, [forward, both, backward]: [u64; 3]| {
                let point = rng.next_u64();
                graph.set(i, j, point < both);
                if directed {
                    graph.set(j, i, (forward..backward).contains(&point));
                }
            };
            let common = thresholds(&self.dyads[0]);
            if size > WORD {
                (0..size).for_each(|i| (i + 1..size).for_each(|j| draw(i, j, common)));
            } else {
                for (index, &[i, j]) in dense::order(size, false).iter().enumerate() {
                    draw(i.into(), j.into(), self.dyads.get(index).map_or(common, thresholds));
                }
            }
        });
        graph
    }

    /// The log of the model's unnormalized density over the mixture's density.
    fn log_weight(&self, Block { terms, energy, nodes }: Block<'_>, graph: &Graph) -> f64 {
        let (ties, mut weight) = with_graph!(graph, graph => ties_and_dependence(graph, energy));
        if nodes.len() > WORD && !terms.is_exchangeable() {
            graph.for_each_tie(|i, j| {
                weight += energy.base(terms, nodes[i], nodes[j]) - self.dyads[0].forward
            });
        }
        let parts = self.components.iter().zip(&self.log_shares);
        weight - log_sum_exp(parts.map(|(component, share)| share + component.tilt * ties))
    }

    /// One independence Metropolis-Hastings step.
    pub fn jump(
        &self,
        block: Block<'_>,
        graph: &mut Graph,
        limits: Limits<'_>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let component = self.components[categorical(rng, &self.weights)];
        let current = self.log_weight(block, graph);
        if graph.size() > WORD {
            // Sweeps explore a large block's own phase far better, and a proposal costs size².
            let same_phase = (component.ties / graph.n_ties().max(1) as f64).ln().abs() < 0.5;
            if same_phase || component.bound < current - HOPELESS {
                return Ok(());
            }
            if component.bound > current {
                limits.check(component.ties as usize)?;
            } else if component.ties > limits.most_ties as f64 {
                return Ok(());
            }
        }
        let proposal = self.draw(component, graph.size(), rng);
        if accept(rng, self.log_weight(block, &proposal) - current) {
            *graph = proposal;
        }
        Ok(())
    }
}
