//! `judge new`

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;

use super::{Options, Status, output};
use crate::shape::Convention;
use crate::value::Signature;

#[derive(Args)]
pub struct NewArguments {
    /// The name of the challenge's folder
    challenge: String,
    /// The types of the input and the answer, such as "(numbers: list<int>) -> int"
    #[arg(long)]
    signature: Option<String>,
    /// Start a text challenge, for full programs
    #[arg(long, conflicts_with = "signature")]
    text: bool,
    /// The rules of a Stack Exchange tag: decision-problem, sequence, ascii-art or quine
    #[arg(long, value_name = "NAME", conflicts_with = "text", value_parser = Convention::named)]
    convention: Option<&'static Convention>,
}

const SIGNATURE: &str = "(numbers: list<int>) -> int";

pub fn run(arguments: &NewArguments, options: &Options) -> Result<Status> {
    let usual = arguments.convention.map_or(Some(SIGNATURE), |it| it.starter);
    let signature = arguments.signature.as_deref().or(usual).filter(|_| !arguments.text);
    let signature = signature.map_or_else(|| Ok(Signature::text()), Signature::parse);
    let signature = signature
        .and_then(|signature| {
            arguments.convention.iter().try_for_each(|it| it.check(&signature)).map(|()| signature)
        })
        .map_err(|problem| anyhow!("--signature: {problem}"))?;
    let id = &arguments.challenge;
    let workspace = options.workspace()?;
    let files = workspace.new_challenge(id, &signature, arguments.convention)?;
    if workspace.server_data().exists() && workspace.settings.schedule.opens.is_none() {
        output::warn(
            "a server shows this challenge at once; `opens` in its challenge.toml keeps it back",
        );
    }
    let text = || {
        format!(
            "Wrote\n  {}\nChange them to suit, then run `judge lint {id}`.\n",
            files.join("\n  ")
        )
    };
    options.format.print(&json!({ "written": files }), text)?;
    Ok(Status::Accepted)
}
