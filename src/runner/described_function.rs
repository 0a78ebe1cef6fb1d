//! Compiles a function under several typings, by the commands of its language's folder.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;

use super::compiler;
use super::function::{Build, FunctionEntry};
use super::jobs::{Jobs, with_arguments};
use super::ready::Ready;
use super::response::Fault;
use super::setup::Setup;
use super::typed_function::{Compiled, RefusedTyping, TypedFunction, TypingCompiler};
use crate::language::description::Functions;
use crate::language::outline::Outline;
use crate::language::typed::{Head, SortedSource, StatedType, Typing};
use crate::sandbox::{End, Job, JobFile, Outcome};
use crate::value::Verdict;

const TYPINGS: &str = "judge/typings";

#[derive(Clone)]
struct DescribedFunction {
    harness: Functions,
    /// The source's parts, and the function's name.
    files: Vec<JobFile>,
    head: Head,
}

/// The entry as a function, unless it is a full program or its language has no typings.
pub fn prepare<'a>(setup: &Setup<'a>, harness: &Functions) -> Option<Result<Ready<'a>, Fault>> {
    let outline = Arc::new(Outline::of_words(setup.code));
    Some(sorted(setup, harness, &outline)?.map(|(function, _)| {
        let build = Build::Typed(Box::new(Mutex::new(function)));
        Ready {
            function: Some(FunctionEntry::new(*setup, &outline, build)),
            outline,
            program: None,
        }
    }))
}

/// The files that its folder's `compile` would get for the one calling that `setup` pins.
pub fn files(setup: &Setup, harness: &Functions) -> Option<Vec<JobFile>> {
    let (function, mut own) = sorted(setup, harness, &Outline::of_words(setup.code))?.ok()?;
    let line = own.line(&(0, function.untried_for(setup.pinned?)?));
    own.files.push(JobFile::new(TYPINGS, line));
    Some(own.files)
}

fn sorted(
    setup: &Setup,
    harness: &Functions,
    outline: &Outline,
) -> Option<Result<(TypedFunction, DescribedFunction), Fault>> {
    let typings = setup.language.typings().filter(|_| setup.leeway.takes_functions)?;
    let syntax = typings.syntax.as_ref().filter(|_| harness.compile.is_some())?;
    let wanted = setup.signature.parameters.len();
    let SortedSource { files, choice, head } =
        match syntax.sort(setup.code, wanted, setup.pinned_entry()).transpose()? {
            Ok(sorted) => sorted,
            Err(problem) => return Some(Err(Fault::new(Verdict::CompileError, problem))),
        };
    let name = ("name".to_owned(), choice.name.clone().unwrap_or_default().into_bytes());
    let file = |(name, text)| JobFile::new(&format!("judge/{name}"), text);
    let files = files.into_iter().chain([name]).map(file).collect();
    let compiler = DescribedFunction { harness: harness.clone(), files, head: head.clone() };
    let found = (&head, choice, &outline.words);
    let function = TypedFunction::new(setup, typings, found, Box::new(compiler.clone()));
    Some(function.map(|it| (it, compiler)))
}

impl DescribedFunction {
    /// A line of `judge/typings`.
    fn line(&self, (family, typing): &(usize, &Typing)) -> String {
        let mut fields = vec![family.to_string(), typing.returns.clone().unwrap_or("_".to_owned())];
        let calls = self.head.groups.iter().enumerate();
        let mut stated = calls.flat_map(|(call, all)| {
            all.iter().enumerate().map(move |(at, it)| (call > 0 && at == 0, it))
        });
        for ty in &typing.parameters {
            let (starts_call, stated) = stated.next().unwrap_or((false, self.head.unseen()));
            fields.extend(starts_call.then(String::new));
            fields.push(if let StatedType::Fully(text) = stated {
                format!("={text}")
            } else {
                ty.clone()
            });
        }
        // The last call may take nothing.
        let calls = 1 + fields.iter().filter(|it| it.is_empty()).count();
        fields.extend((calls..self.head.groups.len()).map(|_| String::new()));
        fields.join("\t") + "\n"
    }
}

impl TypingCompiler for DescribedFunction {
    fn checks(&self) -> bool {
        self.harness.check.is_some()
    }

    fn compile(
        &self,
        setup: &Setup,
        typings: &[(usize, &Typing)],
        build: bool,
    ) -> Result<Compiled> {
        let command = if build { &self.harness.compile } else { &self.harness.check };
        let command = command.as_ref().context("nothing compiles it")?;
        let mut job = Jobs::new(setup).job(command, &setup.language.source(), false)?;
        let lines: String = typings.iter().map(|it| self.line(it)).collect();
        job.files.extend(self.files.iter().cloned().chain([JobFile::new(TYPINGS, lines)]));
        job.files.extend(compiler::prepared(setup)?);
        let outcome = match compiler::compile(setup, job, b"")? {
            Ok(outcome) => outcome,
            Err(fault) => return Ok(Compiled { stopped: Some(fault), ..Compiled::default() }),
        };
        let named = outcome.stdout.lines().filter_map(|it| it.to_str().ok()?.parse().ok());
        let named = named.filter(|&index| index < typings.len()).collect_vec();
        let is_done =
            if build { outcome.collected.is_some() } else { outcome.end == End::Exited(0) };
        let (binary, outcome) =
            (outcome.collected, Outcome { stdout: Vec::new(), collected: None, ..outcome });
        let fault = compiler::said(&outcome);
        // What it has said is about the one that it names first.
        let refused = |(rank, &index)| RefusedTyping { index, errors: rank, fault: fault.clone() };
        Ok(Compiled {
            binary,
            refused: named.iter().enumerate().map(refused).collect(),
            stopped: (!is_done && named.is_empty()).then(|| fault.clone()),
        })
    }

    fn job(&self, setup: &Setup, binary: JobFile, index: usize) -> Result<Job> {
        let mut job = Jobs::new(setup).job(&self.harness.run, &setup.language.source(), false)?;
        job.files.push(binary);
        Ok(Job { pipes: self.harness.pipes, ..with_arguments(&job, [index.to_string().as_str()]) })
    }
}
