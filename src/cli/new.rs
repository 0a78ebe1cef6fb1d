//! `judge new`

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;

use super::{Options, Status};
use crate::value::Signature;

#[derive(Args)]
pub struct Arguments {
    /// The name of the challenge's folder
    challenge: String,
    /// The types of the input and the answer
    #[arg(long, default_value = "(numbers: list<int>) -> int")]
    signature: String,
    /// Start a text challenge, for full programs
    #[arg(long, conflicts_with = "signature")]
    text: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let signature = match arguments.text {
        true => Signature::text(),
        false => Signature::parse(&arguments.signature)
            .map_err(|problem| anyhow!("--signature: {problem}"))?,
    };
    let id = &arguments.challenge;
    let files = options.workspace()?.new_challenge(id, &signature)?;
    let text = || {
        format!(
            "Wrote\n  {}\nChange them to suit, then run `judge lint {id}`.\n",
            files.join("\n  ")
        )
    };
    options.format.print(&json!({ "written": files }), text)?;
    Ok(Status::Accepted)
}
