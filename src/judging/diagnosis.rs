//! Finds out what a failure hangs on: the input, the calls before it, chance, or a warm run.
//!
//! Only the last of these is forgiven, and then the whole proof is done again in fresh processes.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::attempt::{Attempt, Cause, Counterexample};
use super::examiner::Examiner;
use crate::runner::{Contestant, Fault};
use crate::sandbox::Budget;
use crate::shape::{Kind, Shape};
use crate::value::text::clip;
use crate::value::{Value, Verdict, fingerprint};
use crate::workspace::Case;

const RULE: &str = "the function is reusable";

/// How often a warm run must fail, where a fresh process passes, to be at fault itself.
const WARM_FAILURES: usize = 10;

/// How often a run of calls must fail, and another pass, for the difference to be no accident.
const REPLAYS: usize = 2;

/// How many of the calls before a failure are shown.
const SHOWN: usize = 4;

#[derive(PartialEq)]
pub enum Diagnosis {
    Stands,
    /// Warm runs do this entry wrong, and it will get no more of them.
    OnlyWarm,
}

/// Settles the cause of the failure that ended `attempt`, and rewrites it to say so.
pub fn diagnose(
    contestant: &Contestant,
    examiner: &Examiner,
    attempt: &mut Attempt,
) -> Result<Diagnosis> {
    let Attempt { shape, failed: Some(failure), calls, .. } = attempt else {
        return Ok(Diagnosis::Stands);
    };
    let doctor = Doctor {
        contestant,
        examiner,
        shape,
        case: Arc::clone(&failure.case),
        ran_long: failure.response.ran_long(),
    };
    if failure.cause == Cause::Overall {
        return doctor.overall(calls);
    }
    if failure.response.warm {
        return doctor.warm_run(failure);
    }
    if !failure.earlier.is_empty() && failure.miss.fault.verdict != Verdict::JudgeError {
        doctor.function(failure)?;
    }
    Ok(Diagnosis::Stands)
}

struct Doctor<'a> {
    contestant: &'a Contestant<'a>,
    examiner: &'a Examiner<'a>,
    shape: &'a Shape,
    case: Arc<Case>,
    ran_long: bool,
}

