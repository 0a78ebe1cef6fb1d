//! Tries the best version on fresh cases, and takes back the steps that one of them breaks.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::agenda::Fate;
use super::fresh::AuditCases;
use super::test_order::TimedCase;
use super::tester::TestResult;
use super::version::Version;
use super::{News, Squeezer};
use crate::judging::Report;
use crate::pool::lock;
use crate::value::{Signature, Value};

/// How many fresh cases a version meets however late it is. For a slow entry, generated ones count too.
const FEWEST: usize = 100;

/// How many a result should have passed. A fault on one input in 500 then shows in 997 runs of 1000.
const WANTED: usize = 3000;

/// After a fault that took some cases to show, the next version should pass this many times as many.
const WARIER: usize = 5;

/// How long an audit goes on once the search has been told to stop.
const PARTING: Duration = Duration::from_secs(1);

/// How many fresh cases a source has passed, and what the made-up ones were like.
#[derive(Clone, Default)]
pub struct AuditRecord {
    pub passed: usize,
    pub inputs: Vec<String>,
}

pub struct AuditState<'a> {
    pub fresh: AuditCases<'a>,
    /// The version that is being audited, how many fresh cases it has passed, and how many it should.
    subject: Option<Arc<Version>>,
    pub passed: usize,
    wanted: usize,
    /// Versions that have passed the suite, each with an input that it fails.
    pub broken: Vec<(String, Vec<Value>)>,
}

impl<'a> AuditState<'a> {
    pub fn new(fresh: AuditCases<'a>) -> Self {
        AuditState { fresh, subject: None, passed: 0, wanted: WANTED, broken: Vec::new() }
    }

    /// What the version under audit has passed.
    pub fn record(&self, signature: &Signature) -> AuditRecord {
        AuditRecord { passed: self.passed, inputs: self.fresh.in_words(signature) }
    }

    /// About how long a new version takes to pass all the fresh cases that it should.
    pub fn time_wanted(&self) -> Duration {
        self.fresh.time_for(self.wanted)
    }
}

