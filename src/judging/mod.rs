//! From an entry and a challenge to a report.
//!
//! A verdict is a value. What keeps the judge from reaching one becomes a `judge-error` on that
//! entry's report, so the other entries are still judged.

pub mod attempt;
mod cores;
pub mod counted;
pub mod diagnosis;
mod duel;
pub mod examiner;
mod find;
mod lanes;
mod lazy_suite;
mod near_miss;
pub mod proof;
mod recall;
mod report;
pub mod search;
mod shown;
pub mod shrink;
mod sitting;
mod suite;
mod taint;
mod telling;
mod verify;

use std::sync::Arc;

use anyhow::Result;

pub use cores::{Cores, STACK};
pub use lazy_suite::LazySuite;
pub use report::{Failure, Measure, Report, Slowest};
pub use shown::Shown;
pub use suite::Suite;
pub use verify::verify;

use crate::cache::Cache;
use crate::checker::Checker;
use crate::language::Languages;
use crate::runner::Outliners;
use crate::sandbox::Sandbox;
use crate::shape::Kind;
use crate::value::Verdict;
use crate::workspace::{Case, Entry, Workspace};
use attempt::Attempt;
use proof::Prover;
use recall::Basis;
use search::Search;
use shrink::{Effort, Prober};

/// How much shrinking a failed case gets.
const SHRINKING: Effort = Effort::Runs(400);

/// A fixed case with more parts than this is too large to take in, so it is shrunk too.
const LARGE: usize = 100;

/// What the one who asks for a report wants of it.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// A program must pass in fresh processes, as it must before it is filed or ranked.
    pub confirm: bool,
    /// A time-out that was seen before needs only to be seen again.
    pub spare_search: bool,
    pub listener: Option<&'a (dyn Fn(Examples) + Sync)>,
}

impl Terms<'_> {
    pub const CONFIRMED: Self = Terms { confirm: true, spare_search: false, listener: None };
    pub const RANKED: Self = Terms { spare_search: true, ..Self::CONFIRMED };
}

/// The outcome of the examples, which is known before the report is.
pub struct Examples {
    pub total: usize,
    /// The name of the first that failed.
    pub failed: Option<String>,
}

/// All that one request judges with.
pub struct Judge<'a> {
    pub workspace: &'a Workspace,
    pub languages: &'a Languages,
    pub cores: &'a Cores,
    pub cache: &'a Cache,
    pub sandbox: Arc<Sandbox>,
    pub outliners: Outliners,
    pub seed: &'a str,
    /// Start a fresh process for every case of a program.
    pub cold: bool,
}

impl Judge<'_> {
    pub fn checker(&self, id: &str) -> Result<Checker> {
        Checker::new(self.workspace.challenge(id)?, || Ok(Arc::clone(&self.sandbox)))
    }

    /// Judges `entry` on a suite, unless the cache has that very judgement.
    pub fn report(&self, entry: &Entry, lazy: &LazySuite, terms: Terms) -> Report {
        self.with_entry(entry, lazy, |counted, report| {
            let key = counted.key(self, lazy);
            if let Some(key) = &key
                && let Some(kept) = self.recall(key, counted, lazy, terms)?
            {
                *report = Report { path: entry.label.clone(), ..kept };
                return Ok(());
            }
            let (suite, mut basis) = (lazy.get()?, Basis::Firm);
            self.with_contestant(counted, suite, report, |contestant, examiner, report| {
                let prover = Prover::new(contestant, examiner, suite, terms);
                let mut search = Search::new(&prover);
                let Some(attempt) = search.run(report)? else { return Ok(()) };
                let is_warm =
                    attempt.shape.calling.kind() == Kind::Program && !terms.confirm && !self.cold;
                if attempt.failed.is_some() {
                    let slow = Some(&attempt).filter(|it| it.ran_long()).or(search.time_out());
                    let slow = slow.and_then(|it| Basis::time_out(it, &lazy.settings.signature));
                    basis = slow.unwrap_or(Basis::Firm);
                } else if is_warm {
                    basis = Basis::WarmRuns;
                }
                report.record(&attempt, contestant, examiner);
                shrink_failure(&prover, &attempt, report)?;
                taint::vouch(&prover, &attempt, report)
            })?;
            key.map_or(Ok(()), |key| self.keep(&key, &basis, report))
        })
    }

    /// The report on an entry that is not run, since the golfer has made this `mistake`.
    pub fn refusal(&self, entry: &Entry, lazy: &LazySuite, mistake: anyhow::Error) -> Report {
        self.with_entry(entry, lazy, |_, report| {
            report.refuse(&mistake);
            Ok(())
        })
    }

    /// Judges `entry` on one case of the golfer's own, in the shape that does best on the suite.
    pub fn try_case(&self, entry: &Entry, lazy: &LazySuite, case: &Case) -> Report {
        self.with_entry(entry, lazy, |counted, report| {
            let suite = lazy.get()?;
            self.with_contestant(counted, suite, report, |contestant, examiner, report| {
                // A pinned shape needs no finding; the search then only prepares it.
                let own = [Arc::new(case.clone())];
                let cases = if counted.is_settled() { &own[..] } else { &examiner.cases };
                let prover = Prover::on(contestant, examiner, cases);
                let Some(attempt) = Search::new(&prover).run(report)? else { return Ok(()) };
                report.record(&attempt, contestant, examiner);
                if report.verdict != Verdict::CompileError {
                    let shape = attempt.shape;
                    let response = contestant.call_afresh(
                        &shape.calling,
                        &case.input,
                        contestant.setup.budget(),
                    )?;
                    let miss = examiner.examine(case, &response, shape.way());
                    let answer =
                        examiner.read(case, &response, shape.way()).ok().map(|(answer, _)| answer);
                    report.record_own(&suite.checker, case, miss, answer, &response);
                }
                Ok(())
            })
        })
    }
}

/// Has the report show a smaller input than the one that `attempt` failed on, if one is found.
fn shrink_failure(prover: &Prover, attempt: &Attempt, report: &mut Report) -> Result<()> {
    let Some(start) = attempt.failed.as_ref().filter(|failure| failure.blames_input()) else {
        return Ok(());
    };
    if start.case.place.is_some() && start.case.size() <= LARGE {
        return Ok(());
    }
    let mut prober = Prober::new(prover.contestant, prover.examiner, &attempt.shape);
    let (smaller, _) = prober.shrink(start, SHRINKING)?;
    if smaller.input != start.case.input
        && let Some(found) = prober.confirm_like(&smaller, &start.miss)?
    {
        report.record_counterexample(prover.examiner.checker, &found, true);
    }
    Ok(())
}
