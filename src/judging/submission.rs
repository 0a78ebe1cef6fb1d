//! From an entry's files to a contestant: its language, its counted source, its flags and its shape.

use anyhow::{Context, Result, anyhow};

use super::examiner::Examiner;
use super::{Judge, Report, Suite};
use crate::cache::Key;
use crate::language::Language;
use crate::runner::{Contestant, Fault, Setup};
use crate::shape::Shape;
use crate::value::Verdict;
use crate::workspace::{Entry, Source, extension};

/// An entry with everything that its sidecar says made sense of.
pub struct Submission<'a> {
    language: &'a Language,
    source: Source,
    flags: Vec<String>,
    pinned: Option<Shape>,
}

impl Submission<'_> {
    pub fn is_pinned(&self) -> bool {
        self.pinned.is_some()
    }

    /// All that a report on this depends on, but for the entry's path.
    pub fn key(&self, judge: &Judge, suite: &Suite) -> Result<Key> {
        let Source { code, bytes, chars, note, refusal } = &self.source;
        let settings = (
            bytes,
            chars,
            note,
            refusal,
            &self.flags,
            &self.pinned,
            judge.cold,
            judge.sandbox.is_contained(),
        );
        let key = Key::new("verdict")
            .and(suite.digest().as_bytes())
            .and(self.language.digest()?.as_bytes());
        Ok(key.and(code).and(format!("{settings:?}")))
    }
}

impl Judge {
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
        // Some editors add `.txt` to whatever they are told.
        let is_disguised = extension(&entry.path) == "txt"
            && self.languages.of(&entry.path.with_extension("")).is_some();
        if !known && (!entry.is_stray() || is_disguised) {
            warnings.push(format!(
                "{} is passed over: no language in judge.toml has its extension",
                entry.label
            ));
        }
        known
    }

    /// Reads `entry`, and has `work` fill in the report on it. Any failure becomes the report's.
    pub(super) fn with_entry(
        &self,
        entry: &Entry,
        suite: &Suite,
        work: impl FnOnce(&Submission, &mut Report) -> Result<()>,
    ) -> Report {
        let mut report =
            Report::blank(&entry.label, &suite.checker.challenge.id, suite.cases.len());
        match self.admit(entry, suite, &mut report) {
            Err(mistake) => report.reject(Fault::new(Verdict::JudgeError, format!("{mistake:#}"))),
            Ok(submission) => {
                if let Err(error) = work(&submission, &mut report) {
                    report.reject(Fault::new(Verdict::JudgeError, format!("{error:#}")));
                    report.unjudged = true;
                }
            }
        }
        report
    }

    /// Reads the entry and counts it. `Err` is a mistake in this entry's files alone.
    fn admit(&self, entry: &Entry, suite: &Suite, report: &mut Report) -> Result<Submission<'_>> {
        let challenge = &suite.checker.challenge;
        let language = self.language_of(entry);
        report.language =
            language.as_ref().map(|language| language.name.clone()).unwrap_or_default();
        let sidecar = entry.sidecar.as_ref().map_err(|problem| anyhow!("{problem}"))?;
        let source = entry.source(challenge.limits.source)?;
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

    /// Makes the entry ready to run and hands it to `work`, or rejects it if it cannot be.
    pub(super) fn with_contestant(
        &self,
        submission: &Submission,
        suite: &Suite,
        report: &mut Report,
        work: impl FnOnce(&Contestant, &Examiner, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let challenge = &suite.checker.challenge;
        let prepared = match &submission.source.refusal {
            Some(reason) => Err(Fault::new(Verdict::CompileError, reason)),
            None => Contestant::new(Setup {
                language: submission.language,
                toolchain: submission.language.toolchain()?,
                sandbox: &self.sandbox,
                cache: &self.cache,
                cold: self.cold,
                code: &submission.source.code,
                flags: &submission.flags,
                signature: &challenge.signature,
                limits: challenge.limits,
                pinned: submission.pinned.as_ref().map(|shape| &shape.calling),
            })?,
        };
        let examiner = Examiner::new(
            &suite.checker,
            &self.cores,
            submission.language,
            submission.pinned.as_ref(),
        );
        match prepared {
            Ok(contestant) => work(&contestant, &examiner, report)?,
            Err(fault) => report.reject(fault),
        }
        Ok(())
    }
}
