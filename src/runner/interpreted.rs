//! JavaScript, Ruby and Python: a source is run as it is, or loaded by a harness and called.

use std::ffi::OsString;

use anyhow::Result;

use super::command::{self, with_arguments};
use super::contestant::{Function, Ready, Setup};
use super::warm::Parent;
use crate::language::outline::Outline;
use crate::language::{Interpreter, Outliner};
use crate::sandbox::{Job, JobFile, stack_limit};
use crate::shape::Convention;

pub fn prepare(interpreter: &'static Interpreter, setup: &Setup) -> Result<Ready> {
    let options =
        (interpreter.options)(setup.limits.memory >> 20, stack_limit().unwrap_or(u64::MAX) >> 10);
    let entry = format!("entry.{}", interpreter.extension);
    let own = |name: &str| format!("judge/{name}.{}", interpreter.extension);
    let job = |arguments: &[&str], script: Option<(&str, &str)>| {
        let configured = setup.toolchain.run.iter().filter(|word| !word.starts_with('{'));
        let words = configured.chain(&options).chain(setup.flags).map(OsString::from);
        let words = words.chain(arguments.iter().map(Into::into)).collect();
        let mut files = vec![JobFile::new("judge/", ""), JobFile::new(&entry, setup.code)];
        files.extend(interpreter.files.iter().map(|&(name, text)| JobFile::new(name, text)));
        files.extend(script.map(|(name, text)| JobFile::new(&own(name), text)));
        // A term that waits in a buffer has not come.
        let unbuffered =
            interpreter.unbuffered.iter().filter(|_| setup.leeway.is(Convention::Sequence));
        let environment = interpreter
            .environment
            .iter()
            .chain(unbuffered)
            .map(|&(key, value)| (key.to_owned(), value.to_owned()));
        Job { environment: environment.collect(), ..command::job(setup, words, files) }
    };
    let outline = match interpreter.outliner {
        Outliner::Linked(outline) => outline(setup.code),
        Outliner::Script(script, quick) => {
            let words = [&*setup.toolchain.run[0]].into_iter().chain(quick.iter().copied());
            let command = words.map(OsString::from).chain([own("outline").into()]).collect();
            let mut job = job(&[], Some(("outline", script)));
            job.files.retain(|file| file.name != entry);
            setup.outliners.outline(setup, Job { command, ..job })?
        }
    };
    // Any flag but one that loads a library would wrap or feed the harness, not the entry.
    let is_callable = setup.flags.iter().all(|flag| flag.starts_with("-r"));
    let harness = job(
        &[interpreter.harness.1, &[&own("harness")]].concat(),
        Some(("harness", interpreter.harness.0)),
    );
    let pries =
        |word: &String| interpreter.prying.iter().any(|part| word.to_lowercase().contains(part));
    let parent = job(interpreter.parent.1, Some(("parent", interpreter.parent.0)));
    let program = |arguments: &[&str]| {
        let mut job = job(arguments, None);
        job.files.retain(|file| file.name != entry || !setup.hides_source());
        job
    };
    let shelled = interpreter.shells.as_ref().map(|shells| {
        let runner = program(&[shells.runner]);
        let file = if setup.hides_source() { "-".to_owned() } else { entry.clone() };
        Box::new(move |shell: &str| with_arguments(&runner, [shell, &file])) as _
    });
    let from_file = [entry.as_str()];
    Ok(Ready {
        shelled,
        program: Some(program(if setup.hides_source() {
            interpreter.from_stdin
        } else {
            &from_file
        })),
        is_fed_its_source: setup.hides_source(),
        parent: (!outline.words.iter().any(pries))
            .then_some(Parent { job: parent, takes_args: true }),
        function: is_callable.then_some(Function::Interpreted(harness, interpreter)),
        outline: Outline { runs: outline.runs || !is_callable, ..outline },
    })
}
