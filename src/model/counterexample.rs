//! An input that a submission fails.
