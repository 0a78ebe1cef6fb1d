//! From an entry's files to a contestant: its language, its counted source, its flags and its shape.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bytesize::ByteSize;

use super::proof::Examiner;
use super::sample::{blame_toolchain, try_sample};
use super::{Cores, Judge, LazySuite, Report, Suite};
use crate::cache::{Cache, Key};
use crate::checker::Broken;
use crate::language::{Language, Languages, title};
use crate::runner::{Contestant, Fault, Outliners, Setup};
use crate::sandbox::{Sandbox, stack_limit};
use crate::shape::{FREE_FLAG, Shape};
use crate::value::Verdict;
use crate::workspace::{ChallengeSettings, Entry, Source};

/// An entry with everything that its sidecar says made sense of.
#[derive(Clone)]
pub struct CountedEntry<'a> {
    language: &'a Language,
    source: Source,
    flags: Vec<String>,
    pinned: Option<Shape>,
}

impl<'a> CountedEntry<'a> {
    /// An entry of the judge's own.
    pub fn of(language: &'a Language, code: &str) -> Self {
        let source = Source { code: code.into(), ..Source::default() };
        CountedEntry { language, source, flags: Vec::new(), pinned: None }
    }

    /// Reads the entry and counts it. `Err` is a mistake in this entry's files alone.
    pub fn read(
        entry: &Entry,
        languages: &'a Languages,
        (challenge, limit): (&ChallengeSettings, u64),
        report: &mut Report,
    ) -> Result<Self> {
        let language = entry.language(languages);
        report.language =
            language.as_ref().map(|language| language.name.clone()).unwrap_or_default();
        let sidecar = entry.sidecar.as_ref().map_err(|problem| anyhow!("{problem}"))?;
        let source = entry.source(languages, limit)?;
        (report.bytes, report.chars) = (source.bytes, source.chars);
        report.notes.extend(source.notes.clone());

        let (language, flags) = (language?, sidecar.flags.0.clone());
        language.check_flags(&flags)?;
        language.check_free_values(&flags, &source.code)?;
        let is_strict = challenge.leeway.refuse.contains(&FREE_FLAG);
        if let Some(flag) = flags.iter().find(|it| is_strict && language.has_free_value(it)) {
            bail!("`{flag}` is a `{FREE_FLAG}`, which this challenge does not allow");
        }
        report.flags = flags.clone();
        let pin = |text: &String| {
            let shape = Shape::parse(text, &challenge.signature, &challenge.leeway)
                .and_then(|it| {
                    language.check_calling(&it.calling, &challenge.signature).map(|()| it)
                })
                .map_err(|problem| anyhow!("shape `{text}`: {problem}"))?;
            match challenge.leeway.objection(&shape.calling, shape.reading) {
                Some(objection) => Err(anyhow!("shape `{text}` has {objection}")),
                None => Ok(shape),
            }
        };
        Ok(CountedEntry {
            language,
            source,
            flags,
            pinned: sidecar.shape.as_ref().map(pin).transpose()?,
        })
    }

    /// The fault is one that no shape can get past.
    pub fn contestant<'c>(
        &'c self,
        challenge: &'c ChallengeSettings,
        (sandbox, cache, outliners): (&'c Arc<Sandbox>, &'c Cache, &'c Outliners),
        cold: bool,
    ) -> Result<Result<Contestant<'c>, Fault>> {
        if let Some(reason) = &self.source.refusal {
            return Ok(Err(Fault::new(Verdict::CompileError, reason)));
        }
        Contestant::new(Setup {
            language: self.language,
            toolchain: self.language.toolchain()?,
            sandbox,
            cache,
            outliners,
            cold,
            code: &self.source.code,
            flags: &self.flags,
            signature: &challenge.signature,
            leeway: &challenge.leeway,
            limits: challenge.limits,
            pinned: self.pinned.as_ref().map(|shape| &shape.calling),
        })
    }

    pub fn examiner<'e>(&'e self, suite: &'e Suite, cores: &'e Cores) -> Examiner<'e> {
        let entry = (&self.source.code[..], self.language.description());
        Examiner::new(suite, cores, entry, (&suite.checker.challenge.leeway, self.pinned.as_ref()))
    }

    /// Whether its shape is pinned, and has nothing to learn from the suite.
    pub fn is_settled(&self) -> bool {
        self.pinned.as_ref().is_some_and(|shape| !shape.reading.has_marks())
    }

    pub fn pinned_to(&self, shape: Shape) -> Self {
        CountedEntry { pinned: Some(shape), ..self.clone() }
    }

    /// All that a report on this depends on, but for the entry's path. Nothing if it is not to be kept.
    pub fn key(&self, judge: &Judge, suite: &LazySuite) -> Option<Key> {
        let toolchain =
            judge.cache.is_on().then(|| self.language.digest(&judge.sandbox, judge.cache))??;
        let Source { code, bytes, chars, notes, refusal } = &self.source;
        let settings = (
            bytes,
            chars,
            notes,
            refusal,
            &self.flags,
            &self.pinned,
            judge.cold,
            judge.sandbox.is_contained(),
            stack_limit(),
        );
        let key = suite.key("verdict").and(toolchain.as_bytes());
        Some(key.and(code).and(format!("{settings:?}")))
    }
}

