//! Measuring how many sweeps a block's chain needs to forget where it started.

use rand::seq::SliceRandom;

use super::{Block, Halt, Sampler};
use crate::graph::{Adjacency, Graph, Tie};
use crate::numeric::{dot, largest, mean};
use crate::random::Rng;

/// A run is long enough to trust once it spans this many autocorrelation times.
const SPANS: f64 = 24.0;

#[derive(Debug, Clone, Copy)]
pub struct Mixing {
    /// The integrated autocorrelation time of the slowest statistic, in sweeps.
    pub time: f64,
    /// The sweeps until nine tenths of the start's own ties had been forgotten.
    pub transient: usize,
    /// Whether the run was long enough for these figures to be trusted.
    pub settled: bool,
}

impl Mixing {
    /// The sweeps after which a draw keeps under a hundredth of its correlation with the start,
    /// if that decays geometrically. The margin covers the slower tails that real chains have.
    pub fn sweeps(self) -> f64 {
        (3.0 * self.time - 1.0).max(1.5 * self.transient as f64)
    }
}

/// Geyer's (1992) initial positive sequence estimate; 1 for independent or constant draws.
pub fn autocorrelation_time(series: &[f64]) -> f64 {
    let level = mean(series);
    let centred: Vec<f64> = series.iter().map(|value| value - level).collect();
    let variance = dot(&centred, &centred);
    if variance <= 1e-20 * dot(series, series) {
        return 1.0;
    }
    let pairs = (0..series.len() / 2)
        .map(|pair| dot(&centred, &centred[2 * pair..]) + dot(&centred, &centred[2 * pair + 1..]));
    (2.0 * pairs.take_while(|&sum| sum > 0.0).sum::<f64>() / variance - 1.0).max(1.0)
}

/// `ties` moved to other nodes that the model cannot tell from their own.
fn shuffled(ties: &[Tie], Block { terms, nodes, .. }: Block<'_>, rng: &mut Rng) -> Vec<Tie> {
    let by_class = |mut positions: Vec<u32>| {
        positions.sort_by_key(|&at| terms.class(nodes[at as usize]));
        positions
    };
    let mut positions: Vec<u32> = (0..nodes.len() as u32).collect();
    let old = by_class(positions.clone());
    positions.shuffle(rng);
    let mut image = positions.clone();
    old.into_iter().zip(by_class(positions)).for_each(|(old, new)| image[old as usize] = new);
    ties.iter().map(|tie| tie.map(|end| image[end as usize])).collect()
}

fn count_present(graph: &Graph, ties: &[Tie]) -> f64 {
    ties.iter().filter(|&&[i, j]| graph.has(i as usize, j as usize)).count() as f64
}

impl Sampler<'_> {
    /// Runs the chain from `graph` until its mixing can be judged, or for about `most_sweeps`.
    /// `observe` sees the sufficient statistics after each sweep.
    pub fn measure(
        &mut self,
        graph: &mut Graph,
        most_sweeps: usize,
        rng: &mut Rng,
        mut observe: impl FnMut(&[f64]),
    ) -> Result<Mixing, Halt> {
        let (terms, nodes) = (self.block.terms, self.block.nodes);
        let start = graph.ties();
        let strangers = shuffled(&start, self.block, rng);
        let (mut kept, mut by_chance) = (vec![start.len() as f64], vec![0.0]);
        let mut series = vec![Vec::new(); terms.tie_column() + 1];
        let mut length = 48;
        loop {
            for index in series[0].len()..length {
                self.step(graph, index, rng)?;
                let sufficient = terms.sufficient(graph, nodes);
                observe(&sufficient);
                series.iter_mut().zip(sufficient).for_each(|(column, value)| column.push(value));
                kept.push(count_present(graph, &start));
                by_chance.push(count_present(graph, &strangers));
            }
            let settled_from = length / 4;
            let time =
                largest(series.iter().map(|column| autocorrelation_time(&column[settled_from..])));
            // A chain that is caught at its start looks steady, but keeps more than chance would.
            let level = mean(&kept[length / 2..]).min(mean(&by_chance[length / 2..]));
            let transient = kept
                .iter()
                .position(|ties| ties - level <= 0.1 * (kept[0] - level))
                .unwrap_or(length);
            let settled = length as f64 >= SPANS * time && 2 * transient <= settled_from;
            if settled || length >= most_sweeps {
                return Ok(Mixing { time, transient, settled });
            }
            length *= 2;
        }
    }
}
