//! Moves on white space and comments.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::Moves;
use crate::squeeze::rewrite::edit::Cut;
use crate::squeeze::rewrite::grammar::Grammar;
use crate::squeeze::rewrite::tokens::Class;
use crate::value::text::pattern;

/// What may be a comment in a language with no grammar. The cases tell whether it is one.
static COMMENTS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let from_first_mark = ["//.*", "--.*", "#.*", r"(?s)/\*.*?\*/", r"(?s)\{-.*?-\}"];
    let from_last_mark = [r"(?m)//[^/\n]*$", r"(?m)--[^-\n]*$", r"(?m)#[^#\n]*$"];
    let forms = from_first_mark.into_iter().chain(from_last_mark);
    forms.map(pattern).collect()
});

impl Moves<'_, '_> {
    /// The comments, in a list for each form that they may have.
    fn comments(&self) -> Vec<Vec<Cut>> {
        let (draft, cut) = (self.draft, |bytes| Cut { bytes, text: String::new() });
        if draft.grammar.is_none() {
            let found =
                |form: &Regex| form.find_iter(draft.text).map(|it| cut(it.range())).collect();
            return COMMENTS.iter().map(found).collect();
        }
        let is_comment = |&at: &usize| draft.class(at) == Some(Class::Comment);
        vec![draft.whole().filter(is_comment).map(|at| cut(draft.bytes(&(at..at + 1)))).collect()]
    }

    pub(super) fn drop_layout(&mut self) {
        let draft = self.draft;
        for cuts in self.comments() {
            self.add("drop comments", cuts);
        }
        for joins_lines in [true, false] {
            let cuts = self.least_gaps(joins_lines).into_iter();
            self.add("drop spaces", cuts.filter(|cut| draft.text[cut.bytes.clone()] != cut.text));
        }
    }

    /// Each gap at its shortest.
    fn least_gaps(&self, joins_lines: bool) -> Vec<Cut> {
        let draft = self.draft;
        let (mut indents, mut depth) = (vec![0], 0usize);
        let least = |at: usize| {
            let (bytes, right) = (draft.gap(at), draft.word(at));
            let left = draft.word(at.wrapping_sub(1));
            let breaks = draft.text[bytes.clone()].contains('\n');
            let is_after_comment = draft.class(at.wrapping_sub(1)) == Some(Class::Comment);
            let is_joined = !is_after_comment
                && match draft.grammar {
                    Some(Grammar::Python) => depth > 0,
                    Some(Grammar::Ruby) => joins_lines && (left == "{" || right == "}"),
                    _ => joins_lines,
                };
            match draft.partners.get(at) {
                Some(&Some(partner)) if partner > at => depth += 1,
                Some(Some(_)) => depth -= 1,
                _ => {}
            }
            let text = if left.is_empty() || right.is_empty() {
                String::new()
            } else if !breaks || is_joined {
                " ".repeat(usize::from(!bytes.is_empty() && draft.needs_gap(at, left, right)))
            } else if draft.grammar == Some(Grammar::Python) {
                let width = draft.indent(at).len();
                indents.retain(|&outer| outer < width);
                indents.push(width);
                format!("\n{}", " ".repeat(indents.len() - 1))
            } else {
                "\n".to_owned()
            };
            Cut { bytes, text }
        };
        (0..=draft.tokens.len()).map(least).collect_vec()
    }

    pub(super) fn change_gaps(&mut self) {
        let draft = self.draft;
        let near = draft.bytes(&draft.focus);
        for cut in self.comments().into_iter().flatten().filter(|it| near.contains(&it.bytes.start))
        {
            self.add("drop a comment", [cut]);
        }
        for at in draft.focus.clone() {
            let (bytes, here) = (draft.gap(at), at..at + 1);
            let gap = &draft.text[bytes.clone()];
            let mut put = |trick, text: &str| {
                self.add(trick, [Cut { bytes: bytes.clone(), text: text.to_owned() }]);
            };
            if gap.contains('\n') {
                ["", " ", ";"].into_iter().for_each(|text| put("join two lines", text));
                if let Some(less) = gap.strip_suffix([' ', '\t']) {
                    put("indent less", less);
                }
            } else if !gap.is_empty() {
                ["", " "].into_iter().for_each(|text| put("drop a space", text));
            }
            if draft.word(at) == ";" {
                self.add("drop a semicolon", [draft.put(&here, "")]);
            }
        }
    }
}
