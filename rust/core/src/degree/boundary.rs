//! The search for directions in which the likelihood rises for ever.
//!
//! A direction qualifies if in every dyad the observed state scores highest. That is a linear
//! program with constraints for each pair of classes, too many to write down, so its solver asks
//! here for those that a candidate breaks.

use super::dyads::{largest, possible, scores};
use crate::graph::Tie;

/// Scores that differ by less are equal. Candidates lie in the unit cube.
const TOLERANCE: f64 = 1e-6;

/// The states seen between classes: a bit for each. A pair that is not listed has only null dyads.
pub struct Seen<'a> {
    /// Sorted, with each pair in both orders.
    pub pairs: &'a [[u32; 2]],
    pub states: &'a [u8],
}

pub struct Inspection {
    /// For each class that has one, its worst broken constraint: the two classes, the observed
    /// state and the state that scores higher.
    pub broken: Vec<[u32; 4]>,
    /// The least margin by which the candidate rules out a state that the levels leave possible.
    pub least_gap: f64,
    /// The sum of those margins is the inner product of any valid direction with this.
    pub objective: Vec<f64>,
}

pub fn inspect(seen: &Seen, levels: &[f64], candidate: &[f64]) -> Inspection {
    let count = levels.len() / 2;
    let (mut broken, mut least_gap, mut objective) =
        (vec![], f64::INFINITY, vec![0.0; levels.len()]);
    let mut listed = seen.pairs.iter().zip(seen.states).peekable();
    for a in 0..count {
        let mut worst = (TOLERANCE, None);
        let mut sums = [0; 3];
        for b in 0..count {
            let here = listed.next_if(|(pair, _)| **pair == [a as u32, b as u32]);
            let states = here.map_or(1, |(_, &states)| states);
            if states == 0 {
                continue;
            }
            let score = scores(candidate, a, b);
            let (top, observed) = (largest(score), states.trailing_zeros() as usize & 3);
            for (state, possible) in possible(scores(levels, a, b)).into_iter().enumerate() {
                let gap = top - score[state];
                if states >> state & 1 == 1 && gap > worst.0 {
                    let best = score.iter().position(|&value| value == top).unwrap_or(0);
                    worst = (gap, Some([a, b, state, best].map(|index| index as u32)));
                }
                if possible {
                    if gap > TOLERANCE && gap < least_gap {
                        least_gap = gap;
                    }
                    let statistics = |s: usize| [s & 1, s >> 1, (s == 3) as usize];
                    let (from, to) = (statistics(observed), statistics(state));
                    let [out, back, mutual] =
                        std::array::from_fn(|k| from[k] as i64 - to[k] as i64);
                    sums = [sums[0] + out, sums[1] + back, sums[2] + mutual];
                    objective[count + b] += out as f64;
                    objective[b] += back as f64;
                }
            }
        }
        for (index, sum) in [a, count + a, 2 * count].into_iter().zip(sums) {
            objective[index] += sum as f64;
        }
        broken.extend(worst.1);
    }
    Inspection { broken, least_gap, objective }
}

/// Whether swaps of two arcs, which keep all degrees, were found that raise and that lower the
/// number of mutual dyads. If so, it is not an extreme given the degrees. `arcs` are sorted.
pub fn mutual_count_can_vary(arcs: &[Tie]) -> bool {
    const TRIES: usize = 1_000_000;
    let has = |arc: Tie| arcs.binary_search(&arc).is_ok();
    let change = |([a, b], [c, d]): (Tie, Tie)| {
        if a == d || c == b || has([a, d]) || has([c, b]) {
            return 0;
        }
        let count = |reverses: [Tie; 2]| reverses.into_iter().filter(|&arc| has(arc)).count();
        count([[d, a], [b, c]]) as i32 - count([[b, a], [d, c]]) as i32
    };
    fn leaving(arcs: &[Tie], node: u32) -> &[Tie] {
        let from = arcs.partition_point(|arc| arc[0] < node);
        &arcs[from..arcs.partition_point(|arc| arc[0] <= node)]
    }
    let mut reversed: Vec<Tie> = arcs.iter().map(|&[a, b]| [b, a]).collect();
    reversed.sort_unstable();
    let mutual = arcs.iter().filter(|&&[a, b]| has([b, a]));
    let spread = arcs.iter().step_by(1 + arcs.len() / 1000);
    let breaking = mutual.flat_map(|&first| spread.clone().map(move |&second| (first, second)));
    // To return the arc from i to j, swap an arc that leaves j with one that enters i.
    let returning = arcs.iter().filter(|&&[i, j]| !has([j, i])).flat_map(|&[i, j]| {
        let entering = leaving(&reversed, i);
        let each = move |&first| entering.iter().map(move |&[head, tail]| (first, [tail, head]));
        leaving(arcs, j).iter().flat_map(each)
    });
    breaking.take(TRIES).any(|swap| change(swap) < 0)
        && returning.take(TRIES).any(|swap| change(swap) > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutual_count_varies_only_between_its_extremes() {
        let cycle = [[0, 1], [1, 2], [2, 3], [3, 0]];
        let pairs = [[0, 1], [1, 0], [2, 3], [3, 2]];
        let both = [cycle, pairs.map(|arc| arc.map(|node| node + 4))].concat();
        assert!(!mutual_count_can_vary(&cycle));
        assert!(!mutual_count_can_vary(&pairs));
        assert!(mutual_count_can_vary(&both));
    }
}
