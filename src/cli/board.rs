//! `judge board`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::{Options, Status, output};
use crate::judging::Suite;
use crate::ranking::{Board, Measure, Row, identity};
use crate::render::terminal;
use crate::value::Verdict;
use crate::workspace::Entry;

#[derive(Args)]
pub struct Arguments {
    /// The challenges to rank [default: all]
    #[arg(value_name = "CHALLENGE")]
    challenges: Vec<String>,
    /// Rank only the entries in this language
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Show only this author's rows, with the ranks that they have among everyone's
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// What to rank by
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Measure,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let judge = options.judge()?;
    let workspace = &judge.workspace;
    let language = arguments.lang.as_deref().map(|name| judge.languages.named(name)).transpose()?;
    let ids = workspace.chosen_ids(&arguments.challenges)?;
    let suites: Vec<Suite> = ids.iter().map(|id| options.suite(&judge, id)).try_collect()?;

    let mut warnings = workspace.misplaced()?;
    let mut entries: Vec<(Entry, &Suite)> = Vec::new();
    for suite in &suites {
        for entry in workspace.entries(&suite.checker.challenge.id, &mut warnings)? {
            let wanted = language.is_none_or(|wanted| {
                judge.language_of(&entry).is_ok_and(|found| found.name == wanted.name)
            });
            if !entry.is_withdrawn() && judge.is_entry(&entry, &mut warnings) && wanted {
                entries.push((entry, suite));
            }
        }
    }
    let progress = output::progress(entries.len());
    let rows = judge.cores.map(&entries, |(entry, suite)| {
        let row = Row::new(workspace.author_of(entry), entry, judge.report(entry, suite));
        progress.inc(1);
        row
    });
    drop(progress);

    let errors =
        rows.iter().map(|row| &row.report).filter(|report| report.verdict == Verdict::JudgeError);
    warnings.extend(errors.filter_map(|report| {
        let message = &report.failure.as_ref()?.message;
        Some(if report.unjudged {
            message.clone()
        } else {
            format!("{} is set aside: {message}", report.path)
        })
    }));
    warnings.iter().unique().for_each(|warning| output::warn(warning));
    let complete = !rows.iter().any(|row| row.report.unjudged);

    let titles = suites
        .iter()
        .map(|suite| &suite.checker.challenge)
        .map(|one| (one.id.clone(), one.title.clone()));
    let mut board = Board::new(titles.collect(), rows, arguments.by);
    if let Some(author) = arguments.author.as_deref().map(identity) {
        board.keep_author(&author);
    }
    options.format.print(&board, || terminal::board(&board))?;
    Ok(if complete { Status::Accepted } else { Status::Failed })
}
