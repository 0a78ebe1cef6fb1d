//! The command line: its arguments, and one file for each command.

mod board;
mod check;
mod doctor;
mod entries;
mod output;
mod show;
mod values;
mod verify;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::judging::{Cores, Judge, Suite};
use crate::language::Languages;
use crate::sandbox::Sandbox;
use crate::value::Verdict;
use crate::workspace::Workspace;
use output::Format;

/// Judges code-golf entries by named rules, and ranks what passes by bytes.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "Exit status: 0 accepted, 1 rejected, 2 the judge could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Judge every entry and rank what passes
    Board(board::Arguments),
    /// Judge entries
    Check(check::Arguments),
    /// Judge an answer, with no code run
    Verify(verify::Arguments),
    /// List the challenges, or print one with its rules and examples
    Show(show::Arguments),
    /// Show the toolchains found and the protection in force
    Doctor,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
struct Options {
    /// The workspace [default: the nearest folder upward that holds judge.toml]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// A secret seed for the generated cases, in place of the one in judge.toml
    #[arg(long, global = true, env = "JUDGE_SEED", hide_env_values = true)]
    seed: Option<String>,
    /// How many things to run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run entries with limits but no protection; for your own code only
    #[arg(long, global = true)]
    no_sandbox: bool,
}

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Accepted = 0,
    Rejected = 1,
    /// The judge could not do its job.
    Failed = 2,
}

impl Status {
    /// The worst status among `verdicts`.
    fn of(verdicts: impl IntoIterator<Item = Verdict>) -> Self {
        let status = |verdict| match verdict {
            Verdict::Accepted => Status::Accepted,
            Verdict::JudgeError => Status::Failed,
            _ => Status::Rejected,
        };
        verdicts.into_iter().map(status).max().unwrap_or(Status::Accepted)
    }
}

pub fn run() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    let status = match command {
        Command::Board(arguments) => board::run(&arguments, &options),
        Command::Check(arguments) => check::run(&arguments, &options),
        Command::Verify(arguments) => verify::run(&arguments, &options),
        Command::Show(arguments) => show::run(&arguments, &options),
        Command::Doctor => doctor::run(&options),
    };
    let status = status.unwrap_or_else(|error| {
        output::error(&format!("{error:#}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

impl Options {
    fn workspace(&self) -> Result<Workspace> {
        Workspace::find(self.directory.as_deref().unwrap_or(".".as_ref()))
    }

    fn sandbox(&self, workspace: &Workspace) -> Result<Sandbox> {
        if self.no_sandbox {
            Ok(Sandbox::open())
        } else {
            Sandbox::contained(workspace.private_paths())
        }
    }

    fn judge(&self) -> Result<Judge> {
        let workspace = self.workspace()?;
        let jobs =
            self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Ok(Judge {
            languages: Languages::new(&workspace),
            sandbox: self.sandbox(&workspace)?,
            cores: Cores::new(jobs.min(1024)),
            workspace,
        })
    }

    /// CI sets a secret that it may not reveal to the empty string.
    fn secret_seed(&self) -> Option<&str> {
        self.seed.as_deref().map(str::trim).filter(|seed| !seed.is_empty())
    }

    fn seed<'a>(&'a self, workspace: &'a Workspace) -> &'a str {
        self.secret_seed().unwrap_or(&workspace.settings.seed)
    }

    fn suite(&self, judge: &Judge, challenge: &str) -> Result<Suite> {
        Suite::new(judge.workspace.challenge(challenge)?, self.seed(&judge.workspace), &judge.cores)
    }
}
