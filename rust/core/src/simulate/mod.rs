//! Drawing the graph of one block from its model.

mod agenda;
mod anneal;
mod dense;
mod jump;
mod level_jump;
mod mixing;
mod noise;
mod pair_kinds;
mod phases;
mod sparse;

pub use anneal::Path;
pub use mixing::{Mixing, autocorrelation_time};

use std::sync::atomic::{AtomicBool, Ordering};

use crate::dyadic::for_each_drawn_tie;
use crate::error::Error;
use crate::graph::{Adjacency, Graph, Tie, WORD, n_dyads};
use crate::numeric::logistic;
use crate::random::{Rng, uniform};
use crate::terms::{Energy, Terms};
use crate::with_graph;
use jump::Jumps;
use level_jump::LevelJump;

/// The model of one block. Node `i` of its graphs is node `nodes[i]` of the network.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub terms: &'a Terms,
    pub energy: &'a Energy,
    pub nodes: &'a [u32],
}

/// When a block of more than 64 nodes gives up. Smaller blocks are always cheap.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub most_ties: usize,
    pub stop: &'a AtomicBool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// The model's mass lies on graphs with more than `Limits::most_ties` ties.
    Exploded,
    Interrupted,
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Interrupted => Self::Interrupted,
            Halt::Exploded => Self::Intractable(
                "The model is degenerate at these coefficients: its networks are nearly complete, and too \
                 large to draw. Use gwesp in place of triangle or k-star terms, or confine the dependence \
                 to blocks with LocalERGM."
                    .into(),
            ),
        }
    }
}

impl Limits<'_> {
    #[inline]
    fn check(self, ties: usize) -> Result<(), Halt> {
        if self.stop.load(Ordering::Relaxed) {
            Err(Halt::Interrupted)
        } else if ties > self.most_ties {
            Err(Halt::Exploded)
        } else {
            Ok(())
        }
    }
}

/// A Markov chain on the graphs of one block. It can be applied to any number of graphs.
pub struct Sampler<'a> {
    block: Block<'a>,
    limits: Limits<'a>,
    /// For a small block the base log odds of each tie, in the order of the sweep.
    base: Vec<f64>,
    sweeper: Option<sparse::Sweeper>,
    jumps: Option<Jumps>,
    level_jumps: Option<Vec<LevelJump>>,
    /// The work done so far, in about nanoseconds.
    pub work: f64,
}

impl<'a> Sampler<'a> {
    pub fn new(block: Block<'a>, limits: Limits<'a>) -> Self {
        let Block { terms, energy, nodes } = block;
        let base: Vec<f64> = if nodes.len() > WORD {
            Vec::new()
        } else if terms.is_exchangeable() {
            vec![energy.tie; n_dyads(nodes.len(), terms.directed)]
        } else {
            let order = dense::order(nodes.len(), terms.directed);
            dense::by_dyad(block, order, |tail, head| energy.base(terms, tail, head))
        };
        let work = 100.0 + 2.0 * base.len().max(nodes.len()) as f64;
        Self { block, limits, work, base, sweeper: None, jumps: None, level_jumps: None }
    }

    /// Updates every tie variable once, given the rest.
    pub fn sweep(&mut self, graph: &mut Graph, rng: &mut Rng) -> Result<(), Halt> {
        let (block, limits) = (self.block, self.limits);
        let new = || sparse::Sweeper::new(block);
        self.work += match graph {
            Graph::Word(graph) => {
                dense::sweep(
                    graph,
                    block,
                    dense::order(graph.size(), graph.directed()),
                    &self.base,
                    rng,
                );
                self.small_sweep_work()
            }
            Graph::Bits(graph) => {
                sparse::sweep(graph, block, self.sweeper.get_or_insert_with(new), limits, rng)?
            }
            Graph::Lists(graph) => {
                sparse::sweep(graph, block, self.sweeper.get_or_insert_with(new), limits, rng)?
            }
        };
        if let Graph::Lists(lists) = graph {
            // Lists that have filled up are much slower than bits.
            if lists.n_ties() > lists.size() * lists.size().div_ceil(WORD) {
                *graph = Graph::from_ties(graph.size(), graph.directed(), &graph.ties());
            }
        }
        Ok(())
    }

