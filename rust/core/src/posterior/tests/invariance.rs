//! Each move alone. Parameters drawn from the prior are an exact draw from the posterior of the
//! network drawn given them, so a correct move leaves the mean of any function of both unchanged.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::exact::Exact;
use super::{Case, cases};
use crate::graph::Adjacency;
use crate::posterior::chain::Chain;
use crate::posterior::gaussian::{Gaussian, Matrix};
use crate::posterior::worker::Context;
use crate::posterior::{PartitionPrior, Problem};
use crate::random::stream;

const REPEATS: usize = 6;

fn features(problem: &Problem, chain: &Chain) -> Vec<f64> {
    let (state, home) = (&chain.state, chain.state.labels[2] as usize);
    let last = state.mu.len() - 1;
    let sum = |value: &dyn Fn(&crate::posterior::block::BlockState) -> f64| {
        chain.blocks.iter().map(value).sum::<f64>()
    };
    let deviation = chain.blocks[home].theta()[last] - state.mu[last];
    let mut features = vec![
        sum(&|block| f64::from(block.size() > 0)),
        sum(&|block| block.size().pow(2) as f64),
        sum(&|block| block.data.graph.n_ties() as f64),
        sum(&|block| block.data.sufficient[1]),
        sum(&|block| block.data.log_weight(block.law(problem)).tanh()),
        home as f64,
        chain.blocks[chain.blocks.len() - 1].size() as f64,
        state.concentration.ln(),
        state.concentration * home as f64,
        state.pi[home],
        deviation * deviation * state.precision[(last, last)],
        state.precision[(last, last)].ln(),
        state.precision[(0, last)],
        chain.network.n_ties() as f64,
    ];
    for vector in [&state.mu, &state.between, chain.blocks[home].theta()] {
        features.extend(
            vector
                .iter()
                .flat_map(|&value| [value, value * value, value * chain.network.n_ties() as f64]),
        );
    }
    features
}

/// The largest z-score of a change in a feature's mean, over the cases to which the move applies.
fn worst_drift(applies: fn(&Case) -> bool, update: fn(&mut Chain, Context<'_>)) -> (f64, String) {
    const SAMPLES: usize = 5000;
    let drift = |case: &Case| {
        let (mut exact, rng, stop) = (Exact::new(case), &mut stream(7, 0), &AtomicBool::new(false));
        let mut sums = vec![[0.0; 2]; 64];
        for _ in 0..SAMPLES {
            let mut drawn = exact.prior(rng);
            let problem = &case.problem(&exact.network(&mut drawn, rng));
            let mut chain = Chain::new(problem, drawn);
            let before = features(problem, &chain);
            (0..REPEATS).for_each(|_| {
                update(&mut chain, Context { problem, stop, warming: false, parallel: false })
            });
            for ((sum, before), after) in sums.iter_mut().zip(before).zip(features(problem, &chain))
            {
                *sum = [sum[0] + (after - before), sum[1] + (after - before).powi(2)];
            }
        }
        let moved = sums.iter().enumerate().filter(|(_, sum)| sum[1] > 1e-9);
        let scores = moved.map(|(feature, sum)| {
            (sum[0].abs() / sum[1].sqrt(), format!("{}, feature {feature}", case.name))
        });
        scores
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_else(|| panic!("{}: nothing moved", case.name))
    };
    cases()
        .par_iter()
        .filter(|case| applies(case))
        .map(drift)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
}

#[track_caller]
fn check(applies: fn(&Case) -> bool, update: fn(&mut Chain, Context<'_>)) {
    let (score, place) = worst_drift(applies, update);
    assert!(score < 4.2, "{place}: z = {score}");
}

fn has_free_nodes(case: &Case) -> bool {
    case.model.labels.contains(&None)
}

fn has_sticks(case: &Case) -> bool {
    has_free_nodes(case) && case.model.partition == PartitionPrior::StickBreaking
}

fn is_hierarchical(case: &Case) -> bool {
    case.model.priors.precision.is_some()
}

fn has_only_triples(case: &Case) -> bool {
    let terms = &case.model.within;
    terms.counts_only_motifs() && !terms.is_dyad_independent() && terms.size_scaling.is_none()
}

/// A reference from which the sparser blocks are outlying.
fn set_distant_reference(chain: &mut Chain) {
    let p = chain.state.mu.len();
    let reference = Gaussian::new(&vec![8.0; p], Matrix::identity(p, p) / 4.0);
    chain.state.tuning.reference = Some(reference);
}

/// Redraws the block probabilities, which the collapsed moves leave stale.
fn redraw_pi(chain: &mut Chain, context: Context<'_>) {
    let sizes = chain.sizes();
    chain.state.pi = context.problem.model.partition.draw(
        chain.state.concentration,
        &sizes,
        &mut chain.state.rng,
    );
}

/// A test for each move, or sequence of moves, on the cases to which it applies.
macro_rules! invariance {
    ($($name:ident if $applies:expr => |$chain:ident, $context:ident| $($update:expr),+;)*) => {$(
        #[test]
        fn $name() {
            check($applies, |$chain, $context| { $($update;)+ });
        }
    )*};
}

fn precision<'a>(context: Context<'a>) -> &'a crate::posterior::PrecisionPrior {
    context.problem.model.priors.precision.as_ref().unwrap()
}

