//! The terms of a model, and the maps between its parameters and its statistics.
//!
//! A block's unnormalized log density is `dot(natural, sufficient)`. Both vectors hold a column
//! for each statistic, then one for the number of ties, then the interleaved histograms of the
//! curved terms. A sufficient vector leaves out the zeros at its end.

mod assembly;
mod bounds;
mod counts;
mod covariates;
mod energy;
mod levels;
mod motifs;
mod parameters;
mod shape;
mod statistics;
mod tally;

pub use counts::{Count, Sides};
pub use covariates::{Covariate, Ends};
pub use energy::Energy;
pub use levels::Levels;
pub use motifs::Motif;
pub use parameters::{FORBIDDING, Slopes};
pub use shape::Shape;
pub use tally::{Tally, Unit};

use rustc_hash::FxHashMap;

#[derive(Debug, Clone)]
pub enum Statistic {
    Edges,
    Asymmetric,
    /// Transitive and cyclic triples together, or undirected triangles.
    Triangle,
    Motif(Motif),
    Covariate(Covariate),
    Count {
        count: Count,
        shape: Shape,
        scale: f64,
    },
    /// Each mutual pair adds what one tie adds to this `Match`, or `Factor` of both ends.
    MutualBy(Covariate),
    /// The same for each asymmetric pair.
    AsymmetricBy(Covariate),
    /// For each group of `levels` in turn, a column for each of `parts`. They count only the ties
    /// `within` a level, or else the degrees of its nodes in the whole graph.
    ByLevel {
        levels: Levels,
        within: bool,
        parts: Vec<Statistic>,
    },
}

#[derive(Debug, Clone)]
pub struct Term {
    pub statistic: Statistic,
    /// Fixed coefficients, one a column.
    pub offset: Option<Vec<f64>>,
}

impl From<Statistic> for Term {
    fn from(statistic: Statistic) -> Self {
        Self { statistic, offset: None }
    }
}

/// How the coefficients of a block depend on its size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SizeScaling {
    /// `-ln(size)` is added to `edges` and `ln(size)` to `mutual`.
    Offset,
    /// The free coefficients are multiplied by `ln(size)`.
    Log,
}

#[derive(Debug, Clone, Copy)]
enum Coefficient {
    Free(usize),
    Fixed(f64),
    /// The term acts through its histogram.
    Curved,
}

#[derive(Debug, Clone)]
struct Column {
    coefficient: Coefficient,
    /// The multiple of `ln(size)` that `SizeScaling::Offset` adds.
    size_offset: f64,
}

#[derive(Debug, Clone)]
struct CountColumn {
    count: Count,
    table: Vec<f64>,
    column: usize,
}

#[derive(Debug, Clone)]
struct TallyColumns {
    tally: Tally,
    first: usize,
    /// From the column of one group to that of the next.
    stride: usize,
}

impl TallyColumns {
    #[inline(always)]
    fn column(&self, group: usize) -> usize {
        self.first + group * self.stride
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.tally.levels.groups).map(|group| self.column(group))
    }
}

#[derive(Debug, Clone)]
struct CurvedTerm {
    count: Count,
    scale: f64,
    /// The parameter that is its coefficient. The next one is its decay.
    parameter: usize,
    starting_decay: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Terms {
    pub n_nodes: usize,
    pub directed: bool,
    pub n_parameters: usize,
    pub size_scaling: Option<SizeScaling>,
    pub max_out_degree: Option<usize>,
    columns: Vec<Column>,
    /// The columns to which every tie adds one.
    tie_columns: Vec<usize>,
    /// Each with its column, and what one motif adds to it.
    motifs: Vec<(Motif, usize, f64)>,
    /// Each with its first column.
    covariates: Vec<(Covariate, usize)>,
    /// Those that a mutual pair adds to, each with its first column and a weight.
    mutual_covariates: Vec<(Covariate, usize, f64)>,
    counts: Vec<CountColumn>,
    tallies: Vec<TallyColumns>,
    curved: Vec<CurvedTerm>,
    classes: Vec<u32>,
    representatives: Vec<u32>,
}

/// Numbers the distinct keys in order of first appearance. Returns each item's number and each
/// number's first item.
pub fn classify<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = K>) -> (Vec<u32>, Vec<u32>) {
    let (mut numbers, mut firsts) = (FxHashMap::default(), Vec::new());
    let number = |(item, key)| {
        *numbers.entry(key).or_insert_with(|| {
            firsts.push(item as u32);
            firsts.len() as u32 - 1
        })
    };
    (keys.enumerate().map(number).collect(), firsts)
}

impl Terms {
    pub fn n_statistics(&self) -> usize {
        self.columns.len()
    }

    /// The column of a natural or sufficient vector that belongs to the number of ties.
    pub fn tie_column(&self) -> usize {
        self.columns.len()
    }

    pub fn is_dyad_independent(&self) -> bool {
        let only_mutual = self.motifs.iter().all(|(motif, ..)| *motif == Motif::Mutual);
        only_mutual
            && self.counts.is_empty()
            && self.tallies.is_empty()
            && self.max_out_degree.is_none()
    }

    pub fn is_curved(&self) -> bool {
        !self.curved.is_empty()
    }

    /// Whether no term looks at who the nodes are.
    pub fn is_exchangeable(&self) -> bool {
        self.covariates.is_empty() && self.mutual_covariates.is_empty() && self.tallies.is_empty()
    }

    /// Whether the statistics are only ties, mutual pairs and closed triples.
    pub fn counts_only_motifs(&self) -> bool {
        self.is_exchangeable() && self.counts.is_empty() && self.max_out_degree.is_none()
    }

    pub fn uses(&self, motif: Motif) -> bool {
        self.motifs.iter().any(|(used, ..)| *used == motif)
    }

    /// Whether a mutual pair adds more than its two ties do.
    pub fn has_reciprocity(&self) -> bool {
        self.uses(Motif::Mutual) || !self.mutual_covariates.is_empty()
    }

    /// The class of `node`. Nodes of one class are alike to every term.
    #[inline]
    pub fn class(&self, node: u32) -> usize {
        self.classes[node as usize] as usize
    }

    /// The first node of each class.
    pub fn representatives(&self) -> &[u32] {
        &self.representatives
    }

    /// `value(tail, head)` for each ordered pair of classes, a row for each class of tail.
    pub fn by_classes<T>(&self, value: impl Fn(u32, u32) -> T) -> Vec<T> {
        let firsts = &self.representatives;
        let pairs = firsts.iter().flat_map(|&tail| firsts.iter().map(move |&head| (tail, head)));
        pairs.map(|(tail, head)| value(tail, head)).collect()
    }

    /// Each covariate term with its coefficients in `natural`.
    pub fn covariates<'a>(
        &'a self,
        natural: &'a [f64],
    ) -> impl Iterator<Item = (&'a Covariate, &'a [f64])> + Clone {
        self.covariates.iter().map(|(term, first)| (term, &natural[*first..][..term.width()]))
    }

    /// Each covariate of mutual pairs with its coefficients in `natural`, and their weight.
    pub fn mutual_covariates<'a>(
        &'a self,
        natural: &'a [f64],
    ) -> impl Iterator<Item = (&'a Covariate, &'a [f64], f64)> + Clone {
        let terms = self.mutual_covariates.iter();
        terms.map(|(term, first, weight)| (term, &natural[*first..][..term.width()], *weight))
    }

    /// Where the histogram of curved term `index` keeps `count`.
    #[inline]
    fn histogram_column(&self, index: usize, count: usize) -> usize {
        self.tie_column() + 1 + count * self.curved.len() + index
    }
}

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
