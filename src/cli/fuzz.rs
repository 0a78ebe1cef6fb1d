//! `judge fuzz`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::check::Reports;
use super::entries::{EntryOptions, add_rerun};
use super::posted::PostedOptions;
use super::{Options, Status};
use crate::league::Request;
use crate::render::terminal;
use crate::value::amounts::parse_time;

#[derive(Args)]
pub struct FuzzArguments {
    /// Entries; a folder means all in it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryOptions,
    /// How long to spend on each entry
    #[arg(long, default_value = "10s", value_parser = parse_time)]
    time: Duration,
    /// Add each counterexample to its challenge's cases
    #[arg(long, conflicts_with = "cases")]
    save: bool,
    #[command(flatten)]
    posted: PostedOptions,
}

pub fn run(arguments: &FuzzArguments, options: &Options) -> Result<Status> {
    let league = arguments.posted.league(options, &arguments.files)?;
    let entered = arguments.entry.choose(&arguments.files, &league)?;
    let fresh = fresh_seed()?;
    let (seed, shown) =
        options.seed_from_flag().map_or((&*fresh, Some(&fresh)), |given| (given, None));
    let (mut reports, saved) = options.ask(|request| {
        // Here `--seed` replays a hunt, so the usual cases keep their usual seed.
        let request = Request { secret_seed: options.seed_from_environment(), ..request };
        league.fuzz(&entered, (seed, arguments.time, arguments.save), &request)
    })?;
    for (report, to_judge) in reports.iter_mut().zip(&entered) {
        add_rerun(report, &to_judge.entry, options, &arguments.posted.words());
    }
    let footer = shown.map_or(String::new(), |seed| {
        format!("\nseed {seed}; --seed {seed} tries the same cases again\n")
    });
    let inference = arguments.posted.inference(&league, &entered, options)?;
    let data = Reports {
        reports: &reports,
        more: inference.and(json!({ "seed": shown, "saved": saved })),
    };
    options
        .format
        .print(&data, || inference.in_words(true) + &terminal::reports(&reports) + &footer)?;
    Ok(Status::of(reports.iter().map(|report| report.verdict)))
}

/// A seed that no earlier run has had.
pub fn fresh_seed() -> Result<String> {
    let drawn = getrandom::u64().map_err(|error| anyhow::anyhow!("cannot draw a seed: {error}"))?;
    Ok((drawn >> 24).to_string())
}
