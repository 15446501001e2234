use std::sync::atomic::AtomicBool;

use super::{Block, Halt, Limits, Path, Sampler, sparse};
use crate::graph::{Adjacency, BitGraph, Graph, ListGraph, Side, WORD};
use crate::numeric::{Vector, dot, exponentiate, softplus};
use crate::random::{Rng, categorical, normal, stream, uniform};
use crate::terms::testing::*;
use crate::terms::{Count, Covariate, Ends, Motif, Shape, Statistic, Terms};
use crate::with_graph;

static NEVER: AtomicBool = AtomicBool::new(false);
const UNLIMITED: Limits = Limits { most_ties: usize::MAX, stop: &NEVER };

fn cases() -> Vec<(Terms, Vec<f64>)> {
    use Statistic::{Edges, Triangle};
    let [mutual, transitive, cyclic] = Motif::ALL.map(Statistic::Motif);
    let stars = count(Count::Degree(Ends::Both), Shape::Choose(2));
    let two_paths = count(Count::Dyadwise((Side::Out, Side::In)), Shape::Curved(0.5));
    let mut capped = model(4, true, [Edges, mutual.clone()]);
    capped.max_out_degree = Some(2);
    let independent = |size, directed| {
        model(size, directed, covariates(size, directed).into_iter().chain([Edges]))
    };
    let coefficients = vec![0.5, -1.0, 0.8, -0.6, 0.7, -0.5, 0.9, 1.0, -1.5];
    let degrees = |ends| [0, 2].map(|degree| count(Count::Degree(ends), Shape::Equal(degree)));
    let [mutual_by, asymmetric_by] = pairs_by_level(4);
    let sociable = Statistic::Covariate(Covariate::MatchedFactor {
        codes: vec![0, -1, 1, -1],
        levels: vec![0, 0, 0, 1],
        width: 2,
    });
    vec![
        (model(6, false, [Edges, Triangle]), vec![-2.0, 1.5]),
        (model(6, false, [Edges, gwesp(), same_parity(6)]), vec![-2.5, 1.0, 1.0]),
        (
            model(6, false, [Edges, stars, isolates(), two_paths.clone()]),
            vec![-3.0, 0.4, -0.5, 0.3, 0.8],
        ),
        (model(4, true, [Edges, mutual.clone(), transitive]), vec![-2.0, 1.0, 0.6]),
        (
            model(4, true, [Edges, mutual.clone(), gwesp(), same_parity(4)]),
            vec![-2.5, 1.5, 0.8, 0.5],
        ),
        (model(4, true, [Edges, cyclic, two_paths]), vec![-2.0, 1.0, 0.4, 0.2]),
        (model(5, false, [Edges, Triangle, same_parity(5)]), vec![-2.0, 1.0, 1.5]),
        (
            model(4, true, [Edges, Triangle, covariates(4, true).remove(0)]),
            vec![-1.5, 0.5, 1.0, -1.0],
        ),
        (capped, vec![0.5, 1.0]),
        (independent(5, false), coefficients.clone()),
        (
            model(4, true, covariates(4, true).into_iter().chain([Edges, mutual])),
            [coefficients, vec![2.0]].concat(),
        ),
        (
            model(4, true, [Edges, mutual_by.clone(), asymmetric_by.clone(), sociable]),
            vec![-2.5, 2.0, -0.5, -1.0, 1.5, 0.7],
        ),
        (
            model(
                4,
                true,
                [
                    Edges,
                    mutual_by,
                    asymmetric_by,
                    by_level(4, (&[0, 0, 1, 0], 1), true, [Triangle]),
                ],
            ),
            vec![-2.0, 1.5, -0.5, -0.7, 0.6],
        ),
        (
            model(6, false, [Edges, by_level(6, (&[0, 1, -1], 2), false, degrees(Ends::Both))]),
            vec![-3.0, -1.5, 1.0, 0.5, 2.0],
        ),
        (
            model(
                6,
                false,
                [
                    Edges,
                    gwesp(),
                    by_level(6, (&[0, 0, 0, 0, 1, 0], 1), true, [Triangle, isolates()]),
                ],
            ),
            vec![-3.0, 0.2, 2.0, -0.5],
        ),
    ]
}

