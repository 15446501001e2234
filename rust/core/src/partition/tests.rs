use std::collections::BTreeSet;

use super::assignment::Assignment;
use super::exposure::Exposure;
use super::graph::{Members, compact};
use super::*;
use crate::random::below;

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

/// A small network with everything that `Data` can hold.
struct Case {
    n_nodes: usize,
    directed: bool,
    edges: Vec<[u32; 2]>,
    missing: Vec<[u32; 2]>,
    untied: Vec<[u32; 2]>,
    kinds: Vec<u32>,
}

impl Case {
    fn random(n_nodes: usize, rng: &mut Rng) -> Self {
        let directed = uniform(rng) < 0.5;
        let (tied, unseen) = (1.2 * uniform(rng).powi(2), 1.1 * uniform(rng).powi(4));
        let mut sets = [vec![], vec![], vec![]];
        for tail in 0..n_nodes as u32 {
            for head in (0..n_nodes as u32).filter(|&head| head > tail || directed && head < tail) {
                let set =
                    if uniform(rng) < unseen { 1 } else { 2 * usize::from(uniform(rng) > tied) };
                sets[set].push([tail, head]);
            }
        }
        let [edges, missing, untied] = sets;
        let kinds = (0..n_nodes).map(|_| below(rng, 3) as u32).collect();
        Self { n_nodes, directed, edges, missing, untied, kinds }
    }

    fn data(&self) -> Data<'_> {
        let plain = Data::new(self.n_nodes, self.directed, &self.edges);
        Data { missing: &self.missing, kinds: &self.kinds, n_kinds: 3, ..plain }
    }
}

fn random_labels(n_nodes: usize, rng: &mut Rng) -> (Vec<u32>, Members) {
    let mut labels: Vec<u32> = (0..n_nodes).map(|_| below(rng, 3) as u32).collect();
    let count = compact(&mut labels);
    let members = Members::new(&labels, count);
    (labels, members)
}

#[test]
fn sums_by_block_equal_sums_over_pairs() {
    let rng = &mut stream(4, 0);
    for _ in 0..200 {
        let case = Case::random(9, rng);
        let (data, (labels, members)) = (case.data(), random_labels(9, rng));
        let activity = Activity::from_degrees(&data);
        let exposure = Exposure::fit(&data, &activity, &labels, &members);
        let (mut blocks, between) = exposure.by_block(&labels, &members);
        blocks.push(between);
        for pair in case.edges.iter().chain(&case.untied) {
            let [tail, head] = pair.map(|node| labels[node as usize] as usize);
            blocks[if tail == head { tail } else { members.count() }].exposure -= exposure.of(pair);
        }
        assert!(blocks.iter().all(|rest| rest.exposure.abs() < 1e-9));
    }
}

#[test]
fn a_move_is_priced_at_its_change_in_log_likelihood() {
    let rng = &mut stream(5, 0);
    for _ in 0..200 {
        let case = Case::random(9, rng);
        let (data, (labels, members)) = (case.data(), random_labels(9, rng));
        let activity = Activity::from_degrees(&data);
        let model = Model::fit(&data, &activity, &labels, &members);
        let log_likelihood = |labels: &[u32]| -> f64 {
            let mean = |pair: &[u32; 2]| {
                let together = labels[pair[0] as usize] == labels[pair[1] as usize];
                model.exposure.of(pair) * if together { model.within } else { model.between }
            };
            let tied = case.edges.iter().map(|pair| (1.0 - (-mean(pair)).exp()).ln());
            tied.chain(case.untied.iter().map(|pair| -mean(pair))).sum()
        };
        // Nodes 0 and 1 move as one item, which also tests the aggregation.
        let groups = [0, 0, 1, 2, 3, 4, 5, 6, 7];
        let graph = model.graph(1.0).aggregate(&groups, 8);
        let mut blocks = Assignment::new(&graph, labels[1..].to_vec());
        let of_nodes = |blocks: &Assignment| groups.map(|group| blocks.labels[group as usize]);
        let options = blocks.options(0, &[1, 2, 3], |_| true);
        if let Some((target, worth)) = options.best {
            let before = log_likelihood(&of_nodes(&blocks));
            blocks.relocate(0, Some(target));
            let gain = log_likelihood(&of_nodes(&blocks)) - before;
            assert!((worth - options.stay - gain).abs() < 1e-3, "{worth} {} {gain}", options.stay);
        }
    }
}

#[test]
fn counts_and_observed_labels_are_kept_on_any_small_graph() {
    let (rng, stop) = (&mut stream(6, 0), &AtomicBool::new(false));
    for seed in 0..600 {
        let case = Case::random(1 + below(rng, 12), rng);
        let count = 1 + below(rng, case.n_nodes);
        let used = |labels: &[u32]| labels.iter().copied().collect::<BTreeSet<_>>();
        let exact = best_blocks(&case.data(), Count::Exactly(count), seed, stop).unwrap();
        assert!(used(&exact).into_iter().eq(0..count as u32));
        let chosen = best_blocks(&case.data(), Count::AtMost(count), seed, stop).unwrap();
        assert!(chosen.iter().all(|&label| (label as usize) < count));

        let label = |node: usize| {
            if node < count || uniform(rng) < 0.3 { (count - 1 - node % count) as i32 } else { -1 }
        };
        let observed = &(0..case.n_nodes).map(label).collect::<Vec<_>>();
        let data = Data { observed, ..case.data() };
        let filled = best_blocks(&data, Count::Exactly(count), seed, stop).unwrap();
        assert_eq!(used(&filled).len(), count);
        assert!(filled.iter().zip(observed).all(|(&got, &given)| given < 0 || got == given as u32));
    }
}
