//! `judge check`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;

use super::entries::{Chosen, EntryOptions, add_rerun, suites};
use super::output::{self, Format};
use super::values::own_case;
use super::{Options, Status, rows, watch};
use crate::judging::{Judge, Report, Suite, Terms};
use crate::render::{markdown, terminal};
use crate::workspace::Entry;

#[derive(Args)]
pub struct Arguments {
    /// Entries; a folder means all in it, and `-` means stdin
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryOptions,
    /// Try your own input; give it once for each argument. Any value may be @FILE
    #[arg(short, long, value_name = "VALUE", allow_hyphen_values = true)]
    input: Vec<String>,
    /// Judge again on each save
    #[arg(short, long)]
    watch: bool,
    /// Whose earlier sizes --format markdown strikes through [default: the entry's author, or git's user.name]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
}

/// Entries, and the reports on them in the same order.
pub struct Checked {
    pub judge: Judge,
    pub chosen: Chosen,
    pub suites: BTreeMap<String, Suite>,
    pub reports: Vec<Report>,
}

#[derive(Serialize)]
pub struct Reports<'a, T: Serialize> {
    pub reports: &'a [Report],
    #[serde(flatten)]
    pub more: T,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    if arguments.watch {
        return watch::run(arguments, options);
    }
    let checked = check(arguments, options, options.judge()?, Terms::default())?;
    print(&checked, arguments, options)?;
    Ok(Status::of(checked.reports.iter().map(|report| report.verdict)))
}

pub fn check(
    arguments: &Arguments,
    options: &Options,
    judge: Judge,
    terms: Terms,
) -> Result<Checked> {
    ensure!(
        arguments.input.is_empty() || options.format != Format::Markdown,
        "a post needs every case judged; leave out -i"
    );
    let mut chosen = arguments.entry.choose(&arguments.files, &judge)?;
    let suites =
        suites(chosen.iter().map(|(_, id)| id), &chosen, &judge, options.seed(&judge.workspace))?;
    if options.format == Format::Markdown {
        for (entry, id) in &mut chosen {
            entry.hold(suites[id].checker.challenge.limits.source)?;
        }
    }
    let mut own = BTreeMap::new();
    for (id, suite) in suites.iter().filter(|_| !arguments.input.is_empty()) {
        own.insert(id, own_case(&arguments.input, &suite.checker)?);
    }
    // A bar would be in the way of what a listener prints.
    let progress =
        terms.listener.map_or_else(|| output::progress(chosen.len()), |_| ProgressBar::hidden());
    let reports = judge.cores.map(&chosen, |(entry, id)| {
        let mut report = match own.get(id) {
            Some(case) => judge.try_case(entry, &suites[id], case),
            None => judge.report(entry, &suites[id], terms),
        };
        if own.is_empty() {
            add_rerun(&mut report, entry, options);
        }
        progress.inc(1);
        report
    });
    Ok(Checked { judge, chosen, suites, reports })
}

pub fn print(checked: &Checked, arguments: &Arguments, options: &Options) -> Result<()> {
    let Checked { judge, chosen, suites, reports } = checked;
    if options.format != Format::Markdown {
        return options.format.print(&Reports { reports, more: () }, || terminal::reports(reports));
    }
    let post = |((entry, id), report): (&(Entry, String), &Report)| {
        let code = entry.source(suites[id].checker.challenge.limits.source)?.code;
        anyhow::Ok(markdown::post(
            report,
            &code,
            &earlier_sizes(judge, &suites[id], entry, report, arguments)?,
        ))
    };
    let posts: Vec<String> = chosen.iter().zip(reports).map(post).try_collect()?;
    output::print(&posts.join("\n"))
}

/// The larger sizes at which the author's entries in this language pass, the largest first.
fn earlier_sizes(
    judge: &Judge,
    suite: &Suite,
    entry: &Entry,
    report: &Report,
    arguments: &Arguments,
) -> Result<Vec<u64>> {
    let author = rows::author(judge, entry, arguments.author.as_deref());
    let Some(author) = author.filter(|_| report.is_accepted()) else { return Ok(Vec::new()) };
    let longer = rows::some(judge, suite, |other, bytes| {
        bytes > report.bytes && rows::is_own(judge, other, &author, &report.language)
    })?;
    Ok(longer
        .iter()
        .filter(|row| row.report.is_accepted())
        .map(|row| row.report.bytes)
        .rev()
        .dedup()
        .collect())
}