/// Checks the means of the statistics, and of their squares, under repeated `update`.
fn check(start: fn(usize, bool) -> Graph, update: impl Fn(&mut Sampler, &mut Graph, &mut Rng)) {
    for (case, (terms, theta)) in cases().iter().enumerate() {
        let nodes: Vec<u32> = (0..terms.n_nodes as u32).collect();
        let energy = terms.energy(theta, nodes.len());
        let mut sampler = Sampler::new(Block { terms, energy: &energy, nodes: &nodes }, UNLIMITED);
        let (mut graph, mut rng) = (start(nodes.len(), terms.directed), stream(3, case as u64));
        let draw = |_| {
            update(&mut sampler, &mut graph, &mut rng);
            terms.sufficient(&graph, &nodes)
        };
        let draws: Vec<Vector> = (0..60_000).map(draw).collect();
        let all = all_sufficient(terms, &nodes);
        let log_z = log_normalizer(&all, &energy.natural);
        for (column, power) in
            (0..terms.n_statistics()).flat_map(|column| [(column, 1), (column, 2)])
        {
            let exact = all
                .iter()
                .map(|s| (dot(&energy.natural, s) - log_z).exp() * s[column].powi(power))
                .sum();
            let series: Vec<f64> = draws.iter().map(|s| s[column].powi(power)).collect();
            assert_mean(&format!("case {case}, column {column}^{power}"), &series, exact);
        }
    }
}

fn empty(size: usize, directed: bool) -> Graph {
    Graph::empty(size, directed, 0)
}

#[test]
fn dense_sweeps_match_enumeration() {
    check(empty, |sampler, graph, rng| sampler.sweep(graph, rng).unwrap());
}

#[test]
fn jumps_match_enumeration() {
    check(empty, |sampler, graph, rng| sampler.jump(graph, rng).unwrap());
}

/// An estimate on the boundary has coefficients like these, beyond the odds that a jump proposes.
#[test]
fn jumps_keep_the_law_at_extreme_coefficients() {
    use Statistic::{Edges, Triangle};
    let [mutual, transitive, _] = Motif::ALL.map(Statistic::Motif);
    let cases = [
        (model(6, false, [Edges, Triangle, same_parity(6)]), vec![-100.0, -1.0, 100.3]),
        (model(6, false, [Edges, gwesp(), same_parity(6)]), vec![-1.0, 0.5, 100.0]),
        (model(6, false, [Edges, Triangle, same_parity(6)]), vec![-20.0, -100.0, 120.0]),
        (model(4, true, [Edges, mutual, transitive]), vec![-100.0, 200.0, 0.1]),
    ];
    for (case, (terms, theta)) in cases.iter().enumerate() {
        let nodes: Vec<u32> = (0..terms.n_nodes as u32).collect();
        let energy = terms.energy(theta, nodes.len());
        let mut sampler = Sampler::new(Block { terms, energy: &energy, nodes: &nodes }, UNLIMITED);
        let (all, rng) = (dyads(nodes.len(), terms.directed), &mut stream(11, case as u64));
        let graph_of = |code: usize| {
            let ties = all.iter().enumerate().filter(|(bit, _)| code >> bit & 1 == 1);
            Graph::from_ties(
                nodes.len(),
                terms.directed,
                &ties.map(|(_, &tie)| tie).collect::<Vec<_>>(),
            )
        };
        let log_density = |code| dot(&energy.natural, &terms.sufficient(&graph_of(code), &nodes));
        let mut weights: Vec<f64> = (0..1 << all.len()).map(log_density).collect();
        exponentiate(&mut weights);
        let mut gains = Vec::new();
        for _ in 0..1500 {
            let mut graph = graph_of(categorical(rng, &weights));
            let before = graph.n_ties() as f64;
            (0..20).for_each(|_| sampler.jump(&mut graph, rng).unwrap());
            gains.push(graph.n_ties() as f64 - before);
        }
        assert_mean(&format!("case {case}"), &gains, 0.0);
    }
}

#[test]
fn runs_match_enumeration() {
    check(empty, |sampler, graph, rng| sampler.run(graph, 2, rng).unwrap());
}

#[test]
fn updates_of_listed_dyads_match_enumeration() {
    check(empty, |sampler, graph, rng| {
        sampler.update(graph, &dyads(graph.size(), graph.directed()), rng)
    });
}

