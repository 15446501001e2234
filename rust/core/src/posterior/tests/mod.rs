//! The sampler against enumeration. `exact` is the reference, and shares no code with the moves.

mod exact;
mod invariance;
mod runs;
mod sites;
mod tables;

use std::sync::Arc;

use super::PartitionPrior::{Dirichlet, StickBreaking};
use super::table::Table;
use super::{Concentration, Model, PrecisionPrior, Priors, Problem, VectorPrior};
use crate::graph::Tie;
use crate::terms::Statistic::{self, Edges, Triangle};
use crate::terms::testing::{by_level, count, gwesp, isolates, model, pairs_by_level, same_parity};
use crate::terms::{Count, Ends, Motif, Shape, SizeScaling, Terms};

#[derive(Clone)]
struct Case {
    name: &'static str,
    model: Model,
    missing: Vec<Tie>,
    /// Larger blocks take the exchange path.
    table: Table,
}

impl Case {
    fn new(
        name: &'static str,
        within: Terms,
        between: Vec<Statistic>,
        n_blocks: usize,
        tabulated: usize,
    ) -> Self {
        let (size, p) = (within.n_nodes, within.n_parameters);
        let between = model(size, within.directed, between);
        let priors = Priors {
            mean: normal(p, 0.2),
            precision: Some(PrecisionPrior::Gamma { shape: vec![4.0; p], rate: vec![2.0; p] }),
            between: normal(between.n_parameters, -1.0),
            concentration: Concentration::Gamma { shape: 2.0, rate: 2.0 },
        };
        let table = Table::new(&within, tabulated, 8_000_000, &Default::default());
        let (within, between) = (Arc::new(within), Some(Arc::new(between)));
        let model = Model {
            within,
            between,
            labels: vec![None; size],
            n_blocks,
            partition: StickBreaking,
            priors,
        };
        Self { name, model, missing: Vec::new(), table }
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn problem(&self, ties: &[Tie]) -> Problem {
        let observed = ties.iter().copied().filter(|tie| !self.missing.contains(tie)).collect();
        let problem = Problem::new(self.model.clone(), observed, self.missing.clone()).unwrap();
        problem.table.get_or_init(|| self.table.clone());
        problem
    }
}

fn identity(p: usize, scale: f64) -> Vec<f64> {
    (0..p * p).map(|cell| if cell % (p + 1) == 0 { scale } else { 0.0 }).collect()
}

fn normal(p: usize, mean: f64) -> VectorPrior {
    VectorPrior::normal(&vec![mean; p], &identity(p, 2.0))
}

fn cases() -> Vec<Case> {
    let [mutual, transitive, _] = Motif::ALL.map(Statistic::Motif);
    let triangles = || model(5, false, [Edges, Triangle]);
    let scaled = |mut terms: Terms, scaling| {
        terms.size_scaling = Some(scaling);
        terms
    };
    let mut capped = model(4, true, [Edges, mutual.clone()]);
    capped.max_out_degree = Some(2);
    let curved = count(Count::Degree(Ends::Both), Shape::Curved(0.5));
    let [mutual_by, asymmetric_by] = pairs_by_level(4);
    let tallies = [
        by_level(5, (&[0, 1], 2), false, [isolates()]),
        by_level(5, (&[0, 0, 0, 1, 0], 1), true, [Triangle]),
    ];
    vec![
        Case::new("tabulated", triangles(), vec![Edges], 3, 5),
        Case::new("exchange, with guests", triangles(), vec![Edges], 6, 0),
        Case::new(
            "partly tabulated, Dirichlet, Wishart",
            model(4, true, [Edges, mutual.clone(), transitive]),
            vec![Edges, mutual.clone()],
            3,
            3,
        )
        .with(|case| {
            case.model.partition = Dirichlet;
            case.model.priors.precision = Some(PrecisionPrior::wishart(
                6.0,
                3,
                &[0.4, 0.1, 0.0, 0.1, 0.4, -0.1, 0.0, -0.1, 0.4],
            ));
        }),
        Case::new(
            "covariates, isolates, missing ties",
            model(5, false, [Edges, gwesp(), isolates(), same_parity(5)]),
            vec![Edges, same_parity(5)],
            2,
            0,
        )
        .with(|case| {
            case.missing = vec![[0, 1], [1, 3]];
            case.model.priors.mean = VectorPrior::Fixed(vec![0.2; 4]);
        }),
        Case::new(
            "log scaling",
            scaled(model(5, false, [Edges, Triangle, isolates()]), SizeScaling::Log),
            vec![Edges],
            3,
            0,
        )
        .with(|case| {
            case.model.priors.precision = Some(PrecisionPrior::fixed(3, &identity(3, 1.0)))
        }),
        Case::new(
            "pooled, size offset",
            scaled(model(4, true, [Edges, mutual.clone(), isolates()]), SizeScaling::Offset),
            vec![Edges],
            5,
            0,
        )
        .with(|case| {
            case.model.priors.precision = None;
            case.model.priors.mean =
                VectorPrior::Uniform { low: vec![-1.0; 3], high: vec![1.5; 3] };
        }),
        Case::new(
            "block model, partly observed",
            model(4, true, [Edges, mutual.clone(), same_parity(4)]),
            vec![Edges, mutual],
            2,
            0,
        )
        .with(|case| {
            (case.model.partition, case.missing) = (Dirichlet, vec![[2, 0]]);
            case.model.labels[..2].copy_from_slice(&[Some(0), Some(1)]);
        }),
        Case::new(
            "isolates and triangles by level, log scaling",
            scaled(model(5, false, [Edges].into_iter().chain(tallies)), SizeScaling::Log),
            vec![Edges],
            3,
            0,
        ),
        Case::new(
            "reciprocity by level, a missing tie",
            model(4, true, [Edges, asymmetric_by, by_level(4, (&[0, -1], 1), false, [isolates()])]),
            vec![Edges, mutual_by],
            3,
            0,
        )
        .with(|case| case.missing = vec![[2, 1]]),
        Case::new("no ties between, curved", model(5, false, [Edges, curved]), vec![], 3, 0)
            .with(|case| case.model.between = None),
        Case::new("global, degree cap, missing ties", capped, vec![], 1, 0).with(|case| {
            (case.model.between, case.model.priors.precision) = (None, None);
            (case.model.labels, case.missing) = (vec![Some(0); 4], vec![[0, 2], [0, 3]]);
        }),
    ]
}
