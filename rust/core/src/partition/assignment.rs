//! Items in blocks, with the sums that price a move.

use super::graph::{Graph, Tally};

pub struct Assignment<'a> {
    graph: &'a Graph,
    pub labels: Vec<u32>,
    /// The number of blocks that are not empty.
    pub count: usize,
    sizes: Vec<u32>,
    /// What a unit of mass on each axis pays to be in each block.
    prices: Vec<f64>,
    vacant: Vec<u32>,
    tally: Tally,
}

/// What an item is worth where it is, and the best other block that was considered.
pub struct Options {
    pub stay: f64,
    pub best: Option<(u32, f64)>,
}

impl<'a> Assignment<'a> {
    pub fn new(graph: &'a Graph, labels: Vec<u32>) -> Self {
        let n_items = graph.n_items();
        let (sizes, prices) = (vec![0; n_items], vec![0.0; n_items * graph.width]);
        let tally = Tally::new(n_items);
        let mut this = Self { graph, labels, count: 0, sizes, prices, vacant: Vec::new(), tally };
        for item in 0..n_items {
            this.sizes[this.labels[item] as usize] += 1;
            this.reprice(item, 1.0);
        }
        this.vacant = (0..n_items as u32).rev().filter(|&b| this.sizes[b as usize] == 0).collect();
        this.count = n_items - this.vacant.len();
        this
    }

    pub fn is_alone(&self, item: usize) -> bool {
        self.sizes[self.labels[item] as usize] == 1
    }

    /// Considers the blocks of the item's neighbours that pass `admits`, and those of `others`.
    #[inline]
    pub fn options(
        &mut self,
        item: usize,
        others: &[usize],
        admits: impl Fn(usize) -> bool,
    ) -> Options {
        for &(other, weight) in self.graph.links.row(item) {
            if admits(other as usize) {
                self.tally.add(self.labels[other as usize], weight.into());
            }
        }
        others.iter().for_each(|&other| self.tally.add(self.labels[other], 0.0));
        let own = self.labels[item];
        let stay =
            if self.is_alone(item) { 0.0 } else { self.own_cost(item) - self.cost(item, own) };
        let mut options = Options { stay, best: None };
        let mut highest = f64::NEG_INFINITY;
        for &(block, weight) in self.tally.sums() {
            if block == own {
                options.stay += weight;
            } else if weight > highest {
                // Costs are positive, so most blocks are ruled out without a look at them.
                let worth = weight - self.cost(item, block);
                if worth > highest {
                    (highest, options.best) = (worth, Some((block, worth)));
                }
            }
        }
        self.tally.clear();
        options
    }

    /// Moves `item` to a block that is in use, or with `None` to a new one.
    pub fn relocate(&mut self, item: usize, target: Option<u32>) {
        let source = self.labels[item];
        self.reprice(item, -1.0);
        self.sizes[source as usize] -= 1;
        if self.sizes[source as usize] == 0 {
            self.vacant.push(source);
        }
        let target = target.or_else(|| self.vacant.pop()).expect("a block for each item");
        self.labels[item] = target;
        self.sizes[target as usize] += 1;
        self.reprice(item, 1.0);
        self.count = self.labels.len() - self.vacant.len();
    }

    #[inline]
    fn cost(&self, item: usize, block: u32) -> f64 {
        self.priced(item, &self.prices[block as usize * self.graph.width..])
    }

    /// The part of an item's cost in its own block that comes from pairing it with itself.
    pub fn own_cost(&self, item: usize) -> f64 {
        let Graph { masses, costs, width, .. } = self.graph;
        let by_axis = |&(axis, mass): &(u32, f32)| {
            f64::from(mass) * self.priced(item, &costs[axis as usize * width..])
        };
        masses.row(item).iter().map(by_axis).sum()
    }

    #[inline]
    fn priced(&self, item: usize, prices: &[f64]) -> f64 {
        let masses = self.graph.masses.row(item).iter();
        masses.map(|&(axis, mass)| f64::from(mass) * prices[axis as usize]).sum()
    }

    fn reprice(&mut self, item: usize, sign: f64) {
        let Graph { masses, costs, width, .. } = self.graph;
        let prices = &mut self.prices[self.labels[item] as usize * width..][..*width];
        for &(axis, mass) in masses.row(item) {
            for (price, cost) in prices.iter_mut().zip(&costs[axis as usize * width..]) {
                *price += sign * f64::from(mass) * cost;
            }
        }
    }
}
