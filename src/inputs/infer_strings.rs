//! Finds what some strings have in common: their characters, their brackets, or a pattern.

use itertools::Itertools;

use super::allow::is_balanced;
use super::infer::Width;
use super::pattern::{Characters, StringPattern, numerals};
use super::rule::{Rule, SizeRange};
use crate::value::Value;

/// The classes that characters are widened to, each with about how many of them ordinary text uses.
const CLASSES: [(char, char, f64); 3] = [('a', 'z', 18.0), ('A', 'Z', 18.0), ('0', '9', 10.0)];

const SHORT_STRETCH: usize = 13;

const BRACKETS: [&str; 4] = ["()", "[]", "{}", "<>"];

/// The most runs that a string may have for each to get a pattern of its own.
const MOST_RUNS: usize = 15;

/// Runs of letters and digits, and the runs between them.
fn runs(text: &str) -> Vec<String> {
    text.chars()
        .chunk_by(|c| c.is_alphanumeric())
        .into_iter()
        .map(|(_, run)| run.collect())
        .collect()
}

fn is_word(run: &str) -> bool {
    run.starts_with(char::is_alphanumeric)
}

fn times(span: Option<SizeRange>) -> String {
    match span.map_or([1, 1], SizeRange::ends) {
        [1, 1] => String::new(),
        [least, most] if least == most => format!("{{{least}}}"),
        [least, most] => format!("{{{least},{most}}}"),
    }
}

impl Width {
    /// Those that are `seen`, and all of a class if they are as mixed as a sample of it would be.
    pub(super) fn characters(self, seen: impl Iterator<Item = char>) -> Option<Characters> {
        let counts = seen.counts();
        let is_sampled = |&&(first, last, usual): &&(char, char, f64)| {
            let own = || counts.iter().filter(|(c, _)| (first..=last).contains(*c));
            let (kinds, total) =
                (own().count() as f64, own().map(|(_, count)| *count).sum::<usize>() as f64);
            let expected = usual * (1.0 - (1.0 - 1.0 / usual).powf(total));
            match self {
                Width::Exact => false,
                Width::Wide | Width::Widest => {
                    kinds >= 1.0 && (kinds >= expected * 0.5 || total < kinds * 8.0)
                }
                _ => kinds >= 3.0 && kinds >= expected * 0.62,
            }
        };
        // Digits, and letters from a short stretch such as the files of a chessboard, keep their ends.
        let filled = |&(first, last, _): &(char, char, f64)| {
            let own = counts.keys().filter(|c| (first..=last).contains(*c)).minmax().into_option();
            let short = own
                .map(|(&least, &most)| least..=most)
                .filter(|it| it.clone().count() <= SHORT_STRETCH);
            short.filter(|_| self < Width::Wide).unwrap_or(first..=last)
        };
        let classes = CLASSES.iter().filter(is_sampled).flat_map(filled);
        Some(Characters::of(counts.keys().copied().chain(classes))).filter(|all| !all.0.is_empty())
    }

    pub(super) fn strings(self, all: &[String]) -> Rule {
        let has = |c: char| all.iter().any(|text| text.contains(c));
        let pairs: String = BRACKETS.into_iter().filter(|pair| pair.chars().all(has)).collect();
        let balanced = Some(pairs)
            .filter(|pairs| !pairs.is_empty() && all.iter().all(|text| is_balanced(text, pairs)));
        let pattern = || {
            StringPattern::try_from(self.pattern(all)?)
                .ok()
                .filter(|it| all.iter().all(|text| it.matches(text)))
        };
        if let Some(pattern) = balanced.is_none().then(pattern).flatten() {
            return Rule { pattern: Some(pattern), ..Rule::default() };
        }
        let values = all.iter().cloned().map(Value::String).collect_vec();
        let order = if balanced.is_some() {
            Rule::default()
        } else {
            self.order(&values.iter().collect_vec())
        };
        let length = self.span(all.iter().map(|text| text.chars().count()));
        Rule {
            length,
            characters: self.characters(all.iter().flat_map(|text| text.chars())),
            balanced,
            ..order
        }
    }

