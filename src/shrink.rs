//! Makes inputs smaller.
