//! What the judge says of an entry. Its JSON form is the public one, and holds all that is shown.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::Suite;
use super::attempt::Attempt;
use super::examiner::Miss;
use crate::checker::Checker;
use crate::language::{Ending, Fault, Response};
use crate::value::text::{excerpt, from_bytes, lines};
use crate::value::{Value, Verdict};
use crate::workspace::Case;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub path: String,
    pub challenge: String,
    pub language: String,
    pub flags: Vec<String>,
    pub bytes: u64,
    pub chars: u64,
    pub verdict: Verdict,
    pub shape: Option<String>,
    /// The shape in plain words.
    pub called: Option<String>,
    pub passed: usize,
    pub total: usize,
    pub notes: Vec<String>,
    pub failure: Option<Box<Failure>>,
    /// The machine, not the entry, is why there is no verdict on it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unjudged: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    pub case: Option<String>,
    /// Whether the case came from the generator.
    pub generated: bool,
    pub input: Option<Map<String, Json>>,
    pub answer: Option<Json>,
    /// Where rules decide, this is just one right answer.
    pub expected: Option<Json>,
    pub rule: Option<String>,
    pub message: String,
    pub shown: Shown,
}

/// The parts of a failure as text, cut to a length that a person can take in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    /// Each argument's name and value.
    pub input: Vec<(String, String)>,
    pub answer: Option<String>,
    pub expected: Option<String>,
    /// Whether answers other than the expected one may be right too.
    pub others_possible: bool,
    pub picture: Option<String>,
    pub diff: Option<String>,
    /// What was printed, where that is not shown as the answer.
    pub stdout: Option<String>,
    pub stderr: Option<String>,
}

impl Report {
    pub(super) fn blank(path: &str, challenge: &str, total: usize) -> Self {
        Report {
            path: path.to_owned(),
            challenge: challenge.to_owned(),
            language: String::new(),
            flags: Vec::new(),
            bytes: 0,
            chars: 0,
            verdict: Verdict::JudgeError,
            shape: None,
            called: None,
            passed: 0,
            total,
            notes: Vec::new(),
            failure: None,
            unjudged: false,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Rejects the entry for a reason that no case is to blame for.
    pub(super) fn reject(&mut self, fault: Fault) {
        self.verdict = fault.verdict;
        self.failure = Some(Box::new(Failure { message: fault.message, ..Failure::default() }));
    }

    pub(super) fn record(&mut self, attempt: Attempt, suite: &Suite) {
        let signature = &suite.checker.challenge.signature;
        let Attempt { shape, passed, failed, .. } = attempt;
        match failed {
            Some((miss, _)) if miss.fault.verdict == Verdict::CompileError => {
                return self.reject(miss.fault);
            }
            Some((miss, response)) => {
                self.verdict = miss.fault.verdict;
                let mut failure = Failure::new(&suite.checker, &suite.cases[passed], miss);
                failure.shown.add_streams(&response);
                self.failure = Some(Box::new(failure));
            }
            None => self.verdict = Verdict::Accepted,
        }
        (self.shape, self.called) = (Some(shape.name(signature)), Some(shape.describe(signature)));
        self.passed = passed;
    }
}

impl Failure {
    pub(super) fn new(checker: &Checker, case: &Case, miss: Miss) -> Self {
        let Miss { fault, rule, answer, .. } = miss;
        // The verdict stands without these, so their failures are only mentioned.
        let expected = checker.right_answer(case).ok().flatten();
        let picture = checker
            .draw(&case.input, answer.as_ref())
            .unwrap_or_else(|e| Some(format!("no picture: {e:#}")));
        let message = match (&rule, fault.message.is_empty()) {
            (Some(rule), true) => format!("the answer breaks the rule \"{rule}\""),
            _ => fault.message,
        };
        let signature = &checker.challenge.signature;
        Failure {
            case: Some(case.name.clone()),
            generated: case.place.is_none(),
            input: Some(signature.to_json(&case.input)),
            answer: answer.as_ref().map(Value::to_json),
            expected: expected.as_ref().map(Value::to_json),
            shown: Shown {
                answer: answer.as_ref().map(Value::shown),
                expected: expected.as_ref().map(Value::shown),
                picture: picture.map(|picture| excerpt(&picture, 70, 160)),
                diff: answer.and_then(|answer| checker.diff(case, &answer)),
                ..Shown::of_input(checker, &case.input)
            },
            rule,
            message,
        }
    }
}

impl Shown {
    pub fn of_input(checker: &Checker, input: &[Value]) -> Self {
        let signature = &checker.challenge.signature;
        let given = |(name, value): &(&str, &Value)| {
            !(signature.is_text() && *name == "args" && value.items().is_empty())
        };
        let input = signature
            .names()
            .zip(input)
            .filter(given)
            .map(|(name, value)| (name.to_owned(), value.shown()));
        Shown { input: input.collect(), others_possible: !checker.compares(), ..Shown::default() }
    }

    fn add_streams(&mut self, response: &Response) {
        let text = |bytes: &[u8]| Some(from_bytes(bytes)).filter(|text| !text.trim().is_empty());
        let is_answer = self.answer.is_some() && !matches!(response.ending, Ending::Returned(_));
        self.stdout =
            text(&response.stdout).filter(|_| !is_answer).map(|text| excerpt(&text, 12, 160));
        // Some runtimes name the error first and some last.
        self.stderr = text(&response.stderr).map(|text| {
            let all: Vec<&str> = lines(text.trim_matches('\n')).collect();
            let kept = if all.len() > 12 {
                [&all[..7], &["…"], &all[all.len() - 4..]].concat()
            } else {
                all
            };
            excerpt(&kept.join("\n"), 12, 160)
        });
    }
}
