//! Hunts for the smallest input that breaks an entry, among freshly generated cases.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::inputs::{Inputs, Random};
use crate::judging::explain::shrink::{Effort, Prober};
use crate::judging::explain::{self, Meant};
use crate::judging::find::Search;
use crate::judging::fresh::{FreshCases, Reach};
use crate::judging::proof::Examiner;
use crate::judging::proof::{Attempt, Counterexample};
use crate::judging::proof::{Prover, Shortcuts};
use crate::judging::{Judge, LazySuite, Report, Suite};
use crate::runner::Contestant;
use crate::shape::Shape;
use crate::value::text::count;
use crate::value::{Value, Verdict, Weight};
use crate::workspace::{Case, Entry};

/// The first failure is shrunk for at least this long, even if it was found as time ran out.
const GRACE: Duration = Duration::from_secs(3);

/// After this many failures in a row lead to nothing smaller, the hunt ends early.
const FRUITLESS: usize = 300;

pub struct Fuzzed {
    pub report: Report,
    /// The input that breaks the entry in a fresh process, if one was found.
    pub counterexample: Option<Case>,
}

struct Hunt<'a> {
    suite: &'a Suite,
    fresh: FreshCases<'a>,
    /// Those that have been made and not yet tried, the next one last.
    waiting: Vec<Arc<Case>>,
    deadline: Instant,
    /// The time that is left after the first fresh case, however long it takes to come to that.
    reserve: Duration,
    /// How many fresh cases have been made, and how many of those passed.
    made: u64,
    passed: usize,
}

impl Judge<'_> {
    /// The `first` inputs are tried before any other.
    pub fn fuzz(
        &self,
        entry: &Entry,
        lazy: &LazySuite,
        (seed, time): (&str, Duration),
        first: &[Vec<Value>],
    ) -> Result<Fuzzed> {
        let suite = lazy.get()?;
        let random = Random::new(seed, &format!("fuzz {}", suite.checker.challenge.id), 0);
        let mut fresh =
            FreshCases::new(&suite.checker, self.cores, &suite.cases, (Reach::Varied, random));
        fresh.start_with(
            first
                .iter()
                .cloned()
                .chain(fresh.inputs.iter().filter_map(Inputs::list).flatten())
                .collect::<Vec<_>>(),
        );
        // The last tenth is kept for confirming and reporting.
        let mut hunt = Hunt {
            suite,
            fresh,
            waiting: Vec::new(),
            deadline: Instant::now() + time * 9 / 10,
            reserve: time / 2,
            made: 0,
            passed: 0,
        };
        let mut counterexample = None;
        let report = self.with_entry(entry, lazy, |counted, report| {
            self.with_contestant(counted, suite, report, |contestant, examiner, report| {
                counterexample = hunt.run(
                    contestant,
                    &Prover::new(contestant, examiner, suite, Shortcuts::Warm),
                    report,
                )?;
                Ok(())
            })
        });
        Ok(Fuzzed { counterexample: counterexample.filter(|_| !report.unjudged), report })
    }
}

