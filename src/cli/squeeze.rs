//! `judge squeeze`

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use itertools::Itertools;
use serde_json::json;
use signal_hook::{consts::SIGINT, iterator::Signals};

use super::check::Reports;
use super::entries::{EntryOptions, add_rerun};
use super::output::Format;
use super::posted::{Inference, PostedOptions};
use super::result_file::ResultFile;
use super::{Options, Status, fuzz, output};
use crate::league::{
    Cancel, League, MOST_SQUEEZED, Measure, News, Reach, SqueezeOptions, SqueezeReport,
};
use crate::render::terminal;
use crate::value::amounts::parse_time;
use crate::value::text::visible;
use crate::workspace::Entry;

#[derive(Args)]
pub struct SqueezeArguments {
    /// The entry, which is never changed; `-` means stdin. With none, find one formula for --cases in --lang
    #[arg(required_unless_present = "cases")]
    file: Option<PathBuf>,
    /// Another entry in the same language, whose parts may be taken
    other: Option<PathBuf>,
    #[command(flatten)]
    entry: EntryOptions,
    /// How long to search; Ctrl-C ends it sooner
    #[arg(long, default_value = "30s", value_parser = parse_time)]
    time: Duration,
    /// What to have fewer of
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Measure,
    /// Write the result to this file, unless that holds other work
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let the result lean on the fixed cases alone
    #[arg(long, conflicts_with_all = ["like", "inputs"])]
    fixed_cases: bool,
    #[command(flatten)]
    posted: PostedOptions,
}

pub fn run(arguments: &SqueezeArguments, options: &Options) -> Result<Status> {
    let mut league = arguments.posted.league(options, arguments.file.as_slice())?;
    league.amendments.fixed_only = arguments.fixed_cases;
    let Some(file) = &arguments.file else { return formula(&league, arguments, options) };
    let entered = arguments.entry.choose(std::slice::from_ref(file), &league)?;
    let to_judge = entered.into_iter().exactly_one().map_err(|_| {
        anyhow!("{} holds several entries; name the one to squeeze", file.display())
    })?;
    let begun = Instant::now();
    if arguments.posted.like.is_none() && !arguments.fixed_cases {
        options.ask(|request| league.widen_truths(&to_judge.entry, &request));
    }
    let time = arguments.time.saturating_sub(begun.elapsed()).max(arguments.time / 2);
    let other = arguments
        .other
        .as_deref()
        .map(|it| other_source(it, &to_judge.entry, &league))
        .transpose()?;
    let output = arguments
        .output
        .as_deref()
        .map(|path| ResultFile::new(path, Some(&to_judge.entry), ""))
        .transpose()?;
    let seed = options.seed_from_flag().map_or_else(fuzz::fresh_seed, |it| Ok(it.to_owned()))?;
    let bar = output::bar("squeezing", "{elapsed} {msg}");
    bar.set_length(time.as_millis() as u64);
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
    let (by, enough) = (arguments.by, &on_interrupt()?);
    let squeeze_options = SqueezeOptions {
        time,
        by,
        other: other.as_deref(),
        reach: Reach::Wider,
        seed: &seed,
        enough,
        listener: &listener,
    };
    let mut made = options.ask(|request| league.squeeze(&to_judge, &squeeze_options, &request))?;
    bar.finish_and_clear();
    add_rerun(&mut made.report, &to_judge.entry, options, &arguments.posted.words());
    finish(made, output, &arguments.posted.inference(&league, &[to_judge], options)?, options)
}

fn other_source(path: &Path, entry: &Entry, league: &League) -> Result<String> {
    let languages = &league.languages;
    if let (Some(theirs), Some(own)) = (languages.of(path), languages.of(&entry.path)) {
        let (path, label) = (path.display(), &entry.label);
        ensure!(theirs.name == own.name, "{path} and {label} are not in one language");
    }
    let text = std::fs::read_to_string(path)
        .with_context(|| format!("cannot take parts from {}", path.display()))?;
    ensure!(text.len() <= MOST_SQUEEZED, "{} is too long to take parts from", path.display());
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end().to_owned())
}

fn formula(league: &League, arguments: &SqueezeArguments, options: &Options) -> Result<Status> {
    let language = (arguments.entry.lang.as_deref())
        .context("name an entry to squeeze, or a language for a formula with --lang")?;
    ensure!(
        !arguments.entry.has_any_for_running(),
        "a formula is always a plain function, so --shape, --flags and --raw need an entry"
    );
    let request = format!("{:?}", (arguments.posted.words(), &arguments.entry.lang));
    let output = arguments
        .output
        .as_deref()
        .map(|path| ResultFile::new(path, None, &request))
        .transpose()?;
    let id = &league.workspace.challenge_ids()?[0];
    let inference = Inference::of(league, id, options)?;
    let (time, by, enough) = (arguments.time, arguments.by, &on_interrupt()?);
    let search = SqueezeOptions {
        time,
        by,
        other: None,
        reach: Reach::Wider,
        seed: "",
        enough,
        listener: &|_| {},
    };
    let Some(made) = options.ask(|request| league.formula(id, language, &search, &request))? else {
        let data = Reports { reports: &[], more: inference.and(json!({ "squeezed": null })) };
        options
            .format
            .print(&data, || inference.in_words(false) + "No short formula fits these cases.\n")?;
        return Ok(Status::Rejected);
    };
    finish(made, output, &inference, options)
}

/// Writes the result, and shows it even if it cannot be written.
fn finish(
    mut made: SqueezeReport,
    output: Option<ResultFile>,
    inference: &Inference,
    options: &Options,
) -> Result<Status> {
    let written =
        output.zip(made.squeezed.as_ref()).map(|(file, squeezed)| file.write(&squeezed.bytes));
    let name = written.as_ref().and_then(|it| it.as_deref().ok());
    made.report.path = name.map_or(made.report.path, str::to_owned);
    let reports = std::slice::from_ref(&made.report);
    let data = Reports { reports, more: inference.and(json!({ "squeezed": made.squeezed })) };
    let (text, source) = terminal::squeezing(&made, name);
    options.format.print(&data, || inference.in_words(false) + &text)?;
    match source.filter(|_| options.format == Format::Table) {
        Some(source) if std::io::stdout().is_terminal() => {
            output::print(&(visible(source) + "\n"))?
        }
        Some(source) => match made.squeezed.as_ref().filter(|it| it.bytes != source.as_bytes()) {
            // A source that is not UTF-8 is counted as it is, so no newline may follow it.
            Some(squeezed) => std::io::stdout().write_all(&squeezed.bytes)?,
            None => output::print_exactly(&format!("{source}\n"))?,
        },
        None => {}
    }
    written.transpose()?;
    Ok(Status::of([made.report.verdict]))
}

/// What the first Ctrl-C cancels. The second ends the process.
fn on_interrupt() -> Result<Cancel> {
    let (mut interrupts, enough) = (Signals::new([SIGINT])?, Cancel::default());
    let told = enough.clone();
    std::thread::Builder::new().spawn(move || {
        interrupts.forever().next();
        told.cancel();
        interrupts.forever().next();
        std::process::exit(130);
    })?;
    Ok(enough)
}
