//! All moves together, from their own start and with their own tuning.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::exact::Exact;
use super::{Case, cases};
use crate::chains::{Request, Run};
use crate::graph::Graph;
use crate::posterior::chain::Chain;
use crate::posterior::{Draws, Problem};
use crate::random::stream;
use crate::simulate::autocorrelation_time;

fn problem(case: &Case) -> Arc<Problem> {
    let ties = match case.model.within.directed {
        true => vec![[0, 1], [1, 0], [1, 2], [3, 2], [2, 0]],
        false => vec![[0, 1], [0, 2], [1, 2], [3, 4]],
    };
    Arc::new(case.problem(&ties))
}

fn advance(run: &Run<Problem>, draws: usize) -> Vec<Draws> {
    let (never, draws) = (&AtomicBool::new(false), vec![draws; run.clocks().len()]);
    run.advance(&Request {
        draws: &draws,
        spacing: 1,
        max_work: f64::INFINITY,
        pause: never,
        stop: never,
    })
    .unwrap();
    run.take()
}

/// Each label-free quantity of `count` draws, as a series.
fn quantities(draws: &Draws, count: usize) -> Vec<Vec<f64>> {
    let whole = |values: &[i64]| values.iter().map(|&value| value as f64).collect();
    let fields = [
        &draws.concentration,
        &draws.mu,
        &draws.sigma,
        &draws.between,
        &whole(&draws.n_blocks),
        &whole(&draws.within_pairs),
    ];
    let columns = |field: &Vec<f64>| {
        let width = field.len() / count;
        (0..width)
            .map(|column| field.iter().skip(column).step_by(width).copied().collect())
            .collect::<Vec<Vec<f64>>>()
    };
    fields.into_iter().flat_map(columns).collect()
}

#[test]
fn chains_match_the_posterior_by_importance_sampling_from_the_prior() {
    const DRAWS: usize = 20_000;
    const PRIOR_DRAWS: usize = 300_000;
    cases().par_iter().for_each(|case| {
        let problem = problem(case);
        let observed =
            Graph::from_ties(problem.nodes.len(), problem.within().directed, &problem.ties);
        let (mut exact, rng) = (Exact::new(case), &mut stream(8, 0));
        let (mut prior, mut weights) = (Draws::default(), Vec::new());
        for _ in 0..PRIOR_DRAWS {
            let drawn = exact.prior(rng);
            weights.push(exact.likelihood(&drawn, &observed));
            prior.push(&problem, &Chain::new(&problem, drawn));
        }
        let total: f64 = weights.iter().sum();
        let chain = advance(&Run::new(problem.clone(), 9, &[0], 500), DRAWS).remove(0);
        for (index, (prior, chain)) in
            quantities(&prior, PRIOR_DRAWS).iter().zip(quantities(&chain, DRAWS)).enumerate()
        {
            for power in [1, 2] {
                let weighted = || {
                    prior
                        .iter()
                        .map(|value| value.powi(power))
                        .zip(weights.iter().map(|weight| weight / total))
                };
                let truth: f64 = weighted().map(|(value, weight)| value * weight).sum();
                let truth_variance: f64 =
                    weighted().map(|(value, weight)| ((value - truth) * weight).powi(2)).sum();
                let series: Vec<f64> = chain.iter().map(|value| value.powi(power)).collect();
                let mean = series.iter().sum::<f64>() / DRAWS as f64;
                let squares: f64 =
                    series.iter().map(|value| ((value - mean) / DRAWS as f64).powi(2)).sum();
                let error = (truth_variance + squares * autocorrelation_time(&series)).sqrt();
                assert!(
                    (mean - truth).abs() <= 4.2 * error + 1e-9,
                    "{}, quantity {index}^{power}: {mean} ± {error}, truly {truth}",
                    case.name
                );
            }
        }
    });
}

#[test]
fn draws_depend_on_neither_threads_nor_restarts() {
    for case in cases() {
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let new_run = || Run::new(problem(&case), 10, &[0, 1], 50);
        let whole = pool(1).install(|| advance(&new_run(), 100));
        let first = new_run();
        let mut pieces = pool(3).install(|| advance(&first, 40));
        let mut second = new_run();
        second.restore(&first.states()).unwrap();
        pieces.iter_mut().zip(advance(&second, 60)).for_each(|(piece, rest)| piece.append(rest));
        assert!(whole == pieces, "{}", case.name);
        assert!(whole[0] != whole[1], "{}", case.name);
    }
}
