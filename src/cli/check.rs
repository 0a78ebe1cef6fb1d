//! `judge check`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::entries::{EntryOptions, suites};
use super::{Options, Status, output};
use crate::render::terminal;

#[derive(Args)]
pub struct Arguments {
    /// Entries; a folder means all in it, and `-` means stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryOptions,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let judge = options.judge()?;
    let chosen = arguments.entry.choose(&arguments.files, &judge)?;
    let suites = suites(&chosen, &judge, options)?;
    let progress = output::progress(chosen.len());
    let reports = judge.cores.map(&chosen, |(entry, id)| {
        let report = judge.report(entry, &suites[id]);
        progress.inc(1);
        report
    });
    drop(progress);
    options.format.print(&json!({ "reports": reports }), || terminal::reports(&reports))?;
    Ok(Status::of(reports.iter().map(|report| report.verdict)))
}
