//! The normalizer and its first two derivatives, without a matrix over the classes.

use multiversion::multiversion;
use rayon::prelude::*;

use super::dyads::{Dyads, Row, parts, reduce};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_JOB: usize = 64;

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

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn node_moments(scratch: &mut Scratch) -> Moments {
    Moments {
        mean: sums(scratch, |_, [_, out, back, both]| [out + both, back + both, both]),
        variance: sums(scratch, |_, [null, out, back, both]| {
            [(out + both) * (null + back), (back + both) * (null + out), both * (null + out + back)]
        }),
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

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn node_response(a: usize, scratch: &mut Scratch, vector: &[f64]) -> [f64; 3] {
    let count = scratch.partners.len();
    let (sender, receiver, reciprocity) = parts(vector);
    let (sends, receives) = (sender[a], receiver[a]);
    let (sender, receiver) = (&sender[..count], &receiver[..count]);
    sums(scratch, |b, [_, out, back, both]| {
        let (forward, backward) = (sends + receiver[b], sender[b] + receives);
        let together = forward + backward + reciprocity;
        let mean = out * forward + back * backward + both * together;
        let mutual = both * (together - mean);
        [out * (forward - mean) + mutual, back * (backward - mean) + mutual, mutual]
    })
}

/// The Fisher information times `vector`.
pub fn information_times(dyads: &Dyads, sizes: &[f64], vector: &[f64]) -> Vec<f64> {
    let responses = each_class(dyads, sizes, |a, scratch| node_response(a, scratch, vector));
    totals(sizes, responses.into_iter())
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
        for (k, product) in information_times(&dyads, &sizes, &direction).iter().enumerate() {
            assert!(((mean(&above)[k] - mean(&below)[k]) / 2e-5 - product).abs() < 1e-7);
        }
    }
}
