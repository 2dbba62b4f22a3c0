//! Why no verdict could be reached.

use crate::sandbox;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    #[error("interrupted")]
    Cancelled,
    /// The judge, its host or one of the jury's programs failed: a JE.
    #[error("{0}")]
    Judge(String),
}

impl From<sandbox::Error> for Fault {
    fn from(error: sandbox::Error) -> Self {
        match error {
            sandbox::Error::Cancelled => Self::Cancelled,
            other => Self::Judge(other.to_string()),
        }
    }
}
