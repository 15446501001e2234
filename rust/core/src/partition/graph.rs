//! The objective of one search step, on nodes or on groups of nodes ("items").
//!
//! A partition scores the weights of the links inside its blocks, less a cost for every pair of
//! items that share a block. That cost is bilinear in the items' masses, so it is summed by block
//! and no step visits all pairs.

/// Sparse rows of (index, value).
pub struct Rows {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Rows {
    pub fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    /// Rows that hold each weighted pair at both of its ends.
    pub fn symmetric<'a>(
        n_rows: usize,
        pairs: impl Iterator<Item = &'a [u32; 2]> + Clone,
        weights: impl Iterator<Item = f64>,
    ) -> Self {
        let starts = run_starts(n_rows, pairs.clone().flatten());
        let mut entries = vec![(0, 0.0); starts[n_rows]];
        let mut next = starts.clone();
        for (&[tail, head], weight) in pairs.zip(weights) {
            for (row, other) in [(tail as usize, head), (head as usize, tail)] {
                entries[next[row]] = (other, weight as f32);
                next[row] += 1;
            }
        }
        Self { starts, entries }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = (u32, f32)>) {
        self.entries.extend(row);
        self.starts.push(self.entries.len());
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }
}

/// Where each key's run would start if `keys` were sorted, and then their number.
fn run_starts<'a>(n_keys: usize, keys: impl Iterator<Item = &'a u32>) -> Vec<usize> {
    let mut starts = vec![0; n_keys + 1];
    keys.for_each(|&key| starts[key as usize + 1] += 1);
    (0..n_keys).for_each(|key| starts[key + 1] += starts[key]);
    starts
}

/// The items of each block.
pub struct Members {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Members {
    pub fn new(labels: &[u32], count: usize) -> Self {
        let starts = run_starts(count, labels.iter());
        let mut next = starts.clone();
        let mut items = vec![0; labels.len()];
        for (item, &label) in labels.iter().enumerate() {
            items[next[label as usize]] = item;
            next[label as usize] += 1;
        }
        Self { starts, items }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[usize]> {
        self.starts.windows(2).map(|run| &self.items[run[0]..run[1]])
    }
}

/// Sums by key, at a cost that follows the keys used.
pub struct Tally {
    /// One more than the key's position in `sums`, or zero.
    slots: Vec<u32>,
    sums: Vec<(u32, f64)>,
}

impl Tally {
    pub fn new(n_keys: usize) -> Self {
        Self { slots: vec![0; n_keys], sums: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, key: u32, value: f64) {
        let slot = &mut self.slots[key as usize];
        if *slot == 0 {
            self.sums.push((key, value));
            *slot = self.sums.len() as u32;
        } else {
            self.sums[*slot as usize - 1].1 += value;
        }
    }

    pub fn sums(&self) -> &[(u32, f64)] {
        &self.sums
    }

    pub fn clear(&mut self) {
        self.sums.drain(..).for_each(|(key, _)| self.slots[key as usize] = 0);
    }

    fn flush_into(&mut self, rows: &mut Rows) {
        rows.push(self.sums.iter().map(|&(key, sum)| (key, sum as f32)));
        self.clear();
    }
}

pub struct Graph {
    pub links: Rows,
    pub masses: Rows,
    /// The symmetric `width` x `width` matrix of costs per unit of mass.
    pub costs: Vec<f64>,
    pub width: usize,
    /// Items that hold a node whose block is observed. They never move.
    pub pinned: Vec<bool>,
}

impl Graph {
    pub fn n_items(&self) -> usize {
        self.pinned.len()
    }

    /// The same objective with each of the `count` groups as one item.
    pub fn aggregate(&self, groups: &[u32], count: usize) -> Self {
        let (mut links, mut masses) = (Rows::new(), Rows::new());
        let (mut link_sums, mut mass_sums) = (Tally::new(count), Tally::new(self.width));
        let mut pinned = Vec::with_capacity(count);
        for (group, items) in Members::new(groups, count).blocks().enumerate() {
            for &item in items {
                for &(other, weight) in self.links.row(item) {
                    if groups[other as usize] as usize != group {
                        link_sums.add(groups[other as usize], weight.into());
                    }
                }
                for &(axis, mass) in self.masses.row(item) {
                    mass_sums.add(axis, mass.into());
                }
            }
            link_sums.flush_into(&mut links);
            mass_sums.flush_into(&mut masses);
            pinned.push(items.iter().any(|&item| self.pinned[item]));
        }
        Self { links, masses, costs: self.costs.clone(), width: self.width, pinned }
    }
}

/// Renumbers labels, each below their number, in order of appearance, and counts the blocks.
pub fn compact(labels: &mut [u32]) -> usize {
    let mut renamed = vec![u32::MAX; labels.len()];
    let mut count = 0;
    for label in labels {
        let name = &mut renamed[*label as usize];
        if *name == u32::MAX {
            *name = count;
            count += 1;
        }
        *label = *name;
    }
    count as usize
}

pub fn singletons(n_items: usize) -> Vec<u32> {
    (0..n_items as u32).collect()
}
