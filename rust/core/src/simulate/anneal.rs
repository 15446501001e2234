//! Ratios of normalizers by annealed importance sampling (Neal 2001).
//!
//! A sweep and its reverse are equally likely along a path, which makes the path reversible.

use rand::RngExt;

use super::jump::Component;
use super::sparse::Sweeper;
use super::{Block, Halt, Sampler, dense};
use crate::dyadic::Composition;
use crate::graph::{Adjacency, Graph, WORD};
use crate::numeric::{Vector, dot};
use crate::random::Rng;

/// A path of `stages` models between two, with `sweeps` sweeps at each.
#[derive(Debug, Clone, Copy)]
pub struct Path {
    pub stages: usize,
    pub sweeps: usize,
}

impl Path {
    /// How far along the path each stage lies.
    fn shares(self) -> impl Iterator<Item = f64> {
        (1..=self.stages).map(move |stage| stage as f64 / (self.stages + 1) as f64)
    }
}

/// The natural coefficients at both ends of a path, and their change from stage to stage.
type Ends<'a> = (&'a [f64], &'a [f64], &'a [f64]);

fn blend(from: &[f64], to: &[f64], share: f64) -> impl Iterator<Item = f64> {
    from.iter().zip(to).map(move |(from, to)| from + share * (to - from))
}

impl Sampler<'_> {
    /// Carries `graph`, a draw under the natural coefficients `from`, towards `to`. The
    /// exponential of the result is an unbiased estimate of Z(to) / Z(from), and the same path
    /// backwards gives its reciprocal, as exchange moves need. It is NaN if a large block gives up.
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
        let first = dot(&step, &terms.sufficient(graph, nodes));
        if path.stages == 0 {
            return first;
        }
        let reversed = rng.random();
        let rest = match graph {
            Graph::Word(_) => self.anneal_small(graph, (from, to, &step), path, reversed, rng),
            _ => {
                self.anneal_large(graph, (from, to, &step), path, reversed, rng).unwrap_or(f64::NAN)
            }
        };
        first + rest
    }

    fn anneal_small(
        &mut self,
        graph: &mut Graph,
        (from, to, step): Ends<'_>,
        path: Path,
        reversed: bool,
        rng: &mut Rng,
    ) -> f64 {
        let Block { terms, nodes, .. } = self.block;
        let mut dyads = dense::order(graph.size(), graph.directed()).to_vec();
        let bases = |natural: &[f64]| {
            if *natural == *self.block.energy.natural {
                return self.base.clone();
            }
            let energy = terms.energy_of(natural.into(), nodes.len());
            Sampler::new(Block { energy: &energy, ..self.block }, self.limits).base
        };
        let (mut first, mut last) = (bases(from), bases(to));
        if reversed {
            dyads.reverse();
            first.reverse();
            last.reverse();
        }
        let (mut base, mut log_weight) = (first.clone(), 0.0);
        for share in path.shares() {
            let energy = terms.energy_of(blend(from, to, share).collect(), nodes.len());
            base.iter_mut()
                .zip(blend(&first, &last, share))
                .for_each(|(base, value)| *base = value);
            let Graph::Word(small) = graph else { unreachable!("the block is small") };
            let block = Block { energy: &energy, ..self.block };
            (0..path.sweeps).for_each(|_| dense::sweep(small, block, &dyads, &base, rng));
            log_weight += dot(step, &terms.sufficient(graph, nodes));
        }
        self.work +=
            path.stages as f64 * (100.0 + (path.sweeps as f64 + 0.5) * self.small_sweep_work());
        log_weight
    }

    /// A sweep of whole rows is reversed by numbering the nodes backwards. In an undirected block
    /// it visits each pair from both ends, and so counts as two.
    fn anneal_large(
        &mut self,
        graph: &mut Graph,
        (from, to, step): Ends<'_>,
        path: Path,
        reversed: bool,
        rng: &mut Rng,
    ) -> Result<f64, Halt> {
        let (terms, mut nodes) = (self.block.terms, self.block.nodes.to_vec());
        if reversed {
            nodes.reverse();
            *graph = graph.mirrored();
        }
        let mut log_weight = 0.0;
        for share in path.shares() {
            let energy = terms.energy_of(blend(from, to, share).collect(), nodes.len());
            let block = Block { terms, energy: &energy, nodes: &nodes };
            let mut sampler = Sampler::new(block, self.limits);
            if energy.is_dependent() {
                sampler.sweeper = Some(Sweeper::new(block).with_whole_rows());
                let passes = path.sweeps.div_ceil(if terms.directed { 1 } else { 2 });
                (0..passes).try_for_each(|_| sampler.sweep(graph, rng))?;
            } else {
                *graph = sampler.draw_independent(rng);
            }
            log_weight += dot(step, &terms.sufficient(graph, &nodes));
            self.work += sampler.work + 30.0 * (nodes.len() + graph.n_ties()) as f64;
        }
        if reversed {
            *graph = graph.mirrored();
        }
        Ok(log_weight)
    }

    /// The natural coefficients of the dyad-independent model that `component` stands for, and
    /// its log normalizer.
    fn reference(&self, component: Component) -> (Vector, f64) {
        let Block { terms, energy, nodes } = self.block;
        let mut natural = terms.independent_part(&energy.natural);
        natural[terms.tie_column()] += component.tilt;
        if nodes.len() <= WORD {
            return (natural, component.log_normalizer);
        }
        // A large block's components leave its covariates out.
        let energy = terms.energy_of(natural, nodes.len());
        let log_normalizer = Composition::new(terms, nodes).log_normalizer(terms, &energy);
        (energy.natural, log_normalizer)
    }

    /// A graph carried from `component` to the model, and the log of its weight.
    pub(super) fn annealed_from(
        &mut self,
        component: Component,
        path: Path,
        rng: &mut Rng,
    ) -> (Graph, f64) {
        let Block { terms, energy, nodes } = self.block;
        let (reference, log_normalizer) = self.reference(component);
        let mut graph = if nodes.len() <= WORD {
            self.jumps().draw(component, nodes.len(), rng)
        } else {
            let energy = &terms.energy_of(reference.clone(), nodes.len());
            Sampler::new(Block { terms, energy, nodes }, self.limits).draw_independent(rng)
        };
        let log_ratio = self.anneal(&mut graph, &reference, &energy.natural, path, rng);
        (graph, log_normalizer + log_ratio)
    }

    /// The log of an unbiased estimate of the normalizer.
    pub fn log_normalizer(&mut self, path: Path, rng: &mut Rng) -> f64 {
        let best = self.jumps().best();
        self.annealed_from(best, path, rng).1
    }

    /// The counterpart of `log_normalizer` that starts from `graph`, a draw from the model: the
    /// exponential of minus the result is an unbiased estimate of one over the normalizer.
    pub fn log_normalizer_from(&mut self, graph: &mut Graph, path: Path, rng: &mut Rng) -> f64 {
        let (energy, best) = (self.block.energy, self.jumps().best());
        let (reference, log_normalizer) = self.reference(best);
        log_normalizer - self.anneal(graph, &energy.natural, &reference, path, rng)
    }
}
