//! Chooses, among the shapes that have failed, the one that the golfer most likely meant.
//!
//! A wrong form may pass a case by luck, and the right one may fail them all by a little. So the
//! likely shapes meet the same few cases. What counts is how near their answers come, and what the
//! source says of its parameters.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::nearness::nearness;
use crate::judging::find::Search;
use crate::judging::proof::{Attempt, Cause, Examined, Examiner, Promise, Prover, Tally};
use crate::language::Usage;
use crate::runner::Contestant;
use crate::shape::{Call, Channel, Choice, Kind, Shape};
use crate::workspace::Case;

/// How many shapes are compared.
const COMPARED: usize = 5;

/// How many cases a function meets for that, and a program; and how large and slow one may be.
const CASES: [usize; 2] = [10, 4];
const LARGEST: usize = 2000;
const BRIEF: Duration = Duration::from_millis(60);

/// A passed case scores 1. A wrong answer scores this, and up to this more for coming near.
const READABLE: f64 = 0.2;
const NEAR: f64 = 0.6;

/// What a shape gains by agreeing with the source, or by having got furthest in a proof.
const AGREES: f64 = 0.3;
const FURTHEST: f64 = 0.05;

/// What it loses if nothing suggests it, for another order, and for each other choice.
const UNSUGGESTED: f64 = 0.45;
const REORDERED: f64 = 0.12;
const PER_CHOICE: f64 = 0.02;

/// Shapes whose scores are this close cannot be told apart.
const CLOSE: f64 = 0.1;

pub struct Meant {
    pub attempt: Attempt,
    /// The other shapes that the entry may equally be meant for.
    pub rivals: Vec<Shape>,
}

struct Evidence<'a> {
    contestant: &'a Contestant<'a>,
    examiner: &'a Examiner<'a>,
    /// What the source does with each of its parameters.
    usages: Vec<Option<Usage>>,
}

/// Nothing if no shape has had a proof.
pub fn choose(contestant: &Contestant, search: &Search) -> Result<Option<Meant>> {
    let Prover { examiner, cases, .. } = *search.prover;
    let mut evidence = Evidence { contestant, examiner, usages: Vec::new() };
    let Some(furthest) = search.failures().rev().max_by_key(|it| evidence.rank(it)) else {
        return Ok(None);
    };
    let is_working = furthest.is_working(cases);
    let proofs = search.failures().filter(|it| !is_working && it.shape != furthest.shape);
    let others =
        proofs.chain(search.failed_trials()).filter(|it| it.progress() > (0, Promise::Unlikely));
    let others = others.filter(|_| furthest.cause() == Some(Cause::Input)).collect_vec();
    if others.is_empty() {
        return Ok(Some(Meant { attempt: furthest.clone(), rivals: Vec::new() }));
    }
    if let Some(chosen) = contestant.choice() {
        evidence.usages =
            contestant.setup.language.usages(contestant.setup.code, chosen.name.as_deref());
    }
    let compared = evidence.likely(furthest, others);
    let score = |(at, attempt): (usize, &Attempt)| {
        let measured = if compared.len() > 1 { evidence.sample(attempt, cases)? } else { 0.0 };
        anyhow::Ok((measured + evidence.prior(attempt) + if at == 0 { FURTHEST } else { 0.0 }, at))
    };
    let mut scores: Vec<_> = compared.iter().copied().enumerate().map(score).try_collect()?;
    scores.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let (top, chosen) = (scores[0].0, compared[scores[0].1]);
    let attempt = match search.failures().any(|it| std::ptr::eq(it, chosen)) {
        true => chosen.clone(),
        false => in_earnest(search.prover, chosen)?.unwrap_or_else(|| furthest.clone()),
    };
    let close =
        scores.iter().filter(|(score, _)| top - score < CLOSE).map(|(_, at)| &compared[*at].shape);
    let rivals = close.filter(|it| it.calling != attempt.shape.calling).cloned().collect();
    Ok(Some(Meant { attempt, rivals }))
}

/// How a shape that has failed a trial fails the suite, up to the case of that trial.
fn in_earnest(prover: &Prover, trial: &Attempt) -> Result<Option<Attempt>> {
    let Some(failure) = &trial.failed else { return Ok(None) };
    let before = prover.cases.iter().take_while(|case| !Arc::ptr_eq(case, &failure.case));
    let cases = before.chain([&failure.case]).cloned().collect_vec();
    let (start, calling) =
        (Prover::on(prover.entry, prover.examiner, &cases), &trial.shape.calling);
    let attempt = start.prove(calling, &prover.examiner.readings(calling), true)?;
    Ok(Some(attempt).filter(|it| it.failed.is_some() && !start.was_hurried(it)))
}

