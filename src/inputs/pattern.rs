//! Regular expressions and sets of characters: testing a string, drawing one, and listing all.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde::{Deserialize, Serialize};

use super::Random;

/// How many more times than its least a part with no most may come, in a string that is drawn.
const OPEN_ENDED: u32 = 12;

/// The longest string that a pattern may ask for.
const LONGEST: usize = 1_000_000;

/// It must match the whole of a string.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct StringPattern {
    pub text: String,
    compiled: Arc<(Regex, Hir)>,
}

/// Written as each character, with ranges such as `a-z`. A `-` that comes first or last is itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Characters(pub Vec<char>);

impl TryFrom<String> for StringPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let faulty = |error: String| {
            format!(
                "the pattern is faulty: {}",
                error.lines().last().unwrap_or_default().trim_start_matches("error: ")
            )
        };
        let tree = regex_syntax::parse(&text).map_err(|error| faulty(error.to_string()))?;
        let regex =
            Regex::new(&format!("\\A(?:{text})\\z")).map_err(|error| faulty(error.to_string()))?;
        match tree.properties().minimum_len() {
            Some(..LONGEST) => Ok(StringPattern { text, compiled: Arc::new((regex, tree)) }),
            _ => Err("the pattern matches no string, or only huge ones".to_owned()),
        }
    }
}

impl From<StringPattern> for String {
    fn from(pattern: StringPattern) -> String {
        pattern.text
    }
}

impl PartialEq for StringPattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl StringPattern {
    pub fn matches(&self, text: &str) -> bool {
        self.compiled.0.is_match(text)
    }

    /// A string that most likely matches. `times` chooses how often a part comes, between two ends.
    pub fn draw(
        &self,
        random: &mut Random,
        times: &impl Fn(&mut Random, [usize; 2]) -> usize,
    ) -> String {
        let mut text = String::new();
        draw(&self.compiled.1, random, times, &mut text);
        text
    }

    /// Every string that may match, unless there are more than `most`.
    pub fn list(&self, most: usize) -> Option<Vec<String>> {
        list(&self.compiled.1, most)
    }
}

/// The members of a class. Of one as wide as `.` or `\w`, only those that can be typed.
fn members(class: &Class) -> Vec<char> {
    let ranges = match class {
        Class::Unicode(class) => class.iter().map(|it| it.start()..=it.end()).collect_vec(),
        Class::Bytes(class) => class.iter().map(|it| it.start().into()..=it.end().into()).collect(),
    };
    let is_wide = ranges.iter().cloned().flatten().nth(200).is_some();
    let typed = (' '..='~').filter(|c| ranges.iter().any(|range| range.contains(c))).collect_vec();
    if is_wide && !typed.is_empty() {
        typed
    } else {
        ranges.into_iter().flatten().take(2000).collect()
    }
}

fn draw(
    tree: &Hir,
    random: &mut Random,
    times: &impl Fn(&mut Random, [usize; 2]) -> usize,
    text: &mut String,
) {
    match tree.kind() {
        _ if text.len() > LONGEST => {}
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => text.extend(random.pick(&members(class))),
        HirKind::Capture(group) => draw(&group.sub, random, times, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| draw(part, random, times, text)),
        HirKind::Alternation(all) => {
            random.pick(all).into_iter().for_each(|one| draw(one, random, times, text))
        }
        HirKind::Repetition(it) => {
            let ends = [it.min, it.max.unwrap_or(it.min + OPEN_ENDED)].map(|n| n as usize);
            (0..times(random, ends)).for_each(|_| draw(&it.sub, random, times, text));
        }
    }
}

