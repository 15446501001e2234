//! The heat-bath sweep of a large block, at a cost that follows its ties and two-paths.
//!
//! Every tie variable is redrawn from its conditional, row by row. Those between nodes that are
//! far apart are absent and have small odds with a common bound, so they are skipped at that
//! rate and the few that are hit are thinned.

use multiversion::multiversion;

use super::noise::Noise;
use super::{Block, Halt, Limits};
use crate::graph::{Adjacency, Side, WORD};
use crate::numeric::logistic;
use crate::random::{Rng, exponential, uniform};

/// A set of nodes that gives up its smallest quickly, however many nodes there are.
struct Queue {
    words: Vec<u64>,
    occupied: Vec<u64>,
}

impl Queue {
    fn new(size: usize) -> Self {
        Self { words: vec![0; size.div_ceil(WORD)], occupied: vec![0; size.div_ceil(WORD * WORD)] }
    }

    #[inline(always)]
    fn insert_if(&mut self, wanted: bool, node: usize) {
        let word = node / WORD;
        self.words[word] |= u64::from(wanted) << (node % WORD);
        self.occupied[word / WORD] |= u64::from(wanted) << (word % WORD);
    }

    /// Removes and returns the smallest node, if it is at most `limit`.
    #[inline(always)]
    fn pop_up_to(&mut self, limit: usize) -> Option<usize> {
        let group = self.occupied.iter().position(|&bits| bits != 0)?;
        let word = group * WORD + self.occupied[group].trailing_zeros() as usize;
        let node = word * WORD + self.words[word].trailing_zeros() as usize;
        (node <= limit).then(|| {
            self.words[word] &= self.words[word] - 1;
            self.occupied[group] ^= u64::from(self.words[word] == 0) << (word % WORD);
            node
        })
    }
}

/// For each node, a bound on the base odds of the ties from it.
pub fn row_odds(Block { terms, energy, nodes }: Block<'_>) -> Vec<f64> {
    let mut bounds = vec![energy.tie; nodes.len()];
    for (term, coefficients) in terms.covariates(&energy.natural) {
        term.add_row_bounds(coefficients, nodes, &mut bounds);
    }
    bounds.into_iter().map(f64::exp).collect()
}

/// One sweep. Returns the work done.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn sweep<G: Adjacency>(
    graph: &mut G,
    block: Block<'_>,
    row_odds: &[f64],
    limits: Limits<'_>,
    rng: &mut Rng,
) -> Result<f64, Halt> {
    let Block { terms, energy, nodes } = block;
    let (size, directed) = (graph.size(), graph.directed());
    let ties_at = |graph: &G, node| {
        graph.degree((Side::Out, node)) + if directed { graph.degree((Side::In, node)) } else { 0 }
    };
    let mut most_ties = (0..size).map(|node| ties_at(graph, node)).max().unwrap_or(0);
    let mut distant_odds = energy.distant_bound(most_ties).exp();
    let two_steps = energy.looks_at_partners();
    let (mut ties, mut visits) = (graph.n_ties(), 0_usize);
    let (mut near, mut noise, mut clock) = (Queue::new(size), Noise::new(), exponential(rng));

    for i in 0..size {
        limits.check(ties)?;
        let mut next = if directed { 0 } else { i + 1 };
        graph.for_each_adjacent(
            i,
            #[inline(always)]
            |partner| {
                near.insert_if(partner >= next, partner);
                if two_steps {
                    graph.for_each_adjacent(
                        partner,
                        #[inline(always)]
                        |j| near.insert_if(j >= next, j),
                    );
                }
            },
        );
        while next < size {
            // An infinite bound times a zero one is NaN; then every pair is visited.
            let rate = (row_odds[i] * distant_odds).min(1e3).max(1e-300);
            let hit = next + (clock / rate).min(size as f64) as usize;
            let mut tied = false;
            // Pairs up to the hit that are near need no clock; it runs on past them.
            while let Some(j) = near.pop_up_to(hit) {
                visits += 1;
                let (was, now) = match j == i {
                    true => (false, false),
                    false => (
                        graph.has(i, j),
                        energy.log_odds(terms, graph, nodes, i, j) > noise.next(rng),
                    ),
                };
                if was != now {
                    graph.set(i, j, now);
                    ties = if now { ties + 1 } else { ties - 1 };
                }
                (tied, next) = (now && !was, j + 1);
                if tied || j == hit {
                    clock = exponential(rng);
                    break;
                }
            }
            if !tied && next <= hit {
                if hit >= size {
                    clock = exponential(rng);
                    break;
                }
                (next, clock, visits) = (hit + 1, exponential(rng), visits + 1);
                tied = hit != i && {
                    let probability = logistic(energy.log_odds(terms, graph, nodes, i, hit));
                    let point = uniform(rng);
                    // The first test is a cheap necessary condition of the second.
                    point * rate / (1.0 + rate) < probability
                        && point * -(-rate).exp_m1() < probability
                };
                if tied {
                    graph.set(i, hit, true);
                    ties += 1;
                }
            }
            if tied {
                let j = next - 1;
                if two_steps {
                    graph.for_each_adjacent(
                        j,
                        #[inline(always)]
                        |other| near.insert_if(other >= next, other),
                    );
                }
                let busiest = ties_at(graph, i).max(ties_at(graph, j));
                if busiest > most_ties {
                    most_ties = busiest;
                    distant_odds = energy.distant_bound(most_ties).exp();
                }
            }
        }
    }
    limits.check(ties)?;
    let degree = ties as f64 / size as f64;
    Ok(30.0 * size as f64 + visits as f64 * (25.0 + 4.0 * degree))
}
