//! New cases, from the inputs that a [`Supply`] proposes. One that has no answer is dropped.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use itertools::Itertools;

use super::Cores;
use crate::checker::{Checker, Unanswered};
use crate::inputs::{
    Inputs, Neighbours, Origin, Proposal, Random, Supply, Width, minds_strays, stray,
};
use crate::value::{Value, fingerprint};
use crate::workspace::Case;

/// What a case is called, by where it comes from.
pub const GENERATED: &str = "fresh";
const MADE_UP: &str = "made-up";
pub const LEFT_OUT: &str = "left out";

/// The most cases that are made before the supply learns of their answers.
const BATCH: usize = 48;

/// After this many proposals in a row bring no new case, there are taken to be no more.
const DRY: usize = 1500;

/// How many inputs like the cases come before wider ones.
const LIKE_THE_CASES: usize = 150;

/// After this many inputs of a batch run long, the others are dropped unseen.
const SLOW: usize = 3;

/// The first ceiling on sizes and its growth: for wide inputs, and for those that are to grow slowly.
const CAUTION: (f64, f64) = (0.1, 0.002);
const SLOWLY: (f64, f64) = (0.15, 0.0002);

/// How many cases show what inputs are like.
const SHOWING: usize = 2000;

/// How far new cases may be from those that there are.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    /// They come from the generator or keep to `[inputs]`, so that a rank may rest on them.
    Stated,
    /// They may also vary a generated input, if the challenge says which inputs are valid.
    Varied,
    /// They may be longer and larger than any case, and have further letters, as far as is allowed.
    Wider,
    /// The same, with integers up to the largest that an `int` holds.
    Widest,
}

pub struct FreshCases<'a> {
    checker: &'a Checker,
    cores: &'a Cores,
    supply: Supply,
    /// For inputs that the supply is given to start with.
    spare: Random,
    /// The rules that made-up inputs keep to, if any are made up.
    pub inputs: Option<Inputs>,
    pub made: usize,
    fruitless: usize,
    /// Why the generator failed, the first time that it did.
    pub problem: Option<anyhow::Error>,
    /// How often the reference gave no answer, and why the first time.
    pub dropped: usize,
    pub unanswered: Option<String>,
    /// Some of those inputs, on which it did not run long. They have no answer.
    pub left_out: Vec<Arc<Case>>,
    /// Whether the reference has little time, since no rank rests on these cases.
    is_hurried: bool,
    /// Those that the generator has made again. They serve if there are too few new ones.
    pub repeated: Vec<Arc<Case>>,
}

/// Those that are neither secret nor large.
fn showable<'c>(cases: impl Iterator<Item = &'c Arc<Case>>) -> impl Iterator<Item = &'c Arc<Case>> {
    cases.filter(|case| !case.secret && case.size() < SHOWING)
}

fn is_slow(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Unanswered>().is_some_and(|it| it.ran_long)
}

/// The rules that the `known` cases suggest, under any that the user has asked for.
fn inferred(checker: &Checker, known: &[Arc<Case>], width: Width) -> Inputs {
    let shown = known.iter().filter(|case| !case.secret).take(SHOWING).map(|it| &it.input[..]);
    let inputs = Inputs::infer(&checker.challenge.signature, &shown.collect_vec(), width);
    checker.asked_inputs().map_or(inputs.clone(), |asked| inputs.overridden_by(asked))
}

