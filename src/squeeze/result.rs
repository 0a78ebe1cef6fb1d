//! From what the search has found to the result that a golfer is given.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde::Serialize;

use super::audit::AuditRecord;
use super::version::{Step, Version};
use super::{Measure, News, SqueezeOptions};
use crate::judging::{Goal, Judge, LazySuite, Report};
use crate::squeeze::rewrite::Idioms;
use crate::value::Value;
use crate::value::text::{count, from_bytes};
use crate::workspace::Entry;

const FIXED_ONLY: &str = "the result is only known to pass the fixed cases";
const LOPSIDED: &str = "nearly all made-up inputs have one answer, so only cautious changes were tried; \
                        a generator that gives the other answers would allow more";

#[derive(Serialize)]
pub struct Squeezed {
    pub before: usize,
    pub after: usize,
    /// A byte that is not UTF-8 is written as `\xNN`, and the whole is then in `source_base64` too.
    pub source: String,
    #[serde(
        rename = "source_base64",
        serialize_with = "in_base64",
        skip_serializing_if = "is_text"
    )]
    pub bytes: Vec<u8>,
    pub steps: Vec<Step>,
    pub by: Measure,
    /// How many candidates were tried, in how many seconds of search.
    pub candidates: usize,
    pub seconds: f64,
    /// How many fresh cases the result has passed, besides those of its proof.
    pub fresh: usize,
    /// What those that were made up were like, in words.
    pub inputs: Vec<String>,
}

fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok()
}

fn in_base64<S: serde::Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&BASE64_STANDARD.encode(bytes))
}

/// The report is on the result. There is none if the entry does not pass to begin with.
pub struct SqueezeReport {
    pub report: Report,
    pub squeezed: Option<Squeezed>,
}

/// What the search came to.
pub struct Found {
    pub best: Arc<Version>,
    /// The report on it, unless it is the entry as it was given.
    pub report: Option<Report>,
    pub record: AuditRecord,
    /// It or the entry, with the names that suit a compressor, and what that has passed.
    pub named: Option<(String, AuditRecord)>,
    pub has_broken_given: bool,
    pub has_generator_failed: bool,
    /// Versions that were taken back, each with an input that it fails.
    pub broken: Vec<(String, Vec<Value>)>,
    pub candidates: usize,
    pub searched: Duration,
    /// When the result must be ready for its last proof.
    pub due: Instant,
    /// Whether each candidate was run by itself, though its language has a quicker way.
    pub is_slow: bool,
    pub is_chancy: bool,
    pub is_lopsided: bool,
    /// Whether likely savings were left untried.
    pub is_unfinished: bool,
}

impl Judge<'_> {
    /// The report on `code`, with the flags and the pinned shape of `entry`.
    pub(super) fn judged(&self, entry: &Entry, code: &str, lazy: &LazySuite) -> Report {
        self.report(&entry.rewritten(code.into()), lazy, Goal::Check)
    }

    /// The best version, packed if that pays, with the report on it.
    pub(super) fn conclude(
        &self,
        (entry, given): (&Entry, Report),
        lazy: &LazySuite,
        (idioms, options): (&Idioms, &SqueezeOptions),
        found: &Found,
    ) -> Result<SqueezeReport> {
        let language = entry.language(self.languages)?;
        let (mut best, mut plain) = (Arc::clone(&found.best), &*found.best.code);
        let mut report = found.report.clone().unwrap_or(given);
        let packed =
            if options.by == Measure::Chars { idioms.packed(&best.code) } else { Vec::new() };
        let first = &*found.best.lineage().last().unwrap_or(&found.best).code;
        let sources =
            [plain, first].into_iter().chain(found.named.iter().map(|it| &*it.0)).collect_vec();
        let compressed = self.compressed(idioms, &sources, found.due)?;
        let packed = packed.into_iter().map(|(name, code)| (name, code.into_bytes(), plain));
        let size = |code: &[u8]| {
            str::from_utf8(code).map_or(code.len(), |it| super::measured(options.by, it, language))
        };
        let packed =
            packed.chain(compressed).map(|(name, code, from)| (size(&code), name, code, from));
        let mut exact = None;
        for (size, name, code, from) in
            packed.filter(|(size, ..)| *size < best.size).sorted().dedup().collect_vec()
        {
            let made = self.report(&entry.rewritten(code.clone()), lazy, Goal::Check);
            if made.is_accepted() {
                let shown = (from_bytes(&code), size);
                (best, report, exact) = (Arc::new(best.heir().then(name, shown)), made, Some(code));
                plain = from;
                (options.listener)(News::Step(best.steps[0].clone()));
                break;
            }
        }
        let is_packed = exact.is_some();
        let lineage = best.lineage().collect_vec();
        let AuditRecord { passed: fresh, inputs } = match &found.named {
            _ if plain == first => AuditRecord::default(),
            Some((_, record)) if plain != found.best.code => record.clone(),
            _ => found.record.clone(),
        };
        if fresh > 0 {
            let when = if is_packed { " before it was packed" } else { "" };
            let like = if inputs.is_empty() {
                String::new()
            } else {
                format!("; among them were made-up inputs in which {}", inputs.join("; and "))
            };
            report
                .notes
                .push(format!("the result also passed {}{when}{like}", count(fresh, "fresh case")));
        } else if plain != first
            && lazy.get()?.checker.generated_count() == 0
            && !lazy.settings.leeway.convention.wants_source
        {
            report.notes.push(FIXED_ONLY.to_owned());
        }
        report.notes.extend(found.notes());
        let squeezed = Squeezed {
            before: lineage[lineage.len() - 1].size,
            after: best.size,
            source: best.code.clone(),
            bytes: exact.unwrap_or_else(|| best.code.clone().into()),
            steps: lineage.iter().rev().flat_map(|it| it.steps.clone()).collect(),
            by: options.by,
            candidates: found.candidates,
            seconds: found.searched.as_millis() as f64 / 1e3,
            inputs,
            fresh,
        };
        Ok(SqueezeReport { report, squeezed: Some(squeezed) })
    }
}

impl Found {
    fn notes(&self) -> impl Iterator<Item = String> {
        let Found { has_broken_given, has_generator_failed, is_slow, .. } = *self;
        let all = [
            (has_broken_given, "the entry as given fails some fresh cases, and the result may too"),
            (has_generator_failed, "`generate` failed on some draws; `judge fuzz` shows how"),
            (self.is_chancy, "chance has a part in the answers, so each saving needed a proof"),
            (self.is_lopsided, LOPSIDED),
            (is_slow, "each candidate needed a process of its own, so few were tried"),
            (self.is_unfinished, "likely savings were left untried; a longer --time may find more"),
        ];
        all.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned())
    }
}
