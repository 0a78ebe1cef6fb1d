//! `judge harden`

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Options, Status, fuzz};
use crate::render::terminal;
use crate::value::amounts::parse_time;

#[derive(Args)]
pub struct HardenArguments {
    /// The challenges to harden [default: all]
    #[arg(value_name = "CHALLENGE")]
    challenges: Vec<String>,
    /// How long to spend on each challenge
    #[arg(long, default_value = "30s", value_parser = parse_time)]
    time: Duration,
    /// Add the cases that are found, where their answers are known
    #[arg(long)]
    save: bool,
}

pub fn run(arguments: &HardenArguments, options: &Options) -> Result<Status> {
    let (league, seed) = (options.league()?, fuzz::fresh_seed()?);
    let all = options.ask(|request| {
        league.harden(&arguments.challenges, (&seed, arguments.time, arguments.save), &request)
    })?;
    options.format.print(&json!({ "challenges": all }), || terminal::hardenings(&all))?;
    Ok(if all.iter().all(|it| it.findings.is_empty()) {
        Status::Accepted
    } else {
        Status::Rejected
    })
}
