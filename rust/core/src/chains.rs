//! Several Markov chains of any sampler, advanced in turns on the current thread pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::ScopeFifo;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require};
use crate::random::{Rng, stream};

/// The work of one turn. Short turns keep the chains level, and all threads busy to the end.
const TURN: f64 = 5e6;

/// A sampler. Work is counted in about nanoseconds of one core.
pub trait Kernel: Send + Sync {
    type Chain: Send;
    /// All that decides a chain's future draws. Saved fits hold it, so its fields are a format.
    type Snapshot: Serialize + DeserializeOwned;
    type Draws: Default + Send;

    /// Builds what all chains share. Returns false if stopped first.
    fn prepare(&self, _stop: &AtomicBool) -> bool {
        true
    }
    fn start(&self, rng: Rng, stop: &AtomicBool) -> Self::Chain;
    fn snapshot(chain: &Self::Chain) -> Self::Snapshot;
    /// `None` if the snapshot is of another model.
    fn resume(&self, snapshot: Self::Snapshot) -> Option<Self::Chain>;
    fn iterate(&self, chain: &mut Self::Chain, setting: Setting<'_>) -> Result<()>;
    fn work(chain: &Self::Chain) -> f64;
    fn record(&self, chain: &Self::Chain, draws: &mut Self::Draws);
    fn append(draws: &mut Self::Draws, later: Self::Draws);
}

/// What an iteration may know of its run.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub clock: Clock,
    /// Abandons the iteration, whose work is then discarded.
    pub stop: &'a AtomicBool,
    /// Whether there are threads to spare within a chain. It must never change a result.
    pub parallel: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clock {
    /// Iterations of warm-up done, and still to do.
    pub warmed: usize,
    pub warmup_left: usize,
    pub draws: usize,
    /// Iterations since the last stored draw.
    since_draw: usize,
    pub work: f64,
}

impl Clock {
    /// Counts an iteration. Returns whether it is a draw to store.
    fn tick(&mut self, work: f64, request: &Request<'_>) -> bool {
        self.work = work;
        if self.warmup_left > 0 {
            self.warmed += 1;
            self.warmup_left = if 3.0 * work < request.max_work { self.warmup_left - 1 } else { 0 };
            return false;
        }
        self.since_draw =
            if self.since_draw + 1 < request.spacing { self.since_draw + 1 } else { 0 };
        self.draws += usize::from(self.since_draw == 0);
        self.since_draw == 0
    }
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

struct Slot<K: Kernel> {
    index: u64,
    /// `None` until it starts.
    chain: Mutex<Option<K::Chain>>,
    /// Apart from the chain, so that it can be read while the chain runs.
    outbox: Mutex<(Clock, K::Draws)>,
}

pub struct Run<K: Kernel> {
    pub kernel: Arc<K>,
    seed: u64,
    slots: Vec<Slot<K>>,
}

/// What the turns of one `advance` share.
struct Round<'a> {
    request: &'a Request<'a>,
    failure: OnceLock<Error>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<K: Kernel> Run<K> {
    /// Chain `index` depends only on the kernel, `seed` and `index`.
    pub fn new(kernel: Arc<K>, seed: u64, indices: &[u64], warmup: usize) -> Self {
        let clock = Clock { warmup_left: warmup, ..Clock::default() };
        let slot = |&index| Slot {
            index,
            chain: Mutex::default(),
            outbox: Mutex::new((clock, K::Draws::default())),
        };
        Self { kernel, seed, slots: indices.iter().map(slot).collect() }
    }

    /// Puts the chains where `states` left them.
    pub fn restore(&mut self, states: &[Vec<u8>]) -> Result<()> {
        let fault = || {
            Error::Invalid(
                "The saved state of a chain is damaged, or belongs to another fit.".into(),
            )
        };
        require(states.len() == self.slots.len(), "each chain needs a state")?;
        for (slot, bytes) in self.slots.iter().zip(states) {
            let (clock, snapshot): (Clock, Option<K::Snapshot>) =
                rmp_serde::from_slice(bytes).map_err(|_| fault())?;
            *lock(&slot.chain) = snapshot
                .map(|snapshot| self.kernel.resume(snapshot).ok_or_else(fault))
                .transpose()?;
            lock(&slot.outbox).0 = clock;
        }
        Ok(())
    }

    /// Each chain as MessagePack.
    pub fn states(&self) -> Vec<Vec<u8>> {
        let saved = self.clocks().into_iter().zip(self.inspect(K::snapshot));
        saved
            .map(|state| rmp_serde::to_vec_named(&state).expect("a state holds only plain data"))
            .collect()
    }

    /// What `read` finds in each chain that has started. It waits for their turns to end.
    pub fn inspect<T>(&self, read: impl Fn(&K::Chain) -> T) -> Vec<Option<T>> {
        self.slots.iter().map(|slot| lock(&slot.chain).as_ref().map(&read)).collect()
    }

    pub fn clocks(&self) -> Vec<Clock> {
        self.slots.iter().map(|slot| lock(&slot.outbox).0).collect()
    }

    /// The draws of each chain since the last call.
    pub fn take(&self) -> Vec<K::Draws> {
        self.slots.iter().map(|slot| std::mem::take(&mut lock(&slot.outbox).1)).collect()
    }

    pub fn advance(&self, request: &Request<'_>) -> Result<()> {
        require(
            request.draws.len() == self.slots.len() && request.spacing > 0,
            "each chain needs a number of draws",
        )?;
        let round = Round { request, failure: OnceLock::new() };
        if self.kernel.prepare(request.stop) {
            rayon::scope_fifo(|scope| {
                for ((slot, clock), draws) in
                    self.slots.iter().zip(self.clocks()).zip(request.draws)
                {
                    self.take_turns(scope, slot, clock.draws + draws, &round);
                }
            });
        }
        round.failure.into_inner().map_or(Ok(()), Err)
    }

    fn take_turns<'s>(
        &'s self,
        scope: &ScopeFifo<'s>,
        slot: &'s Slot<K>,
        goal: usize,
        round: &'s Round<'s>,
    ) {
        scope.spawn_fifo(move |scope| match self.turn(slot, goal, round.request) {
            Ok(true) if round.failure.get().is_none() => self.take_turns(scope, slot, goal, round),
            Ok(_) => {}
            Err(error) => drop(round.failure.set(error)),
        });
    }

