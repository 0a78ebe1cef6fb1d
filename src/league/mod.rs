//! The rules of a league: checking, filing, placing, withholding, and assembling a board.
//!
//! A [`League`] holds what its calls share. Each call brings its own [`Request`], and any number may
//! run at once. A call prints nothing: it gives a result, and reports events on the way.

mod assembly;
mod authoring;
mod board;
mod challenges;
mod check;
#[cfg(feature = "server")]
mod current;
mod harden;
mod import;
mod inferred;
mod input;
#[cfg(feature = "server")]
pub mod live;
mod overview;
mod rows;
#[cfg_attr(not(feature = "server"), allow(dead_code))]
mod seals;
mod secrecy;
mod shards;
mod squeeze;
pub mod statement;
mod submit;
#[cfg(feature = "server")]
mod task;
#[cfg(test)]
mod tests;
mod toolchains;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use jiff::Timestamp;

pub use assembly::Edition;
pub use board::Query;
pub use challenges::List;
#[cfg(feature = "server")]
pub use current::Current;
pub use inferred::Inferred;
pub use input::Given;
pub use overview::{Example, Overview};
pub use shards::merge_unchecked;
pub use submit::{Filed, JobResult};
#[cfg(feature = "server")]
pub use task::{Grounds, PortableEntry, Ruling, Task, TaskKind};

pub use crate::audit::{Hardening, MissingCase};
pub use crate::judging::fresh::Reach;
pub use crate::judging::{Amendments, Examples, Measure, Report, STACK};
pub use crate::language::conformance::{CheckResult, Conformance};
pub use crate::language::doctor::{Findings, Protection};
pub use crate::sandbox::Cancel;
pub use crate::squeeze::{MOST_SQUEEZED, News, SqueezeOptions, SqueezeReport};
pub use crate::workspace::{ChallengePart, KEYS, PartChange, Picture, STATEMENT, part_hash};

pub use crate::cache::{Cache, Key, state_folder};
use crate::checker::Checker;
use crate::judging::{Cores, Equipment, Judge, checker};
use crate::language::{Language, Languages};
use crate::sandbox::Sandbox;
use crate::workspace::{Entry, Workspace};

/// How a league may use the machine.
pub struct Resources {
    /// How many things may run at once.
    pub jobs: usize,
    pub contained: bool,
    pub cached: bool,
}

pub struct League {
    pub workspace: Workspace,
    pub languages: Arc<Languages>,
    /// What the user adds to each challenge. A league that files or ranks has none.
    pub amendments: Amendments,
    cores: Arc<Cores>,
    cache: Arc<Cache>,
    contained: bool,
    /// What no entry may read, besides the workspace.
    private: Vec<PathBuf>,
    /// Made when it is first needed, so that what runs nothing works on any kernel.
    sandbox: OnceLock<Result<Sandbox, String>>,
}

/// Who will see a result.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience<'a> {
    /// Whoever holds the workspace, from whom nothing is kept.
    Holder,
    /// The author of this name, who sees what the public does, and their own entries.
    Golfer(&'a str),
    Public,
}

/// What goes with one call.
pub struct Request<'a> {
    pub audience: Audience<'a>,
    /// When the call was asked for. It dates a submission, however long that waited, and tells
    /// how far a contest has come.
    pub received: Timestamp,
    /// A seed to use in place of the workspace's, and to keep from the public.
    pub secret_seed: Option<&'a str>,
    /// Start a fresh process for every case of a program.
    pub cold: bool,
    /// Whether to report [`Event::Examples`].
    pub examples_first: bool,
    /// Once this is cancelled, the call soon ends with an error.
    pub cancel: Cancel,
    pub listener: &'a (dyn Fn(Event) + Sync),
}

/// What a call has to say before it is done. The texts are for whoever holds the workspace.
pub enum Event {
    Progress {
        done: usize,
        total: usize,
    },
    Examples(Examples),
    Warning(String),
    /// Why a challenge is left out of the result.
    Broken(String),
}

