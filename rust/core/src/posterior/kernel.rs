//! A `Problem` as a sampler that `chains::Run` can advance.

use std::sync::atomic::AtomicBool;

use super::chain::Chain;
use super::problem::Problem;
use super::record::Draws;
use super::state::Snapshot;
use super::worker::Context;
use crate::chains::{Kernel, Setting};
use crate::error::Result;
use crate::random::Rng;

/// Iterations at the start in which the blocks stay put, while their coefficients settle.
const SETTLING: usize = 20;
/// The iterations of warm-up at which the sites are matched.
const NEW_SITES: [usize; 2] = [40, 250];

impl Kernel for Problem {
    type Chain = Chain;
    type Snapshot = Snapshot;
    type Draws = Draws;

    fn prepare(&self, stop: &AtomicBool) -> bool {
        self.build_table(stop)
    }

    fn start(&self, rng: Rng, stop: &AtomicBool) -> Chain {
        Chain::start(self, stop, rng)
    }

    fn snapshot(chain: &Chain) -> Snapshot {
        let thetas = chain.blocks.iter().map(|block| block.theta().clone()).collect();
        Snapshot { state: chain.state.clone(), thetas }
    }

    fn resume(&self, snapshot: Snapshot) -> Option<Chain> {
        snapshot.fits(self).then(|| Chain::new(self, snapshot))
    }

    fn iterate(
        &self,
        chain: &mut Chain,
        Setting { clock, stop, parallel }: Setting<'_>,
    ) -> Result<()> {
        // The first blocks may hold a forbidden tie, which coefficients must not learn to excuse.
        let settled =
            clock.warmed >= SETTLING.min(clock.warmup_left) || self.within().has_infinite_offset();
        let context = Context { problem: self, stop, warming: clock.warmup_left > 0, parallel };
        if context.warming && NEW_SITES.contains(&clock.warmed) {
            chain.renew_sites(context);
        }
        chain.iterate(context, settled);
        Ok(())
    }

    fn work(chain: &Chain) -> f64 {
        chain.state.work
    }

    fn record(&self, chain: &Chain, draws: &mut Draws) {
        draws.push(self, chain);
    }

    fn append(draws: &mut Draws, later: Draws) {
        draws.append(later);
    }
}

impl Chain {
    /// Whether the auxiliary chains were as long as their measured mixing asked.
    pub fn auxiliary_mixed(&self) -> bool {
        self.state.tuning.lengths.suffice()
    }
}
