//! Runs a compiler, contained like an entry, or takes what it made from the cache.

use std::time::Duration;

use anyhow::{Result, bail};

use super::jobs::{BINARY, Jobs};
use super::response::{Ending, Fault};
use super::setup::Setup;
use crate::cache::Key;
use crate::language::description::{Compiler, PREPARED};
use crate::language::title;
use crate::pool::lock;
use crate::sandbox::{Budget, End, Job, JobFile, Outcome, Room};
use crate::shape::Leeway;
use crate::value::Verdict;
use crate::value::text::{excerpt, from_bytes};
use crate::workspace::Limits;

/// A compiler has at least this much memory, however little the entry has.
const COMPILER_MEMORY: u64 = 2 << 30;

/// The time for a compiler's `prepare` command.
const TO_PREPARE: Duration = Duration::from_mins(10);

/// A job with the limits of a compiler.
pub fn as_compiler(setup: &Setup, job: Job) -> (Job, Budget) {
    let Compiler { time, memory, scratch, files, .. } = setup.language.description().compiler;
    let time = setup.limits.compile_time.max(time.map_or(Duration::ZERO, |it| it.0));
    let memory = job.memory.max(COMPILER_MEMORY).max(memory.map_or(0, |it| it.0));
    let room = Room {
        bytes: job.room.bytes.max(scratch.map_or(0, |it| it.0)),
        files: job.room.files.max(files.unwrap_or(0)),
    };
    (
        Job { memory, room, programs: None, ..job },
        Budget { stderr: 32 << 20, ..Budget::new(time, 16 << 20) },
    )
}

/// What the language's `prepare` command makes, if it has one. Its failure is no entry's fault.
pub fn prepared(setup: &Setup) -> Result<Option<JobFile>> {
    let Some(command) = &setup.language.description().compiler.prepare else { return Ok(None) };
    let mut kept = lock(&setup.language.prepared);
    if kept.is_none() {
        // Nothing of this entry or its challenge may go into what all entries use.
        let limits = Limits { compile_time: TO_PREPARE, memory: COMPILER_MEMORY, ..setup.limits };
        let setup = &Setup { code: b"", flags: &[], leeway: &Leeway::default(), limits, ..*setup };
        let fault = match compile(setup, Jobs::new(setup).job(command, "", false)?, b"")? {
            Ok(Outcome { collected: Some(made), .. }) => {
                return Ok(Some(kept.insert(JobFile::new(PREPARED, made)).clone()));
            }
            Ok(outcome) => said(&outcome),
            Err(fault) => fault,
        };
        let advice = setup.language.description().advice().unwrap_or_default();
        bail!("{} could not be set up: {}\n{advice}", title(&setup.language.name), fault.message);
    }
    Ok(kept.clone())
}

/// Only a clean exit hands back a binary, and going past a limit is the fault.
pub fn compile(setup: &Setup, job: Job, stdin: &[u8]) -> Result<Result<Outcome, Fault>> {
    let (job, budget) = as_compiler(setup, Job { collect: Some(BINARY.to_owned()), ..job });
    let key = setup
        .cache
        .is_on()
        .then(|| setup.language.digest(setup.sandbox, setup.cache))
        .flatten()
        .map(|toolchain| {
            let key = Key::new("compile")
                .and(toolchain.as_bytes())
                .and(stdin)
                .and(format!("{:?}", (&job.command, budget, setup.sandbox.is_contained())));
            job.files.iter().fold(key, |key, file| key.and(&file.name).and(&**file.content))
        });
    let stored = key.as_ref().and_then(|key| postcard::from_bytes(&setup.cache.get(key)?).ok());
    let is_new = stored.is_none();
    let outcome: Outcome = stored.map_or_else(|| setup.sandbox.run(&job, stdin, budget), Ok)?;
    // A compiler that fails may have been short of disk or threads.
    if let Some(key) = key.filter(|_| is_new && outcome.end == End::Exited(0)) {
        setup.cache.put(&key, &postcard::to_stdvec(&outcome)?);
    }
    Ok(match Ending::of(&outcome, budget, job.memory) {
        Ending::Failed(fault) | Ending::Starved(fault) => {
            let is_full = outcome.end == End::ScratchLimit;
            let reason = if is_full { job.room.in_words() } else { fault.message };
            let message = format!("the compiler was stopped: {reason}");
            Err(Fault { volatile: true, ..Fault::new(Verdict::CompileError, message) })
        }
        Ending::Exited(None) => Ok(outcome),
        _ => Ok(Outcome { collected: None, ..outcome }),
    })
}

pub fn said(outcome: &Outcome) -> Fault {
    let said = from_bytes(&[&outcome.stderr[..], &outcome.stdout].concat());
    let message = match said.trim() {
        "" => "the compiler left no file at {binary}".to_owned(),
        said => excerpt(said, 30, 200),
    };
    // Nothing says that the source, and not the machine, is what it complains of.
    Fault { volatile: true, ..Fault::new(Verdict::CompileError, message) }
}
