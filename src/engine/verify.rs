//! Tests a problem.
