//! `judge doctor`

use anyhow::Result;
use serde::Serialize;

use super::{Options, Status};
use crate::language::{Language, title};
use crate::render::terminal::{BAD, BOLD, DIM, GOOD, PLAIN, Table, WARNING, paint};
use crate::sandbox::{Cancel, probe};
use crate::workspace::Workspace;

#[derive(Serialize)]
struct Findings {
    toolchains: Vec<Toolchain>,
    protections: Vec<Protection>,
    /// Why there is no sandbox, if there is none.
    problem: Option<String>,
}

#[derive(Serialize)]
struct Toolchain {
    language: String,
    path: Option<String>,
    version: Option<String>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct Protection {
    name: &'static str,
    in_force: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let workspace = match (&options.directory, Workspace::root_above(".".as_ref())?) {
        (None, None) => Workspace::empty()?,
        _ => options.workspace()?,
    };
    let (tried, problem) = match options
        .sandbox(&workspace, Cancel::default())
        .and_then(|sandbox| probe::try_all(&sandbox))
    {
        Ok(tried) => (tried, None),
        Err(error) => {
            (probe::names().map(|name| (name, false)).collect(), Some(format!("{error:#}")))
        }
    };
    let findings = Findings {
        toolchains: workspace.languages().all().iter().map(toolchain).collect(),
        protections: tried
            .into_iter()
            .map(|(name, in_force)| Protection { name, in_force })
            .collect(),
        problem,
    };
    options.format.print(&findings, || text(&findings))?;
    let sound =
        options.no_sandbox || findings.protections.iter().all(|protection| protection.in_force);
    Ok(if sound && findings.problem.is_none() { Status::Accepted } else { Status::Failed })
}

fn toolchain(language: &Language) -> Toolchain {
    let found = language.toolchain();
    Toolchain {
        language: language.name.clone(),
        path: found.as_ref().ok().map(|toolchain| toolchain.program().to_owned()),
        version: found.as_ref().ok().and_then(|toolchain| toolchain.version()),
        problem: found.err().map(|error| error.to_string()),
    }
}

fn text(findings: &Findings) -> String {
    let (mut toolchains, mut protections) = (Table::new(&["", "", ""]), Table::new(&["", ""]));
    for toolchain in &findings.toolchains {
        let path =
            toolchain.path.clone().map_or(("missing".to_owned(), WARNING), |path| (path, PLAIN));
        let detail = toolchain.problem.clone().or(toolchain.version.clone()).unwrap_or_default();
        toolchains.row([(title(&toolchain.language).to_owned(), PLAIN), path, (detail, DIM)]);
    }
    for &Protection { name, in_force } in &findings.protections {
        let (state, style) = if in_force { ("in force", GOOD) } else { ("NOT in force", BAD) };
        protections.row([(name.to_owned(), PLAIN), (state.to_owned(), style)]);
    }
    let [first, second] =
        ["Toolchains", "Protection, each found by trying it"].map(|heading| paint(BOLD, heading));
    let problem = findings
        .problem
        .as_ref()
        .map_or(String::new(), |problem| format!("\n{}\n", paint(BAD, problem)));
    format!("{first}\n{}\n{second}\n{}{problem}", toolchains.render(), protections.render())
}
