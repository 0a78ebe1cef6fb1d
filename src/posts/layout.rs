//! What only the lines around it tell of a line: that it heads a table, or is half of a case.

use itertools::Itertools;

use super::line::has_arrow;

/// A line as it is to be read.
pub struct Logical<'a> {
    pub number: usize,
    /// As it stands in the file.
    pub written: &'a str,
    pub text: String,
    /// The ruler right under it, if there is one.
    pub ruler: Option<&'a str>,
}

pub fn is_ruler(text: &str) -> bool {
    text.len() > 2 && text.chars().all(|c| "-=*_|:+ ".contains(c))
}

/// What follows `label` and a colon at the start of `text`.
fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = text.split_once(':')?;
    Some(rest.trim())
        .filter(|rest| !rest.is_empty() && start.trim_end().eq_ignore_ascii_case(label))
}

/// The lines of `text`, with `Input: a` and a following `Output: b` made into `a -> b`.
pub fn logical_lines(text: &str) -> impl Iterator<Item = Logical<'_>> {
    text.lines().zip(1..).peekable().batching(|lines| {
        let (written, number) = lines.next()?;
        let (own, next) = (written.trim(), lines.peek().map_or("", |(next, _)| next.trim()));
        let text = match (after_label(own, "input"), after_label(next, "output")) {
            (Some(input), Some(answer)) => lines.next().map(|_| format!("{input} -> {answer}"))?,
            (Some(case), None) => {
                case.replacen("Output:", if has_arrow(case) { "" } else { "->" }, 1)
            }
            _ => own.to_owned(),
        };
        Some(Logical {
            number,
            written,
            text,
            ruler: Some(next).filter(|next| is_ruler(next) && next.contains(['-', '='])),
        })
    })
}
