//! Builds a model from its terms, and gives each its columns and parameters.

use std::sync::Arc;

use super::{
    Coefficient, Column, Count, CountColumn, Covariate, CurvedTerm, Ends, Levels, Motif, Shape,
    Statistic, Tally, TallyColumns, Term, Terms, Unit, classify,
};
use crate::error::{Result, require};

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
}
