//! The cases that every entry to a challenge faces: the fixed ones, then the generated ones.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::{Either, Itertools};

use super::Cores;
use super::fresh::{FreshCases, Reach};
use crate::cache::{Cache, Key};
use crate::checker::{Checker, Unanswered};
use crate::inputs::Random;
use crate::shape::Kind;
use crate::shape::convention::decision;
use crate::value::{Value, Weight, fingerprint};
use crate::workspace::Case;

/// The most calls that `repeat` may come to. `overallRules` are given them all at once.
const MAX_REPEATED: usize = 200_000;

/// How many fresh cases a proof has, and how many batches may go to finding inputs that are new.
const FRESH: usize = 24;
const BATCHES: usize = 5;

/// Of a list of all inputs, the suite has at least so many for each answer.
const PER_ANSWER: usize = 3;

/// The cases that one entry faces besides the suite.
pub struct Fresh {
    pub cases: Vec<Arc<Case>>,
    /// Why there are fewer than there should be.
    pub problem: Option<&'static str>,
}

/// Never empty, and every case in it is complete.
pub struct Suite {
    pub checker: Checker,
    pub cases: Vec<Arc<Case>>,
    /// How many of its first cases are examples.
    pub examples: usize,
    /// If few inputs are allowed, the cases for all that it lacks, the smallest first.
    pub rest: Option<Vec<Arc<Case>>>,
    /// Says so if the reference has left made-up inputs unanswered.
    pub gap: Option<String>,
    seed: String,
}

/// What [`Suite`] has as `rest` and `gap`.
type Remainder = (Option<Vec<Arc<Case>>>, Option<String>);
type SuiteCases = (Vec<Arc<Case>>, Remainder);

impl Suite {
    /// `stored` is where cases that take code to make are kept.
    pub fn new(
        checker: Checker,
        seed: &str,
        cores: &Cores,
        stored: Option<(&Cache, Key)>,
    ) -> Result<Self> {
        let mut suite = Suite { seed: seed.to_owned(), ..Self::of_fixed_cases(checker) };
        (suite.cases, (suite.rest, suite.gap)) = match stored.filter(|_| suite.checker.runs_code())
        {
            Some((cache, key)) => cache.get_or(&key, || suite.make_cases(cores))?,
            None => suite.make_cases(cores)?,
        };
        Ok(suite)
    }

    /// Its cases are as they are written, and there may be none.
    pub(super) fn of_fixed_cases(checker: Checker) -> Self {
        let (cases, examples) =
            (checker.challenge.cases.clone(), checker.challenge.examples().count());
        Suite { checker, cases, examples, rest: None, gap: None, seed: String::new() }
    }

    /// The same cases, with another checker of the same challenge.
    pub fn under(&self, checker: Checker) -> Self {
        Suite {
            checker,
            cases: self.cases.clone(),
            rest: self.rest.clone(),
            gap: self.gap.clone(),
            seed: self.seed.clone(),
            ..*self
        }
    }

