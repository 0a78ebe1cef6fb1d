//! How far one shape got, and the tally that keeps that for each reading of a calling at once.

use std::sync::Arc;
use std::time::Duration;

use super::examiner::{Examiner, Miss, Promise};
use crate::runner::{Ending, Response};
use crate::shape::{Calling, Mark, Reading, Shape};
use crate::value::{Value, Verdict};
use crate::workspace::Case;

/// A case, and how the entry failed it.
#[derive(Clone)]
pub struct Counterexample {
    pub case: Arc<Case>,
    pub miss: Miss,
    pub response: Arc<Response>,
    /// The calls that the same process had served before.
    pub earlier: Vec<Arc<Case>>,
    pub cause: Cause,
}

/// What a failure hangs on, as far as is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Input,
    EarlierCalls,
    Chance,
    /// No one answer is wrong, but together they break a rule. The case is only the first of them.
    Overall,
}

impl Counterexample {
    pub fn new(case: &Arc<Case>, miss: Miss, response: Arc<Response>) -> Self {
        Counterexample {
            case: Arc::clone(case),
            miss,
            response,
            earlier: Vec::new(),
            cause: Cause::Input,
        }
    }

    /// Whether this input alone makes the entry fail, so that it is worth shrinking and saving.
    pub fn blames_input(&self) -> bool {
        self.cause == Cause::Input
            && !matches!(self.miss.fault.verdict, Verdict::CompileError | Verdict::JudgeError)
    }

    /// Whether the call could not even be made, which is never a matter of luck.
    pub fn is_structural(&self) -> bool {
        matches!(self.response.ending, Ending::Misfit(_) | Ending::TooLong | Ending::NoFunction(_))
    }
}

#[derive(Clone)]
pub struct Attempt {
    pub shape: Shape,
    /// How many calls it passed.
    pub passed: usize,
    /// How it failed the next. Nothing if it passed them all.
    pub failed: Option<Counterexample>,
    /// The passed case that took the most CPU time.
    pub slowest: Option<(Arc<Case>, Duration)>,
    /// The most work that a passed case took.
    pub most_work: Duration,
    /// Each passed call with its answer, if there are overall rules to be given them.
    pub calls: Vec<(Arc<Case>, Value)>,
    /// Whether the answer is to be printed or left in an argument, and there has been no sign of that.
    silent: bool,
    /// While a mark is still to be learnt, the value that each passed call gave.
    given: Vec<(Mark, Arc<Case>)>,
}

impl Attempt {
    /// Orders attempts by how far they got. Printing nothing passes a case whose answer is an
    /// empty list, but shows nothing about the shape.
    pub fn progress(&self) -> (usize, Promise) {
        match &self.failed {
            None => (usize::MAX, Promise::Readable),
            // The first two cases of a decision problem are one of each class.
            Some(_) if self.shape.reading.truth.is_far_fetched() && self.passed < 2 => {
                (0, Promise::Unlikely)
            }
            Some(failure) if self.silent && failure.response.ending.fault().is_none() => {
                (0, Promise::Unlikely)
            }
            Some(failure) if self.silent => (0, failure.miss.standing),
            Some(failure) => (self.passed, failure.miss.standing),
        }
    }

    /// Takes up a mark that `response` has shown. It holds for the earlier calls too: a `false` that
    /// was read as 0 meant none all along.
    fn learn(&mut self, examiner: &Examiner, now: Reading, response: &Arc<Response>) {
        self.shape.reading = now;
        let mark = examiner.mark(response, now);
        let alike = self.given.iter().enumerate().filter(|(_, (given, _))| Some(*given) == mark);
        for (at, (_, case)) in alike {
            if let Some(miss) = examiner.examine(case, response, self.shape.way()) {
                self.failed = Some(Counterexample::new(case, miss, Arc::clone(response)));
                self.passed = at;
                return;
            }
        }
    }

    pub fn failed_overall(&self) -> bool {
        self.failed.as_ref().is_some_and(|failure| failure.cause == Cause::Overall)
    }

    pub fn ran_long(&self) -> bool {
        self.failed.as_ref().is_some_and(|failure| failure.response.ran_long())
    }
}

/// One call, examined under some readings. The response is kept only if one fails it or learns from it.
pub struct Examined {
    pub misses: Vec<(Reading, Miss)>,
    /// The readings that have learnt a mark, as they were and as they are.
    taught: Vec<(Reading, Reading)>,
    /// The value that it gave, for the readings that have a mark still to learn.
    given: Vec<(Reading, Mark)>,
    answers: Vec<(Reading, Value)>,
    response: Option<Arc<Response>>,
    pub cost: Duration,
    cpu: Duration,
    work: Duration,
    /// Whether it printed anything, or changed the argument that is to hold the answer.
    shows_sign: bool,
}

