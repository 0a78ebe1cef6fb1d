//! Checkers that are programs, by the conventions of Kattis or of testlib. They run contained.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::language::{Ending, resolve_command};
use crate::sandbox::{Budget, End, Job, JobFile, Sandbox};
use crate::value::text::{excerpt, from_bytes};
use crate::workspace::{Challenge, CheckerKind};

/// A checker has at least this much memory, however little the entry has.
const MEMORY: u64 = 1 << 30;

pub struct Program {
    kattis: bool,
    sandbox: Arc<Sandbox>,
    /// With no files yet.
    pub job: Job,
    budget: Budget,
}

impl Program {
    pub fn new(challenge: &Challenge, sandbox: Arc<Sandbox>) -> Result<Self> {
        let mut words = challenge.checker.command.clone().unwrap_or_default().0;
        if let Some(name) = words
            .first_mut()
            .filter(|name| challenge.folder.join(name).is_file() && !name.contains('/'))
        {
            name.insert_str(0, "./");
        }
        let mut readable = vec![challenge.folder.canonicalize()?];
        let words =
            resolve_command(&words, &challenge.folder, &mut readable).with_context(|| {
                format!(
                    "{}: the checker's `command` must name a program that can be run",
                    challenge.label("challenge.toml")
                )
            })?;
        let kattis = challenge.checker.kind == Some(CheckerKind::Kattis);
        let files =
            if kattis { ["input", "answer", "feedback/"] } else { ["input", "output", "answer"] };
        let job = Job {
            command: words.into_iter().map(Into::into).chain(files.map(Into::into)).collect(),
            readable,
            collect: Some("feedback/judgemessage.txt".to_owned()),
            memory: challenge.limits.memory.max(MEMORY),
            ..Job::default()
        };
        Ok(Program {
            kattis,
            sandbox,
            job,
            budget: Budget::new(challenge.limits.rules_time, 16 << 20),
        })
    }

    /// The checker's message if it rejects `output`.
    pub fn objection(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Option<String>> {
        let files = [("input", input), ("answer", answer), ("output", output), ("feedback/", b"")];
        let job = Job {
            files: files.map(|(name, content)| JobFile::new(name, content)).into(),
            ..self.job.clone()
        };
        let outcome =
            self.sandbox.run(&job, if self.kattis { output } else { b"" }, self.budget)?;
        let message = |bytes: &[u8]| excerpt(from_bytes(bytes).trim(), 10, 300);
        match (self.kattis, outcome.end) {
            (true, End::Exited(42)) | (false, End::Exited(0)) => Ok(None),
            (true, End::Exited(43)) => Ok(Some(message(&outcome.collected.unwrap_or_default()))),
            (false, End::Exited(1 | 2 | 4 | 8)) => Ok(Some(message(&outcome.stderr))),
            _ => {
                let ending = Ending::of(&outcome, self.budget, job.memory);
                let how = ending.fault().map_or("it exited with status 0", |fault| &fault.message);
                bail!(
                    "{}",
                    format!(
                        "the checker neither accepted nor rejected: {how}\n{}",
                        message(&outcome.stderr)
                    )
                    .trim_end()
                )
            }
        }
    }
}
