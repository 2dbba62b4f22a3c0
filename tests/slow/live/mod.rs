//! A whole contest under `judge grade --watch`, and the web server in front of it.

mod nginx;
mod replay;
