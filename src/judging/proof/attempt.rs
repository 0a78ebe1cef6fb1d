//! How far one shape got, and the tally that keeps that for each reading of a calling at once.

use std::sync::Arc;
use std::time::Duration;

use super::examiner::{Examiner, Miss, Promise};
use super::plan::FEW;
use crate::runner::{Ending, Fault, Response};
use crate::shape::{Calling, MOST_CLASSES, Mark, Reading, Shape};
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
    /// The case passes after the first `good` of the earlier calls, and fails after them all.
    EarlierCalls {
        good: usize,
    },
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
    /// For each mark, whether some call gave it for an input that is another value.
    is_own_value: [bool; MOST_CLASSES],
    had_shortcut: bool,
}

impl Attempt {
    /// Orders attempts by how far they got. Printing nothing passes a case whose answer is an
    /// empty list, but shows nothing about the shape.
    pub fn progress(&self) -> (usize, Promise) {
        match &self.failed {
            None => (usize::MAX, Promise::Readable),
            // The first two cases of a challenge with classes are of different ones.
            Some(_) if self.shape.reading.is_far_fetched() && self.passed < 2 => {
                (0, Promise::Unlikely)
            }
            Some(failure) if self.silent && failure.response.ending.fault().is_none() => {
                (0, Promise::Unlikely)
            }
            Some(failure) if self.silent => (0, failure.miss.promise),
            Some(failure) => (self.passed, failure.miss.promise),
        }
    }

    /// Whether it has passed so many of `cases`, with different answers, that it is the shape meant.
    pub fn is_working(&self, cases: &[Arc<Case>]) -> bool {
        let passed = &cases[..self.progress().0.min(cases.len())];
        passed.len() > FEW
            && passed.iter().any(|it| it.answer.is_none() || it.answer != passed[0].answer)
    }

    pub fn is_silent(&self) -> bool {
        self.silent
    }

    pub fn cause(&self) -> Option<Cause> {
        self.failed.as_ref().map(|failure| failure.cause)
    }

    pub fn ran_long(&self) -> bool {
        self.failed.as_ref().is_some_and(|failure| failure.response.ran_long())
    }

    fn count(&mut self, examiner: &Examiner, examined: &Examined, earlier: &[Arc<Case>]) {
        let (Examined { case, response, .. }, calling) = (examined, &self.shape.calling);
        let was = self.shape.reading;
        let now = examiner.taught(case, response, (calling, was));
        self.silent = self.silent && !examiner.shows_sign(case, response, calling);
        let known = examined.misses.iter().find(|(reading, _)| *reading == now);
        if let Some(miss) = known
            .map_or_else(|| examiner.examine(case, response, (calling, now)), |(_, it)| it.clone())
        {
            let failure = Counterexample::new(case, miss, Arc::clone(response));
            self.failed = Some(Counterexample { earlier: earlier.to_vec(), ..failure });
            return;
        }
        if examiner.checker.has_overall_rules()
            && let Ok((answer, _)) = examiner.read(case, response, (calling, now))
        {
            let last_term = examiner.leeway.terms(calling, &case.input).and(answer.items().last());
            self.calls.push((Arc::clone(case), last_term.cloned().unwrap_or(answer)));
        }
        if now.has_marks()
            && let Some(mark) = examiner.mark(response, now)
        {
            if let Some(at) = now.marks.iter().position(|&it| it == Some(mark)) {
                self.is_own_value[at] = self.is_own_value[at]
                    || !examiner.gives_input_back(case, response, (calling, now));
            }
            self.given
                .extend(was.unmarked(examiner.leeway).next().map(|_| (mark, Arc::clone(case))));
            if now != was && !self.learn(examiner, (mark, now), response) {
                return;
            }
        }
        self.passed += 1;
        self.had_shortcut |= response.is_shortcut;
        self.most_work = self.most_work.max(response.work);
        if self.slowest.as_ref().is_none_or(|(_, cpu)| response.cpu > *cpu) {
            self.slowest = Some((Arc::clone(case), response.cpu));
        }
    }

    /// Takes up a `mark` that `response` has shown. It holds for the earlier calls too: a `false`
    /// that was read as 0 meant none all along. Tells whether those still pass.
    fn learn(
        &mut self,
        examiner: &Examiner,
        (mark, now): (Mark, Reading),
        response: &Arc<Response>,
    ) -> bool {
        self.shape.reading = now;
        for (at, (_, case)) in
            self.given.iter().enumerate().filter(|(_, (given, _))| *given == mark)
        {
            if let Some(miss) = examiner.examine(case, response, self.shape.way()) {
                (self.failed, self.passed) =
                    (Some(Counterexample::new(case, miss, Arc::clone(response))), at);
                break;
            }
        }
        self.failed.is_none()
    }

