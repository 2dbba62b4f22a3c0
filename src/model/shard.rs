//! A share of a grading.
