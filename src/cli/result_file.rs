//! The file that `squeeze -o` writes. It replaces nothing but an earlier result for the same entry.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::league::{Cache, Key, state_folder};
use crate::workspace::Entry;

/// The room for the record of earlier results.
const RECORD: u64 = 4 << 20;

pub struct ResultFile<'a> {
    path: &'a Path,
    /// The entry's real path, and its bytes.
    entry: (Vec<u8>, Vec<u8>),
    /// Has the entry that each result came from. It is among the user's state, so no folder is left behind.
    record: Cache,
}

fn characters(source: &[u8]) -> usize {
    str::from_utf8(source).map_or(source.len(), |it| it.chars().count())
}

impl<'a> ResultFile<'a> {
    /// Finds what is wrong with `-o` before the search, and not after it.
    /// With no entry, `request` tells one result from another.
    pub fn new(path: &'a Path, entry: Option<&Entry>, request: &str) -> Result<Self> {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let name = path.display();
        ensure!(
            identity(path).is_none_or(|own| entry.and_then(|it| identity(&it.path)) != Some(own)),
            "{name} is the entry itself, which is never changed; give -o another file"
        );
        ensure!(!path.is_dir(), "{name} is a folder; give -o a file");
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: its folder does not exist");
        let real = entry.and_then(|it| it.path.canonicalize().ok()).unwrap_or(request.into());
        let saved = entry.and_then(|it| it.saved().ok()).unwrap_or_default();
        let state = state_folder().filter(|folder| fs::create_dir_all(folder).is_ok());
        let record = state.map_or_else(Cache::default, |folder| Cache::at(&folder, RECORD));
        let file = ResultFile {
            path,
            entry: (real.into_os_string().into_encoded_bytes(), saved.to_vec()),
            record,
        };
        file.earlier().map(|_| file)
    }

    fn key(&self, result: &[u8]) -> Key {
        Key::new("squeezed").and(&self.entry.0).and(result)
    }

    /// The size of what is there, if that was made of this very entry. Fails if it is other work.
    fn earlier(&self) -> Result<Option<usize>> {
        let name = self.path.display();
        let content = if self.path.is_file() {
            fs::read(self.path).with_context(|| format!("cannot read {name}"))?
        } else {
            Vec::new()
        };
        let origin = self.record.get(&self.key(&content));
        ensure!(
            origin.is_some() || content.trim_ascii().is_empty() || content == self.entry.1,
            "{name} holds other work, which is never replaced; delete it, or give -o another file"
        );
        Ok(origin.filter(|it| *it == self.entry.1 && !it.is_empty()).map(|_| characters(&content)))
    }

    /// Gives its name.
    pub fn write(&self, source: &[u8]) -> Result<String> {
        let name = self.path.display().to_string();
        ensure!(
            self.earlier()?.is_none_or(|size| size >= characters(source)),
            "{name} holds a shorter result for this entry, so it is left as it is"
        );
        fs::write(self.path, source).with_context(|| format!("cannot write {name}"))?;
        self.record.put(&self.key(source), &self.entry.1);
        Ok(name)
    }
}
