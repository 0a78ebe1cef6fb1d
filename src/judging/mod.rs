//! From an entry and a challenge to a report.
//!
//! A verdict is a value. What keeps the judge from reaching one becomes a `judge-error` on that
//! entry's report, so the other entries are still judged.

mod attempt;
mod cores;
mod examiner;
mod fuzz;
mod lint;
mod report;
mod reuse;
mod search;
mod shrink;
mod submission;
mod suite;
mod verify;

use std::sync::Arc;

use anyhow::Result;

pub use cores::{Cores, STACK};
pub use lint::Audit;
pub use report::{Failure, Report, Shown};
pub use suite::Suite;
pub use verify::verify;

use crate::cache::Cache;
use crate::checker::Checker;
use crate::language::Languages;
use crate::runner::Contestant;
use crate::sandbox::{Budget, Sandbox};
use crate::value::Verdict;
use crate::workspace::{Case, Entry, Workspace};
use examiner::Examiner;
use shrink::{Counterexample, Effort, Prober};

/// How much shrinking a failed generated case gets.
const SHRINKING: Effort = Effort::Runs(400);

pub struct Judge {
    pub workspace: Workspace,
    pub languages: Languages,
    pub sandbox: Arc<Sandbox>,
    pub cores: Cores,
    pub cache: Cache,
    /// Start a fresh process for every case of a program.
    pub cold: bool,
}

impl Judge {
    pub fn checker(&self, challenge: &str) -> Result<Checker> {
        Checker::new(self.workspace.challenge(challenge)?, || Ok(Arc::clone(&self.sandbox)))
    }

    pub fn suite(&self, challenge: &str, seed: &str) -> Result<Suite> {
        Suite::new(self.checker(challenge)?, seed, &self.cores, &self.cache)
    }

    /// Judges `entry` on every case of `suite`, unless the cache has that very judgement.
    pub fn report(&self, entry: &Entry, suite: &Suite) -> Report {
        self.with_entry(entry, suite, |submission, report| {
            let key = self.cache.is_on().then(|| submission.key(self, suite)).transpose()?;
            if let Some(stored) =
                key.as_ref().and_then(|key| serde_json::from_slice(&self.cache.get(key)?).ok())
            {
                *report = Report { path: entry.label.clone(), ..stored };
                return Ok(());
            }
            self.with_contestant(submission, suite, report, |contestant, examiner, report| {
                judge_on_all(contestant, examiner, suite, report)
            })?;
            let lasting = !report.volatile
                && !matches!(report.verdict, Verdict::TimeLimit | Verdict::JudgeError);
            if let Some(key) = key.filter(|_| lasting) {
                self.cache.put(&key, &serde_json::to_vec(report)?);
            }
            Ok(())
        })
    }

    /// Judges `entry` on one case of the golfer's own, in the shape that does best on `suite`.
    pub fn try_case(&self, entry: &Entry, suite: &Suite, case: &Case) -> Report {
        self.with_entry(entry, suite, |submission, report| {
            self.with_contestant(submission, suite, report, |contestant, examiner, report| {
                // A pinned shape needs no finding; the search then only prepares it.
                let cases =
                    if submission.is_pinned() { std::slice::from_ref(case) } else { &suite.cases };
                let Some(attempt) =
                    search::search(contestant, examiner, cases)?.conclude(contestant, report)
                else {
                    return Ok(());
                };
                report.record(attempt.clone(), &suite.checker, cases);
                if report.verdict != Verdict::CompileError {
                    let limits = contestant.setup.limits;
                    let (shape, budget) = (attempt.shape, Budget::new(limits.time, limits.output));
                    let response = contestant.call_afresh(&shape.calling, &case.input, budget)?;
                    let miss = examiner.examine(case, &response, shape.reading);
                    let answer =
                        examiner.read(&response, shape.reading).ok().map(|(answer, _)| answer);
                    report.record_own(&suite.checker, case, miss, answer, &response);
                }
                Ok(())
            })
        })
    }
}

fn judge_on_all(
    contestant: &mut Contestant,
    examiner: &Examiner,
    suite: &Suite,
    report: &mut Report,
) -> Result<()> {
    let Some(mut attempt) =
        search::search(contestant, examiner, &suite.cases)?.conclude(contestant, report)
    else {
        return Ok(());
    };
    let is_reusable = reuse::diagnose(contestant, examiner, &suite.cases, &mut attempt)?;
    report.record(attempt.clone(), &suite.checker, &suite.cases);
    if let Some(start) = Counterexample::of(&attempt, &suite.cases)
        && is_reusable
        && start.case.place.is_none()
    {
        let mut prober = Prober::new(contestant, examiner, &attempt.shape);
        let (smaller, _) = prober.shrink(&start, SHRINKING)?;
        if smaller.input != start.case.input
            && let Some(found) = prober.confirm_like(&smaller, &start.miss)?
        {
            report.record_counterexample(&suite.checker, &found, true);
        }
    }
    Ok(())
}