    /// The cases for the entry with this `code`.
    pub fn cases_for(&self, code: &[u8]) -> Cow<'_, [Arc<Case>]> {
        match self.checker.challenge.leeway.convention.wants_source {
            true => vec![quine_case(code)].into(),
            false => self.cases.as_slice().into(),
        }
    }

    /// How many fresh cases a proof has. An entry cannot be made to fit inputs that are only inferred.
    pub fn fresh_count(&self, kind: Kind) -> usize {
        match (&self.rest, kind) {
            (Some(rest), Kind::Function) => rest.len(),
            (Some(rest), Kind::Program) => rest.len().min(FRESH),
            _ if self.checker.generated_count() > 0 && self.checker.helpers.guessed.is_none() => {
                FRESH
            }
            _ => 0,
        }
    }

    /// Numbers that come from the seed and the hash of an entry's `code`.
    pub fn random_for(&self, code: &[u8], purpose: &str, index: usize) -> Random {
        let (id, entry) = (&self.checker.challenge.id, blake3::hash(code));
        Random::new(&self.seed, &format!("{purpose} {entry} {id}"), index as u64)
    }

    /// Cases with inputs that the suite lacks, as far as they can be had.
    pub fn fresh_for(&self, code: &[u8], cores: &Cores) -> Result<Fresh> {
        let mut random = self.random_for(code, "fresh", 0);
        if let Some(mut cases) = self.rest.clone() {
            for at in 0..FRESH.min(cases.len()) {
                let chosen = at + random.index(cases.len() - at);
                cases[at..=chosen].rotate_right(1);
            }
            return Ok(Fresh { cases, problem: None });
        }
        let mut fresh = FreshCases::new(&self.checker, cores, &self.cases, (Reach::Stated, random));
        let mut batches = 0..BATCHES;
        let mut cases = fresh.take(FRESH, |it| it.problem.is_none() && batches.next().is_some())?;
        cases.extend(fresh.repeated);
        cases.truncate(FRESH);
        // The error may quote an input, and the seed may be secret.
        Ok(Fresh {
            cases,
            problem: fresh.problem.map(|_| "`generate` failed; `judge fuzz` shows how"),
        })
    }

    /// The generated case with this index. Sizes run evenly from 0 to 1.
    pub fn generate(checker: &Checker, seed: &str, index: usize) -> Result<Case> {
        let challenge = &checker.challenge;
        let size = if challenge.generated > 1 {
            index as f64 / (challenge.generated - 1) as f64
        } else {
            1.0
        };
        checker.generate(
            format!("generated #{}", index + 1),
            Random::new(seed, &challenge.id, index as u64),
            size,
        )
    }

    /// The cases that the generator adds. The user's own reference may leave some unanswered.
    fn generated(&self, cores: &Cores) -> Result<Vec<Arc<Case>>> {
        let checker = &self.checker;
        let indices =
            (0..checker.generated_count()).filter(|_| checker.has_generator()).collect_vec();
        let make = |&index: &usize| match Self::generate(checker, &self.seed, index) {
            Err(error) if checker.helpers.is_own_reference && error.is::<Unanswered>() => Ok(None),
            made => made.map(|case| Some(Arc::new(case))),
        };
        Ok(cores.try_map(&indices, make)?.into_iter().flatten().collect())
    }

    /// Adds the cases that `[inputs]` gives to `cases`. If it allows few, gives the rest of them.
    fn make_up(&self, cases: &mut Vec<Arc<Case>>, cores: &Cores) -> Result<Remainder> {
        let (checker, start) = (&self.checker, Instant::now());
        let Some(inputs) = checker
            .inputs()
            .filter(|_| checker.generated_count() > 0 && checker.judges_new_inputs())
        else {
            return Ok((None, None));
        };
        let (count, guessed) = (
            if checker.has_generator() { 0 } else { checker.generated_count() },
            checker.helpers.guessed.as_ref(),
        );
        let is_in_time = || guessed.is_none_or(|it| start.elapsed() < it.time);
        let random = Random::new(&self.seed, &format!("inputs {}", checker.challenge.id), 0);
        let mut fresh = FreshCases::new(checker, cores, cases, (Reach::Stated, random));
        let (mut made, rest) = match inputs.list() {
            None => (fresh.take(count, |_| is_in_time())?, None),
            Some(all) => {
                fresh.start_with(all);
                let (some, rest) =
                    some_of(fresh.take(usize::MAX, |it| it.has_waiting() && is_in_time())?, count);
                (some, Some(rest))
            }
        };
        if let Some(problem) =
            fresh.unanswered.as_ref().filter(|_| fresh.made == 0 && guessed.is_none())
        {
            bail!(
                "{}: no new input that [inputs] allows gets an answer: {problem}",
                checker.challenge.label("challenge.toml")
            );
        }
        ensure!(
            fresh.made > 0 || count == 0 || rest.is_some() || guessed.is_some(),
            "{}: no input could be drawn that meets [inputs] and `requires`; loosen them, or write a generator",
            checker.challenge.label("challenge.toml")
        );
        made.sort_by_cached_key(|case| Weight::of(&case.input));
        cases.extend(made);
        let (dropped, all) = (fresh.dropped, fresh.dropped + fresh.made);
        // A golfer's plain solution may mean what it gives there, unless it was only too slow.
        let is_news = checker.helpers.is_own_reference && !fresh.left_out.is_empty();
        let gap = fresh.unanswered.filter(|_| is_news || dropped * 4 > all);
        Ok((
            rest,
            gap.map(|why| {
                format!("{dropped} of {all} made-up inputs are left out, as here: {why}")
            }),
        ))
    }

    fn make_cases(&self, cores: &Cores) -> Result<SuiteCases> {
        let (checker, challenge) = (&self.checker, &self.checker.challenge);
        if challenge.leeway.convention.wants_source {
            return Ok((vec![quine_case(b"")], (None, None)));
        }
        checker.prepare()?;
        let mut cases = cores.try_map(&challenge.cases, |case| checker.complete(case.clone()))?;
        cases.extend(self.generated(cores)?);
        let rest = self.make_up(&mut cases, cores)?;
        cases.sort_by_key(|case| case.secret);
        ensure!(
            !cases.is_empty(),
            "`{}` has no cases, so it can accept nothing; add some to {}, or export `generate` from {}",
            challenge.id,
            challenge.label("examples.cases"),
            challenge.label("rules.js"),
        );
        ensure!(
            challenge.repeat == 1 || cases.len() * challenge.repeat <= MAX_REPEATED,
            "{}: {} cases with repeat = {} make more than the limit of {MAX_REPEATED} calls",
            challenge.label("challenge.toml"),
            cases.len(),
            challenge.repeat,
        );
        if challenge.leeway.convention.has_classes {
            decision::arrange(&mut cases, |case| case.answer.as_ref())
                .map_err(|problem| anyhow!("`{}` can accept nothing: {problem}", challenge.id))?;
        }
        // Rules that fail on a right answer are the challenge's mistake, not some entry's.
        if let Some(answer) = checker.right_answer(&cases[0])?.filter(|_| !checker.is_program()) {
            checker
                .check(&cases[0], &answer)
                .with_context(|| format!("case `{}`", cases[0].name))?;
        }
        Ok((cases, rest))
    }
}