    fn small_sweep_work(&self) -> f64 {
        let Energy { tables, tallies, .. } = self.block.energy;
        self.base.len() as f64 * (2.5 + 8.0 * (tables.len() + tallies.len()) as f64)
    }

    fn jumps(&mut self) -> &Jumps {
        self.jumps.get_or_insert_with(|| {
            self.work += 500.0 + 10.0 * self.base.len() as f64;
            Jumps::new(self.block)
        })
    }

    /// Proposes a whole new graph, which may lie in another phase.
    pub fn jump(&mut self, graph: &mut Graph, rng: &mut Rng) -> Result<(), Halt> {
        let (block, limits) = (self.block, self.limits);
        for level in self.level_jumps.get_or_insert_with(|| LevelJump::all(block, &mut self.work)) {
            self.work += level.jump(block, graph, limits, rng)?;
        }
        let drawn = self.jumps().jump(block, graph, limits, rng)?;
        let variables = n_dyads(graph.size(), graph.directed());
        self.work += (200 + 10 * graph.n_ties()) as f64 + (drawn * (200 + 4 * variables)) as f64;
        Ok(())
    }

    /// Sweep number `index` of a run, with the jump that is due before it. Jumps come often at
    /// first, since the run may have started in the wrong phase.
    pub fn step(&mut self, graph: &mut Graph, index: usize, rng: &mut Rng) -> Result<(), Halt> {
        if graph.size() < 2 {
            return Ok(());
        }
        if !self.block.energy.is_dependent() {
            *graph = self.draw_independent(rng);
            return self.limits.check(0);
        }
        // A large block that has found its phase stays in it.
        let period = if graph.size() > WORD { 32 } else { 4 };
        if index.is_multiple_of(if index < 8 { 2 } else { period }) {
            self.jump(graph, rng)?;
        }
        self.sweep(graph, rng)
    }

    /// Runs `sweeps` steps. One is enough where dyads are independent, and then it is exact.
    pub fn run(&mut self, graph: &mut Graph, sweeps: usize, rng: &mut Rng) -> Result<(), Halt> {
        let steps = if self.block.energy.is_dependent() { sweeps } else { 1 };
        (0..steps).try_for_each(|index| self.step(graph, index, rng))
    }

    fn draw_independent(&mut self, rng: &mut Rng) -> Graph {
        let Block { terms, energy, nodes } = self.block;
        let mut ties = Vec::new();
        for_each_drawn_tie(terms, energy, nodes, rng, |i, j| ties.push([i as u32, j as u32]));
        self.work += 100.0 * (nodes.len() + ties.len()) as f64;
        Graph::from_ties(nodes.len(), terms.directed, &ties)
    }

    /// Redraws only `dyads`, once each, given the rest. This imputes missing ties.
    pub fn update(&mut self, graph: &mut Graph, dyads: &[Tie], rng: &mut Rng) {
        let Block { terms, energy, nodes } = self.block;
        with_graph!(graph, graph => for &[i, j] in dyads {
            let (i, j) = (i as usize, j as usize);
            graph.set(i, j, uniform(rng) < logistic(energy.log_odds(terms, graph, nodes, i, j)));
        });
        self.work += 30.0 * dyads.len() as f64;
    }

    /// The mean-field estimate of the log normalizer, and the number of ties in the phase that
    /// gives it. Without covariates it is a lower bound.
    pub fn mean_field(&mut self) -> (f64, f64) {
        let best = self.jumps().best();
        (best.bound, best.ties)
    }
}

#[cfg(test)]
mod tests;
