//! Rust: what its sources mean, and the code that is compiled with them.

pub mod diagnostics;
pub mod footer;
pub mod parameters;
mod scopes;
pub mod syntax;
pub mod unit;

/// `parent.rs` as an object file. It lies idle in a cold run, so one binary serves both.
pub const PARENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/parent.o"));
