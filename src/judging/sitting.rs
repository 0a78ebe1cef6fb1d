//! Calls an entry on case after case in one calling, until no way of reading it is left.
//!
//! A function meets the cases in order, in one process. If it is slow and its source keeps no data,
//! idle cores take cases from the far end, each in a process of its own. Calls that have a process
//! each run on every idle core. All count in order, so the first failure is the same on any number.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Attempt, Examined, Tally};
use super::examiner::{Examiner, Miss};
use crate::pool::lock;
use crate::runner::{Contestant, Response, Runner};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind, Reading};
use crate::value::Verdict;
use crate::workspace::Case;

/// Calls that are left must take this long for another process to be worth its start.
const WORTH_HELP: Duration = Duration::from_millis(150);

/// One call that is to be made.
pub struct Turn<'a> {
    pub case: &'a Arc<Case>,
    pub budget: Budget,
    /// Whether it gets a fresh process, and not a warm run or a function that is loaded already.
    pub afresh: bool,
}

/// A function's process, and the cases that it has been called on.
struct Seat<'a> {
    runner: Runner<'a>,
    history: Vec<Arc<Case>>,
}

/// A call that another core made, and the calls before it there if it failed.
struct Helped {
    index: usize,
    step: Examined,
    earlier: Vec<Arc<Case>>,
}

impl Seat<'_> {
    /// Also gives the cases that the process had been called on before.
    fn call(&mut self, turn: &Turn) -> Result<(Response, &[Arc<Case>])> {
        let response = self.runner.call(&turn.case.input, turn.budget)?;
        let earlier = self.runner.earlier_calls();
        self.history.truncate(earlier);
        self.history.push(Arc::clone(turn.case));
        Ok((response, &self.history[..earlier]))
    }
}

pub struct Sitting<'a> {
    contestant: &'a Contestant<'a>,
    examiner: &'a Examiner<'a>,
    calling: &'a Calling,
    seat: Seat<'a>,
    tally: Tally,
    pub calls: usize,
    pub cost: Duration,
}

impl<'a> Sitting<'a> {
    pub fn new(
        contestant: &'a Contestant<'a>,
        examiner: &'a Examiner<'a>,
        calling: &'a Calling,
        readings: &[Reading],
    ) -> Self {
        Sitting {
            contestant,
            examiner,
            calling,
            seat: Seat { runner: contestant.runner(calling), history: Vec::new() },
            tally: Tally::new(examiner, calling, readings),
            calls: 0,
            cost: Duration::ZERO,
        }
    }

    /// Whether some reading has passed every call so far.
    pub fn stands(&self) -> bool {
        !self.tally.alive().is_empty()
    }

    pub fn check_overall(&mut self) {
        self.tally.check_overall(self.examiner);
    }

    pub fn finish(self) -> Attempt {
        self.tally.best()
    }

    /// Makes the calls, up to the one that the last reading fails.
    pub fn face(&mut self, mut turns: &[Turn]) -> Result<()> {
        // What a reading learns from one call holds for the next, so that one is not made alongside it.
        while !turns.is_empty() && self.stands() {
            let alive = self.tally.alive();
            let teaches = |turn: &Turn| {
                alive.iter().any(|&it| self.examiner.teaches(turn.case, it).is_some())
            };
            let part;
            (part, turns) =
                turns.split_at(turns.iter().position(teaches).map_or(turns.len(), |at| at + 1));
            self.face_at_once(part)?;
        }
        Ok(())
    }

    /// The call that is asked for the most terms of an endless sequence answers for all the turns.
    fn face_together(&mut self, turns: &[Turn]) -> Result<()> {
        let terms = |turn: &&Turn| self.examiner.leeway.terms(self.calling, &turn.case.input);
        let Some(longest) = turns.iter().max_by_key(terms).filter(|_| self.stands()) else {
            return Ok(());
        };
        let (response, earlier) = match longest.afresh {
            true => (
                self.contestant.call_afresh(self.calling, &longest.case.input, longest.budget)?,
                &[][..],
            ),
            false => self.seat.call(longest)?,
        };
        (self.calls, self.cost) = (self.calls + 1, self.cost + response.cost);
        let response = Arc::new(response);
        for turn in turns {
            let step = Examined::new(
                self.examiner,
                turn.case,
                Arc::clone(&response),
                (self.calling, &self.tally.alive()),
            );
            self.tally.count(self.examiner, turn.case, step, earlier);
        }
        Ok(())
    }

    /// Like [`Self::face`], for cases that the entry has not met. It may answer several in one call.
    pub fn meet(&mut self, turns: &[Turn]) -> Result<()> {
        if !self.calling.is_endless() {
            return self.face(turns);
        }
        turns
            .chunk_by(|a, b| a.budget.cpu == b.budget.cpu)
            .try_for_each(|alike| self.face_together(alike))
    }

