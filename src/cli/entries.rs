//! From the files and flags on a command line to entries, each with its challenge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Options, output};
use crate::language::Languages;
use crate::league::{ChallengeEntry, League, Report};
use crate::render::shell;
use crate::workspace::{Entry, STDIN, Words, Workspace, paths_in};

/// What a sidecar can say, said on the command line. These take precedence.
#[derive(Args)]
pub struct EntryOptions {
    /// The challenge [default: the one that the file's path names]
    #[arg(short, long)]
    pub challenge: Option<String>,
    /// The language [default: by the file's extension]
    #[arg(long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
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

impl EntryOptions {
    /// Reads the entries at `paths`. A folder means all the entries in it.
    pub fn choose(&self, paths: &[PathBuf], league: &League) -> Result<Vec<ChallengeEntry>> {
        let workspace = &league.workspace;
        let named =
            self.challenge.as_deref().map(|name| workspace.challenge_id(name)).transpose()?;
        let named = named.or_else(|| Some(workspace.posted.as_ref()?.challenge.id.clone()));
        self.lang.as_deref().map(|name| league.languages.named(name)).transpose()?;
        let read = |path: PathBuf, label: String, may_be_post: bool| {
            let challenge = named.clone().or_else(|| workspace.challenge_of(&path));
            let limit = challenge.as_ref().map_or(0, |id| league.source_limit(id));
            let entry = if may_be_post {
                self.read(&path, label, limit, &league.languages)?
            } else {
                Entry::read(path, label, limit)
            };
            Ok((entry, challenge))
        };
        let mut entered = Vec::new();
        for path in paths {
            for (mut entry, challenge) in self.at(path, league, read)? {
                let challenge = challenge.with_context(|| {
                    format!(
                        "cannot tell which challenge {} is for; name it with -c CHALLENGE",
                        entry.label
                    )
                })?;
                self.apply(&mut entry);
                entered.push(ChallengeEntry { entry, challenge });
            }
        }
        Ok(entered)
    }

    /// The entry in a file that the user has named, which may hold a whole answer.
    pub fn read(
        &self,
        path: &Path,
        label: String,
        limit: u64,
        languages: &Languages,
    ) -> Result<Entry> {
        match Entry::is_post(path, self.lang.is_some(), languages) {
            true => Entry::of_post(path, label, self.lang.as_deref(), languages),
            false => Ok(Entry::read(path.to_owned(), label, limit)),
        }
    }

    /// Whether they say how an entry is run or counted.
    pub fn has_any_for_running(&self) -> bool {
        self.shape.is_some() || !self.flags.is_empty() || self.raw
    }

    pub fn apply(&self, entry: &mut Entry) {
        if let Ok(sidecar) = &mut entry.sidecar {
            sidecar.language = self.lang.clone().or(sidecar.language.take());
            sidecar.shape = self.shape.clone().or(sidecar.shape.take());
            sidecar.raw |= self.raw;
            if !self.flags.is_empty() {
                sidecar.flags =
                    Words(self.flags.join(" ").split_whitespace().map(str::to_owned).collect());
            }
        }
    }

    /// The entries at one path, each with its challenge if that is known.
    fn at(
        &self,
        given: &Path,
        league: &League,
        read: impl Fn(PathBuf, String, bool) -> Result<(Entry, Option<String>)>,
    ) -> Result<Vec<(Entry, Option<String>)>> {
        let label = given.display().to_string();
        if given == STDIN {
            return Ok(vec![read(given.to_owned(), label, true)?]);
        }
        let path = locate(given, &league.workspace)?;
        if !path.is_dir() {
            return Ok(vec![read(path, label, true)?]);
        }
        let mut warnings = Vec::new();
        let label_of = |file: &Path| {
            given.join(file.strip_prefix(&path).unwrap_or(file)).display().to_string()
        };
        let files = paths_in(&path, label_of, &mut warnings)?;
        let mut entries: Vec<_> = files
            .iter()
            .map(|file| read(file.clone(), label_of(file), false))
            .collect::<Result<_>>()?;
        entries.retain(|(entry, _)| {
            !entry.is_withdrawn() && entry.is_entry(&league.languages, &mut warnings)
        });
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

/// Who an entry is by: as `named` on the command line, else by its sidecar or path, else as git says.
pub fn author(league: &League, entry: &Entry, named: Option<&str>) -> Option<String> {
    let workspace = &league.workspace;
    named
        .map(str::to_owned)
        .or_else(|| workspace.known_author(entry))
        .or_else(|| git_user(workspace))
}

/// The name that git would put on a commit in the workspace.
fn git_user(workspace: &Workspace) -> Option<String> {
    let mut git = std::process::Command::new("git");
    let output = git.args(["config", "user.name"]).current_dir(&workspace.root).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
}

/// Adds what the entry's post says of it, if it came in one.
pub fn add_claim(report: &mut Report, entry: &Entry) {
    if let Some(claim) = &entry.claim {
        report.claimed = claim.size;
        report.notes.splice(..0, claim.notes.clone());
    }
}

/// Gives a failure the command that runs the entry on its input again. The seed is no part of it.
/// `place` is the words that say where the challenge is, besides its name.
pub fn add_rerun(report: &mut Report, entry: &Entry, options: &Options, place: &[String]) {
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
        ("-c", Some(&*report.challenge).filter(|_| !place.iter().any(|it| it == "--cases"))),
        (
            "--lang",
            sidecar
                .language
                .as_deref()
                .filter(|_| entry.claim.is_none() || Entry::is_post_in_any_language(&entry.path)),
        ),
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
        .chain(place.iter().map(String::as_str))
        .chain(pairs.flatten());
    failure.rerun = Some(shell::command(words));
}
