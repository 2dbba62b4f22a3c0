//! The outcome of testing a problem.
