//! Compiles a Rust function under several typings, as one crate with a copy of it for each.

use anyhow::Result;
use itertools::Itertools;

use super::compiler;
use super::jobs::{self, BINARY};
use super::rustc::{compile_error, complaint, crate_files, rustc};
use super::setup::Setup;
use super::typed_function::{Compiled, RefusedTyping, TypingCompiler};
use crate::language::rust::diagnostics::{self, Error};
use crate::language::rust::unit::{FILE, Unit};
use crate::language::typed::Typing;
use crate::sandbox::{End, Job, JobFile};
use crate::value::text::from_bytes;

pub struct RustFunction {
    pub source: String,
    pub unit: Unit,
}

impl TypingCompiler for RustFunction {
    fn checks(&self) -> bool {
        true
    }

    fn compile(
        &self,
        setup: &Setup,
        typings: &[(usize, &Typing)],
        build: bool,
    ) -> Result<Compiled> {
        let typings = typings.iter().map(|(_, it)| *it).collect_vec();
        let files = crate_files(setup, self.unit.source(&typings));
        let job = jobs::job(setup, rustc(setup, FILE, build)?, files);
        let outcome = match compiler::compile(setup, job, b"")? {
            Ok(outcome) => outcome,
            Err(fault) => return Ok(Compiled { stopped: Some(fault), ..Compiled::default() }),
        };
        let errors = diagnostics::errors(&outcome.stderr, FILE).into_iter().map(|mut error| {
            let (copy, line) = error.line.map_or((usize::MAX, None), |line| self.unit.locate(line));
            error.line = line;
            (copy, error)
        });
        let (mut by_copy, mut compiled) = (errors.into_group_map(), Compiled::default());
        for (index, typing) in typings.iter().enumerate() {
            let Some(errors) = by_copy.remove(&index) else { continue };
            if typings.len() == 1 && errors.iter().any(Error::is_final) {
                compiled.stopped = Some(compile_error(&errors, &self.source));
            }
            // Under types that may be the wrong ones, the first error brings on the others.
            let is_open = typing.parameters.iter().any(|ty| ty != "_");
            let fault =
                compile_error(&errors[..if is_open { 1 } else { errors.len() }], &self.source);
            compiled.refused.push(RefusedTyping { index, errors: errors.len(), fault });
        }
        let is_done =
            if build { outcome.collected.is_some() } else { outcome.end == End::Exited(0) };
        if !is_done && compiled.refused.is_empty() {
            let errors = by_copy.into_values().concat();
            compiled.stopped = Some(complaint(&outcome, &errors, &self.source)?);
        }
        Ok(Compiled { binary: outcome.collected, ..compiled })
    }

    fn job(&self, setup: &Setup, binary: JobFile, index: usize) -> Result<Job> {
        Ok(jobs::job(setup, vec![BINARY.into(), index.to_string().into()], vec![binary]))
    }

    fn translate(&self, stderr: Vec<u8>) -> Vec<u8> {
        self.unit.translate(&from_bytes(&stderr)).into_bytes()
    }
}
