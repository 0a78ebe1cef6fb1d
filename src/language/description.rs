//! `language.toml`: all that the judge knows of a language. `docs/languages.md` explains each key.

use std::collections::BTreeMap;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::posted::PostSettings;
use super::usage::UsageSigns;
use super::{CodePage, Grammar};
use crate::shape::style::Styles;
use crate::value::Dialect;
use crate::value::amounts::{Size, Time};
use crate::value::text::suggest;

/// A program and its arguments, with placeholders in them.
pub type Command = Vec<String>;

pub type Environment = BTreeMap<String, String>;

/// The placeholders that a `[languages.NAME]` table has, and then those of a folder.
pub(super) const PLACEHOLDERS: [&str; 11] = [
    "{source}",
    "{binary}",
    "{flags}",
    "{program}",
    "{options}",
    "{prefix}",
    "{located}",
    "{code}",
    "{heap_mb}",
    "{young_mb}",
    "{stack_kb}",
];

pub const PREPARED: &str = "judge/prepared";

/// The keys of `[when]` that are not flags.
pub const QUINE: &str = "quine";
pub const SEQUENCE: &str = "sequence";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    /// The built-in language that has the keys and files which this one leaves out.
    pub like: Option<String>,
    pub title: Option<String>,
    pub extensions: Vec<String>,
    /// The name of the entry's file in the scratch folder.
    pub source: Option<String>,
    /// The mode of the server's editor.
    pub editor: Option<String>,
    pub install: Option<String>,
    /// The packages that hold its toolchain and its tools, with spaces between them.
    pub packages: BTreeMap<Installer, String>,
    /// Whether a league counts on its toolchain without naming it. A workspace's own folder need not say so.
    pub expected: bool,
    /// Its place in lists of languages, before those that have none.
    pub position: Option<u32>,

    /// The toolchain's program, under each name that it goes by.
    pub programs: Vec<String>,
    /// Further programs without which it is not installed.
    pub needs: Vec<String>,
    /// Makes a version manager's stand-in print where the real program is, and what else it reads.
    pub locate: Option<Command>,
    pub version: Option<Command>,
    pub read: Vec<String>,
    /// The programs that an entry may start even with `exec = false`.
    pub tools: Vec<String>,

    pub engine: Option<Engine>,
    /// What `{options}` stands for.
    pub options: Vec<String>,
    pub compile: Option<Command>,
    pub compiler: Compiler,
    pub run: Option<Command>,
    /// Starts a program's warm parent.
    pub warm: Option<Command>,
    /// Starts a program with less of its runtime, and exits with status 213 if it could tell.
    pub lean: Option<Command>,
    /// What a start of its runtime may take, if that is long.
    pub start: Option<Time>,
    /// Runs a program in other surroundings. It is given their name, and then the program's file.
    pub shell: Option<Command>,
    /// Starts the language's own parser, unless there is a `parser` within the judge.
    pub outline: Option<Command>,
    pub parser: Option<Parser>,
    pub environment: Environment,
    /// Those of the folder's files that a run needs though its command does not name them.
    pub files: Vec<String>,
    /// The text of further files, which go beside the entry.
    pub beside: BTreeMap<String, String>,
    /// What is different under a convention, or with a flag.
    pub when: BTreeMap<String, Variation>,
    pub function: Option<Functions>,
    pub squeeze: SqueezeSettings,
    pub posts: PostSettings,

    pub flags: Vec<String>,
    /// Matches a source that could read the value of a flag.
    pub reads_flags: Option<TextPattern>,
    pub code_page: Option<CodePage>,
    /// Whether `true` and `false` act as 1 and 0. If that is not said, a printed 1 is still true.
    pub numeric_bools: Option<bool>,
    /// Whether its programs may read their input as code, so that a string needs quotes.
    pub evaluates_input: bool,
    /// The values that its `if` takes as false, as they are printed. None if it takes only booleans.
    pub falsy: Vec<String>,
    pub signs: Signs,
    /// The starts of the lines by which its runtime says that its memory has run out.
    pub out_of_memory: Vec<String>,
    /// Whether what a program has printed into a buffer counts if it then crashes.
    pub flush_on_crash: bool,
    /// What to tell a golfer whose entry matches, has no flags, and gives no readable answer.
    pub hints: Vec<Hint>,
    /// How else a rejected entry may be meant to run.
    pub alternatives: Vec<Alternative>,
}

/// A dialect or a flag, for a source that `matches` and has no flags of its own.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    pub matches: TextPattern,
    pub language: Option<String>,
    pub flag: Option<String>,
}

/// A package manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Installer {
    Apt,
    Brew,
    Pipx,
}

