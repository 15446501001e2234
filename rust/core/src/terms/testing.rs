//! Small models and exhaustive sums, for the tests of every module.

use super::{Count, Covariate, Ends, Levels, Motif, Shape, Statistic, Term, Terms};
use crate::graph::Side::{In, Mutual, Out};
use crate::graph::{Adjacency, Graph, Tie};
use crate::numeric::{Vector, dot, log_sum_exp};

pub fn model(
    size: usize,
    directed: bool,
    statistics: impl IntoIterator<Item = Statistic>,
) -> Terms {
    Terms::new(size, directed, statistics.into_iter().map(Term::from)).unwrap()
}

pub fn count(count: Count, shape: Shape) -> Statistic {
    Statistic::Count { count, shape, scale: 1.0 }
}

pub fn gwesp() -> Statistic {
    count(Count::Edgewise((Out, In)), Shape::Geometric(0.5))
}

pub fn isolates() -> Statistic {
    count(Count::Degree(Ends::Both), Shape::Equal(0))
}

pub fn same_parity(size: usize) -> Statistic {
    let codes = (0..size as i32).map(|node| node % 2).collect();
    Statistic::Covariate(Covariate::Match { codes, columns: vec![0, 0], width: 1 })
}

pub fn covariates(size: usize, directed: bool) -> Vec<Statistic> {
    let codes: Vec<i32> = (0..size as i32).map(|node| node % 3 - 1).collect();
    let values: Vec<f64> = (0..size).map(|node| (node as f64).sin()).collect();
    let matrix =
        (0..size * size).map(|cell| ((cell / size * (cell % size)) as f64).cos()).collect();
    let [tail, head] = if directed { [Ends::Tail, Ends::Head] } else { [Ends::Both; 2] };
    let mix = vec![0, 1, if directed { -1 } else { 1 }, -1];
    let terms = [
        Covariate::Mix { codes: codes.clone(), columns: mix, levels: 2, width: 2 },
        Covariate::Factor { codes, ends: tail, width: 2 },
        Covariate::Numeric { values: values.clone(), ends: head },
        Covariate::Difference { values, power: 2.0, shift: 0.3 },
        Covariate::Matrix { values: matrix, size },
    ];
    terms.into_iter().map(Statistic::Covariate).chain([same_parity(size)]).collect()
}

/// `parts` by the levels `codes`, which are repeated over the nodes.
pub fn by_level(
    size: usize,
    (codes, groups): (&[i32], usize),
    within: bool,
    parts: impl IntoIterator<Item = Statistic>,
) -> Statistic {
    let levels = Levels { codes: codes.iter().copied().cycle().take(size).collect(), groups };
    Statistic::ByLevel { levels, within, parts: parts.into_iter().collect() }
}

/// Mutual pairs by two of three levels, and asymmetric pairs of the same parity.
pub fn pairs_by_level(size: usize) -> [Statistic; 2] {
    let codes =
        |period: i32, least: i32| (0..size as i32).map(|node| least + node % period).collect();
    [
        Statistic::MutualBy(Covariate::Factor { codes: codes(3, -1), ends: Ends::Both, width: 2 }),
        Statistic::AsymmetricBy(Covariate::Match {
            codes: codes(2, 0),
            columns: vec![0, 0],
            width: 1,
        }),
    ]
}

fn every_tally(size: usize) -> Vec<Statistic> {
    let degrees = || {
        let shapes = [Shape::Equal(0), Shape::Choose(2), Shape::Geometric(0.7)];
        let ends = [Ends::Both, Ends::Tail, Ends::Head].into_iter();
        ends.flat_map(move |ends| shapes.map(|shape| count(Count::Degree(ends), shape)))
    };
    let triads = || {
        let cyclical = count(Count::Edgewise((In, Out)), Shape::Equal(0));
        [Statistic::Triangle, gwesp(), cyclical].into_iter()
    };
    let levels = [1, 2].map(|groups| (&[0, 1, 0, 0, -1, 1, 1][..], groups));
    let both = |levels| {
        [
            by_level(size, levels, false, degrees()),
            by_level(size, levels, true, degrees().chain(triads())),
        ]
    };
    levels.into_iter().flat_map(both).collect()
}

/// Every kind of term.
pub fn everything(size: usize, directed: bool) -> Terms {
    let mut statistics = vec![Statistic::Edges, Statistic::Triangle];
    if directed {
        statistics
            .extend(Motif::ALL.map(Statistic::Motif).into_iter().chain([Statistic::Asymmetric]));
        statistics.extend(pairs_by_level(size));
    }
    let (codes, levels) = (0..size as i32).map(|node| (node % 3 - 1, node % 5 / 2 - 1)).unzip();
    statistics.push(Statistic::Covariate(Covariate::MatchedFactor { codes, levels, width: 2 }));
    statistics.extend(every_tally(size));
    let sides = [(Out, In), (In, Out), (Out, Out), (In, In), (Mutual, Mutual)];
    let degrees = [Ends::Both, Ends::Tail, Ends::Head].map(Count::Degree);
    for kind in
        sides.map(Count::Edgewise).into_iter().chain(sides.map(Count::Dyadwise)).chain(degrees)
    {
        let shapes = [
            Shape::Equal(0),
            Shape::AtLeast(1),
            Shape::Choose(2),
            Shape::Geometric(0.7),
            Shape::Curved(0.3),
        ];
        statistics.extend(shapes.map(|shape| count(kind, shape)));
    }
    model(size, directed, statistics.into_iter().chain(covariates(size, directed)))
}

pub fn dyads(size: usize, directed: bool) -> Vec<Tie> {
    let pairs = (0..size as u32).flat_map(|i| (0..size as u32).map(move |j| [i, j]));
    pairs.filter(|&[i, j]| i < j || (directed && i != j)).collect()
}

pub fn all_graphs(size: usize, directed: bool) -> impl Iterator<Item = Graph> {
    let dyads = dyads(size, directed);
    (0..1_u32 << dyads.len()).map(move |code| {
        let ties: Vec<Tie> =
            (0..dyads.len()).filter(|bit| code >> bit & 1 == 1).map(|bit| dyads[bit]).collect();
        Graph::from_ties(size, directed, &ties)
    })
}

pub fn is_allowed(terms: &Terms, graph: &Graph) -> bool {
    terms
        .max_out_degree
        .is_none_or(|most| (0..graph.size()).all(|node| graph.degree((Out, node)) <= most))
}

/// The sufficient vector of every graph on `nodes` that the degree cap allows.
pub fn all_sufficient(terms: &Terms, nodes: &[u32]) -> Vec<Vector> {
    let allowed = all_graphs(nodes.len(), terms.directed).filter(|graph| is_allowed(terms, graph));
    allowed.map(|graph| terms.sufficient(&graph, nodes)).collect()
}

pub fn log_normalizer(all: &[Vector], natural: &[f64]) -> f64 {
    log_sum_exp(all.iter().map(|sufficient| dot(natural, sufficient)))
}

/// Asserts that a chain's mean is within 4.5 standard errors of `exact`.
#[track_caller]
pub fn assert_mean(name: &str, series: &[f64], exact: f64) {
    let n = series.len() as f64;
    let mean = series.iter().sum::<f64>() / n;
    let variance = series.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / n;
    let error = (variance * crate::simulate::autocorrelation_time(series) / n).sqrt();
    assert!(
        (mean - exact).abs() <= 4.5 * error + 1e-9,
        "{name}: {mean} ± {error}, exactly {exact}"
    );
}
