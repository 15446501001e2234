//! Exact draws from the prior, and exact likelihoods, by enumeration.

use std::collections::HashMap;

use super::Case;
use crate::graph::{Adjacency, Graph, Tie};
use crate::numeric::{Vector, dot};
use crate::posterior::gaussian::{Gaussian, Matrix};
use crate::posterior::priors::gamma;
use crate::posterior::state::{Snapshot, State};
use crate::posterior::tuning::{Lengths, Tuning};
use crate::posterior::{Concentration, PartitionPrior, PrecisionPrior, VectorPrior};
use crate::random::{Rng, categorical, stream, uniform};
use crate::terms::Terms;
use crate::terms::testing::{all_graphs, dyads, is_allowed};

fn draw_vector(prior: &VectorPrior, rng: &mut Rng) -> Vector {
    match prior {
        VectorPrior::Normal(law, _) => law.draw(rng),
        VectorPrior::Uniform { low, high } => {
            low.iter().zip(high).map(|(low, high)| low + (high - low) * uniform(rng)).collect()
        }
        VectorPrior::Fixed(values) => values[..].into(),
    }
}

/// Every graph of one part of the network, as its ties in the network and its statistics.
type Part = Vec<(Vec<Tie>, Vector)>;

pub struct Exact<'a> {
    case: &'a Case,
    tuning: Tuning,
    parts: HashMap<(bool, Vec<u32>), Part>,
}

impl<'a> Exact<'a> {
    pub fn new(case: &'a Case) -> Self {
        let [mean, between] = [&case.model.priors.mean, &case.model.priors.between]
            .map(|prior| prior.quadratic().normalized());
        let mut tuning = Tuning::new(&case.problem(&[]), mean, between);
        tuning.lengths = Lengths::fixed(10);
        Self { case, tuning, parts: HashMap::new() }
    }

    /// Everything but the network, given the observed labels.
    pub fn prior(&self, rng: &mut Rng) -> Snapshot {
        let (model, priors) = (&self.case.model, &self.case.model.priors);
        let Concentration::Gamma { shape, rate } = priors.concentration else { unreachable!() };
        let (concentration, pi, labels) = loop {
            let alpha = gamma(shape, rng) / rate;
            let mut pi: Vec<f64> =
                (0..model.n_blocks).map(|_| gamma(alpha, rng) + 1e-300).collect();
            let (total, mut left) = (pi.iter().sum::<f64>(), 1.0);
            for (label, share) in pi.iter_mut().enumerate() {
                let stick = if label + 1 == model.n_blocks {
                    1.0
                } else {
                    1.0 - uniform(rng).powf(1.0 / alpha)
                };
                *share = if model.partition == PartitionPrior::Dirichlet {
                    *share / total
                } else {
                    left * stick
                };
                left *= 1.0 - stick;
            }
            let labels: Vec<u32> =
                model.labels.iter().map(|_| categorical(rng, &pi) as u32).collect();
            if labels
                .iter()
                .zip(&model.labels)
                .all(|(drawn, seen)| seen.is_none_or(|seen| seen == *drawn))
            {
                break (alpha, pi, labels);
            }
        };
        let mu = draw_vector(&priors.mean, rng);
        let p = mu.len();
        let precision = match &priors.precision {
            Some(PrecisionPrior::Gamma { shape, rate }) => {
                Matrix::from_fn(p, p, |i, j| f64::from(i == j) * gamma(shape[i], rng) / rate[i])
            }
            Some(PrecisionPrior::Wishart { df, inverse_scale }) => {
                let law = Gaussian::new(&vec![0.0; p], inverse_scale.clone());
                let columns: Vec<f64> = (0..*df as usize).flat_map(|_| law.draw(rng)).collect();
                let root = Matrix::from_vec(p, *df as usize, columns);
                &root * root.transpose()
            }
            _ => Matrix::identity(p, p),
        };
        let law = Gaussian::new(&mu, precision.clone());
        let thetas = (0..model.n_blocks)
            .map(|_| if priors.precision.is_some() { law.draw(rng) } else { mu.clone() })
            .collect();
        let between = draw_vector(&priors.between, rng);
        let fresh = stream(rand::Rng::next_u64(rng), 0);
        let state = State {
            concentration,
            pi,
            mu,
            precision,
            between,
            ..State::new(&self.case.problem(&[]), labels, self.tuning.clone(), fresh)
        };
        Snapshot { state, thetas }
    }

