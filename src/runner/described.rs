//! Makes an entry ready by what its language's description says.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::function::{Build, FunctionEntry};
use super::harness::OWN_TIME;
use super::jobs::{BINARY, Jobs};
use super::program::ProgramEntry;
use super::ready::Ready;
use super::response::Fault;
use super::setup::Setup;
use super::warm::{Parent, Warm};
use super::wrapper;
use super::{compiler, described_function};
use crate::language::description::{Command, Functions, Hint, Parser, TextPattern};
use crate::language::outline::Outline;
use crate::language::{javascript, title};
use crate::sandbox::{Budget, IS_LINUX, Job, JobFile, Outcome};
use crate::shape::MAX_ARGUMENT;
use crate::value::Verdict;

/// Where an interpreter reads a source that has no file.
const STDIN: &str = "/dev/stdin";

pub fn prepare<'a>(setup: &Setup<'a>) -> Result<Result<Ready<'a>, Fault>> {
    let (description, jobs) = (setup.language.description(), Jobs::new(setup));
    let (source, run) = (setup.language.source(), jobs.run().context("nothing runs it")?);
    if let Some(reason) = objection(setup, run)? {
        return Ok(Err(Fault::new(Verdict::CompileError, reason)));
    }
    wrapper::find_helpers(setup)?;
    let is_fed_its_source = setup.hides_source() && jobs.compile().is_none();
    let file = if is_fed_its_source { STDIN } else { &source };
    let harness = setup.harness().filter(|harness| {
        let is_taken = |flag: &String| harness.flags.iter().any(|start| flag.starts_with(start));
        setup.flags.iter().chain(&jobs.flags).all(is_taken)
    });
    if let Some(ready) = harness.and_then(|it| described_function::prepare(setup, it)) {
        return Ok(ready);
    }
    let harness = harness.filter(|_| setup.language.typings().is_none());
    let built = jobs.compile().map(|command| build(setup, &jobs, command, true)).transpose()?;
    let binary = match (built.transpose(), harness) {
        (Err(fault), Some(Functions { needs_linux: true, .. })) if !IS_LINUX => bail!(
            "it does not compile as a program, and {} takes a function only on Linux:\n{}",
            title(&setup.language.name),
            fault.message
        ),
        (Ok(binary), _) => binary,
        (Err(_), Some(harness @ Functions { compile: Some(command), .. }))
            if setup.leeway.takes_functions =>
        {
            return match build(setup, &jobs, command, false)? {
                Ok(binary) => {
                    let outline = Arc::new(outline(setup, &jobs)?);
                    let build = loaded(setup, &jobs, harness, Some(binary))?;
                    let function = Some(FunctionEntry::new(*setup, &outline, build));
                    Ok(Ok(Ready { function, outline, program: None }))
                }
                Err(fault) => Ok(Err(fault)),
            };
        }
        (Err(fault), _) => return Ok(Err(fault)),
    };
    let harness = harness.filter(|it| it.compile.is_none() && (IS_LINUX || !it.needs_linux));
    let job_of = |jobs: &Jobs, command: &Command, is_first| {
        let mut job = jobs.job(command, file, is_first)?;
        job.files.retain(|it| it.name != source || !setup.hides_source());
        job.files.extend(binary.clone());
        anyhow::Ok(job)
    };
    let job = |command: &Command, is_first| job_of(&jobs, command, is_first);
    let outline = outline(setup, &jobs)?;
    let pries =
        |word: &String| description.signs.prying.iter().any(|it| word.to_lowercase().contains(it));
    let warm =
        description.warm.as_ref().filter(|_| !jobs.is_varied && !outline.words.iter().any(pries));
    let shell = description.shell.as_ref().filter(|_| !jobs.is_varied);
    let shelled = shell.map(|command| job(command, false)).transpose()?;
    let parent = warm.filter(|_| !is_fed_its_source).map(|it| job(it, false)).transpose()?;
    let start = description.start.map(|it| it.0);
    let is_interpreted = jobs.compile().is_none();
    // It is only a help, and what it takes may not be installed.
    let unbuffered =
        jobs.unbuffered().and_then(|jobs| job_of(&jobs, jobs.run()?, is_interpreted).ok());
    let lean = description
        .lean
        .as_ref()
        .filter(|_| Some(run) == description.run.as_ref() && !is_fed_its_source);
    let program = ProgramEntry {
        lean: lean.map(|command| job(command, false)).transpose()?,
        unbuffered,
        shelled: shelled
            .map(|job| (job, if is_fed_its_source { "-".to_owned() } else { source.clone() })),
        is_fed_its_source,
        warm: parent.and_then(|job| Warm::new(setup, Parent { job, takes_args: true, start })),
        ..ProgramEntry::new(*setup, job(run, is_interpreted)?)
    };
    let outline = Arc::new(Outline { runs: outline.runs || harness.is_none(), ..outline });
    let build = harness.map(|it| loaded(setup, &jobs, it, binary.clone())).transpose()?;
    let function = build.map(|build| FunctionEntry::new(*setup, &outline, build));
    Ok(Ok(Ready { outline, program: Some(program), function }))
}

