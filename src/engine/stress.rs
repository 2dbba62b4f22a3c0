//! Hunts for a failing input.
