//! Pilot runs, which choose the burn-in and the spacing of a block's chain.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::scenarios::{Members, Scenarios};
use crate::dyadic::Dyad;
use crate::error::{Error, Result};
use crate::graph::{Graph, WORD, n_dyads};
use crate::numeric::{largest, mean};
use crate::random::{Rng, below, stream};
use crate::simulate::{Block, Limits, Sampler, autocorrelation_time};
use crate::terms::{Energy, Terms};

/// Pilots take their random streams from here on; runs take those below.
const FIRST_STREAM: u64 = 1 << 40;
/// A pilot is trusted once it spans this many autocorrelation times.
const SPANS: f64 = 16.0;
const MOST_SWEEPS: usize = 8192;
/// In about nanoseconds. Past it a pilot gives up, and the result says that it did.
const MOST_WORK: f64 = 4e9;
/// Enough for a dozen jumps, which settle the phase of a small block.
const LEAST_BURN_IN: usize = 24;

/// The model of one block in one draw.
pub struct BlockModel<'a> {
    terms: &'a Terms,
    pub nodes: &'a [u32],
    pub energy: Energy,
    /// Whether to jump at every second step. A small block that starts afresh for each draw does:
    /// its phase matters more than anything else, and a jump is cheap.
    eager: bool,
}

impl<'a> BlockModel<'a> {
    pub fn new(scenarios: &'a Scenarios, draw: usize, members: &'a Members) -> Result<Self> {
        let (terms, nodes) = (&*scenarios.within, &members.nodes[..]);
        let energy = terms.energy(scenarios.within_theta(draw, members.label), nodes.len());
        if !energy.is_dependent() {
            require_room(terms, &energy, nodes, scenarios.most_ties)?;
        }
        Ok(Self { terms, nodes, energy, eager: nodes.len() <= WORD && !scenarios.is_fixed() })
    }

    pub fn sampler<'b>(&'b self, stop: &'b AtomicBool) -> Sampler<'b> {
        let most_ties = (200 * self.nodes.len()).max(1_000_000);
        let block = Block { terms: self.terms, energy: &self.energy, nodes: self.nodes };
        Sampler::new(block, Limits { most_ties, stop })
    }

    pub fn empty_graph(&self) -> Graph {
        Graph::empty(self.nodes.len(), self.terms.directed, 0)
    }

    /// Step `index` of a chain. A pilot takes the same steps as the draws that it tunes.
    pub fn step(
        &self,
        sampler: &mut Sampler<'_>,
        graph: &mut Graph,
        index: usize,
        rng: &mut Rng,
    ) -> Result<()> {
        if index == 0 {
            sampler.restart(graph, rng)?;
        }
        let index = if self.eager { index % 2 } else { index };
        Ok(sampler.step(graph, index, rng)?)
    }

    pub fn needs_chain(&self) -> bool {
        self.nodes.len() > 1 && self.energy.is_dependent()
    }
}

/// Refuses independent dyads whose ties would exceed `most_ties`, judging by a sample of pairs.
pub fn require_room(terms: &Terms, energy: &Energy, nodes: &[u32], most_ties: usize) -> Result<()> {
    const SAMPLE: usize = 4096;
    if n_dyads(nodes.len(), terms.directed) <= most_ties {
        return Ok(());
    }
    let rng = &mut stream(0, 0);
    let mut ties_of_a_pair = || {
        let i = below(rng, nodes.len());
        let j = (i + 1 + below(rng, nodes.len() - 1)) % nodes.len();
        let [_, forward, backward, both] =
            Dyad::new(terms, energy, nodes[i], nodes[j]).probabilities();
        forward + backward + 2.0 * both
    };
    let total: f64 = (0..SAMPLE).map(|_| ties_of_a_pair()).sum();
    // Less a few, so that one lucky pair in a vast sparse network does not decide.
    if (total - 4.0) / SAMPLE as f64 * n_dyads(nodes.len(), false) as f64 > most_ties as f64 {
        return Err(Error::Intractable(format!(
            "At these coefficients a network has too many ties to draw: the limit is {most_ties}. \
             Use a coefficient of edges, or a prior for it, that keeps the network sparse."
        )));
    }
    Ok(())
}

/// What a run from the empty graph showed.
pub struct Pilot {
    /// Where it ended.
    pub graph: Graph,
    /// The autocorrelation time of the slowest statistic, in sweeps.
    pub time: f64,
    /// The sweeps that a chain needs to forget the empty graph.
    pub burn_in: usize,
    pub sweep_work: f64,
    pub settled: bool,
}

