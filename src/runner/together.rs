//! Compiles many sources at once, for a search that tries them all.
//!
//! They share one binary, and each runs in a process of its own. They are not compiled quite as
//! an entry is, so nothing that comes of one is a verdict.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::contestant::Contestant;
use super::function::{Build, FunctionEntry};
use super::jobs::{self, BINARY, Jobs};
use super::program::ProgramEntry;
use super::ready::Ready;
use super::rustc::{crate_files, rustc};
use super::setup::Setup;
use super::{compiler, described_function};
use crate::language::description::{Command, Description};
use crate::language::rust::unit::{FILE, Unit};
use crate::language::rust::{diagnostics, syntax};
use crate::language::typed::Typing;
use crate::sandbox::{IS_LINUX, Job, JobFile, Outcome};
use crate::shape::{Calling, Kind};
use crate::value::text::from_bytes;

/// Each phase of rustc may refuse some more, and so may each of a few syntax errors.
const MOST_RUNS: usize = 6;

/// Tells a binary which source to run, where no argument can.
const VARIABLE: &str = "JUDGE_SOURCE";

/// The room in the scratch folder for one source, and for what is made of it.
const FILES_EACH: usize = 32;

/// One source of a shared binary.
#[derive(Clone)]
pub struct Prebuilt(Job);

impl Prebuilt {
    pub fn is_possible(setup: &Setup) -> bool {
        let Description { engine, squeeze, .. } = setup.language.description();
        let has_command = squeeze.together.is_some() && (IS_LINUX || !squeeze.needs_linux);
        (engine.is_some() || has_command) && !setup.hides_source()
    }

    /// Each of `sources` as `calling` has it, or nothing for one that does not compile so.
    pub fn all(
        setup: &Setup,
        calling: &Calling,
        sources: &[&str],
        is_optimised: bool,
    ) -> Result<Vec<Option<Self>>> {
        let jobs = match &setup.language.description().squeeze.together {
            _ if sources.is_empty() => Vec::new(),
            Some(command) => by_command(setup, calling, sources, command)?,
            None => by_rustc(setup, calling, sources, is_optimised)?,
        };
        Ok(jobs.into_iter().map(|it| it.map(Prebuilt)).collect())
    }

    /// It can be called only as the `kind` that it was built as.
    pub fn contestant<'a>(&self, setup: Setup<'a>, kind: Kind) -> Contestant<'a> {
        let (outline, job) = (Arc::default(), || self.0.clone());
        let build = || match setup.harness().filter(|_| setup.language.typings().is_none()) {
            Some(_) => Build::Loaded { job: Box::new(job()), unbuffered: None },
            None => Build::Prebuilt(Box::new(job())),
        };
        let function = || FunctionEntry::new(setup, &outline, build());
        let function = (kind == Kind::Function).then(function);
        let program = (kind == Kind::Program).then(|| ProgramEntry::new(setup, job()));
        Contestant::of(setup, Ready { outline, program, function })
    }
}

fn by_command(
    setup: &Setup,
    calling: &Calling,
    sources: &[&str],
    command: &Command,
) -> Result<Vec<Option<Job>>> {
    let (jobs, own) = (Jobs::new(setup), setup.language.source());
    let extension = own.rsplit('.').next().unwrap_or_default();
    let mut job = jobs.job(command, "", false)?;
    let harness = setup.harness().filter(|_| calling.kind() == Kind::Function);
    let typed = harness.filter(|_| setup.language.typings().is_some());
    for (number, source) in sources.iter().enumerate() {
        let own = Setup { code: source.as_bytes(), pinned: Some(calling), ..*setup };
        if let Some(harness) = typed {
            let Some(files) = described_function::files(&own, harness) else { continue };
            let moved = |it: JobFile| JobFile { name: format!("{number}/{}", it.name), ..it };
            let folders = ["", "judge/"].map(|it| JobFile::new(it, ""));
            job.files.extend(folders.into_iter().chain(files).map(moved));
        }
        job.files.push(JobFile::new(&format!("{number}.{extension}"), *source));
    }
    job.files.extend(compiler::prepared(setup)?);
    job.room.files += FILES_EACH * sources.len();
    let (word, run) = harness.map_or(("program", jobs.run()), |it| ("function", Some(&it.run)));
    job.environment.push(("JUDGE_KIND".to_owned(), word.to_owned()));
    let (Ok(Outcome { collected: Some(binary), stdout, .. }), Some(run)) =
        (compiler::compile(setup, job, b"")?, run)
    else {
        return Ok(vec![None; sources.len()]);
    };
    let built: BTreeSet<usize> =
        from_bytes(&stdout).lines().filter_map(|it| it.parse().ok()).collect();
    let mut shared = jobs.job(run, "", false)?;
    if let Some(harness) = typed {
        shared = Job { pipes: harness.pipes, ..jobs::with_arguments(&shared, ["0"]) };
    }
    shared.files.push(JobFile::new(BINARY, binary));
    let numbered = |number: usize| {
        let mut job = shared.clone();
        job.environment.push((VARIABLE.to_owned(), number.to_string()));
        built.contains(&number).then_some(job)
    };
    Ok((0..sources.len()).map(numbered).collect())
}

