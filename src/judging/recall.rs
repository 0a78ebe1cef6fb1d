//! Keeps reports in the cache, and decides whether a kept one will do.
//!
//! A time-out may be the machine's doing, so it is never taken on trust. But to find it again takes
//! only the calls up to the one that ran out of time, and not the whole search.

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Counterexample};
use super::counted::CountedEntry;
use super::{Judge, LazySuite, Report, Terms};
use crate::cache::Key;
use crate::shape::Shape;
use crate::value::{Signature, Value, Verdict};

/// What a report rests on.
#[derive(Serialize, Deserialize)]
pub enum Basis {
    Firm,
    /// A program has passed, but not in fresh processes.
    WarmRuns,
    /// The last of these calls ran out of the full time. A function may lean on the others' work.
    TimeOut {
        shape: String,
        inputs: Vec<Vec<Value>>,
    },
}

impl Basis {
    pub fn time_out(attempt: &Attempt, signature: &Signature) -> Option<Self> {
        let Counterexample { case, earlier, .. } = attempt.failed.as_ref()?;
        let inputs = earlier.iter().chain([case]).map(|case| case.input.clone()).collect();
        Some(Basis::TimeOut { shape: attempt.shape.name(signature), inputs })
    }
}

impl Judge<'_> {
    pub(super) fn keep(&self, key: &Key, basis: &Basis, report: &Report) -> Result<()> {
        let is_sure = !report.volatile && report.verdict != Verdict::TimeLimit;
        if report.verdict != Verdict::JudgeError
            && (is_sure || matches!(basis, Basis::TimeOut { .. }))
        {
            let kept = (basis, serde_json::to_string(report)?, report.marks_at);
            self.cache.put(key, &postcard::to_stdvec(&kept)?);
        }
        Ok(())
    }

    pub(super) fn recall(
        &self,
        key: &Key,
        counted: &CountedEntry,
        suite: &LazySuite,
        terms: Terms,
    ) -> Result<Option<Report>> {
        let kept = self.cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let Some((basis, json, marks_at)): Option<(Basis, String, usize)> = kept else {
            return Ok(None);
        };
        let holds = match basis {
            Basis::Firm => true,
            Basis::WarmRuns => !terms.confirm,
            Basis::TimeOut { shape, inputs } => {
                terms.spare_search && self.runs_long(counted, suite, &shape, &inputs)?
            }
        };
        let report = holds.then(|| serde_json::from_str(&json).ok()).flatten();
        Ok(report.map(|report| Report { marks_at, ..report }))
    }

    fn runs_long(
        &self,
        counted: &CountedEntry,
        suite: &LazySuite,
        shape: &str,
        inputs: &[Vec<Value>],
    ) -> Result<bool> {
        let shape = Shape::parse(shape, &suite.settings.signature, &suite.settings.leeway)
            .map_err(|problem| anyhow!(problem))?;
        let (pinned, sandbox) = (counted.pinned_to(shape.clone()), self.sandbox.apart());
        // Only its cases tell where a sequence starts.
        let settings = match suite.settings.leeway.convention.wants_terms {
            true => &suite.get()?.checker.challenge,
            false => &suite.settings,
        };
        let Ok(contestant) = self.contestant(&pinned, settings, &sandbox)? else {
            return Ok(false);
        };
        let variants = contestant.variants(shape.calling.kind())?;
        let Some(calling) = variants.iter().flat_map(|variant| variant.callings()).next() else {
            return Ok(false);
        };
        let (mut runner, mut ran_long) = (contestant.runner(&calling), false);
        for input in inputs {
            ran_long = ran_long || runner.call(input, contestant.setup.budget())?.ran_long();
        }
        sandbox.blame_machine(suite.settings.limits.memory, false).map(|()| ran_long)
    }
}
