//! Judges an answer that a person gives, with no code run.

use super::Failure;
use super::proof::Miss;
use crate::checker::Checker;
use crate::value::text::{excerpt, from_bytes};
use crate::value::{Dialect, Form, Verdict, read_printed};
use crate::workspace::Case;

/// The verdict on the text `answer` for a complete case, and the failure if there is one.
pub fn verify(checker: &Checker, case: &Case, answer: &[u8]) -> (Verdict, Option<Failure>) {
    let ty = &checker.challenge.signature.answer;
    let miss = match read_printed(answer, ty, Dialect::WRITTEN, Form::typed(ty)) {
        Ok((answer, rounded)) => Miss::from_decision(
            checker.check(case, &answer).map_err(|error| format!("{error:#}")),
            answer,
            rounded,
        ),
        Err(problem) => Some(Miss::unreadable(problem)),
    };
    let Some(miss) = miss else { return (Verdict::Accepted, None) };
    let verdict = miss.fault.verdict;
    let mut failure = Failure::new(checker, case, miss);
    failure.shown.answer.get_or_insert_with(|| excerpt(&from_bytes(answer), 12, 160));
    (verdict, Some(failure))
}