/// What `command` compiles the entry into. It `is_first` if flags go to it without being placed.
fn build(
    setup: &Setup,
    jobs: &Jobs,
    command: &Command,
    is_first: bool,
) -> Result<Result<JobFile, Fault>> {
    // A command that does not name a hidden source reads it.
    let is_fed = setup.hides_source() && !command.iter().any(|word| word.contains("{source}"));
    let file = if is_fed { STDIN } else { &setup.language.source() };
    let mut job = jobs.job(command, file, is_first)?;
    if IS_LINUX || !setup.harness().is_some_and(|it| it.needs_linux) {
        job.files.extend(compiler::prepared(setup)?);
    }
    Ok(match compiler::compile(setup, job, if is_fed { setup.code } else { b"" })? {
        Ok(Outcome { collected: Some(binary), .. }) => Ok(JobFile::new(BINARY, binary)),
        Ok(outcome) => Err(compiler::said(&outcome)),
        Err(fault) => Err(fault),
    })
}

fn loaded(
    setup: &Setup,
    jobs: &Jobs,
    harness: &Functions,
    binary: Option<JobFile>,
) -> Result<Build> {
    let job = |jobs: &Jobs| {
        let mut job = jobs.job(&harness.run, &setup.language.source(), false)?;
        job.files.extend(binary.clone());
        anyhow::Ok(Box::new(Job { pipes: harness.pipes, ..job }))
    };
    Ok(Build::Loaded {
        job: job(jobs)?,
        unbuffered: jobs.unbuffered().as_ref().map(job).transpose()?,
    })
}

/// Why the entry cannot be compiled or run as it is.
fn objection(setup: &Setup, run: &Command) -> Result<Option<String>> {
    let when = &setup.language.description().when;
    for Hint { matches, say } in
        when.get(setup.leeway.convention.name).iter().flat_map(|it| &it.refuse)
    {
        if matches.compiled()?.is_match(setup.code) {
            return Ok(Some(say.clone()));
        }
    }
    let pattern = setup.language.description().compiler.reaches_out.as_ref();
    let pattern = pattern
        .filter(|_| setup.hides_source() || !setup.limits.exec)
        .map(TextPattern::compiled)
        .transpose()?;
    let reason = if pattern.is_some_and(|pattern| pattern.is_match(setup.code)) {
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
    };
    Ok(reason.map(str::to_owned))
}

fn outline(setup: &Setup, jobs: &Jobs) -> Result<Outline> {
    let description = setup.language.description();
    match (description.parser, &description.outline) {
        (Some(Parser::JavaScript), _) => Ok(javascript::outline(setup.code)),
        (_, Some(command)) => {
            let (job, budget) = compiler::as_compiler(setup, jobs.job(command, STDIN, false)?);
            let parser = (job, Budget { cpu: OWN_TIME, ..budget });
            setup.outliners.outline((&setup.language.name, setup.code), setup.sandbox, parser)
        }
        _ => Ok(Outline::of_words(setup.code)),
    }
}