    fn fail_overall(&mut self, miss: Option<Miss>, case: &Arc<Case>) {
        let response =
            Response { is_shortcut: self.had_shortcut, ..Response::silent(Ending::Exited(None)) };
        let failure = miss.map(|miss| Counterexample::new(case, miss, Arc::new(response)));
        self.failed = failure.map(|it| Counterexample { cause: Cause::Overall, ..it });
    }
}

/// A response to a case, with what is known by now of how each reading fails it.
pub struct Examined {
    case: Arc<Case>,
    response: Arc<Response>,
    misses: Vec<(Reading, Option<Miss>)>,
}

impl Examined {
    /// Does the work of examining now, on this core, so that counting is quick.
    pub fn new(
        examiner: &Examiner,
        case: &Arc<Case>,
        response: &Arc<Response>,
        (calling, readings): (&Calling, &[Reading]),
    ) -> Self {
        let misses =
            readings.iter().map(|&it| (it, examiner.examine(case, response, (calling, it))));
        Examined {
            case: Arc::clone(case),
            response: Arc::clone(response),
            misses: misses.collect(),
        }
    }

    /// Leaves the examining to the tally that counts it.
    pub fn later(case: &Arc<Case>, response: Response) -> Self {
        Examined { case: Arc::clone(case), response: Arc::new(response), misses: Vec::new() }
    }

    pub fn passes(&self, reading: Reading) -> bool {
        self.misses.iter().any(|(it, miss)| *it == reading && miss.is_none())
    }
}

/// An attempt for each reading of one calling. A reading that has failed stays failed.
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
            is_own_value: [false; MOST_CLASSES],
            had_shortcut: false,
            silent: calling.function().leaves_answer()
                || reading.is_printed()
                    && !reading.truth.is_by_ending()
                    && examiner.leeway.takes_functions,
        };
        Tally(readings.iter().map(attempt).collect())
    }

    pub fn alive(&self) -> Vec<Reading> {
        let alive = self.0.iter().filter(|attempt| attempt.failed.is_none());
        alive.map(|attempt| attempt.shape.reading).collect()
    }

    fn standing(&mut self) -> impl Iterator<Item = &mut Attempt> {
        self.0.iter_mut().filter(|attempt| attempt.failed.is_none())
    }

    /// Counts a call whose process had served the `earlier` ones.
    pub fn count(&mut self, examiner: &Examiner, examined: &Examined, earlier: &[Arc<Case>]) {
        self.standing().for_each(|attempt| attempt.count(examiner, examined, earlier));
    }

    /// Drops each reading that `is_ruled_out`.
    pub fn rule_out(&mut self, is_ruled_out: impl Fn(Reading) -> bool) {
        self.0.retain(|attempt| !is_ruled_out(attempt.shape.reading));
    }

    /// Fails each reading whose answers so far break an overall rule.
    pub fn check_overall(&mut self, examiner: &Examiner) {
        for attempt in self.standing().filter(|it| !it.calls.is_empty()) {
            let decision = examiner
                .checker
                .check_overall(&attempt.calls)
                .map_err(|error| format!("{error:#}"));
            let (case, answer) = attempt.calls[0].clone();
            attempt.fail_overall(Miss::from_decision(decision, answer, false), &case);
        }
    }

    /// Fails each reading in which a fixed value is only ever the input given back. One such value
    /// is let be if the `code` spells it out, as `n==1?1:2` does.
    pub fn check_marks(&mut self, examiner: &Examiner, code: &[u8]) {
        for attempt in self.standing() {
            let is_any_own = attempt.is_own_value.contains(&true);
            let is_echo = |&(at, mark, _): &(usize, Mark, String)| {
                !(attempt.is_own_value[at]
                    || examiner.spells_out(code, mark)
                        && (is_any_own
                            || attempt.shape.reading.marked(examiner.leeway).count() == 1))
            };
            let miss = attempt.shape.reading.marked(examiner.leeway).find(is_echo).map(|(_, _, meaning)| {
                let message = format!("its value for {meaning} is only its input given back, and no fixed value of its own");
                Miss::new(Fault::new(Verdict::WrongAnswer, message), Promise::Readable)
            });
            attempt.fail_overall(miss, &examiner.cases[0]);
        }
    }

    /// The attempt that got furthest, or the first of those that did.
    pub fn best(&self) -> Attempt {
        let best = (0..self.0.len()).rev().max_by_key(|&index| self.0[index].progress());
        self.0[best.unwrap_or_default()].clone()
    }
}
