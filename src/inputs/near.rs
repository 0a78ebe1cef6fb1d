//! Inputs that differ from a telling one in a part or two, by what a source and its cases mention.
//!
//! Chance seldom draws the 29th of February in a year that 400 divides, or the word `sheep`. But a
//! source that deals with those has the number or the word in it, and a case has the rest.

use std::mem::discriminant;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Inputs, Random};
use crate::value::text::pattern;
use crate::value::{Value, Weight};

/// The share of inputs that have something mentioned, and how often a new one is looked for.
/// So those are tried nearly one by one, before other changes take over.
const MENTIONING: (f64, usize) = (0.7, 12);

/// The longest text that is taken whole, and the longest whose characters are each taken.
const LONGEST_WORD: usize = 40;
const LONGEST_SPELLED: usize = 12;

/// The most words that are taken from the cases.
const MOST_WORDS: usize = 100;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|/[^/ \n]+/|\[[\pL ]+\]"#)
});
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?[0-9]+(?:(?:, ?| )-?[0-9]+)*"));
/// A number, a word or any other character.
static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)[0-9]+|\pL+|."));

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    PIECE.find_iter(text).map(|it| it.as_str())
}

/// Makes allowed inputs that are near telling ones.
pub struct Neighbours {
    pub inputs: Inputs,
    pub mentioned: Mentioned,
    pub telling: Vec<Vec<Value>>,
}

impl Neighbours {
    /// One that `is_new`, if a few tries find it. `earlier` gives an input with a rare answer, which
    /// is telling too, and any other. Unless it `may_grow`, it is no larger than what it is made of.
    pub fn propose<'v>(
        &self,
        earlier: impl Fn(&mut Random) -> Option<[&'v [Value]; 2]>,
        mut is_new: impl FnMut(&[Value]) -> bool,
        may_grow: bool,
        random: &mut Random,
    ) -> Option<Vec<Value>> {
        let tries = if random.chance(MENTIONING.0) { MENTIONING.1 } else { 0 };
        (0..=tries).find_map(|tried| {
            let [rare, donor] = earlier(random)?;
            let told = random.pick(&self.telling).filter(|_| random.chance(0.75));
            let from = told.map_or(rare, Vec::as_slice);
            let input = match tried < tries {
                true => self.inputs.near(from, &self.mentioned, random)?,
                false => self.inputs.vary(from, donor, random)?,
            };
            let fits = may_grow || Weight::of(&input) <= Weight::of(from).max(Weight::of(donor));
            (fits && is_new(&input)).then_some(input)
        })
    }
}

/// What is worth putting into an input.
pub struct Mentioned {
    numbers: Vec<i64>,
    lists: Vec<Vec<i64>>,
    /// Those of the source, and those of the cases.
    words: [Vec<String>; 2],
}

/// The numbers, strings, characters and grids in `value`, and with `has_lists` its lists of numbers whole.
fn parts<'v>(value: &'v mut Value, has_lists: bool, all: &mut Vec<&'v mut Value>) {
    match value {
        Value::List(items) if has_lists && matches!(items[..], [Value::Int(_), ..]) => {
            all.push(value)
        }
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
            items.iter_mut().for_each(|item| parts(item, has_lists, all));
        }
        Value::None | Value::Bool(_) => {}
        _ => all.push(value),
    }
}

fn parts_of(input: &mut [Value], has_lists: bool) -> Vec<&mut Value> {
    let mut all = Vec::new();
    input.iter_mut().for_each(|value| parts(value, has_lists, &mut all));
    all
}

/// Swaps two parts of a kind, wherever they are, or puts one in the place of the other.
pub fn rearrange(input: &mut [Value], random: &mut Random) {
    let mut all = parts_of(input, false);
    let places = [(); 2].map(|()| random.index(all.len().max(1)));
    let Ok([one, other]) = all.get_disjoint_mut(places) else { return };
    match discriminant::<Value>(one) == discriminant(other) {
        true if random.chance(0.6) => std::mem::swap(*one, *other),
        true => one.clone_from(other),
        false => {}
    }
}

