//! The sweep of a large block, at a cost that follows its ties and two-paths.
//!
//! Row by row, every tie variable is offered a flip, which a Metropolis rule decides: it moves
//! more often than a heat bath would. Pairs that are far apart are untied and have small odds
//! with a common bound, so they are skipped at that rate and the few that are hit are thinned.
//! Where ties are unlikely enough, the same goes for pairs that just one two-step walk joins.

use std::convert::identity;

use multiversion::multiversion;

use super::agenda::{Agenda, MANY_WALKS, Visit};
use super::noise::{Exponentials, log_flip_probability};
use super::{Block, Halt, Limits};
use crate::graph::{Adjacency, Neighbours, Side, WORD};
use crate::random::Rng;
use crate::terms::Count;

struct Row {
    /// A bound on the base log odds of the ties from this node.
    base: f64,
    /// The bound on what other ties add to a far pair, for which the next two were computed.
    distant: f64,
    log_hit_probability: f64,
    /// The mean number of pairs that one unit of exponential noise skips.
    stride: f64,
}

/// What the sweeps of one large block share.
pub struct Sweeper {
    rows: Vec<Row>,
    /// The number of pairs in a row that the rows' bounds would hit.
    pub(super) hits: f64,
    /// The base log odds by the classes of tail and head, or nothing if there are many classes.
    by_class: Vec<f64>,
    classes: Vec<u32>,
    n_classes: usize,
    agenda: Agenda,
    /// Whether an undirected row also visits the nodes before its own.
    whole_rows: bool,
}

impl Sweeper {
    pub fn new(Block { terms, energy, nodes }: Block<'_>) -> Self {
        let mut bounds = vec![energy.tie; nodes.len()];
        for (term, coefficients) in terms.covariates(&energy.natural) {
            term.add_row_bounds(coefficients, nodes, &mut bounds);
        }
        let row = |base| Row { base, distant: f64::NAN, log_hit_probability: 0.0, stride: 0.0 };
        let n_classes = terms.representatives().len();
        let by_class = (n_classes * n_classes <= 32 * nodes.len())
            .then(|| terms.by_classes(|tail, head| energy.base(terms, tail, head)));
        Self {
            hits: bounds.iter().map(|bound| bound.exp()).sum(),
            rows: bounds.into_iter().map(row).collect(),
            by_class: by_class.unwrap_or_default(),
            classes: nodes.iter().map(|&node| terms.class(node) as u32).collect(),
            n_classes,
            agenda: Agenda::new(nodes.len()),
            whole_rows: terms.directed,
        }
    }

    pub fn with_whole_rows(self) -> Self {
        Self { whole_rows: true, ..self }
    }

    #[inline(always)]
    fn base(&self, block: Block<'_>, i: usize, j: usize) -> f64 {
        if self.by_class.is_empty() {
            return block.energy.base(block.terms, block.nodes[i], block.nodes[j]);
        }
        self.by_class[self.classes[i] as usize * self.n_classes + self.classes[j] as usize]
    }

    /// Draws the hits among the pairs of row `i` from `first` on. Returns how many it tried.
    #[inline(always)]
    fn draw_hits(
        &mut self,
        block: Block<'_>,
        (i, first): (usize, usize),
        distant: f64,
        noise: &mut Exponentials,
        rng: &mut Rng,
    ) -> usize {
        let row = &mut self.rows[i];
        if row.distant != distant {
            let log_hit_probability = (row.base + distant).clamp(-300.0, 0.0);
            let stride = -1.0 / (-log_hit_probability.exp()).ln_1p();
            *row = Row { base: row.base, distant, log_hit_probability, stride };
        }
        let Row { log_hit_probability, stride, .. } = *row;
        let (size, mut j, mut tried) = (self.rows.len(), first, 0);
        loop {
            let skipped = noise.next(rng) * stride;
            if skipped >= (size - j) as f64 {
                return tried;
            }
            j += skipped as u32 as usize;
            let level = log_hit_probability - noise.next(rng);
            self.agenda.add_hit_if(level < self.base(block, i, j) + distant, j, level);
            (j, tried) = (j + 1, tried + 1);
        }
    }

