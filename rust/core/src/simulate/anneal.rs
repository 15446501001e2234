//! Ratios of normalizers by annealed importance sampling (Neal 2001), for blocks of at most 64
//! nodes, whose sweeps can be made reversible.

use rand::RngExt;

use super::{Block, Sampler, dense};
use crate::graph::{Adjacency, Graph};
use crate::numeric::{Vector, dot};
use crate::random::Rng;

/// A path of `stages` models between two, with `sweeps` sweeps at each.
#[derive(Debug, Clone, Copy)]
pub struct Path {
    pub stages: usize,
    pub sweeps: usize,
}

impl Sampler<'_> {
    /// Carries `graph`, a draw under the natural coefficients `from`, towards `to`. The
    /// exponential of the result is an unbiased estimate of Z(to) / Z(from), and the same path
    /// backwards gives its reciprocal, as exchange moves need.
    pub fn anneal(
        &mut self,
        graph: &mut Graph,
        from: &[f64],
        to: &[f64],
        path: Path,
        rng: &mut Rng,
    ) -> f64 {
        let Block { terms, nodes, .. } = self.block;
        let step: Vector =
            from.iter().zip(to).map(|(from, to)| (to - from) / (path.stages + 1) as f64).collect();
        let mut log_weight = dot(&step, &terms.sufficient(graph, nodes));
        if path.stages == 0 {
            return log_weight;
        }
        let mut dyads = dense::order(graph.size(), graph.directed()).to_vec();
        let bases = |natural: &[f64]| {
            if *natural == *self.block.energy.natural {
                return self.base.clone();
            }
            let energy = terms.energy_of(natural.into(), nodes.len());
            Sampler::new(Block { energy: &energy, ..self.block }, self.limits).base
        };
        let (mut first, mut last) = (bases(from), bases(to));
        // Both directions of the sweep are equally likely, which makes the path reversible.
        if rng.random() {
            dyads.reverse();
            first.reverse();
            last.reverse();
        }
        let mut base = first.clone();
        for stage in 1..=path.stages {
            let share = stage as f64 / (path.stages + 1) as f64;
            let blend = |(from, to): (&f64, &f64)| from + share * (to - from);
            let energy = terms.energy_of(from.iter().zip(to).map(blend).collect(), nodes.len());
            base.iter_mut()
                .zip(first.iter().zip(&last))
                .for_each(|(base, ends)| *base = blend(ends));
            let Graph::Word(small) = graph else {
                unreachable!("the order exists for small blocks only")
            };
            let block = Block { energy: &energy, ..self.block };
            (0..path.sweeps).for_each(|_| dense::sweep(small, block, &dyads, &base, rng));
            log_weight += dot(&step, &terms.sufficient(graph, nodes));
        }
        self.work +=
            path.stages as f64 * (100.0 + (path.sweeps as f64 + 0.5) * self.small_sweep_work());
        log_weight
    }

    /// The dyad-independent model nearest to this one, and its log normalizer.
    fn reference(&mut self) -> (Vector, f64) {
        let Block { terms, energy, .. } = self.block;
        let best = self.jumps().best();
        let mut natural = terms.independent_part(&energy.natural);
        natural[terms.tie_column()] += best.tilt;
        (natural, best.log_normalizer)
    }

    /// The log of an unbiased estimate of the normalizer.
    pub fn log_normalizer(&mut self, path: Path, rng: &mut Rng) -> f64 {
        let (Block { energy, nodes, .. }, (reference, log_normalizer)) =
            (self.block, self.reference());
        let jumps = self.jumps();
        let mut graph = jumps.draw(jumps.best(), nodes.len(), rng);
        log_normalizer + self.anneal(&mut graph, &reference, &energy.natural, path, rng)
    }

    /// The counterpart of `log_normalizer` that starts from `graph`, a draw from the model: the
    /// exponential of minus the result is an unbiased estimate of one over the normalizer.
    pub fn log_normalizer_from(&mut self, graph: &mut Graph, path: Path, rng: &mut Rng) -> f64 {
        let (energy, (reference, log_normalizer)) = (self.block.energy, self.reference());
        log_normalizer - self.anneal(graph, &energy.natural, &reference, path, rng)
    }
}
