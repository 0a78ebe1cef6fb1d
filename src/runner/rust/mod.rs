//! Rust: a program is compiled as it is, and a function together with the harness.

mod functions;

use std::ffi::OsString;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

pub use functions::RustFunction;

use super::contestant::{Function, Ready, Setup};
use super::jobs::{self, BINARY};
use super::warm::Parent;
use super::{Fault, compiler};
use crate::language::outline::Outline;
use crate::language::rust::{PARENT, diagnostics, syntax};
use crate::sandbox::{Job, JobFile, Outcome};
use crate::value::Verdict;

const SOURCE: &str = "entry.rs";

pub fn prepare(setup: &Setup) -> Result<Result<Ready, Fault>> {
    let source = str::from_utf8(setup.code).unwrap_or_default();
    let refusal = |message| Ok(Err(Fault::new(Verdict::CompileError, message)));
    let parsed = match syntax::parse(source, setup.signature.parameters.len(), setup.pinned_entry())
    {
        Ok(parsed) => parsed,
        Err(problem) => return refusal(problem),
    };
    let outline = Outline {
        runs: parsed.function.as_ref().is_some_and(|(function, _)| function.runs),
        declares: parsed.words.contains("static"),
        words: parsed.words,
        ..Outline::default()
    };
    match parsed.function {
        Some(_) if !setup.leeway.takes_functions => {
            return refusal("a text challenge takes a full program, with `fn main`".to_owned());
        }
        Some((function, choice)) => {
            let function = RustFunction::new(setup, source, &function, choice, &outline.words);
            let compiled = |function| Function::Compiled(Box::new(Mutex::new(function)));
            return Ok(function.map(|function| Ready {
                function: Some(compiled(function)),
                outline,
                ..Ready::default()
            }));
        }
        None => {}
    }
    let mut files = vec![JobFile::new("parent.o", PARENT), JobFile::new(SOURCE, setup.code)];
    // Read from stdin, the source is no file for `include_str!`.
    let (file, known_as, stdin) =
        if setup.hides_source() { ("-", "<anon>", setup.code) } else { (SOURCE, SOURCE, &[][..]) };
    files.retain(|it| it.name != SOURCE || file == SOURCE);
    let words = [rustc(setup, file, true)?, vec!["-Clink-arg=parent.o".into()]].concat();
    Ok(match compiler::compile(setup, jobs::job(setup, words, files), stdin)? {
        Ok(Outcome { collected: Some(binary), .. }) => {
            let program = jobs::job(setup, vec![BINARY.into()], vec![JobFile::new(BINARY, binary)]);
            let environment = vec![("JUDGE_WARM".to_owned(), String::new())];
            let parent = Parent {
                job: Job { environment, ..program.clone() },
                takes_args: false,
                start: None,
            };
            Ok(Ready { program: Some(program), parent: Some(parent), outline, ..Ready::default() })
        }
        Ok(outcome) => {
            Err(complaint(&outcome, &diagnostics::errors(&outcome.stderr, known_as), source)?)
        }
        Err(fault) => Err(fault),
    })
}

fn compile_error(errors: &[diagnostics::Error], source: &str) -> Fault {
    Fault::new(Verdict::CompileError, diagnostics::show(errors, source))
}

/// Why rustc gave no binary. A missing linker is the machine's fault, not the entry's.
fn complaint(outcome: &Outcome, errors: &[diagnostics::Error], source: &str) -> Result<Fault> {
    let fault =
        if errors.is_empty() { compiler::said(outcome) } else { compile_error(errors, source) };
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
fn rustc(setup: &Setup, file: &str, build: bool) -> Result<Vec<OsString>> {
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
