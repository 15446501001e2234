//! The sweep of a block of at most 64 nodes.

use std::sync::OnceLock;

use multiversion::multiversion;

use super::Block;
use super::noise::{CHUNK, flip_thresholds};
use crate::graph::{Adjacency, BitGraph, Scratch, Side, WORD};
use crate::random::Rng;
use crate::terms::{Count, Motif};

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

/// `value` of the network nodes of each of `dyads`. With few classes of node it is found once for
/// each pair of classes.
pub fn by_dyad<T: Copy>(
    Block { terms, nodes, .. }: Block<'_>,
    dyads: &[[u8; 2]],
    value: impl Fn(u32, u32) -> T,
) -> Vec<T> {
    let ends = dyads.iter().map(|dyad| dyad.map(|end| nodes[usize::from(end)]));
    let classes = terms.representatives().len();
    if 2 * classes * classes > dyads.len() {
        return ends.map(|[tail, head]| value(tail, head)).collect();
    }
    let table = terms.by_classes(value);
    ends.map(|[tail, head]| table[terms.class(tail) * classes + terms.class(head)]).collect()
}

type Small<'a> = BitGraph<true, Scratch<'a>>;

#[inline(always)]
fn update_all(
    graph: &mut BitGraph<true>,
    directed: bool,
    (dyads, base): (&[[u8; 2]], &[f64]),
    rng: &mut Rng,
    change: impl Fn(&Small<'_>, usize, usize) -> f64,
) {
    let mut thresholds = [0.0; CHUNK];
    graph.edit(
        directed,
        #[inline(always)]
        |graph| {
            for (dyads, base) in dyads.chunks(CHUNK).zip(base.chunks(CHUNK)) {
                let (base, thresholds) =
                    (&base[..dyads.len()], flip_thresholds(&mut thresholds, dyads.len(), rng));
                for index in 0..dyads.len() {
                    let (i, j) = (usize::from(dyads[index][0]), usize::from(dyads[index][1]));
                    // A present tie stays unless its loss would gain more than the threshold.
                    let threshold = f32::from_bits(
                        thresholds[index].to_bits() ^ (u32::from(graph.has(i, j)) << 31),
                    );
                    graph.set(i, j, change(graph, i, j) > f64::from(threshold) - base[index]);
                }
            }
        },
    );
}

/// `table` at a length that the compiler knows, so that it drops most bounds checks.
#[inline(always)]
fn padded(table: &[f64]) -> [f64; WORD + 2] {
    let mut padded = [0.0; WORD + 2];
    padded[..table.len()].copy_from_slice(table);
    padded
}

/// Offers each of `dyads` a flip in turn; `base` holds their own log odds. The common models get
/// a loop of their own, in which the terms that they lack compile away.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn sweep(
    graph: &mut BitGraph<true>,
    block: Block<'_>,
    dyads: &[[u8; 2]],
    base: &[f64],
    rng: &mut Rng,
) {
    const EDGEWISE: Count = Count::Edgewise((Side::Out, Side::Out));
    const TWO_PATHS: Count = Count::Edgewise((Side::Out, Side::In));
    // A closure that is not inlined would be compiled without the processor's popcount.
    macro_rules! update_all {
        ($directed:expr, $change:expr) => {
            update_all(
                graph,
                $directed,
                (dyads, base),
                rng,
                #[inline(always)]
                $change,
            )
        };
    }
    let Block { terms, energy, nodes } = block;
    let ([mutual, transitive, _], directed) = (energy.motifs, graph.directed());
    match (directed, energy.motifs, &energy.tables[..]) {
        _ if energy.looks_at_levels() => {
            update_all!(directed, |graph, i, j| energy.full_change(terms, graph, nodes, i, j))
        }
        (false, _, []) => update_all!(false, |graph, i, j| transitive
            * Motif::Transitive.change(graph, i, j) as f64),
        (true, [_, _, 0.0], []) => update_all!(true, |graph, i, j| {
            mutual * Motif::Mutual.change(graph, i, j) as f64
                + transitive * Motif::Transitive.change(graph, i, j) as f64
        }),
        (false, [_, 0.0, _], [(EDGEWISE, table)]) => {
            let table = padded(table);
            update_all!(false, |graph, i, j| EDGEWISE.change(graph, &table, i, j));
        }
        (true, [_, 0.0, 0.0], [(TWO_PATHS, table)]) => {
            let table = padded(table);
            update_all!(true, |graph, i, j| mutual * Motif::Mutual.change(graph, i, j) as f64
                + TWO_PATHS.change(graph, &table, i, j));
        }
        _ => update_all!(directed, |graph, i, j| energy.change(graph, i, j)),
    }
}