fn list(tree: &Hir, most: usize) -> Option<Vec<String>> {
    let joined = |starts: &[String], ends: &[String]| {
        (starts.len() * ends.len() <= most)
            .then(|| iproduct!(starts, ends).map(|(a, b)| format!("{a}{b}")).collect_vec())
    };
    let all = match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Class(class) => members(class).into_iter().map(String::from).collect(),
        HirKind::Capture(group) => list(&group.sub, most)?,
        HirKind::Concat(parts) => parts
            .iter()
            .try_fold(vec![String::new()], |starts, part| joined(&starts, &list(part, most)?))?,
        HirKind::Alternation(all) => {
            all.iter().map(|one| list(one, most)).collect::<Option<Vec<_>>>()?.concat()
        }
        HirKind::Repetition(it) => {
            let (once, mut run, mut all) = (list(&it.sub, most)?, vec![String::new()], Vec::new());
            for times in 0..=it.max.filter(|&max| max as usize <= most)? {
                run = if times > 0 { joined(&run, &once)? } else { run };
                all.extend(run.iter().filter(|_| times >= it.min).cloned());
                if all.len() > most {
                    return None;
                }
            }
            all
        }
    };
    (all.len() <= most).then_some(all)
}

impl TryFrom<String> for Characters {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (written, mut all) = (text.chars().collect_vec(), Vec::new());
        let mut rest = &written[..];
        while !rest.is_empty() {
            rest = match rest {
                // Only letters and digits make a range, so `+-*/` is four characters.
                [first, '-', last, rest @ ..]
                    if first.is_alphanumeric() && last.is_alphanumeric() && first < last =>
                {
                    all.extend(*first..=*last);
                    rest
                }
                _ => {
                    all.push(rest[0]);
                    &rest[1..]
                }
            };
        }
        if all.is_empty() {
            Err("`characters` lists none".to_owned())
        } else {
            Ok(Characters::of(all))
        }
    }
}

impl From<Characters> for String {
    fn from(characters: Characters) -> String {
        characters.written(|c| c.to_string())
    }
}

impl Characters {
    pub fn of(all: impl IntoIterator<Item = char>) -> Self {
        Characters(all.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect())
    }

    pub fn holds(&self, c: char) -> bool {
        self.0.binary_search(&c).is_ok()
    }

    /// As a part of a pattern.
    pub fn class(&self) -> String {
        let escaped = |c: char| regex_syntax::escape(&c.to_string()).replace('\n', "\\n");
        if let [only] = self.0[..] { escaped(only) } else { format!("[{}]", self.written(escaped)) }
    }

    fn written(&self, spell: impl Fn(char) -> String) -> String {
        let follows = |a: &char, b: &char| {
            a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32
        };
        let runs = self.0.chunk_by(follows).sorted_by_key(|run| run[0] == '-');
        let run = |run: &[char]| match run {
            [first, _, _, .., last] => format!("{}-{}", spell(*first), spell(*last)),
            _ => run.iter().map(|&c| spell(c)).collect(),
        };
        runs.map(run).collect()
    }
}

/// A pattern for the numerals from `least` to `most`, which have the same number of digits.
pub fn numerals(least: &str, most: &str) -> String {
    let class = |a: u8, b: u8| Characters::of(a as char..=b as char).class();
    let (Some(&a), Some(&b)) = (least.as_bytes().first(), most.as_bytes().first()) else {
        return String::new();
    };
    let (low, high) = (&least[1..], &most[1..]);
    let [zeros, nines] = ["0", "9"].map(|digit| digit.repeat(low.len()));
    if a == b {
        return class(a, a) + &numerals(low, high);
    }
    let (from, to) = (a + u8::from(low != zeros), b - u8::from(high != nines));
    let any =
        if low.len() < 2 { "[0-9]".repeat(low.len()) } else { format!("[0-9]{{{}}}", low.len()) };
    let parts = [
        (from > a).then(|| class(a, a) + &numerals(low, &nines)),
        (from <= to).then(|| class(from, to) + &any),
        (to < b).then(|| class(b, b) + &numerals(&zeros, high)),
    ];
    match &parts.into_iter().flatten().collect_vec()[..] {
        [only] => only.clone(),
        several => format!("({})", several.join("|")),
    }
}