impl Judge<'_> {
    /// Reads `entry`, and has `work` fill in the report on it. Any failure becomes the report's.
    pub fn with_entry(
        &self,
        entry: &Entry,
        suite: &LazySuite,
        work: impl FnOnce(&CountedEntry, &mut Report) -> Result<()>,
    ) -> Report {
        let mut report = Report::blank(&entry.label, &suite.settings.id, suite.total);
        match CountedEntry::read(
            entry,
            self.languages,
            (&suite.settings, suite.settings.limits.source),
            &mut report,
        ) {
            Err(mistake) => report.refuse(&mistake),
            Ok(counted) => {
                if let Err(error) = work(&counted, &mut report) {
                    report.give_up(&error);
                }
            }
        }
        report
    }

    /// The fault is one that no shape can get past.
    pub fn contestant<'a>(
        &'a self,
        counted: &'a CountedEntry,
        challenge: &'a ChallengeSettings,
        sandbox: &'a Arc<Sandbox>,
    ) -> Result<Result<Contestant<'a>, Fault>> {
        counted.contestant(challenge, (sandbox, self.cache, &self.outliners), self.cold)
    }

    /// Makes the entry ready to run and hands it to `work`, or rejects it if it cannot be.
    pub fn with_contestant(
        &self,
        counted: &CountedEntry,
        suite: &Suite,
        report: &mut Report,
        work: impl FnOnce(&Contestant, &Examiner, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let CountedEntry { source, language, flags, .. } = counted;
        let objection =
            || suite.checker.check_source((&source.code, source.bytes), &language.name, flags);
        match source.refusal.is_none().then(objection) {
            Some(Ok(Some(Broken { rule, evidence }))) => {
                report.break_rule(Fault::new(Verdict::WrongAnswer, evidence), Some(rule))
            }
            Some(Err(error)) => {
                report.reject(Fault::new(Verdict::JudgeError, format!("{error:#}")))
            }
            _ => return self.with_lawful(counted, suite, report, work),
        }
        Ok(())
    }

    /// Like [`Self::with_contestant`], for a source that meets the rules.
    fn with_lawful(
        &self,
        counted: &CountedEntry,
        suite: &Suite,
        report: &mut Report,
        work: impl FnOnce(&Contestant, &Examiner, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let challenge = &suite.checker.challenge;
        let sandbox = self.sandbox.apart();
        let prepared = self.contestant(counted, challenge, &sandbox)?;
        match &prepared {
            Ok(contestant) => work(contestant, &counted.examiner(suite, self.cores), report)?,
            Err(fault) => report.reject(fault.clone()),
        }
        if !report.is_accepted() {
            let has_thrown = matches!(report.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
            sandbox.blame_machine(challenge.limits.memory, has_thrown)?;
            let sample = || {
                try_sample(
                    counted.language,
                    &self.sandbox.apart(),
                    self.cache,
                    challenge.limits.exec,
                )
            };
            if counted.source.refusal.is_none() {
                blame_toolchain(report, (counted.language, &counted.source.code), sample)?;
            }
        }
        let is_entry_to_blame = || {
            let sign = counted.language.description().signs.programs.as_ref();
            sign.is_none_or(|it| it.is_match(&counted.source.code))
        };
        if !report.is_accepted() && sandbox.has_refused_a_program() && is_entry_to_blame() {
            let tools = match counted.language.tools() {
                [] => String::new(),
                tools => format!("; it may run only {}", tools.join(" ")),
            };
            report.notes.push(format!(
                "it tried to run another program, which `exec = false` does not allow{tools}"
            ));
        } else if report.is_accepted() && !challenge.limits.exec && !sandbox.is_contained() {
            report.notes.push("with no sandbox, nothing held it to `exec = false`".to_owned());
        }
        let gave_no_answer = report.failure.as_ref().is_some_and(|it| it.answer.is_none());
        if gave_no_answer && report.passed == 0 && counted.flags.is_empty() {
            let takes_functions = challenge.leeway.takes_functions;
            report.notes.extend(counted.language.hints(&counted.source.code, takes_functions));
            let is_unread = matches!(report.verdict, Verdict::CompileError | Verdict::RuntimeError)
                || report.shape.is_none();
            let other =
                is_unread.then(|| self.languages.likelier(counted.language, &counted.source.code));
            report.notes.extend(other.flatten().map(|other| {
                format!(
                    "it was judged as {}, but it looks like {}",
                    title(&counted.language.name),
                    title(&other.name)
                )
            }));
        }
        if let Some(stack) = stack_limit().filter(|&stack| stack < challenge.limits.memory)
            && report.verdict == Verdict::RuntimeError
        {
            report.notes.push(format!(
                "this machine allows only {} of stack, which deep recursion may need more than; see `ulimit -Hs`",
                ByteSize(stack)
            ));
        }
        Ok(())
    }
}