/// An entry, and the id of the challenge that it is for.
pub struct ChallengeEntry {
    pub entry: Entry,
    pub challenge: String,
}

impl League {
    pub fn new(workspace: Workspace, resources: &Resources) -> Self {
        League {
            languages: workspace.languages().into(),
            amendments: Amendments::default(),
            cores: Cores::new(resources.jobs).into(),
            cache: Arc::new(match resources.cached {
                true => Cache::at(&workspace.root, workspace.settings.cache),
                false => Cache::default(),
            }),
            contained: resources.contained,
            private: Vec::new(),
            sandbox: OnceLock::new(),
            workspace,
        }
    }

    /// The most bytes that an entry to this challenge may have.
    pub fn source_limit(&self, id: &str) -> u64 {
        let limits = self.workspace.challenge_settings(id).map(|settings| settings.limits);
        limits.unwrap_or(self.workspace.settings.limits).source
    }

    fn sandbox(&self, cancel: &Cancel) -> Result<Arc<Sandbox>> {
        let make = || match self.contained {
            true => {
                let hidden = self.workspace.private_paths().into_iter().chain(state_folder());
                Sandbox::contained(hidden.chain(self.private.clone()))
                    .map_err(|error| format!("{error:#}"))
            }
            false => Ok(Sandbox::open()),
        };
        let sandbox = self.sandbox.get_or_init(make).as_ref();
        Ok(sandbox.map_err(|problem| anyhow!("{problem}"))?.until(cancel))
    }

    fn seed<'a>(&'a self, request: &Request<'a>) -> &'a str {
        request.secret_seed.unwrap_or(&self.workspace.settings.seed)
    }

    fn judge<'a>(&'a self, request: &Request<'a>) -> Result<Judge<'a>> {
        Ok(Judge {
            workspace: &self.workspace,
            languages: &self.languages,
            cores: &self.cores,
            cache: &self.cache,
            amendments: self.amendments.clone(),
            sandbox: self.sandbox(&request.cancel)?,
            outliners: Default::default(),
            seed: self.seed(request),
            cold: request.cold,
            on_examples: None,
        })
    }

    /// A checker for a call that runs no entry, and so needs no sandbox as a rule.
    fn checker(&self, id: &str, request: &Request) -> Result<Checker> {
        let equipment = || {
            let (languages, cache, cores) =
                (self.languages.clone(), self.cache.clone(), self.cores.clone());
            Ok(Equipment { languages, cache, sandbox: self.sandbox(&request.cancel)?, cores })
        };
        checker(self.workspace.challenge(id)?, &self.amendments, &self.languages, equipment)
    }

    /// Does `work`, while the toolchains that it will need are looked for.
    fn with_toolchains<'a, T>(
        &self,
        judge: &Judge,
        request: &Request,
        languages: impl Iterator<Item = &'a Language>,
        work: impl FnOnce() -> T,
    ) -> T {
        std::thread::scope(|scope| {
            for language in itertools::Itertools::unique_by(languages, |language| &language.name) {
                let find = || {
                    // A failure is kept, and reported with each entry that it affects.
                    if language.toolchain().is_ok()
                        && self.cache.is_on()
                        && let Err(problem) = language.version(&judge.sandbox, &self.cache)
                    {
                        request.warn(format!("{problem:#}"));
                    }
                };
                let _ = std::thread::Builder::new().spawn_scoped(scope, find);
            }
            work()
        })
    }
}

impl Request<'_> {
    fn warn(&self, message: String) {
        (self.listener)(Event::Warning(message));
    }

    /// Starts on `total` steps. Gives what to call with the number of those that have just been done.
    fn progress(&self, total: usize) -> impl Fn(usize) + Sync {
        let done = AtomicUsize::new(0);
        (self.listener)(Event::Progress { done: 0, total });
        move |more| {
            (self.listener)(Event::Progress { done: done.fetch_add(more, Relaxed) + more, total })
        }
    }
}