    /// Calls `visit(graphs, probabilities)` for each independent part: blocks, and pairs between.
    fn for_each_part(&mut self, drawn: &Snapshot, mut visit: impl FnMut(&Part, &[u32], &[f64])) {
        let (model, labels) = (&self.case.model, &drawn.state.labels);
        let mut part = |terms: &Terms, is_between: bool, nodes: Vec<u32>, natural: Vector| {
            let graphs = self.parts.entry((is_between, nodes.clone())).or_insert_with(|| {
                let describe = |graph: Graph| {
                    (
                        graph.ties().iter().map(|tie| tie.map(|i| nodes[i as usize])).collect(),
                        terms.sufficient(&graph, &nodes),
                    )
                };
                all_graphs(nodes.len(), terms.directed)
                    .filter(|graph| is_allowed(terms, graph))
                    .map(describe)
                    .collect()
            });
            let weights: Vec<f64> =
                graphs.iter().map(|(_, sufficient)| dot(&natural, sufficient).exp()).collect();
            let total: f64 = weights.iter().sum();
            visit(graphs, &nodes, &weights.iter().map(|weight| weight / total).collect::<Vec<_>>());
        };
        for (label, theta) in drawn.thetas.iter().enumerate() {
            let nodes: Vec<u32> = (0..labels.len() as u32)
                .filter(|&node| labels[node as usize] as usize == label)
                .collect();
            let natural = model.within.natural(theta, nodes.len());
            part(&model.within, false, nodes, natural);
        }
        for pair in dyads(labels.len(), false)
            .into_iter()
            .filter(|&[i, j]| labels[i as usize] != labels[j as usize])
        {
            model.between.iter().for_each(|terms| {
                part(terms, true, pair.to_vec(), terms.natural(&drawn.state.between, 2))
            });
        }
    }

    /// A network given the parameters. Its missing ties become the imputed ones.
    pub fn network(&mut self, drawn: &mut Snapshot, rng: &mut Rng) -> Vec<Tie> {
        let mut ties = Vec::new();
        self.for_each_part(drawn, |graphs, _, probabilities| {
            ties.extend(&graphs[categorical(rng, probabilities)].0)
        });
        drawn.state.imputed = self.case.missing.iter().map(|tie| ties.contains(tie)).collect();
        ties
    }

    /// The probability of the observed tie variables.
    pub fn likelihood(&mut self, drawn: &Snapshot, observed: &Graph) -> f64 {
        let (missing, labels) = (&self.case.missing, &drawn.state.labels);
        let crossing =
            observed.ties().iter().any(|&[i, j]| labels[i as usize] != labels[j as usize]);
        let mut likelihood = f64::from(self.case.model.between.is_some() || !crossing);
        self.for_each_part(drawn, |graphs, nodes, probabilities| {
            let wanted = observed.induced(nodes).n_ties();
            let agrees = |ties: &[Tie]| {
                let mut seen = ties.iter().filter(|tie| !missing.contains(tie));
                seen.clone().count() == wanted
                    && seen.all(|&[i, j]| observed.has(i as usize, j as usize))
            };
            likelihood *= graphs
                .iter()
                .zip(probabilities)
                .filter(|(graph, _)| agrees(&graph.0))
                .map(|(_, p)| p)
                .sum::<f64>();
        });
        likelihood
    }
}
