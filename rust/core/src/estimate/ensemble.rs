//! Chains over the graphs of all blocks, for Monte Carlo likelihoods.
//!
//! Blocks are independent, so they are dealt into groups whose statistics are kept apart. Where
//! ties are missing, a second chain runs over them alone, given the observed ties.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand::RngExt;
use rayon::prelude::*;

use super::cliques::has_heavier_clique;
use super::{Choices, Observed, Part, check};
use crate::error::Result;
use crate::graph::{Adjacency, Graph, Tie, WORD, n_dyads};
use crate::numeric::{Vector, dot};
use crate::random::{Rng, accept, stream};
use crate::simulate::{Block, Halt, Limits, Sampler};
use crate::terms::Terms;

/// Groups are run more than once until there are this many jobs to share among threads.
const LEAST_JOBS: usize = 4;
/// A block with at most this many missing ties also has them flipped together.
const FEW_MISSING: usize = 10;

/// Each replicate makes `burn_in` sweeps, then `draws` draws that are `spacing` sweeps apart.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    pub burn_in: usize,
    pub draws: usize,
    pub spacing: usize,
}

/// Measures of the drawn graphs less those of the observed ties, row-major by group, replicate,
/// draw and measure.
#[derive(Debug, Default)]
pub struct Draws {
    pub free: Vec<f64>,
    /// From the chains over the missing ties; empty if no tie is missing.
    pub imputed: Vec<f64>,
    pub work: f64,
}

#[derive(Clone)]
struct State {
    free: Graph,
    imputed: Option<Graph>,
}

pub struct Ensemble {
    terms: Arc<Terms>,
    blocks: Vec<Part>,
    pub groups: usize,
    pub replicates: usize,
    /// Whether blocks of more than 64 nodes keep to the phase that they are in.
    pub one_phase: bool,
    /// For each group and replicate, the states of the group's blocks.
    jobs: Vec<Vec<State>>,
    seed: u64,
    streams_used: u64,
}

impl Part {
    fn graph(&self, directed: bool) -> Graph {
        Graph::from_ties(self.nodes.len(), directed, &self.ties)
    }

    /// A chain with more ties than this has left the data far behind.
    fn most_ties(&self, directed: bool) -> usize {
        let variables = n_dyads(self.nodes.len(), directed);
        let seen = (variables - self.missing.len() + 1) as f64 / variables as f64;
        (4.0 * (self.ties.len() + 1) as f64 / seen) as usize + 2 * self.nodes.len() + 2000
    }
}

impl Ensemble {
    pub fn new(terms: Arc<Terms>, observed: Observed<'_>, most_groups: usize, seed: u64) -> Self {
        let blocks = observed.blocks();
        let groups = blocks.len().min(most_groups).max(1);
        let replicates = LEAST_JOBS.div_ceil(groups);
        let mut ensemble = Self {
            terms,
            blocks,
            groups,
            replicates,
            one_phase: false,
            jobs: Vec::new(),
            seed,
            streams_used: 0,
        };
        ensemble.restart();
        ensemble
    }

    fn members(&self, job: usize) -> impl Iterator<Item = &Part> {
        self.blocks.iter().skip(job / self.replicates).step_by(self.groups)
    }

    /// Puts every chain back at the observed graph.
    pub fn restart(&mut self) {
        let start = |block: &Part| {
            let free = block.graph(self.terms.directed);
            State { imputed: (!block.missing.is_empty()).then(|| free.clone()), free }
        };
        let jobs = 0..self.groups * self.replicates;
        self.jobs = jobs.map(|job| self.members(job).map(start).collect()).collect();
    }

    /// Scores at `theta`, of graphs drawn at `theta` with the log weight of each block's complete
    /// graph raised by `tilt` against that of its observed one. None if a chain explodes.
    pub fn scores(
        &mut self,
        theta: &[f64],
        tilt: f64,
        schedule: Schedule,
        stop: &AtomicBool,
    ) -> Result<Option<Draws>> {
        let terms = &self.terms.clone();
        let natural = |block: &Part| {
            let mut natural = terms.natural(theta, block.nodes.len());
            let absent = n_dyads(block.nodes.len(), terms.directed) - block.ties.len();
            natural[terms.tie_column()] += tilt / absent.max(1) as f64;
            (natural, move |size, sufficient: &[f64]| terms.score(theta, size, sufficient))
        };
        self.run(natural, theta.len(), schedule, stop)
    }

