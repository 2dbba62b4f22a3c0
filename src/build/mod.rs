//! Turns a program's files into something that runs, compiling each distinct source once.

mod archive;
mod builder;
mod cargo;
mod compile;
mod crates;
mod elf;
mod error;
mod file_names;
mod installed;
mod locate;
mod own_name;
mod parts;
mod prebuilt;
mod precompiled;
mod probe;
#[cfg(test)]
mod properties;
mod recipe;
mod secret_files;
mod source;
mod startup;
mod toolchain;

pub use builder::{Build, Builder};
pub use elf::static_size;
pub use error::BuildError;
pub use parts::build_part;
pub use source::Source;
pub use startup::StartupCache;
pub use toolchain::Toolchains;