/// The limits are the least that a compiler has, whatever the challenge says.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compiler {
    /// Makes `{binary}` once for all entries. Each compiler has that as [`PREPARED`].
    pub prepare: Option<Command>,
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub scratch: Option<Size>,
    pub files: Option<usize>,
    /// Matches a source that has the compiler read a file or run a program.
    pub reaches_out: Option<TextPattern>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub matches: TextPattern,
    pub say: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TextPattern(pub(super) String);

impl TextPattern {
    pub fn compiled(&self) -> Result<Regex, regex::Error> {
        RegexBuilder::new(&self.0).unicode(false).build()
    }

    /// A faulty pattern matches nothing.
    pub fn is_match(&self, code: &[u8]) -> bool {
        self.compiled().is_ok_and(|it| it.is_match(code))
    }

    /// It matches only at the start of a text.
    pub fn anchored(&self) -> Result<Regex, regex::Error> {
        TextPattern(format!("^(?:{})", self.0)).compiled()
    }

    /// With `name` wherever it has `{name}`.
    pub fn for_name(&self, name: &str) -> Result<Regex, regex::Error> {
        TextPattern(self.0.replace("{name}", &regex::escape(name))).compiled()
    }
}

/// What takes more than commands to make an entry ready.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Parser {
    JavaScript,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    pub compile: Option<Command>,
    pub run: Option<Command>,
    pub environment: Environment,
    /// The sources that the convention does not take.
    pub refuse: Vec<Hint>,
}

/// The harness, which loads a source and calls its function.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Functions {
    pub needs_linux: bool,
    /// Builds the harness and the entry into `{binary}`, if the entry does not compile as a program.
    pub compile: Option<Command>,
    /// Names the typings under which the entry does not compile, and builds nothing.
    pub check: Option<Command>,
    pub run: Command,
    /// The least time for a brief call, where a first call has the runtime load more of itself.
    pub warm_up: Option<Time>,
    /// The starts of the flags that a function may have. Any other makes the entry a program.
    pub flags: Vec<String>,
    pub forms: Vec<ValueForm>,
    pub styles: Vec<Styles>,
    /// Whether it can make a call in a copy of itself. If not, each trial has a new process.
    pub copies: bool,
    /// Whether each call tells it of the types and the styles.
    pub types: bool,
    /// Whether it has two pipes in place of a socket.
    pub pipes: bool,
}

/// What `judge squeeze` has to work with, besides the folder's idioms.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SqueezeSettings {
    pub grammar: Option<Grammar>,
    /// Starts the program that tries many sources in one process.
    pub sifter: Option<Command>,
    /// Compiles many sources into one binary.
    pub together: Option<Command>,
    /// Whether those two are passed over on any other system.
    pub needs_linux: bool,
    /// The folder's files that the sifter needs, and what it has in its environment besides.
    pub files: Vec<String>,
    pub environment: Environment,
}

/// A form of value that only some languages have.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValueForm {
    BigInts,
    Tuples,
    Objects,
    MutableStrings,
    /// A function can change the items of a list that is spread over its arguments.
    Aliases,
    /// The entry's own types decide on the forms, and it is called plainly.
    Declared,
}

/// Names that tell the judge where to look harder. None of them can make an entry pass or fail.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Signs {
    /// Those by which a source may define a function, where no parser can tell.
    pub function: Vec<String>,
    /// Those of the command line.
    pub arguments: Vec<String>,
    /// Those of the other ways to get input.
    pub input: Vec<String>,
    /// Some of those by which a function may read stdin, where `input` cannot list them all.
    pub stdin: Vec<String>,
    /// Those of things that may differ from one process to the next.
    pub chance: Vec<String>,
    /// Parts of names by which a program could tell a warm run from a fresh process.
    pub prying: Vec<String>,
    /// Matches what is typical of a source in this language, and rare in others.
    pub typical: Option<TextPattern>,
    /// Matches a source that may start a program, where the runtime tries to do so itself.
    pub programs: Option<TextPattern>,
    /// How a function shows what it takes a parameter for.
    pub usage: UsageSigns,
}

impl Description {
    /// How to get its toolchain, if that is known.
    pub fn advice(&self) -> Option<String> {
        let way = |(installer, packages): (&Installer, &String)| match installer {
            Installer::Apt => format!("on Debian or Ubuntu: `apt install {packages}`"),
            Installer::Brew => format!("with Homebrew: `brew install {packages}`"),
            Installer::Pipx => format!("`pipx install {packages}`"),
        };
        let is_told =
            |way: &String| self.install.iter().any(|it| it.contains(way.trim_end_matches('`')));
        let ways = self.packages.iter().map(way).filter(|it| !is_told(it));
        let all = self.install.iter().cloned().chain(ways);
        all.reduce(|advice, way| format!("{advice}; {way}"))
    }

    /// The liberties that this language's answers may take.
    pub fn dialect(&self) -> Dialect {
        let numeric = self.numeric_bools;
        Dialect {
            bool_as_number: numeric == Some(true),
            number_as_bool: numeric != Some(false),
            ..Dialect::default()
        }
    }

