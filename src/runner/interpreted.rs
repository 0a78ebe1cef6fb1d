//! JavaScript, Ruby and Python: a source is run as it is, or loaded by a harness and called.

use std::ffi::OsString;

use anyhow::Result;
use bstr::ByteSlice;

use super::contestant::{Functions, Ready, Setup};
use super::warm::Parent;
use super::{Fault, command};
use crate::language::Interpreter;
use crate::sandbox::{Job, JobFile};
use crate::shape::Calling;
use crate::shape::list::{self, Listed, Options};

pub fn prepare(interpreter: &Interpreter, setup: &Setup) -> Result<Result<Ready, Fault>> {
    let options = (interpreter.options)(setup.limits.memory >> 20);
    let (entry, harness) = (
        format!("entry.{}", interpreter.extension),
        format!("judge/harness.{}", interpreter.extension),
    );
    let job = |arguments: &[&str]| {
        let configured = setup.toolchain.run.iter().filter(|word| !word.starts_with('{'));
        let words = configured.chain(&options).chain(setup.flags).map(OsString::from);
        let mut files = vec![JobFile::new("judge/", ""), JobFile::new(&entry, setup.code)];
        files.extend(interpreter.files.iter().map(|&(name, text)| JobFile::new(name, text)));
        let environment =
            interpreter.environment.iter().map(|&(key, value)| (key.to_owned(), value.to_owned()));
        Job {
            environment: environment.collect(),
            ..command::job(setup, words.chain(arguments.iter().map(Into::into)).collect(), files)
        }
    };
    let mut parent = job(interpreter.parent.1);
    parent.files.push(JobFile::new(
        &format!("judge/parent.{}", interpreter.extension),
        interpreter.parent.0,
    ));
    let mut serving = job(&[&harness]);
    serving.files.push(JobFile::new(&harness, interpreter.harness));
    // Any flag but one that loads a library would wrap or feed the harness, not the entry.
    let callable = setup.flags.iter().all(|flag| flag.starts_with("-r"));
    let functions = Harness { job: serving, shapes: interpreter.shapes, listed: false };
    Ok(Ok(Ready {
        program: Some(job(&[&entry])),
        parent: Some(Parent { job: parent, takes_args: true }),
        functions: callable.then(|| Box::new(functions) as _),
        reads_input: interpreter.input_signs.iter().any(|sign| setup.code.contains_str(sign)),
    }))
}

struct Harness {
    job: Job,
    shapes: Options,
    listed: bool,
}

impl Functions for Harness {
    fn more(&mut self, setup: &Setup) -> Result<Listed> {
        Ok(match std::mem::replace(&mut self.listed, true) {
            false => setup.pinned_or(|| list::functions(setup.signature, self.shapes)),
            true => Listed { callings: Vec::new(), complete: true },
        })
    }

    fn start_over(&mut self) {
        self.listed = false;
    }

    fn job(&self, _: &Calling) -> Job {
        self.job.clone()
    }
}
