//! From an entry and a challenge to a report.
//!
//! A verdict is a value. What keeps the judge from reaching one becomes a `judge-error` on that
//! entry's report, so the other entries are still judged.

mod attempt;
mod cores;
mod examiner;
mod report;
mod reuse;
mod search;
mod suite;
mod verify;

use anyhow::{Context, Result, anyhow};

pub use cores::{Cores, STACK};
pub use report::{Failure, Report, Shown};
pub use suite::Suite;
pub use verify::verify;

use crate::language::{Contestant, Fault, Language, Languages, Setup, Shape};
use crate::sandbox::Sandbox;
use crate::value::Verdict;
use crate::workspace::{Entry, Source, Workspace};
use examiner::Examiner;

pub struct Judge {
    pub workspace: Workspace,
    pub languages: Languages,
    pub sandbox: Sandbox,
    pub cores: Cores,
}

/// An entry with everything that its sidecar says made sense of.
struct Submission<'a> {
    language: &'a Language,
    source: Source,
    flags: Vec<String>,
    pinned: Option<Shape>,
}

impl Judge {
    /// Judges `entry` on every case of `suite`.
    pub fn report(&self, entry: &Entry, suite: &Suite) -> Report {
        let mut report =
            Report::blank(&entry.label, &suite.checker.challenge.id, suite.cases.len());
        match self.admit(entry, suite, &mut report) {
            Err(mistake) => report.reject(Fault::new(Verdict::JudgeError, format!("{mistake:#}"))),
            Ok(submission) => {
                if let Err(error) = self.run(&submission, suite, &mut report) {
                    report.reject(Fault::new(Verdict::JudgeError, format!("{error:#}")));
                    report.unjudged = true;
                }
            }
        }
        report
    }

    pub fn language_of(&self, entry: &Entry) -> Result<&Language> {
        match entry.sidecar.as_ref().ok().and_then(|sidecar| sidecar.language.as_ref()) {
            Some(name) => self.languages.named(name),
            None => self
                .languages
                .of(&entry.path)
                .context("its extension is of no known language; name one with --lang"),
        }
    }

    /// Whether a file in a folder of entries is one. Adds a warning if it may be meant as one.
    pub fn is_entry(&self, entry: &Entry, warnings: &mut Vec<String>) -> bool {
        let named = !entry.sidecar.as_ref().is_ok_and(|sidecar| sidecar.language.is_none());
        let known = named || self.languages.of(&entry.path).is_some();
        if !known && !entry.is_stray() {
            warnings.push(format!(
                "{} is passed over: no language in judge.toml has its extension",
                entry.label
            ));
        }
        known
    }

    /// Reads the entry and counts it. `Err` is a mistake in this entry's files alone.
    fn admit(&self, entry: &Entry, suite: &Suite, report: &mut Report) -> Result<Submission<'_>> {
        let challenge = &suite.checker.challenge;
        let language = self.language_of(entry);
        report.language =
            language.as_ref().map(|language| language.name.clone()).unwrap_or_default();
        let sidecar = entry.sidecar.as_ref().map_err(|problem| anyhow!("{problem}"))?;
        let source = Source::read(&entry.path, sidecar.raw, challenge.limits.source)?;
        (report.bytes, report.chars) = (source.bytes, source.chars);
        report.notes.extend(source.note.clone());

        let (language, flags) = (language?, sidecar.flags.0.clone());
        language.check_flags(&flags)?;
        report.flags = flags.clone();
        let pin = |text: &String| {
            Shape::parse(text, &challenge.signature)
                .map_err(|problem| anyhow!("shape `{text}`: {problem}"))
        };
        Ok(Submission {
            language,
            source,
            flags,
            pinned: sidecar.shape.as_ref().map(pin).transpose()?,
        })
    }

    fn run(&self, submission: &Submission, suite: &Suite, report: &mut Report) -> Result<()> {
        let mut contestant = match self.prepare(submission, suite)? {
            Ok(contestant) => contestant,
            Err(fault) => {
                report.reject(fault);
                return Ok(());
            }
        };
        let examiner = Examiner::new(
            &suite.checker,
            &self.cores,
            submission.language,
            submission.pinned.as_ref(),
        );
        let found = search::search(&mut contestant, &examiner, &suite.cases)?;
        report.notes.extend(found.note);
        match found.best {
            Some(mut attempt) => {
                reuse::diagnose(&contestant, &examiner, &suite.cases, &mut attempt)?;
                report.record(attempt, suite);
            }
            None => report.reject(contestant.refusal()),
        }
        Ok(())
    }

    fn prepare<'a>(
        &'a self,
        submission: &'a Submission,
        suite: &'a Suite,
    ) -> Result<Result<Contestant<'a>, Fault>> {
        if let Some(reason) = &submission.source.refusal {
            return Ok(Err(Fault::new(Verdict::CompileError, reason)));
        }
        let challenge = &suite.checker.challenge;
        Contestant::new(Setup {
            language: submission.language,
            toolchain: submission.language.toolchain()?,
            sandbox: &self.sandbox,
            code: &submission.source.code,
            flags: &submission.flags,
            signature: &challenge.signature,
            limits: challenge.limits,
            pinned: submission.pinned.as_ref().map(|shape| &shape.calling),
        })
    }
}
