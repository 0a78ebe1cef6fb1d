//! `judge verify`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::values::{all_given, given};
use super::{Options, Status};
use crate::render::terminal;

#[derive(Args)]
pub struct VerifyArguments {
    challenge: String,
    /// One argument of the input; give it once for each. Any value may be @FILE
    #[arg(short, long, value_name = "VALUE", allow_hyphen_values = true)]
    input: Vec<String>,
    /// Take the input from the case with this name
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    case: Option<String>,
    /// The answer to judge
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    answer: String,
}

pub fn run(arguments: &VerifyArguments, options: &Options) -> Result<Status> {
    let league = options.league()?;
    let (input, answer) = (all_given(&arguments.input)?, given(&arguments.answer)?);
    let (verdict, failure) = options.ask(|request| {
        league.verify(&arguments.challenge, (arguments.case.as_deref(), &input), &answer, &request)
    })?;
    let data = json!({ "verdict": verdict, "failure": failure });
    options.format.print(&data, || terminal::verified(verdict, failure.as_ref()))?;
    Ok(Status::of([verdict]))
}
