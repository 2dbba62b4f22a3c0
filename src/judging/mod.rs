//! Builds a program, runs it on a case, names the verdict, scores.
