//! What the chains of every model do alike, as Python sees it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use localergm_core::chains::{Kernel, Request, Run};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::runtime::{raise, watched};

pub fn open<K: Kernel>(
    kernel: Arc<K>,
    seed: u64,
    indices: &[u64],
    warmup: usize,
    states: Option<Vec<Vec<u8>>>,
) -> PyResult<Run<K>> {
    let mut run = Run::new(kernel, seed, indices, warmup);
    states.map_or(Ok(()), |states| run.restore(&states)).map_err(raise)?;
    Ok(run)
}

/// An exception from `watch` lets the chains finish their iteration; Ctrl-C does not wait.
pub fn advance<K: Kernel>(
    run: &Run<K>,
    draws: &[usize],
    spacing: usize,
    threads: usize,
    max_work: f64,
    watch: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (pause, reason, callable) = (&AtomicBool::new(false), OnceLock::new(), watch.as_unbound());
    let job = |stop: &AtomicBool| run.advance(&Request { draws, spacing, max_work, pause, stop });
    watched(watch.py(), threads, job, |py| {
        if reason.get().is_none()
            && let Err(error) = callable.call0(py)
        {
            if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                return Err(error);
            }
            reason.get_or_init(|| error);
            pause.store(true, Ordering::Relaxed);
        }
        Ok(())
    })?;
    reason.into_inner().map_or(Ok(()), Err)
}

/// For each chain: warm-up iterations, draws and work done.
pub fn progress<K: Kernel>(run: &Run<K>) -> Vec<(usize, usize, f64)> {
    run.clocks().into_iter().map(|clock| (clock.warmed, clock.draws, clock.work)).collect()
}
