//! `judge language`

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{Options, Status};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a built-in language's folder into languages/, to change it or to start another from it
    Copy {
        language: String,
        /// The name of the copy [default: the same, which overrides the built-in one]
        name: Option<String>,
    },
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    match &arguments.action {
        Action::Copy { language, name } => {
            let name = name.as_ref().unwrap_or(language);
            let files = options.workspace()?.copy_language(language, name)?;
            let lines = || files.iter().map(|file| format!("wrote {file}\n")).collect();
            options.format.print(&json!({ "files": files }), lines).map(|()| Status::Accepted)
        }
    }
}
