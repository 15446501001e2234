//! `_core.Problem`: the data, model and priors of a Bayesian fit.

use std::sync::Arc;

use localergm_core::error::require;
use localergm_core::posterior::{
    self, Concentration, Model, PartitionPrior, PrecisionPrior, Priors, VectorPrior,
};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{flat, read_ties};
use crate::runtime::raise;
use crate::terms::{Terms, unknown};

// A prior is a tuple of its name and its parameters.
fn name(prior: &Bound<'_, PyAny>) -> PyResult<String> {
    prior.get_item(0)?.extract()
}

fn numbers(prior: &Bound<'_, PyAny>, position: usize, length: usize) -> PyResult<Vec<f64>> {
    let values: Vec<f64> = flat(&prior.get_item(position)?)?;
    require(values.len() == length, "a prior has the wrong length").map_err(raise)?;
    Ok(values)
}

fn vector_prior(prior: &Bound<'_, PyAny>, p: usize) -> PyResult<VectorPrior> {
    match name(prior)?.as_str() {
        "normal" => Ok(VectorPrior::normal(&numbers(prior, 1, p)?, &numbers(prior, 2, p * p)?)),
        "uniform" => {
            Ok(VectorPrior::Uniform { low: numbers(prior, 1, p)?, high: numbers(prior, 2, p)? })
        }
        "fixed" => Ok(VectorPrior::Fixed(numbers(prior, 1, p)?)),
        other => Err(unknown("prior", other)),
    }
}

fn precision_prior(prior: &Bound<'_, PyAny>, p: usize) -> PyResult<PrecisionPrior> {
    match name(prior)?.as_str() {
        "gamma" => {
            Ok(PrecisionPrior::Gamma { shape: numbers(prior, 1, p)?, rate: numbers(prior, 2, p)? })
        }
        "wishart" => Ok(PrecisionPrior::wishart(
            prior.get_item(1)?.extract()?,
            p,
            &numbers(prior, 2, p * p)?,
        )),
        "fixed" => Ok(PrecisionPrior::fixed(p, &numbers(prior, 1, p * p)?)),
        other => Err(unknown("prior", other)),
    }
}

fn concentration(prior: &Bound<'_, PyAny>) -> PyResult<Concentration> {
    let number = |position: usize| prior.get_item(position)?.extract();
    match name(prior)?.as_str() {
        "gamma" => Ok(Concentration::Gamma { shape: number(1)?, rate: number(2)? }),
        "fixed" => Ok(Concentration::Fixed(number(1)?)),
        other => Err(unknown("prior", other)),
    }
}

#[pyclass(frozen, module = "localergm._core")]
pub struct Problem(pub Arc<posterior::Problem>);

#[pymethods]
impl Problem {
    #[new]
    fn new(
        edge_index: PyReadonlyArray2<'_, u32>,
        missing_index: PyReadonlyArray2<'_, u32>,
        within: &Terms,
        between: Option<&Terms>,
        spec: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (item, p) = (|key: &str| spec.get_item(key), within.0.n_parameters);
        let priors = Priors {
            mean: vector_prior(&item("mean")?, p)?,
            precision: if item("pooled")?.extract()? {
                None
            } else {
                Some(precision_prior(&item("precision")?, p)?)
            },
            between: match between {
                Some(terms) => vector_prior(&item("between")?, terms.0.n_parameters)?,
                None => VectorPrior::Fixed(Vec::new()),
            },
            concentration: concentration(&item("concentration")?)?,
        };
        let model = Model {
            within: within.0.clone(),
            between: between.map(|terms| terms.0.clone()),
            labels: flat::<i32>(&item("labels")?)?
                .into_iter()
                .map(|label| label.try_into().ok())
                .collect(),
            n_blocks: item("n_blocks")?.extract()?,
            partition: match item("partition")?.extract::<String>()?.as_str() {
                "stick_breaking" => PartitionPrior::StickBreaking,
                "dirichlet" => PartitionPrior::Dirichlet,
                other => return Err(unknown("partition prior", other)),
            },
            priors,
        };
        let (ties, missing) = (
            read_ties(&edge_index, within.0.n_nodes)?,
            read_ties(&missing_index, within.0.n_nodes)?,
        );
        Ok(Self(Arc::new(posterior::Problem::new(model, ties, missing).map_err(raise)?)))
    }

    #[getter]
    fn default_warmup(&self) -> usize {
        self.0.default_warmup()
    }

    #[getter]
    fn default_spacing(&self) -> usize {
        self.0.default_spacing()
    }
}
