//! Running engine code from Python: errors, threads and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use localergm_core::error::{Error, Result};
use pyo3::prelude::*;

pyo3::import_exception!(localergm.errors, LocalErgmError);

const POLL: Duration = Duration::from_millis(100);

pub fn raise(error: Error) -> PyErr {
    LocalErgmError::new_err(error.to_string())
}

/// Runs `job` on a pool of `threads` without the GIL. On Ctrl-C the flag that `job` receives is
/// set, and `KeyboardInterrupt` is raised once it returns.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    threads: usize,
    job: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    watched(py, threads, job, |_| Ok(()))
}

/// As `interruptible`, and calls `watch` on the calling thread every 100 ms. An error from it
/// stops the job as Ctrl-C does.
pub fn watched<T: Send>(
    py: Python<'_>,
    threads: usize,
    job: impl FnOnce(&AtomicBool) -> Result<T> + Send,
    watch: impl Fn(Python<'_>) -> PyResult<()> + Sync,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|error| LocalErgmError::new_err(format!("cannot start threads: {error}")))?;
    let stop = &AtomicBool::new(false);
    py.detach(|| {
        let (sender, receiver) = channel();
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(job(stop))));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.map_err(raise),
                    // The job panicked; the scope resumes the panic.
                    Err(RecvTimeoutError::Disconnected) => return Err(raise(Error::Interrupted)),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                let checked = Python::attach(|py| py.check_signals().and_then(|()| watch(py)));
                checked.inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
        });
        drop(receiver);
        outcome
    })
}
