//! Adjacency as rows of bits: counting shared partners is an AND and a popcount.

use std::ops::{Index, IndexMut};

use super::{Adjacency, Neighbours, Side, WORD};

/// Longer rows are whole groups of this many words, so that loops over them unroll.
const GROUP: usize = 4;

/// With `ONE_WORD` the graph has at most 64 nodes, and the loops over words compile away.
#[derive(Debug, Clone, PartialEq)]
pub struct BitGraph<const ONE_WORD: bool, Store = Vec<u64>> {
    size: usize,
    words: usize,
    /// Where the rows of incoming ties start. An undirected graph shares one set of rows.
    incoming: usize,
    directed: bool,
    bits: Store,
}

/// Room for any graph of one word a row. Its indices wrap, so a hot loop checks no bounds.
pub struct Scratch<'a>(&'a mut [u64; 2 * WORD]);

impl Index<usize> for Scratch<'_> {
    type Output = u64;

    #[inline(always)]
    fn index(&self, at: usize) -> &u64 {
        &self.0[at % (2 * WORD)]
    }
}

impl AsRef<[u64]> for Scratch<'_> {
    fn as_ref(&self) -> &[u64] {
        self.0
    }
}

impl IndexMut<usize> for Scratch<'_> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut u64 {
        &mut self.0[at % (2 * WORD)]
    }
}

impl<const ONE_WORD: bool> BitGraph<ONE_WORD> {
    pub fn empty(size: usize, directed: bool) -> Self {
        assert!(!ONE_WORD || size <= WORD);
        let words = if ONE_WORD { 1 } else { size.div_ceil(WORD).next_multiple_of(GROUP) };
        let incoming = if directed { size * words } else { 0 };
        Self { size, words, incoming, directed, bits: vec![0; incoming + size * words] }
    }
}

impl<const ONE_WORD: bool, Store: IndexMut<usize, Output = u64> + AsRef<[u64]>>
    BitGraph<ONE_WORD, Store>
{
    #[inline(always)]
    fn words(&self) -> usize {
        if ONE_WORD { 1 } else { self.words }
    }

    #[inline(always)]
    fn word(&self, (side, node): Neighbours, word: usize) -> u64 {
        let at = node * self.words() + word;
        match side {
            Side::Out => self.bits[at],
            Side::In => self.bits[self.incoming + at],
            Side::Mutual => self.bits[at] & self.bits[self.incoming + at],
        }
    }

    /// Rows have few groups, so the set-up of a vectorized loop over them would cost more than it
    /// saves. Hiding the counter keeps the compiler from making one.
    #[inline(always)]
    fn for_each_group(&self, mut visit: impl FnMut(usize)) {
        let mut group = 0;
        loop {
            visit(group);
            if (group + 1) * GROUP >= self.words {
                return;
            }
            group = std::hint::black_box(group + 1);
        }
    }

    /// The nodes among both `a` and `b`, in one group of words.
    #[inline(always)]
    fn common(&self, a: Neighbours, b: Neighbours, group: usize) -> [u64; GROUP] {
        let mut common = [u64::MAX; GROUP];
        for (side, node) in [a, b] {
            for (wanted, start) in [(side != Side::In, 0), (side != Side::Out, self.incoming)] {
                if wanted {
                    let at = (start + node * self.words) / GROUP + group;
                    let row = &self.bits.as_ref().as_chunks::<GROUP>().0[at];
                    for word in 0..GROUP {
                        common[word] &= row[word];
                    }
                }
            }
        }
        common
    }

    #[inline(always)]
    fn position(&self, row: usize, column: usize) -> usize {
        if ONE_WORD { row } else { row * self.words + column / WORD }
    }
}

