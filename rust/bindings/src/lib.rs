//! `localergm._core`: arrays in, arrays out. Each module registers its own names.

use pyo3::prelude::*;

mod partition;

mod runtime;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;

    partition::register(module)?;

    Ok(())
}
