//! `judge new`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;

use super::posted::{convention, league_of_post, plain_solution};
use super::{Options, Status, output};
use crate::shape::{Convention, convention::NONE};
use crate::value::Signature;
use crate::workspace::{Beginning, Stated};

#[derive(Args)]
pub struct NewArguments {
    /// The name of the challenge's folder
    challenge: String,
    /// Take the test cases from this file, and infer the rest from them; `-` means stdin
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// A plain solution, which answers the inputs that the judge makes up
    #[arg(long, value_name = "FILE", requires = "from")]
    reference: Option<PathBuf>,
    /// The types of the input and the answer, such as "(numbers: list<int>) -> int"
    #[arg(long)]
    signature: Option<String>,
    /// Start a text challenge, for full programs
    #[arg(long, conflicts_with = "signature")]
    text: bool,
    /// The rules of a Stack Exchange tag: decision-problem, sequence, ascii-art, quine or none
    #[arg(long, value_name = "NAME", conflicts_with = "text", value_parser = convention)]
    convention: Option<&'static Convention>,
}

const SIGNATURE: &str = "(numbers: list<int>) -> int";

impl NewArguments {
    /// Nothing if it is to be inferred.
    fn signature(&self) -> Result<Option<Signature>> {
        let usual = self
            .convention
            .filter(|it| !it.name.is_empty())
            .map_or(Some(SIGNATURE), |it| it.starter);
        let signature = match (self.signature.as_deref(), usual) {
            (Some(written), _) => Signature::parse(written),
            _ if self.text => Ok(Signature::text()),
            _ if self.from.is_some() => return Ok(None),
            (None, usual) => usual.map_or_else(|| Ok(Signature::text()), Signature::parse),
        };
        let checked = |signature| {
            self.convention.unwrap_or(&NONE).check(&signature).map(|()| Some(signature))
        };
        signature.and_then(checked).map_err(|problem| anyhow!("--signature: {problem}"))
    }
}

pub fn run(arguments: &NewArguments, options: &Options) -> Result<Status> {
    let (id, workspace) = (&arguments.challenge, options.workspace()?);
    let stated = Stated { signature: arguments.signature()?, convention: arguments.convention };
    let (mut posted, mut reference) = (None, None);
    if let Some(path) = &arguments.from {
        let mut league = league_of_post(path, &stated, options)?;
        reference =
            arguments.reference.as_ref().map(|it| plain_solution(it, &league)).transpose()?;
        league.amendments.like = reference.clone();
        options.ask(|request| league.sharpen_tolerance(&request));
        options.ask(|request| league.try_reference(&request))?;
        posted = league.workspace.posted.clone();
    }
    let (signature, convention) = match &posted {
        Some(it) => (it.challenge.signature.clone(), it.challenge.leeway.convention),
        None => {
            (stated.signature.unwrap_or_else(Signature::text), stated.convention.unwrap_or(&NONE))
        }
    };
    let beginning = Beginning {
        signature: &signature,
        convention,
        posted: posted.as_ref(),
        reference: reference.as_ref(),
    };
    let files = workspace.new_challenge(id, &beginning)?;
    if workspace.server_data().exists() && workspace.settings.schedule.opens.is_none() {
        output::warn(
            "a server shows this challenge at once; `opens` in its challenge.toml keeps it back",
        );
    }
    let next = match posted {
        Some(_) => "Write the statement, and correct what challenge.toml has inferred",
        None if convention.wants_source => "Write the statement",
        None => "Write the statement and add cases",
    };
    let text = || format!("Wrote\n  {}\n{next}. Then run `judge lint {id}`.\n", files.join("\n  "));
    options.format.print(&json!({ "written": files }), text)?;
    Ok(Status::Accepted)
}
