//! The files that start a league or a challenge. None ever replaces a file that is there.

use std::path::Path;

use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::store::create;
use super::{SETTINGS_FILE, Workspace};
use crate::shape::Convention;
use crate::value::{Signature, Type, Value};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
static SOLUTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/solutions");

const GITIGNORE: &str = "# The judge's cache, and its half-written files.\n/.judge/\n.judge-*\n# The server's accounts and jobs.\n/.league/\n";
const GITATTRIBUTES: &str =
    "# Every byte counts, so git must not convert line ends.\nsolutions/** -text\ncases/** -text\n";

/// The starting requirement, which holds of all that the starting generator makes.
const FILLED: &str = r#"  "nothing is empty or negative": (input) => {
    const isFine = (part) =>
      Array.isArray(part) ? part.length > 0 && part.every(isFine) : part !== "" && !(part < 0);
    return Object.values(input).every(isFine);
  },
"#;

/// What a new league is given of the bundled files.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Nothing,
    Challenges,
    ChallengesAndEntries,
}

/// Writes a league into `root`. Gives the files that were written, and those that were there already.
pub fn init(root: &Path, contents: Contents) -> Result<(Vec<String>, Vec<String>)> {
    fn gather(top: &str, folder: &Dir<'static>, files: &mut Vec<(String, &'static [u8])>) {
        files.extend(
            folder
                .files()
                .map(|file| (format!("{top}/{}", file.path().display()), file.contents())),
        );
        folder.dirs().for_each(|inner| gather(top, inner, files));
    }
    let settings = include_str!("../../judge.toml");
    let fixed = [
        (SETTINGS_FILE, settings),
        (".gitignore", GITIGNORE),
        (".gitattributes", GITATTRIBUTES),
        ("solutions/.gitkeep", ""),
    ];
    let mut files = fixed.map(|(name, text)| (name.to_owned(), text.as_bytes())).to_vec();
    match contents {
        Contents::Nothing => files.push(("cases/.gitkeep".to_owned(), b"")),
        _ => gather("cases", &CASES, &mut files),
    }
    if contents == Contents::ChallengesAndEntries {
        gather("solutions", &SOLUTIONS, &mut files);
    }
    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (name, content) in files {
        if create(&root.join(&name), content)? { &mut written } else { &mut kept }.push(name);
    }
    Ok((written, kept))
}

impl Workspace {
    /// Writes a small challenge that works as it stands. Gives its files.
    pub fn new_challenge(
        &self,
        id: &str,
        signature: &Signature,
        convention: Option<&Convention>,
    ) -> Result<Vec<String>> {
        let is_plain = id.starts_with(char::is_alphanumeric)
            && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        ensure!(
            is_plain,
            "`{id}` cannot name a challenge; use letters, digits and hyphens, as in `word-ladder`"
        );
        ensure!(self.challenge_id(id).is_err(), "there is a challenge `{id}` already");
        let title = id.replace(['-', '_'], " ");
        let typed = if signature.is_text() {
            String::new()
        } else {
            format!("signature = \"{signature}\"\n")
        };
        let named =
            convention.map(|it| format!("convention = \"{}\"\n", it.name)).unwrap_or_default();
        let settings = format!(
            "title = \"{title}\"\n{typed}{named}\n# Limits from judge.toml can be changed here.\n# [limits]\n# time = \"2s\"\n"
        );
        let statement = format!(
            "# {title}\n\nSay here what an entry is given, what it must answer, and how large the cases get.\n"
        );
        let mut files = vec![("challenge.toml", settings), ("README.md", statement)];
        match convention {
            None => files.extend([
                ("examples.toml", example(signature)),
                ("rules.js", rules(id, signature)),
            ]),
            Some(convention) if convention.wants_source => {}
            Some(convention) => files.push(("examples.cases", pasted(convention, signature))),
        }
        let write = |(name, text): (&str, String)| {
            let path = self.cases().join(id).join(name);
            create(&path, text.as_bytes()).map(|_| self.label(&path))
        };
        files.into_iter().map(write).collect()
    }
}

/// Lines for the cases of a post to replace. With no `rules.js`, nothing can disagree with those.
fn pasted(convention: &Convention, signature: &Signature) -> String {
    let input = |n: i64| signature.parameters.iter().map(|it| Value::sample(&it.ty, n)).join(", ");
    let case =
        |n: i64| format!("{} -> {}\n", input(n), Value::sample(&signature.answer, n * n + 1));
    let cases = match convention.wants_truth {
        true => {
            format!("Truthy:\n{}\n{}\n\nFalsy:\n{}\n{}\n", input(2), input(4), input(1), input(3))
        }
        false => {
            (1..=4).take(if signature.parameters.is_empty() { 1 } else { 4 }).map(case).join("")
        }
    };
    format!("# Paste the test cases over these, one to a line.\n\n{cases}")
}

