//! `judge board`

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::output::{self, Format};
use super::{Options, Status, entries, rows};
use crate::cache::Key;
use crate::judging::{Judge, Suite};
use crate::ranking::{Board, Measure, Merged, Row, Shard, merge};
use crate::render::overview::Overview;
use crate::render::{csv, html, markdown, terminal};
use crate::value::Verdict;
use crate::value::text::suggest;
use crate::workspace::{Entry, identity};

#[derive(Args)]
pub struct Arguments {
    /// The challenges to rank [default: all]
    #[arg(value_name = "CHALLENGE")]
    challenges: Vec<String>,
    /// Rank only the entries in this language
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Show only this author's rows, with the ranks that they have among everyone's
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// What to rank by
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: Measure,
    /// Also write the board as a static site
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Judge only share K of N of the entries; save it with --format json
    #[arg(long, value_name = "K/N", conflicts_with_all = ["author", "html", "from"])]
    shard: Option<Shard>,
    /// Judge nothing, and merge the JSON of all the shards
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "challenges")]
    from: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let mut shard = arguments.shard.clone();
    let (titles, mut rows) = match &arguments.from[..] {
        [] => judge_entries(arguments, options, &mut shard)?,
        files => read_shards(files, arguments, options)?,
    };
    if options.secret_seed().is_some() {
        rows.iter_mut().for_each(|row| row.report.withhold_generated());
    }
    let errors =
        rows.iter().map(|row| &row.report).filter(|report| report.verdict == Verdict::JudgeError);
    let warnings = errors.filter_map(|report| {
        let message = &report.failure.as_ref()?.message;
        Some(if report.unjudged {
            message.clone()
        } else {
            format!("{} is set aside: {message}", report.path)
        })
    });
    warnings.unique().for_each(|warning| output::warn(&warning));
    let complete = !rows.iter().any(|row| row.report.unjudged);

    if let Some(name) = arguments
        .author
        .as_ref()
        .filter(|name| rows.iter().all(|row| identity(&row.author) != identity(name)))
    {
        output::warn(&format!(
            "no entry is by `{name}`; {}",
            suggest(name, rows.iter().map(|row| &row.author).unique())
        ));
    }
    let mut board = Board { shard, ..Board::new(titles, rows, arguments.by) };
    if let Some(author) = arguments.author.as_deref().map(identity) {
        board.keep_author(&author);
    }
    if let Some(shard) = board.shard.as_ref().filter(|_| options.format != Format::Json) {
        output::warn(&format!(
            "this is only share {}/{} of the board; --from merges shares saved with --format json",
            shard.index, shard.count
        ));
    }
    if let Some(folder) = &arguments.html {
        write_site(folder, &board, options)?;
    }
    match options.format {
        Format::Markdown => output::print(&markdown::board(&board))?,
        Format::Csv => output::print(&csv::board(&board)?)?,
        format => format.print(&board, || terminal::board(&board))?,
    }
    Ok(if complete { Status::Accepted } else { Status::Failed })
}

fn judge_entries(
    arguments: &Arguments,
    options: &Options,
    shard: &mut Option<Shard>,
) -> Result<Merged> {
    let judge = options.judge()?;
    let language = arguments.lang.as_deref().map(|name| judge.languages.named(name)).transpose()?;
    let ids = judge.workspace.chosen_ids(&arguments.challenges)?;
    let mut warnings = judge.workspace.misplaced()?;
    let mut chosen = Vec::new();
    for id in &ids {
        chosen.extend(
            rows::filed(&judge, id, &mut warnings)?.into_iter().map(|entry| (entry, id.clone())),
        );
    }
    warnings.iter().for_each(|warning| output::warn(warning));
    let wanted = |entry: &Entry| {
        language.is_none_or(|wanted| {
            judge.language_of(entry).is_ok_and(|found| found.name == wanted.name)
        })
    };
    chosen.retain(|(entry, _)| !entry.is_withdrawn() && wanted(entry));

    let suites = entries::suites(&ids, &chosen, &judge, options.seed(&judge.workspace))?;
    let mut entries = chosen.into_iter().map(|(entry, id)| (entry, &suites[&id])).collect_vec();
    if let Some(shard) = shard {
        shard.workspace = settings_digest(&judge, ids.iter().map(|id| &suites[id]));
        shard.entries = entries_digest(entries.iter().map(|(entry, _)| entry));
        entries.retain(|(entry, _)| shard.holds(&entry.label));
    }
    let titles = ids.iter().map(|id| (id.clone(), suites[id].checker.challenge.title.clone()));
    Ok((titles.collect(), rows::judge_all(&judge, &entries)))
}

/// The same on two machines exactly when they judge by the same challenges and settings.
fn settings_digest<'a>(judge: &Judge, suites: impl Iterator<Item = &'a Suite>) -> String {
    let settings = (
        env!("CARGO_PKG_VERSION"),
        &judge.workspace.settings.languages,
        judge.sandbox.is_contained(),
    );
    let start = Key::new("board").and(format!("{settings:?}"));
    suites.fold(start, |key, suite| key.and(suite.digest().as_bytes())).hash().to_string()
}

fn entries_digest<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let add = |key: Key, entry: &Entry| {
        key.and(&entry.label).and_file(&entry.path).and(format!("{:?}", entry.sidecar))
    };
    entries.sorted_by_key(|entry| &entry.label).fold(Key::new("entries"), add).hash().to_string()
}

fn read_shards(files: &[PathBuf], arguments: &Arguments, options: &Options) -> Result<Merged> {
    let read = |path: &PathBuf| {
        let name = path.display().to_string();
        let file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
        let board = serde_json::from_reader(BufReader::new(file));
        Ok((
            name.clone(),
            board.with_context(|| format!("{name} is not the whole JSON of a shard"))?,
        ))
    };
    let ((titles, mut rows), judged) = merge(files.iter().map(read))?;
    if arguments.html.is_some() {
        let (workspace, mut filed) = (options.workspace()?, Vec::new());
        for (id, _) in &titles {
            filed.extend(workspace.entries(id, &mut Vec::new())?);
        }
        let paths: HashSet<&String> = rows.iter().map(|row| &row.report.path).collect();
        let now = entries_digest(filed.iter().filter(|entry| paths.contains(&entry.label)));
        ensure!(
            now == judged,
            "the site would show other sources than were judged: entries have changed since the shards were made"
        );
    }
    if let Some(name) = &arguments.lang {
        let wanted = options.workspace()?.languages().named(name)?.name.clone();
        rows.retain(|row| row.report.language == wanted);
    }
    Ok((titles, rows))
}

fn write_site(folder: &Path, board: &Board, options: &Options) -> Result<()> {
    let workspace = options.workspace()?;
    let (mut overviews, mut entries) = (Vec::new(), HashMap::new());
    for challenge in &board.challenges {
        let checker = options.checker(&workspace, &challenge.id)?;
        overviews.push(Overview::new(&checker, true)?);
        let filed = workspace.entries(&challenge.id, &mut Vec::new())?;
        entries.extend(
            filed
                .into_iter()
                .map(|entry| (entry.label.clone(), (entry, checker.challenge.limits.source))),
        );
    }
    let source = |row: &Row| {
        let (entry, limit) = entries.get(&row.report.path)?;
        entry.source(*limit).ok().map(|source| source.code).filter(|code| !code.is_empty())
    };
    for (name, page) in html::site(board, &overviews, &source) {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, page))
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
