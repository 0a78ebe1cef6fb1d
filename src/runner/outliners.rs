//! Has a language's own parser outline a source.
//!
//! A parser runs none of what it reads, so one process serves entry after entry. It gets a source as
//! a line of hexadecimal, prints what [`Outline::read`] takes, and replies `ready`.

use std::sync::Mutex;

use anyhow::{Result, bail};

use super::compiler;
use super::contestant::Setup;
use super::harness::OWN_TIME;
use crate::language::outline::Outline;
use crate::pool::lock;
use crate::sandbox::{Budget, End, Job, Session};
use crate::value::text::{excerpt, from_bytes};

/// The idle parsers, each with the name of its language.
#[derive(Default)]
pub struct Outliners(Mutex<Vec<(String, Session)>>);

impl Outliners {
    /// `job` starts a parser, if none is idle. It is contained like a compiler.
    pub(super) fn outline(&self, setup: &Setup, job: Job) -> Result<Outline> {
        let ((job, budget), name) = (compiler::as_compiler(setup, job), &setup.language.name);
        let idle = lock(&self.0).extract_if(.., |(language, _)| language == name).next();
        let mut session = idle.map_or_else(|| setup.sandbox.start(&job), |(_, idle)| Ok(idle))?;
        let request = hex::encode(setup.code) + "\n";
        let outcome = session.exchange(request.as_bytes(), Budget { cpu: OWN_TIME, ..budget })?;
        if outcome.end != End::Replied {
            setup.sandbox.blame_machine(job.memory, true)?;
            let said = excerpt(from_bytes(&outcome.stderr).trim(), 5, 200);
            bail!("the source could not be parsed, since the parser failed: {said}");
        }
        lock(&self.0).push((name.clone(), session));
        Ok(Outline::read(&from_bytes(&outcome.stdout)))
    }
}