impl Evidence<'_> {
    /// Orders proofs by how far they got.
    fn rank(&self, attempt: &Attempt) -> impl Ord + use<> {
        let (passed, promise) = attempt.progress();
        (passed, self.shows_a_sign(attempt), self.is_suggested(attempt), promise)
    }

    /// A program that has read its input is in its own shape, even if it prints nothing.
    fn shows_a_sign(&self, attempt: &Attempt) -> bool {
        let mut responses = attempt.failed.iter().map(|failure| &failure.response);
        attempt.progress().1 > Promise::Unlikely
            || attempt.shape.calling.is_fed_on(Channel::Stdin)
                && responses.any(|it| !it.is_shortcut && !it.stdin_unread)
    }

    fn is_suggested(&self, attempt: &Attempt) -> bool {
        let left_stdin = attempt.failed.as_ref().is_some_and(|it| it.response.stdin_unread);
        let looks_elsewhere = left_stdin && self.contestant.names_arguments() == Some(true);
        self.contestant.is_plausible(&attempt.shape.calling) && !looks_elsewhere
    }

    /// How many of the arguments are what the source takes them for, less how many are not.
    fn agreement(&self, Shape { calling, .. }: &Shape) -> i32 {
        let own = calling.function();
        if calling.kind() == Kind::Program || own.call == Call::List || own.spread.is_some() {
            return 0;
        }
        let types = calling.argument_types(self.contestant.setup.signature);
        let agrees =
            |(usage, ty): (&Option<Usage>, _)| Some(if (*usage)?.suits(ty) { 1 } else { -1 });
        self.usages.iter().zip(&types).filter_map(agrees).sum()
    }

    /// What speaks for a shape, whatever it answers.
    fn prior(&self, attempt: &Attempt) -> f64 {
        let Shape { calling, reading } = &attempt.shape;
        let doubts = [!self.shows_a_sign(attempt), !self.is_suggested(attempt)];
        AGREES * f64::from(self.agreement(&attempt.shape).signum())
            - UNSUGGESTED * doubts.into_iter().filter(|&it| it).count() as f64
            - if calling.order.is_sorted() { 0.0 } else { REORDERED }
            - PER_CHOICE * Choice::made(calling, *reading).count() as f64
    }

    /// The score of the last call of `attempt`.
    fn score(&self, attempt: &Attempt) -> f64 {
        let Some(failure) = &attempt.failed else {
            return if attempt.is_silent() { READABLE } else { 1.0 };
        };
        let Some(answer) = &failure.miss.answer else { return 0.0 };
        let right = self.examiner.checker.right_answer(&failure.case).ok().flatten();
        READABLE + NEAR * right.map_or(0.0, |right| nearness(answer, &right))
    }

    /// `furthest`, and those of the `others` that could beat it and are not just like a likelier one.
    fn likely<'t>(&self, furthest: &'t Attempt, others: Vec<&'t Attempt>) -> Vec<&'t Attempt> {
        let has_a_chance = |it: &&Attempt| {
            it.progress() > (0, Promise::Failed) || self.prior(it) > self.prior(furthest) + FURTHEST
        };
        let hope = |it: &&Attempt| {
            let passed = if it.progress().0 > 0 { 0.5 } else { 0.0 };
            Reverse(((self.prior(it) + self.score(it) + passed) * 1e3) as i64)
        };
        let mut chosen = vec![furthest];
        for other in others.into_iter().filter(has_a_chance).sorted_by_cached_key(hope) {
            let is_like = |known: &&Attempt| {
                let both = known.failed.as_ref().zip(other.failed.as_ref());
                both.is_some_and(|(a, b)| {
                    Arc::ptr_eq(&a.case, &b.case) && a.miss.answer == b.miss.answer
                }) && self.prior(known) + FURTHEST >= self.prior(other)
            };
            if chosen.len() < COMPARED && !chosen.iter().any(is_like) {
                chosen.push(other);
            }
        }
        chosen
    }

    /// The mean score of the shape of `attempt`, on a few of the `cases` that anybody may see.
    fn sample(&self, attempt: &Attempt, cases: &[Arc<Case>]) -> Result<f64> {
        let Shape { calling, reading } = &attempt.shape;
        let fit = cases.iter().filter(|case| !case.secret && case.size() <= LARGEST);
        let sample = fit.take(CASES[usize::from(self.contestant.choice().is_none())]).collect_vec();
        let answered = attempt.failed.iter().map(|it| &it.response).filter(|it| !it.ran_long());
        let work = answered.map(|it| it.work).fold(attempt.most_work, Duration::max);
        let time = (BRIEF + work * 3).min(self.contestant.setup.limits.time);
        let (mut total, mut spent) = (0.0, Duration::ZERO);
        for (met, case) in sample.iter().enumerate() {
            // A slow entry is judged by its first cases.
            if spent > BRIEF * CASES[0] as u32 {
                return Ok(total / met as f64);
            }
            let response = self.contestant.trial(calling, &case.input, time)?;
            spent += response.cost * if response.ran_long() { 4 } else { 1 };
            let mut tally = Tally::new(self.examiner, calling, &[*reading]);
            tally.count(self.examiner, &Examined::later(case, response), &[]);
            total += self.score(&tally.best());
        }
        let unmeasured = || if attempt.progress().1 == Promise::Readable { READABLE } else { 0.0 };
        Ok(if sample.is_empty() { unmeasured() } else { total / sample.len() as f64 })
    }
}