impl Mentioned {
    /// The source may be in any language, since a wrong guess at its literals costs only an input.
    pub fn new(source: &str, inputs: impl Iterator<Item = Vec<Value>>) -> Self {
        let list = |text: &str| text.split([',', ' ']).flat_map(str::parse).collect::<Vec<i64>>();
        let lists = NUMBERS.find_iter(source).map(|it| list(it.as_str())).unique().collect_vec();
        let numbers = lists.iter().flatten().map(|it| it.saturating_abs()).chain([0, 1]);
        let numbers = numbers.unique().collect_vec();
        let mut own = Vec::new();
        for quoted in QUOTED.find_iter(source).map(|it| &source[it.start() + 1..it.end() - 1]) {
            own.extend(pieces(quoted).chain([quoted]).map(str::to_owned));
            own.extend(
                quoted.chars().filter(|_| quoted.len() <= LONGEST_SPELLED).map(String::from),
            );
        }
        let codes = numbers.iter().flat_map(|&it| u8::try_from(it)).filter(u8::is_ascii_graphic);
        own.extend(codes.map(|it| char::from(it).into()));
        let seen = inputs.flat_map(|mut input| {
            let all = parts_of(&mut input, false).into_iter();
            let texts = all.filter(|it| matches!(it, Value::String(_) | Value::Char(_)));
            texts.flat_map(|it| pieces(&it.plain()).map(str::to_owned).collect_vec()).collect_vec()
        });
        let words = [own, seen.unique().take(MOST_WORDS).collect()];
        let words = words
            .map(|all| all.into_iter().filter(|it| it.len() <= LONGEST_WORD).unique().collect());
        Mentioned { numbers, lists: lists.into_iter().filter(|it| it.len() > 1).collect(), words }
    }

    /// Changes one part of `input` to suit something that is mentioned. Nothing if this try has not.
    pub fn put_into(&self, input: &mut [Value], random: &mut Random) -> Option<()> {
        let mut all = parts_of(input, !self.lists.is_empty() && random.chance(0.2));
        let at = random.index(all.len().max(1));
        match &mut **all.get_mut(at)? {
            Value::Int(n) => *n = self.number(*n, random)?,
            Value::BigInt(n) => *n = self.number(i64::try_from(&*n).unwrap_or(0), random)?.into(),
            Value::Float(x) => *x = self.number(*x as i64, random)? as f64,
            Value::Char(c) => *c = self.word(random)?.chars().next()?,
            Value::String(text) => *text = self.text(text, random)?,
            Value::List(items) => {
                *items = random.pick(&self.lists)?.iter().copied().map(Value::Int).collect();
            }
            Value::Grid(rows) => {
                let at = random.index(rows.len().max(1));
                let mut cells = rows.get(at)?.chars().collect_vec();
                let column = random.index(cells.len().max(1));
                *cells.get_mut(column)? = self.word(random)?.chars().next()?;
                rows[at] = String::from_iter(cells);
            }
            _ => return None,
        }
        Some(())
    }

    /// A mentioned number or one beside it, or a multiple of it that is near `old`.
    fn number(&self, old: i64, random: &mut Random) -> Option<i64> {
        let mentioned = *random.pick(&self.numbers)?;
        let step = random.below(3).cast_signed() - 1;
        match random.below(7) {
            0 => Some(-mentioned),
            1..4 => mentioned.checked_add(step),
            _ => old.checked_div(mentioned)?.checked_add(step)?.checked_mul(mentioned),
        }
    }

    fn word(&self, random: &mut Random) -> Option<&str> {
        let all = &self.words[random.index(2)];
        random.pick(all).map(String::as_str)
    }

    fn text(&self, old: &str, random: &mut Random) -> Option<String> {
        let mut all = pieces(old).map(str::to_owned).collect_vec();
        let at = random.index(all.len().max(1));
        if let Some(n) = all.get(at).and_then(|it| it.parse().ok()).filter(|_| random.chance(0.6)) {
            // A date or a time keeps its leading zeros.
            let width = if random.chance(0.5) { all[at].len() } else { 0 };
            all[at] = format!("{:0width$}", self.number(n, random)?);
            return Some(all.concat());
        }
        let word = self.word(random)?.to_owned();
        match random.below(6) {
            0 => return Some(word),
            1 => all.push(word),
            2 => all.insert(at, word),
            3 => {
                // It goes in as one more word, with the sign that parts the others.
                let sign = all.get(at).filter(|it| !it.contains(char::is_alphanumeric))?;
                all.insert(at, format!("{sign}{word}"));
            }
            _ => *all.get_mut(at)? = word,
        }
        Some(all.concat())
    }
}
