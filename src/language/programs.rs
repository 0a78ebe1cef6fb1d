//! Finds the real file of a command's program, and the folders that it needs to read.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use itertools::Itertools;

use super::folder::BUILT_IN;
use super::{Description, inquiry};
use crate::sandbox::PREFIX_FOLDERS;

pub struct Program {
    /// The path by which to start it.
    pub word: String,
    /// The folder above the one that its real file is in.
    pub prefix: String,
    /// The further folders that its `locate` command has named.
    pub located: Vec<String>,
}

impl Program {
    /// Adds what a contained run must be able to read to `readable`. Relative paths start at `folder`.
    pub fn find(
        name: &str,
        folder: &Path,
        description: Option<&Description>,
        readable: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let found = which::which_in(name, std::env::var_os("PATH"), folder);
        let mut path = found.map_err(|_| anyhow!("`{name}` was not found"))?;
        let is_its = |it: &&Description| it.programs.iter().any(|usual| usual == name);
        let alike =
            description.or_else(|| BUILT_IN.values().map(|it| &it.description).find(is_its));
        let mut located = Vec::new();
        if let Some(description) = description.or(alike.filter(|it| it.expected)) {
            (path, located) = behind_stand_in(path, description)?;
        }
        let real = path.canonicalize()?;
        let prefix = word_for(real.ancestors().nth(2).unwrap_or(&real))?;
        readable.extend(installation(&real));
        readable.extend(located.iter().map(PathBuf::from).chain([real]));
        for pattern in alike.iter().flat_map(|it| &it.read) {
            readable.extend(matching(&pattern.replace("{prefix}", &prefix), folder));
        }
        Ok(Program { word: word_for(&path)?, prefix, located })
    }
}

/// `command` with its program made a real path, and its other files made absolute. Adds what a
/// contained run of it must be able to read to `readable`.
pub fn resolve_command(
    command: &[String],
    folder: &Path,
    readable: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    let (name, arguments) = command.split_first().context("the command is empty")?;
    let program = resolve_program(name, folder, readable)?;
    Ok([vec![program], resolve_files(arguments, folder, readable)?].concat())
}

/// A program that is made of the entry stays as it is named.
pub fn resolve_program(name: &str, folder: &Path, readable: &mut Vec<PathBuf>) -> Result<String> {
    match name.contains("{binary}") || name.contains("{source}") {
        true => Ok(name.to_owned()),
        false => Ok(Program::find(name, folder, None, readable)?.word),
    }
}

pub fn resolve_files(
    words: &[String],
    folder: &Path,
    readable: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    let resolve =
        |word: &String| match folder.join(word).canonicalize().ok().filter(|path| path.is_file()) {
            Some(file) => word_for(&file).inspect(|_| readable.push(file)),
            None => Ok(word.clone()),
        };
    words.iter().map(resolve).collect()
}

/// A path of the settings, which starts at `folder` or with `~/`.
pub fn placed(path: &str, folder: &Path) -> PathBuf {
    let home = || std::env::home_dir().unwrap_or_default();
    path.strip_prefix("~/").map_or_else(|| folder.join(path), |rest| home().join(rest))
}

/// What there is at a path that may end in `*`.
fn matching(pattern: &str, folder: &Path) -> Vec<PathBuf> {
    let path = placed(pattern.trim_end_matches('*'), folder);
    let mut all = vec![path.clone()];
    if pattern.ends_with('*') {
        let beside = path.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten();
        let start = path.as_os_str().as_encoded_bytes();
        all = beside.flatten().map(|child| child.path()).collect();
        all.retain(|child| child.as_os_str().as_encoded_bytes().starts_with(start));
        all.sort();
    }
    all.iter().filter_map(|path| path.canonicalize().ok()).collect()
}

fn word_for(path: &Path) -> Result<String> {
    let problem = || format!("a name in {} is not UTF-8; rename it", path.display());
    path.to_str().map(str::to_owned).with_context(problem)
}

/// Version managers put a stand-in on the path, which is slow and needs the home folder.
fn behind_stand_in(program: PathBuf, description: &Description) -> Result<(PathBuf, Vec<String>)> {
    let real = program.canonicalize()?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    // Rustup's stand-ins may be hard links, which have the right name and are native.
    if magic(&real) == Some(*b"\x7fELF")
        && description.programs.iter().any(|usual| name.starts_with(usual))
        && !real.with_file_name("rustup").exists()
    {
        return Ok((real, Vec::new()));
    }
    // A program such as busybox goes by the name that it is called under.
    let Some(locate) = &description.locate else { return Ok((program, Vec::new())) };
    let (word, usual) = (word_for(&program)?, &description.programs[0]);
    let command = locate.iter().map(|it| it.replace("{program}", &word)).collect();
    let printed = inquiry::location(&program, command)?;
    let mut lines = printed.lines();
    let first = PathBuf::from(lines.next().unwrap_or_default());
    let located = if first.is_dir() { first.join("bin").join(usual) } else { first };
    ensure!(located.is_file(), "{word} does not act like {usual}");
    Ok((located.canonicalize()?, lines.unique().map_into().collect()))
}

/// The folders that were installed with a program in `PREFIX/bin`, unless the user's own files are there too.
fn installation(program: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let prefix = prefix.filter(|&prefix| prefix != home && prefix != home.join(".local"));
    prefix.into_iter().flat_map(|prefix| PREFIX_FOLDERS.map(|name| prefix.join(name))).collect()
}

/// The bytes by which the kernel tells what kind of program a file is.
pub fn magic(program: &Path) -> Option<[u8; 4]> {
    let mut magic = [0; 4];
    std::fs::File::open(program).ok()?.read_exact(&mut magic).ok().map(|()| magic)
}