/// `count` of `all`, which are in order of size, and the others. They are the first with each answer,
/// the smallest, and some from there to the largest.
fn some_of(all: Vec<Arc<Case>>, count: usize) -> (Vec<Arc<Case>>, Vec<Arc<Case>>) {
    let by_answer = (0..all.len()).into_group_map_by(|&at| fingerprint(&all[at].answer));
    let rare = by_answer
        .into_values()
        .sorted_by_key(|it| (it.len(), it[0]))
        .flat_map(|it| it.into_iter().take(PER_ANSWER));
    let spread = (0..all.len()).rev().step_by((all.len() * 3 / count.max(1)).max(1));
    let chosen: HashSet<_> =
        rare.take(count / 3).chain(spread).chain(0..all.len()).unique().take(count).collect();
    all.into_iter().enumerate().partition_map(|(at, case)| {
        if chosen.contains(&at) { Either::Left(case) } else { Either::Right(case) }
    })
}

fn quine_case(source: &[u8]) -> Arc<Case> {
    Arc::new(Case {
        name: "its own source".to_owned(),
        place: Some("challenge.toml".to_owned()),
        input: vec![Value::Text(Vec::new()), Value::List(Vec::new())],
        answer: Some(Value::Text(source.to_vec())),
        ..Case::default()
    })
}
