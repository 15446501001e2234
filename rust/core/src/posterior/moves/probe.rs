//! Warm-up's long runs where blocks are fixed and share their coefficients. They measure how the
//! auxiliary chains mix, and the Fisher information, which shapes the proposal far sooner than the
//! chain's own draws can.

use crate::numeric::Vector;
use crate::posterior::chain::Chain;
use crate::posterior::gaussian::Matrix;
use crate::posterior::tuning::wants_probe;
use crate::posterior::worker::Context;
use crate::simulate::Block;
use crate::terms::Motif;

fn covariance(series: &[Vector]) -> Matrix {
    let mut values =
        Matrix::from_fn(series.len(), series[0].len(), |row, column| series[row][column]);
    values.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    values.tr_mul(&values) / series.len() as f64
}

impl Chain {
    pub(in crate::posterior) fn probe(&mut self, context: Context<'_>) {
        let (problem, terms) = (context.problem, context.problem.within());
        if terms.is_dyad_independent()
            || !wants_probe(self.state.tuning.mean.probes(), &mut self.state.rng)
        {
            return;
        }
        let parts = self.for_each_block(context, |block, _, worker| {
            let (data, energy, mut scores) = (&block.data, &block.law(problem).energy, Vec::new());
            let mut sampler =
                worker.sampler(Block { terms, energy, nodes: &data.members }, &data.graph);
            worker.probe(&mut sampler, data.graph.clone(), |sufficient| {
                scores.push(terms.score(block.theta(), data.size(), sufficient));
            })?;
            Some(covariance(&scores[scores.len() / 4..]))
        });
        let prior = problem.model.priors.mean.quadratic().precision;
        if let Some(precision) = parts.into_iter().try_fold(prior, |sum, part| Some(sum + part?)) {
            // A dense phase cuts the posterior off.
            let walled = terms.uses(Motif::Transitive) || terms.uses(Motif::Cyclic);
            self.state.tuning.mean.learn_precision(precision, walled);
        }
    }
}