impl Doctor<'_> {
    fn warm_run(&self, failure: &mut Counterexample) -> Result<Diagnosis> {
        let (calling, budget) = (&self.shape.calling, self.contestant.setup.budget());
        let fresh = self.contestant.call_afresh(calling, &self.case.input, budget)?;
        if let Some(confirmed) = self.examiner.counterexample(&self.case, fresh, self.shape.way()) {
            *failure = confirmed;
            return Ok(Diagnosis::Stands);
        }
        for _ in 0..WARM_FAILURES {
            if self.after(&[])?.is_none() {
                blame_chance(failure);
                return Ok(Diagnosis::Stands);
            }
        }
        self.contestant.stop_running_warm();
        Ok(Diagnosis::OnlyWarm)
    }

    /// A program that draws on its addresses or its hash seed varies only from one warm parent to the
    /// next, and there is at most one of those for each core.
    fn overall(&self, calls: &[(Arc<Case>, Value)]) -> Result<Diagnosis> {
        let (calling, budget) = (&self.shape.calling, self.contestant.setup.budget());
        let by_case = calls[1..].iter().into_group_map_by(|(case, _)| Arc::as_ptr(case));
        let is_steady = by_case.values().all(|calls| {
            let answers = calls.iter().unique_by(|(_, answer)| fingerprint(answer));
            answers.count() <= self.examiner.cores.count
        });
        if calling.kind() == Kind::Program && self.contestant.runs_warm() && is_steady {
            for (case, warm) in calls.iter().rev().take(WARM_FAILURES * 2) {
                let fresh = self.contestant.call_afresh(calling, &case.input, budget)?;
                if self
                    .examiner
                    .read(case, &fresh, self.shape.way())
                    .is_ok_and(|(it, _)| it != *warm)
                {
                    self.contestant.stop_running_warm();
                    return Ok(Diagnosis::OnlyWarm);
                }
            }
        }
        Ok(Diagnosis::Stands)
    }

    fn function(&self, failure: &mut Counterexample) -> Result<()> {
        let earlier = failure.earlier.clone();
        let first_time = earlier.iter().position(|case| case.input == self.case.input);
        // The calls after which the case passes.
        let good = match (self.after(&[])?, first_time) {
            (None, _) => &[][..],
            (Some(_), Some(at)) if !self.ran_long => &earlier[..at],
            (Some(alone), _) => {
                if !self.ran_long {
                    *failure = alone;
                }
                return Ok(());
            }
        };
        for _ in 0..REPLAYS {
            if self.after(&earlier)?.is_none() || self.after(good)?.is_some() {
                blame_chance(failure);
                return Ok(());
            }
        }
        let (account, calls) = match good {
            [] => self.spoilers(&earlier)?,
            _ => (
                "it fails this case when freshly loaded, though it passes it after other calls"
                    .to_owned(),
                good,
            ),
        };
        let message = format!(
            "it is not reusable: {account}\n{}\n{}",
            self.listed(calls),
            failure.miss.fault.message
        );
        failure.miss.fault = Fault::new(Verdict::WrongAnswer, message.trim_end());
        (failure.miss.rule, failure.cause) = (Some(RULE.to_owned()), Cause::EarlierCalls);
        Ok(())
    }

    /// The fewest of the `earlier` calls that are found to spoil the case, and that in words.
    fn spoilers<'c>(&self, earlier: &'c [Arc<Case>]) -> Result<(String, &'c [Arc<Case>])> {
        // The shortest run of calls that spoils it ends with the call to blame. That is most often
        // one of the first.
        let (mut good, mut bad) = (0, earlier.len());
        while good + 1 < bad {
            let next = good.midpoint(bad).min(good * 2 + 1);
            *(if self.after(&earlier[..next])?.is_none() { &mut good } else { &mut bad }) = next;
        }
        let is_alone = good == 0 || self.after(&earlier[good..bad])?.is_some();
        let (which, calls) = match is_alone {
            true => ("the call for case", &earlier[good..bad]),
            false => ("the calls up to case", &earlier[..bad]),
        };
        let culprit = &earlier[good].name;
        Ok((
            format!("it passes this case when freshly loaded, but not after {which} `{culprit}`"),
            calls,
        ))
    }

    /// The last of `calls` and then that for the case, each on a line with its number.
    fn listed(&self, calls: &[Arc<Case>]) -> String {
        let (calling, name) = (&self.shape.calling, self.contestant.name());
        let line = |(case, number): (&Arc<Case>, usize)| {
            let input = self.examiner.leeway.input(calling, &case.input);
            let arguments = calling.order.iter().map(|&index| clip(&input[index].to_string(), 80));
            format!(
                "call {number}: {name}{}",
                calling.function().call.written(&arguments.collect_vec(), ", ", "nil")
            )
        };
        calls
            .iter()
            .chain([&self.case])
            .zip(1..)
            .skip(calls.len().saturating_sub(SHOWN))
            .map(line)
            .join("\n")
    }

    /// How the case fails in a new start of the entry that has served `earlier`, if it does.
    fn after(&self, earlier: &[Arc<Case>]) -> Result<Option<Counterexample>> {
        let budget = self.contestant.setup.budget();
        let mut runner = self.contestant.runner(&self.shape.calling);
        for case in earlier {
            runner.call(&case.input, budget)?;
        }
        // A function that is merely slow would take the full time again.
        let cpu = if self.ran_long { budget.cpu / 5 } else { budget.cpu };
        let response = runner.call(&self.case.input, Budget { cpu, ..budget })?;
        Ok(self.examiner.counterexample(&self.case, response, self.shape.way()))
    }
}

fn blame_chance(failure: &mut Counterexample) {
    let message = &mut failure.miss.fault.message;
    *message = format!("{message}\nit passes this case on other runs, so its answers vary")
        .trim_start()
        .to_owned();
    failure.cause = Cause::Chance;
}