    /// The commands that run in the sandbox.
    pub(super) fn commands(&self) -> impl Iterator<Item = &Command> {
        let own = [
            &self.compile,
            &self.run,
            &self.warm,
            &self.lean,
            &self.shell,
            &self.outline,
            &self.compiler.prepare,
            &self.squeeze.sifter,
            &self.squeeze.together,
        ];
        let varied = self.when.values().flat_map(|it| [&it.compile, &it.run]);
        let harness =
            self.function.iter().flat_map(|it| it.compile.iter().chain(&it.check).chain([&it.run]));
        own.into_iter().chain(varied).flatten().chain(harness)
    }

    /// What is wrong with it, given the names of the `files` in its folder.
    pub(super) fn check(&self, files: &[&str]) -> Result<(), String> {
        let all = || self.commands().chain(&self.locate).chain(&self.version);
        if all().any(Vec::is_empty) {
            return Err("has an empty command; write one like [\"perl\", \"{source}\"]".to_owned());
        }
        check_placeholders(all().flatten().chain(&self.options), &PLACEHOLDERS)?;
        let is_made = |word: &&String| *word == PREPARED && self.compiler.prepare.is_some();
        let named = all()
            .flatten()
            .filter(|word| !is_made(word))
            .filter_map(|word| word.strip_prefix("judge/"));
        let mut named =
            named.chain(self.files.iter().chain(&self.squeeze.files).map(String::as_str));
        if let Some(name) = named.find(|name| !files.contains(name)) {
            return Err(format!("names the file `{name}`, which its folder does not have"));
        }
        if let Some(Err(error)) = self.compiler.reaches_out.as_ref().map(TextPattern::compiled) {
            return Err(format!("has a faulty `reaches_out`: {error}"));
        }
        if let Some(error) = self.alternatives.iter().find_map(|it| it.matches.compiled().err()) {
            return Err(format!("has a faulty pattern in `alternatives`: {error}"));
        }
        if let Some(Err(error)) = self.signs.typical.as_ref().map(TextPattern::compiled) {
            return Err(format!("has a faulty `typical`: {error}"));
        }
        if let Some(error) = self.signs.usage.values().find_map(|it| it.for_name("a").err()) {
            return Err(format!("has a faulty `usage`: {error}"));
        }
        if let Some(error) = self
            .hints
            .iter()
            .chain(self.when.values().flat_map(|it| &it.refuse))
            .find_map(|hint| hint.matches.compiled().err())
        {
            return Err(format!("has a hint with a faulty `matches`: {error}"));
        }
        let conditions = || [QUINE, SEQUENCE].into_iter().chain(self.flags.iter().map(|it| &**it));
        if let Some(key) = self.when.keys().find(|key| conditions().all(|known| known != *key)) {
            let advice = suggest(key, conditions());
            return Err(format!("has `[when.{key}]`, which is no convention or flag; {advice}"));
        }
        let mut names = self.beside.keys().chain(&self.source).chain(&self.extensions);
        if let Some(name) =
            names.find(|name| name.contains('/') || name.trim_matches('.').is_empty())
        {
            return Err(format!("has `{name}` where the plain name of a file must be"));
        }
        let uses = |wanted: &[&str]| {
            all().flatten().any(|word| wanted.iter().any(|placeholder| word.contains(placeholder)))
        };
        let problem = if self.programs.is_empty() && uses(&["{program}", "{prefix}"]) {
            "uses its toolchain's program, and has no `programs` to say which that is"
        } else if self.engine.is_some() {
            let is_whole = self.compile.is_some() && files.contains(&"harness.rs");
            if is_whole { return Ok(()) } else { "needs `compile` and a harness.rs for its engine" }
        } else if self.function.as_ref().is_some_and(|it| !it.types && !it.styles.is_empty()) {
            "has `styles`, which a harness is told of only with `types = true`"
        } else if self.run.is_none() {
            "needs a command to run entries, such as run = [\"perl\", \"{source}\"]"
        } else if !uses(&["{source}", "{code}"]) {
            "never uses the entry; put \"{source}\" in `run` or `compile`"
        } else {
            return Ok(());
        };
        Err(problem.to_owned())
    }
}

pub(super) fn check_placeholders<'a>(
    mut words: impl Iterator<Item = &'a String>,
    known: &[&str],
) -> Result<(), String> {
    let is_unknown = |word: &&String| {
        let bare = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
        bare.is_some_and(|bare| bare.chars().all(char::is_alphabetic)) && !known.contains(&&***word)
    };
    words.find(is_unknown).map_or(Ok(()), |word| {
        Err(format!("has the unknown placeholder `{word}`; {}", suggest(word, known)))
    })
}
