//! The normalizer and its first two derivatives, without a matrix over the classes.

use multiversion::multiversion;
use rayon::prelude::*;

use super::dyads::{Dyads, Row, States, parts, reduce};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_JOB: usize = 64;
/// A dyad with less than this share of a node's variance does not steer a Newton step.
const NEGLIGIBLE_SHARE: f64 = 1e-14;
const MOST_LISTED: usize = 10_000_000;

/// The moments of one node's out-degree, in-degree and number of mutual dyads.
pub struct Moments {
    pub mean: [f64; 3],
    pub variance: [f64; 3],
    /// Of out with in, out with mutual, and in with mutual.
    pub covariance: [f64; 3],
}

struct Scratch {
    row: Row,
    partners: Vec<f64>,
    terms: [Vec<f64>; 3],
}

/// Calls `visit` for each class, with its row and the number of partners that one of its nodes has
/// in each class.
fn each_class<T: Send>(
    dyads: &Dyads,
    sizes: &[f64],
    visit: impl Fn(usize, &mut Scratch) -> T + Sync,
) -> Vec<T> {
    let count = sizes.len();
    let scratch = || Scratch {
        row: Row::new(count),
        partners: sizes.to_vec(),
        terms: std::array::from_fn(|_| vec![0.0; count]),
    };
    let visit = |scratch: &mut Scratch, a: usize| {
        dyads.fill(a, count, &mut scratch.row);
        scratch.partners[a] -= 1.0;
        let result = visit(a, scratch);
        scratch.partners[a] += 1.0;
        result
    };
    (0..count).into_par_iter().with_min_len(ROWS_PER_JOB).map_init(scratch, visit).collect()
}

/// The sums over a node's partners of `term(class, probabilities)`.
#[inline(always)]
fn sums(scratch: &mut Scratch, term: impl Fn(usize, [f64; 4]) -> [f64; 3]) -> [f64; 3] {
    #[inline(always)]
    fn write(x: &mut [f64], y: &mut [f64], z: &mut [f64], value: impl Fn(usize) -> [f64; 3]) {
        for (b, ((x, y), z)) in x.iter_mut().zip(y).zip(z).enumerate() {
            [*x, *y, *z] = value(b);
        }
    }
    let (partners, count) = (&scratch.partners[..], scratch.partners.len());
    let [null, out, back, mutual] = &scratch.row.0;
    let (null, out, back, mutual) =
        (&null[..count], &out[..count], &back[..count], &mutual[..count]);
    let [x, y, z] = &mut scratch.terms;
    write(&mut x[..count], &mut y[..count], &mut z[..count], |b| {
        let values = term(b, [null[b], out[b], back[b], mutual[b]]);
        [values[0] * partners[b], values[1] * partners[b], values[2] * partners[b]]
    });
    let add = |x, y| x + y;
    [reduce(x, 0.0, add), reduce(y, 0.0, add), reduce(z, 0.0, add)]
}

