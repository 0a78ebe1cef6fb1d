//! Lines that have a plain meaning, but may have been meant otherwise. To take one wrongly would
//! give cases the wrong input or answer, so each is refused.

use itertools::Itertools;

use super::line::{ARROWS, has_arrow};
use super::{Meaning, Reader, two_ways, words};
use crate::value::Type;
use crate::value::pasted::truth_of;

impl Reader<'_> {
    /// `is_first` says that no case has come yet, and `heads_table` that a ruler follows.
    pub(super) fn rule_out_doubt(
        &self,
        text: &str,
        meaning: &Result<Meaning, String>,
        is_first: bool,
        heads_table: bool,
    ) -> Result<(), String> {
        let is_bare = !text.contains(['"', '“']);
        let has = |word: &str| words(text).contains(word);
        let names_input = text.starts_with("Input ") || has("input") && has("output");
        match meaning {
            Ok(Meaning::Nothing) => Ok(()),
            _ if is_bare && self.heads_both_classes(text) => Err(
                "this line seems to head two columns of inputs; put each class under a heading of its own"
                    .to_owned(),
            ),
            Ok(Meaning::Heading(Some(class))) if self.may_be_input(text, *class) => {
                self.case(text).map_or(Ok(()), |it| Err(two_ways("a heading", &self.in_words(&it))))
            }
            Ok(Meaning::Heading(_)) => self.check_order(text),
            _ if heads_table => self.check_order(text),
            Ok(Meaning::Case(case)) if is_first && is_bare && names_input => {
                Err(two_ways("a heading", &self.in_words(case)))
            }
            Ok(Meaning::Case(case)) => match after_item_mark(text).map(|rest| self.case(rest)) {
                Some(Ok(item)) => Err(two_ways(&self.in_words(case), &self.in_words(&item))),
                _ => Ok(()),
            },
            Err(_) => Ok(()),
        }
    }

    /// To pass over a comment that was meant as a heading would give the cases after it the wrong answer.
    pub(super) fn comment(&self, text: &str) -> Result<Meaning, String> {
        let Some(class) = self.class else { return Ok(Meaning::Nothing) };
        let (own, above) = (marker(text), self.class_headings.last().map_or("", |it| marker(it)));
        let unclassed = Reader { class: None, class_headings: Vec::new(), ..*self };
        if has_arrow(text) && unclassed.case(text[own.len()..].trim()).is_ok() {
            return Ok(Meaning::Nothing);
        }
        let named = classes_named(&words(text).collect_vec());
        let is_subheading = !above.is_empty() && own != above && own.starts_with(above);
        let is_like_heading = own == above || own.starts_with("##") && !is_subheading;
        let is_prose = text.contains(char::is_alphabetic);
        match named.contains(&!class) || named.is_empty() && is_like_heading && is_prose {
            true => Err(format!(
                "this line can be read as a comment, or as a heading for cases that are {}; reword or remove it",
                !class
            )),
            false => Ok(Meaning::Nothing),
        }
    }

    fn heads_both_classes(&self, text: &str) -> bool {
        self.signature.answer == Type::Bool
            && !self.signature.takes(&Type::Bool)
            && !has_arrow(text)
            && has_columns(text)
            && self.class.is_none()
            && text.starts_with(|c: char| c.is_uppercase() || "|*#".contains(c))
            && words(text).next().is_some_and(|word| truth_of(&word).is_some())
            && names_both_classes(text)
    }

    /// Under a heading, a bare `false` is surely another only if it answers a bare `true`.
    fn may_be_input(&self, text: &str, class: bool) -> bool {
        let is_word = |text: &str| ["true", "false"].contains(&&*text.to_lowercase());
        let is_counterpart =
            self.class == Some(!class) && matches!(&self.class_headings[..], [it] if is_word(it));
        self.class.is_some() && is_word(text) && !is_counterpart
    }

    fn check_order(&self, heading: &str) -> Result<(), String> {
        let names = self.signature.names().collect_vec();
        let parts = heading.split(|c: char| !c.is_alphanumeric() && c != '_').collect_vec();
        let is_row = has_columns(heading) || words(heading).count() == names.len() + 1;
        let name = |part: &&str| {
            let alike = || names.iter().find(|it| is_row && it.eq_ignore_ascii_case(part));
            names.iter().find(|it| *it == part).or_else(alike).copied()
        };
        let named = parts.iter().filter_map(name).unique().collect_vec();
        if named.len() == names.len() && named != names {
            return Err(format!(
                "this heading has the inputs as {}, but they are read in the signature's order: {}",
                named.join(", "),
                names.join(", ")
            ));
        }
        let is_among =
            |known: &[&str], part: &str| known.contains(&part.to_lowercase().trim_end_matches('s'));
        let is_input = |part: &&str| name(part).is_some() || is_among(&["input", "in"], part);
        let input = parts.iter().position(is_input);
        let answer = parts
            .iter()
            .position(|it| is_among(&["output", "out", "result", "answer", "expected"], it));
        let columns =
            columns(heading).into_iter().map(|it| it.trim_matches([' ', '-', '=', '*', '`', '$']));
        let ends_in_input = matches!(
            &columns.filter(|it| !it.is_empty()).collect_vec()[..],
            [first, .., last] if is_input(last) && !is_input(first)
        );
        match ends_in_input
            || is_row && answer.zip(input).is_some_and(|(answer, input)| answer < input)
        {
            true => {
                Err("this heading has the answer first, but it is read after the inputs".to_owned())
            }
            false => Ok(()),
        }
    }
}

