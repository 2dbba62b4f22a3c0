//! Talks to Slurm.