    /// One sweep, in which other ties add `change` to a tie's log odds. Returns the work done.
    #[inline(always)]
    fn sweep_with<G: Adjacency>(
        &mut self,
        graph: &mut G,
        block: Block<'_>,
        limits: Limits<'_>,
        rng: &mut Rng,
        change: impl Fn(&G, usize, usize) -> f64,
    ) -> Result<f64, Halt> {
        let (energy, size, directed) = (block.energy, graph.size(), graph.directed());
        let ties_at = |graph: &G, node| {
            graph.degree((Side::Out, node))
                + if directed { graph.degree((Side::In, node)) } else { 0 }
        };
        let by_degree = energy.looks_at_degrees();
        let watched = if by_degree { 0..size } else { 0..0 };
        let mut most_ties = watched.map(|node| ties_at(graph, node)).max().unwrap_or(0);
        let mut ties = graph.n_ties();
        let mut distant = energy.distant_bound(most_ties);
        let (walks, mutual) = (energy.walks(directed), energy.mutual());
        // A pair at the end of just one walk can be skipped like a far one, at a higher rate. That
        // pays if the rate hits fewer pairs than the walks reach.
        let reached = (2.0 * ties as f64 / size as f64).powi(2);
        let patient = self.hits * (distant + walks.gain).exp() < 0.6 * reached;
        let allowance = if patient { walks.gain } else { 0.0 };
        let gains: [f64; MANY_WALKS + 1] = [0.0, walks.gain, 2.0 * walks.gain, f64::INFINITY];
        let sides = if directed { &[Side::Out, Side::In][..] } else { &[Side::Out] };
        let walk_on = identity(
            #[inline(always)]
            |agenda: &mut Agenda, graph: &G, (side, partner): Neighbours, first: usize| {
                for &next in walks.after(side) {
                    match patient {
                        true => agenda.add_walks(graph, (next, partner), first),
                        false => agenda.add_near(graph, (next, partner), first),
                    }
                }
            },
        );
        let (mut noise, mut tried, mut visits, mut changes) = (Exponentials::new(), 0, 0, 0);

        for i in 0..size {
            limits.check(ties)?;
            let first = if self.whole_rows { 0 } else { i + 1 };
            for &side in sides {
                self.agenda.add_near(graph, (side, i), first);
                graph.for_each(
                    (side, i),
                    #[inline(always)]
                    |partner| walk_on(&mut self.agenda, graph, (side, partner), first),
                );
            }
            tried += self.draw_hits(block, (i, first), distant + allowance, &mut noise, rng);
            // Where most pairs could have even odds, a deep dent keeps them from swinging.
            let dent = if self.rows[i].base > -2.5 { std::f64::consts::LN_2 } else { 0.1 };
            let mut group = first / (WORD * WORD);
            while let Some(Visit { node: j, noise: hit, walks: count }) =
                self.agenda.pop(&mut group)
            {
                visits += 1;
                let level = hit.unwrap_or(-noise.next(rng));
                let (was, base) = (graph.has(i, j), self.base(block, i, j));
                let most = || base + distant + gains[count] + mutual * f64::from(graph.has(j, i));
                if (j == i) | (patient && !was & (level >= most())) {
                    continue;
                }
                changes += 1;
                let log_odds = base + change(graph, i, j);
                if level >= log_flip_probability(if was { -log_odds } else { log_odds }, dent) {
                    continue;
                }
                graph.set(i, j, !was);
                ties = if was { ties - 1 } else { ties + 1 };
                if !was {
                    walk_on(&mut self.agenda, graph, (Side::Out, j), j + 1);
                }
                if by_degree && ties_at(graph, i).max(ties_at(graph, j)) > most_ties {
                    most_ties += 1;
                    let raised = energy.distant_bound(most_ties);
                    if raised > distant {
                        distant = raised;
                        self.agenda.clear_hits();
                        tried +=
                            self.draw_hits(block, (i, j + 1), distant + allowance, &mut noise, rng);
                    }
                }
            }
            self.agenda.clear_walks();
        }
        limits.check(ties)?;
        let change_work = 20.0 + 3.0 * ties as f64 / size as f64;
        Ok((60 * size + 5 * tried + 15 * visits) as f64 + changes as f64 * change_work)
    }
}

/// One sweep. Returns the work done. The commonest models get loops of their own.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn sweep<G: Adjacency>(
    graph: &mut G,
    block: Block<'_>,
    sweeper: &mut Sweeper,
    limits: Limits<'_>,
    rng: &mut Rng,
) -> Result<f64, Halt> {
    const EDGEWISE: Count = Count::Edgewise((Side::Out, Side::Out));
    const TWO_PATHS: Count = Count::Edgewise((Side::Out, Side::In));
    match (graph.directed(), block.energy.motifs, &block.energy.tables[..]) {
        _ if block.energy.looks_at_levels() => sweeper.sweep_with(
            graph,
            block,
            limits,
            rng,
            #[inline(always)]
            |graph, i, j| block.energy.full_change(block.terms, graph, block.nodes, i, j),
        ),
        (false, [_, 0.0, _], [(EDGEWISE, table)]) => sweeper.sweep_with(
            graph,
            block,
            limits,
            rng,
            #[inline(always)]
            |graph, i, j| EDGEWISE.change(graph, table, i, j),
        ),
        (true, [mutual, 0.0, 0.0], [(TWO_PATHS, table)]) => sweeper.sweep_with(
            graph,
            block,
            limits,
            rng,
            #[inline(always)]
            |graph, i, j| {
                mutual * f64::from(graph.has(j, i)) + TWO_PATHS.change(graph, table, i, j)
            },
        ),
        _ => sweeper.sweep_with(
            graph,
            block,
            limits,
            rng,
            #[inline(always)]
            |graph, i, j| block.energy.change(graph, i, j),
        ),
    }
}
