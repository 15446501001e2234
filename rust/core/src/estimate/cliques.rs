//! Dense phases that are confined to one level of a covariate.
//!
//! The jumps of a large block treat all nodes alike, so they miss the phase in which only, say, one
//! grade is complete. Sweeps would take for ever to find it.

use crate::graph::{Adjacency, Graph, WORD, n_dyads};
use crate::numeric::dot;
use crate::simulate::Block;
use crate::terms::{Count, Covariate, Motif};

const MOST_LEVELS: usize = 6;
const MOST_MEMBERS: usize = 300;

/// Whether completing the ties within some level outweighs all the graphs that look as `graph`
/// does there. Independent ties have the most entropy, which bounds the number of those.
pub fn has_heavier_clique(block: Block<'_>, graph: &Graph) -> bool {
    let Block { terms, energy, nodes } = block;
    let triples = [Motif::Transitive, Motif::Cyclic].map(|motif| energy.motifs[motif as usize]);
    let rises_for_ever =
        |(_, table): &(Count, Vec<f64>)| table[table.len() - 1] - table[table.len() - 2] > 1e-3;
    let unbounded = triples.iter().any(|&x| x > 0.0) || energy.tables.iter().any(rises_for_ever);
    if nodes.len() <= WORD || !unbounded || terms.max_out_degree.is_some() {
        return false;
    }
    let log_weight = |graph: &Graph| dot(&energy.natural, &terms.sufficient(graph, nodes));
    let (own_weight, own_ties) = (log_weight(graph), graph.ties());
    let outweighs = |members: &[usize]| {
        let pairs = members.iter().flat_map(|&i| members.iter().map(move |&j| (i, j)));
        let absent =
            pairs.filter(|&(i, j)| (i < j || (terms.directed && i > j)) && !graph.has(i, j));
        let mut ties = own_ties.clone();
        ties.extend(absent.map(|(i, j)| [i as u32, j as u32]));
        let variables = n_dyads(members.len(), terms.directed) as f64;
        let share = ((ties.len() - own_ties.len()) as f64 + 0.5) / (variables + 1.0);
        let entropy = -variables * (share * share.ln() + (1.0 - share) * (1.0 - share).ln());
        let gain = log_weight(&Graph::from_ties(nodes.len(), terms.directed, &ties)) - own_weight;
        share > 0.5 && gain > entropy + 10.0
    };
    terms.covariates(&energy.natural).any(|(term, _)| {
        if !matches!(
            term,
            Covariate::Match { .. } | Covariate::Mix { .. } | Covariate::Factor { .. }
        ) {
            return false;
        }
        let level = |&node: &usize| term.key(nodes[node] as usize);
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by_key(level);
        let mut levels: Vec<&[usize]> = order.chunk_by(|a, b| level(a) == level(b)).collect();
        levels.sort_by_key(|members| std::cmp::Reverse(members.len()));
        let largest = levels.iter().take(MOST_LEVELS).filter(|members| members.len() > 8);
        largest.map(|members| &members[..members.len().min(MOST_MEMBERS)]).any(outweighs)
    })
}
