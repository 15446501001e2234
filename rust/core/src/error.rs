//! The errors that input can cause.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The arguments contradict each other or the network.
    #[error("{0}")]
    Invalid(String),
    /// The computation cannot give a trustworthy answer for this model and network.
    #[error("{0}")]
    Intractable(String),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Fails with `Error::Invalid` unless `condition` holds.
pub fn require(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Invalid(message.into())) }
}
