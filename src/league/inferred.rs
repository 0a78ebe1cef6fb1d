//! What the judge has taken a challenge to be, where nobody has said.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::{Amendments, League, Request};
use crate::inputs::{Inputs, Random};
use crate::judging::fresh::{FreshCases, Reach};
use crate::value::Value;
use crate::workspace::{CheckerSettings, Entry, PostedChallenge};

/// How many inputs show what kind of answers a solution gives, and how long they may take.
const PROBING: (usize, Duration) = (300, Duration::from_secs(1));

#[derive(Serialize)]
pub struct Inferred {
    /// Nothing for a text challenge.
    pub signature: Option<String>,
    pub convention: Option<&'static str>,
    /// As `[inputs]` would have them.
    pub inputs: toml::Table,
    /// How far a float may be from the expected one, if that is not the usual.
    pub tolerance: Option<f64>,
    /// The first and the last line of each block that was taken, and of each that seems to hold cases and was not.
    pub lines: Vec<[usize; 2]>,
    pub left_out: Vec<[usize; 2]>,
    /// To follow "laid out as".
    #[serde(skip)]
    pub layout: Option<&'static str>,
    #[serde(skip)]
    pub relative_tolerance: Option<f64>,
    #[serde(skip)]
    pub inputs_in_words: Vec<String>,
    #[serde(skip)]
    pub cases: usize,
}

impl League {
    /// Corrects what was made of the posted cases, by what the reference does.
    pub fn learn_from_reference(&mut self, request: &Request) {
        self.sharpen_tolerance(request);
        if let Some(reference) = self.amendments.like.clone() {
            self.widen_truths(&reference, request);
        }
    }

    /// Takes posted answers of 0 and 1 for integers, if `solution` gives others on inputs like theirs.
    pub fn widen_truths(&mut self, solution: &Entry, request: &Request) {
        let Some(integers) = self.workspace.posted_as_integers() else { return };
        let id = integers.challenge.id.clone();
        let truths = self.workspace.posted.replace(integers);
        if !self.gives_other_integers(&id, solution, request).unwrap_or(false) {
            self.workspace.posted = truths;
        }
    }

    fn gives_other_integers(&self, id: &str, solution: &Entry, request: &Request) -> Result<bool> {
        let judge = self.judge(request)?.amended(|it| {
            it.infer_inputs();
            it.like = Some(solution.clone());
        });
        let checker = judge.checker(id)?;
        checker.prepare()?;
        let (start, way) = (Instant::now(), (Reach::Stated, Random::new("", "truths", 0)));
        let cases = FreshCases::new(&checker, &self.cores, &checker.challenge.cases, way)
            .take(PROBING.0, |_| start.elapsed() < PROBING.1)?;
        Ok(cases.iter().any(|it| !matches!(it.answer, Some(Value::Int(0 | 1)))))
    }

    /// Drops a coarse tolerance of the posted cases, if the reference passes them without it.
    fn sharpen_tolerance(&mut self, request: &Request) {
        let posted = self.workspace.posted.as_mut().filter(|_| self.amendments.like.is_some());
        let Some(posted) = posted.filter(|it| it.may_be_exact) else { return };
        let coarse = posted.clone();
        posted.challenge.settings.checker = CheckerSettings::default();
        if self.try_reference(request).is_err() {
            self.workspace.posted = Some(coarse);
        }
    }

    /// Fails if the posted cases have a reference that does not pass them.
    pub fn try_reference(&self, request: &Request) -> Result<()> {
        let Some(posted) = &self.workspace.posted else { return Ok(()) };
        let checker = self.judge(request)?.checker(&posted.challenge.id)?;
        checker.helpers.reference.iter().try_for_each(|it| it.prepare())
    }

    /// Nothing if the challenge with exactly this `id` states all that it needs.
    pub fn inferred(&self, id: &str, request: &Request) -> Result<Option<Inferred>> {
        let checker = self.judge(request)?.amended(Amendments::infer_inputs).checker(id)?;
        let (challenge, guessed) = (&checker.challenge, checker.helpers.guessed.as_ref());
        let read = self.workspace.posted.as_ref().and_then(PostedChallenge::read);
        Ok(guessed.map(|it| &it.inputs).map(|inputs: &Inputs| Inferred {
            lines: read.map(|it| it.taken.clone()).unwrap_or_default(),
            left_out: read.map(|it| it.left.clone()).unwrap_or_default(),
            layout: read.map(|it| it.layout),
            signature: challenge.leeway.takes_functions.then(|| challenge.signature.to_string()),
            convention: Some(challenge.leeway.convention.name).filter(|it| !it.is_empty()),
            inputs: inputs.to_toml(),
            tolerance: challenge.checker.absolute_tolerance,
            relative_tolerance: challenge.checker.relative_tolerance.filter(|&it| it > 1e-9),
            inputs_in_words: inputs.in_words(),
            cases: challenge.cases.len(),
        }))
    }
}
