//! Rust: a program is compiled as it is, and a function together with the harness.

mod diagnostics;
mod functions;
mod syntax;
mod types;
mod unit;

use std::ffi::OsString;

use anyhow::{Result, ensure};

pub use types::parse_types;

use super::command::{self, BINARY};
use super::contestant::{Ready, Setup};
use super::warm::Parent;
use super::{BuiltIn, Fault};
use crate::sandbox::{Job, JobFile, Outcome};

pub const RUST: BuiltIn = BuiltIn {
    name: "rust",
    title: "Rust",
    extensions: &["rs"],
    programs: &["rustc"],
    locate: &["--print", "sysroot"],
    install: "install Rust 1.85 or later with rustup",
    flags: &["--edition=2015", "--edition=2018", "--edition=2021", "--edition=2024"],
    numeric_bools: false,
    prepare,
};

const SOURCE: &str = "entry.rs";

fn prepare(setup: &Setup) -> Result<Result<Ready, Fault>> {
    let source = str::from_utf8(setup.code).unwrap_or_default();
    if let Some(function) = syntax::function(source).filter(|_| !setup.signature.is_text()) {
        let function = functions::RustFunction::new(setup, source, &function);
        return Ok(function.map(|function| Ready {
            program: None,
            parent: None,
            functions: Some(Box::new(function)),
            reads_input: false,
        }));
    }
    let (mut words, mut files) =
        (rustc(setup, SOURCE, true), vec![JobFile::new(SOURCE, setup.code)]);
    let object = if setup.cold { None } else { parent_object(setup)? };
    let is_warm = object.is_some();
    if let Some(object) = object {
        words.push("-Clink-arg=parent.o".into());
        files.push(JobFile::new("parent.o", object));
    }
    Ok(match command::compile(setup, words, files)? {
        Ok(Outcome { collected: Some(binary), .. }) => {
            let program =
                command::job(setup, vec![BINARY.into()], vec![JobFile::new(BINARY, binary)]);
            let environment = vec![("JUDGE_WARM".to_owned(), String::new())];
            let parent = is_warm
                .then(|| Parent { job: Job { environment, ..program.clone() }, takes_args: false });
            Ok(Ready { program: Some(program), parent, functions: None, reads_input: true })
        }
        Ok(outcome) => {
            Err(complaint(&outcome, &diagnostics::errors(&outcome.stderr, SOURCE), source)?)
        }
        Err(fault) => Err(fault),
    })
}

/// The warm parent as an object file. Without it, a program is just run afresh for each case.
fn parent_object(setup: &Setup) -> Result<Option<Vec<u8>>> {
    let options = [
        "--edition=2024",
        "--crate-type=lib",
        "--emit=obj",
        "-Copt-level=1",
        "-Cpanic=abort",
        "-Ccodegen-units=1",
    ];
    let words = [&*setup.toolchain.run[0], "parent.rs", "-o", BINARY]
        .into_iter()
        .chain(options)
        .map(Into::into)
        .collect();
    let source = JobFile::new("parent.rs", include_str!("../harness/parent.rs"));
    Ok(command::compile(setup, words, vec![source])?.ok().and_then(|outcome| outcome.collected))
}

/// Why rustc gave no binary. A missing linker is the machine's fault, not the entry's.
fn complaint(outcome: &Outcome, errors: &[diagnostics::Error], source: &str) -> Result<Fault> {
    let fault = if errors.is_empty() {
        command::compiler_said(outcome)
    } else {
        diagnostics::fault(errors, source)
    };
    ensure!(
        !fault.message.starts_with("error: linker `"),
        "Rust needs a C linker in /usr/bin or /usr/local/bin (on Debian or Ubuntu: `apt install gcc`)"
    );
    Ok(Fault {
        volatile: fault.volatile || errors.iter().all(|error| error.line.is_none()),
        ..fault
    })
}

/// The command that builds `file`, or that only checks it.
fn rustc(setup: &Setup, file: &str, build: bool) -> Vec<OsString> {
    let configured = setup
        .toolchain
        .run
        .iter()
        .map(String::as_str)
        .filter(|word| !word.starts_with('{') && *word != "-o");
    let mut words: Vec<&str> = configured.chain(setup.flags.iter().map(String::as_str)).collect();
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
        true => &["-Copt-level=2", "-Ccodegen-units=1", "-Cstrip=symbols"][..],
        false => &["--emit=metadata"],
    });
    words.into_iter().map(Into::into).collect()
}
