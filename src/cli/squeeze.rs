//! `judge squeeze`

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use itertools::Itertools;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use super::check::Reports;
use super::entries::{EntryOptions, add_rerun};
use super::{Options, Status, fuzz, output};
use crate::league::{Cancel, Measure, News, SqueezeOptions};
use crate::render::terminal;
use crate::value::amounts::parse_time;

#[derive(Args)]
pub struct SqueezeArguments {
    /// The entry, which is never changed; `-` means stdin
    file: PathBuf,
    #[command(flatten)]
    entry: EntryOptions,
    /// How long to search; Ctrl-C ends it sooner
    #[arg(long, default_value = "30s", value_parser = parse_time)]
    time: Duration,
    /// What to have fewer of
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Measure,
    /// Write the result to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &SqueezeArguments, options: &Options) -> Result<Status> {
    let league = options.league()?;
    let entered = arguments.entry.choose(std::slice::from_ref(&arguments.file), &league)?;
    let to_judge = entered.into_iter().exactly_one().map_err(|_| {
        anyhow!("{} holds several entries; name the one to squeeze", arguments.file.display())
    })?;
    if let Some(output) = &arguments.output {
        check_output(output, &to_judge.entry.path)?;
    }
    let (bar, seed) = (output::bar("squeezing", "{elapsed} {msg}"), fuzz::fresh_seed()?);
    bar.set_length(arguments.time.as_millis() as u64);
    let listener = |news: News| match news {
        News::Progress { elapsed, size, candidates } => {
            bar.set_position(elapsed.as_millis() as u64);
            bar.set_message(format!("{}, {candidates} tried", terminal::size(size, arguments.by)));
        }
        news => bar.suspend(|| {
            // With stderr gone, there is nobody left to tell.
            let _ = write!(anstream::stderr(), "{}", terminal::news(&news).unwrap_or_default());
        }),
    };
    let (time, by, enough) = (arguments.time, arguments.by, &on_interrupt()?);
    let squeeze_options = SqueezeOptions { time, by, seed: &seed, enough, listener: &listener };
    let mut made = options.ask(|request| league.squeeze(&to_judge, &squeeze_options, &request))?;
    bar.finish_and_clear();
    add_rerun(&mut made.report, &to_judge.entry, options, None);

    let written = arguments.output.as_ref().zip(made.squeezed.as_ref()).map(|(path, squeezed)| {
        let name = path.display().to_string();
        let written = std::fs::write(path, &squeezed.source);
        written.with_context(|| format!("cannot write {name}")).map(|()| name)
    });
    // The result is shown even if it cannot be written.
    let name = written.as_ref().and_then(|it| it.as_deref().ok());
    made.report.path = name.map_or(made.report.path, str::to_owned);
    let reports = std::slice::from_ref(&made.report);
    let data = Reports { reports, more: json!({ "squeezed": made.squeezed }) };
    options.format.print(&data, || terminal::squeezing(&made, name))?;
    written.transpose()?;
    Ok(Status::of([made.report.verdict]))
}

/// Finds what is wrong with `-o` before the search, and not after it.
fn check_output(output: &Path, entry: &Path) -> Result<()> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let name = output.display();
    ensure!(
        identity(output).is_none_or(|own| identity(entry) != Some(own)),
        "{name} is the entry itself, which is never changed; give -o another file"
    );
    ensure!(!output.is_dir(), "{name} is a folder; give -o a file");
    let folder = output.parent().filter(|it| !it.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
    Ok(())
}

/// What the first Ctrl-C cancels. The second ends the process.
fn on_interrupt() -> Result<Cancel> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut interrupts = runtime.block_on(async { signal(SignalKind::interrupt()) })?;
    let enough = Cancel::default();
    let told = enough.clone();
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(interrupts.recv());
        told.cancel();
        runtime.block_on(interrupts.recv());
        std::process::exit(130);
    })?;
    Ok(enough)
}
