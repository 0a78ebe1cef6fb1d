//! `judge submit`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use jiff::{Timestamp, Unit};
use serde::Serialize;
use serde_json::json;

use super::check::Reports;
use super::entries::{EntryOptions, add_rerun};
use super::{Options, Status, output, rows};
use crate::cache::Key;
use crate::judging::{Judge, Report, Suite, Terms};
use crate::language::title;
use crate::ranking::{Board, Measure, Row};
use crate::render::terminal::{self, field, gap_to_leader};
use crate::value::text::count;
use crate::workspace::{Entry, Moment, Sidecar, extension, identity, tidy_name};

#[derive(Args)]
pub struct Arguments {
    /// The entry; `-` means stdin
    file: PathBuf,
    #[command(flatten)]
    entry: EntryOptions,
    /// Who it is by [default: git's user.name]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Where it is posted
    #[arg(long, value_name = "URL")]
    link: Option<String>,
}

/// What came of filing an entry.
#[derive(Serialize)]
struct Submission {
    path: String,
    author: String,
    /// False if the author had filed this very entry before.
    new: bool,
    /// Those of the author's best entry in this language, which may be an earlier one.
    rank: Option<usize>,
    language_rank: Option<usize>,
    /// Bytes saved on the author's best so far in this language. Below zero if it is longer.
    saved: Option<i64>,
    /// Bytes behind the shortest entry.
    gap: u64,
    #[serde(skip)]
    leader: String,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let judge = options.judge()?;
    ensure!(!arguments.file.is_dir(), "submit takes one file, not a folder");
    let (mut entry, id) =
        arguments.entry.choose(std::slice::from_ref(&arguments.file), &judge)?.swap_remove(0);
    let author = rows::author(&judge, &entry, arguments.author.as_deref());
    let author =
        tidy_name(&author.context("name the author with --author, or set git's user.name")?)?;
    let suite = judge.suite(&id, options.seed(&judge.workspace))?;
    // The bytes that are filed are the ones that were judged, whatever an editor does meanwhile.
    entry.hold(suite.checker.challenge.limits.source)?;

    let mut report = judge.report(&entry, &suite, Terms::CONFIRMED);
    add_rerun(&mut report, &entry, options);
    let mut submission = None;
    if report.is_accepted() {
        let (filed, new) = file(&judge, &suite, &entry, &author, arguments.link.clone())?;
        submission = Some(place(&judge, &suite, &filed, &report, author, new)?);
    }
    let reports = [report];
    let text = || {
        terminal::reports(&reports)
            + &submission
                .as_ref()
                .map_or_else(|| field("filed", "nothing"), |filed| describe(filed, &reports[0]))
    };
    options
        .format
        .print(&Reports { reports: &reports, more: json!({ "submission": submission }) }, text)?;
    Ok(Status::of([reports[0].verdict]))
}

