//! The pairs of a block, grouped by their law under the model's dyad-independent part. Jumps tilt
//! that part to every density.

use super::{Block, dense};
use crate::dyadic::Dyad;
use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::numeric::largest;
use crate::terms::classify;

/// Log odds beyond this are as good as infinite, and their products would overflow.
const MOST_LOG_ODDS: f64 = 60.0;
/// Sums over triples of classes cost the cube of this.
const MOST_CLASSES: usize = 16;

/// Pairs of nodes with the same law.
#[derive(Clone, Copy)]
pub struct Kind {
    /// Of the forward and the backward tie, relative to the typical tie.
    odds: [f64; 2],
    /// The factor for a mutual pair, relative to that which all pairs share.
    reciprocity: f64,
    pub pairs: f64,
}

impl Kind {
    /// The weights of a forward, a backward and a mutual tie, when the typical odds are `scale`.
    #[inline]
    pub fn weights(self, scale: f64, reciprocity: f64) -> [f64; 3] {
        let (forward, backward) = (scale * self.odds[0], scale * self.odds[1]);
        [forward, backward, forward * backward * reciprocity * self.reciprocity]
    }
}

enum Layout {
    /// One kind stands for all pairs, exactly so only without covariates.
    Uniform,
    /// The kind of each pair, in the order of `dense::order`.
    ByPair(Vec<u32>),
    /// A kind for each ordered pair of classes. This shows a dense phase within one class.
    ByClass { class_of: Vec<u32>, sizes: Vec<f64> },
}

pub struct PairKinds {
    /// The log odds of the typical tie.
    pub typical: f64,
    pub kinds: Vec<Kind>,
    layout: Layout,
    /// Whether the kinds are the model's own, with no log odds averaged or cut short.
    exact: bool,
    /// The `excess` of all ties together.
    forced: f64,
}

/// The median log odds of the ties that no offset or infinite estimate decides.
fn typical(dyads: &[Dyad], pairs: &[f64]) -> f64 {
    let median_within = |limit: f64| {
        let weighted = dyads.iter().map(|dyad| dyad.forward).zip(pairs.iter().copied());
        let mut free: Vec<(f64, f64)> = weighted.filter(|(base, _)| base.abs() < limit).collect();
        free.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut rest = free.iter().map(|entry| entry.1).sum::<f64>() / 2.0;
        let median = free.into_iter().find(|entry| {
            rest -= entry.1;
            rest <= 0.0
        });
        median.map(|entry| entry.0)
    };
    median_within(MOST_LOG_ODDS / 2.0).or_else(|| median_within(1000.0)).unwrap_or(0.0)
}

pub fn bounded(log_odds: f64) -> f64 {
    log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)
}

/// What a kind's odds leave out of a tie's `base`.
fn excess(base: f64, typical: f64) -> f64 {
    (base - typical - MOST_LOG_ODDS).max(0.0)
}

impl PairKinds {
    pub fn new(block: Block<'_>) -> Self {
        let Block { terms, energy, nodes } = block;
        let size = nodes.len();
        let dyad = |i: usize, j: usize| Dyad::new(terms, energy, nodes[i], nodes[j]);
        if !terms.is_exchangeable() && energy.closes_triples() {
            let (class_of, firsts) = classify(nodes.iter().map(|&node| terms.class(node)));
            if firsts.len() <= MOST_CLASSES {
                let mut sizes = vec![0.0; firsts.len()];
                class_of.iter().for_each(|&class| sizes[class as usize] += 1.0);
                let cells =
                    || (0..firsts.len()).flat_map(|a| (0..firsts.len()).map(move |b| (a, b)));
                let dyads: Vec<Dyad> =
                    cells().map(|(a, b)| dyad(firsts[a] as usize, firsts[b] as usize)).collect();
                let pairs: Vec<f64> =
                    cells().map(|(a, b)| sizes[a] * (sizes[b] - f64::from(a == b)) / 2.0).collect();
                return Self::of(
                    &dyads,
                    &pairs,
                    energy.mutual(),
                    Layout::ByClass { class_of, sizes },
                );
            }
        }
        if !terms.is_exchangeable() && size <= WORD {
            let all = dense::by_dyad(block, dense::order(size, false), |u, v| {
                Dyad::new(terms, energy, u, v)
            });
            let (kind_of, firsts) = classify(all.iter().map(|dyad| {
                (dyad.forward.to_bits(), dyad.backward.map(f64::to_bits), dyad.mutual.to_bits())
            }));
            let mut pairs = vec![0.0; firsts.len()];
            kind_of.iter().for_each(|&kind| pairs[kind as usize] += 1.0);
            let dyads: Vec<Dyad> = firsts.iter().map(|&first| all[first as usize]).collect();
            return Self::of(&dyads, &pairs, energy.mutual(), Layout::ByPair(kind_of));
        }
        let sampled = if terms.is_exchangeable() { 1 } else { size };
        let base = |i: usize| dyad(i, (i + 1 + i * 7919 % (size - 1)) % size).forward;
        let kind = Kind {
            odds: [1.0, f64::from(terms.directed)],
            reciprocity: 1.0,
            pairs: n_dyads(size, false) as f64,
        };
        Self {
            typical: (0..sampled).map(base).sum::<f64>() / sampled as f64,
            kinds: vec![kind],
            layout: Layout::Uniform,
            exact: terms.is_exchangeable() && energy.mutual().abs() <= MOST_LOG_ODDS,
            forced: 0.0,
        }
    }

