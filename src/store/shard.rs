//! Shard files.