    /// Returns whether the chain has more to do.
    fn turn(&self, slot: &Slot<K>, goal: usize, request: &Request<'_>) -> Result<bool> {
        let (stop, mut clock, mut held) = (request.stop, lock(&slot.outbox).0, lock(&slot.chain));
        let unfinished = |clock: Clock| {
            let wanted =
                clock.warmup_left > 0 || (clock.draws < goal && clock.work < request.max_work);
            wanted && !stop.load(Ordering::Relaxed) && !request.pause.load(Ordering::Relaxed)
        };
        if !unfinished(clock) {
            return Ok(false);
        }
        let before = held.as_ref().map(K::snapshot);
        let chain =
            held.get_or_insert_with(|| self.kernel.start(stream(self.seed, slot.index), stop));
        let (mut draws, until) = (K::Draws::default(), clock.work + TURN);
        let parallel = rayon::current_num_threads() > self.slots.len();
        while unfinished(clock) && clock.work < until {
            self.kernel.iterate(chain, Setting { clock, stop, parallel })?;
            if clock.tick(K::work(chain), request) {
                self.kernel.record(chain, &mut draws);
            }
        }
        if stop.load(Ordering::Relaxed) {
            *held = before.and_then(|snapshot| self.kernel.resume(snapshot));
            return Ok(false);
        }
        let mut outbox = lock(&slot.outbox);
        outbox.0 = clock;
        K::append(&mut outbox.1, draws);
        Ok(unfinished(clock))
    }
}
