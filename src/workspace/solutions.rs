//! Where entries lie, and what a path says of an entry's challenge and author.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{
    Entry, Workspace, author, extension, file_name, folders_in, is_hidden, meant_id, text_of,
};
use crate::value::text::{clip, suggest};

/// Extensions of files that sit beside entries and are never meant as one.
const STRAY_EXTENSIONS: [&str; 14] = [
    "toml", "md", "txt", "rst", "bak", "orig", "rej", "old", "swp", "swo", "tmp", "db", "ini",
    "png",
];

/// Every file under `folder` that could be an entry, in order, and a warning for each link.
pub fn paths_in(
    folder: &Path,
    label: impl Fn(&Path) -> String,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by(|a, b| a.file_name().cmp(b.file_name()));
    let mut paths = Vec::new();
    for found in walk.into_iter().filter_entry(|found| !is_hidden(found.path())) {
        let found = found?;
        let label = label(found.path());
        if found.file_type().is_symlink() {
            warnings.push(format!("{label} is a symbolic link, and is not followed"));
        } else if found.file_type().is_file() && extension(found.path()) != "toml" {
            paths.push(found.into_path());
        } else if found.file_type().is_file() && !found.path().with_extension("").is_file() {
            warnings.push(format!(
                "{label} is beside no entry; the sidecar of `name.js` is `name.js.toml`"
            ));
        }
    }
    Ok(paths)
}

/// Whether a file in no known language is plainly not meant as an entry.
pub fn is_stray(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    name.ends_with(['~', '#'])
        || ["readme", "license", "licence"].iter().any(|start| name.starts_with(start))
        || STRAY_EXTENSIONS.contains(&extension(path).as_str())
}

impl Workspace {
    /// The folders under `solutions/`, by the id of the challenge that they are for.
    pub fn entry_folders(&self) -> Result<HashMap<String, Vec<PathBuf>>> {
        let known = self.challenge_ids()?;
        let folder =
            |name: String| Some((meant_id(&name, &known).ok()?, self.solutions().join(name)));
        Ok(folders_in(&self.solutions())?.into_iter().filter_map(folder).into_group_map())
    }

    /// The files in these folders of the workspace that could be entries.
    pub fn entry_paths(
        &self,
        folders: &[PathBuf],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for folder in folders {
            match folder.is_symlink() {
                true => warnings.push(format!(
                    "{} is a symbolic link, and is not followed",
                    self.label(folder)
                )),
                false => paths.extend(paths_in(folder, |path| self.label(path), warnings)?),
            }
        }
        Ok(paths)
    }

    /// Reads an entry that lies in the workspace.
    pub fn entry(&self, path: &Path, limit: u64) -> Entry {
        Entry::read(path.to_owned(), self.label(path), limit)
    }

    /// A warning for each thing in `solutions/` that belongs to no challenge. It may suggest one of `public`.
    pub fn misplaced(&self, public: &[String]) -> Result<Vec<String>> {
        let known = self.challenge_ids()?;
        let mut warnings = Vec::new();
        for path in
            self.solutions().read_dir().into_iter().flatten().flatten().map(|child| child.path())
        {
            let (name, label) = (file_name(&path), self.label(&path));
            if is_hidden(&path) || meant_id(&name, &known).is_ok() {
                continue;
            } else if path.is_dir() {
                warnings
                    .push(format!("{label} is for no known challenge; {}", suggest(&name, public)));
            } else if !is_stray(&path) {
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
        let filed = path.map(|path| self.author_at(&path, entry));
        filed.or_else(|| entry.sidecar.as_ref().ok()?.author.clone())
    }

    /// Who an entry under `solutions/` is by: its sidecar says, or else its path does.
    pub fn author_of(&self, entry: &Entry) -> String {
        self.author_at(&entry.path, entry)
    }

    fn author_at(&self, path: &Path, entry: &Entry) -> String {
        let named = entry.sidecar.as_ref().ok().and_then(|sidecar| sidecar.author.as_deref());
        let within = path.strip_prefix(self.solutions()).unwrap_or(path).with_extension("");
        let by_path = || text_of(within.iter().nth(1).unwrap_or_default());
        named
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map_or_else(by_path, |name| clip(name, author::MAX_LENGTH))
    }
}