    fn face_at_once(&mut self, turns: &[Turn]) -> Result<()> {
        if self.calling.kind() == Kind::Program || turns.iter().all(|turn| turn.afresh) {
            return self.face_apart(turns);
        }
        let (done, helped) = self.face_with_help(turns)?;
        let (missed, passed): (Vec<_>, Vec<_>) =
            helped.into_iter().partition(|it| !it.step.misses.is_empty());
        let counted = if missed.is_empty() && done + passed.len() == turns.len() {
            passed
        } else {
            // Which case fails first must not hang on who took it. And a wrong answer is never
            // forgiven, but a process that lacks what earlier calls remembered may well run short.
            turns[done..].iter().try_for_each(|turn| self.take(turn))?;
            let runs_short = |(_, miss): &(Reading, Miss)| {
                matches!(miss.fault.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
            };
            missed.into_iter().filter(|it| !it.step.misses.iter().any(runs_short)).collect()
        };
        for Helped { index, step, earlier } in counted.into_iter().sorted_by_key(|it| it.index) {
            (self.calls, self.cost) = (self.calls + 1, self.cost + step.cost);
            self.tally.count(self.examiner, turns[index].case, step, &earlier);
        }
        Ok(())
    }

    /// Makes one call in the function's own process, if any reading is left.
    fn take(&mut self, turn: &Turn) -> Result<()> {
        if self.stands() {
            let (response, earlier) = self.seat.call(turn)?;
            let step = Examined::new(
                self.examiner,
                turn.case,
                response,
                (self.calling, &self.tally.alive()),
            );
            (self.calls, self.cost) = (self.calls + 1, self.cost + step.cost);
            self.tally.count(self.examiner, turn.case, step, earlier);
        }
        Ok(())
    }

    /// Takes turns from the front, while other cores take them from the back until one is failed.
    /// Gives how many were taken here, and the others.
    fn face_with_help(&mut self, turns: &[Turn]) -> Result<(usize, Vec<Helped>)> {
        let Sitting { contestant, examiner, calling, .. } = *self;
        let (left, readings) = (Mutex::new(0..turns.len()), Mutex::new(self.tally.alive()));
        let (helped, is_over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let help = || {
            let mut seat = Seat { runner: contestant.runner(calling), history: Vec::new() };
            let claim = || lock(&left).next_back();
            while let Some(index) = (!is_over.load(Relaxed)).then(claim).flatten() {
                // The turn is then taken again, where a failure of the judge's can be reported.
                let Ok((response, earlier)) = seat.call(&turns[index]) else {
                    return is_over.store(true, Relaxed);
                };
                let readings = lock(&readings).clone();
                let step =
                    Examined::new(examiner, turns[index].case, response, (calling, &readings));
                let earlier = if step.misses.is_empty() { Vec::new() } else { earlier.to_vec() };
                is_over.fetch_or(!step.misses.is_empty(), Relaxed);
                lock(&helped).push(Helped { index, step, earlier });
            }
        };
        let (mut done, mut result, mut start) = (0, Ok(()), Instant::now());
        let pace = Cell::new(Duration::ZERO);
        let may_share = !contestant.keeps_data();
        let wants_help = || {
            may_share
                && !is_over.load(Relaxed)
                && pace.get() * lock(&left).len() as u32 > WORTH_HELP
        };
        examiner.cores.lead(wants_help, help, || {
            let Some(index) = lock(&left).next() else { return false };
            (done, result) = (index + 1, self.take(&turns[index]));
            *lock(&readings) = self.tally.alive();
            // The first call takes in the process's start, so it says little of the pace.
            match index {
                0 => start = Instant::now(),
                _ => pace.set(start.elapsed() / index as u32),
            }
            let goes_on = result.is_ok() && self.stands();
            is_over.fetch_or(!goes_on, Relaxed);
            goes_on
        });
        result.map(|()| (done, std::mem::take(&mut *lock(&helped))))
    }

    fn face_apart(&mut self, turns: &[Turn]) -> Result<()> {
        let Sitting { contestant, examiner, calling, .. } = *self;
        // For each reading, the first turn that it is known to fail.
        let ends = self
            .tally
            .alive()
            .into_iter()
            .map(|reading| (reading, AtomicUsize::new(usize::MAX)))
            .collect_vec();
        let step = |&(index, Turn { case, budget, afresh }): &(usize, &Turn)| -> Result<_> {
            let alive = ends.iter().filter(|(_, end)| end.load(Relaxed) > index);
            let readings = alive.map(|(reading, _)| *reading).collect_vec();
            if readings.is_empty() {
                return Ok(None);
            }
            let response = match afresh {
                true => contestant.call_afresh(calling, &case.input, *budget)?,
                false => contestant.runner(calling).call(&case.input, *budget)?,
            };
            let step = Examined::new(examiner, case, response, (calling, &readings));
            for (reading, end) in &ends {
                if step.misses.iter().any(|(missed, _)| missed == reading) {
                    end.fetch_min(index, Relaxed);
                }
            }
            Ok(Some(step))
        };
        let steps = examiner.cores.try_map(&turns.iter().enumerate().collect_vec(), step)?;
        for (turn, step) in turns.iter().zip(steps.into_iter().map_while(|step| step)) {
            (self.calls, self.cost) = (self.calls + 1, self.cost + step.cost);
            self.tally.count(self.examiner, turn.case, step, &[]);
        }
        Ok(())
    }
}
