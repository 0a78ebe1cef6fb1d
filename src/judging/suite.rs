//! The cases that every entry to a challenge faces: the fixed ones, then the generated ones.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::Cores;
use crate::checker::{Checker, Random};
use crate::workspace::{Case, Challenge};

/// Never empty, and every case in it is complete.
pub struct Suite {
    pub checker: Checker,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn new(challenge: Challenge, seed: &str, cores: &Cores) -> Result<Self> {
        let checker = Checker::new(challenge)?;
        let challenge = &checker.challenge;
        let mut cases: Vec<Case> = cores
            .map(&challenge.cases, |case| checker.complete(case.clone()))
            .into_iter()
            .try_collect()?;

        let count = if checker.can_generate() { challenge.generated } else { 0 };
        let generate = |&index: &usize| {
            let size = if count > 1 { index as f64 / (count - 1) as f64 } else { 1.0 };
            let random = Random::new(seed, &challenge.id, index as u64);
            checker.generate(format!("generated #{}", index + 1), random, size)
        };
        // One at first, so that a generator that never ends is waited for only once.
        for indices in [0..count.min(1), 1..count] {
            for case in cores.map(&indices.collect_vec(), generate) {
                cases.push(case?);
            }
        }
        ensure!(
            !cases.is_empty(),
            "`{}` has no cases, so it can accept nothing; add some to {}, or export `generate` from {}",
            challenge.id,
            challenge.label("examples.toml"),
            challenge.label("rules.js"),
        );
        // Rules that fail on a right answer are the challenge's mistake, not some entry's.
        if let Some(answer) = checker.right_answer(&cases[0])? {
            checker
                .check(&cases[0], &answer)
                .with_context(|| format!("case `{}`", cases[0].name))?;
        }
        Ok(Suite { checker, cases })
    }
}
