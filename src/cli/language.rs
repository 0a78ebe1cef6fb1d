//! `judge language`

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{Options, Status};
use crate::language::title;
use crate::league::{CheckResult, Conformance};
use crate::render::terminal::{BAD, BOLD, DIM, GOOD, PLAIN, Table, field, paint};

#[derive(Args)]
pub struct LanguageArguments {
    #[command(subcommand)]
    action: LanguageAction,
}

#[derive(Subcommand)]
enum LanguageAction {
    /// Write a built-in language's folder into languages/, to change it or to start another from it
    Copy {
        language: String,
        /// The name of the copy [default: the same, which overrides the built-in one]
        name: Option<String>,
    },
    /// Put languages and their harnesses through the conformance suite
    Test {
        /// [default: those in languages/]
        #[arg(value_name = "LANGUAGE")]
        languages: Vec<String>,
    },
}

pub fn run(arguments: &LanguageArguments, options: &Options) -> Result<Status> {
    match &arguments.action {
        LanguageAction::Copy { language, name } => {
            let name = name.as_ref().unwrap_or(language);
            let files = options.workspace()?.copy_language(language, name)?;
            let lines = || files.iter().map(|file| format!("wrote {file}\n")).collect();
            options.format.print(&json!({ "files": files }), lines).map(|()| Status::Accepted)
        }
        LanguageAction::Test { languages } => {
            let league = options.league_if_any()?;
            let all = options.ask(|request| league.conformance(languages, &request))?;
            options
                .format
                .print(&json!({ "languages": all }), || all.iter().map(text).collect())?;
            let is_sound = all.iter().flat_map(|it| &it.checks).all(|it| it.problem.is_none());
            Ok(if is_sound { Status::Accepted } else { Status::Rejected })
        }
    }
}

fn text(Conformance { language, checks }: &Conformance) -> String {
    let (mut table, mut problems) = (Table::new(&["", "", ""]), String::new());
    for CheckResult { name, about, skipped, problem } in checks {
        let (state, style) = match problem {
            Some(_) => ("FAILS", BAD),
            None if *skipped => ("no sample", DIM),
            None => ("passes", GOOD),
        };
        table.row([(name.clone(), PLAIN), (state.to_owned(), style), (about.clone(), DIM)]);
        problems.extend(problem.iter().map(|problem| field(name, problem)));
    }
    format!("{}\n{}{problems}\n", paint(BOLD, title(language)), table.render())
}
