//! The move that takes one level of an attribute between its sparse and its dense phase.
//!
//! Under `triangle('grade')` each grade has phases of its own, which no jump of the whole block
//! proposes. So the level jumps as if it were a block, and a second test corrects for the ties
//! around it.

use super::jump::Jumps;
use super::{Block, Halt, Limits};
use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::random::{Rng, accept};
use crate::terms::Levels;
use crate::with_graph;

/// Sweeps cross between the phases of a smaller level.
const LEAST_MEMBERS: usize = 4;

pub struct LevelJump {
    /// The members of the level, as nodes of the block and of the network.
    positions: Vec<u32>,
    nodes: Vec<u32>,
    jumps: Jumps,
}

impl LevelJump {
    /// One for each level whose own ties depend on each other. Adds what that costs to `work`.
    pub fn all(block: Block<'_>, work: &mut f64) -> Vec<Self> {
        let mut attributes: Vec<&Levels> = Vec::new();
        for tally in block.energy.tallies.iter().filter(|tally| tally.unit.is_within()) {
            if attributes.iter().all(|known| known.codes != tally.levels.codes) {
                attributes.push(&tally.levels);
            }
        }
        let levels = attributes.into_iter().flat_map(|levels| levels.members(block.nodes));
        let new = |(_, positions): (usize, Vec<u32>)| {
            let nodes: Vec<u32> = positions.iter().map(|&at| block.nodes[at as usize]).collect();
            *work += 500.0 + 10.0 * n_dyads(nodes.len().min(WORD), block.terms.directed) as f64;
            Self { jumps: Jumps::new(Block { nodes: &nodes, ..block }), positions, nodes }
        };
        let size = block.nodes.len();
        levels
            .filter(|(_, members)| (LEAST_MEMBERS..size).contains(&members.len()))
            .map(new)
            // In a large block the second test is dear, so only a level with two phases jumps.
            .filter(|level| size <= WORD || level.jumps.tries > 1)
            .collect()
    }

    /// Returns the work done.
    pub fn jump(
        &self,
        block: Block<'_>,
        graph: &mut Graph,
        limits: Limits<'_>,
        rng: &mut Rng,
    ) -> Result<f64, Halt> {
        let old = graph.induced(&self.positions);
        let mut new = old.clone();
        self.jumps.jump(Block { nodes: &self.nodes, ..block }, &mut new, limits, rng)?;
        let work = self.jumps.tries as f64 * 40.0 * (self.nodes.len() + old.n_ties()) as f64;
        if new == old {
            return Ok(work);
        }
        let dependence = |graph: &Graph, nodes: &[u32]| with_graph!(graph, graph => block.energy.dependence(graph, nodes));
        let around = |whole: &Graph, level: &Graph| {
            dependence(whole, block.nodes) - dependence(level, &self.nodes)
        };
        let before = around(graph, &old);
        self.replace(graph, &old, &new);
        if !accept(rng, around(graph, &new) - before) {
            self.replace(graph, &new, &old);
        }
        Ok(work + 40.0 * (graph.size() + graph.n_ties()) as f64)
    }

    fn replace(&self, graph: &mut Graph, old: &Graph, new: &Graph) {
        let node = |member: usize| self.positions[member] as usize;
        old.for_each_tie(|i, j| graph.set(node(i), node(j), false));
        new.for_each_tie(|i, j| graph.set(node(i), node(j), true));
    }
}
