//! The hot loops of maximum likelihood and pseudo-likelihood, for known blocks.
//!
//! `Choices` evaluates the likelihoods that have a closed form, and `Ensemble` simulates for the
//! others. `Redraw` moves nodes among small blocks. Python takes the steps.

mod block_odds;
mod choices;
mod cliques;
mod crowd;
mod ensemble;
mod likelihood;
mod newton;
mod pairs;
mod redraw;

pub use block_odds::BlockOdds;
pub use choices::Choices;
pub use ensemble::{Draws, Ensemble, Schedule};
pub use likelihood::{Evaluation, Point, Survey};
pub use pairs::Response;
pub use redraw::Redraw;

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::graph::Tie;

fn check(stop: &AtomicBool) -> Result<()> {
    if stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

/// A network whose blocks are known. `labels` are below the number of nodes.
#[derive(Clone, Copy)]
pub struct Observed<'a> {
    pub ties: &'a [Tie],
    pub missing: &'a [Tie],
    pub labels: &'a [u32],
}

/// Some of the network's `nodes`, with ties and missing ties by position among them.
#[derive(Debug, Clone, Default)]
struct Part {
    nodes: Vec<u32>,
    ties: Vec<Tie>,
    missing: Vec<Tie>,
}

impl Observed<'_> {
    fn crosses(self, &[tail, head]: &Tie) -> bool {
        self.labels[tail as usize] != self.labels[head as usize]
    }

    /// The blocks of two nodes or more, largest first.
    fn blocks(self) -> Vec<Part> {
        let count = self.labels.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut blocks, mut positions) = (vec![Part::default(); count], Vec::new());
        for (node, &label) in self.labels.iter().enumerate() {
            let nodes = &mut blocks[label as usize].nodes;
            positions.push(nodes.len() as u32);
            nodes.push(node as u32);
        }
        let inside = |tie: &Tie| {
            let block = self.labels[tie[0] as usize] as usize;
            (!self.crosses(tie)).then(|| (block, tie.map(|node| positions[node as usize])))
        };
        self.ties.iter().filter_map(inside).for_each(|(block, tie)| blocks[block].ties.push(tie));
        for (block, tie) in self.missing.iter().filter_map(inside) {
            blocks[block].missing.push(tie);
        }
        blocks.retain(|block| block.nodes.len() > 1);
        blocks.sort_by_key(|block| std::cmp::Reverse(block.nodes.len()));
        blocks
    }

    /// All nodes, with the ties that join two blocks.
    fn between(self) -> Part {
        let crossing =
            |ties: &[Tie]| ties.iter().copied().filter(|tie| self.crosses(tie)).collect();
        let nodes = (0..self.labels.len() as u32).collect();
        Part { nodes, ties: crossing(self.ties), missing: crossing(self.missing) }
    }
}
