//! Tests a problem: its inputs, its answers and its filed solutions.

mod validators;

pub use validators::{BuiltValidator, Validity};