impl Pilot {
    pub fn run(
        model: &BlockModel<'_>,
        least_sweeps: usize,
        rng: &mut Rng,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let mut graph = model.empty_graph();
        if !model.needs_chain() {
            return Ok(Self { graph, time: 1.0, burn_in: 1, sweep_work: 0.0, settled: true });
        }
        let (mut sampler, mut length) = (model.sampler(stop), least_sweeps);
        let mut series = vec![Vec::new(); model.terms.tie_column() + 1];
        loop {
            for index in series[0].len()..length {
                model.step(&mut sampler, &mut graph, index, rng)?;
                let statistics = model.terms.sufficient(&graph, model.nodes);
                series.iter_mut().zip(statistics).for_each(|(column, value)| column.push(value));
            }
            let kept = length / 4;
            let time = largest(series.iter().map(|column| autocorrelation_time(&column[kept..])));
            let arrival = series.iter().map(|column| arrival(column)).max().unwrap_or(0);
            let settled = length as f64 >= SPANS * time && arrival <= kept;
            if settled || length >= MOST_SWEEPS || sampler.work > MOST_WORK / 2.0 {
                let burn_in = (arrival + (2.5 * time) as usize).min(length / 2);
                let sweep_work = sampler.work / length as f64;
                return Ok(Self { graph, time, burn_in, sweep_work, settled });
            }
            length *= 2;
        }
    }
}

/// The first step at which `series` comes within a standard deviation of its later level.
fn arrival(series: &[f64]) -> usize {
    let later = &series[series.len() / 2..];
    let level = mean(later);
    let variance = later.iter().map(|x| (x - level).powi(2)).sum::<f64>() / later.len() as f64;
    let reach = variance.sqrt() + 1e-9 * level.abs();
    let side = (series[0] - level).signum();
    series.iter().position(|x| side * (x - level) <= reach).unwrap_or(series.len())
}

/// A pilot for each block of a model that is the same in every draw.
pub fn pilot_blocks(
    scenarios: &Scenarios,
    models: &[BlockModel<'_>],
    stop: &AtomicBool,
) -> Result<Vec<Pilot>> {
    let pilot = |(index, model): (usize, &BlockModel<'_>)| {
        // Many draws are worth a closer estimate of their spacing.
        let most = if model.nodes.len() <= WORD { 1024 } else { 256 };
        // A tiny block can afford to wait for a mode that it seldom visits.
        let affordable = 100_000 / model.nodes.len().pow(2) / models.len().isqrt();
        let least_sweeps = (scenarios.n_draws / 4).max(affordable).clamp(64, most);
        let rng = &mut stream(scenarios.seed, FIRST_STREAM + index as u64);
        Pilot::run(model, least_sweeps, rng, stop)
    };
    models.par_iter().enumerate().map(pilot).collect()
}

/// The burn-in of a block by its size, for draws that each have a model of their own.
pub struct BurnIn {
    by_class: Vec<usize>,
    pub settled: bool,
}

fn size_class(size: usize) -> usize {
    size.next_power_of_two().ilog2() as usize
}

impl BurnIn {
    /// Pilots the blocks of the first draws that have each class of size.
    pub fn choose(scenarios: &Scenarios, stop: &AtomicBool) -> Result<Self> {
        let mut classes: Vec<Vec<(usize, Members)>> = Vec::new();
        classes.resize_with(size_class(scenarios.within.n_nodes) + 1, Vec::new);
        if scenarios.within.is_dyad_independent() {
            return Ok(Self { by_class: vec![1; classes.len()], settled: true });
        }
        for draw in 0..scenarios.n_draws.min(2000) {
            for members in scenarios.blocks(draw) {
                let wanted = if members.nodes.len() <= WORD { 24 } else { 8 };
                let class = &mut classes[size_class(members.nodes.len())];
                if class.len() < wanted {
                    class.push((draw, members));
                }
            }
        }
        let (mut by_class, mut settled, mut needed) = (Vec::new(), true, LEAST_BURN_IN);
        for (class, blocks) in classes.iter().enumerate() {
            let pilot = |(index, (draw, members)): (usize, &(usize, Members))| {
                let rng = &mut stream(scenarios.seed, FIRST_STREAM + (class * WORD + index) as u64);
                let pilot =
                    Pilot::run(&BlockModel::new(scenarios, *draw, members)?, 64, rng, stop)?;
                Ok((pilot.burn_in, pilot.settled))
            };
            let mut found = blocks.par_iter().enumerate().map(pilot).collect::<Result<Vec<_>>>()?;
            found.sort_unstable();
            // Nearly the longest: one glassy draw of a wide prior must not slow all the others.
            if let Some(&(burn_in, trusted)) = found.get(found.len().saturating_sub(1) * 7 / 8) {
                needed = burn_in.max(LEAST_BURN_IN);
                settled &= trusted;
            }
            by_class.push(needed);
        }
        Ok(Self { by_class, settled })
    }

    pub fn sweeps(&self, model: &BlockModel<'_>) -> usize {
        if model.needs_chain() { self.by_class[size_class(model.nodes.len())] } else { 1 }
    }
}
