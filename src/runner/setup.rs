//! What an entry is run with: its language, its source and its challenge's terms.

use std::sync::Arc;

use bstr::ByteSlice;

use super::outliners::Outliners;
use super::response::{Ending, Fault};
use super::wire::{self, Wishes};
use crate::cache::Cache;
use crate::language::description::{Functions, Signs};
use crate::language::outline::Names;
use crate::language::{Language, Toolchain};
use crate::sandbox::{Budget, Enough, Sandbox};
use crate::shape::convention::sequence;
use crate::shape::{Calling, Feed, Leeway};
use crate::value::{Signature, Value, Verdict};
use crate::workspace::Limits;

/// All that it takes to run an entry.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Arc<Sandbox>,
    pub cache: &'a Cache,
    pub outliners: &'a Outliners,
    /// Whether every run of a program gets a fresh process.
    pub cold: bool,
    pub code: &'a [u8],
    pub flags: &'a [String],
    pub signature: &'a Signature,
    pub leeway: &'a Leeway,
    pub limits: Limits,
    /// The only calling to offer, if the golfer has pinned one.
    pub pinned: Option<&'a Calling>,
}

impl Setup<'_> {
    /// The challenge's limits on one call.
    pub fn budget(&self) -> Budget {
        Budget::new(self.limits.time, self.limits.output)
    }

    pub(super) fn harness(&self) -> Option<&Functions> {
        self.language.description().function.as_ref()
    }

    /// Whether the entry must be kept from its own file.
    pub(super) fn hides_source(&self) -> bool {
        self.leeway.convention.wants_source
    }

    /// Whether a function with these `words` in its source may get its input from stdin.
    pub(super) fn may_read_stdin(&self, words: &Names) -> bool {
        let Signs { input, stdin, .. } = &self.language.description().signs;
        let is_named = |sign: &String| {
            words.contains(sign)
                || !sign.contains(char::is_alphanumeric) && self.code.contains_str(sign)
        };
        input.iter().chain(stdin).any(is_named)
    }

    /// The name of the function that the golfer says is the entry.
    pub(super) fn pinned_entry(&self) -> Option<&str> {
        self.pinned?.function().entry.as_deref()
    }

    /// `ending`, or a `memory-limit` if it is a failure of which the runtime has `said` that its
    /// memory ran out. A runtime with a heap of its own does so before the sandbox can see it.
    pub(super) fn heeding_memory(&self, ending: Ending, said: &[u8]) -> Ending {
        let is_crash = ending
            .fault()
            .is_some_and(|it| matches!(it.verdict, Verdict::RuntimeError | Verdict::MemoryLimit));
        match is_crash
            && self
                .language
                .description()
                .out_of_memory
                .iter()
                .any(|it| said.lines().any(|line| line.starts_with(it.as_bytes())))
        {
            true => Ending::Failed(Fault::out_of_memory()),
            false => ending,
        }
    }

    /// The output after which an endless calling is stopped.
    pub(super) fn enough(&self, calling: &Calling, input: &[Value]) -> Option<Enough> {
        let count = self.leeway.terms(calling, input).filter(|_| calling.is_endless())?;
        Some(Enough { count, separators: sequence::separators(self.signature) })
    }

    /// What a program is given for `input`.
    pub(super) fn feed(&self, calling: &Calling, input: &[Value]) -> Feed {
        Feed::new(calling, &calling.arguments(self.signature, &self.leeway.input(calling, input)))
    }

    /// The part of a request that calls a function on `input`, or why `calling` cannot pass that.
    pub(super) fn arguments(&self, calling: &Calling, input: &[Value]) -> Result<String, String> {
        let Setup { signature, leeway, .. } = *self;
        let room = calling.function().extras.answer.then(|| calling.given_type(signature));
        let wishes = Wishes {
            room: room.as_ref(),
            terms: leeway.terms(calling, input).filter(|_| calling.is_endless()),
            truth: leeway.convention.wants_truth,
            signature: self.harness().is_some_and(|it| it.types).then_some(signature),
        };
        let input = leeway.input(calling, input);
        wire::arguments(calling, &calling.arguments(signature, &input), wishes)
    }
}
