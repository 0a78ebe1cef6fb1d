//! Compiles and runs by the commands of a `[languages.NAME]` table.

use std::ffi::OsString;

use anyhow::Result;

use super::contestant::{Ready, Setup};
use super::{Ending, Fault};
use crate::cache::Key;
use crate::sandbox::{Budget, End, Job, JobFile, Outcome};
use crate::value::Verdict;
use crate::value::text::{excerpt, from_bytes};

/// The compiled program's name in the scratch folder.
pub const BINARY: &str = "entry.bin";

/// A compiler has at least this much memory, however little the entry has.
const COMPILER_MEMORY: u64 = 2 << 30;

pub fn prepare(setup: &Setup) -> Result<Result<Ready, Fault>> {
    let source =
        format!("entry.{}", setup.language.extensions.first().unwrap_or(&setup.language.name));
    let mut files = vec![JobFile::new(&source, setup.code)];
    if let Some(template) = &setup.toolchain.compile {
        match compile(setup, expand(template, &source, setup.flags), files.clone(), b"")? {
            Ok(Outcome { collected: Some(binary), .. }) => files.push(JobFile::new(BINARY, binary)),
            Ok(outcome) => return Ok(Err(compiler_said(&outcome))),
            Err(fault) => return Ok(Err(fault)),
        }
    }
    // Flags go where the table puts them, or else to the first command.
    let placed = setup.toolchain.run.iter().any(|word| word == "{flags}");
    let flags = if setup.toolchain.compile.is_none() || placed { setup.flags } else { &[] };
    files.retain(|file| file.name != source || !setup.hides_source());
    let is_fed_its_source = setup.hides_source() && setup.toolchain.compile.is_none();
    let source = if is_fed_its_source { "/dev/stdin" } else { &source };
    let program = job(setup, expand(&setup.toolchain.run, source, flags), files);
    Ok(Ok(Ready { program: Some(program), is_fed_its_source, ..Ready::default() }))
}

/// Fills in the placeholders. With no `{flags}`, the flags come just before the source.
fn expand(template: &[String], source: &str, flags: &[String]) -> Vec<OsString> {
    let place =
        |wanted: &str| template.iter().skip(1).position(|word| word == wanted).map(|at| at + 1);
    let at = place("{flags}").or(place("{source}")).unwrap_or(1);
    let words =
        template[..at].iter().chain(flags).chain(&template[at..]).filter(|word| *word != "{flags}");
    words
        .map(|word| {
            word.replace("{source}", source).replace("{binary}", &format!("./{BINARY}")).into()
        })
        .collect()
}

/// A job for the entry itself.
pub fn job(setup: &Setup, command: Vec<OsString>, files: Vec<JobFile>) -> Job {
    let readable = setup.toolchain.readable.clone();
    Job { command, files, readable, memory: setup.limits.memory, ..Job::default() }
}

pub fn with_arguments<'a>(job: &Job, arguments: impl IntoIterator<Item = &'a str>) -> Job {
    let mut job = job.clone();
    job.command.extend(arguments.into_iter().map(Into::into));
    job
}

/// A job with the limits of a compiler.
pub fn as_compiler(setup: &Setup, job: Job) -> (Job, Budget) {
    let budget = Budget { stderr: 32 << 20, ..Budget::new(setup.limits.compile_time, 16 << 20) };
    (Job { memory: job.memory.max(COMPILER_MEMORY), ..job }, budget)
}

/// Runs a compiler, contained like an entry. Only a clean exit hands back a binary, and going past
/// a limit is the fault.
pub fn compile(
    setup: &Setup,
    command: Vec<OsString>,
    files: Vec<JobFile>,
    stdin: &[u8],
) -> Result<Result<Outcome, Fault>> {
    let (job, budget) =
        as_compiler(setup, Job { collect: Some(BINARY.to_owned()), ..job(setup, command, files) });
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

pub fn compiler_said(outcome: &Outcome) -> Fault {
    let said = from_bytes(&[&outcome.stderr[..], &outcome.stdout].concat());
    let message = match said.trim() {
        "" => "the compiler left no file at {binary}".to_owned(),
        said => excerpt(said, 30, 200),
    };
    // Nothing says that the source, and not the machine, is what it complains of.
    Fault { volatile: true, ..Fault::new(Verdict::CompileError, message) }
}
