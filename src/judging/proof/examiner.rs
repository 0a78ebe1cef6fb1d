//! Reads one response as an answer, and has the checker decide on it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use itertools::Itertools;

use super::attempt::Counterexample;
use crate::checker::{Broken, Checker, ENOUGH};
use crate::judging::{Cores, Suite};
use crate::language::Description;
use crate::pool::lock;
use crate::runner::{Ending, Fault, Response};
use crate::shape::{Calling, Feed, Leeway, Mark, Reading, Said, Shape, Way};
use crate::value::{Dialect, Value, Verdict, fingerprint};
use crate::workspace::Case;

const ROUNDED: &str =
    "a floating-point number this large is rounded; use exact integers, such as BigInt";

const TOO_LONG: &str = "this input is too long for the system to put on a command line";

/// How many decisions are remembered. Repeated calls, and shapes, give the same answers.
const REMEMBERED: usize = 4096;

/// How much a failure says about the entry, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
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
    pub promise: Promise,
}

/// What the checker made of an answer.
type Decision = Result<Option<Broken>, String>;

pub struct Examiner<'a> {
    pub checker: &'a Checker,
    pub cores: &'a Cores,
    /// The suite.
    pub cases: Cow<'a, [Arc<Case>]>,
    /// How many of its first cases are examples.
    pub examples: usize,
    pub leeway: &'a Leeway,
    dialect: Dialect,
    falsy: &'a [String],
    pinned: Option<Reading>,
    /// The values that the entry has given a meaning, in words.
    marks: Mutex<HashMap<Mark, String>>,
    decided: Mutex<HashMap<blake3::Hash, Decision>>,
    slow_failures: AtomicUsize,
}

impl Miss {
    pub fn new(fault: Fault, promise: Promise) -> Self {
        Miss { fault, rule: None, answer: None, promise }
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
            promise: Promise::Readable,
        })
    }

    pub fn unreadable(problem: String) -> Self {
        Miss::new(Fault::new(Verdict::WrongAnswer, problem), Promise::Failed)
    }
}

