//! Finds a language's real programs, and the folders that they need to read.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{BuiltIn, Language, inquiry};
use crate::cache::Key;
use crate::sandbox::{PREFIX_FOLDERS, Sandbox};

#[derive(Debug)]
pub struct Toolchain {
    /// Commands whose programs are real files, with their placeholders still in them.
    pub compile: Option<Vec<String>>,
    pub run: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// The table's `version` command, and all that it must be able to read.
    version: Option<(Vec<String>, Vec<PathBuf>)>,
}

impl Toolchain {
    pub(super) fn find(language: &Language) -> Result<Self> {
        let settings = &language.settings;
        let mut readable = Vec::new();
        for path in &settings.read {
            let home = std::env::home_dir().unwrap_or_default();
            let found = path
                .strip_prefix("~/")
                .map_or_else(|| language.root.join(path), |rest| home.join(rest));
            let problem =
                || format!("judge.toml: [languages.{}] cannot read {path}", language.name);
            readable.push(found.canonicalize().with_context(problem)?);
        }
        let mut resolve = |command: &[String], built_in| {
            resolve(command, &language.root, built_in, &mut readable).map_err(|error| {
                if error.is::<inquiry::NotAsked>() {
                    return error;
                }
                let advice = language
                    .built_in
                    .map_or("install it, or correct its command in judge.toml", |b| b.install);
                anyhow!("{} is not available: {error:#}; {advice}", super::title(&language.name))
            })
        };
        let (compile, run) = match language.built_in {
            // A built-in language has one program, which either key may name.
            Some(built_in) => {
                let name = built_in.programs.iter().find(|name| which::which(name).is_ok());
                let usual = vec![(*name.unwrap_or(&built_in.programs[0])).to_owned()];
                let named = settings
                    .compile
                    .iter()
                    .chain(&settings.run)
                    .find(|command| command[0] != "{binary}");
                (None, resolve(named.unwrap_or(&usual), Some(built_in))?)
            }
            None => (
                settings.compile.as_ref().map(|command| resolve(command, None)).transpose()?,
                resolve(settings.run.as_deref().unwrap_or_default(), None)?,
            ),
        };
        let version = settings.version.as_ref().map(|command| {
            let mut readable = readable.clone();
            let words = resolve_command(command, &language.root, &mut readable);
            let problem = || format!("judge.toml: the `version` of [languages.{}]", language.name);
            anyhow::Ok((words.with_context(problem)?, readable))
        });
        Ok(Toolchain { version: version.transpose()?, compile, run, readable })
    }

    /// The compiler if there is one, else the interpreter.
    pub fn program(&self) -> &str {
        &self.compile.as_ref().unwrap_or(&self.run)[0]
    }

    /// Whether its files alone say too little of what it is, so that its version must be known.
    pub(super) fn needs_version(&self) -> bool {
        self.version.is_some()
            || magic(self.program().as_ref()).is_some_and(|it| it.starts_with(b"#!"))
    }

    /// The commands, and the content of the files in them. A large program that tells its version
    /// is known by that and by its size.
    pub(super) fn key(&self, version: Option<&str>, is_built_in: bool) -> Key {
        let mut key = Key::new("toolchain").and(format!("{self:?}"));
        for file in self.readable.iter().filter(|path| path.is_file()) {
            let size = file.metadata().map_or(0, |file| file.len());
            let is_known = version.is_some()
                && (is_built_in || size > 16 << 20)
                && Path::new(self.program()) == file;
            key = if is_known { key.and(size.to_le_bytes()) } else { key.and_file(file) };
        }
        key.and(version.unwrap_or_default())
    }

    /// What the `version` command prints, or else the program when it is given `--version`.
    pub(super) fn version(&self, sandbox: &Sandbox) -> Result<String> {
        let usual =
            || (vec![self.program().to_owned(), "--version".to_owned()], self.readable.clone());
        let (command, readable) = self.version.clone().unwrap_or_else(usual);
        inquiry::version(sandbox, &command, readable)
    }
}

/// `command` with its program made a real path, and its other files made absolute. Adds what a
/// contained run of it must be able to read to `readable`.
pub fn resolve_command(
    command: &[String],
    folder: &Path,
    readable: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    resolve(command, folder, None, readable)
}

fn resolve(
    command: &[String],
    folder: &Path,
    built_in: Option<&BuiltIn>,
    readable: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    let (name, arguments) = command.split_first().context("the command is empty")?;
    let mut words = vec![name.clone()];
    if !name.contains("{binary}") && !name.contains("{source}") {
        let found = which::which_in(name, std::env::var_os("PATH"), folder);
        let mut program = found.map_err(|_| anyhow!("`{name}` was not found"))?;
        let known = built_in
            .or_else(|| super::BUILT_IN.into_iter().find(|b| b.programs.contains(&name.as_str())));
        if let Some(language) = known {
            program = behind_stand_in(&program, language)?;
        }
        let real = program.canonicalize()?;
        readable.extend(installation(&real));
        readable.push(real.clone());
        // A program such as busybox goes by the name that it is called under.
        words[0] = word_for(if known.is_some() { &real } else { &program })?;
    }
    for word in arguments {
        match folder.join(word).canonicalize().ok().filter(|path| path.is_file()) {
            Some(file) => {
                words.push(word_for(&file)?);
                readable.push(file);
            }
            None => words.push(word.clone()),
        }
    }
    Ok(words)
}

fn word_for(path: &Path) -> Result<String> {
    let problem = || format!("a name in {} is not UTF-8; rename it", path.display());
    path.to_str().map(str::to_owned).with_context(problem)
}

/// Version managers put a stand-in on the path, which is slow and needs the home folder.
fn behind_stand_in(program: &Path, language: &BuiltIn) -> Result<PathBuf> {
    let real = program.canonicalize()?;
    let native = magic(&real) == Some(*b"\x7fELF");
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    // Rustup's stand-ins may be hard links, which have the right name and are native.
    if native
        && language.programs.iter().any(|usual| name.starts_with(usual))
        && !real.with_file_name("rustup").exists()
    {
        return Ok(real);
    }
    let printed = inquiry::location(program, language.locate)?;
    let located =
        if printed.is_dir() { printed.join("bin").join(language.programs[0]) } else { printed };
    ensure!(located.is_file(), "{} does not act like {}", program.display(), language.programs[0]);
    Ok(located)
}

/// The folders that were installed with a program in `PREFIX/bin`, unless the user's own files are there too.
fn installation(program: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let prefix = prefix.filter(|&prefix| prefix != home && prefix != home.join(".local"));
    prefix.into_iter().flat_map(|prefix| PREFIX_FOLDERS.map(|name| prefix.join(name))).collect()
}

/// The bytes by which the kernel tells what kind of program a file is.
fn magic(program: &Path) -> Option<[u8; 4]> {
    let mut magic = [0; 4];
    std::fs::File::open(program).ok()?.read_exact(&mut magic).ok().map(|()| magic)
}
