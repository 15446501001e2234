//! The untied pairs of nodes that are far apart, which are counted by class and never visited.

use super::choices::{Change, Choice};
use crate::terms::Terms;

/// Nodes that are alike in every pair with a distant node.
#[derive(Debug, Clone)]
pub struct Class {
    /// A member, as a node of the network.
    pub node: u32,
    pub members: f64,
    /// What a member's ties add to the change from a new tie that it sends, or receives.
    pub as_tail: Change,
    pub as_head: Change,
    /// A member's `Terms::level_degrees`, where ties are taken given the others.
    pub level_degrees: Vec<usize>,
    /// Whether a member may send no more ties.
    pub full: bool,
    /// No pair is counted between two classes that have the same block here.
    pub block: Option<u32>,
    /// Other classes in order, each with the number of pairs with it that are not distant.
    pub taken: Vec<(u32, f64)>,
}

#[derive(Debug, Clone)]
pub struct Crowd {
    pub classes: Vec<Class>,
    /// Whether a pair makes a choice in each direction.
    pub ordered: bool,
    /// Whether a choice holds the ties of both directions.
    pub paired: bool,
}

impl Crowd {
    /// At most this many choices.
    pub fn n_choices(&self) -> usize {
        self.classes.len().pow(2) / if self.ordered { 1 } else { 2 }
    }

    /// Visits the choices between class `first` and the others, unless those come under theirs.
    /// One in every `step` of them stands for them all.
    pub fn for_each_choice(
        &self,
        terms: &Terms,
        first: usize,
        step: usize,
        mut visit: impl FnMut(&mut Choice),
    ) {
        let tail = &self.classes[first];
        if tail.full {
            return;
        }
        let (mut choice, mut taken) = (Choice::default(), tail.taken.iter().peekable());
        let start = if self.ordered { 0 } else { first };
        for (second, head) in
            self.classes.iter().enumerate().skip(start + first % step).step_by(step)
        {
            let orders = if self.ordered { 1.0 } else { 0.5 };
            let mut pairs = match first == second {
                true => orders * tail.members * (tail.members - 1.0),
                false => tail.members * head.members,
            };
            while taken.next_if(|(class, _)| (*class as usize) < second).is_some() {}
            pairs -= taken.next_if(|(class, _)| *class as usize == second).map_or(0.0, |t| t.1);
            if pairs == 0.0 || (tail.block.is_some() && tail.block == head.block) {
                continue;
            }
            own_changes(terms, tail.node, head.node, self.paired, &mut choice);
            choice.forward.extend(tail.as_tail.iter().chain(&head.as_head));
            if !tail.level_degrees.is_empty() {
                terms.for_each_distant_level_change(
                    [tail.node, head.node],
                    [&tail.level_degrees, &head.level_degrees],
                    |column, value| choice.forward.push((column as u32, value)),
                );
            }
            choice.outcomes[0] = pairs * step as f64;
            visit(&mut choice);
        }
    }
}

/// Starts `choice` with what the ties between two network nodes add, whatever the other ties.
#[inline]
pub fn own_changes(terms: &Terms, tail: u32, head: u32, paired: bool, choice: &mut Choice) {
    let Choice { forward, backward, mutual, .. } = choice;
    forward.clear();
    backward.clear();
    mutual.clear();
    terms.for_each_own_change(tail, head, |column, value| forward.push((column as u32, value)));
    if paired {
        terms
            .for_each_own_change(head, tail, |column, value| backward.push((column as u32, value)));
        terms.for_each_mutual_change(tail, head, |column, value| {
            mutual.push((column as u32, value))
        });
    }
}
