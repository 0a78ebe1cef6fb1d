//! The callings that are still to be tried, in the order to try them.
//!
//! The leading orders of every variant come first, and they are all the orders of up to three
//! arguments. The rest follow, except in a variant that the leading ones show to be hopeless. No
//! such finding can fail an entry that is tried in its leading orders.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::judging::callable::Fit;
use crate::judging::proof::{Counterexample, Promise, Prover};
use crate::runner::{Ending, Response};
use crate::shape::list::Variant;
use crate::shape::{Calling, Channel, Kind, Newline};
use crate::value::Type;

/// The most callings that are tried for one entry.
const MAX_CALLINGS: usize = 10_000;

/// What an entry did in a trial that it failed.
#[derive(PartialEq)]
struct Trace {
    case: usize,
    stdout: blake3::Hash,
    /// Nothing if it was empty.
    stderr: Option<blake3::Hash>,
    readable: bool,
    ran_long: bool,
}

/// How far one variant has been tried.
#[derive(Default)]
struct VariantTrials {
    /// How many of its orders have been handed out.
    taken: usize,
    /// By order.
    traces: HashMap<Vec<usize>, Trace>,
}

pub struct Untried<'a> {
    prover: &'a Prover<'a>,
    /// The kinds that are still to come, and those whose callings are being handed out.
    later: VecDeque<Kind>,
    open: Vec<Kind>,
    /// The first calling of each open kind, which goes straight to a proof.
    firsts: Vec<Calling>,
    /// By the variant's first calling.
    progress: HashMap<Calling, VariantTrials>,
    /// Each calling that has been handed out, with the first of its variant.
    origins: HashMap<Calling, Calling>,
    /// What a real run of the program has shown, if one has.
    reads_stdin: Option<bool>,
    may_be_function: bool,
}

