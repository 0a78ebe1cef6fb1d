//! The entries under `solutions/`, judged into the rows of a board.

use anyhow::Result;
use itertools::Itertools;

use super::output;
use crate::judging::{Judge, Suite, Terms};
use crate::ranking::Row;
use crate::workspace::{Entry, identity};

/// The entries for a challenge, withdrawn ones included.
pub fn filed(judge: &Judge, challenge: &str, warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
    let mut entries = judge.workspace.entries(challenge, warnings)?;
    entries.retain(|entry| judge.is_entry(entry, warnings));
    Ok(entries)
}

pub fn judge_all(judge: &Judge, entries: &[(Entry, &Suite)]) -> Vec<Row> {
    let progress = output::progress(entries.len());
    judge.cores.map(entries, |(entry, suite)| {
        let mut report = judge.report(entry, suite, Terms::CONFIRMED);
        report.lighten();
        progress.inc(1);
        Row::new(judge.workspace.author_of(entry), entry, report)
    })
}

/// The entries in play on one challenge, each with its size, the shortest first.
fn by_size(judge: &Judge, suite: &Suite) -> Result<Vec<(Entry, u64)>> {
    let challenge = &suite.checker.challenge;
    let entries = filed(judge, &challenge.id, &mut Vec::new())?
        .into_iter()
        .filter(|entry| !entry.is_withdrawn());
    let sized = entries.filter_map(|entry| {
        entry.source(challenge.limits.source).ok().map(|source| (entry, source.bytes))
    });
    Ok(sized.sorted_by_key(|(_, bytes)| *bytes).collect())
}

/// The rows of those entries that are `wanted`, by the entry and its size. No other is run.
pub fn some(
    judge: &Judge,
    suite: &Suite,
    wanted: impl Fn(&Entry, u64) -> bool,
) -> Result<Vec<Row>> {
    let entries = by_size(judge, suite)?.into_iter().filter(|(entry, bytes)| wanted(entry, *bytes));
    Ok(judge_all(judge, &entries.map(|(entry, _)| (entry, suite)).collect_vec()))
}

/// The shortest entry that passes, other than `except`.
pub fn leader(judge: &Judge, suite: &Suite, except: &Entry) -> Result<Option<Row>> {
    let except = except.path.canonicalize().ok();
    let others = by_size(judge, suite)?
        .into_iter()
        .filter(|(entry, _)| entry.path.canonicalize().ok() != except);
    Ok(others
        .flat_map(|(entry, _)| judge_all(judge, &[(entry, suite)]))
        .find(|row| row.report.is_accepted()))
}

/// Whether `entry` is by `author` and in `language`.
pub fn is_own(judge: &Judge, entry: &Entry, author: &str, language: &str) -> bool {
    identity(&judge.workspace.author_of(entry)) == identity(author)
        && judge.language_of(entry).is_ok_and(|found| found.name == language)
}

/// Who an entry is by: as `named` on the command line, else by its sidecar or path, else as git says.
pub fn author(judge: &Judge, entry: &Entry, named: Option<&str>) -> Option<String> {
    named
        .map(str::to_owned)
        .or_else(|| judge.workspace.known_author(entry))
        .or_else(|| git_user(judge))
}

/// The name that git would put on a commit in the workspace.
fn git_user(judge: &Judge) -> Option<String> {
    let output = std::process::Command::new("git")
        .args(["config", "user.name"])
        .current_dir(&judge.workspace.root)
        .output()
        .ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
}
