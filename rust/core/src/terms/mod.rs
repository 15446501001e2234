//! The terms of a model, and the maps between its parameters and its statistics.
//!
//! A block's unnormalized log density is `dot(natural, sufficient)`. Both vectors hold a column
//! for each statistic, then one for the number of ties, then the interleaved histograms of the
//! curved terms. A sufficient vector leaves out the zeros at its end.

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

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Result, require};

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
    pub fn new(
        n_nodes: usize,
        directed: bool,
        terms: impl IntoIterator<Item = Term>,
    ) -> Result<Self> {
        let mut model = Self { n_nodes, directed, ..Self::default() };
        terms.into_iter().try_for_each(|term| model.push(term))?;
        model.tie_columns.push(model.columns.len());
        let key = |node| -> Vec<u64> {
            let mutual = model.mutual_covariates.iter().map(|(term, ..)| term);
            let covariates = model.covariates.iter().map(|(term, _)| term).chain(mutual);
            let levels = model.tallies.iter().map(|term| term.tally.levels.codes[node] as u64);
            covariates.map(|term| term.key(node)).chain(levels).collect()
        };
        (model.classes, model.representatives) = classify((0..n_nodes).map(key));
        Ok(model)
    }

    fn push(&mut self, Term { statistic, offset }: Term) -> Result<()> {
        let column = self.columns.len();
        let (mut width, mut size_offset) = (1, 0.0);
        match statistic {
            Statistic::Edges => {
                self.tie_columns.push(column);
                size_offset = -1.0;
            }
            Statistic::Asymmetric => {
                require(self.directed, "asymmetric needs a directed network")?;
                self.tie_columns.push(column);
                self.motifs.push((Motif::Mutual, column, -2.0));
            }
            Statistic::Triangle => {
                self.motifs.push((Motif::Transitive, column, 1.0));
                self.motifs.extend(self.directed.then_some((Motif::Cyclic, column, 1.0)));
            }
            Statistic::Motif(motif) => {
                require(self.directed, "mutual, ttriple and ctriple need a directed network")?;
                self.motifs.push((motif, column, 1.0));
                size_offset = f64::from(motif == Motif::Mutual);
            }
            Statistic::Covariate(covariate) => {
                require(covariate.fits(self.n_nodes), "a covariate does not fit the network")?;
                width = covariate.width();
                self.covariates.push((covariate, column));
            }
            Statistic::MutualBy(covariate) => width = self.push_mutual(covariate, 1.0)?,
            Statistic::AsymmetricBy(covariate) => {
                width = self.push_mutual(covariate.clone(), -2.0)?;
                self.covariates.push((covariate, column));
            }
            Statistic::ByLevel { levels, within, parts } => {
                width = levels.groups * parts.len();
                self.push_tallies(levels, within, parts)?;
            }
            Statistic::Count { count, shape, scale } => {
                let count = if self.directed { count } else { count.undirected() };
                let mut table = shape.table(count.most(self.n_nodes) + 2);
                table.iter_mut().for_each(|value| *value *= scale);
                self.counts.push(CountColumn { count, table, column });
                if let Shape::Curved(starting_decay) = shape {
                    require(offset.is_none(), "an offset needs a fixed decay")?;
                    self.curved.push(CurvedTerm {
                        count,
                        scale,
                        parameter: self.n_parameters,
                        starting_decay,
                    });
                    self.columns.push(Column { coefficient: Coefficient::Curved, size_offset });
                    self.n_parameters += 2;
                    return Ok(());
                }
            }
        }
        require(
            offset.as_ref().is_none_or(|fixed| fixed.len() == width),
            "an offset needs a coefficient for each statistic",
        )?;
        for index in 0..width {
            let coefficient = match &offset {
                Some(fixed) => Coefficient::Fixed(fixed[index]),
                None => Coefficient::Free(self.n_parameters),
            };
            self.n_parameters += usize::from(offset.is_none());
            self.columns.push(Column { coefficient, size_offset });
        }
        Ok(())
    }

    /// Returns the number of columns.
    fn push_mutual(&mut self, covariate: Covariate, weight: f64) -> Result<usize> {
        require(self.directed, "mutual and asymmetric need a directed network")?;
        let symmetric = matches!(
            covariate,
            Covariate::Match { .. } | Covariate::Factor { ends: Ends::Both, .. }
        );
        require(symmetric && covariate.fits(self.n_nodes), "a covariate does not fit mutual")?;
        let width = covariate.width();
        self.mutual_covariates.push((covariate, self.columns.len(), weight));
        Ok(width)
    }

    fn push_tallies(&mut self, levels: Levels, within: bool, parts: Vec<Statistic>) -> Result<()> {
        require(levels.groups > 0 && levels.fits(self.n_nodes), "levels do not fit the network")?;
        // An energy folds the terms that share their levels, and knows them by address.
        let known = self.tallies.iter().map(|term| &term.tally.levels).find(|k| ***k == levels);
        let (levels, stride) = (known.cloned().unwrap_or_else(|| Arc::new(levels)), parts.len());
        for (first, part) in (self.columns.len()..).zip(parts) {
            let plain = Self::new(self.n_nodes, self.directed, [part.into()])?;
            let triples = plain.motifs.iter().filter(|(motif, ..)| *motif != Motif::Mutual);
            let triples = triples.map(|&(motif, _, weight)| (Unit::Triple(motif), vec![weight]));
            let counts = plain.counts.iter().filter_map(|term| match term.count {
                Count::Degree(ends) => Some((Unit::Node { ends, within }, term.table.clone())),
                Count::Edgewise(sides) => Some((Unit::Tie(sides), term.table.clone())),
                Count::Dyadwise(_) => None,
            });
            let units: Vec<_> = triples.chain(counts).collect();
            let fitting = units.iter().all(|(unit, _)| unit.is_within() == within);
            require(fitting && !units.is_empty() && !plain.is_curved(), "a term takes no levels")?;
            for (unit, table) in units {
                let tally = Tally { levels: levels.clone(), unit, tables: vec![table] };
                self.tallies.push(TallyColumns { tally, first, stride });
            }
        }
        Ok(())
    }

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