impl Examined {
    pub fn new(
        examiner: &Examiner,
        case: &Case,
        response: impl Into<Arc<Response>>,
        (calling, readings): (&Calling, &[Reading]),
    ) -> Self {
        let response: Arc<Response> = response.into();
        let (mut misses, mut taught) = (Vec::new(), Vec::new());
        for &reading in readings {
            let now = examiner.taught(case, &response, (calling, reading));
            taught.extend((now != reading).then_some((reading, now)));
            misses.extend(
                examiner.examine(case, &response, (calling, now)).map(|miss| (reading, miss)),
            );
        }
        let answer = |&reading: &Reading| {
            let (answer, _) = examiner.read(case, &response, (calling, reading)).ok()?;
            let last_term = examiner.leeway.terms(calling, &case.input).and(answer.items().last());
            Some((reading, last_term.cloned().unwrap_or(answer)))
        };
        let kept = readings.iter().filter(|_| examiner.checker.has_overall_rules());
        let answers = kept.filter_map(answer).collect();
        let learning = readings.iter().filter(|reading| reading.unmarked().next().is_some());
        let given = learning.filter_map(|&it| Some((it, examiner.mark(&response, it)?))).collect();
        let shows_sign = match calling.function().mutated {
            Some(index) => (examiner.read(case, &response, (calling, Reading::default())))
                .is_ok_and(|(answer, _)| answer != case.input[index]),
            None => !response.stdout.trim_ascii().is_empty(),
        };
        Examined {
            cost: response.cost,
            cpu: response.cpu,
            work: response.work,
            shows_sign,
            response: (!misses.is_empty() || !taught.is_empty()).then_some(response),
            taught,
            given,
            answers,
            misses,
        }
    }
}

/// An attempt for each reading of one calling. A reading that has failed stays failed.
#[derive(Clone)]
pub struct Tally(Vec<Attempt>);

impl Tally {
    /// There must be a reading.
    pub fn new(examiner: &Examiner, calling: &Calling, readings: &[Reading]) -> Self {
        let attempt = |&reading: &Reading| Attempt {
            shape: Shape { calling: calling.clone(), reading },
            passed: 0,
            failed: None,
            slowest: None,
            most_work: Duration::ZERO,
            calls: Vec::new(),
            given: Vec::new(),
            silent: calling.function().mutated.is_some()
                || reading.is_printed()
                    && !reading.truth.is_by_ending()
                    && examiner.checker.challenge.leeway.takes_functions,
        };
        Tally(readings.iter().map(attempt).collect())
    }

    pub fn alive(&self) -> Vec<Reading> {
        let alive = self.0.iter().filter(|attempt| attempt.failed.is_none());
        alive.map(|attempt| attempt.shape.reading).collect()
    }

    pub fn count(
        &mut self,
        examiner: &Examiner,
        case: &Arc<Case>,
        step: Examined,
        earlier: &[Arc<Case>],
    ) {
        for attempt in self.0.iter_mut().filter(|attempt| attempt.failed.is_none()) {
            attempt.silent &= !step.shows_sign;
            let miss = step.misses.iter().find(|(reading, _)| *reading == attempt.shape.reading);
            if let (Some((_, miss)), Some(response)) = (miss, &step.response) {
                let failure = Counterexample::new(case, miss.clone(), Arc::clone(response));
                attempt.failed = Some(Counterexample { earlier: earlier.to_vec(), ..failure });
                continue;
            }
            let answer = step.answers.iter().find(|(reading, _)| *reading == attempt.shape.reading);
            attempt.calls.extend(answer.map(|(_, answer)| (Arc::clone(case), answer.clone())));
            let reading = attempt.shape.reading;
            let given = step.given.iter().find(|(it, _)| *it == reading);
            attempt.given.extend(given.map(|(_, mark)| (*mark, Arc::clone(case))));
            let taught = step.taught.iter().find(|(was, _)| *was == reading);
            if let Some(((_, now), response)) = taught.zip(step.response.as_ref()) {
                attempt.learn(examiner, *now, response);
                if attempt.failed.is_some() {
                    continue;
                }
            }
            attempt.passed += 1;
            attempt.most_work = attempt.most_work.max(step.work);
            if attempt.slowest.as_ref().is_none_or(|(_, cpu)| step.cpu > *cpu) {
                attempt.slowest = Some((Arc::clone(case), step.cpu));
            }
        }
    }

    /// Fails each reading whose answers so far break an overall rule.
    pub fn check_overall(&mut self, examiner: &Examiner) {
        for attempt in self.0.iter_mut().filter(|it| it.failed.is_none() && !it.calls.is_empty()) {
            let decision = examiner
                .checker
                .check_overall(&attempt.calls)
                .map_err(|error| format!("{error:#}"));
            let (case, answer) = attempt.calls[0].clone();
            attempt.failed =
                Miss::from_decision(decision, answer, false).map(|miss| Counterexample {
                    cause: Cause::Overall,
                    ..Counterexample::new(
                        &case,
                        miss,
                        Arc::new(Response::silent(Ending::Exited(None))),
                    )
                });
        }
    }

    /// The attempt that got furthest, or the first of those that did.
    pub fn best(mut self) -> Attempt {
        let best = (0..self.0.len()).rev().max_by_key(|&index| self.0[index].progress());
        self.0.swap_remove(best.unwrap_or_default())
    }
}
