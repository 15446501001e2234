//! Drawing whole networks: a chain in each block, and independent dyads between blocks.
//!
//! The draws are cut into runs that each own a random stream, so threads do not affect them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::measure::{Measure, Measurements};
use super::pilot::{BlockModel, BurnIn, Pilot, pilot_blocks, require_room};
use super::scenarios::Scenarios;
use crate::dyadic::for_each_drawn_tie;
use crate::error::{Error, Result};
use crate::graph::{Adjacency, Graph, Tie};
use crate::numeric::{largest, mean};
use crate::random::{Rng, stream};

/// Few and long, so that a rare change of phase has time to happen within each.
const MOST_RUNS: usize = 16;
const SHORTEST_RUN: usize = 32;
/// The most by which the spacing is stretched when the draws prove correlated.
const MOST_STRETCH: usize = 256;
const MOST_SPACING: usize = 4096;
/// Networks are kept, to save drawing them again, while they are few and have few ties in all.
const KEPT_DRAWS: usize = 1000;
const KEPT_TIES: usize = 5_000_000;

pub struct Simulation {
    pub measurements: Measurements,
    /// The ties of every draw, or of none.
    pub networks: Vec<Vec<Tie>>,
    /// The most ties that a draw has.
    pub most_ties: usize,
    /// What `replay` needs to repeat the draws.
    pub stretch: usize,
    /// Whether the chains were seen to mix.
    pub settled: bool,
}

enum Plan<'a> {
    /// One model: each block's chain runs on from draw to draw.
    Continued(Vec<BlockModel<'a>>, Vec<Pilot>),
    /// A model for each draw, whose chains start empty.
    Restarted(BurnIn),
}

struct Drawer<'a> {
    scenarios: &'a Scenarios,
    plan: Plan<'a>,
    everyone: Vec<u32>,
    stop: &'a AtomicBool,
}

/// Draws the networks of `scenarios` and measures each. `keep` asks for their ties, if small.
pub fn simulate(
    scenarios: &Scenarios,
    measure: &Measure,
    keep: bool,
    stop: &AtomicBool,
) -> Result<Simulation> {
    let n_draws = scenarios.n_draws;
    let small = |ties: usize| n_draws == 1 || ties * n_draws <= KEPT_TIES;
    let keep = keep && n_draws <= KEPT_DRAWS;
    with_drawer(scenarios, stop, |drawer| {
        let mut stretch = 1;
        loop {
            let runs = drawer.fold(0..n_draws, stretch, |drawn: &mut Drawn, draw, graph| {
                let ties = graph.n_ties();
                drawn.ties.push(ties as f64);
                drawn.networks.extend((keep && small(ties)).then(|| graph.ties()));
                measure.record(graph, Some((scenarios, draw)), &mut drawn.measurements);
            })?;
            let Drawn { measurements, mut networks, ties } =
                runs.into_iter().fold(Drawn::default(), Drawn::joined);
            // A pilot can miss a rare phase that the draws themselves then visit for a long time.
            let time = if scenarios.is_fixed() { batch_time(&ties) } else { 1.0 };
            let correlated = time > 3.0;
            if correlated && drawer.can_stretch(stretch) {
                stretch = (stretch * time.ceil() as usize).min(MOST_STRETCH);
                continue;
            }
            if networks.len() < n_draws {
                networks.clear();
            }
            let settled = !correlated && drawer.settled();
            let most_ties = largest(ties) as usize;
            return Ok(Simulation { measurements, networks, most_ties, stretch, settled });
        }
    })
}

/// The ties of the networks that `simulate` drew, for these `draws`.
pub fn replay(
    scenarios: &Scenarios,
    draws: Range<usize>,
    stretch: usize,
    stop: &AtomicBool,
) -> Result<Vec<Vec<Tie>>> {
    let keep = |networks: &mut Vec<Vec<Tie>>, _, graph: &Graph| networks.push(graph.ties());
    let runs = with_drawer(scenarios, stop, |drawer| drawer.fold(draws, stretch, keep))?;
    Ok(runs.into_iter().flatten().collect())
}

#[derive(Default)]
struct Drawn {
    measurements: Measurements,
    networks: Vec<Vec<Tie>>,
    ties: Vec<f64>,
}

impl Drawn {
    fn joined(mut self, later: Self) -> Self {
        self.measurements.append(later.measurements);
        self.networks.extend(later.networks);
        self.ties.extend(later.ties);
        self
    }
}

/// The autocorrelation time by batch means, or 1 if the series is too short to tell.
fn batch_time(series: &[f64]) -> f64 {
    let batch = (series.len() / 24).min(32);
    let level = mean(series);
    let squares = |length: usize| {
        let sums =
            series.chunks_exact(length).map(|run| run.iter().map(|x| x - level).sum::<f64>());
        sums.map(|sum| sum * sum).sum::<f64>()
    };
    if batch < 2 || squares(1) == 0.0 { 1.0 } else { squares(batch) / squares(1) }
}