impl<'a> Untried<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        let (later, (open, firsts, progress, origins)) =
            (VecDeque::from(prover.facts.kinds.clone()), Default::default());
        let may_be_function = later.front() == Some(&Kind::Function);
        Untried {
            prover,
            later,
            open,
            firsts,
            progress,
            origins,
            reads_stdin: None,
            may_be_function,
        }
    }

    /// The likeliest calling of the next kind that the entry may be.
    pub fn open_next_kind(&mut self) -> Result<Option<Calling>> {
        while let Some(kind) =
            self.later.pop_front_if(|it| *it == Kind::Program || self.may_be_function)
        {
            self.open.push(kind);
            if let Some(variant) = self.prover.entry.variants(kind)?.first() {
                self.firsts.push(variant.calling(0));
                return Ok(Some(variant.calling(0)));
            }
        }
        Ok(None)
    }

    /// Hands out nothing more. Tells whether there was more.
    pub fn close(&mut self) -> Result<bool> {
        let has_kind =
            self.later.front().is_some_and(|it| *it == Kind::Program || self.may_be_function);
        let had_more = has_kind || !self.take(1)?.is_empty();
        (self.later, self.open) = Default::default();
        Ok(had_more)
    }

    pub fn is_full(&self) -> bool {
        self.origins.len() >= MAX_CALLINGS
    }

    /// Whether the program would do just what it did when it failed without reading its stdin.
    pub fn is_moot(&self, calling: &Calling) -> bool {
        calling.is_fed_on(Channel::Stdin)
            && !calling.is_endless()
            && self.reads_stdin == Some(false)
            && self.firsts.iter().any(|it| (it.kind(), it.shell) == (calling.kind(), calling.shell))
    }

    /// Learns from the `response` that ended a proof. The functions of a real program are its
    /// helpers, so only one that ignores its input may be a function.
    pub fn note_proof(&mut self, calling: &Calling, response: &Response) {
        if calling.is_fed_on(Channel::Stdin) && !calling.is_endless() && !response.is_shortcut {
            let ignores_input = match calling.order.is_empty() {
                true => response.stdout.is_empty(),
                false => response.stdin_unread && self.prover.facts.names_arguments != Some(true),
            };
            self.may_be_function |= ignores_input && matches!(response.ending, Ending::Exited(_));
            self.reads_stdin.get_or_insert(!response.stdin_unread);
        }
    }

    pub fn note_trial(
        &mut self,
        calling: &Calling,
        Counterexample { case, miss, response, .. }: &Counterexample,
    ) {
        if let Some(progress) = self.origins.get(calling).and_then(|it| self.progress.get_mut(it)) {
            progress.traces.entry(calling.order.clone()).or_insert_with(|| Trace {
                case: Arc::as_ptr(case).addr(),
                stdout: blake3::hash(&response.stdout),
                stderr: (!response.stderr.is_empty()).then(|| blake3::hash(&response.stderr)),
                readable: miss.promise == Promise::Readable,
                ran_long: response.ran_long(),
            });
        }
    }

    /// The next callings, which are at most `most`. None if no more are worth trying.
    pub fn take(&mut self, most: usize) -> Result<Vec<Calling>> {
        let entry = self.prover.entry;
        while !self.open.is_empty() && !self.is_full() {
            let mut variants: Vec<_> =
                self.open.iter().map(|&kind| entry.variants(kind)).flatten_ok().try_collect()?;
            variants.retain(|it| entry.fit(&it.like) != Fit::Never && !self.is_moot(&it.like));
            let batch =
                (0..3).map(|pass| self.take_from(&variants, pass, most)).find(|it| !it.is_empty());
            if batch.is_some() || !entry.compile_more()? {
                return Ok(batch.unwrap_or_default());
            }
        }
        Ok(Vec::new())
    }

    /// The first `pass` takes leading orders, the second those of variants that have never run
    /// long, and the third all.
    fn take_from(&mut self, variants: &[Variant], pass: usize, most: usize) -> Vec<Calling> {
        let mut batch = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let is_function = variant.like.kind() == Kind::Function;
            let has_run_long =
                || self.traces(variant).is_some_and(|all| all.iter().any(|it| it.ran_long));
            let is_left_out = || match is_function {
                true => index > 0 && self.prover.entry.fit(&variant.like) != Fit::Likely,
                false => self.is_hopeless(variant, variants),
            };
            let has_all = pass > 0 && (pass > 1 || !has_run_long()) && !is_left_out();
            let end = if has_all { variant.orders.len() } else { variant.leading() };
            let progress = self.progress.entry(variant.like.clone()).or_default();
            while progress.taken < end && batch.len() < most {
                let next = variant.calling(progress.taken);
                progress.taken += 1;
                if !self.firsts.contains(&next) {
                    self.origins.insert(next.clone(), variant.like.clone());
                    batch.push(next);
                }
            }
            // Each call of a function may show which variants are open to it.
            if !batch.is_empty() && (is_function || batch.len() >= most) {
                break;
            }
        }
        batch
    }

    /// The traces of a variant's leading orders, if they all failed. The signature's own order is
    /// left out, since in one variant it went to a proof.
    fn traces(&self, variant: &Variant) -> Option<Vec<&Trace>> {
        let traces = &self.progress.get(&variant.like)?.traces;
        variant.orders[1..variant.leading()].iter().map(|order| traces.get(order)).collect()
    }

    /// Whether a variant of a program is deaf to its input, or is the twin of an earlier one.
    fn is_hopeless(&self, variant: &Variant, all: &[Variant]) -> bool {
        let Some(traces) = self.traces(variant) else { return false };
        let is_deaf = traces.iter().map(|trace| trace.stdout).all_equal();
        // Packed code may read its command line without naming it.
        let has_other_input = self.reads_stdin == Some(true) || self.open[0] == Kind::Function;
        let may_read_arguments =
            self.prover.facts.names_arguments == Some(true) || !has_other_input;
        if is_deaf && variant.like.is_fed_on(Channel::Argv) && !may_read_arguments {
            return true;
        }
        let is_mute = is_deaf && traces.iter().all(|trace| !trace.readable && !trace.ran_long);
        let answers = |other: &Variant| {
            other.like.kind() == Kind::Program
                && self
                    .traces(other)
                    .is_some_and(|traces| traces.iter().all(|trace| trace.readable))
        };
        if is_mute && all.iter().any(answers) {
            return true;
        }
        // A final newline may matter only after a text.
        let signature = &self.prover.examiner.checker.challenge.signature;
        let has_text = signature.takes_any(|ty| ty.is_textual() || *ty == Type::Grid);
        let twin = variant.like.with_program(|it| it.newline = Newline::Final);
        let twin = all.iter().find(|other| other.like == twin && variant.like != twin);
        !has_text
            && traces.iter().all(|trace| trace.readable || trace.stderr.is_some())
            && twin.and_then(|twin| self.traces(twin)) == Some(traces)
    }
}