#[inline(always)]
fn variances([null, out, back, both]: States) -> [f64; 3] {
    [(out + both) * (null + back), (back + both) * (null + out), both * (null + out + back)]
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn node_moments(scratch: &mut Scratch) -> Moments {
    Moments {
        mean: sums(scratch, |_, [_, out, back, both]| [out + both, back + both, both]),
        variance: sums(scratch, |_, states| variances(states)),
        covariance: sums(scratch, |_, [null, out, back, both]| {
            [null * both - out * back, both * (null + back), both * (null + out)]
        }),
    }
}

/// The moments of one node of each class.
pub fn moments(dyads: &Dyads, sizes: &[f64]) -> Vec<Moments> {
    each_class(dyads, sizes, |_, scratch| node_moments(scratch))
}

/// Adds up values for one node of each class into a vector shaped like the parameters.
pub fn totals(sizes: &[f64], per_node: impl Iterator<Item = [f64; 3]>) -> Vec<f64> {
    let count = sizes.len();
    let mut totals = vec![0.0; 2 * count + 1];
    for (a, [out, back, mutual]) in per_node.enumerate() {
        totals[a] = sizes[a] * out;
        totals[count + a] = sizes[a] * back;
        totals[2 * count] += sizes[a] * mutual / 2.0;
    }
    totals
}

/// How a dyad's mean statistics respond to these changes in the log weights.
#[inline(always)]
fn response(
    [_, out, back, both]: States,
    forward: f64,
    backward: f64,
    reciprocity: f64,
) -> [f64; 3] {
    let together = forward + backward + reciprocity;
    let mean = out * forward + back * backward + both * together;
    let mutual = both * (together - mean);
    [out * (forward - mean) + mutual, back * (backward - mean) + mutual, mutual]
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn node_response(a: usize, scratch: &mut Scratch, vector: &[f64]) -> [f64; 3] {
    let count = scratch.partners.len();
    let (sender, receiver, reciprocity) = parts(vector);
    let (sends, receives) = (sender[a], receiver[a]);
    let (sender, receiver) = (&sender[..count], &receiver[..count]);
    sums(scratch, |b, states| {
        response(states, sends + receiver[b], sender[b] + receives, reciprocity)
    })
}

/// The Fisher information, as an operator.
///
/// Huge effects make a pass over all pairs slow, and the equations need many. But they also leave
/// most dyads all but certain, so the others are listed once.
pub struct Information<'a> {
    dyads: &'a Dyads,
    sizes: &'a [f64],
    /// For each class, the classes with which its dyads vary, and their probabilities.
    varying: Option<Vec<Vec<(usize, States)>>>,
}

impl<'a> Information<'a> {
    pub fn new(dyads: &'a Dyads, sizes: &'a [f64]) -> Self {
        let list = |_, scratch: &mut Scratch| {
            let least = node_moments(scratch).variance.map(|total| NEGLIGIBLE_SHARE * total);
            let varies = |&(_, states): &(usize, States)| {
                variances(states).into_iter().zip(least).any(|(own, least)| own > least)
            };
            let row = (0..sizes.len()).map(|b| (b, scratch.row.0.each_ref().map(|state| state[b])));
            let listed: Vec<_> = row.filter(varies).collect();
            (listed.len() * sizes.len() <= MOST_LISTED).then_some(listed)
        };
        let listed = || each_class(dyads, sizes, list).into_iter().collect();
        Self { dyads, sizes, varying: if dyads.is_moderate() { None } else { listed() } }
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let Self { dyads, sizes, .. } = *self;
        let Some(varying) = &self.varying else {
            let responses =
                each_class(dyads, sizes, |a, scratch| node_response(a, scratch, vector));
            return totals(sizes, responses.into_iter());
        };
        let (sender, receiver, reciprocity) = parts(vector);
        let of_class = |(a, listed): (usize, &Vec<(usize, States)>)| {
            listed.iter().fold([0.0; 3], |sum, &(b, states)| {
                let (forward, backward) = (sender[a] + receiver[b], sender[b] + receiver[a]);
                let own = response(states, forward, backward, reciprocity);
                std::array::from_fn(|k| sum[k] + (sizes[b] - f64::from(a == b)) * own[k])
            })
        };
        totals(sizes, varying.iter().enumerate().map(of_class))
    }
}

pub fn log_normalizer(dyads: &Dyads, sizes: &[f64]) -> f64 {
    let rows = each_class(dyads, sizes, |a, scratch| {
        let [null, out, back, mutual] = &scratch.row.0;
        let dyad = |b: usize| match null[b] {
            p if p > 0.5 => -(-(out[b] + back[b] + mutual[b])).ln_1p(),
            p if p > 1e-200 => -p.ln(),
            _ => dyads.log_normalizer(a, b),
        };
        let earlier: f64 = (0..a).map(|b| sizes[b] * dyad(b)).sum();
        sizes[a] * (earlier + scratch.partners[a] * dyad(a) / 2.0)
    });
    rows.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_are_the_derivatives_of_the_normalizer() {
        let sizes = [2.0, 1.0, 4.0];
        let dyads = Dyads::new(vec![0.3, -1.0, 2.0, -0.4, 0.9, 0.1, 1.5], vec![0.0; 7]).unwrap();
        let direction = [0.5, -0.2, 0.1, 0.7, 0.3, -0.6, 0.4];
        let mean = |at: &Dyads| totals(&sizes, moments(at, &sizes).iter().map(|node| node.mean));
        let (above, below) = (dyads.moved(&direction, 1e-5), dyads.moved(&direction, -1e-5));
        let slope = (log_normalizer(&above, &sizes) - log_normalizer(&below, &sizes)) / 2e-5;
        let expected: f64 = mean(&dyads).iter().zip(direction).map(|(m, d)| m * d).sum();
        assert!((slope - expected).abs() < 1e-7);
        for (k, product) in Information::new(&dyads, &sizes).times(&direction).iter().enumerate() {
            assert!(((mean(&above)[k] - mean(&below)[k]) / 2e-5 - product).abs() < 1e-7);
        }
    }

    #[test]
    fn the_listed_pairs_carry_all_the_information() {
        let effect = |k: usize| 9.0 * (k % 40) as f64 - 170.0 - (k / 40) as f64;
        let dyads = Dyads::new((0..80).map(effect).chain([0.7]).collect(), vec![0.0; 81]).unwrap();
        let (sizes, vector) = ([2.0; 40], (0..81).map(|k| f64::from(k).sin()).collect::<Vec<_>>());
        let listed = Information::new(&dyads, &sizes);
        assert!(listed.varying.as_ref().unwrap().iter().all(|pairs| pairs.len() < 12));
        let whole = Information { varying: None, ..listed }.times(&vector);
        assert!(listed.times(&vector).iter().zip(whole).all(|(x, y)| (x - y).abs() < 1e-12));
    }
}
