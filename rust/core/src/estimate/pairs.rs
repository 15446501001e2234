//! Filling a table of choices from a network, at a cost that follows its ties and two-paths.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::choices::{Change, Choice, Choices, Sheet};
use super::crowd::{Class, Crowd, own_changes};
use super::{Observed, Part, check};
use crate::dyadic::Composition;
use crate::error::{Error, Result};
use crate::graph::{Adjacency, Graph, Side, WORD, n_dyads};
use crate::terms::{Terms, classify};

/// Distant pairs are stored until a sheet has this many rows, and after that made as needed.
const MOST_ROWS: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// Each tie variable given all the others: the pseudo-likelihood.
    Conditional,
    /// Each dyad on its own: the likelihood of the dyad-independent part of the model.
    Independent,
}

/// The pairs of one block, or those between blocks.
struct Pairs<'a> {
    terms: &'a Terms,
    nodes: &'a [u32],
    /// Large graphs end in two isolates that stand for any distant node.
    graph: Graph,
    missing: Graph,
    /// The block of each node, where only the pairs between blocks count.
    apart: Option<&'a [u32]>,
    conditional: bool,
    paired: bool,
    stop: &'a AtomicBool,
}

impl Pairs<'_> {
    fn ordered(&self) -> bool {
        self.terms.directed && !self.paired
    }

    fn counts(&self, i: usize, j: usize) -> bool {
        (i < j || (i > j && self.ordered())) && self.apart.is_none_or(|of| of[i] != of[j])
    }

    fn is_full(&self, node: usize) -> bool {
        let cap = self.terms.max_out_degree.filter(|_| self.conditional);
        cap.is_some_and(|most| self.graph.degree((Side::Out, node)) >= most)
    }

    fn add_dependence(&self, pair: (usize, usize), sign: f64, change: &mut Change) {
        if self.conditional {
            self.terms.for_each_dependent_change(&self.graph, pair, |column, value| {
                change.push((column as u32, sign * value))
            });
        }
    }

    fn add_pair(&self, mut i: usize, mut j: usize, choice: &mut Choice, sheet: &mut Sheet) {
        if self.paired && self.missing.has(i, j) {
            (i, j) = (j, i);
        }
        let tied = self.graph.has(i, j);
        if self.missing.has(i, j) || (!tied && self.is_full(i)) {
            return;
        }
        own_changes(self.terms, self.nodes[i], self.nodes[j], self.paired, choice);
        self.add_dependence((i, j), 1.0, &mut choice.forward);
        if self.conditional {
            self.terms.for_each_level_change(&self.graph, self.nodes, (i, j), |column, value| {
                choice.forward.push((column as u32, value))
            });
        }
        let backward = match self.paired {
            true if self.missing.has(j, i) => 4,
            true => 2 * usize::from(self.graph.has(j, i)),
            false => 0,
        };
        choice.outcomes = [0.0; 6];
        choice.outcomes[backward + usize::from(tied)] = 1.0;
        sheet.add(choice);
    }

    fn add_all(&self, sheet: &mut Sheet) {
        let mut choice = Choice::default();
        for i in 0..self.nodes.len() {
            for j in (0..self.nodes.len()).filter(|&j| self.counts(i, j)) {
                self.add_pair(i, j, &mut choice, sheet);
            }
        }
    }

    /// Each node's class, and the classes. With `by_block` no class spans two blocks.
    fn classes(&self, by_block: bool) -> (Vec<u32>, Vec<Class>) {
        let size = self.nodes.len();
        let by_degree = self.conditional && self.terms.looks_at_degrees();
        let block = |node: usize| self.apart.filter(|_| by_block).map(|of| of[node]);
        let level_degrees = |node: usize| match self.conditional {
            true => self.terms.level_degrees(&self.graph, self.nodes, node),
            false => Vec::new(),
        };
        let (class_of, firsts) = classify((0..size).map(|node| {
            let degrees = || [Side::Out, Side::In].map(|side| self.graph.degree((side, node)));
            (
                self.terms.class(self.nodes[node]),
                by_degree.then(degrees),
                level_degrees(node),
                block(node),
            )
        }));
        let class = |&first: &u32| {
            let (first, mut as_tail, mut as_head) = (first as usize, Vec::new(), Vec::new());
            self.add_dependence((first, size), 1.0, &mut as_tail);
            self.add_dependence((size, first), 1.0, &mut as_head);
            self.add_dependence((size, size + 1), -1.0, &mut as_head);
            let (node, full, block) = (self.nodes[first], self.is_full(first), block(first));
            let (level_degrees, taken) = (level_degrees(first), Vec::new());
            Class { node, members: 0.0, as_tail, as_head, level_degrees, full, block, taken }
        };
        let mut classes: Vec<Class> = firsts.iter().map(class).collect();
        class_of.iter().for_each(|&class| classes[class as usize].members += 1.0);
        (class_of, classes)
    }

    /// Adds the pairs that are near or missing, and returns the rest. `inside` holds the blocks
    /// whose own pairs do not count.
    fn add_near(&self, inside: &[Part], most_classes: usize, sheet: &mut Sheet) -> Result<Crowd> {
        let inside: Vec<_> =
            inside.iter().map(|block| Composition::new(self.terms, &block.nodes)).collect();
        // Where few classes span two blocks, splitting them is cheaper than listing their pairs.
        let kinds = self.terms.representatives().len();
        let split = inside.iter().map(Composition::n_classes).sum::<usize>();
        let by_block = kinds > WORD && split <= kinds * 3 / 2;
        let (class_of, mut classes) = self.classes(by_block);
        if classes.len() > most_classes {
            return Err(Error::Invalid(format!(
                "The terms tell apart {} kinds of node, and a fit visits every pair of kinds. The \
                 limit is {most_classes} kinds: round the numeric covariates, or group the levels.",
                classes.len()
            )));
        }
        let mut taken: FxHashMap<[u32; 2], f64> = FxHashMap::default();
        let mut take = |i: usize, j: usize, pairs: f64| {
            let (a, b) = (class_of[i], class_of[j]);
            *taken
                .entry(if self.ordered() { [a, b] } else { [a.min(b), a.max(b)] })
                .or_default() += pairs;
        };
        for block in inside.iter().filter(|_| !by_block) {
            check(self.stop)?;
            block.for_each_pair(|u, v, pairs| {
                take(u as usize, v as usize, pairs);
                if self.ordered() {
                    take(v as usize, u as usize, pairs);
                }
            });
        }
        let reach = if self.conditional { self.terms.reach() } else { 1 };
        let mut seen_from = vec![usize::MAX; self.nodes.len()];
        let (mut near, mut choice) = (Vec::new(), Choice::default());
        for i in 0..self.nodes.len() {
            check(self.stop)?;
            let mut meet = |node: usize, near: &mut Vec<usize>| {
                if std::mem::replace(&mut seen_from[node], i) != i {
                    near.push(node);
                }
            };
            meet(i, &mut near);
            let mut frontier = 0..1;
            for _ in 0..reach {
                for position in frontier.clone() {
                    self.graph.for_each_adjacent(near[position], |node| meet(node, &mut near));
                }
                frontier = frontier.end..near.len();
            }
            self.missing.for_each_adjacent(i, |node| meet(node, &mut near));
            for j in near.drain(..).filter(|&j| self.counts(i, j)) {
                take(i, j, 1.0);
                self.add_pair(i, j, &mut choice, sheet);
            }
        }
        taken.into_iter().for_each(|([a, b], pairs)| classes[a as usize].taken.push((b, pairs)));
        classes.iter_mut().for_each(|class| class.taken.sort_unstable_by_key(|taken| taken.0));
        Ok(Crowd { classes, ordered: self.ordered(), paired: self.paired })
    }

    fn add_distant(&self, crowd: Crowd, sheet: &mut Sheet) -> Result<()> {
        let (mut merged, mut seen) = (Sheet::default(), 0);
        for first in 0..crowd.classes.len() {
            check(self.stop)?;
            // Rows that do not merge take longer to store than to make for each of a few passes.
            let distinct = seen > 10_000 && merged.rows.len() > seen / 10 * 9;
            if distinct || sheet.rows.len() + merged.rows.len() > MOST_ROWS {
                sheet.crowds.push(crowd);
                return Ok(());
            }
            crowd.for_each_choice(self.terms, first, 1, |choice| {
                merged.add(choice);
                seen += 1;
            });
        }
        merged.rows.iter_mut().for_each(|choice| sheet.add(choice));
        Ok(())
    }
}