/// Files the entry, unless the author has already. Tells whether it is new.
fn file(
    judge: &Judge,
    suite: &Suite,
    entry: &Entry,
    author: &str,
    link: Option<String>,
) -> Result<(Entry, bool)> {
    let (challenge, language) = (&suite.checker.challenge, judge.language_of(entry)?);
    let (given, code) =
        (entry.sidecar.clone().unwrap_or_default(), entry.source(challenge.limits.source)?.code);
    let is_same = |other: &Entry| {
        rows::is_own(judge, other, author, &language.name)
            && other.sidecar.as_ref().is_ok_and(|it| it.flags.0 == given.flags.0)
            && other.source(challenge.limits.source).is_ok_and(|source| source.code == code)
    };
    // A twin that is pinned to a shape in which it fails is no twin.
    let serves = |other: &Entry| {
        is_same(other) && judge.report(other, suite, Terms::CONFIRMED).is_accepted()
    };
    if let Some(twin) = rows::filed(judge, &challenge.id, &mut Vec::new())?.into_iter().find(serves)
    {
        if link.is_some() {
            output::warn(&format!(
                "the entry is filed already, so --link is not used; `link` in {}.toml sets it",
                twin.label
            ));
        }
        if twin.is_withdrawn() {
            twin.set_withdrawn(false)?;
        }
        return Ok((Entry::open(twin.path, twin.label), false));
    }
    let sidecar = Sidecar {
        author: Some(author.to_owned()),
        submitted: Some(Moment(Timestamp::now().round(Unit::Millisecond)?)),
        language: Some(language.name.clone()),
        link: link.or(given.link.clone()),
        withdrawn: false,
        ..given.clone()
    };
    // The name comes from the content, so equal submissions meet in one file and others never do.
    let facts =
        format!("{:?}", (identity(author), &language.name, &sidecar.flags.0, &sidecar.shape));
    let hash = Key::new("entry").and(&code).and(facts).hash().to_hex();
    let own = extension(&entry.path);
    let extension =
        language.extensions.iter().find(|known| **known == own).or(language.extensions.first());
    let name =
        format!("{}-{}.{}", code.len(), &hash[..12], extension.map_or("entry", String::as_str));
    let (filed, new) = judge.workspace.file_entry(
        &challenge.id,
        &name,
        &entry.saved(challenge.limits.source)?,
        &sidecar,
    )?;
    ensure!(
        is_same(&filed),
        "{} or its sidecar is in the way: it has been changed since it was filed",
        filed.label
    );
    Ok((filed, new))
}

/// Where the filed entry stands. Only the entries that bear on that are judged.
fn place(
    judge: &Judge,
    suite: &Suite,
    filed: &Entry,
    report: &Report,
    author: String,
    new: bool,
) -> Result<Submission> {
    let is_own = |entry: &Entry| rows::is_own(judge, entry, &author, &report.language);
    let mut all = rows::some(judge, suite, |entry, bytes| {
        entry.label != filed.label && (bytes <= report.bytes || is_own(entry))
    })?;
    let is_mine = |row: &&Row| {
        identity(&row.author) == identity(&author) && row.report.language == report.language
    };
    let passing = || all.iter().filter(|row| row.report.is_accepted());
    let best_before = passing().filter(is_mine).map(|row| row.report.bytes).min();
    let leader = passing().find(|row| row.report.bytes <= report.bytes).cloned();

    all.push(Row::new(author.clone(), filed, report.clone()));
    let board = Board::new(vec![(report.challenge.clone(), String::new())], all, Measure::Bytes);
    let row = board.challenges[0].ranking.iter().find(is_mine);
    Ok(Submission {
        path: filed.label.clone(),
        rank: row.and_then(|row| row.rank),
        language_rank: row.and_then(|row| row.language_rank),
        saved: best_before.map(|best| best as i64 - report.bytes as i64),
        gap: leader.as_ref().map_or(0, |leader| report.bytes - leader.report.bytes),
        leader: leader.map_or("this is the shortest entry".to_owned(), |leader| {
            gap_to_leader(report.bytes, Some(&leader))
        }),
        author,
        new,
    })
}

fn describe(submission: &Submission, report: &Report) -> String {
    let Submission { path, author, new, rank, language_rank, saved, leader, .. } = submission;
    let language = title(&report.language);
    let saving = match *saved {
        None => format!("it is {author}'s first in {language}"),
        Some(0) => "nothing; the earlier entry of this size keeps its place".to_owned(),
        Some(bytes @ 1..) => count(bytes as usize, "byte"),
        Some(bytes) => format!(
            "nothing; {author}'s best is {} shorter, and stays on the board",
            count(-bytes as usize, "byte")
        ),
    };
    let ranks = format!(
        "{} overall, {} in {language}",
        rank.unwrap_or_default(),
        language_rank.unwrap_or_default()
    );
    let filed = if *new { path.clone() } else { format!("already, as {path}") };
    [("filed", &filed), ("rank", &ranks), ("saved", &saving), ("leader", leader)]
        .map(|(label, text)| field(label, text))
        .concat()
}
