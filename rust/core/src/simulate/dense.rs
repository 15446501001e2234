//! The heat-bath sweep of a block of at most 64 nodes.

use std::sync::OnceLock;

use multiversion::multiversion;

use super::noise::{BATCH, logistic_batch};
use crate::graph::{Adjacency, BitGraph, Side, WORD};
use crate::random::Rng;
use crate::terms::{Count, Energy, Motif};

/// Every tie variable, in the rounds of a tournament: neighbouring updates share no node, so the
/// processor can overlap them. If directed, the second half is the first half reversed in sense.
pub fn order(size: usize, directed: bool) -> &'static [[u8; 2]] {
    static ORDERS: [OnceLock<Vec<[u8; 2]>>; WORD + 1] = [const { OnceLock::new() }; WORD + 1];
    let both = ORDERS[size].get_or_init(|| {
        let mut pairs: Vec<[u8; 2]> =
            (0..size as u8).flat_map(|j| (0..j).map(move |i| [i, j])).collect();
        pairs.sort_by_key(|&[i, j]| (usize::from(i) + usize::from(j)) % size);
        let reversed: Vec<[u8; 2]> = pairs.iter().map(|&[i, j]| [j, i]).collect();
        [pairs, reversed].concat()
    });
    if directed { both } else { &both[..both.len() / 2] }
}

#[inline(always)]
fn update_all(
    graph: &mut BitGraph<true>,
    dyads: &[[u8; 2]],
    base: &[f64],
    rng: &mut Rng,
    change: impl Fn(&BitGraph<true>, usize, usize) -> f64,
) {
    let (base, mut noise) = (&base[..dyads.len()], [0.0; BATCH]);
    for index in 0..dyads.len() {
        if index % BATCH == 0 {
            noise = logistic_batch(rng);
        }
        let (i, j) = (usize::from(dyads[index][0]), usize::from(dyads[index][1]));
        graph.set(i, j, change(graph, i, j) > f64::from(noise[index % BATCH]) - base[index]);
    }
}

#[inline(always)]
fn motif(
    energy: &Energy,
    motif: Motif,
    graph: &BitGraph<true>,
    directed: bool,
    i: usize,
    j: usize,
) -> f64 {
    energy.motifs[motif as usize] * f64::from(motif.change(graph, directed, i, j) as i32)
}

/// Redraws each of `dyads` in turn given the rest; `base` holds their own log odds. The common
/// models get a loop of their own, in which the terms that they lack compile away.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn sweep(
    graph: &mut BitGraph<true>,
    energy: &Energy,
    dyads: &[[u8; 2]],
    base: &[f64],
    rng: &mut Rng,
) {
    const EDGEWISE: Count = Count::Edgewise((Side::Out, Side::Out));
    const TWO_PATHS: Count = Count::Edgewise((Side::Out, Side::In));
    match (graph.directed(), energy.motifs, &energy.tables[..]) {
        (false, _, []) => update_all(
            graph,
            dyads,
            base,
            rng,
            #[inline(always)]
            |graph, i, j| motif(energy, Motif::Transitive, graph, false, i, j),
        ),
        (true, [_, _, 0.0], []) => update_all(
            graph,
            dyads,
            base,
            rng,
            #[inline(always)]
            |graph, i, j| {
                motif(energy, Motif::Mutual, graph, true, i, j)
                    + motif(energy, Motif::Transitive, graph, true, i, j)
            },
        ),
        (false, [_, 0.0, _], [(EDGEWISE, table)]) => {
            update_all(
                graph,
                dyads,
                base,
                rng,
                #[inline(always)]
                |graph, i, j| EDGEWISE.change(graph, table, i, j),
            );
        }
        (true, [_, 0.0, 0.0], [(TWO_PATHS, table)]) => update_all(
            graph,
            dyads,
            base,
            rng,
            #[inline(always)]
            |graph, i, j| {
                motif(energy, Motif::Mutual, graph, true, i, j)
                    + TWO_PATHS.change(graph, table, i, j)
            },
        ),
        _ => update_all(
            graph,
            dyads,
            base,
            rng,
            #[inline(always)]
            |graph, i, j| energy.change(graph, i, j),
        ),
    }
}
