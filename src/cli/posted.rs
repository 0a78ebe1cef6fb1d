//! The options by which a command works on posted cases, or holds an entry to a plain solution.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::Options;
use super::entries::locate;
use super::values::all_given;
use crate::league::{Amendments, ChallengeEntry, Inferred, League, Resources};
use crate::render::terminal;
use crate::shape::Convention;
use crate::value::Signature;
use crate::workspace::{Entry, PROGRAM_LIMIT, STDIN, Stated, Workspace};

/// How many inputs are made up for a plain solution to answer, and how long that may take.
const MADE_UP: (usize, Duration) = (300, Duration::from_secs(5));

#[derive(Args)]
#[command(next_help_heading = "Posted cases")]
pub struct PostedOptions {
    /// Work on these test cases, with no workspace: anything that `new --from` takes; `-` means stdin
    #[arg(long, value_name = "FILE", conflicts_with = "challenge")]
    pub cases: Option<PathBuf>,
    /// Take this plain solution as the reference, on made-up inputs too
    #[arg(long, value_name = "FILE")]
    pub like: Option<PathBuf>,
    /// The types of the cases, such as "(xs: list<int>) -> int", or `text` [default: inferred]
    #[arg(long, requires = "cases", value_parser = Signature::stated)]
    signature: Option<Signature>,
    /// The rules of a Stack Exchange tag, or `none` [default: inferred]
    #[arg(long, value_name = "NAME", requires = "cases", value_parser = convention)]
    convention: Option<&'static Convention>,
    /// What an entry may count from 0 or 1, and what the cases count it from, such as "answer=0"
    #[arg(long, value_name = "NAME=FIRST", requires = "cases", value_delimiter = ',', value_parser = index)]
    indices: Vec<(String, i64)>,
    /// Which inputs are allowed, such as "n = { from = 1, to = 99 }", or @FILE [default: inferred]
    #[arg(long, value_name = "TOML")]
    inputs: Option<String>,
}

/// What was inferred, as a part of a command's JSON.
#[derive(Default, Serialize)]
pub struct Inference {
    #[serde(skip_serializing_if = "Option::is_none")]
    inferred: Option<Inferred>,
}

pub fn convention(name: &str) -> Result<&'static Convention, String> {
    if name.trim().eq_ignore_ascii_case("none") {
        Ok(&crate::shape::convention::NONE)
    } else {
        Convention::named(name)
    }
}

pub fn index(text: &str) -> Result<(String, i64), String> {
    let parts = text
        .split_once('=')
        .and_then(|(name, first)| Some((name.trim().to_owned(), first.trim().parse().ok()?)));
    parts.ok_or_else(|| {
        "expected a parameter or `answer`, and what the cases count it from, as in answer=0"
            .to_owned()
    })
}

impl PostedOptions {
    pub fn is_used(&self) -> bool {
        self.cases.is_some() || self.like.is_some() || self.inputs.is_some()
    }

    pub fn league(&self, options: &Options, entries: &[PathBuf]) -> Result<League> {
        let from_stdin =
            entries.iter().chain(&self.cases).chain(&self.like).filter(|it| *it == STDIN);
        ensure!(from_stdin.count() < 2, "only one file can be `-`, which is stdin");
        let mut league = match &self.cases {
            None => options.league()?,
            Some(path) => {
                let stated = Stated {
                    signature: self.signature.clone(),
                    convention: self.convention,
                    indices: self.indices.clone(),
                };
                league_of_post(path, &stated, options)?
            }
        };
        let like = self.like.as_ref().map(|path| plain_solution(path, &league)).transpose()?;
        let inputs = all_given(self.inputs.as_slice())?
            .pop()
            .map(|given| String::from_utf8(given.text(false)))
            .transpose()
            .context("--inputs is not UTF-8")?;
        let made_up = (like.is_some() || inputs.is_some()).then_some(MADE_UP);
        league.amendments = Amendments { like, inputs, made_up, fixed_only: false };
        options.ask(|request| league.learn_from_reference(&request));
        Ok(league)
    }

    /// What was inferred for the first challenge of these entries.
    pub fn inference(
        &self,
        league: &League,
        entered: &[ChallengeEntry],
        options: &Options,
    ) -> Result<Inference> {
        let id = entered.iter().map(|it| &*it.challenge).dedup().exactly_one().ok();
        id.filter(|_| self.is_used())
            .map_or(Ok(Inference::default()), |id| Inference::of(league, id, options))
    }

    /// These options again, for a command that tries one input.
    pub fn words(&self) -> Vec<String> {
        let paths = [("--cases", &self.cases), ("--like", &self.like)]
            .map(|(flag, path)| (flag, path.as_ref().map(|it| it.display().to_string())));
        let signature = self
            .signature
            .as_ref()
            .map(|it| if it.is_text() { "text".to_owned() } else { it.to_string() });
        let convention =
            self.convention.map(|it| if it.name.is_empty() { "none" } else { it.name }.to_owned());
        let indices =
            self.indices.iter().map(|(name, first)| ("--indices", Some(format!("{name}={first}"))));
        let all = paths
            .into_iter()
            .chain([("--signature", signature), ("--convention", convention)])
            .chain(indices);
        all.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }
}

/// A workspace, if there is one, lends only its languages and its limits. Nothing is cached.
fn league_of_post(path: &Path, stated: &Stated, options: &Options) -> Result<League> {
    let resources = Resources { cached: false, ..options.resources() };
    let league =
        League::new(options.workspace_if_any()?.map_or_else(Workspace::empty, Ok)?, &resources);
    let posted = options.ask(|request| league.read_posted(path, stated, &request))?;
    Ok(League::new(Workspace { posted: Some(posted), ..league.workspace }, &resources))
}

pub fn plain_solution(path: &Path, league: &League) -> Result<Entry> {
    let entry =
        Entry::read(locate(path, &league.workspace)?, path.display().to_string(), PROGRAM_LIMIT);
    entry.saved()?;
    league
        .languages
        .of(&entry.path)
        .with_context(|| format!("the extension of {} is of no known language", entry.label))?;
    Ok(entry)
}

impl Inference {
    pub fn of(league: &League, id: &str, options: &Options) -> Result<Self> {
        Ok(Inference { inferred: options.ask(|request| league.inferred(id, &request))? })
    }

    /// The fields of `more`, and then this one's.
    pub fn and<T: Serialize>(&self, more: T) -> impl Serialize {
        #[derive(Serialize)]
        struct Both<'a, T> {
            #[serde(flatten)]
            more: T,
            #[serde(flatten)]
            inference: &'a Inference,
        }
        Both { more, inference: self }
    }

    /// A line or two that come before the reports. The inputs matter only if some are `made_up`.
    pub fn in_words(&self, made_up: bool) -> String {
        self.inferred.as_ref().map(|it| terminal::inferred(it, made_up) + "\n").unwrap_or_default()
    }
}
