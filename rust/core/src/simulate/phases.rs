//! A fresh start in the right phase, for models that neither sweeps nor jumps carry across.
//!
//! Under a strong term of shared partners, the graphs of a phase are far more clustered than any
//! that a jump proposes, so a chain stays in the phase, or at the clique, where it began. Instead a
//! graph is annealed into each phase, and one of them is chosen by its weight.

use smallvec::SmallVec;

use super::jump::Component;
use super::{Halt, Path, Sampler};
use crate::graph::{Adjacency, Graph, WORD};
use crate::numeric::{dot, exponentiate, largest};
use crate::random::{Rng, categorical};
use crate::terms::Count;

/// The most by which a bound may fall short of its phase's log normalizer, for each node.
const DOUBT_PER_NODE: f64 = 2.5;
/// The work of a long path, in about nanoseconds. A phase that is dearer gets fewer stages.
const PATH_WORK: f64 = 1e8;

type Phases = SmallVec<[Component; 2]>;

/// The deepest valley in the bounds that sweeps were seen to cross. The bounds overstate it, the
/// more so in a larger block, since a phase grows from one cluster and not everywhere at once.
fn passable_depth(size: usize) -> f64 {
    ((size * size) as f64 / 18.0).clamp(8.0, 110.0)
}

/// Whether a valley of `depth` parts the first of `bounds` from every higher one.
fn is_walled(mut bounds: impl Iterator<Item = f64>, depth: f64) -> bool {
    let own = bounds.next().unwrap_or(f64::NAN);
    bounds.take_while(|&bound| bound > own - depth).all(|bound| bound <= own)
}

/// Enough stages for a weight that errs by about a factor of e.
fn path_into(phase: Component, size: usize) -> Path {
    let sweep_work = 100.0 * phase.ties * (1.0 + phase.ties / size as f64);
    let stages = (4.0 * phase.ties).min(50.0 + 2.0 * size as f64).min(PATH_WORK / sweep_work);
    Path { stages: 8 + stages as usize, sweeps: 1 }
}

impl Sampler<'_> {
    /// The peaks of the mean-field bounds that sweeps cannot pass between; none if there is one.
    fn phases(&mut self) -> Phases {
        let size = self.block.nodes.len();
        let mut counts = self.block.energy.tables.iter().map(|table| table.0);
        if size < 3 || counts.all(|count| matches!(count, Count::Degree(_))) {
            return Phases::new();
        }
        let (all, depth) = (&self.jumps().components, passable_depth(size));
        let bound = |at: usize| all[at].bound;
        let is_phase = |&at: &usize| {
            is_walled((at..all.len()).map(bound), depth)
                && is_walled((0..=at).rev().map(bound), depth)
        };
        let phases: Phases = (0..all.len()).filter(is_phase).map(|at| all[at]).collect();
        if phases.len() > 1 { phases } else { Phases::new() }
    }

    /// Those of `phases` that may hold mass. The bounds fall shortest in the denser ones.
    fn contenders(&self, phases: &[Component]) -> Phases {
        let (size, best) =
            (self.block.nodes.len() as f64, largest(phases.iter().map(|phase| phase.bound)));
        let doubt = |phase: &Component| DOUBT_PER_NODE * size.min(4.0 + phase.ties);
        phases.iter().copied().filter(|phase| phase.bound + doubt(phase) > best).collect()
    }

    /// Whether several phases may hold mass, so that each draw needs a fresh start.
    pub fn is_contested(&mut self) -> bool {
        let phases = self.phases();
        self.contenders(&phases).len() > 1
    }

    /// Replaces `graph` by a start for a run, if it could hold the run in the wrong phase.
    pub fn restart(&mut self, graph: &mut Graph, rng: &mut Rng) -> Result<(), Halt> {
        let phases = self.phases();
        match self.contenders(&phases)[..] {
            [] => {}
            [only] if self.is_safe_start(graph, only, &phases) => {}
            [only] => {
                self.limits.check(only.ties as usize)?;
                *graph = self.annealed_from(only, Path { stages: 0, sweeps: 0 }, rng).0;
            }
            ref several => *graph = self.annealed_into_one(several, rng)?,
        }
        Ok(())
    }

    /// Whether a run may start at `graph`, when of all `phases` only `own` holds mass.
    fn is_safe_start(&self, graph: &Graph, own: Component, phases: &[Component]) -> bool {
        let block = self.block;
        if graph.size() <= WORD {
            // A graph that alone outweighs the bound is no trap.
            let sufficient = block.terms.sufficient(graph, block.nodes);
            return dot(&block.energy.natural, &sufficient) >= own.bound;
        }
        // A large block's bounds average its covariates away, so its data know the phase better.
        let distance = |phase: &Component| (phase.ties - graph.n_ties() as f64).abs();
        phases.iter().all(|phase| distance(&own) <= distance(phase))
    }

    fn annealed_into_one(&mut self, phases: &[Component], rng: &mut Rng) -> Result<Graph, Halt> {
        let (size, limits) = (self.block.nodes.len(), self.limits);
        // The bound stands in for a phase that is too dense to draw.
        let mut anneal = |phase: Component| {
            let drawn = (phase.ties <= limits.most_ties as f64)
                .then(|| self.annealed_from(phase, path_into(phase, size), rng))
                .filter(|(_, weight)| !weight.is_nan());
            drawn.map_or((None, phase.bound), |(graph, weight)| (Some(graph), weight))
        };
        let (mut graphs, mut weights): (Vec<_>, Vec<_>) =
            phases.iter().map(|&phase| anneal(phase)).unzip();
        limits.check(0)?;
        exponentiate(&mut weights);
        graphs.swap_remove(categorical(rng, &weights)).ok_or(Halt::Exploded)
    }
}
