//! Pure comparison of an output with the expected one, and its explanation.
