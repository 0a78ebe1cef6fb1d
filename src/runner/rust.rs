//! Rust: a program is compiled as it is, and a function together with the harness.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::compiler;
use super::function::{Build, FunctionEntry};
use super::jobs::{self, BINARY};
use super::program::ProgramEntry;
use super::ready::Ready;
use super::response::Fault;
use super::rust_function::RustFunction;
use super::rustc::{complaint, rustc};
use super::setup::Setup;
use super::typed_function::TypedFunction;
use super::warm::{Parent, Warm};
use crate::language::outline::Outline;
use crate::language::rust::unit::Unit;
use crate::language::rust::{PARENT, diagnostics, syntax};
use crate::sandbox::{Job, JobFile, Outcome};
use crate::value::Verdict;

const SOURCE: &str = "entry.rs";

pub fn prepare<'a>(setup: &Setup<'a>) -> Result<Result<Ready<'a>, Fault>> {
    let source = str::from_utf8(setup.code).unwrap_or_default();
    let refusal = |message| Ok(Err(Fault::new(Verdict::CompileError, message)));
    let wanted = if setup.leeway.takes_functions { setup.signature.parameters.len() } else { 0 };
    let parsed = match syntax::parse(source, wanted, setup.pinned_entry()) {
        Ok(parsed) => parsed,
        Err(problem) => return refusal(problem),
    };
    let outline = Arc::new(Outline {
        runs: parsed.function.as_ref().is_some_and(|(function, _)| function.runs),
        declares: parsed.words.contains("static"),
        words: parsed.words,
        ..Outline::default()
    });
    match parsed.function {
        Some(_) if !setup.leeway.takes_functions => {
            return refusal("a text challenge takes a full program, with `fn main`".to_owned());
        }
        Some((function, choice)) => {
            let typings = setup.language.typings().context("Rust has no typings")?;
            let head = function.parameters.head(wanted);
            let unit = Unit::new(source, &function, head.groups.iter().map(Vec::len).collect());
            let compiler = Box::new(RustFunction { source: source.to_owned(), unit });
            let found = (&head, choice, &outline.words);
            let function = TypedFunction::new(setup, typings, found, compiler);
            let compiled = |function| Build::Typed(Box::new(Mutex::new(function)));
            return Ok(function.map(|function| Ready {
                function: Some(FunctionEntry::new(*setup, &outline, compiled(function))),
                outline,
                program: None,
            }));
        }
        None => {}
    }
    let mut files = vec![JobFile::new(SOURCE, setup.code)];
    // Read from stdin, the source is no file for `include_str!`.
    let (file, known_as, stdin) =
        if setup.hides_source() { ("-", "<anon>", setup.code) } else { (SOURCE, SOURCE, &[][..]) };
    files.retain(|it| it.name != SOURCE || file == SOURCE);
    let mut words = rustc(setup, file, true)?;
    if setup.sandbox.is_contained() {
        files.push(JobFile::new("parent.o", PARENT));
        words.push("-Clink-arg=parent.o".into());
    }
    Ok(match compiler::compile(setup, jobs::job(setup, words, files), stdin)? {
        Ok(Outcome { collected: Some(binary), .. }) => {
            let program = jobs::job(setup, vec![BINARY.into()], vec![JobFile::new(BINARY, binary)]);
            let environment = vec![("JUDGE_WARM".to_owned(), String::new())];
            let parent = Parent {
                job: Job { environment, ..program.clone() },
                takes_args: false,
                start: None,
            };
            let program = ProgramEntry {
                warm: Warm::new(setup, parent),
                ..ProgramEntry::new(*setup, program)
            };
            Ok(Ready { program: Some(program), outline, function: None })
        }
        Ok(outcome) => {
            Err(complaint(&outcome, &diagnostics::errors(&outcome.stderr, known_as), source)?)
        }
        Err(fault) => Err(fault),
    })
}
