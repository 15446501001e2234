//! Where a chain starts: near the data, and apart from the other chains.

use std::sync::atomic::{AtomicBool, Ordering};

use super::block::Subgraph;
use super::chain::Chain;
use super::gaussian::{Gaussian, Matrix, Quadratic};
use super::priors::{Concentration, PrecisionPrior};
use super::problem::Problem;
use super::quadratic::Regression;
use super::state::{Snapshot, State};
use super::tuning::Tuning;
use crate::graph::{Adjacency, Graph};
use crate::numeric::Vector;
use crate::partition::find_blocks;
use crate::random::{Rng, below, normal};
use crate::simulate::{Block, Limits, Sampler};

/// The precision of the blocks' coefficients at the start.
pub const FIRST_PRECISION: f64 = 10.0;

/// Labels that agree with the observed ones and, where no tie may cross blocks, with the ties.
fn first_labels(problem: &Problem, network: &Graph, rng: &mut Rng) -> Vec<u32> {
    let model = &problem.model;
    if problem.is_latent() && model.between.is_some() {
        return find_blocks(network.size(), network.directed(), &problem.ties, model.n_blocks, rng);
    }
    // Observed labels spread along the ties; what they do not reach takes one at random.
    let mut labels = model.labels.clone();
    let mut reached: Vec<usize> =
        (0..labels.len()).filter(|&node| labels[node].is_some()).collect();
    let mut unvisited = 0..labels.len();
    for next in 0..labels.len() {
        if next == reached.len() {
            reached.extend(unvisited.find(|&node| labels[node].is_none()));
            labels[reached[next]] = Some(below(rng, model.n_blocks) as u32);
        }
        let node = reached[next];
        network.for_each_adjacent(node, |other| {
            if labels[other].is_none() {
                labels[other] = labels[node];
                reached.push(other);
            }
        });
    }
    labels.into_iter().flatten().collect()
}

/// Whether networks drawn under `theta` have about as many ties as the blocks, or fewer.
fn is_tame(
    problem: &Problem,
    blocks: &[&Subgraph],
    theta: &[f64],
    stop: &AtomicBool,
    rng: &mut Rng,
) -> bool {
    let terms = problem.within();
    let (mut observed, mut drawn) = (0, 0);
    let tame = terms.is_dyad_independent()
        || blocks.iter().all(|data| {
            let (energy, mut graph) = (terms.energy(theta, data.size()), data.graph.clone());
            let limits = Limits { most_ties: 2 * graph.n_ties() + data.size(), stop };
            observed += graph.n_ties();
            let outcome =
                Sampler::new(Block { terms, energy: &energy, nodes: &data.members }, limits)
                    .run(&mut graph, 8, rng);
            drawn += graph.n_ties();
            outcome.is_ok()
        });
    tame && 2 * drawn <= 3 * observed + 20
}

/// Coefficients that suit all blocks, and the pseudo-posterior that they came from. Its mode may
/// lie where the model is degenerate, so they are pulled towards independent dyads until tame.
fn first_mean(
    problem: &Problem,
    blocks: &[&Subgraph],
    stop: &AtomicBool,
    rng: &mut Rng,
) -> (Vector, Gaussian) {
    let (terms, prior) = (problem.within(), &problem.model.priors.mean);
    let mut regression = Regression::default();
    blocks.iter().for_each(|data| {
        regression.add(terms, &data.graph, &data.members, |_, _| !stop.load(Ordering::Relaxed))
    });
    // A vague prior would let separated data send the start far out.
    let pin = |precisions: Vec<f64>| {
        prior.quadratic().plus(&Quadratic::centred(
            &terms.constant_theta(0.0),
            Matrix::from_diagonal(&precisions.into()),
        ))
    };
    let fit = |penalty: Quadratic| regression.at_mode(&penalty).plus(&penalty).normalized();
    let mut precisions = vec![0.02; terms.n_parameters];
    terms.decays().for_each(|(decay, _)| precisions[decay] = 10.0);
    let full = fit(pin(precisions));
    let independent = fit(pin(terms
        .dependent_parameters()
        .map(|dependent| if dependent { 1e9 } else { 0.02 })
        .collect()));

    let drawn = full.draw(rng);
    let mut candidates = [1.0, 0.8, 0.6, 0.4, 0.2, 0.1, 0.03, 0.01, 0.0].into_iter().map(|share| {
        let mut theta: Vector = drawn
            .iter()
            .zip(&independent.mean)
            .map(|(far, near)| near + share * (far - near))
            .collect();
        terms.decays().for_each(|(decay, _)| theta[decay] = theta[decay].abs());
        prior.nearest(&theta)
    });
    let tame = candidates.find(|theta| is_tame(problem, blocks, theta, stop, rng));
    (tame.unwrap_or_else(|| prior.nearest(&independent.mean)), full)
}

/// The pseudo-posterior of the between coefficients.
fn between_guess(problem: &Problem, network: &Graph, labels: &[u32]) -> Gaussian {
    let (mut regression, prior) = (Regression::default(), problem.model.priors.between.quadratic());
    if let Some(terms) = &problem.model.between {
        regression.add(terms, network, &problem.nodes, |i, j| labels[i] != labels[j]);
    }
    regression.at_mode(&prior).plus(&prior).normalized()
}

impl Chain {
    pub fn start(problem: &Problem, stop: &AtomicBool, mut rng: Rng) -> Self {
        let (model, dimension) = (&problem.model, problem.within().n_parameters);
        let network =
            Graph::from_ties(problem.nodes.len(), problem.within().directed, &problem.ties);
        let labels = first_labels(problem, &network, &mut rng);
        let between = between_guess(problem, &network, &labels);
        let tuning =
            Tuning::new(problem, model.priors.mean.quadratic().normalized(), between.clone());
        let mut state = State::new(problem, labels, tuning, rng);
        state.between = model.priors.between.nearest(&between.draw(&mut state.rng));
        if let Concentration::Gamma { .. } = model.priors.concentration {
            state.concentration *= (0.5 * normal(&mut state.rng)).exp();
        }
        state.precision = match &model.priors.precision {
            Some(PrecisionPrior::Fixed(precision)) => precision.clone(),
            _ => Matrix::identity(dimension, dimension) * FIRST_PRECISION,
        };
        let mut chain =
            Self::new(problem, Snapshot { state, thetas: vec![Vector::new(); model.n_blocks] });

        let blocks: Vec<&Subgraph> = chain
            .blocks
            .iter()
            .filter(|block| block.is_informative())
            .map(|block| &*block.data)
            .collect();
        let (mu, mut guess) = first_mean(problem, &blocks, stop, &mut chain.state.rng);
        guess.mean.clone_from(&mu);
        chain.blocks.iter_mut().for_each(|block| block.set_theta(mu.clone(), None));
        (chain.state.mu, chain.state.tuning) = (mu, Tuning::new(problem, guess, between));
        chain
    }
}
