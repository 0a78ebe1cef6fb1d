//! `judge verify`

use anyhow::{Result, bail};
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::values::{own_case, text_of};
use super::{Options, Status};
use crate::judging::{Cores, Suite, verify};
use crate::render::terminal;
use crate::value::text::suggest;
use crate::workspace::Case;

#[derive(Args)]
pub struct Arguments {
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

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let workspace = options.workspace()?;
    let mut checker = options.checker(&workspace, &arguments.challenge)?;
    let case = match &arguments.case {
        None => own_case(&arguments.input, &checker)?,
        Some(name) if name.starts_with("generated #") => {
            let suite =
                Suite::new(checker, options.seed(&workspace), &Cores::new(1), &Default::default())?;
            checker = suite.checker;
            named(name, suite.cases.iter().map(|case| &**case).collect())?
        }
        Some(name) => checker.complete(named(name, checker.challenge.cases.iter().collect())?)?,
    };
    let (verdict, failure) = verify(
        &checker,
        &case,
        &text_of(&arguments.answer, checker.challenge.checker.minds_line_ends())?,
    );
    let data = json!({ "verdict": verdict, "failure": failure });
    options.format.print(&data, || terminal::verified(verdict, failure.as_ref()))?;
    Ok(Status::of([verdict]))
}

fn named(name: &str, cases: Vec<&Case>) -> Result<Case> {
    match cases.iter().copied().filter(|case| case.name == name).collect_vec()[..] {
        [case] => Ok(case.clone()),
        [] => {
            bail!("unknown case `{name}`; {}", suggest(name, cases.iter().map(|case| &case.name)))
        }
        ref several => {
            let places = several.iter().filter_map(|case| case.place.as_ref()).join(" and ");
            bail!("`{name}` names more than one case, at {places}; give the input with -i")
        }
    }
}
