//! Lines that have a plain meaning, but may have been meant otherwise. To take one wrongly would
//! give cases the wrong input or answer, so each is refused.

use itertools::Itertools;

use super::line::has_arrow;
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
            Ok(Meaning::Case(case)) if is_first && is_bare && has("input") && has("output") => {
                Err(two_ways("a heading", &self.in_words(case)))
            }
            Ok(Meaning::Case(case)) => match after_number(text).map(|rest| self.case(rest)) {
                Some(Ok(item)) => Err(two_ways(&self.in_words(case), &self.in_words(&item))),
                _ => Ok(()),
            },
            Err(_) => Ok(()),
        }
    }

    /// To pass over a comment that was meant as a heading would give the cases after it the wrong answer.
    pub(super) fn comment(&self, text: &str) -> Result<Meaning, String> {
        let Some(class) = self.class.filter(|_| !has_arrow(text)) else {
            return Ok(Meaning::Nothing);
        };
        let is_negated = words(text).any(|word| word == "not" || word == "non");
        let named = words(text).filter_map(|word| class_named(&word)).dedup().exactly_one().ok();
        let (own, above) = (marker(text), self.class_headings.last().map_or("", |it| marker(it)));
        let is_subheading = !above.is_empty() && own != above && own.starts_with(above);
        let is_like_heading = own == above || own.starts_with("##") && !is_subheading;
        let has_words = text.contains(char::is_alphabetic);
        match named.map_or(is_like_heading && has_words, |named| (named != is_negated) != class) {
            true => Err(format!(
                "this line can be read as a comment, or as a heading for cases that are {}; reword or remove it",
                !class
            )),
            false => Ok(Meaning::Nothing),
        }
    }

    fn heads_both_classes(&self, text: &str) -> bool {
        let classes = words(text).filter(|word| word.len() > 3).filter_map(|word| truth_of(&word));
        self.signature.answer == Type::Bool
            && !self.signature.takes(&Type::Bool)
            && !has_arrow(text)
            && self.class.is_none()
            && text.starts_with(|c: char| c.is_uppercase() || "|*#".contains(c))
            && words(text).next().is_some_and(|word| truth_of(&word).is_some())
            && classes.unique().count() == 2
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
        let parts = heading.split(|c: char| !c.is_alphanumeric() && c != '_');
        let named = parts.filter(|part| names.contains(part)).unique().collect_vec();
        match named.len() == names.len() && named != names {
            true => Err(format!(
                "this heading has the inputs as {}, but they are read in the signature's order: {}",
                named.join(", "),
                names.join(", ")
            )),
            false => Ok(()),
        }
    }
}

/// What follows the number of an item in a list.
fn after_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(". ").or(rest.strip_prefix(") ")).filter(|_| rest != text).map(str::trim)
}

/// The signs that start a comment or a Markdown heading.
fn marker(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(['#', '/']).len()]
}

fn class_named(word: &str) -> Option<bool> {
    let starts = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    let is_true = starts(&["true", "truth", "valid", "pass", "accept"]);
    (is_true || starts(&["fals", "invalid", "fail", "reject"])).then_some(is_true)
}