impl BitGraph<true> {
    /// Runs `edit` on a copy on the stack, and keeps the result. `directed` repeats the graph's
    /// own flag, so that a caller can make it a constant.
    #[inline(always)]
    pub fn edit(&mut self, directed: bool, edit: impl FnOnce(&mut BitGraph<true, Scratch<'_>>)) {
        let (size, incoming, mut rows) =
            (self.size, if directed { WORD } else { 0 }, [0; 2 * WORD]);
        rows[..size].copy_from_slice(&self.bits[..size]);
        rows[incoming..][..size].copy_from_slice(&self.bits[self.incoming..]);
        edit(&mut BitGraph { size, words: 1, incoming, directed, bits: Scratch(&mut rows) });
        self.bits[..size].copy_from_slice(&rows[..size]);
        self.bits[self.incoming..].copy_from_slice(&rows[incoming..][..size]);
    }

    pub fn with_isolate(&self) -> Self {
        let mut grown = Self::empty(self.size + 1, self.directed);
        grown.bits[..self.size].copy_from_slice(&self.bits[..self.size]);
        grown.bits[grown.incoming..][..self.size].copy_from_slice(&self.bits[self.incoming..]);
        grown
    }
}

#[inline(always)]
fn for_each_bit(mut bits: u64, word: usize, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(word * WORD + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

impl<const ONE_WORD: bool, Store: IndexMut<usize, Output = u64> + AsRef<[u64]>> Adjacency
    for BitGraph<ONE_WORD, Store>
{
    #[inline(always)]
    fn size(&self) -> usize {
        self.size
    }

    #[inline(always)]
    fn directed(&self) -> bool {
        self.directed
    }

    #[inline(always)]
    fn has(&self, tail: usize, head: usize) -> bool {
        self.bits[self.position(tail, head)] >> (head % WORD) & 1 == 1
    }

    #[inline(always)]
    fn set(&mut self, tail: usize, head: usize, present: bool) {
        let (forward, backward) = (self.position(tail, head), self.position(head, tail));
        let flip = u64::from(self.has(tail, head) != present);
        self.bits[forward] ^= flip << (head % WORD);
        self.bits[self.incoming + backward] ^= flip << (tail % WORD);
    }

    #[inline(always)]
    fn for_each_shared(&self, a: Neighbours, b: Neighbours, mut visit: impl FnMut(usize)) {
        if ONE_WORD {
            return for_each_bit(self.word(a, 0) & self.word(b, 0), 0, visit);
        }
        // Finding the occupied words first spares a mispredicted branch for each of the others.
        self.for_each_group(
            #[inline(always)]
            |group| {
                let (mut common, mut occupied) = (self.common(a, b, group), 0_u32);
                for (word, bits) in common.iter().enumerate() {
                    occupied |= u32::from(*bits != 0) << word;
                }
                while occupied != 0 {
                    let word = occupied.trailing_zeros() as usize % GROUP;
                    let bits = common[word];
                    common[word] = bits & (bits - 1);
                    occupied ^= u32::from(common[word] == 0) << word;
                    visit((group * GROUP + word) * WORD + bits.trailing_zeros() as usize);
                }
            },
        );
    }

    #[inline(always)]
    fn for_each_word(&self, of: Neighbours, mut visit: impl FnMut(usize, u64)) {
        for word in 0..self.size.div_ceil(WORD) {
            visit(word, self.word(of, word));
        }
    }

    #[inline(always)]
    fn for_each_tie(&self, mut visit: impl FnMut(usize, usize)) {
        for tail in 0..self.size {
            let first = if self.directed { 0 } else { tail };
            for word in first / WORD..self.words() {
                let passed = first.saturating_sub(word * WORD);
                let heads = self.word((Side::Out, tail), word) & (u64::MAX << passed);
                for_each_bit(
                    heads,
                    word,
                    #[inline(always)]
                    |head| visit(tail, head),
                );
            }
        }
    }

    #[inline(always)]
    fn shared(&self, a: Neighbours, b: Neighbours) -> usize {
        if ONE_WORD {
            return (self.word(a, 0) & self.word(b, 0)).count_ones() as usize;
        }
        let mut count = 0;
        self.for_each_group(
            #[inline(always)]
            |group| {
                for bits in self.common(a, b, group) {
                    count += bits.count_ones() as usize;
                }
            },
        );
        count
    }
}