#[test]
fn sparse_sweeps_match_enumeration() {
    let lists = |size, directed| Graph::Lists(ListGraph::empty(size, directed));
    let bits = |size, directed| Graph::Bits(BitGraph::empty(size, directed));
    for start in [lists, bits] {
        check(start, |sampler, graph, rng| {
            let sweeper = &mut sparse::Sweeper::new(sampler.block);
            with_graph!(graph, graph => sparse::sweep(graph, sampler.block, sweeper, UNLIMITED, rng)).unwrap();
        });
    }
}

#[test]
fn sweeps_that_skip_single_walks_match_enumeration() {
    let bits = |size, directed| Graph::Bits(BitGraph::empty(size, directed));
    check(bits, |sampler, graph, rng| {
        let sweeper = &mut sparse::Sweeper::new(sampler.block);
        sweeper.hits = 0.0;
        with_graph!(graph, graph => sparse::sweep(graph, sampler.block, sweeper, UNLIMITED, rng))
            .unwrap();
    });
}

#[test]
fn walks_bound_the_log_odds_of_absent_ties() {
    let (size, rng) = (9, &mut stream(6, 0));
    let (nodes, sides) = ((0..size as u32).collect::<Vec<_>>(), [Side::Out, Side::In]);
    let pairs = sides.into_iter().flat_map(|first| sides.map(|second| (first, second)));
    let partners = pairs.chain([(Side::Mutual, Side::Mutual)]).map(Count::Edgewise);
    let shaped = |kind| [Shape::Geometric(0.3), Shape::Equal(1)].map(|shape| count(kind, shape));
    let triples = [Motif::Transitive, Motif::Cyclic].map(Statistic::Motif);
    for statistic in partners.flat_map(shaped).chain(triples) {
        for round in 0..200 {
            let directed = round % 2 == 0 || matches!(statistic, Statistic::Motif(_));
            let terms = model(size, directed, [statistic.clone()]);
            let energy = terms.energy(&[normal(rng)], size);
            let mut ties = dyads(size, directed);
            ties.retain(|_| uniform(rng) < 0.3);
            let (graph, walks) = (Graph::from_ties(size, directed, &ties), energy.walks(directed));
            for [i, j] in dyads(size, directed).into_iter().filter(|tie| !ties.contains(tie)) {
                let (i, j) = (i as usize, j as usize);
                let from =
                    |&side| walks.after(side).iter().map(move |next| (side, next.opposite()));
                let count: usize = sides[..1 + usize::from(directed)]
                    .iter()
                    .flat_map(from)
                    .map(|(first, second)| graph.shared((first, i), (second, j)))
                    .sum();
                let bound = energy.distant_bound(size) + count as f64 * walks.gain;
                let change = energy.full_change(&terms, &graph, &nodes, i, j);
                assert!(change <= bound + 1e-12, "{statistic:?}: {change} exceeds {bound}");
            }
        }
    }
}

#[test]
fn annealing_is_unbiased_both_ways() {
    for (case, (terms, theta)) in
        cases().iter().enumerate().filter(|(_, (terms, _))| terms.max_out_degree.is_none())
    {
        let nodes: Vec<u32> = (0..terms.n_nodes as u32).collect();
        let energy = terms.energy(theta, nodes.len());
        let log_z = log_normalizer(&all_sufficient(terms, &nodes), &energy.natural);
        let mut sampler = Sampler::new(Block { terms, energy: &energy, nodes: &nodes }, UNLIMITED);
        let (path, mut rng) = (Path { stages: 8, sweeps: 2 }, stream(4, case as u64));
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for _ in 0..10_000 {
            forward.push((sampler.log_normalizer(path, &mut rng) - log_z).exp());
            let mut graph = empty(nodes.len(), terms.directed);
            sampler.run(&mut graph, 30, &mut rng).unwrap();
            backward.push((log_z - sampler.log_normalizer_from(&mut graph, path, &mut rng)).exp());
        }
        assert_mean(&format!("case {case}, forward"), &forward, 1.0);
        assert_mean(&format!("case {case}, backward"), &backward, 1.0);
    }
}

