//! Prepares what the binary carries: the bundled challenges, and the warm parent of Rust programs.

use std::env::var;
use std::error::Error;
use std::process::Command;

const PARENT: &str = "src/language/rust/parent.rs";

fn main() -> Result<(), Box<dyn Error>> {
    for path in ["cases", "solutions", PARENT] {
        println!("cargo::rerun-if-changed={path}");
    }
    // Optimised, the object needs nothing but the C library, so any later rustc can link it.
    let status = Command::new(var("RUSTC")?)
        .args(["--edition=2024", "--crate-type=lib", "--emit=obj", "--target", &var("TARGET")?])
        .args(["-Copt-level=3", "-Cpanic=abort", "-Ccodegen-units=1"])
        .args([PARENT, "-o", &format!("{}/parent.o", var("OUT_DIR")?)])
        .status()?;
    if status.success() { Ok(()) } else { Err(format!("cannot compile {PARENT}").into()) }
}
