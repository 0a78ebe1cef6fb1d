//! Entries on disk, and their sidecars.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Deserialize;
use walkdir::WalkDir;

use super::challenge::Words;
use super::toml_file::TomlFile;
use super::{Source, Workspace, author, extension, file_name, folders_in, is_hidden, text_of};
use crate::value::text::{clip, suggest};

/// Extensions of files that sit beside entries and are never meant as one.
const STRAY_EXTENSIONS: [&str; 14] = [
    "toml", "md", "txt", "rst", "bak", "orig", "rej", "old", "swp", "swo", "tmp", "db", "ini",
    "png",
];

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    /// The path as reports name it.
    pub label: String,
    /// The sidecar, which is empty if there is none, or what is wrong with it.
    pub sidecar: Result<Sidecar, String>,
    /// The file's bytes, if they are held so that a later change to it cannot matter.
    held: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sidecar {
    pub author: Option<String>,
    pub submitted: Option<Moment>,
    #[serde(default)]
    pub withdrawn: bool,
    pub language: Option<String>,
    #[serde(default)]
    pub flags: Words,
    pub shape: Option<String>,
    #[serde(default)]
    pub raw: bool,
    pub link: Option<String>,
}

/// A date or a time, quoted or not. Without an offset it is in UTC.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Moment(pub Timestamp);

impl TryFrom<toml::Value> for Moment {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = value.as_datetime().map(ToString::to_string);
        let text = text.as_deref().or(value.as_str()).unwrap_or_default().trim();
        let in_utc = || jiff::tz::Offset::UTC.to_timestamp(text.parse()?);
        (text.parse().or_else(|_| in_utc()).map(Moment))
            .map_err(|_| format!("`{text}` is not a time; write one like 2025-03-14T09:30:00Z"))
    }
}

impl Entry {
    pub fn open(path: PathBuf, label: String) -> Self {
        let beside = path.with_added_extension("toml");
        let sidecar = match beside.symlink_metadata() {
            Err(_) => Ok(Sidecar::default()),
            Ok(found) if !found.is_file() => Err(format!("{label}.toml is not a plain file")),
            Ok(_) => TomlFile::read(&beside, &format!("{label}.toml"))
                .and_then(|file| file.parse())
                .map_err(|error| format!("{error:#}")),
        };
        Entry { path, label, sidecar, held: None }
    }

    /// The file as it was saved. One that is far over `limit` is cut short.
    pub fn saved(&self, limit: u64) -> Result<Vec<u8>> {
        let read = || {
            Source::read(&self.path, limit).with_context(|| format!("cannot read {}", self.label))
        };
        self.held.clone().map_or_else(read, Ok)
    }

    /// Reads the file now, once and for all.
    pub fn hold(&mut self, limit: u64) -> Result<()> {
        self.saved(limit).map(|saved| self.held = Some(saved))
    }

    pub fn source(&self, limit: u64) -> Result<Source> {
        let raw = self.sidecar.as_ref().is_ok_and(|sidecar| sidecar.raw);
        Ok(Source::count(self.saved(limit)?, &self.path, raw, limit))
    }

    /// Every file under `folder` that could be an entry, in order, and a warning for each link.
    pub fn all_in(
        folder: &Path,
        label: impl Fn(&Path) -> String,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Self>> {
        let walk =
            WalkDir::new(folder).min_depth(1).sort_by(|a, b| a.file_name().cmp(b.file_name()));
        let mut entries = Vec::new();
        for found in walk.into_iter().filter_entry(|found| !is_hidden(found.path())) {
            let found = found?;
            let label = label(found.path());
            if found.file_type().is_symlink() {
                warnings.push(format!("{label} is a symbolic link, and is not followed"));
            } else if found.file_type().is_file() && extension(found.path()) != "toml" {
                entries.push(Entry::open(found.into_path(), label));
            } else if found.file_type().is_file() && !found.path().with_extension("").is_file() {
                warnings.push(format!(
                    "{label} is beside no entry; the sidecar of `name.js` is `name.js.toml`"
                ));
            }
        }
        Ok(entries)
    }

    pub fn is_withdrawn(&self) -> bool {
        self.sidecar.as_ref().is_ok_and(|sidecar| sidecar.withdrawn)
    }

    /// Whether a file in no known language is plainly not meant as an entry.
    pub fn is_stray(&self) -> bool {
        let name = file_name(&self.path).to_lowercase();
        name.ends_with(['~', '#'])
            || ["readme", "license", "licence"].iter().any(|start| name.starts_with(start))
            || STRAY_EXTENSIONS.contains(&extension(&self.path).as_str())
    }
}

impl Workspace {
    /// The files under `solutions/` for the challenge `id`.
    pub fn entries(&self, id: &str, warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for name in folders_in(&self.solutions())? {
            let folder = self.solutions().join(&name);
            if !name.eq_ignore_ascii_case(id) || self.challenge_id(&name)? != id {
                continue;
            }
            match folder.is_symlink() {
                true => warnings
                    .push(format!("solutions/{name} is a symbolic link, and is not followed")),
                false => entries.extend(Entry::all_in(&folder, |path| self.label(path), warnings)?),
            }
        }
        Ok(entries)
    }

    /// A warning for each thing in `solutions/` that belongs to no challenge.
    pub fn misplaced(&self) -> Result<Vec<String>> {
        let known = self.challenge_ids()?;
        let mut warnings = Vec::new();
        for path in
            self.solutions().read_dir().into_iter().flatten().flatten().map(|child| child.path())
        {
            let (name, label) = (file_name(&path), self.label(&path));
            if is_hidden(&path) || self.challenge_id(&name).is_ok() {
                continue;
            } else if path.is_dir() {
                warnings
                    .push(format!("{label} is for no known challenge; {}", suggest(&name, &known)));
            } else if !Entry::open(path, label.clone()).is_stray() {
                warnings.push(format!(
                    "{label} is passed over; an entry goes in solutions/<challenge>/"
                ));
            }
        }
        warnings.sort();
        Ok(warnings)
    }

    /// The challenge that a file is for, by its path: its place in the workspace, or else the
    /// nearest part of the path that is named after a challenge.
    pub fn challenge_of(&self, path: &Path) -> Option<String> {
        let path = path.canonicalize().ok()?;
        let names = |path: &Path| -> Vec<String> {
            let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
            parts.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
        };
        let within = [self.solutions(), self.cases()]
            .into_iter()
            .find_map(|top| path.strip_prefix(top).ok());
        let candidates = match within {
            Some(within) => names(within).into_iter().take(1).collect(),
            None => names(&path.with_extension("")),
        };
        candidates.iter().rev().find_map(|name| self.challenge_id(name).ok())
    }

    /// Who any file is by, if its sidecar or its place under `solutions/` tells.
    pub fn known_author(&self, entry: &Entry) -> Option<String> {
        let path = entry.path.canonicalize().ok().filter(|path| path.starts_with(self.solutions()));
        let filed = path.map(|path| self.author_of(&Entry { path, ..entry.clone() }));
        filed.or_else(|| entry.sidecar.as_ref().ok()?.author.clone())
    }

    /// Who an entry under `solutions/` is by: its sidecar says, or else its path does.
    pub fn author_of(&self, entry: &Entry) -> String {
        let named = entry.sidecar.as_ref().ok().and_then(|sidecar| sidecar.author.as_deref());
        let within =
            entry.path.strip_prefix(self.solutions()).unwrap_or(&entry.path).with_extension("");
        let by_path = || text_of(within.iter().nth(1).unwrap_or_default());
        named
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map_or_else(by_path, |name| clip(name, author::MAX_LENGTH))
    }
}