    /// Nothing if they have no more in common than their characters.
    fn pattern(self, all: &[String]) -> Option<String> {
        let has_empty = all.iter().any(String::is_empty);
        let split = all.iter().filter(|text| !text.is_empty()).map(|text| runs(text)).collect_vec();
        let first = split.first()?;
        let is_alike = |other: &Vec<String>| {
            other.len() == first.len() && is_word(&other[0]) == is_word(&first[0])
        };
        let is_template = split.len() > 2 && first.len() <= MOST_RUNS && split.iter().all(is_alike);
        let is_joined = |runs: &Vec<String>| runs.len() % 2 == 1 && is_word(&runs[0]);
        let pattern = if split.iter().all(|runs| runs.len() == 1) {
            self.word(&split.iter().map(|runs| &*runs[0]).collect_vec(), false)?
        } else if is_template {
            (0..first.len())
                .map(|at| self.word(&split.iter().map(|runs| &*runs[at]).collect_vec(), true))
                .collect::<Option<_>>()?
        } else if split.iter().all(is_joined) {
            let [words, gaps] = [0, 1].map(|side| {
                split
                    .iter()
                    .flat_map(|runs| runs.iter().skip(side).step_by(2))
                    .map(String::as_str)
                    .collect_vec()
            });
            let gaps =
                Some(gaps.into_iter().unique().take(9).collect_vec()).filter(|it| it.len() < 9)?;
            let gap =
                gaps.iter().map(|gap| regex_syntax::escape(gap).replace('\n', "\\n")).join("|");
            let (word, gap) =
                (self.word(&words, true)?, if gaps.len() > 1 { format!("({gap})") } else { gap });
            format!(
                "{word}({gap}{word}){}",
                times(self.span(split.iter().map(|runs| runs.len() / 2)))
            )
        } else {
            return None;
        };
        Some(if has_empty { format!("({pattern})?") } else { pattern })
    }

    /// A pattern for runs of one kind. Unless it `must` give one, it does so only if that says more
    /// than their characters and lengths.
    fn word(self, all: &[&str], must: bool) -> Option<String> {
        let lengths = || all.iter().map(|it| it.chars().count());
        let class =
            |characters: &mut dyn Iterator<Item = char>| Some(self.characters(characters)?.class());
        let run = |skip: usize| {
            let span = self
                .span(lengths())
                .map(|it| it.ends().map(|end| end.max(1) - skip))
                .map(|[a, b]| SizeRange::new(a, b));
            Some(class(&mut all.iter().flat_map(|it| it.chars().skip(skip)))? + &times(span))
        };
        let is_fixed = all.len() > 2 && lengths().all_equal();
        let is_digits = all.iter().all(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
        let is_decimal = is_digits
            && all.iter().any(|it| it.contains(|c| c > '1'))
            && lengths().all(|it| it <= 18);
        let kind = |c: char| (c.is_ascii_digit(), c.is_uppercase());
        let column = |at: usize| all.iter().filter_map(move |it| it.chars().nth(at));
        if all.len() > 1 && all.iter().all_equal() || !is_word(all[0]) && must {
            Some(format!(
                "({})",
                all.iter()
                    .unique()
                    .map(|it| regex_syntax::escape(it).replace('\n', "\\n"))
                    .join("|")
            ))
            .map(|it| if all.iter().all_equal() { it[1..it.len() - 1].to_owned() } else { it })
        } else if is_decimal && is_fixed && must && self < Width::Larger {
            let (least, most) = all.iter().minmax().into_option()?;
            Some(numerals(least, most))
        } else if is_decimal
            && !is_fixed
            && all.iter().all(|it| it.len() == 1 || !it.starts_with('0'))
        {
            let zero = all.contains(&"0") || self >= Width::Wide;
            let more = self
                .span(lengths())
                .map(|it| it.ends().map(|end| end.clamp(1, 18) - 1))
                .map(|[a, b]| SizeRange::new(a, b));
            Some(format!("({}[1-9][0-9]{})", if zero { "0|" } else { "" }, times(more)))
        } else if is_fixed
            && all[0].len() <= MOST_RUNS
            && (0..all[0].len()).all(|at| column(at).map(kind).all_equal())
            && !all[0].chars().map(kind).all_equal()
        {
            let of_kind = |like: char| {
                class(&mut all.iter().flat_map(|it| it.chars()).filter(|&c| kind(c) == kind(like)))
            };
            all[0].chars().map(of_kind).collect()
        } else if all.len() > 2
            && all.iter().all(|it| {
                it.starts_with(char::is_uppercase) && it.chars().skip(1).all(char::is_lowercase)
            })
            && lengths().any(|it| it > 1)
        {
            Some(class(&mut column(0))? + &run(1)?)
        } else {
            run(0).filter(|_| must)
        }
    }
}
