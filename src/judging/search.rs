//! Finds the one shape that passes every case, or else the one that gets furthest.
//!
//! A wrong shape may loop forever, so each calling first gets a short time per case. One that needs
//! more is put off until the others have been tried, and then gets more. The time spent on
//! time-outs is bounded, and the report says so when a calling went without its full time.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::Report;
use super::attempt::{Attempt, Run, Trial};
use super::examiner::{Examiner, Standing};
use crate::runner::{Contestant, Ending, Response};
use crate::shape::{Calling, Feed, Kind};
use crate::value::Verdict;
use crate::value::text::count;
use crate::workspace::Case;

/// The short time for one call, and for one run of a program, which includes its start.
const SHORT_CALL: Duration = Duration::from_millis(100);
const SHORT_RUN: Duration = Duration::from_millis(300);

/// A calling that has passed this many cases has earned the full time at once.
const PROVEN: usize = 10;

/// How many callings may use up the full time, and how many a fifth of it.
const FULL_TIME_OUTS: usize = 2;
const PARTIAL_TIME_OUTS: usize = 6;

/// How many times the rules may fail on this entry's answers. Each may have taken their full time.
const RULE_FAILURES: usize = 3;

pub struct Found {
    /// Nothing if the entry offered no way to call it.
    best: Option<Attempt>,
    /// Says how the search was cut short, if it was and no shape passed.
    note: Option<String>,
    /// Whether it might have gone otherwise with more time.
    volatile: bool,
}

impl Found {
    /// The best attempt. Puts what else the search showed, or the lack of an attempt, on `report`.
    pub fn conclude(self, contestant: &Contestant, report: &mut Report) -> Option<Attempt> {
        report.notes.extend(self.note);
        report.volatile |= self.volatile;
        match &self.best {
            None => report.reject(contestant.refusal()),
            Some(Attempt { failed: None, .. }) => {}
            Some(Attempt { shape, passed, failed: Some((_, response)), .. }) => {
                let is_silent =
                    *passed == 0 && response.stdout.is_empty() && response.ending.fault().is_none();
                report.notes.extend(match shape.calling.kind {
                    Kind::Function => contestant.choice(),
                    Kind::Program => (is_silent && contestant.setup.signature.is_text())
                        .then(|| "it printed nothing; a text challenge takes a full program, not a function".to_owned()),
                });
            }
        }
        self.best
    }
}

/// A run of a program that fails its case under every reading, or that ran out of `time`.
struct DeadEnd {
    case: usize,
    feed: Feed,
    response: Arc<Response>,
    time: Duration,
}

struct Search<'a> {
    examiner: &'a Examiner<'a>,
    cases: Vec<&'a Case>,
    limit: Duration,
    /// The furthest attempt, and its place in the order of trying.
    best: Option<(Attempt, usize)>,
    /// Callings that need more time, each with the cases it has passed and its place.
    put_off: Vec<(Calling, usize, usize)>,
    dead_ends: Vec<DeadEnd>,
    full_time_outs: usize,
    rule_failures: usize,
    volatile: bool,
}

pub fn search(contestant: &mut Contestant, examiner: &Examiner, cases: &[Case]) -> Result<Found> {
    let limit = contestant.setup.limits.time;
    let mut search = Search {
        examiner,
        cases: cases.iter().collect(),
        limit,
        best: None,
        put_off: Vec::new(),
        dead_ends: Vec::new(),
        full_time_outs: 0,
        rule_failures: 0,
        volatile: false,
    };
    let mut places = 0..;
    while !search.is_over() {
        let callings = contestant.more_callings()?;
        if callings.is_empty() {
            break;
        }
        for (calling, place) in callings.into_iter().zip(&mut places) {
            if !search.is_over() && contestant.could_suit(&calling) {
                let short = if calling.kind == Kind::Function { SHORT_CALL } else { SHORT_RUN };
                let only =
                    contestant.setup.pinned.is_some() || contestant.setup.signature.is_text();
                let time = if only {
                    limit
                } else if place == 0 {
                    short.max(limit / 5)
                } else {
                    short
                };
                search.try_calling(contestant, calling, place, time.min(limit))?;
            }
        }
    }
    let unfinished = search.give_more_time(contestant)?;

    let note = if search.has_passed() {
        None
    } else if search.rule_failures >= RULE_FAILURES {
        Some("the rules kept failing on its answers".to_owned())
    } else if unfinished > 0 {
        Some(format!("{} ran long and did not get the full time", count(unfinished, "other shape")))
    } else {
        (!contestant.complete).then(|| "there are too many to try them all".to_owned())
    };
    let ran_long = search.full_time_outs + search.rule_failures > 0
        || contestant.load_fault().is_some_and(|fault| fault.verdict == Verdict::TimeLimit);
    Ok(Found {
        volatile: !search.has_passed() && (note.is_some() || ran_long || search.volatile),
        best: search.best.map(|(attempt, _)| explain(attempt, contestant)),
        note: note.map(|reason| {
            format!("the search for a shape was cut short: {reason}; pin yours with --shape")
        }),
    })
}

