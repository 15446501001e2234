//! `localergm._core`: arrays in, arrays out. Each module registers its own names.

use pyo3::prelude::*;

mod partition;

mod predict;

mod runtime;
mod terms;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<terms::Terms>()?;

    partition::register(module)?;

    predict::register(module)?;

    Ok(())
}
