//! Finds blocks in a sparse network, at a cost in proportion to its ties.
//!
//! The blocks maximize the likelihood of a planted-partition model (`model`), whose fitted rates
//! set the scale of a block. So, unlike modularity, it finds small blocks in a large network.

mod activity;
mod assignment;
mod exposure;
mod graph;
mod leiden;
mod merge;
mod model;
mod pairs;
mod rescale;
mod search;

#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use self::activity::Activity;
use self::model::Model;
use self::search::{Candidate, Search};
use crate::error::{Error, Result, require};
use crate::random::{Rng, stream, uniform};

/// Small networks get more starts, up to this many ties and nodes in all.
const WORK_FOR_STARTS: usize = 200_000;

#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub n_nodes: usize,
    pub directed: bool,
    pub edges: &'a [[u32; 2]],
    /// Pairs whose tie is unknown.
    pub missing: &'a [[u32; 2]],
    /// Each node's combination of covariate levels, below `n_kinds`. Empty without covariates.
    pub kinds: &'a [u32],
    pub n_kinds: usize,
    /// Each node's block, or -1 to find it. Empty if no block is observed.
    pub observed: &'a [i32],
}

impl<'a> Data<'a> {
    pub fn new(n_nodes: usize, directed: bool, edges: &'a [[u32; 2]]) -> Self {
        Self { n_nodes, directed, edges, missing: &[], kinds: &[], n_kinds: 1, observed: &[] }
    }

    #[inline]
    fn kind(&self, node: usize) -> usize {
        self.kinds.get(node).map_or(0, |&kind| kind as usize)
    }

    fn check(&self, count: Count) -> Result<()> {
        let n_nodes = self.n_nodes;
        let is_pair =
            |&[tail, head]: &[u32; 2]| tail != head && (tail.max(head) as usize) < n_nodes;
        require(self.edges.iter().chain(self.missing).all(is_pair), "a tie must join two nodes")?;
        let fits = |length: usize| length == 0 || length == n_nodes;
        require(fits(self.kinds.len()) && fits(self.observed.len()), "each node needs one value")?;
        require((0..n_nodes).all(|node| self.kind(node) < self.n_kinds), "a kind is out of range")?;
        let (fewest, most) = count.bounds();
        require(most >= 1, "there must be at least one block")?;
        require(fewest <= n_nodes, "there are more blocks than nodes")?;
        let mut seen: Vec<i32> = self.observed.iter().copied().filter(|&b| b >= 0).collect();
        seen.sort_unstable();
        seen.dedup();
        let complete = fewest == most && seen.into_iter().eq(0..most as i32);
        require(self.observed.is_empty() || complete, "every block needs an observed node")
    }
}

/// How many blocks to find.
#[derive(Clone, Copy)]
pub enum Count {
    Exactly(usize),
    /// The most probable number up to this.
    AtMost(usize),
}

impl Count {
    fn bounds(self) -> (usize, usize) {
        match self {
            Self::Exactly(count) => (count, count),
            Self::AtMost(count) => (1, count),
        }
    }
}

/// The best partition found from several starts. Labels count from zero in order of appearance,
/// or are the observed ones. The result depends on `seed` and not on the number of threads.
pub fn best_blocks(data: &Data, count: Count, seed: u64, stop: &AtomicBool) -> Result<Vec<u32>> {
    data.check(count)?;
    let (fewest, most) = count.bounds();
    if most == 1 || data.n_nodes == 1 {
        return Ok(vec![0; data.n_nodes]);
    }
    let activities = &[Activity::even(data), Activity::from_degrees(data)];
    let search = Search { data, activities, fewest, most, stop };
    let starts = |index: usize| Model::starts(data, &activities[index], &mut stream(seed, 0));
    let (even, uneven) = rayon::join(|| starts(0), || starts(1));
    let starts = [&even[0], &uneven[0], &even[1], &uneven[1]];
    let size = data.n_nodes + data.edges.len() + data.missing.len();
    let explore = |index: usize| {
        let mut rng = stream(seed, 1 + index as u64);
        (search.explore(starts[index % starts.len()], &mut rng), rng)
    };
    let n_starts = (WORK_FOR_STARTS / size).clamp(2, 16);
    let mut found: Vec<_> = (0..n_starts).into_par_iter().map(explore).collect();
    found.sort_by(|a, b| b.0.model.score.total_cmp(&a.0.model.score));
    found.truncate(n_starts.div_ceil(3));
    let finish = |(found, mut rng)| search.finish(found, &mut rng);
    let mut candidates: Vec<_> = found.into_par_iter().map(finish).collect();
    if fewest == 1 {
        candidates.push(search.assess(vec![0; data.n_nodes]));
    }
    if search.stopped() {
        return Err(Error::Interrupted);
    }
    let best = candidates.into_iter().reduce(Candidate::or_better);
    let Candidate { mut labels, count, .. } = best.expect("there are starts");
    let mut names = graph::singletons(count);
    for (&label, &block) in labels.iter().zip(data.observed).filter(|(_, block)| **block >= 0) {
        names[label as usize] = block as u32;
    }
    labels.iter_mut().for_each(|label| *label = names[*label as usize]);
    Ok(labels)
}

/// A good partition into at most `max_blocks` blocks, at a resolution drawn around the fitted
/// one, so that chains start apart. Labels count from zero. It runs on the calling thread.
pub fn find_blocks(
    n_nodes: usize,
    directed: bool,
    edges: &[[u32; 2]],
    max_blocks: usize,
    rng: &mut Rng,
) -> Vec<u32> {
    if max_blocks <= 1 || edges.is_empty() {
        return vec![0; n_nodes];
    }
    let data = &Data::new(n_nodes, directed, edges);
    let activities = &[Activity::even(data), Activity::from_degrees(data)];
    let stop = &AtomicBool::new(false);
    let search = Search { data, activities, fewest: 1, most: max_blocks, stop };
    let [fine, _] = Model::starts(data, &activities[usize::from(uniform(rng) < 0.5)], rng);
    let found = search.polish(search.explore(&fine, rng), rng);
    search.disperse(found, rng)
}