#[test]
fn annealing_a_large_block_counts_its_covariates_both_ways() {
    let terms = model(70, false, [Statistic::Edges, same_parity(70)]);
    let (nodes, energy) = ((0..70).collect::<Vec<u32>>(), terms.energy(&[-4.0, 2.0], 70));
    let exact = 35.0 * 35.0 * softplus(-4.0) + 35.0 * 34.0 * softplus(-2.0);
    let block = Block { terms: &terms, energy: &energy, nodes: &nodes };
    let (mut sampler, mut graph) = (Sampler::new(block, UNLIMITED), empty(70, false));
    let (path, rng) = (Path { stages: 1000, sweeps: 1 }, &mut stream(14, 0));
    sampler.run(&mut graph, 1, rng).unwrap();
    let forward = sampler.log_normalizer(path, rng);
    let backward = sampler.log_normalizer_from(&mut graph, path, rng);
    assert!((forward - exact).abs() < 0.5, "{forward} against {exact}");
    assert!((backward - exact).abs() < 0.5, "{backward} against {exact}");
}

/// Detailed balance of an annealed exchange: with the true ratio of normalizers divided out, a path
/// is accepted as often one way as the other.
#[test]
fn annealing_is_reversible() {
    let bits: fn(usize, bool) -> Graph =
        |size, directed| Graph::Bits(BitGraph::empty(size, directed));
    for (case, (terms, theta)) in cases().iter().enumerate() {
        let nodes: Vec<u32> = (0..terms.n_nodes as u32).collect();
        let other: Vec<f64> = theta.iter().map(|value| 0.3 * value).collect();
        let energies = [theta, &other].map(|theta| terms.energy(theta, nodes.len()));
        let (all, rng) = (all_sufficient(terms, &nodes), &mut stream(9, case as u64));
        let log_z = energies.each_ref().map(|energy| log_normalizer(&all, &energy.natural));
        for start in [empty, bits] {
            let mut accepted = |from: usize, to: usize| {
                let block = Block { terms, energy: &energies[from], nodes: &nodes };
                let (mut sampler, mut drawn) =
                    (Sampler::new(block, UNLIMITED), empty(nodes.len(), terms.directed));
                sampler.run(&mut drawn, 30, rng).unwrap();
                let mut draw = |_| {
                    sampler.run(&mut drawn, 2, rng).unwrap();
                    let mut graph = start(nodes.len(), terms.directed);
                    drawn.for_each_tie(|i, j| graph.set(i, j, true));
                    let (ends, path) = (
                        [from, to].map(|end| &energies[end].natural),
                        Path { stages: 2, sweeps: 1 },
                    );
                    let log_ratio = sampler.anneal(&mut graph, ends[0], ends[1], path, rng);
                    (log_ratio - log_z[to] + log_z[from]).min(0.0).exp()
                };
                (0..8000).map(&mut draw).collect::<Vec<f64>>()
            };
            let gaps: Vec<f64> =
                accepted(0, 1).iter().zip(accepted(1, 0)).map(|(a, b)| a - b).collect();
            assert_mean(&format!("case {case}"), &gaps, 0.0);
        }
    }
}

/// The share of fresh starts at `graph` that end with more than `ties` ties.
fn share_above(sampler: &mut Sampler, graph: &Graph, ties: usize, draws: usize) -> f64 {
    let rng = &mut stream(12, 0);
    let is_above = |_: &usize| {
        let mut graph = graph.clone();
        sampler.restart(&mut graph, rng).unwrap();
        sampler.run(&mut graph, 4, rng).unwrap();
        graph.n_ties() > ties
    };
    (0..draws).filter(is_above).count() as f64 / draws as f64
}

#[test]
fn fresh_starts_at_a_clique_match_enumeration() {
    let (terms, nodes) = (model(7, false, [Statistic::Edges, gwesp()]), [0, 1, 2, 3, 4, 5, 6]);
    let (all, clique) =
        (all_sufficient(&terms, &nodes), Graph::from_ties(7, false, &dyads(5, false)));
    for theta in [[-9.0, 5.0], [-9.0, 5.3], [-16.0, 9.7], [-24.0, 12.0]] {
        let energy = terms.energy(&theta, 7);
        let log_z = log_normalizer(&all, &energy.natural);
        let dense = all.iter().filter(|s| s[0] > 8.0);
        let exact: f64 = dense.map(|s| (dot(&energy.natural, s) - log_z).exp()).sum();
        let block = Block { terms: &terms, energy: &energy, nodes: &nodes };
        let found = share_above(&mut Sampler::new(block, UNLIMITED), &clique, 8, 4000);
        assert!((found - exact).abs() < 0.02, "{theta:?}: {found} against {exact}");
    }
}