impl Choices {
    /// The choices within blocks, or else `between` them. A large block may have at most
    /// `most_classes` kinds of node.
    pub fn new(
        terms: Arc<Terms>,
        observed: Observed<'_>,
        between: bool,
        response: Response,
        most_classes: usize,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let (directed, conditional) = (terms.directed, response == Response::Conditional);
        let paired = terms.has_reciprocity() && !conditional;
        let mut choices = Self { terms: terms.clone(), sheets: vec![], variables: 0.0, ties: 0.0 };
        let (parts, inside) = match between {
            true => (vec![observed.between()], observed.blocks()),
            false => (observed.blocks(), Vec::new()),
        };
        let variables = |part: &Part| n_dyads(part.nodes.len(), directed) as f64;
        choices.variables -= inside.iter().map(variables).sum::<f64>();
        for part in &parts {
            check(stop)?;
            choices.variables += variables(part) - part.missing.len() as f64;
            choices.ties += part.ties.len() as f64;
            let size = part.nodes.len();
            let padded = if size > WORD { size + 2 } else { size };
            let pairs = Pairs {
                terms: &terms,
                nodes: &part.nodes,
                graph: Graph::from_ties(padded, directed, &part.ties),
                missing: Graph::from_ties(size, directed, &part.missing),
                apart: between.then_some(observed.labels),
                conditional,
                paired,
                stop,
            };
            let sheet = choices.sheet(size);
            if size > WORD {
                pairs.add_distant(pairs.add_near(&inside, most_classes, sheet)?, sheet)?;
            } else {
                pairs.add_all(sheet);
            }
        }
        Ok(choices)
    }
}
