//! Divides a contest into shards and puts their results together.
