//! Sites against the posterior of one block, by quadrature over enumerated graphs.

use super::cases;
use crate::graph::Graph;
use crate::numeric::{Vector, dot, log_sum_exp};
use crate::posterior::gaussian::{Gaussian, Matrix, Quadratic};
use crate::posterior::sites::Sites;
use crate::terms::testing::all_graphs;

#[test]
fn a_site_times_its_reference_has_the_moments_of_the_posterior() {
    let problem = cases()[0].problem(&[]);
    let statistics = |graph: Graph| problem.within().sufficient(&graph, &problem.nodes);
    let all: Vec<Vector> = all_graphs(5, false).map(statistics).collect();
    let (centre, precision) = ([-0.5, 0.5], Matrix::identity(2, 2));
    let reference = Gaussian::new(&centre, precision.clone());
    let grid = (0..41 * 41).map(|cell| [cell / 41, cell % 41].map(|at| f64::from(at - 20) / 4.0));
    let log_normalizer = |theta: &[f64]| log_sum_exp(all.iter().map(|graph| dot(theta, graph)));
    let grid: Vec<_> =
        grid.map(|theta| (theta, reference.log_kernel(&theta) - log_normalizer(&theta))).collect();
    let sites = Sites::new(reference);
    for observed in [&all[3], &all[0b11_0110_0111], &all[1023]] {
        let sum = |value: &dyn Fn(&[f64; 2]) -> f64| -> f64 {
            let weighted = |(theta, rest): &([f64; 2], f64)| {
                (dot(theta, observed) + rest).exp() * value(theta)
            };
            grid.iter().map(weighted).sum()
        };
        let site = sites.of(&problem, 5, observed).unwrap();
        let matched = Quadratic::centred(&centre, precision.clone()).plus(&site).normalized();
        for term in 0..2 {
            let mean = sum(&|theta| theta[term]) / sum(&|_| 1.0);
            let spread = (sum(&|theta| (theta[term] - mean).powi(2)) / sum(&|_| 1.0)).sqrt();
            assert!((matched.mean[term] - mean).abs() < 0.2 * spread, "{observed:?}");
            assert!((matched.covariance()[(term, term)].sqrt() / spread - 1.0).abs() < 0.15);
        }
    }
    assert!(sites.of(&problem, 6, &all[3]).is_none());
}
