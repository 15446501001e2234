//! `_core.Terms`: the term specifications of a formula, read into the engine.

use std::sync::Arc;

use localergm_core::error::Error;
use localergm_core::graph::Graph;
use localergm_core::graph::Side::{In, Mutual, Out};
use localergm_core::terms::{
    self, Count, Covariate, Ends, Levels, Motif, Shape, SizeScaling, Statistic, Term,
};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{flat, read_ties};
use crate::runtime::raise;

pub fn unknown(what: &str, word: &str) -> PyErr {
    raise(Error::Invalid(format!("unknown {what}: {word}")))
}

/// A spec is that of a plain term, with more keys if the term looks at levels: `pairs` names the
/// covariate that `mutual` or `asymmetric` sums, and `each` lists the `value`s within each of `groups`.
fn read_statistic(spec: &Bound<'_, PyDict>, n_nodes: usize) -> PyResult<Statistic> {
    let item = |key: &str| spec.as_any().get_item(key);
    let kind: String = item("kind")?.extract()?;
    if let Some(covariate) = spec.get_item("pairs")? {
        let covariate = read_plain(spec, &covariate.extract::<String>()?, 0.0, n_nodes)?;
        return match (kind.as_str(), covariate) {
            ("mutual", Statistic::Covariate(covariate)) => Ok(Statistic::MutualBy(covariate)),
            ("asymmetric", Statistic::Covariate(covariate)) => {
                Ok(Statistic::AsymmetricBy(covariate))
            }
            _ => Err(unknown("term of pairs", &kind)),
        };
    }
    let part = |value| read_plain(spec, &kind, value, n_nodes);
    let Some(groups) = spec.get_item("groups")? else {
        return part(spec.get_item("value")?.map_or(Ok(0.0), |value| value.extract())?);
    };
    let each: Vec<f64> = item("each")?.extract()?;
    Ok(Statistic::ByLevel {
        levels: Levels { codes: flat(&item("codes")?)?, groups: groups.extract()? },
        within: item("within")?.extract()?,
        parts: each.into_iter().map(part).collect::<PyResult<_>>()?,
    })
}

fn read_plain(
    spec: &Bound<'_, PyDict>,
    kind: &str,
    value: f64,
    n_nodes: usize,
) -> PyResult<Statistic> {
    let item = |key: &str| spec.as_any().get_item(key);
    let word = |key: &str| item(key)?.extract::<String>();
    let ends = |key: &str| match word(key)?.as_str() {
        "both" | "total" => Ok(Ends::Both),
        "out" => Ok(Ends::Tail),
        "in" => Ok(Ends::Head),
        other => Err(unknown("end", other)),
    };
    let sides = || match word("type")?.as_str() {
        "OTP" => Ok((Out, In)),
        "ITP" => Ok((In, Out)),
        "OSP" => Ok((Out, Out)),
        "ISP" => Ok((In, In)),
        "RTP" => Ok((Mutual, Mutual)),
        other => Err(unknown("type", other)),
    };
    let counted = |count: Count| {
        let shape = match word("shape")?.as_str() {
            "equal" => Shape::Equal(value as usize),
            "at_least" => Shape::AtLeast(value as usize),
            "choose" => Shape::Choose(value as usize),
            "geometric" => Shape::Geometric(value),
            "curved" => Shape::Curved(value),
            other => return Err(unknown("shape", other)),
        };
        let scale = spec.get_item("scale")?.map_or(Ok(1.0), |scale| scale.extract())?;
        Ok(Statistic::Count { count, shape, scale })
    };
    let (codes, columns) = (|| flat(&item("codes")?), || flat(&item("columns")?));
    let (values, width) = (|| flat(&item("values")?), || item("width")?.extract());
    Ok(Statistic::Covariate(match kind {
        "edges" => return Ok(Statistic::Edges),
        "asymmetric" => return Ok(Statistic::Asymmetric),
        "triangle" => return Ok(Statistic::Triangle),
        "mutual" => return Ok(Statistic::Motif(Motif::Mutual)),
        "ttriple" => return Ok(Statistic::Motif(Motif::Transitive)),
        "ctriple" => return Ok(Statistic::Motif(Motif::Cyclic)),
        "degree" => return counted(Count::Degree(ends("of")?)),
        "esp" => return counted(Count::Edgewise(sides()?)),
        "dsp" => return counted(Count::Dyadwise(sides()?)),
        "match" => Covariate::Match { codes: codes()?, columns: columns()?, width: width()? },
        "mix" => Covariate::Mix {
            codes: codes()?,
            columns: columns()?,
            levels: item("columns")?.len()?,
            width: width()?,
        },
        "factor" if spec.contains("levels")? => Covariate::MatchedFactor {
            codes: codes()?,
            levels: flat(&item("levels")?)?,
            width: width()?,
        },
        "factor" => Covariate::Factor { codes: codes()?, ends: ends("end")?, width: width()? },
        "covariate" => Covariate::Numeric { values: values()?, ends: ends("end")? },
        "absdiff" => Covariate::Difference {
            values: values()?,
            power: item("power")?.extract()?,
            shift: item("shift")?.extract()?,
        },
        "edgecov" => Covariate::Matrix { values: values()?, size: n_nodes },
        other => return Err(unknown("term", other)),
    }))
}

#[pyclass(frozen, module = "localergm._core")]
pub struct Terms(pub Arc<terms::Terms>);

#[pymethods]
impl Terms {
    #[new]
    #[pyo3(signature = (specs, n_nodes, directed, size_scaling=None, max_out_degree=None))]
    fn new(
        specs: Vec<Bound<'_, PyDict>>,
        n_nodes: usize,
        directed: bool,
        size_scaling: Option<&str>,
        max_out_degree: Option<usize>,
    ) -> PyResult<Self> {
        let read = |spec: &Bound<'_, PyDict>| {
            let offset = spec.get_item("offset")?.map_or(Ok(None), |fixed| fixed.extract())?;
            Ok(Term { statistic: read_statistic(spec, n_nodes)?, offset })
        };
        let listed = specs.iter().map(read).collect::<PyResult<Vec<Term>>>()?;
        let mut terms = terms::Terms::new(n_nodes, directed, listed).map_err(raise)?;
        terms.max_out_degree = max_out_degree;
        terms.size_scaling = match size_scaling {
            None => None,
            Some("offset") => Some(SizeScaling::Offset),
            Some("log") => Some(SizeScaling::Log),
            Some(other) => return Err(unknown("size scaling", other)),
        };
        Ok(Self(Arc::new(terms)))
    }

    fn statistics<'py>(
        &self,
        py: Python<'py>,
        edge_index: PyReadonlyArray2<'py, u32>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let terms = &self.0;
        let ties = read_ties(&edge_index, terms.n_nodes)?;
        let sufficient = py.detach(|| {
            let nodes: Vec<u32> = (0..terms.n_nodes as u32).collect();
            terms.sufficient(&Graph::from_ties(terms.n_nodes, terms.directed, &ties), &nodes)
        });
        Ok(PyArray1::from_slice(py, &sufficient[..terms.n_statistics()]))
    }
}