    fn of(dyads: &[Dyad], pairs: &[f64], mutual: f64, layout: Layout) -> Self {
        let typical = typical(dyads, pairs);
        let odds = |base: f64| (base - typical).min(MOST_LOG_ODDS).exp();
        let relative =
            |own: f64| if own == mutual { 1.0 } else { (bounded(own) - bounded(mutual)).exp() };
        let kind = |(dyad, &pairs): (&Dyad, &f64)| Kind {
            odds: [odds(dyad.forward), dyad.backward.map_or(0.0, odds)],
            reciprocity: relative(dyad.mutual),
            pairs,
        };
        let cut = |(dyad, pairs): (&Dyad, &f64)| {
            pairs
                * dyad
                    .backward
                    .into_iter()
                    .chain([dyad.forward])
                    .map(|base| excess(base, typical))
                    .sum::<f64>()
        };
        let forced = dyads.iter().zip(pairs).map(cut).sum();
        let exact = forced == 0.0 && dyads.iter().all(|dyad| dyad.mutual.abs() <= MOST_LOG_ODDS);
        Self { typical, kinds: dyads.iter().zip(pairs).map(kind).collect(), layout, exact, forced }
    }

    /// What the model's dyad-independent part gives `graph` beyond the kinds, up to a constant.
    pub fn shortfall(&self, Block { terms, energy, nodes }: Block<'_>, graph: &Graph) -> f64 {
        if self.exact {
            return 0.0;
        }
        let (uniform, mut total) = (matches!(self.layout, Layout::Uniform), -self.forced);
        graph.for_each_tie(|i, j| {
            let base = energy.base(terms, nodes[i], nodes[j]);
            total += if uniform { base - self.typical } else { excess(base, self.typical) };
            if terms.directed && i < j && graph.has(j, i) {
                let own = energy.reciprocity(terms, nodes[i], nodes[j]);
                total += own - bounded(if uniform { energy.mutual() } else { own });
            }
        });
        total
    }

    /// The largest odds of any tie, relative to the typical one.
    pub fn likeliest(&self) -> f64 {
        largest(self.kinds.iter().filter(|kind| kind.pairs > 0.0).flat_map(|kind| kind.odds))
    }

    /// Calls `visit(i, j, kind)` for each pair `i < j` of `size` nodes.
    #[inline(always)]
    pub fn for_each_pair(&self, size: usize, mut visit: impl FnMut(usize, usize, usize)) {
        let kind = |index: usize, i: usize, j: usize| match &self.layout {
            Layout::Uniform => 0,
            Layout::ByPair(kind_of) => kind_of[index] as usize,
            Layout::ByClass { class_of, sizes } => {
                class_of[i] as usize * sizes.len() + class_of[j] as usize
            }
        };
        if size > WORD {
            return (0..size).for_each(|i| (i + 1..size).for_each(|j| visit(i, j, kind(0, i, j))));
        }
        for (index, &[i, j]) in dense::order(size, false).iter().enumerate() {
            visit(i.into(), j.into(), kind(index, i.into(), j.into()));
        }
    }

    /// Where classes are known, the mean number of ordered triples (a, b, c) with ties a → b,
    /// b → c and a → c, and of those with c → a instead, given the `probability` of a forward tie.
    pub fn closed_triples(&self, probability: impl Fn(&Kind) -> f64) -> Option<[f64; 2]> {
        let Layout::ByClass { sizes, .. } = &self.layout else { return None };
        let (classes, tied): (usize, Vec<f64>) =
            (sizes.len(), self.kinds.iter().map(probability).collect());
        let mut triples = [0.0; 2];
        for (a, b) in (0..classes).flat_map(|a| (0..classes).map(move |b| (a, b))) {
            let first = sizes[a] * (sizes[b] - f64::from(a == b)) * tied[a * classes + b];
            for (c, size) in sizes.iter().enumerate() {
                let paths =
                    first * (size - f64::from(c == a) - f64::from(c == b)) * tied[b * classes + c];
                triples = [
                    triples[0] + paths * tied[a * classes + c],
                    triples[1] + paths * tied[c * classes + a],
                ];
            }
        }
        Some(triples)
    }
}
