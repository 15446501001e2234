use std::collections::BTreeSet;

use super::*;

/// Ties at random, more likely inside blocks of `size` consecutive nodes.
fn planted(n_nodes: u32, size: u32, within: f64, between: f64, rng: &mut Rng) -> Vec<[u32; 2]> {
    let pairs = (0..n_nodes).flat_map(|tail| (tail + 1..n_nodes).map(move |head| [tail, head]));
    let chance = |[tail, head]: [u32; 2]| if tail / size == head / size { within } else { between };
    pairs.filter(|&pair| uniform(rng) < chance(pair)).collect()
}

#[test]
fn starts_are_good_and_differ() {
    let edges = planted(18, 6, 0.7, 0.15, &mut stream(1, 0));
    let starts: Vec<_> =
        (0..100).map(|index| find_blocks(18, false, &edges, 5, &mut stream(2, index))).collect();
    assert!(starts.iter().collect::<BTreeSet<_>>().len() >= 4);
    for labels in &starts {
        assert!(labels.iter().all(|&label| label < 5));
        let together = |[tail, head]: [u32; 2]| labels[tail as usize] == labels[head as usize];
        let pairs = (0..18).flat_map(|tail| (0..tail).map(move |head| [tail, head]));
        let inside = edges.iter().filter(|&&pair| together(pair)).count() as f64;
        let density = inside / pairs.filter(|&pair| together(pair)).count() as f64;
        assert!(density > 1.3 * edges.len() as f64 / 153.0, "{labels:?} has density {density}");
    }
}

#[test]
fn any_small_graph_gets_a_start() {
    let rng = &mut stream(3, 0);
    for case in 0..3000 {
        let (n_nodes, most) = (1 + case % 13, 1 + case as usize % 7);
        let edges = planted(n_nodes, 3, 1.2 * uniform(rng), 1.2 * uniform(rng), rng);
        let labels = find_blocks(n_nodes as usize, case % 2 == 0, &edges, most, rng);
        assert_eq!(labels.len(), n_nodes as usize);
        assert!(labels.iter().all(|&label| (label as usize) < most));
    }
}
