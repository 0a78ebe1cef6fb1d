//! The command that runs rustc, and what its failures mean.

use std::borrow::Cow;
use std::ffi::OsString;

use anyhow::{Context, Result, ensure};

use super::compiler;
use super::jobs::BINARY;
use super::response::Fault;
use super::setup::Setup;
use crate::language::rust::diagnostics;
use crate::language::rust::unit::FILE;
use crate::sandbox::{JobFile, Outcome};
use crate::value::Verdict;

pub fn compile_error(errors: &[diagnostics::Error], source: &str) -> Fault {
    Fault::new(Verdict::CompileError, diagnostics::show(errors, source))
}

/// Why rustc gave no binary. A missing linker is the machine's fault, not the entry's.
pub fn complaint(outcome: &Outcome, errors: &[diagnostics::Error], source: &str) -> Result<Fault> {
    let fault =
        if errors.is_empty() { compiler::said(outcome) } else { compile_error(errors, source) };
    ensure!(
        !fault.message.starts_with("error: linker `"),
        "Rust needs a C linker in /usr/bin or /usr/local/bin (on Debian or Ubuntu: `apt install gcc`; on a Mac: `xcode-select --install`)"
    );
    Ok(Fault {
        volatile: fault.volatile || errors.iter().all(|error| error.line.is_none()),
        ..fault
    })
}

/// The command that builds `file`, or that only checks it.
pub fn rustc(setup: &Setup, file: &str, build: bool) -> Result<Vec<OsString>> {
    let described = setup.language.description().compile.as_ref().context("nothing compiles it")?;
    let start = setup.toolchain.command(described)?.iter().chain(setup.flags);
    let mut words: Vec<&str> = start.map(String::as_str).collect();
    if !words.iter().any(|word| word.starts_with("--edition")) {
        words.push("--edition=2024");
    }
    words.extend([
        "--error-format=json",
        "-Awarnings",
        "-Coverflow-checks=off",
        file,
        "-o",
        BINARY,
    ]);
    words.extend(match build {
        true => &["-Copt-level=2", "-Cstrip=symbols"][..],
        // To a file, it would be renamed across folders, which Landlock refuses before Linux 5.19.
        false => &["--emit=metadata=-"],
    });
    Ok(words.into_iter().map(Into::into).collect())
}

/// The files of a crate with this `root`, which has the harness as a module.
pub fn crate_files(setup: &Setup, root: String) -> Vec<JobFile> {
    let sources = setup.language.files().iter().filter(|(name, _)| name.ends_with(".rs"));
    let file = |(name, text): (&String, &Cow<[u8]>)| {
        JobFile::new(if name == "harness.rs" { "judge_harness.rs" } else { name }, &**text)
    };
    sources.map(file).chain([JobFile::new(FILE, root)]).collect()
}
