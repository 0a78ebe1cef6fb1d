//! From the files and flags on a command line to entries, each with its challenge.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{Options, output};
use crate::judging::{Judge, Suite};
use crate::workspace::{Entry, STDIN, Words};

/// What a sidecar can say, said on the command line. These take precedence.
#[derive(Args)]
pub struct EntryOptions {
    /// The challenge [default: the one that the file's path names]
    #[arg(short, long)]
    pub challenge: Option<String>,
    /// The language [default: by the file's extension]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Call the entry in this shape only, such as "function order=b,a"
    #[arg(long)]
    shape: Option<String>,
    /// Flags for the interpreter or compiler, such as "-n"; they cost no bytes
    #[arg(long, alias = "flag", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Run and count every byte, even a BOM, CRs and final newlines
    #[arg(long)]
    raw: bool,
}

/// Entries, each with the id of its challenge.
pub type Chosen = Vec<(Entry, String)>;

impl EntryOptions {
    /// The entries at `paths`. A folder means all the entries in it.
    pub fn choose(&self, paths: &[PathBuf], judge: &Judge) -> Result<Chosen> {
        let workspace = &judge.workspace;
        let named =
            self.challenge.as_deref().map(|name| workspace.challenge_id(name)).transpose()?;
        self.lang.as_deref().map(|name| judge.languages.named(name)).transpose()?;
        let mut chosen = Vec::new();
        for path in paths {
            for mut entry in self.at(path, judge)? {
                let challenge = named
                    .clone()
                    .or_else(|| workspace.challenge_of(&entry.path))
                    .with_context(|| {
                        format!(
                            "cannot tell which challenge {} is for; name it with -c CHALLENGE",
                            entry.label
                        )
                    })?;
                if let Ok(sidecar) = &mut entry.sidecar {
                    sidecar.language = self.lang.clone().or(sidecar.language.take());
                    sidecar.shape = self.shape.clone().or(sidecar.shape.take());
                    sidecar.raw |= self.raw;
                    if !self.flags.is_empty() {
                        sidecar.flags = Words(
                            self.flags.join(" ").split_whitespace().map(str::to_owned).collect(),
                        );
                    }
                }
                chosen.push((entry, challenge));
            }
        }
        Ok(chosen)
    }

    fn at(&self, given: &Path, judge: &Judge) -> Result<Vec<Entry>> {
        let label = given.display().to_string();
        if given == STDIN {
            ensure!(
                self.lang.is_some(),
                "an entry on stdin has no extension; name its language with --lang"
            );
            return Ok(vec![Entry::open(given.to_owned(), label)]);
        }
        let Some(path) = [given.to_owned(), judge.workspace.root.join(given)]
            .into_iter()
            .find(|path| path.exists())
        else {
            bail!("there is no file or folder {label}");
        };
        if !path.is_dir() {
            return Ok(vec![Entry::open(path, label)]);
        }
        let mut warnings = Vec::new();
        let label_of = |file: &Path| {
            given.join(file.strip_prefix(&path).unwrap_or(file)).display().to_string()
        };
        let mut entries = Entry::all_in(&path, label_of, &mut warnings)?;
        entries.retain(|entry| !entry.is_withdrawn() && judge.is_entry(entry, &mut warnings));
        warnings.iter().for_each(|warning| output::warn(warning));
        ensure!(!entries.is_empty(), "there is no entry in {label}");
        Ok(entries)
    }
}

/// The suite of each challenge among `chosen`, by its id.
pub fn suites(
    chosen: &Chosen,
    judge: &Judge,
    options: &Options,
) -> Result<BTreeMap<String, Suite>> {
    let mut suites = BTreeMap::new();
    for (_, id) in chosen {
        if !suites.contains_key(id) {
            suites.insert(id.clone(), options.suite(judge, id)?);
        }
    }
    Ok(suites)
}
