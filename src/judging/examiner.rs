//! Reads one response as an answer, and has the checker decide on it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::Cores;
use super::attempt::Counterexample;
use crate::checker::{Broken, Checker};
use crate::language::Language;
use crate::pool::lock;
use crate::runner::{Ending, Fault, Response};
use crate::shape::{Calling, Reading, Shape};
use crate::value::{Dialect, Value, Verdict, fingerprint, read_printed};
use crate::workspace::Case;

const ROUNDED: &str =
    "a floating-point number this large is rounded; use exact integers, such as BigInt";

const TOO_LONG: &str = "this input is too long for the system to put on a command line";

/// How many decisions are remembered. Repeated calls, and shapes, give the same answers.
const REMEMBERED: usize = 4096;

/// How much a failure says about the entry, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The shape is probably not the one that the golfer meant.
    Unlikely,
    Failed,
    Readable,
}

/// How an entry failed one case.
#[derive(Clone, Debug)]
pub struct Miss {
    pub fault: Fault,
    pub rule: Option<String>,
    pub answer: Option<Value>,
    pub standing: Standing,
}

/// What the checker made of an answer.
type Decision = Result<Option<Broken>, String>;

pub struct Examiner<'a> {
    pub checker: &'a Checker,
    pub cores: &'a Cores,
    dialect: Dialect,
    pinned: Option<Reading>,
    decided: Mutex<HashMap<blake3::Hash, Decision>>,
    slow_failures: AtomicUsize,
}

impl Miss {
    pub fn new(fault: Fault, standing: Standing) -> Self {
        Miss { fault, rule: None, answer: None, standing }
    }

    /// The miss, if any, for the checker's decision on a readable answer.
    pub fn from_decision(decision: Decision, answer: Value, rounded: bool) -> Option<Self> {
        let (verdict, rule, mut message) = match decision {
            Ok(None) => return None,
            Ok(Some(broken)) => (Verdict::WrongAnswer, Some(broken.rule), broken.evidence),
            Err(error) => (Verdict::JudgeError, None, error),
        };
        if rounded {
            message = if message.is_empty() {
                ROUNDED.to_owned()
            } else {
                format!("{message}; {ROUNDED}")
            };
        }
        Some(Miss {
            fault: Fault::new(verdict, message),
            rule,
            answer: Some(answer),
            standing: Standing::Readable,
        })
    }

    pub fn unreadable(problem: String) -> Self {
        Miss::new(Fault::new(Verdict::WrongAnswer, problem), Standing::Failed)
    }
}

impl<'a> Examiner<'a> {
    pub fn new(
        checker: &'a Checker,
        cores: &'a Cores,
        language: &Language,
        pinned: Option<&Shape>,
    ) -> Self {
        let pinned = pinned.map(|shape| shape.reading);
        Examiner {
            checker,
            cores,
            dialect: language.dialect(),
            pinned,
            decided: Mutex::default(),
            slow_failures: AtomicUsize::new(0),
        }
    }

    /// The ways to collect an answer that go with `calling`.
    pub fn readings(&self, calling: &Calling) -> Vec<Reading> {
        self.pinned.map_or_else(
            || calling.readings(&self.checker.challenge.signature.answer),
            |pinned| vec![pinned],
        )
    }

    /// The answer that a response holds, and whether a number in it may have been rounded.
    pub fn read(&self, response: &Response, reading: Reading) -> Result<(Value, bool), String> {
        let ty = &self.checker.challenge.signature.answer;
        match &response.ending {
            Ending::Returned(loose) if !reading.printed => {
                Ok((loose.fit(ty, self.dialect)?, loose.is_rounded_for(ty)))
            }
            _ => read_printed(&response.stdout, ty, self.dialect, reading.form),
        }
    }

    /// How `response` fails `case`, if it does.
    pub fn examine(&self, case: &Case, response: &Response, reading: Reading) -> Option<Miss> {
        let challenge = &self.checker.challenge;
        let crash = match &response.ending {
            Ending::Failed(fault) | Ending::Starved(fault) => {
                return Some(Miss::new(fault.clone(), Standing::Failed));
            }
            // A function that prints its answer may end by throwing, as a program may.
            Ending::Threw(fault) => {
                let printed = reading.printed
                    && !response.stdout.trim_ascii().is_empty()
                    && !challenge.exit_zero;
                let answer = printed.then(|| self.read(response, reading).ok()).flatten();
                let is_right =
                    answer.is_some_and(|(answer, _)| self.decide(case, &answer) == Ok(None));
                return (!is_right).then(|| Miss::new(fault.clone(), Standing::Failed));
            }
            Ending::NoFunction(fault) => return Some(Miss::new(fault.clone(), Standing::Unlikely)),
            Ending::TooLong => {
                return Some(Miss::new(
                    Fault::new(Verdict::JudgeError, TOO_LONG),
                    Standing::Unlikely,
                ));
            }
            Ending::Misfit(reason) => {
                return Some(Miss::new(
                    Fault::new(Verdict::WrongAnswer, reason),
                    Standing::Unlikely,
                ));
            }
            Ending::Exited(Some(fault)) if challenge.exit_zero => {
                let message = format!("{}, and this challenge requires status 0", fault.message);
                return Some(Miss::new(Fault::new(fault.verdict, message), Standing::Failed));
            }
            Ending::Exited(crash) => crash.as_ref(),
            Ending::Returned(_) => None,
        };
        let miss = match self.read(response, reading) {
            Ok((answer, rounded)) => {
                Miss::from_decision(self.decide(case, &answer), answer, rounded)?
            }
            Err(problem) => Miss::unreadable(problem),
        };
        // Golfed programs often end in an error on purpose, or with whatever status was lying about.
        // So a crash is the verdict only when it seems to be why the answer is wrong.
        let blank = response.stdout.trim_ascii().is_empty();
        let cut_off = miss.standing != Standing::Readable || challenge.signature.is_text();
        Some(match crash {
            Some(fault) if blank => Miss::new(fault.clone(), Standing::Failed),
            Some(fault) if cut_off && (!response.stderr.is_empty() || response.signalled) => {
                Miss { fault: fault.clone(), rule: None, ..miss }
            }
            _ => miss,
        })
    }

    /// Like [`Self::examine`], but it keeps the evidence.
    pub fn counterexample(
        &self,
        case: &Arc<Case>,
        response: Response,
        reading: Reading,
    ) -> Option<Counterexample> {
        let miss = self.examine(case, &response, reading)?;
        Some(Counterexample::new(case, miss, Arc::new(response)))
    }

    /// How many times the checker has taken long, only to fail.
    pub fn slow_failures(&self) -> usize {
        self.slow_failures.load(Relaxed)
    }

    fn decide(&self, case: &Case, answer: &Value) -> Decision {
        let check = || self.checker.check(case, answer).map_err(|error| format!("{error:#}"));
        if self.checker.compares() {
            return check();
        }
        let key = fingerprint(&(&case.input, &case.answer, answer));
        if let Some(decision) = lock(&self.decided).get(&key) {
            return decision.clone();
        }
        let start = Instant::now();
        let decision = check();
        if decision.is_err() && start.elapsed() > self.checker.challenge.limits.rules_time / 2 {
            self.slow_failures.fetch_add(1, Relaxed);
        }
        let mut decided = lock(&self.decided);
        if decided.len() >= REMEMBERED {
            decided.clear();
        }
        decided.insert(key, decision.clone());
        decision
    }
}