impl<'a> Examiner<'a> {
    pub fn new(
        suite: &'a Suite,
        cores: &'a Cores,
        (code, language): (&[u8], &'a Description),
        (leeway, pinned): (&'a Leeway, Option<&Shape>),
    ) -> Self {
        Examiner {
            checker: &suite.checker,
            cores,
            cases: suite.cases_for(code),
            examples: suite.examples,
            leeway,
            dialect: language.dialect(),
            falsy: &language.falsy,
            pinned: pinned.map(|shape| shape.reading),
            marks: Mutex::default(),
            decided: Mutex::default(),
            slow_failures: AtomicUsize::new(0),
        }
    }

    /// The ways to collect an answer that go with `calling`, and that the challenge takes.
    pub fn readings(&self, calling: &Calling) -> Vec<Reading> {
        let mut all = self.leeway.readings(calling, &self.checker.challenge.signature.answer);
        all.retain(|&reading| self.leeway.permits(calling, reading));
        self.pinned.map_or(all, |pinned| vec![pinned])
    }

    fn said<'r>(&'r self, response: &'r Response) -> Said<'r> {
        let threw = matches!(&response.ending, Ending::Threw(fault) | Ending::Exited(Some(fault))
            if fault.verdict == Verdict::RuntimeError);
        let returned =
            if let Ending::Returned(loose) = &response.ending { Some(loose) } else { None };
        let (stdout, truthy) = (&response.stdout[..], response.truthy);
        Said { returned, truthy, falsy: self.falsy, stdout, threw, dialect: self.dialect }
    }

    /// The answer that a response holds, and whether a number in it may have been rounded.
    pub fn read(
        &self,
        case: &Case,
        response: &Response,
        (calling, reading): Way,
    ) -> Result<(Value, bool), String> {
        let way = (calling, self.taught(case, response, (calling, reading)));
        self.leeway.read(&self.said(response), way, &self.checker.challenge.signature, &case.input)
    }

    /// What `response` answers to `case`, whether that is right or not. `may_crash` is for a program
    /// that ends in an error on purpose.
    pub fn answer(
        &self,
        case: &Case,
        response: &Response,
        way: Way,
        may_crash: bool,
    ) -> Result<Value, String> {
        let is_meant = may_crash && self.said(response).threw
            || way.1.takes_throw(&self.said(response))
            || way.0.is_endless();
        match (&response.ending, response.ending.fault()) {
            (Ending::Misfit(reason), _) => return Err(reason.clone()),
            (Ending::TooLong, _) => return Err(TOO_LONG.to_owned()),
            (_, Some(fault)) if !is_meant || response.ran_long() && !way.0.is_endless() => {
                return Err(fault.message.clone());
            }
            _ => {}
        }
        match (self.read(case, response, way)?, self.leeway.terms(way.0, &case.input)) {
            ((_, true), _) => Err(ROUNDED.to_owned()),
            ((terms, _), Some(count)) => terms
                .items()
                .get(count.wrapping_sub(1))
                .cloned()
                .ok_or("it gave too few terms".to_owned()),
            ((answer, _), None) => Ok(answer),
        }
    }

    /// What stands for the value in `response` that `reading` looks at.
    pub fn mark(&self, response: &Response, reading: Reading) -> Option<Mark> {
        self.said(response).mark(reading).map(|(mark, _)| mark)
    }

    /// Whether `response` holds some answer, or may turn out to since a mark has yet to be seen.
    pub fn may_be_answer(&self, case: &Case, response: &Response, way: Way) -> bool {
        let signature = &self.checker.challenge.signature;
        way.1.unmarked(self.leeway).next().is_some()
            || self.leeway.read(&self.said(response), way, signature, &case.input).is_ok()
    }

    /// Which mark of `reading` an answer to `case` would show, if one is still wanting.
    fn teaches(&self, case: &Case, reading: Reading) -> Option<usize> {
        reading
            .unmarked(self.leeway)
            .find(|(_, meaning)| self.decide(case, meaning) == Ok(None))
            .map(|(at, _)| at)
    }

    /// `reading` with the value that `response` gives as a mark, if it may be one. It must not mean
    /// anything else, as another mark or as some case's answer.
    pub fn taught(&self, case: &Case, response: &Response, (calling, mut reading): Way) -> Reading {
        let Some(at) = self.teaches(case, reading) else { return reading };
        let Some((mark, words)) = self.said(response).mark(reading) else { return reading };
        // `false` may stand for 0, but it is not that value.
        let said = Said {
            dialect: Dialect { bool_as_number: false, ..self.dialect },
            ..self.said(response)
        };
        let signature = &self.checker.challenge.signature;
        let is_taken = self
            .leeway
            .read(&said, (calling, reading), signature, &case.input)
            .is_ok_and(|(answer, _)| {
                self.cases.iter().any(|other| self.decide(other, &answer) == Ok(None))
            });
        if !is_taken && !reading.marks.contains(&Some(mark)) {
            reading.marks[at] = Some(mark);
            lock(&self.marks).insert(mark, words);
        }
        reading
    }

    /// The marks of a reading, each like "`-1` for none".
    pub fn marks_in_words(&self, reading: Reading) -> Vec<String> {
        let marks = lock(&self.marks);
        let words = |(_, mark, meaning)| Some(format!("{} for {meaning}", marks.get(&mark)?));
        reading.marked(self.leeway).filter_map(words).collect()
    }

    /// Whether the value that `way` looks at in `response` is an argument, or all that it was given.
    pub fn gives_input_back(
        &self,
        case: &Case,
        response: &Response,
        (calling, reading): Way,
    ) -> bool {
        let given = match &response.ending {
            Ending::Returned(value) if !reading.is_printed() => {
                words(value.unabridged().as_bytes())
            }
            _ => words(&response.stdout),
        };
        let input = self.leeway.input(calling, &case.input);
        let arguments = calling.arguments(&self.checker.challenge.signature, &input);
        let Feed { stdin, args } = Feed::new(calling, &arguments);
        let spread = calling.function().spread.map_or(&[][..], |index| input[index].items());
        let each = arguments.iter().map(|it| &**it).chain(spread.first());
        let each = each.flat_map(|it| [it.to_string(), it.plain()]).map(String::into_bytes);
        !given.is_empty()
            && each.chain([stdin, args.join(" ").into_bytes()]).any(|it| words(&it) == given)
    }

    /// Whether `code` holds the value that `mark` stands for.
    pub fn spells_out(&self, code: &[u8], mark: Mark) -> bool {
        let code = words(code);
        let spelled = |it: &String| words(it.trim_start_matches("the string ").as_bytes());
        lock(&self.marks)
            .get(&mark)
            .is_some_and(|it| spelled(it).split(' ').all(|it| code.contains(it)))
    }

    /// Whether it printed anything, or changed the argument that is to hold the answer.
    pub fn shows_sign(&self, case: &Case, response: &Response, calling: &Calling) -> bool {
        let is_changed = |index: usize| {
            self.read(case, response, (calling, Reading::default()))
                .is_ok_and(|(it, _)| it != case.input[index])
        };
        let has_printed = !response.stdout.trim_ascii().is_empty();
        calling.function().extras.answer
            || calling.function().mutated.map_or(has_printed, is_changed)
    }

    /// How `response` fails `case`, if it does.
    pub fn examine(&self, case: &Case, response: &Response, way: Way) -> Option<Miss> {
        let has_terms = way.0.is_endless() && way.1.is_printed() && !response.stdout.is_empty();
        if !has_terms {
            return self.examine_whole(case, response, way);
        }
        // How endless output ends matters only if it ends too soon.
        let miss = self.examine_answer(case, response, way)?;
        let is_cut_short = miss.rule.as_deref() == Some(ENOUGH);
        Some(match response.ending.fault().filter(|_| is_cut_short) {
            Some(fault) => {
                let message = format!("{}; {}", fault.message, miss.fault.message);
                Miss { fault: Fault { message, ..fault.clone() }, rule: None, ..miss }
            }
            None => miss,
        })
    }

    /// How the answer in `response` fails `case`, however the call ended.
    fn examine_answer(&self, case: &Case, response: &Response, way: Way) -> Option<Miss> {
        let (answer, rounded) = match self.read(case, response, way) {
            Ok(read) => read,
            Err(problem) => return Some(Miss::unreadable(problem)),
        };
        let terms = |wanted| self.checker.check_terms(answer.items(), wanted);
        let decision = match self.leeway.terms(way.0, &case.input).map(terms) {
            Some(checked) => checked.map_err(|error| format!("{error:#}")),
            None => self.decide(case, &answer),
        };
        let mut miss = Miss::from_decision(decision, answer, rounded)?;
        if self.leeway.indices.moves_answer(way.0.index) {
            miss.fault.message += "; its answer is shown as the cases count";
        }
        Some(miss)
    }

    fn examine_whole(&self, case: &Case, response: &Response, way: Way) -> Option<Miss> {
        let (said, reading) = (self.said(response), way.1);
        let challenge = &self.checker.challenge;
        let crash = match &response.ending {
            Ending::Failed(fault) | Ending::Starved(fault) => {
                return Some(Miss::new(fault.clone(), Promise::Failed));
            }
            Ending::Threw(fault) if reading.takes_throw(&said) => Some(fault),
            // A function that prints its answer may end by throwing, as a program may.
            Ending::Threw(fault) => {
                let printed = reading.is_printed() && !said.is_blank() && !challenge.exit_zero;
                let is_right = printed && self.examine_answer(case, response, way).is_none();
                return (!is_right).then(|| Miss::new(fault.clone(), Promise::Failed));
            }
            Ending::NoFunction(fault) => return Some(Miss::new(fault.clone(), Promise::Unlikely)),
            Ending::TooLong => {
                return Some(Miss::new(
                    Fault::new(Verdict::JudgeError, TOO_LONG),
                    Promise::Unlikely,
                ));
            }
            Ending::Misfit(reason) => {
                return Some(Miss::new(
                    Fault::new(Verdict::WrongAnswer, reason),
                    Promise::Unlikely,
                ));
            }
            Ending::Exited(Some(fault)) if challenge.exit_zero => {
                let message = format!("{}, and this challenge requires status 0", fault.message);
                return Some(Miss::new(Fault::new(fault.verdict, message), Promise::Failed));
            }
            // To print nothing, or to end in some way, may be an answer, but not for want of memory.
            Ending::Exited(Some(fault))
                if !said.threw && (said.is_blank() || reading.truth.is_by_ending()) =>
            {
                return Some(Miss::new(fault.clone(), Promise::Failed));
            }
            Ending::Exited(crash) => crash.as_ref(),
            Ending::Returned(_) => None,
        };
        let miss = self.examine_answer(case, response, way)?;
        // Golfed programs often end in an error on purpose, or with whatever status was lying about.
        // So a crash is the verdict only when it seems to be why the answer is wrong.
        let blank = said.is_blank() || reading.takes_throw(&said);
        let cut_off = miss.promise != Promise::Readable || !challenge.leeway.takes_functions;
        Some(match crash {
            Some(fault) if blank => Miss::new(fault.clone(), Promise::Failed),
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
        way: Way,
    ) -> Option<Counterexample> {
        let miss = self.examine(case, &response, way)?;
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

/// A text less the brackets, quotes and commas that differ from one way of writing a value to another.
fn words(text: &[u8]) -> String {
    let is_gap = |c: char| c.is_whitespace() || "[](){}<>,\"'`".contains(c);
    String::from_utf8_lossy(text).split(is_gap).filter(|it| !it.is_empty()).join(" ")
}