fn by_rustc(
    setup: &Setup,
    calling: &Calling,
    sources: &[&str],
    is_optimised: bool,
) -> Result<Vec<Option<Job>>> {
    let (mut copies, mut unit) = (Vec::new(), None);
    for (number, source) in sources.iter().enumerate() {
        let copy = match calling.kind() {
            Kind::Program => Some(format!(
                "mod judge_{number}{{{source}\npub fn judge_main(){{let _=main();}}}}\n"
            )),
            Kind::Function => as_function(setup, calling, source)
                .map(|(own, typing)| unit.insert(own).copy(number, &typing)),
        };
        copies.extend(copy.map(|it| (number, it)));
    }
    let mut all = vec![None; sources.len()];
    for _ in 0..MOST_RUNS {
        let numbers = copies.iter().map(|(number, _)| *number);
        let ending = match &unit {
            _ if copies.is_empty() => break,
            Some(unit) => unit.ending(numbers),
            None => format!(
                "fn main(){{[{}][std::env::var({VARIABLE:?}).unwrap().parse::<usize>().unwrap()]()}}",
                numbers.map(|it| format!("judge_{it}::judge_main as fn()")).join(",")
            ),
        };
        let root = copies.iter().map(|(_, it)| it).chain([&ending]).join("");
        let mut words = rustc(setup, FILE, true)?;
        if !is_optimised {
            words.extend(
                ["-Copt-level=0", "-Cdebug-assertions=off", "-Ccodegen-units=1"].map(Into::into),
            );
        }
        let job = jobs::job(setup, words, crate_files(setup, root));
        let Ok(outcome) = compiler::compile(setup, job, b"")? else { break };
        if let Some(binary) = outcome.collected.map(|it| JobFile::new(BINARY, it)) {
            for (index, (number, _)) in copies.iter().enumerate() {
                let mut job = jobs::job(setup, vec![BINARY.into()], vec![binary.clone()]);
                match unit {
                    Some(_) => job.command.push(index.to_string().into()),
                    None => job.environment.push((VARIABLE.to_owned(), index.to_string())),
                }
                all[*number] = Some(job);
            }
            break;
        }
        let height = |line: &mut usize, (_, copy): &(usize, String)| {
            *line += copy.matches('\n').count();
            Some(*line)
        };
        let last_lines = copies.iter().scan(0, height).collect_vec();
        let lines = diagnostics::errors(&outcome.stderr, FILE).into_iter().filter_map(|it| it.line);
        let refused: BTreeSet<_> =
            lines.map(|line| last_lines.partition_point(|&it| it < line)).collect();
        if refused.first().is_none_or(|&it| it == copies.len()) {
            break;
        }
        let mut indices = 0..;
        copies.retain(|_| indices.next().is_some_and(|it| !refused.contains(&it)));
    }
    Ok(all)
}

/// Nothing unless `source` is sound, and takes its arguments as `calling` gives them.
fn as_function(setup: &Setup, calling: &Calling, source: &str) -> Option<(Unit, Typing)> {
    let (own, count) = (calling.function(), calling.slots(setup.signature).len());
    let parsed = syntax::parse(source, setup.signature.parameters.len(), own.entry.as_deref());
    let (function, _) = parsed.ok()?.function.filter(|(it, _)| it.is_read)?;
    let groups = function.parameters.head(count).groups.iter().map(Vec::len).collect_vec();
    let earlier = calling.groups().into_iter().map(|it| it.size).dropping_back(1).collect_vec();
    let is_alike = groups.iter().sum::<usize>() == count && groups[..groups.len() - 1] == earlier;
    let parameters =
        if own.types.is_empty() { vec!["_".to_owned(); count] } else { own.types.clone() };
    let typing = Typing { parameters, returns: own.returns.clone() };
    is_alike.then(|| (Unit::new(source, &function, groups), typing))
}
