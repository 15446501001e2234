//! What all chains of a fit share: the data, the model and the known normalizers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::partition_prior::PartitionPrior;
use super::priors::Priors;
use super::table::{LARGEST, Table};
use crate::dyadic::Composition;
use crate::error::{Result, require};
use crate::graph::{Graph, Tie, WORD};
use crate::numeric::Vector;
use crate::terms::{Energy, Terms};

#[derive(Clone)]
pub struct Model {
    pub within: Arc<Terms>,
    /// `None` if no tie between blocks can occur.
    pub between: Option<Arc<Terms>>,
    /// Each node's block, if it is observed.
    pub labels: Vec<Option<u32>>,
    pub n_blocks: usize,
    pub partition: PartitionPrior,
    pub priors: Priors,
}

pub struct Problem {
    pub model: Model,
    pub ties: Vec<Tie>,
    pub missing: Vec<Tie>,
    /// Every node, in order.
    pub(super) nodes: Vec<u32>,
    /// The nodes whose block is inferred.
    pub(super) free: Vec<u32>,
    /// The whole network as the between terms see it, without the missing ties.
    pub(super) between_composition: Composition,
    pub(super) between_sufficient: Vector,
    pub(super) table: OnceLock<Table>,
}

impl Problem {
    pub fn new(model: Model, ties: Vec<Tie>, missing: Vec<Tie>) -> Result<Self> {
        let Model { within, between, labels, n_blocks, priors, .. } = &model;
        require(
            within.n_nodes >= 2 && labels.len() == within.n_nodes,
            "each of at least two nodes needs a label",
        )?;
        require(
            *n_blocks >= 1 && labels.iter().flatten().all(|&label| (label as usize) < *n_blocks),
            "a label is out of range",
        )?;
        let alike = |terms: &Arc<Terms>| {
            (terms.n_nodes, terms.directed) == (within.n_nodes, within.directed)
        };
        require(
            between.iter().all(|terms| alike(terms) && terms.is_dyad_independent()),
            "the between terms do not fit",
        )?;
        let fitting = priors.mean.dimension() == within.n_parameters
            && priors.precision.iter().all(|prior| prior.dimension() == within.n_parameters)
            && priors.between.dimension() == between.as_ref().map_or(0, |terms| terms.n_parameters);
        require(fitting, "a prior has the wrong length")?;

        let nodes: Vec<u32> = (0..within.n_nodes as u32).collect();
        let free = nodes
            .iter()
            .copied()
            .filter(|&node| *n_blocks > 1 && labels[node as usize].is_none())
            .collect();
        let between_composition =
            between.as_ref().map(|terms| Composition::new(terms, &nodes)).unwrap_or_default();
        let network = || Graph::from_ties(nodes.len(), within.directed, &ties);
        let between_sufficient =
            between.as_ref().map(|terms| terms.sufficient(&network(), &nodes)).unwrap_or_default();
        Ok(Self {
            model,
            ties,
            missing,
            nodes,
            free,
            between_composition,
            between_sufficient,
            table: OnceLock::new(),
        })
    }

    pub(super) fn within(&self) -> &Terms {
        &self.model.within
    }

    pub(super) fn is_pooled(&self) -> bool {
        self.model.priors.precision.is_none()
    }

    /// Whether the blocks are all observed and share their coefficients, as in a global model.
    pub(super) fn has_fixed_pooled_blocks(&self) -> bool {
        self.is_pooled() && self.free.is_empty()
    }

    /// Whether no node has an observed block, so that labels mean nothing.
    pub(super) fn is_latent(&self) -> bool {
        self.free.len() == self.nodes.len()
    }

    /// Builds the table of normalizers, unless it is there. Returns false if stopped first.
    pub(super) fn build_table(&self, stop: &AtomicBool) -> bool {
        if self.table.get().is_none() {
            let mut sizes = vec![0; self.model.n_blocks];
            self.model.labels.iter().for_each(|label| sizes[label.unwrap_or(0) as usize] += 1);
            let tabulable = sizes.into_iter().filter(|&size| size <= LARGEST).max().unwrap_or(0);
            let largest = if self.free.is_empty() { tabulable } else { self.nodes.len() };
            // A larger network has more use for the table, so it can pay for more sizes.
            let most_steps = (400_000 * self.nodes.len()).clamp(5_000_000, 60_000_000);
            let table = Table::new(self.within(), largest, most_steps, stop);
            if stop.load(Ordering::Relaxed) {
                return false;
            }
            self.table.get_or_init(|| table);
        }
        true
    }

    pub(super) fn table(&self) -> &Table {
        self.table.get().expect("chains run only after `build_table`")
    }

    /// Whether the normalizer of a block of `size` nodes is known without auxiliary draws, at
    /// all but some extreme coefficients.
    pub(super) fn knows_normalizer(&self, size: usize) -> bool {
        size < 2 || self.within().is_dyad_independent() || self.table().covers(size)
    }

    /// The log normalizer that all blocks of `size` nodes share, if there is one and it is known.
    pub(super) fn common_log_normalizer(&self, size: usize, energy: &Energy) -> Option<f64> {
        let terms = self.within();
        if size == 0 {
            Some(0.0)
        } else if size == 1 {
            energy.tallies.is_empty().then(|| energy.isolate(0, 0, terms.directed))
        } else if terms.is_exchangeable() && terms.is_dyad_independent() {
            Some(Composition::new(terms, &self.nodes[..size]).log_normalizer(terms, energy))
        } else {
            self.table().log_normalizer(size, energy)
        }
    }

    /// Iterations of warm-up: enough to learn proposals, whose entries grow as the square of the
    /// number of parameters.
    pub fn default_warmup(&self) -> usize {
        let parameters = self.within().n_parameters.max(self.model.priors.between.dimension());
        // Missing ties and a spread between blocks make each iteration do less.
        let plain = self.is_pooled() || self.nodes.len() <= WORD;
        let easy = self.free.is_empty() && self.missing.is_empty() && plain;
        let settling = if easy {
            200
        } else if self.free.is_empty() {
            600
        } else {
            400
        };
        settling + (10 * parameters * parameters).min(5000)
    }

    /// Iterations for each stored draw, so that neighbouring draws differ.
    pub fn default_spacing(&self) -> usize {
        let terms = self.within();
        // An annealed step moves far, and with shared partners or degrees it is too dear to drop.
        let annealed = self.is_pooled() && self.missing.is_empty() && !terms.counts_only_motifs();
        match (self.free.is_empty(), terms.is_dyad_independent()) {
            (true, true) => 2,
            (true, false) if annealed => 1,
            _ => 4,
        }
    }
}