/// One case, with the answer that the starting `solve` gives.
fn example(signature: &Signature) -> String {
    let head = "# Fixed cases run before the generated ones, and `judge show` prints those in this file.\n\n[[case]]\nname = \"first example\"\n";
    if signature.is_text() {
        return format!("{head}stdin = \"3 4\\n\"\nanswer = \"7\\n\"\n");
    }
    let input = Value::Tuple(
        signature.parameters.iter().map(|parameter| Value::sample(&parameter.ty, 3)).collect(),
    );
    let lines = signature.names().zip(input.items()).map(|(name, value)| {
        format!("input.{} = {}\n", toml_edit::Key::new(name), value.to_toml())
    });
    let answer = Value::sample(&signature.answer, leaves(&input));
    format!(
        "{head}{}answer = {}  # may be left out, since there is a `solve`\n",
        lines.format(""),
        answer.to_toml()
    )
}

/// What the starting `solve` adds up: each number, truth and length in the input.
fn leaves(value: &Value) -> i64 {
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
            items.iter().map(leaves).sum()
        }
        Value::Char(_) => 1,
        Value::Bool(truth) => i64::from(*truth),
        Value::String(text) => text.len() as i64,
        Value::Grid(rows) => rows.concat().len() as i64,
        _ => 3,
    }
}

/// What [`Value::sample`] makes of `n`, in JavaScript.
fn answer_from_n(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Float => "n".to_owned(),
        Type::BigInt => "BigInt(n)".to_owned(),
        Type::Bool => "n % 2 === 0".to_owned(),
        Type::String | Type::Text => "String(n)".to_owned(),
        Type::Grid => "[String(n)]".to_owned(),
        Type::List(item) if item.is_scalar() => format!("[{0}, {0}]", answer_from_n(item)),
        Type::Char => "String(n % 10)".to_owned(),
        Type::Maybe(inner) | Type::Ragged(inner) => answer_from_n(inner),
        Type::List(item) | Type::Set(item) | Type::Map(item) => {
            format!("[{}]", answer_from_n(item))
        }
        Type::Tuple(items) => format!("[{}]", items.iter().map(answer_from_n).join(", ")),
    }
}

fn random(ty: &Type, depth: usize) -> String {
    let letters = |count: &str, from: &str| {
        format!("range({count}).map(() => random.pick(\"{from}\")).join(\"\")")
    };
    match ty {
        Type::Int => "random.int(0, 10 * most)".to_owned(),
        Type::BigInt => "BigInt(random.int(0, 10 * most))".to_owned(),
        Type::Float => "random.float(0, most)".to_owned(),
        Type::Bool => "random.bool()".to_owned(),
        Type::String | Type::Text => letters("random.int(1, most)", "abcde"),
        Type::Grid => format!(
            "Array(random.int(1, most)).fill(random.int(1, most)).map((width) => {})",
            letters("width", ".#")
        ),
        Type::Char => "random.pick(\"abcde\")".to_owned(),
        Type::Maybe(inner) => format!("(random.bool(0.2) ? null : {})", random(inner, depth)),
        Type::Ragged(leaf) => format!("random.pick([{0}, [{0}, [{0}]]])", random(leaf, depth)),
        Type::Set(item) | Type::Map(item) => format!("[{}]", random(item, depth + 1)),
        // Lists within lists would soon make inputs huge.
        Type::List(item) => format!(
            "range(random.int(1, {})).map(() => {})",
            ["most", "3", "2", "1"][depth.min(3)],
            random(item, depth + 1)
        ),
        Type::Tuple(items) => {
            format!("[{}]", items.iter().map(|item| random(item, depth)).join(", "))
        }
    }
}

fn rules(id: &str, signature: &Signature) -> String {
    let (requires, solve, generate) = if signature.is_text() {
        (
            "  \"stdin is one line of numbers\": ({ stdin }) => /^\\d+( \\d+)*\\n$/.test(stdin),\n".to_owned(),
            "  return `${sum(input.stdin.split(\" \").map(Number))}\\n`;\n".to_owned(),
            "    stdin: `${range(random.int(1, most)).map(() => random.int(0, 99)).join(\" \")}\\n`,\n".to_owned(),
        )
    } else {
        (
            FILLED.to_owned(),
            format!(
                "  const size = (part) => {{\n    \
                 if (typeof part === \"string\") return part.length;\n    \
                 return part?.[Symbol.iterator] ? sum([...part].map(size)) : Math.floor(Number(part));\n  \
                 }};\n  const n = size(Object.values(input));\n  return {};\n",
                answer_from_n(&signature.answer)
            ),
            signature
                .parameters
                .iter()
                .map(|parameter| format!("    {}: {},\n", parameter.name, random(&parameter.ty, 0)))
                .join(""),
        )
    };
    let used = ["range", "sum"].into_iter().filter(|name| {
        [&requires, &solve, &generate].iter().any(|code| code.contains(&format!("{name}(")))
    });
    let import = format!("import {{ {} }} from \"judge\";\n", used.format(", "));
    let parts = [
        ("%IMPORT%", &*import),
        ("%REQUIRES%", &requires),
        ("%SOLVE%", &solve),
        ("%GENERATE%", &generate),
        ("%ID%", id),
    ];
    parts.iter().fold(include_str!("rules.js.template").to_owned(), |text, (mark, part)| {
        text.replace(mark, part)
    })
}
