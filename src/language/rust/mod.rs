//! Rust: what its sources mean, and the code that is compiled with them.

pub mod diagnostics;
pub mod parameters;
mod scopes;
pub mod syntax;
pub mod types;
pub mod unit;

use super::{BuiltIn, Engine, Signs};

pub(super) const RUST: BuiltIn = BuiltIn {
    name: "rust",
    title: "Rust",
    extensions: &["rs"],
    programs: &["rustc"],
    locate: &["--print", "sysroot"],
    install: "install Rust 1.85 or later with rustup",
    flags: &["--edition=2015", "--edition=2018", "--edition=2021", "--edition=2024"],
    numeric_bools: false,
    falsy: &[],
    signs: Signs {
        input: &["stdin"],
        arguments: &["args", "args_os"],
        chance: &["SystemTime", "as_ptr", "id"],
    },
    engine: Engine::Rust,
};

pub const HARNESS: &str = include_str!("../built_in/rust/harness.rs");

/// `parent.rs` as an object file. It lies idle in a cold run, so one binary serves both.
pub const PARENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/parent.o"));
