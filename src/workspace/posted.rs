//! A challenge that is made of posted cases alone, and is none of the workspace's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use blake3::Hash;
use itertools::Itertools;
use tempfile::TempDir;

use super::challenge::indices;
use super::settings::MAX_CASES;
use super::{
    Case, Challenge, ChallengeSettings, CheckerSettings, STDIN, Schedule, Workspace, decoded,
    extension, read_bytes,
};
use crate::cache::Key;
use crate::posts::records::{self, Groups};
use crate::posts::{self, Pasted, PostedCases, Wanted};
use crate::shape::{Convention, Leeway, convention};
use crate::value::{Signature, Type, Value};

/// Of more cases than this that a program wrote, only the first few are examples.
const MOST_EXAMPLES: usize = 50;
const FEW_EXAMPLES: usize = 10;

/// What the user says of the cases. The rest is inferred.
#[derive(Clone, Default)]
pub struct Stated {
    pub signature: Option<Signature>,
    pub convention: Option<&'static Convention>,
    /// The indices, each with the number that the cases count it from.
    pub indices: Vec<(String, i64)>,
}

#[derive(Clone)]
pub struct PostedChallenge {
    pub challenge: Challenge,
    pub origin: PostedFrom,
    /// Whether its tolerance may stem from answers that are short because they are exact.
    pub may_be_exact: bool,
    pub hash: Hash,
}

#[derive(Clone)]
pub enum PostedFrom {
    Text(Arc<PostedText>),
    /// A folder of cases or a package, which has been made into a challenge's folder for now.
    Folder(#[expect(dead_code, reason = "it is held so that the folder stays")] Arc<TempDir>),
}

/// A file of cases or a post, and what was made of it. The cases themselves are the challenge's.
pub struct PostedText {
    text: String,
    label: String,
    stated: Stated,
    pub read: PostedCases,
    /// Nothing unless a program wrote it.
    groups: Option<Groups>,
}

impl Workspace {
    /// Reads the file at `path`, which may be stdin.
    pub fn read_posted(&self, path: &Path, stated: &Stated) -> Result<PostedChallenge> {
        let label = if path == STDIN { "stdin".to_owned() } else { path.display().to_string() };
        ensure!(
            !label.starts_with("https://") && !label.starts_with("http://"),
            "the judge fetches nothing; save the page, or its text, and name that file"
        );
        ensure!(
            !["zip", "kpp"].contains(&&*extension(path)),
            "{label} is an archive; unpack it, and name its folder"
        );
        self.posted_from(decoded(&read_bytes(path, &label)?, &label)?, &label, stated)
    }

    /// Reads the cases in `text`, which messages call by this `label`.
    pub fn posted_from(
        &self,
        text: String,
        label: &str,
        stated: &Stated,
    ) -> Result<PostedChallenge> {
        let wanted = Wanted { signature: stated.signature.as_ref(), convention: stated.convention };
        let json = || {
            records::read_json(&text, label, wanted, MAX_CASES)
                .map(|(read, groups)| (read, Some(groups)))
        };
        let (mut read, groups) = match &*extension(label.as_ref()) {
            "json" | "jsonl" | "ndjson" => json()?,
            "csv" | "tsv" => {
                (records::read_csv(&text, label, wanted, MAX_CASES)?, Some(Vec::new()))
            }
            _ if records::is_json(&text) => json()?,
            _ => (posts::read(&text, label, wanted, MAX_CASES)?, None),
        };
        ensure!(
            !read.cases.is_empty(),
            "{label} has no cases; write one to a line, as in `[1, 2] -> 3`"
        );
        let signature = read.signature.clone();
        let suits = |it: &&Convention| {
            it.check(&signature).is_ok() && (!it.wants_terms || stated.indices.is_empty())
        };
        let convention = stated
            .convention
            .or_else(|| posts::infer::conventions(&text, &read).into_iter().find(suits));
        let convention = convention.unwrap_or(&convention::NONE);
        convention.check(&signature).map_err(|problem| anyhow!("--convention: {problem}"))?;
        ensure!(!convention.wants_source, "a quine has no cases");
        let tolerance = posts::tolerance::tolerance(&read.cases);
        let may_be_exact = tolerance.is_some() && posts::tolerance::may_be_exact(&read.cases);
        let case = |(Pasted { lines, input, answer }, number): (Pasted, usize)| {
            let (name, place) =
                (format!("posted #{number}"), Some(format!("{label}:{}", lines[0])));
            Arc::new(Case { name, place, example: true, secret: false, input, answer })
        };
        let id = Path::new(&label).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let settings = ChallengeSettings {
            title: read.question.as_ref().and_then(|it| it.title.clone()).unwrap_or(id.clone()),
            id,
            folder: PathBuf::new(),
            leeway: Leeway {
                convention,
                takes_functions: !signature.is_text(),
                indices: indices(&stated.indices, &signature, convention)
                    .map_err(|problem| anyhow!("--indices: {problem}"))?,
                ..Leeway::default()
            },
            checker: CheckerSettings {
                absolute_tolerance: tolerance.map(|it| it.absolute),
                relative_tolerance: tolerance.map(|it| it.relative),
                ..CheckerSettings::default()
            },
            signature,
            inputs: None,
            limits: self.settings.limits,
            exit_zero: false,
            generated: self.settings.generated,
            repeat: 1,
            schedule: Schedule::default(),
        };
        let facts = format!("{} {} {:?}", settings.signature, convention.name, stated.indices);
        let hash = Key::new("posted").and(&text).and(facts).hash();
        let cases = std::mem::take(&mut read.cases).into_iter().zip(1..).map(case).collect();
        let statement = read.question.as_ref().map(|it| it.statement.clone()).unwrap_or_default();
        let challenge = Challenge { statement, ..Challenge::new(settings, cases)? };
        Ok(PostedChallenge {
            challenge,
            origin: PostedFrom::Text(Arc::new(PostedText {
                text,
                label: label.to_owned(),
                stated: stated.clone(),
                read,
                groups,
            })),
            may_be_exact,
            hash,
        })
    }

