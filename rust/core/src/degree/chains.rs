//! Several chains of a degree model's posterior, kept level on the current thread pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::posterior::{Posterior, State};
use crate::error::{Error, Result, require};
use crate::random::stream;

/// The work between two looks at the stop flag, unless one iteration is more.
const TURN: f64 = 1e7;

#[derive(Clone, Serialize, Deserialize)]
struct Chain {
    state: State,
    warmup_left: usize,
    warmed: usize,
    since_draw: usize,
    draws: usize,
    work: f64,
}

pub struct Chains {
    pub posterior: Posterior,
    /// Each chain as its last turn left it, with the draws that have not been taken.
    slots: Vec<Mutex<(Chain, Vec<f64>)>>,
}

impl Chains {
    /// Chain `index` depends only on the posterior, `seed` and `index`.
    pub fn new(posterior: Posterior, seed: u64, indices: &[u64], warmup: usize) -> Self {
        let slot = |&index| {
            let state = posterior.start(stream(seed, index));
            let chain =
                Chain { state, warmup_left: warmup, warmed: 0, since_draw: 0, draws: 0, work: 0.0 };
            Mutex::new((chain, vec![]))
        };
        Self { slots: indices.iter().map(slot).collect(), posterior }
    }

    fn slot(&self, chain: usize) -> MutexGuard<'_, (Chain, Vec<f64>)> {
        self.slots[chain].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn each<T>(&self, read: impl Fn(&mut (Chain, Vec<f64>)) -> T) -> Vec<T> {
        (0..self.slots.len()).map(|chain| read(&mut self.slot(chain))).collect()
    }

    /// For each chain: warm-up iterations, draws and work done.
    pub fn progress(&self) -> Vec<(usize, usize, f64)> {
        self.each(|(chain, _)| (chain.warmed, chain.draws, chain.work))
    }

    /// Each chain's parameter vectors since the last call, end to end.
    pub fn take(&self) -> Vec<Vec<f64>> {
        self.each(|(_, draws)| std::mem::take(draws))
    }

    pub fn states(&self) -> Vec<Vec<u8>> {
        self.each(|(chain, _)| rmp_serde::to_vec(chain).expect("a chain is plain data"))
    }

    pub fn restore(&self, states: &[Vec<u8>]) -> Result<()> {
        require(states.len() == self.slots.len(), "each chain needs a state")?;
        for (index, bytes) in states.iter().enumerate() {
            let chain = rmp_serde::from_slice(bytes).ok();
            self.slot(index).0 = chain
                .filter(|chain: &Chain| self.posterior.fits(&chain.state))
                .ok_or(Error::Invalid("the saved chains are not those of this model".into()))?;
        }
        Ok(())
    }

    /// Finishes warm-up and adds `draws[i]` draws to chain i. A chain stops when its total work
    /// passes `max_work`, and ends warm-up at a third of that.
    pub fn advance(
        &self,
        draws: &[usize],
        spacing: usize,
        max_work: f64,
        stop: &AtomicBool,
    ) -> Result<()> {
        require(draws.len() == self.slots.len(), "each chain needs a number of draws")?;
        let goals: Vec<usize> =
            self.progress().iter().zip(draws).map(|(p, more)| p.1 + more).collect();
        let turn = |(index, &goal): (usize, &usize)| -> Result<bool> {
            let (mut chain, mut drawn) = (self.slot(index).0.clone(), vec![]);
            let until = chain.work + TURN;
            let unfinished = |chain: &Chain| {
                let wanted = chain.warmup_left > 0 || (chain.draws < goal && chain.work < max_work);
                wanted && !stop.load(Ordering::Relaxed)
            };
            while unfinished(&chain) && chain.work < until {
                self.iterate(&mut chain, spacing, max_work, &mut drawn)?;
            }
            let (more, mut slot) = (unfinished(&chain), self.slot(index));
            slot.0 = chain;
            slot.1.append(&mut drawn);
            Ok(more)
        };
        while goals.par_iter().enumerate().map(turn).try_reduce(|| false, |a, b| Ok(a || b))? {}
        Ok(())
    }

    fn iterate(
        &self,
        chain: &mut Chain,
        spacing: usize,
        max_work: f64,
        drawn: &mut Vec<f64>,
    ) -> Result<()> {
        self.posterior.iterate(&mut chain.state, chain.warmup_left > 0)?;
        chain.work += self.posterior.work();
        if chain.warmup_left > 0 {
            chain.warmed += 1;
            chain.warmup_left = if 3.0 * chain.work < max_work { chain.warmup_left - 1 } else { 0 };
        } else if chain.since_draw + 1 < spacing {
            chain.since_draw += 1;
        } else {
            (chain.since_draw, chain.draws) = (0, chain.draws + 1);
            drawn.extend(&chain.state.theta);
        }
        Ok(())
    }
}