    /// On the line of natural coefficients from the dyad-independent part of `origin` to `theta`,
    /// the derivative of the log weight of graphs drawn at `share` of the way.
    pub fn slopes(
        &mut self,
        [origin, theta]: [&[f64]; 2],
        share: f64,
        schedule: Schedule,
        stop: &AtomicBool,
    ) -> Result<Option<Draws>> {
        let terms = &self.terms.clone();
        let natural = |block: &Part| {
            let from = terms.independent_part(&terms.natural(origin, block.nodes.len()));
            let to = terms.natural(theta, block.nodes.len());
            let way: Vector = to.iter().zip(&from).map(|(to, from)| to - from).collect();
            let natural = from.iter().zip(&way).map(|(from, way)| from + share * way).collect();
            (natural, move |_, sufficient: &[f64]| Vector::from_elem(dot(&way, sufficient), 1))
        };
        self.run(natural, 1, schedule, stop)
    }

    /// `model` gives a block's natural coefficients, and a measure of `width` values that it takes
    /// of the block's size and sufficient vector.
    fn run<Measure: Fn(usize, &[f64]) -> Vector>(
        &mut self,
        model: impl Fn(&Part) -> (Vector, Measure) + Sync,
        width: usize,
        schedule: Schedule,
        stop: &AtomicBool,
    ) -> Result<Option<Draws>> {
        let mut jobs = std::mem::take(&mut self.jobs);
        let length = schedule.draws * width;
        let imputing = self.blocks.iter().any(|block| !block.missing.is_empty());
        let run_job = |(job, states): (usize, &mut Vec<State>)| {
            let rng = &mut stream(self.seed, self.streams_used + job as u64);
            let imputed = vec![0.0; if imputing { length } else { 0 }];
            let mut draws = Draws { free: vec![0.0; length], imputed, work: 0.0 };
            for (block, state) in self.members(job).zip(states) {
                let one_phase = self.one_phase && block.nodes.len() > WORD;
                let run = Run { terms: &self.terms, block, schedule, one_phase, stop };
                run.add_draws(model(block), state, &mut draws, rng)?;
            }
            Ok::<_, Halt>(draws)
        };
        // No job is cut short by another's halt, so that the states do not depend on the threads.
        let outcomes: Vec<_> = jobs.par_iter_mut().enumerate().map(run_job).collect();
        self.streams_used += jobs.len() as u64;
        self.jobs = jobs;
        check(stop)?;
        Ok(outcomes.into_iter().try_fold(Draws::default(), |mut all, outcome| {
            let draws = outcome.ok()?;
            all.free.extend(draws.free);
            all.imputed.extend(draws.imputed);
            all.work += draws.work;
            Some(all)
        }))
    }

    /// The missing ties that are present after a few updates at `theta`, with `shift` added to the
    /// log odds of each.
    pub fn impute(&mut self, theta: &[f64], shift: f64, stop: &AtomicBool) -> Vec<Tie> {
        let (terms, rng) = (&*self.terms, &mut stream(self.seed, self.streams_used));
        self.streams_used += 1;
        let mut present = Vec::new();
        for block in self.blocks.iter().filter(|block| !block.missing.is_empty()) {
            let (nodes, mut graph) = (&block.nodes[..], block.graph(terms.directed));
            let mut natural = terms.natural(theta, nodes.len());
            natural[terms.tie_column()] += shift;
            let energy = &terms.energy_of(natural, nodes.len());
            let limits = Limits { most_ties: usize::MAX, stop };
            let mut sampler = Sampler::new(Block { terms, energy, nodes }, limits);
            (0..3).for_each(|_| sampler.update(&mut graph, &block.missing, rng));
            let ties = block.missing.iter().filter(|&&[i, j]| graph.has(i as usize, j as usize));
            present.extend(ties.map(|tie| tie.map(|node| nodes[node as usize])));
        }
        present
    }

