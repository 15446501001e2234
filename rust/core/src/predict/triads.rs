//! The triad census, from degrees and the shared partners of tied pairs alone.

use std::sync::LazyLock;

use crate::graph::Adjacency;
use crate::graph::Side::{In, Mutual, Out};

/// How one node stands to another: bit 0 is the tie to it, and bit 1 the tie from it.
type Relation = usize;
const MUTUAL: Relation = 3;

fn reversed(relation: Relation) -> Relation {
    [0, 2, 1, 3][relation]
}

/// The position in Davis and Leinhardt's order (003, 012, 102, 021D, ..., 300) of the triad with
/// these relations of u to v, u to w, and v to w.
fn classify(uv: Relation, uw: Relation, vw: Relation) -> usize {
    let nodes = [[uv, uw], [reversed(uv), vw], [reversed(uw), reversed(vw)]];
    let has = |pair: [Relation; 2]| nodes.iter().any(|&[a, b]| [a, b] == pair || [b, a] == pair);
    let down_up_or_chain = if has([1, 1]) { 0 } else { 2 - usize::from(has([2, 2])) };
    let count = |kinds: &[Relation]| [uv, uw, vw].iter().filter(|r| kinds.contains(r)).count();
    match (count(&[MUTUAL]), count(&[1, 2])) {
        (0, 0) => 0,
        (0, 1) => 1,
        (1, 0) => 2,
        (0, 2) => 3 + down_up_or_chain,
        (1, 1) => 6 + usize::from(has([MUTUAL, 1])),
        (0, _) => 8 + usize::from(!has([1, 1])),
        (2, 0) => 10,
        (1, _) => 11 + down_up_or_chain,
        (2, _) => 14,
        _ => 15,
    }
}

static KINDS: LazyLock<[usize; 64]> =
    LazyLock::new(|| std::array::from_fn(|code| classify(code / 16, code / 4 % 4, code % 4)));

/// From counts on the sides out, in and mutual, those of each relation from 1 to 3.
#[inline(always)]
fn exclusive([out, into, mutual]: [i64; 3]) -> [i64; 3] {
    [out - mutual, into - mutual, mutual]
}

/// `[a][b]` counts the nodes to which `u` has relation `a + 1` and `v` has relation `b + 1`.
#[inline(always)]
fn partners(graph: &impl Adjacency, u: usize, v: usize) -> [[i64; 3]; 3] {
    let mut counts = [[0; 3]; 3];
    if !graph.directed() {
        counts[2][2] = graph.shared((Out, u), (Out, v)) as i64;
        return counts;
    }
    for (a, near) in [Out, In, Mutual].into_iter().enumerate() {
        for (b, far) in [Out, In, Mutual].into_iter().enumerate() {
            // The mutual side lies inside the out side, which is often empty here.
            if (a < 2 || counts[0][b] > 0) && (b < 2 || counts[a][0] > 0) {
                counts[a][b] = graph.shared((near, u), (far, v)) as i64;
            }
        }
    }
    let rows = counts.map(exclusive);
    let columns = [0, 1, 2].map(|b| exclusive(rows.map(|row| row[b])));
    [0, 1, 2].map(|a| columns.map(|column| column[a]))
}

/// The count of each of the 16 kinds of triad; if undirected, of those with 0 to 3 ties.
#[inline(always)]
pub fn triad_census(graph: &impl Adjacency) -> Vec<f64> {
    let (size, kinds) = (graph.size(), &*KINDS);
    let kind = |uv: Relation, uw: Relation, vw: Relation| kinds[16 * uv + 4 * uw + vw];
    let (mut census, mut degrees) = ([0_i64; 16], Vec::with_capacity(size));
    for node in 0..size {
        let neighbours = exclusive(match graph.directed() {
            true => [Out, In, Mutual].map(|side| graph.degree((side, node)) as i64),
            false => [graph.degree((Out, node)) as i64; 3],
        });
        degrees.push(neighbours.iter().sum::<i64>());
        // Every two neighbours, as if untied. Those that are tied are taken back below.
        for (a, &count) in neighbours.iter().enumerate() {
            census[kind(a + 1, a + 1, 0)] += count * (count - 1) / 2;
            (0..a).for_each(|b| census[kind(a + 1, b + 1, 0)] += count * neighbours[b]);
        }
    }
    let mut closed = [[[0_i64; 3]; 3]; 4];
    graph.for_each_tie(
        #[inline(always)]
        |u, v| {
            let relation = if graph.has(v, u) { MUTUAL } else { 1 };
            if relation == MUTUAL && v < u {
                return;
            }
            let mut strangers = size as i64 - degrees[u] - degrees[v];
            let totals = closed[relation].as_flattened_mut().iter_mut();
            for (total, count) in totals.zip(partners(graph, u, v).as_flattened()) {
                *total += count;
                strangers += count;
            }
            census[kind(relation, 0, 0)] += strangers;
        },
    );
    let mut thrice = [0_i64; 16];
    for (uv, table) in closed.iter().enumerate() {
        for (cell, &count) in table.as_flattened().iter().enumerate() {
            let (uw, vw) = (cell / 3 + 1, cell % 3 + 1);
            thrice[kind(uv, uw, vw)] += count;
            census[kind(0, uw, vw)] -= count;
        }
    }
    let mut census: Vec<f64> = census.iter().zip(thrice).map(|(a, b)| (a + b / 3) as f64).collect();
    let n = size as f64;
    census[0] = n * (n - 1.0) * (n - 2.0) / 6.0 - census.iter().sum::<f64>();
    if graph.directed() { census } else { [0, 2, 10, 15].map(|kind| census[kind]).to_vec() }
}
