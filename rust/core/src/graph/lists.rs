//! Adjacency as sorted lists, for large sparse graphs.

use smallvec::SmallVec;

use super::{Adjacency, Neighbours, Side};

#[derive(Debug, Clone, PartialEq)]
pub struct ListGraph {
    size: usize,
    /// Where the lists of incoming ties start. An undirected graph shares one set of lists.
    incoming: usize,
    directed: bool,
    lists: Vec<SmallVec<[u32; 6]>>,
}

impl ListGraph {
    pub fn empty(size: usize, directed: bool) -> Self {
        let incoming = if directed { size } else { 0 };
        Self { size, incoming, directed, lists: vec![SmallVec::new(); incoming + size] }
    }

    /// A list that holds these neighbours; for `Side::Mutual` it holds others too.
    #[inline(always)]
    fn list(&self, (side, node): Neighbours) -> &[u32] {
        &self.lists[if side == Side::In { self.incoming + node } else { node }]
    }

    #[inline(always)]
    fn belongs(&self, (side, node): Neighbours, listed: u32) -> bool {
        side != Side::Mutual || self.has(listed as usize, node)
    }
}

impl Adjacency for ListGraph {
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
        self.lists[tail].binary_search(&(head as u32)).is_ok()
    }

    #[inline]
    fn set(&mut self, tail: usize, head: usize, present: bool) {
        for (list, node) in [(tail, head as u32), (self.incoming + head, tail as u32)] {
            let list = &mut self.lists[list];
            match (list.binary_search(&node), present) {
                (Err(at), true) => list.insert(at, node),
                (Ok(at), false) => drop(list.remove(at)),
                _ => return,
            }
        }
    }

    #[inline(always)]
    fn degree(&self, of: Neighbours) -> usize {
        if of.0 == Side::Mutual { self.shared(of, of) } else { self.list(of).len() }
    }

    #[inline(always)]
    fn for_each(&self, of: Neighbours, mut visit: impl FnMut(usize)) {
        for &node in self.list(of) {
            if self.belongs(of, node) {
                visit(node as usize);
            }
        }
    }

    #[inline(always)]
    fn for_each_shared(&self, a: Neighbours, b: Neighbours, mut visit: impl FnMut(usize)) {
        let (first, second) = (self.list(a), self.list(b));
        let (mut i, mut j) = (0, 0);
        while let (Some(&x), Some(&y)) = (first.get(i), second.get(j)) {
            if x == y && self.belongs(a, x) && self.belongs(b, x) {
                visit(x as usize);
            }
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
    }

    #[inline(always)]
    fn shared(&self, a: Neighbours, b: Neighbours) -> usize {
        let mut count = 0;
        self.for_each_shared(a, b, |_| count += 1);
        count
    }
}
