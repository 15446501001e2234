use crate::numeric::dot;
use crate::posterior::table::Table;
use crate::random::{normal, stream};
use crate::terms::Statistic::{self, Edges, Triangle};
use crate::terms::testing::{all_graphs, model};
use crate::terms::{Motif, Terms};

/// The largest error of the table at `size` nodes, over the random coefficients that it accepts.
fn worst_error(terms: &Terms, size: usize, effort: usize) -> f64 {
    let (table, nodes, rng) = (
        Table::new(terms, size, effort, &Default::default()),
        (0..size as u32).collect::<Vec<_>>(),
        &mut stream(6, 0),
    );
    let mut states = std::collections::HashMap::new();
    for graph in all_graphs(size, terms.directed) {
        let sufficient = terms.sufficient(&graph, &nodes);
        states
            .entry(sufficient.iter().map(|&value| value as u32).collect::<Vec<_>>())
            .or_insert((sufficient, 0.0))
            .1 += 1.0;
    }
    let error = |_| {
        let theta: Vec<f64> = (0..terms.n_parameters)
            .map(|term| normal(rng) * if term == 0 { 2.0 } else { 0.7 })
            .collect();
        let energy = terms.energy(&theta, size);
        let exact: f64 = states
            .values()
            .map(|(sufficient, graphs)| graphs * dot(&energy.natural, sufficient).exp())
            .sum();
        table.log_normalizer(size, &energy).map(|tabulated| (tabulated - exact.ln()).abs())
    };
    let errors: Vec<f64> = (0..200).filter_map(error).collect();
    assert!(errors.len() > 150, "the table refuses most coefficients");
    errors.into_iter().fold(0.0, f64::max)
}

#[test]
fn small_sizes_are_exact() {
    let every_motif = model(4, true, Motif::ALL.map(Statistic::Motif).into_iter().chain([Edges]));
    assert!(worst_error(&every_motif, 4, 8_000_000) < 1e-4);
    assert!(worst_error(&model(6, false, [Edges, Triangle]), 6, 8_000_000) < 1e-4);
}

#[test]
fn thinned_sizes_stay_close() {
    let [mutual, transitive, _] = Motif::ALL.map(Statistic::Motif);
    for (terms, size) in
        [(model(7, false, [Edges, Triangle]), 7), (model(5, true, [Edges, mutual, transitive]), 5)]
    {
        let error = worst_error(&terms, size, 5_000_000);
        assert!(1e-4 < error && error < 0.06, "{size} nodes: {error}");
    }
}
