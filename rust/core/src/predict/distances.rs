//! Geodesic distances and components.

use super::measure::Histogram;
use crate::graph::{Adjacency, Side, WORD, n_dyads};

/// How many nodes start a search. Beyond 1,024 nodes they are a sample, evenly spaced.
fn n_sources(size: usize) -> usize {
    match size {
        0..=1024 => size,
        1025..=10_000 => 4 * WORD,
        _ => WORD,
    }
}

/// Pairs by their distance along the ties; the bin of zero holds the pairs that no path joins.
///
/// A bit stands for a source, so 64 searches share each visit to a tie (Then et al. 2014).
#[inline(always)]
pub fn geodesics(graph: &impl Adjacency) -> Histogram {
    let (size, n_sources) = (graph.size(), n_sources(graph.size()));
    let (mut starts, mut heads) = (vec![0], Vec::new());
    for tail in 0..size {
        graph.for_each((Side::Out, tail), |head| heads.push(head as u32));
        starts.push(heads.len());
    }
    let mut reached = vec![0_u64];
    let (mut seen, mut arriving) = (vec![0_u64; size], vec![0_u64; size]);
    let (mut frontier, mut touched) = (Vec::new(), vec![0; size + 1]);
    for first in (0..n_sources).step_by(WORD) {
        seen.fill(0);
        for source in first..n_sources.min(first + WORD) {
            let node = source * size / n_sources;
            seen[node] = 1 << (source - first);
            frontier.push((node, seen[node]));
        }
        for distance in 1.. {
            let mut n_touched = 0;
            for (tail, sources) in frontier.drain(..) {
                for head in heads[starts[tail]..starts[tail + 1]].iter().map(|&head| head as usize)
                {
                    let new = sources & !seen[head];
                    touched[n_touched] = head;
                    n_touched += usize::from((new != 0) & (arriving[head] == 0));
                    arriving[head] |= new;
                }
            }
            if n_touched == 0 {
                break;
            }
            reached.resize(reached.len().max(distance + 1), 0);
            for &node in &touched[..n_touched] {
                let sources = std::mem::take(&mut arriving[node]);
                seen[node] |= sources;
                reached[distance] += u64::from(sources.count_ones());
                frontier.push((node, sources));
            }
        }
    }
    let searched = n_sources * size.saturating_sub(1);
    reached[0] = searched as u64 - reached.iter().sum::<u64>();
    let share = n_dyads(size, graph.directed()) as f64 / searched.max(1) as f64;
    let mut histogram = Histogram::default();
    for (distance, &pairs) in reached.iter().enumerate() {
        histogram.add(distance, pairs as f64 * share);
    }
    histogram
}

/// Components by their number of nodes, whatever the direction of ties.
#[inline(always)]
pub fn component_sizes(graph: &impl Adjacency) -> Histogram {
    let mut histogram = Histogram::default();
    let (mut seen, mut pending) = (vec![false; graph.size()], Vec::new());
    for root in 0..graph.size() {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        pending.push(root);
        let mut size = 0;
        while let Some(node) = pending.pop() {
            size += 1;
            graph.for_each_adjacent(node, |other| {
                if !std::mem::replace(&mut seen[other], true) {
                    pending.push(other);
                }
            });
        }
        histogram.add(size, 1.0);
    }
    histogram
}