impl Squeezer<'_> {
    /// Audits until `end`. One that may be the last goes on up to `latest`, while too few cases have been
    /// passed. A version that is new to it has `least` time, and with a sifter meets every fresh case so far.
    pub(super) fn audit(
        &self,
        audit: &mut AuditState,
        (mut end, latest): (Instant, Option<Instant>),
        least: Duration,
    ) -> Result<()> {
        let (mut parting, mut rounds) = (None, 0);
        let quick = (self.options.time / 10).div_duration_f64(self.slowest) as usize;
        let generated = self.tester.suite.cases.iter().filter(|it| it.place.is_none()).count();
        let fewest = quick.clamp(FEWEST.saturating_sub(generated), FEWEST);
        loop {
            let best = Arc::clone(&lock(&self.agenda).best);
            if best.base.is_none() {
                return Ok(());
            }
            if !audit.subject.as_ref().is_some_and(|it| Arc::ptr_eq(it, &best)) {
                (audit.subject, audit.passed) = (Some(Arc::clone(&best)), 0);
                audit.fresh.rewind();
                if self.tester.sifts && !self.holds_really(&best)? {
                    self.distrust_sifter(&best)?;
                    self.repair(Instant::now() + least)?;
                    continue;
                }
                (end, parting, rounds) = (end.max(Instant::now() + least), None, 0);
            }
            let start = Instant::now();
            let Some(cases) = self.next_cases(&mut audit.fresh)? else { return Ok(()) };
            let breaker = self.breaker(audit, &best, &cases)?;
            audit.fresh.count_round(cases.len(), start.elapsed());
            rounds += 1;
            let is_owed = audit.fresh.has_owed() && self.tester.sifts && !self.is_overdue();
            // The entry as it was given may fail nearly all of them, and then none count.
            let is_behind =
                is_owed || latest.is_some() && audit.passed < fewest && rounds < FEWEST / 2;
            let until =
                latest.filter(|_| audit.passed < audit.wanted).map_or(end, |it| it.max(end));
            let is_done = |parting: &mut Option<Instant>| match self.is_told_to_stop() {
                true => parting.get_or_insert(start).elapsed() > PARTING,
                false => Instant::now() >= until && !is_behind,
            };
            match breaker {
                Some(run) => {
                    audit.wanted = audit.wanted.max(audit.passed * WARIER);
                    self.take_back(&best, run, "a fresh case breaks it", least)?;
                }
                None if is_done(&mut parting) => return Ok(()),
                None => {}
            }
            self.tell_progress();
        }
    }

    /// Has `judged` give its report on the best version, and goes back until that accepts one.
    /// Nothing if it comes back to the entry as it was given.
    pub(super) fn settle(
        &self,
        audit: &mut AuditState,
        (latest, least): (Instant, Duration),
        judged: impl Fn(&str) -> Report,
    ) -> Result<Option<Report>> {
        const REASON: &str = "it fails the proof";
        let mut failures = 0;
        loop {
            let best = Arc::clone(&lock(&self.agenda).best);
            let Some(report) = best.base.as_ref().map(|_| judged(&best.code)) else {
                return Ok(None);
            };
            if report.is_accepted() {
                return Ok(Some(report));
            }
            ensure!(!report.unjudged, "{}", report.failure.unwrap_or_default().message);
            let failed =
                self.prove(&best.code, Some(&best.shape), true)?.and_then(|(it, _)| it.failed);
            let (cases, limit) =
                (Vec::from_iter(failed.map(|failure| failure.case)), self.tester.setup.limits.time);
            let cases = self
                .tester
                .calibrate((&self.given, self.contestant), &cases, limit)?
                .into_iter()
                .flatten()
                .collect_vec();
            if let Some(run) = self.breaker(audit, &best, &cases)? {
                self.take_back(&best, run, REASON, least)?;
            } else {
                // No case is to blame. Each proof takes time, so it goes back twice as far each time.
                let bad = best.lineage().take(1 << failures).last().map_or(0, |it| it.size);
                self.go_back(&best, REASON, |it| Ok(it.size > bad))?;
                failures += 1;
            }
            self.audit(audit, (Instant::now(), Some(latest)), least)?;
        }
    }

    /// Whether `version` passes the fresh cases, as far as there is time until `end` to run them again.
    /// It takes the place of the best version in `audit`.
    pub(super) fn stands(
        &self,
        audit: &mut AuditState,
        version: &Version,
        end: Instant,
    ) -> Result<bool> {
        (audit.subject, audit.passed) = (None, 0);
        audit.fresh.rewind();
        let mut met = 0;
        let mut start = Instant::now();
        while let Some(cases) = self.next_cases(&mut audit.fresh)? {
            if self.breaker(audit, version, &cases)?.is_some() {
                return Ok(false);
            }
            audit
                .fresh
                .count_round(cases.len(), std::mem::replace(&mut start, Instant::now()).elapsed());
            met += cases.len().max(1);
            if start >= end && met >= FEWEST || self.is_told_to_stop() {
                break;
            }
        }
        Ok(true)
    }

    /// One of the cases, or else a run of them, that `best` fails and the entry as it was given passes.
    fn breaker(
        &self,
        audit: &mut AuditState,
        best: &Version,
        timed_cases: &[Arc<TimedCase>],
    ) -> Result<Option<Vec<Arc<TimedCase>>>> {
        let cores = self.tester.examiner.cores;
        let failures = |mut rest: &[Arc<TimedCase>]| {
            let mut failed = Vec::new();
            while !rest.is_empty() {
                let TestResult::Failed(at) = self.tester.run_exactly(best, rest)? else { break };
                let (run, later) = rest.split_at(at.unwrap_or(0) + 1);
                failed.push(run.to_vec());
                rest = later;
            }
            Ok(failed)
        };
        let shares =
            timed_cases.chunks(timed_cases.len().div_ceil(cores.count).max(1)).collect_vec();
        let failed = cores.try_map(&shares, |it| failures(it))?.concat();
        audit.passed += timed_cases.len() - failed.len();
        for mut run in failed {
            let (given, at) = ((&*self.given, self.contestant), run.len() - 1);
            if run[at].is_guessed {
                let case = [Arc::clone(&run[at].case)];
                let timed = self.tester.calibrate(given, &case, self.patience())?.pop();
                let Some(Some(timed)) = timed else { continue };
                run[at] = timed;
            }
            let last = &run[at..];
            // The time that loading takes in a sifter varies widely.
            if !self.tester.loading.is_zero() && self.tester.passes_really(best, &run)? {
                audit.passed += 1;
            } else if !self.tester.passes(best, last)? {
                audit.broken.push((best.code.clone(), last[0].case.input.clone()));
                return Ok(Some(last.to_vec()));
            } else if self.tester.passes(best, &run)? {
                audit.passed += 1;
            } else if self.tester.passes(&self.given, &run)? {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Goes back to the last version that passes the cases of `run`, which join the search.
    fn take_back(
        &self,
        best: &Arc<Version>,
        run: Vec<Arc<TimedCase>>,
        reason: &'static str,
        time: Duration,
    ) -> Result<()> {
        let guilty = self.go_back(best, reason, |it| self.tester.passes(it, &run))?;
        let mut test_order = lock(&self.test_order);
        test_order.timed_cases.extend(run.iter().exactly_one().ok().cloned());
        // A lone case is a run too, since a version may pass it only after other calls.
        test_order.runs.push(run);
        drop(test_order);
        // A bound that has proved too tight would next be made a little looser, and harder to catch.
        let numbers = |code: &str| {
            let words = code.split(|c: char| !c.is_alphanumeric()).map(str::to_owned);
            words
                .filter(|it| it.len() > 1 && it.starts_with(|c: char| c.is_ascii_digit()))
                .collect()
        };
        let (before, after): (HashSet<String>, _) =
            (numbers(&lock(&self.agenda).best.code), numbers(&guilty.code));
        lock(&self.bounds).extend(before.difference(&after).cloned());
        self.repair(Instant::now() + time)
    }

    /// Goes back to the last version that passes in earnest, and has each later one show that it does.
    fn distrust_sifter(&self, best: &Arc<Version>) -> Result<()> {
        self.is_wary.store(true, std::sync::atomic::Ordering::Relaxed);
        self.go_back(best, "it fails in a process of its own", |it| self.holds_really(it))?;
        Ok(())
    }

    /// Makes a version that `passes` the best. Gives the one after it, which does not pass.
    fn go_back(
        &self,
        best: &Arc<Version>,
        reason: &'static str,
        passes: impl Fn(&Version) -> Result<bool>,
    ) -> Result<Arc<Version>> {
        let lineage = best.lineage().collect_vec();
        let (mut bad, mut good) = (0, lineage.len() - 1);
        while good - bad > 1 {
            let middle = bad.midpoint(good);
            *(if passes(lineage[middle])? { &mut good } else { &mut bad }) = middle;
        }
        let mut agenda = lock(&self.agenda);
        agenda.fates.retain(|_, fate| *fate != Fate::Spent);
        agenda.start_from(Arc::clone(lineage[good]));
        let trick = lineage[bad].steps.iter().map(|step| &step.trick).unique().join(", ");
        (self.options.listener)(News::TakenBack { size: lineage[good].size, trick, reason });
        Ok(Arc::clone(lineage[bad]))
    }
}