    /// The posted cases with integers for answers, if nothing but their 0 and 1 made truths of those.
    pub fn posted_as_integers(&self) -> Option<PostedChallenge> {
        let PostedChallenge { challenge, origin, .. } = self.posted.as_ref()?;
        let PostedFrom::Text(from) = origin else { return None };
        let is_said = from.stated.signature.is_some()
            || from.stated.convention.is_some_and(|it| it.wants_truth)
            || from.read.question.iter().flat_map(|it| &it.conventions).any(|it| it.wants_truth);
        let speaks_of_truth = || from.text.to_lowercase().contains("truthy");
        if is_said || challenge.signature.answer != Type::Bool || speaks_of_truth() {
            return None;
        }
        let signature = Some(Signature { answer: Type::Int, ..challenge.signature.clone() });
        let stated = Stated { signature, ..from.stated.clone() };
        let again = self.posted_from(from.text.clone(), &from.label, &stated).ok()?;
        let is_same = |(old, new): (&Arc<Case>, &Arc<Case>)| {
            let number = Value::Int((old.answer == Some(Value::Bool(true))).into());
            old.input == new.input && new.answer == old.answer.as_ref().map(|_| number)
        };
        let (old, new) = (&challenge.cases, &again.challenge.cases);
        (old.len() == new.len() && old.iter().zip(new).all(is_same)).then_some(again)
    }
}

impl PostedChallenge {
    /// What was made of its text, less the cases, if it is no folder.
    pub fn read(&self) -> Option<&PostedCases> {
        if let PostedFrom::Text(text) = &self.origin { Some(&text.read) } else { None }
    }
}

impl PostedText {
    /// The name and the text of each `.cases` file for the cases of its `challenge`. A block stays as
    /// it was posted, if it reads the same once its signature is written down.
    pub(super) fn case_files(&self, challenge: &Challenge) -> Vec<(String, String)> {
        let wanted = Wanted {
            signature: Some(&challenge.signature),
            convention: Some(challenge.leeway.convention),
        };
        let is_same = |again: PostedCases| {
            again
                .cases
                .iter()
                .map(|it| (&it.input, &it.answer))
                .eq(challenge.cases.iter().map(|it| (&it.input, &it.answer)))
        };
        let is_block = self.groups.is_none() && self.read.question.is_none();
        if is_block
            && posts::read(&self.text, "examples.cases", wanted, MAX_CASES).is_ok_and(is_same)
        {
            return vec![("examples.cases".to_owned(), self.text.clone())];
        }
        let count = challenge.cases.len();
        let groups = match &self.groups {
            Some(groups) if groups.len() > 1 => groups.clone(),
            Some(_) if count > MOST_EXAMPLES => {
                vec![(String::new(), FEW_EXAMPLES), (String::new(), count - FEW_EXAMPLES)]
            }
            _ => vec![(String::new(), count)],
        };
        let name = |(at, (group, count)): (usize, (String, usize))| {
            let group = group.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
            let name = match group.trim_matches('-') {
                secret if secret.starts_with("secret") => "secret",
                _ if at == 0 => "examples",
                "" => "more",
                group => &group[..group.floor_char_boundary(40)],
            };
            std::iter::repeat_n(format!("{name}.cases"), count)
        };
        let lines = challenge.cases.iter().map(|it| posts::written(&it.input, it.answer.as_ref()));
        let files = groups.into_iter().enumerate().flat_map(name).zip(lines).into_group_map();
        files.into_iter().map(|(name, lines)| (name, lines.concat())).sorted().collect()
    }
}