impl<'a> FreshCases<'a> {
    /// None will have the input of one of the `known` cases.
    pub fn new(
        checker: &'a Checker,
        cores: &'a Cores,
        known: &[Arc<Case>],
        (reach, mut random): (Reach, Random),
    ) -> Self {
        let inferred = |width| inferred(checker, known, width);
        let (stated, has_generator) = (checker.challenge.inputs.as_ref(), checker.has_generator());
        let inputs = match (reach, checker.inputs()) {
            _ if checker.helpers.fixed_only || checker.challenge.leeway.convention.wants_source => {
                None
            }
            (Reach::Wider, _) if stated.is_none() => Some(inferred(Width::Wide)),
            (Reach::Widest, _) if stated.is_none() => Some(inferred(Width::Widest)),
            (Reach::Stated, _) if has_generator => None,
            (Reach::Varied, None) if !checker.requirements().is_empty() => {
                Some(inferred(Width::Usual))
            }
            (_, inputs) => inputs.cloned(),
        };
        let inputs = inputs.filter(|_| checker.judges_new_inputs());
        let origin = Origin {
            has_generator,
            inputs: inputs.clone(),
            goes_beyond: reach >= Reach::Wider || reach == Reach::Varied && stated.is_some(),
        };
        let (spare, mut supply) = (random.split(), Supply::new(origin, random));
        known.iter().for_each(|case| _ = supply.note(&case.input));
        // A variation of a secret case would tell of it.
        let shown = known.iter().filter(|case| !case.secret).take(SHOWING);
        shown.for_each(|case| supply.learn(&case.input, case.answer.as_ref()));
        if reach == Reach::Wider && stated.is_none() {
            supply.start_small(CAUTION);
        }
        let is_hurried = reach != Reach::Stated || checker.helpers.guessed.is_some();
        FreshCases {
            checker,
            cores,
            supply,
            spare,
            inputs,
            made: 0,
            fruitless: 0,
            problem: None,
            dropped: 0,
            unanswered: None,
            left_out: Vec::new(),
            is_hurried,
            repeated: Vec::new(),
        }
    }

    /// Has these inputs come first, as far as they are new.
    pub fn start_with(&mut self, inputs: impl IntoIterator<Item = Vec<Value>>) {
        self.supply.start_with(inputs);
    }

    /// Has inputs like the `known` cases come first, since those matter most. A generator makes its own.
    pub fn start_like(&mut self, known: &[Arc<Case>]) {
        let checker = self.checker;
        if self.inputs.is_none() || checker.has_generator() {
            return;
        }
        let usual =
            checker.inputs().cloned().unwrap_or_else(|| inferred(checker, known, Width::Usual));
        let draw = |at| usual.draw(&mut self.spare, at as f64 / LIKE_THE_CASES as f64, &[]);
        let all = usual.list().unwrap_or_else(|| (0..LIKE_THE_CASES).filter_map(draw).collect());
        self.start_with(all);
    }

    /// Has some of the `known` cases come first with other signs or letter case. Unless `source` plainly
    /// deals with those, they count only where the answer stays the same, which shows that it does.
    pub fn stray_from(&mut self, known: &[Arc<Case>], source: &str) {
        let shown = showable(known.iter()).collect_vec();
        let (minds, mut tried, mut strays) = (minds_strays(source), HashSet::new(), Vec::new());
        for case in
            shown.iter().cycle().take(if self.inputs.is_some() { LIKE_THE_CASES } else { 0 })
        {
            let input = case.input.iter().map(|it| stray(it, &mut self.spare)).collect_vec();
            // Nearly any input is a no.
            let answer = case.answer.as_ref().filter(|it| **it != Value::Bool(false));
            if !(minds || answer.is_some()) || !tried.insert(fingerprint(&input)) {
                continue;
            }
            match self.checker.made_up(input, true) {
                Ok(Some(new)) if minds || new.answer.as_ref() == answer => strays.push(new.input),
                Err(error) if is_slow(&error) => break,
                _ => {}
            }
        }
        self.start_with(strays);
    }

    /// Has sizes take some thousand inputs to reach the largest.
    pub fn grow_slowly(&mut self) {
        self.supply.start_small(SLOWLY);
    }

    /// From now on, has inputs be near telling ones, with what `source` or the `known` cases mention.
    pub fn keep_near(&mut self, known: &[Arc<Case>], source: &str) {
        let shown = showable(known.iter()).take(SHOWING).map(|it| &it.input[..]);
        self.supply.keep_near(self.inputs.clone().map(|inputs| {
            let mentioned = inputs.mentions(source, shown);
            Neighbours { inputs, mentioned, telling: Vec::new() }
        }));
    }

