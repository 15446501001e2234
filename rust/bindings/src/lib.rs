//! `localergm._core`: arrays in, arrays out.

use pyo3::prelude::*;

mod arrays;
mod chains;
mod degree;
mod degree_chains;
mod estimate;
mod partition;
mod predict;
mod problem;
mod runs;
mod runtime;
mod summaries;
mod terms;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<terms::Terms>()?;
    module.add_class::<problem::Problem>()?;
    module.add_class::<chains::Chains>()?;
    estimate::register(module)?;
    partition::register(module)?;
    degree::register(module)?;
    module.add_class::<degree_chains::DegreeChains>()?;
    predict::register(module)?;
    summaries::register(module)?;
    Ok(())
}
