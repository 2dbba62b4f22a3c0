//! What stops a whole command, as opposed to failing one submission.

use crate::judging::Fault;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("interrupted")]
    Cancelled,
    /// The contest folder is at fault.
    #[error("{0}")]
    Contest(String),
    /// The machine is.
    #[error("{0}")]
    Host(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<Fault> for EngineError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cancelled => Self::Cancelled,
            Fault::Judge(cause) => Self::Host(cause),
        }
    }
}
