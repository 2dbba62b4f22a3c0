//! The outcome of testing a problem, for a terminal.
