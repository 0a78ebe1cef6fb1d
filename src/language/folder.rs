//! A language's folder: one that is built in, or a workspace's own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use toml::Table;

use super::Description;
use super::typed::{TYPINGS_FILE, Typings};
use crate::cache::Key;
use crate::value::text::suggest;

pub const DESCRIPTION_FILE: &str = "language.toml";
pub const SAMPLES_FILE: &str = "samples.toml";

/// The keys that `like` does not take over from a language of another name.
const PERSONAL: [&str; 7] =
    ["title", "extensions", "install", "expected", "position", "posts", "alternatives"];

pub type Files = BTreeMap<String, Cow<'static, [u8]>>;

pub type Folders = BTreeMap<String, Arc<Folder>>;

#[derive(Default)]
pub struct Folder {
    pub description: Description,
    /// By name. The description's file is among them.
    pub files: Files,
    /// Whether its samples were written for another description.
    pub borrows_samples: bool,
    /// The keys that it takes over from the language that it is `like`.
    pub inherited: Table,
}

pub(super) static BUILT_IN: LazyLock<Folders> = LazyLock::new(|| {
    static ALL: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/built_in");
    let name =
        |path: &std::path::Path| path.iter().next_back().unwrap_or_default().display().to_string();
    let folder = |dir: &'static Dir| {
        let files: Files = dir.files().map(|it| (name(it.path()), it.contents().into())).collect();
        let description = toml::from_slice(&files[DESCRIPTION_FILE]).expect("a test reads each");
        (name(dir.path()), Folder { description, files, ..Folder::default() })
    };
    let (likes, plain): (Vec<_>, Vec<_>) =
        ALL.dirs().map(folder).partition(|it| it.1.description.like.is_some());
    let mut all: Folders = plain.into_iter().map(|(name, it)| (name, Arc::new(it))).collect();
    for (name, own) in likes {
        let like = own.description.like.clone().unwrap_or_default();
        let whole = own.on_top_of(&all[&like], (&name, &like)).expect("a test reads each");
        all.insert(name, Arc::new(whole));
    }
    all
});

/// Whether a language is built in under this `name`, and says that it is `expected`.
pub(super) fn is_expected(name: &str) -> bool {
    BUILT_IN.get(name).is_some_and(|folder| folder.description.expected)
}

pub fn built_in(name: &str) -> Result<&'static Folder, String> {
    let found = BUILT_IN.get(&name.trim().to_lowercase()).map(|folder| &**folder);
    found.ok_or_else(|| {
        format!("no language `{name}` is built in; {}", suggest(name, BUILT_IN.keys()))
    })
}

impl Folder {
    /// A workspace's folder, with what it takes over from a built-in one. `own` is its description.
    pub fn new(name: &str, own: Description, files: Files) -> Result<Self, String> {
        let is_amendment = own.run.is_none() && own.engine.is_none() && BUILT_IN.contains_key(name);
        let like = own.like.clone().or(is_amendment.then(|| name.to_owned()));
        let borrows_samples = !files.contains_key(SAMPLES_FILE);
        let mut folder = Folder { description: own, files, borrows_samples, ..Folder::default() };
        if let Some(like) = like {
            let base = built_in(&like).map_err(|problem| format!("has a `like`, but {problem}"))?;
            folder = folder.on_top_of(base, (name, &like))?;
        }
        folder.description.check(&folder.files.keys().map(String::as_str).collect_vec())?;
        if let Some(text) = folder.files.get(TYPINGS_FILE) {
            let checked = Typings::read(text).and_then(|it| it.check());
            checked.map_err(|problem| format!("has a faulty {TYPINGS_FILE}: {problem}"))?;
        }
        Ok(folder)
    }

    /// All its keys, with those that it takes over.
    fn keys(&self) -> Result<Table, String> {
        let own = toml::from_slice::<Table>(&self.files[DESCRIPTION_FILE]);
        Ok(self.inherited.clone().into_iter().chain(own.map_err(|it| it.to_string())?).collect())
    }

    /// This folder, with the keys and the files of `base` that it leaves out.
    fn on_top_of(mut self, base: &Folder, (name, like): (&str, &str)) -> Result<Self, String> {
        let (own, mut all) = (&self.description, base.keys()?);
        if !like.eq_ignore_ascii_case(name) {
            all.retain(|key, _| !PERSONAL.contains(&key));
        }
        all.retain(|key, _| {
            key != "packages" || own.install.is_none() && like.eq_ignore_ascii_case(name)
        });
        // A lean start stands for one `run` only.
        all.retain(|key, _| key != "lean" || own.run.is_none());
        // Its harness goes by this name.
        all.insert("source".to_owned(), base.source(like).into());
        self.inherited = all;
        self.description = self.keys()?.try_into().map_err(|it| it.message().to_owned())?;
        self.files = base.files.clone().into_iter().chain(self.files).collect();
        Ok(self)
    }

    /// The name of an entry's file in the scratch folder.
    pub(super) fn source(&self, name: &str) -> String {
        let Description { source, extensions, .. } = &self.description;
        let extension = extensions.first().map_or(name, |it| it.trim_start_matches('.'));
        source.clone().unwrap_or_else(|| format!("entry.{}", extension.to_lowercase()))
    }
}

/// A hash of the files, by which two folders can be told apart.
impl fmt::Debug for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let add = |key: Key, (name, content): (&String, &Cow<[u8]>)| key.and(name).and(content);
        self.files.iter().fold(Key::new("language"), add).hash().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_folder_is_one_that_a_workspace_could_have() {
        for (name, Folder { description, files, .. }) in
            BUILT_IN.iter().map(|(name, it)| (name, &**it))
        {
            Folder::new(name, description.clone(), files.clone()).unwrap();
            let others = description.alternatives.iter().filter_map(|it| it.language.as_ref());
            assert!(others.into_iter().all(|it| BUILT_IN.contains_key(it)), "{name}");
            let Description { title, install, programs, extensions, .. } = description;
            assert!(title.is_some() && install.is_some(), "{name}");
            assert!(!programs.is_empty() && !extensions.is_empty(), "{name}");
        }
        assert!(BUILT_IN.values().flat_map(|it| &it.description.extensions).all_unique());
    }
}
