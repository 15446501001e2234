//! The search for directions in which the likelihood rises for ever.
//!
//! A direction qualifies if in every dyad the observed state scores highest. That is a linear
//! program with constraints for each pair of classes, too many to write down, so its solver asks
//! here for those that a candidate breaks.

use super::dyads::{largest, possible, scores};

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
