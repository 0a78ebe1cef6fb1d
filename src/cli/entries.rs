//! From the files and flags on a command line to entries, each with its challenge.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::{Options, output};
use crate::judging::{Judge, Report, Suite};
use crate::render::shell;
use crate::workspace::{Entry, STDIN, Words, Workspace};

/// What a sidecar can say, said on the command line. These take precedence.
#[derive(Args)]
pub struct EntryOptions {
    /// The challenge [default: the one that the file's path names]
    #[arg(short, long)]
    challenge: Option<String>,
    /// The language [default: by the file's extension]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Call the entry in this shape only, such as "function order=b,a"
    #[arg(long)]
    shape: Option<String>,
    /// Flags for the interpreter or compiler, such as "-n"; they cost no bytes
    #[arg(long, alias = "flag", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Run and count every byte, even a BOM, CRs and final newlines
    #[arg(long)]
    raw: bool,
}

/// Entries, each with the id of its challenge.
pub type Chosen = Vec<(Entry, String)>;

impl EntryOptions {
    /// The entries at `paths`. A folder means all the entries in it.
    pub fn choose(&self, paths: &[PathBuf], judge: &Judge) -> Result<Chosen> {
        let workspace = &judge.workspace;
        let named =
            self.challenge.as_deref().map(|name| workspace.challenge_id(name)).transpose()?;
        self.lang.as_deref().map(|name| judge.languages.named(name)).transpose()?;
        let mut chosen = Vec::new();
        for path in paths {
            for mut entry in self.at(path, judge)? {
                let challenge = named
                    .clone()
                    .or_else(|| workspace.challenge_of(&entry.path))
                    .with_context(|| {
                        format!(
                            "cannot tell which challenge {} is for; name it with -c CHALLENGE",
                            entry.label
                        )
                    })?;
                if let Ok(sidecar) = &mut entry.sidecar {
                    sidecar.language = self.lang.clone().or(sidecar.language.take());
                    sidecar.shape = self.shape.clone().or(sidecar.shape.take());
                    sidecar.raw |= self.raw;
                    if !self.flags.is_empty() {
                        sidecar.flags = Words(
                            self.flags.join(" ").split_whitespace().map(str::to_owned).collect(),
                        );
                    }
                }
                chosen.push((entry, challenge));
            }
        }
        Ok(chosen)
    }

    fn at(&self, given: &Path, judge: &Judge) -> Result<Vec<Entry>> {
        let label = given.display().to_string();
        if given == STDIN {
            ensure!(
                self.lang.is_some(),
                "an entry on stdin has no extension; name its language with --lang"
            );
            return Ok(vec![Entry::open(given.to_owned(), label)]);
        }
        let path = locate(given, &judge.workspace)?;
        if !path.is_dir() {
            return Ok(vec![Entry::open(path, label)]);
        }
        let mut warnings = Vec::new();
        let label_of = |file: &Path| {
            given.join(file.strip_prefix(&path).unwrap_or(file)).display().to_string()
        };
        let mut entries = Entry::all_in(&path, label_of, &mut warnings)?;
        entries.retain(|entry| !entry.is_withdrawn() && judge.is_entry(entry, &mut warnings));
        warnings.iter().for_each(|warning| output::warn(warning));
        ensure!(!entries.is_empty(), "there is no entry in {label}");
        Ok(entries)
    }
}

/// A path from the command line: from the current folder, or else from the workspace.
pub fn locate(given: &Path, workspace: &Workspace) -> Result<PathBuf> {
    let found =
        [given.to_owned(), workspace.root.join(given)].into_iter().find(|path| path.exists());
    found.with_context(|| format!("there is no file or folder {}", given.display()))
}

/// The suites with these `ids`. Meanwhile, the toolchains that `chosen` will need are looked for.
pub fn suites<'a>(
    ids: impl IntoIterator<Item = &'a String>,
    chosen: &Chosen,
    judge: &Judge,
    seed: &str,
) -> Result<BTreeMap<String, Suite>> {
    let languages = chosen.iter().filter_map(|(entry, _)| judge.language_of(entry).ok());
    std::thread::scope(|scope| {
        for language in languages.unique_by(|language| &language.name) {
            // A failure is kept, and reported with each entry that it affects.
            let find = || {
                if judge.cache.is_on() {
                    drop(language.digest())
                } else {
                    drop(language.toolchain())
                }
            };
            let _ = std::thread::Builder::new().spawn_scoped(scope, find);
        }
        ids.into_iter().unique().map(|id| Ok((id.clone(), judge.suite(id, seed)?))).collect()
    })
}

/// Gives a failure the command that runs the entry on its input again. The seed is no part of it.
pub fn add_rerun(report: &mut Report, entry: &Entry, options: &Options) {
    let (Some(failure), Some(shape), Ok(sidecar)) =
        (&mut report.failure, &report.shape, &entry.sidecar)
    else {
        return;
    };
    let Some(values) = failure.shown.typed.as_ref().filter(|values| !values.is_empty()) else {
        return;
    };
    let directory = options.directory.as_ref().map(|folder| folder.to_string_lossy());
    let flags = sidecar.flags.0.join(" ");
    let pairs = [
        ("-C", directory.as_deref()),
        ("-c", Some(&*report.challenge)),
        ("--lang", sidecar.language.as_deref()),
        ("--flags", Some(&*flags).filter(|flags| !flags.is_empty())),
        ("--shape", Some(shape)),
    ];
    let pairs = pairs
        .into_iter()
        .filter_map(|(flag, value)| Some([flag, value?]))
        .chain(values.iter().map(|value| ["-i", value]));
    let switches = [("--raw", sidecar.raw), ("--no-sandbox", options.no_sandbox)]
        .into_iter()
        .filter(|(_, on)| *on);
    let path = if entry.label.starts_with('-') && entry.label != STDIN {
        format!("./{}", entry.label)
    } else {
        entry.label.clone()
    };
    let words = ["judge", "check", &path]
        .into_iter()
        .chain(switches.map(|(flag, _)| flag))
        .chain(pairs.flatten());
    failure.rerun = Some(shell::command(words));
}
