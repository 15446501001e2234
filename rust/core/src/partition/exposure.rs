//! How prone a pair is to a tie, apart from its blocks: the tail's activity x the head's x the
//! affinity of their kinds.

use super::Data;
use super::activity::Activity;
use super::graph::{Members, Tally};
use super::pairs::Pairs;

const FITTING_ROUNDS: usize = 8;

#[derive(Clone)]
pub struct Exposure<'a> {
    pub data: &'a Data<'a>,
    pub activity: &'a Activity,
    /// A cell for each kind of tail and kind of head.
    pub affinity: Vec<f64>,
}

impl<'a> Exposure<'a> {
    /// Fits the affinities, with one density within blocks and one between. One more tie, seen
    /// and expected, shrinks the affinity of a rare cell towards one.
    pub fn fit(data: &'a Data, activity: &'a Activity, labels: &[u32], members: &Members) -> Self {
        let n_cells = data.n_kinds * data.n_kinds;
        let mut this = Self { data, activity, affinity: vec![1.0; n_cells] };
        if n_cells == 1 {
            return this;
        }
        let mut sides = vec![[Pairs::default(); 2]; n_cells];
        this.visit(labels, members, |block, cell, pairs| {
            sides[cell][usize::from(block.is_none())] += pairs;
        });
        if !data.directed {
            for (cell, cells) in sides.clone().into_iter().enumerate() {
                let mirror = cell % data.n_kinds * data.n_kinds + cell / data.n_kinds;
                (0..2).for_each(|side| sides[mirror][side] += cells[side]);
            }
        }
        for _ in 0..FITTING_ROUNDS {
            let densities = [0, 1].map(|side| {
                let cells = sides.iter().map(|cells| cells[side]);
                let exposures = cells.clone().zip(&this.affinity).map(|(of, by)| of.exposure * by);
                cells.map(|of| of.ties).sum::<f64>() / exposures.sum::<f64>().max(1e-9)
            });
            for (affinity, [within, between]) in this.affinity.iter_mut().zip(&sides) {
                let expected = densities[0] * within.exposure + densities[1] * between.exposure;
                *affinity = (within.ties + between.ties + 1.0) / (expected.max(0.0) + 1.0);
            }
        }
        this
    }

    #[inline]
    pub fn of(&self, pair: &[u32; 2]) -> f64 {
        let [tail, head] = pair.map(|node| self.activity.ends[node as usize]);
        f64::from(tail[0]) * f64::from(head[1]) * self.affinity[self.cell(pair)]
    }

    /// The observed pairs inside each block, and those between blocks.
    pub fn by_block(&self, labels: &[u32], members: &Members) -> (Vec<Pairs>, Pairs) {
        let (mut within, mut between) = (vec![Pairs::default(); members.count()], Pairs::default());
        self.visit(labels, members, |block, _, pairs| {
            *block.map_or(&mut between, |block| &mut within[block]) += pairs;
        });
        (within, between)
    }

    /// The sum of the logs of the ties' exposures, which `Pairs` leaves out.
    pub fn log_tied(&self) -> f64 {
        let log_product =
            |run: &[[u32; 2]]| run.iter().map(|tie| self.of(tie)).product::<f64>().ln();
        self.data.edges.chunks(8).map(log_product).sum()
    }

    #[inline]
    fn cell(&self, pair: &[u32; 2]) -> usize {
        let [tail, head] = pair.map(|node| self.data.kind(node as usize));
        tail * self.data.n_kinds + head
    }

    /// Calls `add(block, cell, pairs)` with parts that sum to the observed pairs of each cell, in
    /// each block and between blocks (`None`).
    fn visit(
        &self,
        labels: &[u32],
        members: &Members,
        mut add: impl FnMut(Option<usize>, usize, Pairs),
    ) {
        let untied = |exposure| Pairs { exposure, ..Pairs::default() };
        let mut sums = [(); 2].map(|()| Tally::new(self.data.n_kinds));
        self.inside(0..self.data.n_nodes, &mut sums, |cell, all| add(None, cell, untied(all)));
        for (block, nodes) in members.blocks().enumerate() {
            self.inside(nodes.iter().copied(), &mut sums, |cell, exposure| {
                add(Some(block), cell, untied(exposure));
                add(None, cell, untied(-exposure));
            });
        }
        let block_of = |pair: &[u32; 2]| {
            let [tail, head] = pair.map(|node| labels[node as usize] as usize);
            (tail == head).then_some(tail)
        };
        for pair in self.data.missing {
            add(block_of(pair), self.cell(pair), untied(-self.of(pair)));
        }
        for pair in self.data.edges {
            let tie = Pairs { ties: 1.0, tied_exposure: self.of(pair), exposure: 0.0 };
            add(block_of(pair), self.cell(pair), tie);
        }
    }

    /// Calls `add(cell, exposure)` with parts that sum to the exposure of all pairs of `nodes`.
    fn inside(
        &self,
        nodes: impl Iterator<Item = usize>,
        [tails, heads]: &mut [Tally; 2],
        mut add: impl FnMut(usize, f64),
    ) {
        let share = if self.data.directed { 1.0 } else { 0.5 };
        let mut add = |tail: u32, head: u32, product: f64| {
            let cell = tail as usize * self.data.n_kinds + head as usize;
            add(cell, share * product * self.affinity[cell]);
        };
        for node in nodes {
            let kind = self.data.kind(node) as u32;
            let [as_tail, as_head] = self.activity.ends[node].map(f64::from);
            tails.add(kind, as_tail);
            heads.add(kind, as_head);
            add(kind, kind, -as_tail * as_head);
        }
        for &(tail, sent) in tails.sums() {
            heads.sums().iter().for_each(|&(head, received)| add(tail, head, sent * received));
        }
        tails.clear();
        heads.clear();
    }
}