impl Search<'_> {
    fn has_passed(&self) -> bool {
        self.best.as_ref().is_some_and(|(best, _)| best.failed.is_none())
    }

    fn is_over(&self) -> bool {
        self.has_passed() || self.rule_failures >= RULE_FAILURES
    }

    fn furthest(&self) -> usize {
        self.best.as_ref().map_or(0, |(best, _)| best.progress().0)
    }

    /// Goes back to the callings that were put off. Gives the number that still need more time.
    fn give_more_time(&mut self, contestant: &Contestant) -> Result<usize> {
        let (mut partial, mut unfinished) = (0, 0);
        let mut had_partial = Vec::new();
        while !self.is_over() {
            // The furthest first, but one that is new to this before one that has timed out again.
            let urgency = |(_, passed, place): &(Calling, usize, usize)| {
                (!had_partial.contains(place), *passed, Reverse(*place))
            };
            let Some(next) = self.put_off.iter().position_max_by_key(urgency) else { break };
            let (calling, passed, place) = self.put_off.swap_remove(next);
            let may_have_full = passed >= self.furthest() && self.full_time_outs < FULL_TIME_OUTS;
            let may_have_partial = partial < PARTIAL_TIME_OUTS && !had_partial.contains(&place);
            if may_have_full && (self.full_time_outs == 0 || !may_have_partial) {
                self.try_calling(contestant, calling, place, self.limit)?;
            } else if may_have_partial {
                let before = self.put_off.len();
                self.try_calling(contestant, calling, place, self.limit / 5)?;
                partial += self.put_off.len() - before;
                had_partial.push(place);
            } else if self.dead_end(&calling, self.limit).is_none() {
                unfinished += 1;
            }
        }
        Ok(unfinished)
    }

    /// Tries a calling with `time` for each case, and keeps what it shows.
    fn try_calling(
        &mut self,
        contestant: &Contestant,
        calling: Calling,
        place: usize,
        time: Duration,
    ) -> Result<()> {
        if let Some(dead_end) = self.dead_end(&calling, time) {
            if dead_end.time < self.limit && ran_out_of_time(&dead_end.response) {
                self.put_off.push((calling, dead_end.case, place));
            }
            return Ok(());
        }
        let readings = self.examiner.readings(&calling);
        let trial =
            Trial { contestant, examiner: self.examiner, calling: &calling, readings: &readings };
        if self.cannot_get_further(trial, time)? {
            return Ok(());
        }
        let trusted = self.full_time_outs == 0;
        let allot = |index: usize| if index >= PROVEN && trusted { self.limit } else { time };
        let Run { best, last } = trial.run(&self.cases, allot)?;
        if let Some((case, response)) = last.filter(|_| best.failed.is_some()) {
            let (time, timed_out) = (allot(case), ran_out_of_time(&response));
            let fails =
                |&reading| self.examiner.examine(self.cases[case], &response, reading).is_some();
            if calling.kind == Kind::Program && readings.iter().all(fails) {
                let feed = Feed::new(&calling, &self.cases[case].input);
                self.dead_ends.push(DeadEnd { case, feed, response, time });
            }
            if timed_out && time < self.limit {
                self.put_off.push((calling, case, place));
                return Ok(());
            }
            self.full_time_outs += usize::from(timed_out);
        }
        self.volatile |= best.failed.as_ref().is_some_and(|(miss, _)| miss.fault.volatile);
        let verdict = best.failed.as_ref().map(|(miss, _)| miss.fault.verdict);
        self.rule_failures += usize::from(verdict == Some(Verdict::JudgeError));
        let rank = |attempt: &Attempt, place| {
            let (passed, standing) = attempt.progress();
            (
                passed,
                standing > Standing::Unlikely,
                contestant.is_plausible(&attempt.shape.calling),
                standing,
                Reverse(place),
            )
        };
        if self.best.as_ref().is_none_or(|(leader, at)| rank(&best, place) > rank(leader, *at)) {
            self.best = Some((best, place));
        }
        Ok(())
    }

    /// An earlier run that this calling would only repeat: it had the same arguments, and the same
    /// stdin or one that it never read.
    fn dead_end(&self, calling: &Calling, time: Duration) -> Option<&DeadEnd> {
        self.dead_ends.iter().filter(|_| calling.kind == Kind::Program).rfind(|known| {
            let feed = Feed::new(calling, &self.cases[known.case].input);
            let same_stdin = known.feed.stdin == feed.stdin
                || known.response.stdin_unread && !feed.stdin.is_empty();
            known.feed.args == feed.args
                && same_stdin
                && (time <= known.time || !ran_out_of_time(&known.response))
        })
    }

    /// A program that fails the case that stopped the best attempt need not run the cases before it.
    fn cannot_get_further(&self, trial: Trial, time: Duration) -> Result<bool> {
        let Some((best, _)) = &self.best else { return Ok(false) };
        let (passed, standing) = best.progress();
        if trial.calling.kind != Kind::Program || passed < 2 || time == self.limit {
            return Ok(false);
        }
        let probe = trial.run(&self.cases[passed..=passed], |_| time)?.best;
        Ok(probe.failed.is_some_and(|(miss, response)| {
            miss.standing <= standing && !ran_out_of_time(&response)
        }))
    }
}

fn ran_out_of_time(response: &Response) -> bool {
    matches!(&response.ending, Ending::Failed(fault) | Ending::Starved(fault) if fault.verdict == Verdict::TimeLimit)
}

/// Where a source did nothing as a program, why it did not load as a function is the better story.
fn explain(mut attempt: Attempt, contestant: &Contestant) -> Attempt {
    let (passed, standing) = attempt.progress();
    if let (Some(fault), Some((miss, response))) = (contestant.load_fault(), &mut attempt.failed)
        && passed == 0
        && response.stdout.is_empty()
    {
        if fault.verdict == Verdict::CompileError && miss.fault.verdict == Verdict::RuntimeError {
            miss.fault = fault.clone();
        } else if standing == Standing::Unlikely && fault.verdict == Verdict::WrongAnswer {
            miss.fault.message = "it printed nothing, and it defines no function".to_owned();
            (miss.rule, miss.answer) = (None, None);
        }
    }
    attempt
}
