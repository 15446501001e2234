//! Bounds on what other ties add to a tie's log odds. They let a sweep skip most pairs.

use super::{Count, Energy};
use crate::graph::Side;
use crate::numeric::largest;

pub struct Walks {
    after: [&'static [Side]; 2],
    /// A bound on what one walk adds to the log odds.
    pub gain: f64,
}

impl Walks {
    /// The sides to which a walk goes on after a first step to this one.
    #[inline(always)]
    pub fn after(&self, side: Side) -> &'static [Side] {
        self.after[usize::from(side == Side::In)]
    }
}

impl Energy {
    /// The two-step walks from a tie's tail to its head that can change its log odds.
    pub fn walks(&self, directed: bool) -> Walks {
        const BOTH: &[Side] = &[Side::Out, Side::In];
        let [_, transitive, cyclic] = self.motifs;
        let (mut gain, mut cycles) = (transitive.max(cyclic).max(0.0), cyclic != 0.0);
        for (count, table) in &self.tables {
            if let Count::Edgewise(sides) = count {
                // A walk closes one triple. Of two-paths, only one tie of it gains a partner.
                let transitive = directed && *sides == (Side::Out, Side::In);
                let steepest = largest(table.windows(2).map(|pair| pair[1] - pair[0])).max(0.0);
                gain += if transitive { steepest } else { 3.0 * steepest };
                cycles |= !transitive;
            }
        }
        if self.looks_at_levels() {
            (gain, cycles) = (f64::INFINITY, true);
        }
        let after = match (self.looks_at_partners(), directed) {
            (false, _) => [&[][..]; 2],
            (true, false) => [&BOTH[..1]; 2],
            (true, true) => [BOTH, if cycles { BOTH } else { &BOTH[..1] }],
        };
        Walks { after, gain }
    }

    /// A bound on `full_change` for nodes that are far apart; see `Count::distant_bound`.
    pub fn distant_bound(&self, most_ties: usize) -> f64 {
        let counts = self.tables.iter().map(|(count, table)| count.distant_bound(table, most_ties));
        counts.chain(self.tallies.iter().map(|tally| tally.distant_bound(most_ties))).sum()
    }
}