    pub fn set_telling<'c>(&mut self, cases: impl Iterator<Item = &'c Arc<Case>>) {
        if let Some(neighbours) = &mut self.supply.neighbours {
            neighbours.telling = showable(cases).map(|it| it.input.clone()).collect();
        }
    }

    pub fn is_at_full_size(&self) -> bool {
        self.supply.is_at_full_size()
    }

    pub fn has_waiting(&self) -> bool {
        self.supply.has_waiting()
    }

    /// Makes later inputs smaller, since one has taken too long.
    pub fn slow_down(&mut self) {
        self.supply.slow_down();
    }

    pub fn is_dry(&self) -> bool {
        self.fruitless >= DRY
    }

    /// Up to `count` more, which may be none though it is not dry. `Err` means that the reference is broken.
    pub fn next(&mut self, count: usize) -> Result<Vec<Arc<Case>>> {
        let proposals =
            if self.is_dry() { Vec::new() } else { self.supply.propose_some(count.min(BATCH)) };
        self.fruitless += if proposals.is_empty() { DRY / 3 } else { proposals.len() };
        let slow = AtomicUsize::new(0);
        let make = |proposal: &Proposal| match proposal {
            Proposal::Generate(random, size) => {
                self.checker.generate(GENERATED.to_owned(), Random::clone(random), *size).map(Some)
            }
            Proposal::Input(_) if slow.load(Relaxed) >= SLOW => Ok(None),
            Proposal::Input(input) => self
                .checker
                .made_up(input.clone(), self.is_hurried)
                .inspect_err(|error| _ = slow.fetch_add(is_slow(error).into(), Relaxed)),
        };
        let mut cases = Vec::new();
        for (proposal, made) in proposals.iter().zip(self.cores.map(&proposals, make)) {
            let is_generated = matches!(proposal, Proposal::Generate(..));
            match made {
                Ok(Some(case)) => {
                    let case = Arc::new(Case {
                        name: format!(
                            "{} #{}",
                            if is_generated { GENERATED } else { MADE_UP },
                            self.made + 1
                        ),
                        ..case
                    });
                    if is_generated && !self.supply.note(&case.input) {
                        self.repeated.extend((self.repeated.len() < BATCH).then_some(case));
                        continue;
                    }
                    self.supply.learn(&case.input, case.answer.as_ref());
                    (self.made, self.fruitless) = (self.made + 1, 0);
                    cases.push(case);
                }
                Ok(None) => {}
                Err(error) => match error
                    .downcast_ref::<Unanswered>()
                    .filter(|_| !is_generated || self.checker.helpers.is_own_reference)
                {
                    Some(Unanswered { message, ran_long }) => {
                        self.dropped += 1;
                        self.unanswered.get_or_insert_with(|| message.clone());
                        if *ran_long {
                            self.fruitless += DRY / 10;
                            self.supply.slow_down();
                        } else if let Proposal::Input(input) = proposal
                            && self.left_out.len() < BATCH
                        {
                            let (name, input) = (LEFT_OUT.to_owned(), input.clone());
                            self.left_out.push(Arc::new(Case { name, input, ..Case::default() }));
                        }
                    }
                    None if is_generated => _ = self.problem.get_or_insert(error),
                    None => return Err(error),
                },
            }
        }
        Ok(cases)
    }

    /// `count` of them, unless it runs dry or `goes_on` says no.
    pub fn take(
        &mut self,
        count: usize,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Result<Vec<Arc<Case>>> {
        let (mut cases, mut batch) = (Vec::new(), BATCH / 4);
        while cases.len() < count && !self.is_dry() && goes_on(self) {
            cases.extend(self.next(batch.min(count - cases.len()))?);
            batch *= if batch < BATCH { 2 } else { 1 };
        }
        Ok(cases)
    }
}