    /// Adds the graph of each chain to `choices`, as a rival of the observed one.
    pub fn add_rivals(&self, choices: &mut Choices) {
        for (job, states) in self.jobs.iter().enumerate() {
            for (block, state) in self.members(job).zip(states) {
                let own = block.graph(self.terms.directed);
                let [mut rival, own] =
                    [&state.free, &own].map(|graph| self.terms.sufficient(graph, &block.nodes));
                rival.resize(rival.len().max(own.len()), 0.0);
                rival.iter_mut().zip(own).for_each(|(rival, own)| *rival -= own);
                choices.add_rival(block.nodes.len(), &rival);
            }
        }
    }
}

/// Proposes to flip a random subset of `dyads`. With strong dependence, their likely values need
/// not be one flip apart.
fn flip_some(
    Block { terms, energy, nodes }: Block<'_>,
    graph: &mut Graph,
    dyads: &[Tie],
    rng: &mut Rng,
) {
    let subset: u64 = rng.random();
    let mut flip = || {
        let chosen = dyads.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        let gain = |(_, &[i, j]): (usize, &Tie)| {
            let (i, j) = (i as usize, j as usize);
            let (was, log_odds) = (graph.has(i, j), energy.log_odds(terms, graph, nodes, i, j));
            graph.set(i, j, !was);
            if was { -log_odds } else { log_odds }
        };
        chosen.map(gain).sum::<f64>()
    };
    if !accept(rng, flip()) {
        flip();
    }
}

struct Run<'a> {
    terms: &'a Terms,
    block: &'a Part,
    schedule: Schedule,
    one_phase: bool,
    stop: &'a AtomicBool,
}

impl Run<'_> {
    fn add_draws(
        &self,
        (natural, measure): (Vector, impl Fn(usize, &[f64]) -> Vector),
        state: &mut State,
        draws: &mut Draws,
        rng: &mut Rng,
    ) -> std::result::Result<(), Halt> {
        let (terms, nodes) = (self.terms, &self.block.nodes[..]);
        let Schedule { burn_in, draws: count, spacing } = self.schedule;
        let energy = &terms.energy_of(natural, nodes.len());
        let limits = Limits { most_ties: self.block.most_ties(terms.directed), stop: self.stop };
        let mut sampler = Sampler::new(Block { terms, energy, nodes }, limits);
        let measure = |graph: &Graph| measure(nodes.len(), &terms.sufficient(graph, nodes));
        let observed = measure(&self.block.graph(terms.directed));
        let record = |graph: &Graph, draw: usize, totals: &mut [f64]| {
            let values = measure(graph).into_iter().zip(&observed);
            let totals = totals[draw * observed.len()..].iter_mut();
            totals.zip(values).for_each(|(total, (value, observed))| *total += value - observed);
        };
        let mut done = 0;
        for draw in 0..count {
            let due = burn_in + (draw + 1) * spacing;
            for index in done..due {
                check(self.stop).map_err(|_| Halt::Interrupted)?;
                match self.one_phase {
                    true => sampler.sweep(&mut state.free, rng)?,
                    false => sampler.step(&mut state.free, index, rng)?,
                }
                if let Some(graph) = &mut state.imputed {
                    sampler.update(graph, &self.block.missing, rng);
                    if (2..=FEW_MISSING).contains(&self.block.missing.len()) {
                        flip_some(Block { terms, energy, nodes }, graph, &self.block.missing, rng);
                    }
                }
            }
            done = due;
            record(&state.free, draw, &mut draws.free);
            state.imputed.iter().for_each(|graph| record(graph, draw, &mut draws.imputed));
        }
        if !self.one_phase && has_heavier_clique(Block { terms, energy, nodes }, &state.free) {
            return Err(Halt::Exploded);
        }
        draws.work += sampler.work + (count * (150 + 10 * self.block.ties.len())) as f64;
        Ok(())
    }
}
