//! Runs a compiler, contained like an entry, or takes what it made from the cache.

use anyhow::Result;

use super::contestant::Setup;
use super::jobs::BINARY;
use super::{Ending, Fault};
use crate::cache::Key;
use crate::sandbox::{Budget, End, Job, Outcome};
use crate::value::Verdict;
use crate::value::text::{excerpt, from_bytes};

/// A compiler has at least this much memory, however little the entry has.
const COMPILER_MEMORY: u64 = 2 << 30;

/// A job with the limits of a compiler.
pub fn as_compiler(setup: &Setup, job: Job) -> (Job, Budget) {
    let budget = Budget { stderr: 32 << 20, ..Budget::new(setup.limits.compile_time, 16 << 20) };
    (Job { memory: job.memory.max(COMPILER_MEMORY), ..job }, budget)
}

/// Only a clean exit hands back a binary, and going past a limit is the fault.
pub fn compile(setup: &Setup, job: Job, stdin: &[u8]) -> Result<Result<Outcome, Fault>> {
    let (job, budget) = as_compiler(setup, Job { collect: Some(BINARY.to_owned()), ..job });
    let key = setup.cache.is_on().then(|| setup.language.digest(setup.sandbox)).flatten().map(
        |toolchain| {
            let key = Key::new("compile")
                .and(toolchain.as_bytes())
                .and(stdin)
                .and(format!("{:?}", (&job.command, budget, setup.sandbox.is_contained())));
            job.files.iter().fold(key, |key, file| key.and(&file.name).and(&**file.content))
        },
    );
    let stored = key.as_ref().and_then(|key| postcard::from_bytes(&setup.cache.get(key)?).ok());
    let is_new = stored.is_none();
    let outcome: Outcome = stored.map_or_else(|| setup.sandbox.run(&job, stdin, budget), Ok)?;
    // A compiler that fails may have been short of disk or threads.
    if let Some(key) = key.filter(|_| is_new && outcome.end == End::Exited(0)) {
        setup.cache.put(&key, &postcard::to_stdvec(&outcome)?);
    }
    Ok(match Ending::of(&outcome, budget, job.memory) {
        Ending::Failed(fault) | Ending::Starved(fault) => {
            let message = format!("the compiler was stopped: {}", fault.message);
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
