//! The assignment problem on a sparse table of gains, by shortest augmenting paths
//! (Jonker and Volgenant 1987). A row may stay unassigned, for a gain of zero.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: usize = usize::MAX;
const UNREACHED: i64 = i64::MAX;

/// A solver that keeps its memory from one problem to the next.
///
/// Row r also has a column `n_columns + r` of its own, with no gain, that stands for "unassigned".
pub struct Assignment {
    n_columns: usize,
    /// (column, gain), row after row.
    entries: Vec<(usize, i64)>,
    row_starts: Vec<usize>,
    column_of: Vec<usize>,
    /// A row's gain less the price of its column: no other column leaves it more.
    profit: Vec<i64>,
    columns: Vec<Column>,
    reached: Vec<usize>,
    frontier: BinaryHeap<Reverse<(i64, usize)>>,
}

#[derive(Clone, Copy)]
struct Column {
    row: usize,
    price: i64,
    distance: i64,
    reached_from: usize,
}

const FREE: Column = Column { row: NONE, price: 0, distance: UNREACHED, reached_from: NONE };

impl Assignment {
    pub fn new(n_columns: usize) -> Self {
        Self {
            n_columns,
            entries: Vec::new(),
            row_starts: vec![0],
            column_of: Vec::new(),
            profit: Vec::new(),
            columns: vec![FREE; n_columns],
            reached: Vec::new(),
            frontier: BinaryHeap::new(),
        }
    }

    /// Forgets all rows.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.row_starts.truncate(1);
        self.column_of.clear();
        self.profit.clear();
        self.columns.truncate(self.n_columns);
        self.columns.fill(FREE);
    }

    /// Adds a row of (column, gain) and makes the assignment of all rows so far the best one.
    pub fn add_row(&mut self, gains: impl Iterator<Item = (usize, i64)>) {
        let (row, start) = (self.column_of.len(), self.entries.len());
        self.entries.extend(gains.chain([(self.n_columns + row, 0)]));
        self.row_starts.push(self.entries.len());
        self.columns.push(FREE);
        let offers =
            self.entries[start..].iter().map(|&(to, gain)| (gain - self.columns[to].price, to));
        let (profit, best) = offers.max().expect("a row has a column of its own");
        self.profit.push(profit);
        self.column_of.push(NONE);
        if self.columns[best].row == NONE {
            (self.columns[best].row, self.column_of[row]) = (row, best);
        } else {
            self.augment(row);
        }
    }

    pub fn column_of(&self, row: usize) -> Option<usize> {
        Some(self.column_of[row]).filter(|&column| column < self.n_columns)
    }

    pub fn is_taken(&self, column: usize) -> bool {
        self.columns[column].row != NONE
    }

    fn augment(&mut self, start: usize) {
        self.relax(start, 0);
        let (length, mut end) = loop {
            let Reverse((distance, column)) =
                self.frontier.pop().expect("a free column is in reach");
            let Column { row, distance: shortest, .. } = self.columns[column];
            if row == NONE {
                break (distance, column);
            }
            if distance == shortest {
                self.relax(row, distance);
            }
        };
        self.frontier.clear();
        self.profit[start] -= length;
        for index in self.reached.drain(..) {
            let column = &mut self.columns[index];
            if column.distance < length {
                column.price += length - column.distance;
                self.profit[column.row] -= length - column.distance;
            }
            column.distance = UNREACHED;
        }
        while end != NONE {
            let row = self.columns[end].reached_from;
            self.columns[end].row = row;
            end = std::mem::replace(&mut self.column_of[row], end);
        }
    }

    fn relax(&mut self, row: usize, distance: i64) {
        for &(index, gain) in &self.entries[self.row_starts[row]..self.row_starts[row + 1]] {
            let column = &mut self.columns[index];
            let through = distance + self.profit[row] + column.price - gain;
            if through < column.distance {
                if column.distance == UNREACHED {
                    self.reached.push(index);
                }
                (column.distance, column.reached_from) = (through, row);
                self.frontier.push(Reverse((through, index)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{below, stream};

    fn best_by_enumeration(gains: &[Vec<i64>], taken: usize) -> i64 {
        let Some((row, rest)) = gains.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| row[column] + best_by_enumeration(rest, taken | 1 << column))
            .fold(best_by_enumeration(rest, taken), i64::max)
    }

    #[test]
    fn the_assignment_is_the_best_of_all() {
        let rng = &mut stream(1, 0);
        let mut solver = Assignment::new(5);
        for _ in 0..2000 {
            let n_rows = 1 + below(rng, 6);
            let mut gain = || (below(rng, 2) * below(rng, 20)) as i64;
            let gains: Vec<Vec<i64>> =
                (0..n_rows).map(|_| (0..5).map(|_| gain()).collect()).collect();
            solver.clear();
            for row in &gains {
                solver.add_row(row.iter().copied().enumerate().filter(|entry| entry.1 > 0));
            }
            let mut taken = [false; 5];
            let mut total = 0;
            for (index, row) in gains.iter().enumerate() {
                if let Some(column) = solver.column_of(index) {
                    assert!(!std::mem::replace(&mut taken[column], true));
                    total += row[column];
                }
            }
            assert_eq!(total, best_by_enumeration(&gains, 0));
        }
    }
}
