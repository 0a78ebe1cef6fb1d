//! The values of an example or a counterexample. One that has been cut opens to show the rest.

use maud::{Markup, html};

use super::parts::name;
use crate::judging::Shown;
use crate::value::text::{count, visible};

/// A text with no more lines and characters than these is shown whole at once.
const LINES: usize = 20;
const CHARACTERS: usize = 800;

pub fn shown(shown: &Shown) -> Markup {
    let part = |term: &str, field: &str, text: Option<&String>| {
        html! {
            @if let Some(text) = text {
                dt { (name(term)) }
                dd.picture[field == "picture"] { (opening(text, shown.uncut.get(field))) }
            }
        }
    };
    html! {
        @for (parameter, value) in &shown.input { (part(parameter, &format!("input.{parameter}"), Some(value))) }
        (part("answer", "answer", shown.answer.as_ref()))
        (part(shown.expected_label(), "expected", shown.expected.as_ref()))
        @for (shape, answer) in &shown.other_shapes {
            dt { (name("or")) }
            dd { (prose(&format!("as `{shape}` it answers {answer}"))) }
        }
        @if !shown.other_shapes.is_empty() {
            dt { (name("note")) }
            dd { "Its shape cannot be told for sure. Name yours to choose it." }
        }
        (part("diff", "diff", shown.diff.as_ref()))
        (part("picture", "picture", shown.picture.as_ref()))
        (part("stdout", "stdout", shown.stdout.as_ref()))
        (part("stderr", "stderr", shown.stderr.as_ref()))
    }
}

fn opening(short: &str, whole: Option<&String>) -> Markup {
    let Some(whole) = whole else { return block(short) };
    let (lines, characters) = (whole.lines().count(), whole.chars().count());
    if lines <= LINES && characters <= CHARACTERS {
        return block(whole);
    }
    let all = if lines > 2 { count(lines, "line") } else { count(characters, "character") };
    html! { div.cut { (block(short)) details { summary { "This is cut. Show " (all) } (block(whole)) } } }
}

/// Lines never wrap where there are several, since they may be the rows of a grid.
fn block(text: &str) -> Markup {
    match text.contains('\n') {
        true => html! { pre.lines tabindex="0" { code { (visible(text)) } } },
        false => prose(text),
    }
}

pub fn prose(text: &str) -> Markup {
    html! { pre { code { (visible(text)) } } }
}
