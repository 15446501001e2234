use super::testing::{dyads, everything};
use crate::graph::{Adjacency, BitGraph, Graph, ListGraph};
use crate::numeric::{Vector, dot};
use crate::random::{below, stream, uniform};

#[test]
fn changes_equal_differences_of_totals_in_every_representation() {
    let mut rng = stream(1, 0);
    for (size, density) in [(2, 0.5), (3, 0.5), (7, 0.2), (7, 0.9), (12, 0.5), (64, 0.1), (70, 0.1)]
    {
        for directed in [false, true] {
            let terms = everything(size, directed);
            let (nodes, dyads) = ((0..size as u32).collect::<Vec<_>>(), dyads(size, directed));
            let theta: Vec<f64> = (0..terms.n_parameters).map(|_| uniform(&mut rng)).collect();
            let energy = terms.energy(&theta, size);
            let mut graphs = [
                Graph::empty(size, directed, 0),
                Graph::Bits(BitGraph::empty(size, directed)),
                Graph::Lists(ListGraph::empty(size, directed)),
            ];
            for &[i, j] in dyads.iter().filter(|_| uniform(&mut rng) < density) {
                graphs.iter_mut().for_each(|graph| graph.set(i as usize, j as usize, true));
            }
            let totals = terms.sufficient(&graphs[0], &nodes);
            for graph in &mut graphs {
                assert_eq!(terms.sufficient(graph, &nodes), totals);
                for _ in 0..30 {
                    let [i, j] = dyads[below(&mut rng, dyads.len())].map(|node| node as usize);
                    let mut change = Vector::new();
                    terms.change(graph, &nodes, (i, j), &mut change);
                    let log_odds = energy.log_odds(&terms, graph, &nodes, i, j);
                    let [without, with] = [false, true].map(|present| {
                        let mut other = graph.clone();
                        other.set(i, j, present);
                        terms.sufficient(&other, &nodes)
                    });
                    let at =
                        |vector: &Vector, column: usize| vector.get(column).copied().unwrap_or(0.0);
                    for column in 0..energy.natural.len() {
                        let difference = at(&with, column) - at(&without, column);
                        assert!((at(&change, column) - difference).abs() < 1e-8, "column {column}");
                    }
                    assert!((log_odds - dot(&energy.natural, &change)).abs() < 1e-8);
                }
            }
        }
    }
}

#[test]
fn score_is_the_gradient_of_the_log_density() {
    let (size, mut rng) = (9, stream(2, 0));
    let mut terms = everything(size, true);
    terms.size_scaling = Some(super::SizeScaling::Log);
    let ties: Vec<_> = dyads(size, true).into_iter().filter(|_| uniform(&mut rng) < 0.5).collect();
    let sufficient =
        terms.sufficient(&Graph::from_ties(size, true, &ties), &(0..9).collect::<Vec<_>>());
    let theta: Vec<f64> = (0..terms.n_parameters).map(|_| uniform(&mut rng)).collect();
    for (parameter, score) in terms.score(&theta, size, &sufficient).into_iter().enumerate() {
        let [low, high] = [-1e-5, 1e-5].map(|step| {
            let mut moved = theta.clone();
            moved[parameter] += step;
            dot(&terms.natural(&moved, size), &sufficient)
        });
        assert!((score - (high - low) / 2e-5).abs() < 1e-4, "parameter {parameter}");
    }
}
