//! Unit tests as cases, with the real frameworks.

mod cargo;
mod command;
mod cpp;
mod example;
mod jest;
mod junit;
mod pytest;
mod python;