invariance! {
    memberships if has_free_nodes => |chain, context| chain.update_memberships(context);
    surrogate_sweeps if has_only_triples => |chain, context| chain.sweep_with_surrogate(context, &[0, 2]);
    transfers if has_free_nodes => |chain, context| chain.transfer(context), chain.transfer(context), redraw_pi(chain, context);
    splits_and_merges if |case| !case.model.labels.contains(&Some(0)) && case.model.between.is_some()
        => |chain, context| chain.split_or_merge(context), chain.split_or_merge(context), redraw_pi(chain, context);
    label_swaps if has_sticks => |chain, context| chain.swap_labels(), redraw_pi(chain, context);
    distant_label_swaps if has_sticks => |chain, _context| chain.swap_distant_labels();
    last_label_swaps if has_sticks => |chain, context| chain.swap_last_label(), redraw_pi(chain, context);
    new_orders if has_sticks => |chain, context| chain.redraw_order(context), redraw_pi(chain, context);
    concentration if has_free_nodes => |chain, context| chain.update_concentration(context), redraw_pi(chain, context);
    block_coefficients if is_hierarchical => |chain, context| chain.update_coefficients(context);
    learned_shifts if |_| true => |chain, context| chain.shift_by_learning(context), chain.draw_uninformed(context);
    informed_shifts if is_hierarchical => |chain, context| chain.shift_by_information(context), chain.draw_uninformed(context);
    carries if is_hierarchical => |chain, context| chain.carry(context), chain.draw_uninformed(context);
    carries_past_outliers if has_only_triples => |chain, context| set_distant_reference(chain), chain.carry(context), chain.draw_uninformed(context);
    means if is_hierarchical => |chain, context| chain.draw_mean(&context.problem.model.priors.mean), chain.draw_uninformed(context);
    precisions if is_hierarchical => |chain, context| chain.draw_precision(precision(context)), chain.draw_uninformed(context);
    between_coefficients if |case| case.model.between.is_some() => |chain, context| chain.update_between(context);
    missing_ties if |case| !case.missing.is_empty() => |chain, context| chain.impute(context);
}

#[test]
fn a_broken_move_is_caught() {
    // The membership move is given block probabilities that ignore the current block sizes.
    let (score, _) = worst_drift(
        |case| case.name == "tabulated",
        |chain, context| {
            let kept = std::mem::replace(&mut chain.state.pi, vec![1.0 / 3.0; 3]);
            chain.update_memberships(context);
            chain.state.pi = kept;
        },
    );
    assert!(score > 6.0, "z = {score}");
}
