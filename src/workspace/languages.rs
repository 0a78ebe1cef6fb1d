//! `languages/NAME/`: the languages that a workspace adds or overrides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::store::create;
use super::toml_file::TomlFile;
use super::{Workspace, file_name, folders_in, is_hidden, read_bytes};
use crate::language::{DESCRIPTION_FILE, Files, Folder, Folders, built_in};
use crate::value::text::clean;

const FOLDER: &str = "languages";

/// The folders that hold a description, each by its name and with its files.
pub(super) fn listed(root: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let with_files = |name: String| {
        let children = root.join(FOLDER).join(&name).read_dir().ok()?.flatten().map(|it| it.path());
        let files = children.filter(|it| it.is_file() && !is_hidden(it)).sorted().collect_vec();
        files.iter().any(|file| is_description(file)).then_some((name, files))
    };
    folders_in(&root.join(FOLDER)).unwrap_or_default().into_iter().filter_map(with_files).collect()
}

fn is_description(file: &Path) -> bool {
    file_name(file).eq_ignore_ascii_case(DESCRIPTION_FILE)
}

pub(super) fn load(root: &Path) -> Result<Folders> {
    let mut folders = Folders::new();
    for (folder, paths) in listed(root) {
        let (name, mut files, mut own) = (folder.to_lowercase(), Files::new(), None);
        for path in paths {
            let label = format!("{FOLDER}/{folder}/{}", file_name(&path));
            if is_description(&path) {
                let file = TomlFile::read(&path, &label)?;
                own = Some((file.parse()?, label));
                files.insert(DESCRIPTION_FILE.to_owned(), file.text.into_bytes().into());
            } else {
                // A shell takes a CR for a part of a word.
                let saved = read_bytes(&path, &label)?;
                let content = if str::from_utf8(&saved).is_ok() { clean(&saved) } else { saved };
                files.insert(file_name(&path), content.into());
            }
        }
        let Some((description, label)) = own else { continue };
        let made = Folder::new(&name, description, files);
        let made = Arc::new(made.map_err(|problem| anyhow!("{label} {problem}"))?);
        ensure!(
            folders.insert(name.clone(), made).is_none(),
            "{FOLDER}/ has two folders for `{name}`, which differ only in letter case"
        );
    }
    Ok(folders)
}

impl Workspace {
    /// Writes out the folder of a built-in language, to be edited. Gives its files.
    pub fn copy_language(&self, original: &str, name: &str) -> Result<Vec<String>> {
        let folder = built_in(original).map_err(|problem| anyhow!(problem))?;
        let is_plain = |c: char| c.is_alphanumeric() || "-_+".contains(c);
        ensure!(
            !name.is_empty() && name.chars().all(is_plain),
            "`{name}` cannot name a language; use letters, digits and hyphens"
        );
        let place = self.root.join(FOLDER).join(name.to_lowercase());
        ensure!(!place.exists(), "{} is there already", self.label(&place));
        let write = |(name, content): (&String, &std::borrow::Cow<[u8]>)| {
            create(&place.join(name), content).map(|_| self.label(&place.join(name)))
        };
        folder.files.iter().map(write).collect()
    }
}