impl Hunt<'_> {
    fn run(
        &mut self,
        contestant: &Contestant,
        prover: &Prover,
        report: &mut Report,
    ) -> Result<Option<Case>> {
        let examiner = prover.examiner;
        let mut search = Search::new(prover);
        // A failure under one shape breaks the entry only if no other shape passes it too.
        let attempt = loop {
            let Some(Meant { mut attempt, .. }) =
                explain::conclude(contestant, &mut search, report)?
            else {
                return Ok(None);
            };
            if attempt.failed.is_some() {
                break attempt;
            }
            self.challenge(contestant, prover, &mut attempt)?;
            if attempt.failed.is_none() {
                report.record(&attempt, contestant, examiner);
                report.total = self.suite.cases.len() + self.made as usize;
                (report.passed, report.slowest) = (report.total, None);
                report
                    .notes
                    .push(format!("no failure in {}", count(self.made as usize, "fresh case")));
                return Ok(None);
            }
            search.refute(attempt)?;
        };
        report.record(&attempt, contestant, examiner);
        report.passed += self.passed;
        report.total += self.made as usize;
        let Some(first) = attempt.failed.filter(Counterexample::blames_input) else {
            return Ok(None);
        };
        let weight = weight_of(&first);
        let (smallest, is_minimal) = self.smallest(contestant, examiner, &attempt.shape, first)?;
        let (checker, shrunk) = (&self.suite.checker, weight_of(&smallest) < weight);
        let note = match (
            checker.requirements().is_empty() && checker.inputs().is_none(),
            !checker.can_shrink(),
        ) {
            (true, true) => Some(
                "a text is shrunk only if the challenge has [inputs] or `requires` to say which are valid",
            ),
            _ if !is_minimal => Some("time ran out, so the input may shrink further"),
            (true, false) if shrunk => Some(
                "the challenge has no [inputs] and no `requires`, so every input of its types is taken as valid",
            ),
            _ => None,
        };
        report.notes.extend(
            note.map(str::to_owned).into_iter().chain(explain::doubt(checker, &smallest.case)),
        );
        report.record_counterexample(&self.suite.checker, &smallest, shrunk);
        Ok(Some(Case::clone(&smallest.case)))
    }

    /// Tries a proven shape on fresh cases, and has `attempt` end with the first failure that stands.
    fn challenge(
        &mut self,
        contestant: &Contestant,
        prover: &Prover,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let examiner = prover.examiner;
        let shape = attempt.shape.clone();
        let mut prober = Prober::new(contestant, examiner, &shape);
        while let Some(mut found) =
            self.next_failure(&mut prober, contestant.setup.limits.time / 5)?
        {
            if found.response.ran_long() {
                // It may only have needed the full time.
                let Some(confirmed) = prober.confirm(&found.case)? else { continue };
                found = confirmed;
            }
            attempt.failed = Some(found);
            if prover.confirm(attempt)? {
                break;
            }
            attempt.failed = None;
        }
        Ok(())
    }

    fn next_failure(
        &mut self,
        prober: &mut Prober,
        time: Duration,
    ) -> Result<Option<Counterexample>> {
        let mut history = Vec::new();
        while self.made == 0 || Instant::now() < self.deadline {
            let Some(case) = self.waiting.pop() else {
                self.fresh.problem.take().map_or(Ok(()), Err)?;
                if self.fresh.is_dry() {
                    break;
                }
                self.waiting = self.fresh.next(self.fresh.made + 2)?;
                self.waiting.reverse();
                continue;
            };
            self.made += 1;
            let found = prober.probe(&case, time)?;
            self.deadline = self.deadline.max(Instant::now() + std::mem::take(&mut self.reserve));
            history.truncate(prober.earlier_calls());
            match found {
                None => self.passed += 1,
                Some(found) => return Ok(Some(Counterexample { earlier: history, ..found })),
            }
            history.push(case);
        }
        Ok(None)
    }

    /// Shrinking gets stuck in local minima, so it starts again from other failures while time remains.
    fn smallest(
        &mut self,
        contestant: &Contestant,
        examiner: &Examiner,
        shape: &Shape,
        first: Counterexample,
    ) -> Result<(Counterexample, bool)> {
        let mut prober = Prober::new(contestant, examiner, shape);
        let (mut best, mut is_minimal) = (first.clone(), false);
        let (mut next, mut deadline) = (Some(first), self.deadline.max(Instant::now() + GRACE));
        let mut fruitless = 0;
        while let Some(start) = next.filter(|_| fruitless < FRUITLESS) {
            fruitless += 1;
            let (case, finished) = prober.shrink(&start, Effort::Until(deadline))?;
            let weight = Weight::of(&case.input);
            if weight == weight_of(&best) {
                is_minimal |= finished;
            } else if weight < weight_of(&best)
                && (finished || !is_minimal)
                && start.miss.fault.verdict != Verdict::JudgeError
            {
                match prober.confirm_like(&case, &start.miss)? {
                    Some(found) => (best, is_minimal, fruitless) = (found, finished, 0),
                    None => prober.restart(),
                }
            }
            deadline = self.deadline;
            next = self.next_failure(&mut prober, contestant.setup.limits.time / 5)?;
        }
        Ok((best, is_minimal))
    }
}

fn weight_of(failure: &Counterexample) -> Weight {
    Weight::of(&failure.case.input)
}
