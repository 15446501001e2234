//! A likelihood as a table of choices: each is a tie variable, or the two of a directed pair.
//!
//! Choices that look alike to every term share a row, so the table is usually tiny.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::crowd::Crowd;
use crate::error::{Result, require};
use crate::terms::Terms;

/// Entries of a sufficient vector, as column and value. A column may come more than once.
pub type Change = Vec<(u32, f64)>;

/// How often each outcome was seen. The first four are the states of `dyadic::Dyad`; in the last
/// two the forward tie is absent, or present, and the backward one is missing.
pub type Outcomes = [f64; 6];

#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// What the forward tie adds to the sufficient vector.
    pub forward: Change,
    /// What the backward tie adds; empty where the choice is of one tie.
    pub backward: Change,
    /// What the two together add beyond that.
    pub mutual: Change,
    pub outcomes: Outcomes,
}

/// The choices in blocks whose coefficients are those of a block of `size` nodes.
#[derive(Debug, Default)]
pub struct Sheet {
    pub size: usize,
    pub rows: Vec<Choice>,
    /// The pairs whose rows are too many to store.
    pub crowds: Vec<Crowd>,
    positions: FxHashMap<Box<[u64]>, usize>,
    key: Vec<u64>,
}

/// Sorts and sums the entries, and rounds off what the order of summation leaves behind.
fn tidy(change: &mut Change) {
    const NOISE: u64 = 1 << 7;
    change.sort_unstable_by_key(|&(column, _)| column);
    change.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        earlier.1 += if same { later.1 } else { 0.0 };
        same
    });
    change.retain_mut(|(_, value)| {
        *value = f64::from_bits((value.to_bits() + NOISE / 2) & !(NOISE - 1));
        *value != 0.0
    });
}

impl Sheet {
    pub fn add(&mut self, choice: &mut Choice) {
        let totals = self.row(choice).outcomes.iter_mut();
        totals.zip(choice.outcomes).for_each(|(total, count)| *total += count);
    }

    /// The row of the choices that look like `choice`.
    fn row(&mut self, choice: &mut Choice) -> &mut Choice {
        self.key.clear();
        for change in [&mut choice.forward, &mut choice.backward, &mut choice.mutual] {
            tidy(change);
            self.key.push(change.len() as u64);
            self.key.extend(change.iter().flat_map(|&(at, value)| [at.into(), value.to_bits()]));
        }
        let row = self.positions.get(&self.key[..]).copied().unwrap_or_else(|| {
            self.positions.insert(self.key[..].into(), self.rows.len());
            self.rows.push(Choice { outcomes: [0.0; 6], ..choice.clone() });
            self.rows.len() - 1
        });
        &mut self.rows[row]
    }
}

#[derive(Debug)]
pub struct Choices {
    pub(super) terms: Arc<Terms>,
    pub(super) sheets: Vec<Sheet>,
    /// The number of tie variables that were observed, and of ties among them.
    pub variables: f64,
    pub ties: f64,
}

impl Choices {
    /// Whether a pass over the table is worth sharing among threads.
    pub fn is_long(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.rows.len() > 10_000 || !sheet.crowds.is_empty())
    }

    /// A table in which a sample of the untied pairs stands for them all, if that is far shorter.
    /// Its maximum is a start from which few passes over the whole table are needed.
    pub fn thinned(&self) -> Option<Self> {
        let is_lone = |choice: &Choice| choice.outcomes == [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let rows = || self.sheets.iter().flat_map(|sheet| &sheet.rows);
        let crowds = self.sheets.iter().flat_map(|sheet| &sheet.crowds);
        let lone = rows().filter(|row| is_lone(row)).count();
        let many = lone + crowds.map(Crowd::n_choices).sum::<usize>();
        let step = many / (many / 100).clamp(2_000, 100_000).max(rows().count() - lone);
        let thin = |sheet: &Sheet| {
            let (lone, mut rows) = (sheet.rows.iter().filter(|row| is_lone(row)), Vec::new());
            rows.extend(lone.step_by(step).cloned());
            rows.iter_mut().for_each(|row| row.outcomes[0] = step as f64);
            rows.extend(sheet.rows.iter().filter(|row| !is_lone(row)).cloned());
            for crowd in &sheet.crowds {
                for first in 0..crowd.classes.len() {
                    crowd.for_each_choice(&self.terms, first, step, |row| rows.push(row.clone()));
                }
            }
            Sheet { size: sheet.size, rows, ..Sheet::default() }
        };
        (step >= 8).then(|| Self {
            terms: self.terms.clone(),
            sheets: self.sheets.iter().map(thin).collect(),
            ..*self
        })
    }

    /// The sheet for a block of `size` nodes. Larger blocks must ask first.
    pub(super) fn sheet(&mut self, size: usize) -> &mut Sheet {
        let scaled = self.terms.size_scaling.is_some();
        let found = self.sheets.iter().rposition(|sheet| sheet.size == size || !scaled);
        let position = found.unwrap_or_else(|| {
            self.sheets.push(Sheet { size, ..Sheet::default() });
            self.sheets.len() - 1
        });
        &mut self.sheets[position]
    }

    /// Adds a choice of the observed graph of a block over one whose sufficient vector is
    /// `difference` more. An estimate can only be infinite in a direction that favours no rival.
    pub(super) fn add_rival(&mut self, size: usize, difference: &[f64]) {
        let entries = (0..).zip(difference.iter().copied());
        let forward = entries.filter(|(_, value)| value.abs() > 1e-8).collect();
        let mut choice = Choice { forward, ..Choice::default() };
        // A rival that is found again counts once.
        let lost = &mut self.sheet(size).row(&mut choice).outcomes[0];
        *lost = lost.max(1.0);
    }

    /// As `add_rival`, from the statistics alone, which leaves out any curved term.
    pub fn add_rival_by_statistics(&mut self, size: usize, difference: &[f64]) -> Result<()> {
        let fits = difference.len() == self.terms.n_statistics() && size <= self.terms.n_nodes;
        require(fits, "a rival must have a value for each statistic")?;
        self.add_rival(size, difference);
        Ok(())
    }
}
