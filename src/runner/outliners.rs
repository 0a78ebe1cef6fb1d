//! Has a language's own parser outline a source.
//!
//! A parser runs none of what it reads, so one process serves entry after entry. It gets a source as
//! a line of hexadecimal, prints what [`Outline::read`] takes, and replies `ready`.

use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use crate::language::outline::Outline;
use crate::pool::lock;
use crate::sandbox::{Budget, End, Job, Sandbox, Session};
use crate::value::text::{excerpt, from_bytes};

/// The idle parsers, each with the name of its language.
#[derive(Default)]
pub struct Outliners(Mutex<Vec<(String, Session)>>);

impl Outliners {
    /// `job` starts a parser for the language with this `name`, if none is idle.
    pub(super) fn outline(
        &self,
        (name, code): (&str, &[u8]),
        sandbox: &Arc<Sandbox>,
        (job, budget): (Job, Budget),
    ) -> Result<Outline> {
        let idle = lock(&self.0).extract_if(.., |(language, _)| language == name).next();
        let mut session = idle.map_or_else(|| sandbox.start(&job), |(_, idle)| Ok(idle))?;
        let outcome = session.exchange((hex::encode(code) + "\n").as_bytes(), budget)?;
        if outcome.end != End::Replied {
            sandbox.blame_machine(job.memory, true)?;
            let said = excerpt(from_bytes(&outcome.stderr).trim(), 5, 200);
            bail!("the source could not be parsed, since the parser failed: {said}");
        }
        lock(&self.0).push((name.to_owned(), session));
        Ok(Outline::read(&from_bytes(&outcome.stdout)))
    }
}
