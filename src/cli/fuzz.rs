//! `judge fuzz`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::check::Reports;
use super::entries::{EntryOptions, add_rerun, suites};
use super::{Options, Status, output};
use crate::render::terminal;
use crate::workspace::parse_time;

#[derive(Args)]
pub struct Arguments {
    /// Entries; a folder means all in it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryOptions,
    /// How long to spend on each entry
    #[arg(long, default_value = "10s", value_parser = parse_time)]
    time: Duration,
    /// Add each counterexample to its challenge's cases
    #[arg(long)]
    save: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let judge = options.judge()?;
    let chosen = arguments.entry.choose(&arguments.files, &judge)?;
    // Here `--seed` replays a hunt, so the usual cases keep their usual seed.
    let usual = options.seed_from_environment().unwrap_or(&judge.workspace.settings.seed);
    let suites = suites(chosen.iter().map(|(_, id)| id), &chosen, &judge, usual)?;
    let lacking = suites.values().filter(|suite| !suite.checker.can_generate()).collect_vec();
    for suite in &lacking {
        let problem = format!(
            "there are no fresh cases to try: {} exports no `generate`",
            suite.checker.challenge.label("rules.js")
        );
        anyhow::ensure!(lacking.len() < suites.len(), problem);
        output::warn(&problem);
    }
    let fresh =
        (getrandom::u64().map_err(|error| anyhow::anyhow!("cannot draw a seed: {error}"))? >> 24)
            .to_string();
    let (seed, shown) =
        options.seed_from_flag().map_or((&*fresh, Some(&fresh)), |given| (given, None));

    let progress = output::progress(chosen.len());
    let found = judge.cores.map(&chosen, |(entry, id)| {
        let fuzzed = judge.fuzz(entry, &suites[id], seed, arguments.time);
        progress.inc(1);
        fuzzed
    });
    drop(progress);
    let (mut reports, mut saved) = (Vec::new(), Vec::new());
    for ((entry, id), fuzzed) in chosen.iter().zip(found) {
        let mut report = fuzzed.report;
        if let Some(case) = fuzzed.counterexample.filter(|_| arguments.save) {
            let file = suites[id].checker.challenge.save_case(&case)?;
            report.notes.push(
                file.as_ref().map_or("this input is among the cases already".to_owned(), |file| {
                    format!("saved as {file}")
                }),
            );
            saved.extend(file);
        }
        add_rerun(&mut report, entry, options);
        reports.push(report);
    }
    let footer = shown.map_or(String::new(), |seed| {
        format!("\nseed {seed}; --seed {seed} tries the same cases again\n")
    });
    let data = Reports { reports: &reports, more: json!({ "seed": shown, "saved": saved }) };
    options.format.print(&data, || terminal::reports(&reports) + &footer)?;
    Ok(Status::of(reports.iter().map(|report| report.verdict)))
}
