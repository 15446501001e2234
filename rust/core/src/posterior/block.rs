//! One block of a chain: its observed subgraph, its coefficients, and what follows from them.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use super::gaussian::{Matrix, Quadratic};
use super::problem::Problem;
use super::quadratic::Regression;
use super::sites::Sites;
use crate::dyadic::Composition;
use crate::graph::Graph;
use crate::numeric::{Vector, dot};
use crate::terms::Energy;

/// The pseudo-likelihood overstates what dependent ties say, so it is raised to this power.
const PSEUDO_WEIGHT: f64 = 0.6;
/// The precision of the ridge that keeps the pseudo-likelihood's mode finite.
const RIDGE: f64 = 0.1;

/// The data on a set of nodes.
pub struct Subgraph {
    /// Sorted.
    pub members: Vec<u32>,
    pub graph: Graph,
    pub sufficient: Vector,
    /// What these nodes' pairs would be to the between terms.
    pub between_sufficient: Vector,
    pub between_composition: Composition,
    composition: OnceLock<Composition>,
    sites: Option<Arc<Sites>>,
    quadratic: OnceLock<Arc<Quadratic>>,
}

impl Subgraph {
    pub fn new(
        problem: &Problem,
        members: Vec<u32>,
        graph: Graph,
        sites: Option<Arc<Sites>>,
    ) -> Self {
        let between = problem.model.between.as_deref();
        Self {
            sufficient: problem.within().sufficient(&graph, &members),
            between_sufficient: between
                .map(|terms| terms.sufficient(&graph, &members))
                .unwrap_or_default(),
            between_composition: between
                .map(|terms| Composition::new(terms, &members))
                .unwrap_or_default(),
            composition: OnceLock::new(),
            quadratic: OnceLock::new(),
            sites,
            members,
            graph,
        }
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    fn composition(&self, problem: &Problem) -> &Composition {
        self.composition.get_or_init(|| Composition::new(problem.within(), &self.members))
    }

    /// Roughly the log likelihood of this block's coefficients.
    pub fn quadratic(&self, problem: &Problem) -> &Quadratic {
        self.quadratic.get_or_init(|| {
            let site = |sites: &Arc<Sites>| sites.of(problem, self.size(), &self.sufficient);
            if let Some(site) = self.sites.as_ref().and_then(site) {
                return site;
            }
            let (terms, mut regression) = (problem.within(), Regression::default());
            regression.add(terms, &self.graph, &self.members, |_, _| true);
            let ridge = Matrix::identity(terms.n_parameters, terms.n_parameters) * RIDGE;
            let mut quadratic =
                regression.at_mode(&Quadratic::centred(&terms.constant_theta(0.0), ridge));
            if !terms.is_dyad_independent() {
                quadratic.precision *= PSEUDO_WEIGHT;
                quadratic.linear.iter_mut().for_each(|value| *value *= PSEUDO_WEIGHT);
            }
            Arc::new(quadratic)
        })
    }

    /// The law of these nodes under `theta`.
    pub fn law(&self, problem: &Problem, theta: &[f64]) -> Law {
        let (terms, mut law) = (problem.within(), Law::common(problem, theta, self.size()));
        if let [node] = self.members[..] {
            law.log_normalizer = Some(law.energy.isolate(node, 0, terms.directed));
        } else if law.log_normalizer.is_none() && self.summed_classes(problem).is_some() {
            law.log_normalizer = Some(self.composition(problem).log_normalizer(terms, &law.energy));
        }
        law
    }

    /// The number of classes of nodes, if the normalizer is found by summing over their pairs.
    /// With a continuous covariate on a large fixed block, an exact auxiliary draw is far cheaper.
    fn summed_classes(&self, problem: &Problem) -> Option<usize> {
        let classes = problem
            .within()
            .is_dyad_independent()
            .then(|| self.composition(problem).n_classes())?;
        let ties = self.sufficient[problem.within().tie_column()] as usize;
        (!problem.free.is_empty() || classes * classes <= 100 * (self.size() + ties))
            .then_some(classes)
    }

    /// The work of `law`.
    pub fn law_work(&self, problem: &Problem) -> f64 {
        problem.table().work(self.size())
            + 20.0 * self.summed_classes(problem).unwrap_or(0).pow(2) as f64
    }

    /// The log of the unnormalized density of the data.
    pub fn log_weight(&self, law: &Law) -> f64 {
        dot(&law.energy.natural, &self.sufficient)
    }

    pub fn log_likelihood(&self, law: &Law) -> Option<f64> {
        Some(self.log_weight(law) - law.log_normalizer?)
    }
}

/// A block's model at one size and one vector of coefficients.
#[derive(Clone)]
pub struct Law {
    pub energy: Energy,
    pub log_normalizer: Option<f64>,
}

impl Law {
    /// With the normalizer only if it does not depend on who the members are.
    fn common(problem: &Problem, theta: &[f64], size: usize) -> Self {
        let energy = problem.within().energy(theta, size);
        Self { log_normalizer: problem.common_log_normalizer(size, &energy), energy }
    }
}

pub struct BlockState {
    pub data: Arc<Subgraph>,
    theta: Vector,
    /// With a node fewer, as it is, and with a node more.
    laws: Box<[OnceCell<Law>; 3]>,
    /// Kept here too, since passes over all blocks would otherwise miss the cache at each.
    size: usize,
}

impl BlockState {
    pub fn new(data: Arc<Subgraph>, theta: Vector) -> Self {
        Self { size: data.size(), data, theta, laws: Box::default() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A block without a pair of nodes says nothing about its coefficients.
    pub fn is_informative(&self) -> bool {
        self.size() >= 2
    }

    pub fn theta(&self) -> &Vector {
        &self.theta
    }

    /// Sets the coefficients, with their law if the caller has it.
    pub fn set_theta(&mut self, theta: Vector, law: Option<Law>) {
        self.theta = theta;
        *self.laws =
            [OnceCell::new(), law.map_or_else(OnceCell::new, OnceCell::from), OnceCell::new()];
    }

    pub fn set_data(&mut self, data: Arc<Subgraph>) {
        (self.size, *self.laws) = (data.size(), Default::default());
        self.data = data;
    }

    pub fn law(&self, problem: &Problem) -> &Law {
        self.law_at(problem, self.size())
    }

    /// The law at a `size` within one of the block's own.
    pub fn law_at(&self, problem: &Problem, size: usize) -> &Law {
        self.laws[size + 1 - self.size()].get_or_init(|| match size == self.size() {
            true => self.data.law(problem, &self.theta),
            false => Law::common(problem, &self.theta, size),
        })
    }
}
