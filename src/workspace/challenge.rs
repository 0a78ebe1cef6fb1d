//! A challenge's folder: `challenge.toml`, the statement, `rules.js` and the fixed cases.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::settings::{CaseCount, LimitsTable};
use super::toml_file::TomlFile;
use super::{Case, Limits, Workspace, cases, file_name, read_text};
use crate::value::Signature;

pub struct Challenge {
    pub id: String,
    pub folder: PathBuf,
    pub title: String,
    /// In Markdown.
    pub statement: String,
    pub signature: Signature,
    pub checker: CheckerSettings,
    pub limits: Limits,
    /// Whether a program must also exit with status 0.
    pub exit_zero: bool,
    /// The source of `rules.js`.
    pub script: Option<String>,
    pub cases: Vec<Case>,
    /// How many cases to generate, if there is a generator.
    pub generated: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerKind {
    Lines,
    Exact,
    Tokens,
    Unordered,
    Rules,
    Kattis,
    Testlib,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [checker] table")]
pub struct CheckerSettings {
    pub kind: Option<CheckerKind>,
    #[serde(default)]
    pub ignore_case: bool,
    #[serde(default)]
    pub exact_spaces: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub separator: Option<String>,
    pub command: Option<Words>,
    /// What a checker program gets after the names of its files.
    pub flags: Option<Words>,
}

/// A list of words, or one string that splits into them as in a shell.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Words(pub Vec<String>);

impl TryFrom<toml::Value> for Words {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let words = match &value {
            toml::Value::String(line) => shlex::split(line),
            list => list.clone().try_into().ok(),
        };
        words.map(Words).ok_or_else(|| format!("expected a list of strings, found {value}"))
    }
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Exit {
    Any,
    Zero,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChallengeFile {
    title: Option<String>,
    signature: Option<Spanned<String>>,
    exit: Option<Exit>,
    generated: Option<CaseCount>,
    checker: Option<Spanned<CheckerSettings>>,
    #[serde(default)]
    limits: LimitsTable,
}

impl Challenge {
    pub(super) fn load(workspace: &Workspace, id: &str) -> Result<Self> {
        let folder = workspace.cases().join(id);
        let children: Vec<PathBuf> =
            folder.read_dir()?.flatten().map(|child| child.path()).collect();
        let find =
            |name: &str| children.iter().find(|path| file_name(path).eq_ignore_ascii_case(name));
        let read =
            |name| find(name).map(|path| read_text(path, &workspace.label(path))).transpose();

        let path = find("challenge.toml").cloned().unwrap_or_else(|| folder.join("challenge.toml"));
        let label = workspace.label(&path);
        ensure!(path.exists(), "{label} is missing; it holds the challenge's title and signature");
        let file = TomlFile::read(&path, &label)?;
        let parsed: ChallengeFile = file.parse()?;
        let signature = match parsed.signature {
            Some(text) => {
                Signature::parse(text.get_ref()).map_err(|p| file.mistake(text.span(), p))?
            }
            None => Signature::text(),
        };
        if let Some(checker) = &parsed.checker {
            checker.get_ref().check(&signature).map_err(|p| file.mistake(checker.span(), p))?;
        }
        let checker = parsed.checker.map(Spanned::into_inner).unwrap_or_default();
        let exact = checker.kind == Some(CheckerKind::Exact);
        Ok(Challenge {
            id: id.to_owned(),
            title: parsed.title.unwrap_or_else(|| id.to_owned()),
            statement: read("README.md")?.unwrap_or_default(),
            script: read("rules.js")?,
            cases: cases::load(workspace, &folder, &signature, exact)?,
            limits: parsed.limits.over(workspace.settings.limits),
            exit_zero: parsed.exit == Some(Exit::Zero),
            generated: parsed.generated.map_or(workspace.settings.generated, |count| count.0),
            folder,
            signature,
            checker,
        })
    }

    pub fn has_answers(&self) -> bool {
        self.cases.iter().any(|case| case.answer.is_some())
    }

    /// Every file in the challenge's folder, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let walk = WalkDir::new(&self.folder).follow_links(true).into_iter().flatten();
        walk.filter(|found| found.file_type().is_file())
            .map(|found| found.into_path())
            .sorted()
            .collect()
    }

    /// One of the challenge's files, as messages name it.
    pub fn label(&self, file: &str) -> String {
        format!("cases/{}/{file}", self.id)
    }

    /// The cases to show with the statement: those marked as examples, or else the first ones.
    pub fn examples(&self) -> impl Iterator<Item = &Case> {
        let marked = self.cases.first().is_some_and(|case| case.example);
        self.cases.iter().filter(move |case| case.example || !marked).take(if marked {
            usize::MAX
        } else {
            3
        })
    }
}

impl CheckerSettings {
    /// Whether a CR before a newline in the output can change the verdict.
    pub fn minds_line_ends(&self) -> bool {
        self.exact_spaces || self.kind == Some(CheckerKind::Exact)
    }

    /// A key that the checker would ignore is refused: its author expects it to change verdicts.
    fn check(&self, signature: &Signature) -> Result<(), String> {
        use CheckerKind::{Kattis, Rules, Testlib, Tokens, Unordered};
        let typed = !signature.is_text();
        let tokens = self.kind == Some(Tokens);
        let program = matches!(self.kind, Some(Kattis | Testlib));
        let tolerances = [self.absolute_tolerance, self.relative_tolerance];
        let problems = [
            (
                typed && self.kind.is_some_and(|kind| kind != Rules),
                "`kind` is for text challenges; remove it, or remove the signature",
            ),
            (
                (self.ignore_case || self.exact_spaces) && !tokens,
                "`ignore_case` and `exact_spaces` need kind = \"tokens\"",
            ),
            (
                tolerances.iter().any(Option::is_some) && !tokens && !typed,
                "a tolerance needs kind = \"tokens\", or a signature",
            ),
            (
                tolerances.iter().flatten().any(|bound| !bound.is_finite() || *bound < 0.0),
                "a tolerance is a number from 0 up, such as 1e-6",
            ),
            (
                self.separator.is_some() && self.kind != Some(Unordered),
                "`separator` needs kind = \"unordered\"",
            ),
            (self.separator.as_deref() == Some(""), "`separator` must not be empty"),
            (
                (self.command.is_some() || self.flags.is_some()) && !program,
                "`command` and `flags` need kind = \"kattis\" or \"testlib\"",
            ),
            (
                program && self.command.as_ref().is_none_or(|words| words.0.is_empty()),
                "this kind needs a program, such as command = [\"python3\", \"check.py\"]",
            ),
        ];
        problems
            .iter()
            .find(|(found, _)| *found)
            .map_or(Ok(()), |(_, text)| Err(format!("[checker]: {text}")))
    }
}
