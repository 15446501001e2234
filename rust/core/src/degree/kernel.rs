//! A degree model's `Posterior` as a sampler that `chains::Run` can advance.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::posterior::{Posterior, State};
use crate::chains::{Kernel, Setting};
use crate::error::Result;
use crate::random::Rng;

#[derive(Clone, Serialize, Deserialize)]
pub struct Chain {
    state: State,
    work: f64,
}

impl Kernel for Posterior {
    type Chain = Chain;
    type Snapshot = Chain;
    /// Parameter vectors, end to end.
    type Draws = Vec<f64>;

    fn start(&self, rng: Rng, _stop: &AtomicBool) -> Chain {
        Chain { state: self.first_state(rng), work: 0.0 }
    }

    fn snapshot(chain: &Chain) -> Chain {
        chain.clone()
    }

    fn resume(&self, chain: Chain) -> Option<Chain> {
        self.fits(&chain.state).then_some(chain)
    }

    fn iterate(&self, chain: &mut Chain, setting: Setting<'_>) -> Result<()> {
        chain.work += self.update_work();
        self.update(&mut chain.state, setting.clock.warmup_left > 0)
    }

    fn work(chain: &Chain) -> f64 {
        chain.work
    }

    fn record(&self, chain: &Chain, draws: &mut Vec<f64>) {
        draws.extend(&chain.state.theta);
    }

    fn append(draws: &mut Vec<f64>, later: Vec<f64>) {
        draws.extend(later);
    }
}