/// On either side of the change of phase.
#[test]
fn fresh_starts_of_a_large_block_weigh_its_phases_as_a_small_one_does() {
    let shares = [WORD, WORD + 1].map(|size| {
        let terms = model(size, false, [Statistic::Edges, gwesp(), same_parity(size)]);
        let nodes: Vec<u32> = (0..size as u32).collect();
        let clique = Graph::from_ties(size, false, &dyads(8, false));
        [-7.2, -6.9].map(|edges| {
            let energy = terms.energy(&[edges, 3.0, 0.1], size);
            let block = Block { terms: &terms, energy: &energy, nodes: &nodes };
            share_above(&mut Sampler::new(block, UNLIMITED), &clique, 200, 10)
        })
    });
    assert_eq!(shares, [[0.0, 1.0]; 2]);
}

#[test]
fn a_chain_that_is_caught_at_its_start_is_not_called_mixed() {
    let terms = model(20, false, [Statistic::Edges, gwesp()]);
    let (nodes, energy) = ((0..20).collect::<Vec<u32>>(), terms.energy(&[-30.0, 18.0], 20));
    let mut sampler =
        Sampler::new(Block { terms: &terms, energy: &energy, nodes: &nodes }, UNLIMITED);
    let mut clique = Graph::from_ties(20, false, &dyads(10, false));
    let mixing = sampler.measure(&mut clique, 300, &mut stream(13, 0), |_| {}).unwrap();
    assert!(!mixing.settled && mixing.transient >= 300, "{mixing:?}");
}

#[test]
fn a_large_block_finds_its_dense_phase_or_reports_it() {
    let terms = model(120, false, [Statistic::Edges, Statistic::Triangle]);
    let (nodes, energy) = ((0..120).collect::<Vec<u32>>(), terms.energy(&[-4.0, 0.5], 120));
    let block = Block { terms: &terms, energy: &energy, nodes: &nodes };
    let mut graph = empty(120, false);
    let limited = Limits { most_ties: 1000, stop: &NEVER };
    assert_eq!(
        Sampler::new(block, limited).run(&mut graph, 8, &mut stream(5, 0)),
        Err(Halt::Exploded)
    );
    Sampler::new(block, UNLIMITED).run(&mut graph, 8, &mut stream(5, 0)).unwrap();
    assert_eq!(graph.n_ties(), 120 * 119 / 2);
}

#[test]
fn each_level_finds_a_phase_of_its_own() {
    for size in [40, 160] {
        let terms = model(
            size,
            false,
            [Statistic::Edges, by_level(size, (&[0, 1], 2), true, [Statistic::Triangle])],
        );
        let (nodes, energy) =
            ((0..size as u32).collect::<Vec<_>>(), terms.energy(&[-7.0, 0.1, 1.5], size));
        let (block, mut graph) =
            (Block { terms: &terms, energy: &energy, nodes: &nodes }, empty(size, false));
        Sampler::new(block, UNLIMITED).run(&mut graph, 8, &mut stream(5, 0)).unwrap();
        let half = size / 2;
        assert_eq!(
            terms.sufficient(&graph, &nodes)[1..3],
            [0.0, (half * (half - 1) * (half - 2) / 6) as f64]
        );
    }
}

#[test]
fn a_large_block_finds_a_dense_phase_within_each_level() {
    let terms = model(120, false, [Statistic::Edges, Statistic::Triangle, same_parity(120)]);
    let (nodes, energy) = ((0..120).collect::<Vec<u32>>(), terms.energy(&[-16.0, 0.25, 12.0], 120));
    let (block, mut graph) =
        (Block { terms: &terms, energy: &energy, nodes: &nodes }, empty(120, false));
    Sampler::new(block, UNLIMITED).run(&mut graph, 8, &mut stream(5, 0)).unwrap();
    assert!(graph.n_ties().abs_diff(2 * 60 * 59 / 2) < 5, "{} ties", graph.n_ties());
}
