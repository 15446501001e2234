//! Running engine code from Python: errors, threads and Ctrl-C.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use localergm_core::error::{Error, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::import_exception!(localergm.errors, LocalErgmError);

const POLL: Duration = Duration::from_millis(100);

pub fn raise(error: Error) -> PyErr {
    LocalErgmError::new_err(error.to_string())
}

/// Threads that outlive a job, since starting them takes longer than many jobs do.
struct Pool {
    threads: Option<ThreadPool>,
    process: u32,
}

thread_local! {
    /// Each calling thread has its own, so no lock can be left held by a fork.
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
}

impl Pool {
    /// The caller's idle pool if it has so many threads, or else a new one.
    fn take(count: usize) -> PyResult<ThreadPool> {
        let idle = IDLE.take().filter(Self::is_alive).and_then(|mut pool| pool.threads.take());
        match idle.filter(|threads| threads.current_num_threads() == count) {
            Some(threads) => Ok(threads),
            None => ThreadPoolBuilder::new()
                .num_threads(count)
                .build()
                .map_err(|error| LocalErgmError::new_err(format!("cannot start threads: {error}"))),
        }
    }

    fn keep(threads: ThreadPool) {
        IDLE.set(Some(Self { threads: Some(threads), process: std::process::id() }));
    }

    fn is_alive(&self) -> bool {
        self.process == std::process::id()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A forked child has none of the threads, and telling them to end could block.
        if !self.is_alive() {
            std::mem::forget(self.threads.take());
        }
    }
}

/// Runs a `job` that is over in moments, and uses no other thread, on this one without the GIL.
pub fn brief<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| job(&AtomicBool::new(false))).map_err(raise)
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
    let pool = Pool::take(threads)?;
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
        Pool::keep(pool);
        outcome
    })
}
