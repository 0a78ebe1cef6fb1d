//! Makes an entry ready by what its language's description says.

use anyhow::{Context, Result};

use super::contestant::{Function, Ready, Setup};
use super::jobs::{BINARY, Jobs};
use super::warm::Parent;
use super::{Fault, compiler};
use crate::language::description::{Command, Parser, Pattern};
use crate::language::javascript;
use crate::language::outline::Outline;
use crate::sandbox::{JobFile, Outcome};
use crate::shape::MAX_ARGUMENT;
use crate::value::Verdict;

/// Where an interpreter reads a source that has no file.
const STDIN: &str = "/dev/stdin";

pub fn prepare(setup: &Setup) -> Result<Result<Ready, Fault>> {
    let (description, jobs) = (setup.language.description(), Jobs::new(setup));
    let (source, run) = (setup.language.source(), jobs.run().context("nothing runs it")?);
    if let Some(reason) = objection(setup, run)? {
        return Ok(Err(Fault::new(Verdict::CompileError, reason)));
    }
    let is_fed_its_source = setup.hides_source() && jobs.compile().is_none();
    let file = if is_fed_its_source { STDIN } else { &source };
    let mut binary = None;
    if let Some(command) = jobs.compile() {
        // A command that does not name the source reads it.
        let is_named = command.iter().any(|word| word.contains("{source}"));
        let (file, stdin) = if is_named || !setup.hides_source() {
            (&*source, &[][..])
        } else {
            (STDIN, setup.code)
        };
        let mut job = jobs.job(command, file, true)?;
        job.files.extend(compiler::prepared(setup)?);
        match compiler::compile(setup, job, stdin)? {
            Ok(Outcome { collected: Some(built), .. }) => {
                binary = Some(JobFile::new(BINARY, built))
            }
            Ok(outcome) => return Ok(Err(compiler::said(&outcome))),
            Err(fault) => return Ok(Err(fault)),
        }
    }
    let job = |command: &Command, is_first| {
        let mut job = jobs.job(command, file, is_first)?;
        job.files.retain(|it| it.name != source || !setup.hides_source());
        job.files.extend(binary.clone());
        anyhow::Ok(job)
    };
    let outline = outline(setup, &jobs)?;
    let function = description.function.as_ref().filter(|function| {
        let is_taken = |flag: &String| function.flags.iter().any(|start| flag.starts_with(start));
        !jobs.is_varied && jobs.flags.iter().all(is_taken)
    });
    let pries =
        |word: &String| description.signs.prying.iter().any(|it| word.to_lowercase().contains(it));
    let warm =
        description.warm.as_ref().filter(|_| !jobs.is_varied && !outline.words.iter().any(pries));
    let shell = description.shell.as_ref().filter(|_| !jobs.is_varied);
    let shelled = shell.map(|command| job(command, false)).transpose()?;
    Ok(Ok(Ready {
        program: Some(job(run, jobs.compile().is_none())?),
        shelled: shelled
            .map(|job| (job, if is_fed_its_source { "-".to_owned() } else { source.clone() })),
        is_fed_its_source,
        parent: warm
            .map(|it| job(it, false))
            .transpose()?
            .map(|job| Parent { job, takes_args: true }),
        outline: Outline { runs: outline.runs || function.is_none(), ..outline },
        function: function
            .map(|it| jobs.job(&it.run, &source, false))
            .transpose()?
            .map(Function::Loaded),
    }))
}

/// Why the entry cannot be compiled or run as it is.
fn objection(setup: &Setup, run: &Command) -> Result<Option<&'static str>> {
    let pattern = setup.language.description().compiler.reaches_out.as_ref();
    let pattern = pattern.filter(|_| setup.hides_source()).map(Pattern::compiled).transpose()?;
    Ok(if pattern.is_some_and(|pattern| pattern.is_match(setup.code)) {
        Some("it has the compiler read files or run programs, which this challenge does not allow")
    } else if !run.iter().any(|word| word.contains("{code}")) {
        None
    } else if setup.hides_source() {
        Some(
            "run in this way, a program can read its source on the command line, so it is no quine",
        )
    } else {
        let is_unfit = setup.code.contains(&0) || setup.code.len() > MAX_ARGUMENT - 100;
        is_unfit
            .then_some("the source goes on a command line, which takes no NUL and under 128 KiB")
    })
}

fn outline(setup: &Setup, jobs: &Jobs) -> Result<Outline> {
    let description = setup.language.description();
    match (description.parser, &description.outline) {
        (Some(Parser::JavaScript), _) => Ok(javascript::outline(setup.code)),
        (_, Some(command)) => setup.outliners.outline(setup, jobs.job(command, STDIN, false)?),
        _ => Ok(Outline::of_words(setup.code)),
    }
}
