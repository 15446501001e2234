//! Exact draws, by the engine's sampler of independent dyads.

use super::dyads::parts;
use crate::dyadic::for_each_drawn_tie;
use crate::error::Result;
use crate::graph::Tie;
use crate::random::Rng;
use crate::terms::{Covariate, Ends, Motif, Statistic, Term, Terms};

/// The sorted ties of one network. `theta` has a class for each node. The draw is quickest when the
/// density is shared evenly between the sender and the receiver effects.
pub fn draw(theta: &[f64], directed: bool, rng: &mut Rng) -> Result<Vec<Tie>> {
    let (sender, receiver, reciprocity) = parts(theta);
    let effects = |values: &[f64], ends| {
        Statistic::Covariate(Covariate::Numeric { values: values.to_vec(), ends })
    };
    let mutual = Statistic::Motif(Motif::Mutual);
    let statistics = match directed {
        true => vec![effects(sender, Ends::Tail), effects(receiver, Ends::Head), mutual],
        false => vec![effects(sender, Ends::Both)],
    };
    let coefficients = &[1.0, 1.0, reciprocity][..statistics.len()];
    let listed = statistics.into_iter().map(|statistic| Term { statistic, offset: None });
    let terms = Terms::new(sender.len(), directed, listed)?;
    let nodes: Vec<u32> = (0..sender.len() as u32).collect();
    let mut ties = vec![];
    let energy = terms.energy(coefficients, nodes.len());
    for_each_drawn_tie(&terms, &energy, &nodes, rng, |i, j| ties.push([i as u32, j as u32]));
    ties.sort_unstable();
    Ok(ties)
}
