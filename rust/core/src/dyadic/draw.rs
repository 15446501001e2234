//! An exact draw of independent dyads whose cost follows the ties, not the pairs.
//!
//! Pairs are skipped at a rate that bounds their odds, and those that are hit are thinned. Nodes
//! are sorted by their own effects so that the bound stays close (Miller and Hagberg 2011), and
//! grouped by the levels that `nodematch`, `nodemix` and `mutual` look at.

use super::Dyad;
use crate::numeric::largest;
use crate::random::{Rng, exponential, uniform};
use crate::terms::{Covariate, Energy, Terms, classify};

/// Each node visits each group, so beyond this many the levels go into the bound instead.
const MOST_GROUPS: usize = 128;

fn by_level(term: &Covariate) -> bool {
    matches!(term, Covariate::Match { .. } | Covariate::Mix { .. })
}

/// Draws the dyad-independent part of `energy` on the network's `nodes`, and calls `tie(i, j)`
/// with the positions in `nodes` of each tie; in an undirected network `i < j`.
pub fn for_each_drawn_tie(
    terms: &Terms,
    energy: &Energy,
    nodes: &[u32],
    rng: &mut Rng,
    mut tie: impl FnMut(usize, usize),
) {
    let covariates = terms.covariates(&energy.natural);
    let mutual_covariates = terms.mutual_covariates(&energy.natural);
    let levels = |&node: &u32| -> smallvec::SmallVec<[u64; 2]> {
        let of_ties = covariates.clone().map(|(term, _)| term).filter(|term| by_level(term));
        let of_pairs = mutual_covariates.clone().map(|(term, ..)| term);
        of_ties.chain(of_pairs).map(|term| term.key(node as usize)).collect()
    };
    let (mut group_of, mut firsts) = classify(nodes.iter().map(levels));
    let grouped = firsts.len() <= MOST_GROUPS;
    if !grouped {
        group_of.fill(0);
        firsts.truncate(1);
    }

    // The log odds of a tie either way is at most the effects of its ends plus that of its groups.
    let (mut effects, mut slack) = (vec![[0.0; 2]; nodes.len()], vec![0.0; nodes.len()]);
    for (term, coefficients) in covariates.clone().filter(|(term, _)| !(grouped && by_level(term)))
    {
        if matches!(term, Covariate::Factor { .. } | Covariate::Numeric { .. }) {
            for (total, &node) in effects.iter_mut().zip(nodes) {
                let [tail, head] =
                    term.node_effects(coefficients, node as usize).unwrap_or_default();
                *total = [total[0] + tail, total[1] + head];
            }
        } else {
            term.add_row_bounds(coefficients, nodes, &mut slack);
        }
    }
    let effects: Vec<f64> = effects.into_iter().map(largest).collect();
    let common = energy.tie + largest(slack);
    let group_effect = |tail: u32, head: u32| {
        let mut effect = common;
        for (term, coefficients) in covariates.clone().filter(|(term, _)| grouped && by_level(term))
        {
            let (tail, head) = (nodes[tail as usize] as usize, nodes[head as usize] as usize);
            term.for_each_value(tail, head, |column, value| effect += coefficients[column] * value);
        }
        effect
    };
    // A pair adds at most two to a covariate's columns.
    let most_added = mutual_covariates.clone().map(|(_, coefficients, weight)| {
        2.0 * largest(coefficients.iter().map(|coefficient| weight * coefficient)).max(0.0)
    });
    let most_mutual = energy.mutual() + most_added.sum::<f64>();
    let group_mutual = |a: u32, b: u32| match grouped {
        true => energy.reciprocity(terms, nodes[a as usize], nodes[b as usize]),
        false => most_mutual,
    };
    // At least the odds of a pair having a tie, given bounds on the log odds of each and on `mutual`.
    let hazard = |bound: f64, mutual: f64| match terms.directed {
        true => 2.0 * bound.exp() + (2.0 * bound + mutual).exp(),
        false => bound.exp(),
    };

    let mut order: Vec<usize> = (0..nodes.len()).collect();
    order.sort_by(|&a, &b| group_of[a].cmp(&group_of[b]).then(effects[b].total_cmp(&effects[a])));
    let groups: Vec<&[usize]> = order.chunk_by(|&a, &b| group_of[a] == group_of[b]).collect();
    let mut clock = exponential(rng);
    for (a, rows) in groups.iter().enumerate() {
        for (b, columns) in groups.iter().enumerate().skip(a) {
            let between =
                group_effect(firsts[a], firsts[b]).max(group_effect(firsts[b], firsts[a]));
            let mutual = group_mutual(firsts[a], firsts[b]);
            for (row, &i) in rows.iter().enumerate() {
                let mut rest = if a == b { &columns[row + 1..] } else { columns };
                while let Some(&first) = rest.first() {
                    let rate = hazard(between + effects[i] + effects[first], mutual);
                    let skipped = clock / rate;
                    if skipped >= rest.len() as f64 {
                        clock -= rate * rest.len() as f64;
                        break;
                    }
                    let j = rest[skipped as usize];
                    (rest, clock) = (&rest[skipped as usize + 1..], exponential(rng));
                    let (i, j) = (i.min(j), i.max(j));
                    let [_, forward, backward, both] =
                        Dyad::new(terms, energy, nodes[i], nodes[j]).probabilities();
                    let point = uniform(rng) * -(-rate).exp_m1();
                    if point < forward + both {
                        tie(i, j);
                    }
                    if point >= forward && point < forward + both + backward {
                        tie(j, i);
                    }
                }
            }
        }
    }
}