fn with_drawer<T>(
    scenarios: &Scenarios,
    stop: &AtomicBool,
    job: impl FnOnce(&Drawer<'_>) -> Result<T>,
) -> Result<T> {
    scenarios.check()?;
    let blocks = scenarios.blocks(0);
    let plan = if scenarios.is_fixed() {
        let models = blocks.iter().map(|members| BlockModel::new(scenarios, 0, members));
        let models = models.collect::<Result<Vec<_>>>()?;
        let pilots = pilot_blocks(scenarios, &models, stop)?;
        Plan::Continued(models, pilots)
    } else {
        Plan::Restarted(BurnIn::choose(scenarios, stop)?)
    };
    job(&Drawer { scenarios, plan, everyone: (0..scenarios.within.n_nodes as u32).collect(), stop })
}

fn spacing(pilot: &Pilot, stretch: usize) -> usize {
    (pilot.time.round() as usize * stretch).min(MOST_SPACING)
}

impl Drawer<'_> {
    fn settled(&self) -> bool {
        match &self.plan {
            Plan::Continued(_, pilots) => pilots.iter().all(|pilot| pilot.settled),
            Plan::Restarted(burn_in) => burn_in.settled,
        }
    }

    fn can_stretch(&self, stretch: usize) -> bool {
        let Plan::Continued(models, pilots) = &self.plan else { return false };
        let work: f64 =
            pilots.iter().map(|pilot| pilot.sweep_work * spacing(pilot, stretch) as f64).sum();
        let affordable = work < 1e5 || work * (self.scenarios.n_draws as f64) < 5e9;
        stretch < MOST_STRETCH && affordable && models.iter().any(BlockModel::needs_chain)
    }

    /// Calls `visit(state, draw, graph)` for the `wanted` draws, and returns each run's state.
    fn fold<T: Default + Send>(
        &self,
        wanted: Range<usize>,
        stretch: usize,
        visit: impl Fn(&mut T, usize, &Graph) + Sync,
    ) -> Result<Vec<T>> {
        let length = match self.plan {
            Plan::Continued(..) => self.scenarios.n_draws.div_ceil(MOST_RUNS).max(SHORTEST_RUN),
            Plan::Restarted(_) => self.scenarios.n_draws.div_ceil(1024),
        };
        let run = |run: usize| {
            let (mut state, rng) = (T::default(), &mut stream(self.scenarios.seed, run as u64));
            let mut draws = run * length..wanted.end.min((run + 1) * length);
            let mut visit = |draw: usize, graph: &Graph| {
                if draw >= wanted.start {
                    visit(&mut state, draw, graph);
                }
                if self.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
            };
            match &self.plan {
                Plan::Continued(models, pilots) => {
                    self.continue_chains(models, pilots, stretch, draws, rng, visit)?;
                }
                Plan::Restarted(burn_in) => {
                    draws.try_for_each(|draw| visit(draw, &self.restart(burn_in, draw, rng)?))?;
                }
            }
            Ok(state)
        };
        (wanted.start / length..wanted.end.div_ceil(length)).into_par_iter().map(run).collect()
    }

    fn continue_chains(
        &self,
        models: &[BlockModel<'_>],
        pilots: &[Pilot],
        stretch: usize,
        draws: Range<usize>,
        rng: &mut Rng,
        mut visit: impl FnMut(usize, &Graph) -> Result<()>,
    ) -> Result<()> {
        let mut samplers: Vec<_> = models.iter().map(|model| model.sampler(self.stop)).collect();
        let mut graphs: Vec<Graph> = pilots.iter().map(|pilot| pilot.graph.clone()).collect();
        for (count, draw) in draws.enumerate() {
            for (block, (sampler, graph)) in samplers.iter_mut().zip(&mut graphs).enumerate() {
                // The first draw from the pilot's end, or from a fresh start, waits longer.
                let count = if sampler.is_contested() {
                    sampler.restart(graph, rng).map(|()| 0)?
                } else {
                    count
                };
                let sweeps = spacing(&pilots[block], stretch);
                let first = if count == 0 { 0 } else { (count + 2) * sweeps };
                let steps =
                    if models[block].needs_chain() { first..(count + 3) * sweeps } else { 0..1 };
                steps.into_iter().try_for_each(|index| sampler.step(graph, index, rng))?;
            }
            match &graphs[..] {
                [whole] => visit(draw, whole)?,
                _ => visit(draw, &self.join(models, &graphs, draw, rng)?)?,
            }
        }
        Ok(())
    }

    fn restart(&self, burn_in: &BurnIn, draw: usize, rng: &mut Rng) -> Result<Graph> {
        let blocks = self.scenarios.blocks(draw);
        let models = blocks.iter().map(|members| BlockModel::new(self.scenarios, draw, members));
        let models = models.collect::<Result<Vec<_>>>()?;
        let mut graphs = Vec::with_capacity(models.len());
        for model in &models {
            let (mut sampler, mut graph) = (model.sampler(self.stop), model.empty_graph());
            for index in 0..burn_in.sweeps(model) {
                model.step(&mut sampler, &mut graph, index, rng)?;
            }
            graphs.push(graph);
        }
        if graphs.len() == 1 {
            Ok(graphs.remove(0))
        } else {
            self.join(&models, &graphs, draw, rng)
        }
    }

    /// The whole network: the blocks' graphs, and a fresh draw of the ties between them.
    fn join(
        &self,
        models: &[BlockModel<'_>],
        graphs: &[Graph],
        draw: usize,
        rng: &mut Rng,
    ) -> Result<Graph> {
        let (scenarios, size) = (self.scenarios, self.everyone.len());
        let mut ties: Vec<Tie> = Vec::new();
        for (model, graph) in models.iter().zip(graphs) {
            graph.for_each_tie(|tail, head| ties.push([model.nodes[tail], model.nodes[head]]));
        }
        if let Some(terms) = &scenarios.between {
            let (energy, labels) =
                (terms.energy(scenarios.between_theta(draw), size), scenarios.labels(draw));
            require_room(terms, &energy, &self.everyone, scenarios.most_ties)?;
            for_each_drawn_tie(terms, &energy, &self.everyone, rng, |tail, head| {
                if labels[tail] != labels[head] {
                    ties.push([tail as u32, head as u32]);
                }
            });
        }
        Ok(Graph::from_ties(size, scenarios.within.directed, &ties))
    }
}
