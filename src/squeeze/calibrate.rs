//! Finds what the entry as it was given takes on a case, which is what candidates are held to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::test_order::TimedCase;
use super::tester::Tester;
use super::version::Version;
use crate::judging::fresh::LEFT_OUT;
use crate::runner::{Allowance, Contestant, Ending, Response, Start};
use crate::sandbox::Budget;
use crate::value::Loose;
use crate::workspace::Case;

/// How many times the entry's own output a candidate's may be, and the bytes more than that.
const LONGER: usize = 4;
const SPARE_ROOM: usize = 256;

/// Loading that takes less than this is within what any call has to spare.
const NOTICEABLE: Duration = Duration::from_micros(800);

/// Below this, a float holds each integer.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// How many cases go to the sifter at once.
const BATCH: usize = 32;

/// How many generated cases a core runs between two looks at the clock.
const SPARE_EACH: usize = 4;

impl Tester<'_> {
    /// The cases that the search has, or nothing if `given` fails one. Without a sifter, it takes
    /// generated cases only for so long, since each saving must run them all again.
    pub fn calibrate_suite(
        &self,
        given: (&Version, &Contestant),
        time: Duration,
    ) -> Result<Option<Vec<Arc<TimedCase>>>> {
        let (start, cases, limit) = (Instant::now(), &self.examiner.cases, self.setup.limits.time);
        let (needed, spare): (Vec<_>, Vec<_>) =
            cases.iter().cloned().partition(|it| self.sifts || it.place.is_some());
        let mut made = self.calibrate(given, &needed, limit)?;
        for cases in spare.chunks(self.examiner.cores.count * SPARE_EACH) {
            if made.len() >= SPARE_EACH && start.elapsed() > time {
                break;
            }
            made.extend(self.calibrate(given, cases, limit)?);
        }
        Ok(made.into_iter().collect())
    }

    /// The timed case for each case, or nothing for one that `given` fails within `time`.
    pub fn calibrate(
        &self,
        (given, contestant): (&Version, &Contestant),
        cases: &[Arc<Case>],
        time: Duration,
    ) -> Result<Vec<Option<Arc<TimedCase>>>> {
        let batches = cases
            .chunks(BATCH.min(cases.len().div_ceil(self.examiner.cores.count)).max(1))
            .collect_vec();
        let made = self.examiner.cores.try_map(&batches, |cases| match self.sifts {
            true if given.shape.calling.is_endless() => {
                cases.iter().map(|case| self.endless(given, case, time)).collect()
            }
            true => self.sifted(given, cases, time),
            false => {
                let mut runner = contestant.runner(&given.shape.calling, Start::Warm);
                let real = |case: &Arc<Case>| {
                    let response =
                        runner.call(&case.input, Budget { cpu: time, ..self.setup.budget() })?;
                    Ok(self.timed(given, case, &response, 0))
                };
                cases.iter().map(real).collect()
            }
        })?;
        Ok(made.concat())
    }

    /// Nothing unless `response` is right or, on an input that has no answer, some value.
    fn timed(
        &self,
        given: &Version,
        case: &Arc<Case>,
        response: &Response,
        room: usize,
    ) -> Option<Arc<TimedCase>> {
        let timed = |mark| TimedCase::new(case, response.work, room, mark);
        if case.name != LEFT_OUT {
            return self.is_right(given, case, response).then(|| timed(None));
        }
        // A number that has been rounded is nothing that the entry means.
        let is_meant = match &response.ending {
            Ending::Returned(Loose::Float(number)) => {
                !(EXACT..f64::INFINITY).contains(&number.abs())
            }
            ending => ending.fault().is_none(),
        };
        let is_held = is_meant && !self.examiner.may_be_answer(case, response, given.shape.way());
        self.examiner.mark(response, given.shape.reading).filter(|_| is_held).map(Some).map(timed)
    }

    fn sifted(
        &self,
        given: &Version,
        cases: &[Arc<Case>],
        time: Duration,
    ) -> Result<Vec<Option<Arc<TimedCase>>>> {
        let limits = self.setup.limits;
        let all = Allowance { time, room: limits.output as usize };
        let inputs = cases.iter().map(|case| (&**case, all)).collect_vec();
        let mut made = Vec::new();
        // A sifter gives up on a source at the first call that fails.
        while made.len() < cases.len() {
            let (start, calls) =
                (made.len(), self.sift(given, &inputs[made.len()..], &[given.sample()])?);
            for (call, case) in calls.into_iter().flatten().zip(&cases[start..]) {
                made.push(self.timed(given, case, &call.response, call.size * LONGER + SPARE_ROOM));
            }
            made.extend((made.len() == start).then_some(None));
        }
        Ok(made)
    }

    /// What the first call after loading takes beyond a later one. It pays for the loading, and
    /// finds no answer cached.
    pub fn measure_loading(&self, given: &Version, timed: &TimedCase) -> Result<Duration> {
        let inputs = [(&*timed.case, timed.allowance(self.setup.limits.time)); 2];
        let runs = self.sift(given, &inputs, &[given.sample(); 2])?;
        let extra = runs.iter().filter_map(|calls| {
            Some(calls.first()?.response.work.saturating_sub(calls.last()?.response.work))
        });
        Ok(extra.min().filter(|&time| time > NOTICEABLE).unwrap_or_default())
    }

    /// Endless output is cut off where its room ends, so the room must be little more than enough.
    fn endless(
        &self,
        given: &Version,
        case: &Arc<Case>,
        time: Duration,
    ) -> Result<Option<Arc<TimedCase>>> {
        let limits = self.setup.limits;
        let terms = self.setup.leeway.terms(&given.shape.calling, &case.input).unwrap_or(1);
        let rooms = std::iter::successors(Some(terms * 4 + 16), |room| Some(room * 2));
        for room in rooms.take_while(|&room| room <= limits.output as usize) {
            let inputs = [(&**case, Allowance { time, room })];
            let call = self.sift(given, &inputs, &[given.sample()])?.into_iter().flatten().next();
            match call {
                Some(call) if self.is_right(given, case, &call.response) => {
                    return Ok(Some(TimedCase::new(
                        case,
                        call.response.work,
                        room + room / 4,
                        None,
                    )));
                }
                Some(call) if !call.response.ran_long() => {}
                _ => break,
            }
        }
        Ok(None)
    }
}