pub(super) fn names_both_classes(text: &str) -> bool {
    let classes = words(text).filter(|word| word.len() > 3).filter_map(|word| truth_of(&word));
    classes.unique().count() == 2
}

/// The parts of `text` between bars, tabs, wide gaps and arrows. Some may be blank.
fn columns(text: &str) -> Vec<&str> {
    let gaps = ["|", "\t", "  "].into_iter().chain(ARROWS);
    gaps.fold(vec![text], |parts, gap| parts.into_iter().flat_map(|it| it.split(gap)).collect())
}

fn has_columns(text: &str) -> bool {
    columns(text).len() > 1
}

/// What follows the number or the bullet of an item in a list.
pub(super) fn after_item_mark(text: &str) -> Option<&str> {
    let numbered = text.strip_prefix('(').unwrap_or(text);
    let rest = match numbered.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest != numbered => rest.strip_prefix(['.', ')'])?,
        // Other signs are more likely a drawing.
        _ => text.strip_prefix(['-', '*', '+', '•']).filter(|rest| {
            rest.trim_start().starts_with(|c: char| c.is_alphanumeric() || "\"“'`[({<".contains(c))
        })?,
    };
    rest.starts_with(char::is_whitespace).then(|| rest.trim())
}

/// The signs that start a comment or a Markdown heading.
fn marker(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(['#', '/']).len()]
}

/// Each class that the words may name. A denial further back may or may not bear on a word.
fn classes_named(words: &[String]) -> Vec<bool> {
    if let [word] = words
        && let Some(class) = truth_of(word)
    {
        return vec![class];
    }
    // "aren't" comes as "aren" and "t".
    let denies =
        |word: &String| ["not", "non", "no", "none", "never", "t"].contains(&word.as_str());
    let denial = words.iter().position(denies).unwrap_or(usize::MAX);
    let named = |(at, word): (usize, &String)| match class_named(word) {
        Some(class) if at <= denial => vec![class],
        Some(class) if at == denial + 1 => vec![!class],
        Some(_) => vec![true, false],
        None => Vec::new(),
    };
    let mut classes = words.iter().enumerate().flat_map(named).collect_vec();
    // "Not prime" names a class in the challenge's own words, and "should return 0" by a digit.
    if classes.is_empty() && words.first().is_some_and(|word| word == "not" || word == "non") {
        classes.push(false);
    }
    let gives = |word: &str| ["return", "output", "give"].iter().any(|it| word.starts_with(it));
    let given = words.iter().tuple_windows().filter(|(verb, _)| gives(verb));
    let digits = given.filter(|(_, word)| ["0", "1"].contains(&word.as_str()));
    classes.extend(digits.map(|(_, digit)| digit == "1"));
    classes
}

fn class_named(word: &str) -> Option<bool> {
    let starts = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    let is_true = starts(&["true", "truth", "valid", "pass", "accept"]);
    (is_true || starts(&["fals", "untru", "invalid", "fail", "reject"])).then_some(is_true)
}
