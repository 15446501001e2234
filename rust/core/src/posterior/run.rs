//! Several chains, advanced in turns on the current thread pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::ScopeFifo;

use super::chain::Chain;
use super::problem::Problem;
use super::record::Draws;
use super::state::{self, State};
use super::tuning::Step;
use super::worker::Context;
use crate::error::{Result, require};
use crate::random::stream;

/// The work of one turn. Short turns keep the chains level, and all threads busy to the end.
const TURN: f64 = 5e6;

#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub warmed: usize,
    pub draws: usize,
    pub work: f64,
}

impl From<&State> for Progress {
    fn from(state: &State) -> Self {
        Self { warmed: state.warmed, draws: state.draws, work: state.work }
    }
}

pub struct Report {
    /// Whether the auxiliary chains were as long as their measured mixing asked.
    pub auxiliary_mixed: bool,
    pub auxiliary_sweeps: usize,
    pub acceptance: Vec<(&'static str, f64)>,
}

pub struct Request<'a> {
    /// How many draws to add to each chain.
    pub draws: &'a [usize],
    pub spacing: usize,
    /// A chain stops when its total work passes this, and ends warm-up at a third of it.
    pub max_work: f64,
    /// Stops the chains after their current iteration.
    pub pause: &'a AtomicBool,
    /// Stops them at once. Each goes back to the start of its turn, so no later draw changes.
    pub stop: &'a AtomicBool,
}

struct Slot {
    index: u64,
    chain: Mutex<Option<Chain>>,
    /// Apart from the chain, so that it can be read while the chain runs.
    outbox: Mutex<(Progress, Draws)>,
}

pub struct Run {
    pub problem: Arc<Problem>,
    seed: u64,
    warmup: usize,
    slots: Vec<Slot>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run {
    /// Chain `index` depends only on the problem, `seed` and `index`.
    pub fn new(problem: Arc<Problem>, seed: u64, indices: &[u64], warmup: usize) -> Self {
        let slot = |&index| Slot { index, chain: Mutex::default(), outbox: Mutex::default() };
        Self { problem, seed, warmup, slots: indices.iter().map(slot).collect() }
    }

    /// Puts the chains where `states` left them.
    pub fn restore(&mut self, states: &[&[u8]]) -> Result<()> {
        require(states.len() == self.slots.len(), "each chain needs a state")?;
        for (slot, bytes) in self.slots.iter().zip(states) {
            if let Some(snapshot) = state::from_bytes(bytes, &self.problem)? {
                lock(&slot.outbox).0 = Progress::from(&snapshot.state);
                *lock(&slot.chain) = Some(Chain::new(&self.problem, snapshot));
            }
        }
        Ok(())
    }

    pub fn states(&self) -> Vec<Vec<u8>> {
        self.slots
            .iter()
            .map(|slot| state::to_bytes(lock(&slot.chain).as_ref().map(Chain::snapshot).as_ref()))
            .collect()
    }

    pub fn progress(&self) -> Vec<Progress> {
        self.slots.iter().map(|slot| lock(&slot.outbox).0).collect()
    }

    /// The draws of each chain since the last call.
    pub fn take(&self) -> Vec<Draws> {
        self.slots.iter().map(|slot| std::mem::take(&mut lock(&slot.outbox).1)).collect()
    }

    pub fn reports(&self) -> Vec<Report> {
        let report = |chain: &Chain| {
            let (state, tuning) = (&chain.state, &chain.state.tuning);
            let share = |[accepted, tried]: [f64; 2]| (tried > 0.0).then(|| accepted / tried);
            let rates = [
                ("within", Step::rate(&tuning.block_steps)),
                ("mean", Step::rate(&tuning.mean.steps)),
                ("between", Step::rate(&tuning.between.steps)),
                ("membership", share(state.memberships)),
                ("regroup", share(state.regroups)),
            ];
            let acceptance =
                rates.into_iter().filter_map(|(name, rate)| Some((name, rate?))).collect();
            Report {
                auxiliary_mixed: tuning.lengths.suffice(),
                auxiliary_sweeps: tuning.lengths.longest_used(),
                acceptance,
            }
        };
        let unstarted =
            || Report { auxiliary_mixed: true, auxiliary_sweeps: 0, acceptance: Vec::new() };
        self.slots
            .iter()
            .map(|slot| lock(&slot.chain).as_ref().map_or_else(unstarted, report))
            .collect()
    }

    pub fn advance(&self, request: &Request<'_>) -> Result<()> {
        require(
            request.draws.len() == self.slots.len() && request.spacing > 0,
            "each chain needs a number of draws",
        )?;
        if !self.problem.prepare(request.stop) {
            return Ok(());
        }
        rayon::scope_fifo(|scope| {
            for (slot, draws) in self.slots.iter().zip(request.draws) {
                let goal = lock(&slot.outbox).0.draws + draws;
                self.take_turns(scope, slot, goal, request);
            }
        });
        Ok(())
    }

    fn take_turns<'s>(
        &'s self,
        scope: &ScopeFifo<'s>,
        slot: &'s Slot,
        goal: usize,
        request: &'s Request<'s>,
    ) {
        scope.spawn_fifo(move |scope| {
            if self.turn(slot, goal, request) {
                self.take_turns(scope, slot, goal, request);
            }
        });
    }

    /// Returns whether the chain has more to do.
    fn turn(&self, slot: &Slot, goal: usize, request: &Request<'_>) -> bool {
        let (problem, stopped) = (&*self.problem, || request.stop.load(Ordering::Relaxed));
        let mut held = lock(&slot.chain);
        let before = held.as_ref().map(Chain::snapshot);
        let chain = held.get_or_insert_with(|| {
            Chain::start(problem, self.warmup, request.stop, stream(self.seed, slot.index))
        });
        let unfinished = |state: &State| {
            let wanted =
                state.warmup_left > 0 || (state.draws < goal && state.work < request.max_work);
            wanted && !stopped() && !request.pause.load(Ordering::Relaxed)
        };
        let (mut draws, until) = (Draws::default(), chain.state.work + TURN);
        let parallel = rayon::current_num_threads() > self.slots.len();
        while unfinished(&chain.state) && chain.state.work < until {
            let warming = chain.state.warmup_left > 0;
            chain.iterate(Context { problem, stop: request.stop, warming, parallel });
            let state = &mut chain.state;
            if warming {
                state.warmed += 1;
                state.warmup_left =
                    if 3.0 * state.work < request.max_work { state.warmup_left - 1 } else { 0 };
            } else if state.since_draw + 1 < request.spacing {
                state.since_draw += 1;
            } else {
                (state.since_draw, state.draws) = (0, state.draws + 1);
                draws.push(problem, chain);
            }
        }
        if stopped() {
            *held = before.map(|snapshot| Chain::new(problem, snapshot));
            return false;
        }
        let mut outbox = lock(&slot.outbox);
        outbox.0 = Progress::from(&chain.state);
        outbox.1.append(draws);
        unfinished(&chain.state)
    }
}
