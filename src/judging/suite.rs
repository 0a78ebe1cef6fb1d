//! The cases that every entry to a challenge faces: the fixed ones, then the generated ones.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::Cores;
use crate::cache::{Cache, Key};
use crate::checker::{Checker, Random};
use crate::shape::convention::decision;
use crate::value::{Value, fingerprint};
use crate::workspace::Case;

/// The most calls that `repeat` may come to. `overallRules` are given them all at once.
const MAX_REPEATED: usize = 200_000;

/// How many fresh cases a proof has, and how many draws may go to finding inputs that are new.
const FRESH: usize = 24;
const DRAWS: usize = 72;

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
    seed: String,
}

impl Suite {
    /// `stored` is where cases that take `rules.js` to make are kept.
    pub fn new(
        checker: Checker,
        seed: &str,
        cores: &Cores,
        stored: Option<(&Cache, Key)>,
    ) -> Result<Self> {
        let mut suite = Suite { checker, cases: Vec::new(), seed: seed.to_owned() };
        suite.cases = match stored.filter(|_| suite.checker.challenge.script.is_some()) {
            Some((cache, key)) => cache.get_or(&key, || suite.make_cases(cores))?,
            None => suite.make_cases(cores)?,
        };
        Ok(suite)
    }

    /// The cases for the entry with this `code`.
    pub fn cases_for(&self, code: &[u8]) -> Cow<'_, [Arc<Case>]> {
        match self.checker.challenge.leeway.convention.wants_source {
            true => vec![quine_case(code)].into(),
            false => self.cases.as_slice().into(),
        }
    }

    /// How many fresh cases a proof has.
    pub fn fresh_count(&self) -> usize {
        if self.checker.can_generate() && self.checker.challenge.generated > 0 { FRESH } else { 0 }
    }

    /// Numbers that come from the seed and the hash of an entry's `code`.
    pub fn random_for(&self, code: &[u8], purpose: &str, index: usize) -> Random {
        let (id, entry) = (&self.checker.challenge.id, blake3::hash(code));
        Random::new(&self.seed, &format!("{purpose} {entry} {id}"), index as u64)
    }

    /// Cases from the generator, with inputs that the suite lacks as far as they can be had.
    pub fn fresh_for(&self, code: &[u8], cores: &Cores) -> Fresh {
        let draw = |&index: &usize| {
            let mut random = self.random_for(code, "fresh", index);
            let size = random.below(101) as f64 / 100.0;
            self.checker.generate(format!("fresh #{}", index + 1), random, size)
        };
        let mut known: HashSet<_> = self.cases.iter().map(|it| fingerprint(&it.input)).collect();
        let (mut cases, mut old, mut problem, mut drawn) = (Vec::new(), Vec::new(), None, 0);
        while cases.len() < FRESH && drawn < DRAWS && problem.is_none() {
            let indices = (drawn..).take(FRESH - cases.len()).collect_vec();
            drawn += indices.len();
            for case in cores.map(&indices, draw) {
                match case {
                    Ok(case) if known.insert(fingerprint(&case.input)) => {
                        cases.push(Arc::new(case))
                    }
                    Ok(case) => old.push(Arc::new(case)),
                    // The error may quote an input, and the seed may be secret.
                    Err(_) => problem = Some("`generate` failed; `judge fuzz` shows how"),
                }
            }
        }
        cases.extend(old);
        cases.truncate(FRESH);
        Fresh { cases, problem }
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

    fn make_cases(&self, cores: &Cores) -> Result<Vec<Arc<Case>>> {
        let (checker, challenge) = (&self.checker, &self.checker.challenge);
        if challenge.leeway.convention.wants_source {
            return Ok(vec![quine_case(b"")]);
        }
        let mut cases = cores.try_map(&challenge.cases, |case| checker.complete(case.clone()))?;
        let indices = (0..challenge.generated).filter(|_| checker.can_generate()).collect_vec();
        cases.extend(cores.try_map(&indices, |&index| {
            Self::generate(checker, &self.seed, index).map(Arc::new)
        })?);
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
        if challenge.leeway.convention.wants_truth {
            decision::arrange(&mut cases, |case| case.answer.as_ref())
                .map_err(|problem| anyhow!("`{}` can accept nothing: {problem}", challenge.id))?;
        }
        // Rules that fail on a right answer are the challenge's mistake, not some entry's.
        if let Some(answer) = checker.right_answer(&cases[0])?.filter(|_| !checker.is_program()) {
            checker
                .check(&cases[0], &answer)
                .with_context(|| format!("case `{}`", cases[0].name))?;
        }
        Ok(cases)
    }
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
