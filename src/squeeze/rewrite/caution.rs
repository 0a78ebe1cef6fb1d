//! Tells the edits that are fit to try where the cases would not show the loss of a condition.

use std::collections::HashSet;

use super::draft::{Draft, Span};
use super::edit::{Cut, Edit, Odds, apply};
use super::idioms::Idioms;
use super::tokens::Class;

/// The tokens that decide nothing.
const IDLE: &str = "; = let var const mut";

/// Drops each edit that may lose a part of a condition, or group the parts another way.
pub fn keep_cautious(edits: &mut Vec<Edit>, draft: &Draft, idioms: &Idioms, odds: Odds) {
    if odds == Odds::Sure {
        return;
    }
    let before = values(draft);
    edits.retain(|edit| {
        is_of_cautious_kind(draft, idioms, (edit, odds)) && {
            let code = apply(draft.text, &[edit]);
            let made = Draft::new(&code, draft.grammar);
            let after = values(&made);
            // In a string, brackets may be all that makes a name a variable.
            (edit.trick != "drop brackets" || variables(draft) == variables(&made))
                && before.iter().all(|it| after.contains(it) || !code.contains(it))
        }
    });
}

fn is_of_cautious_kind(draft: &Draft, idioms: &Idioms, (edit, odds): (&Edit, Odds)) -> bool {
    let is_idle = |at: usize| {
        let (class, text) = (draft.tokens[at].class, draft.word(at));
        let is_unused = class == Class::Variable && draft.uses(text, &draft.whole()).len() == 1;
        is_unused || class != Class::Text && IDLE.split(' ').any(|it| it == text)
    };
    let mut spans = edit.cuts.iter().map(|cut| (cut, tokens_in(draft, cut)));
    match (odds, edit.trick) {
        (Odds::Known, "drop brackets") => draft.grammar.is_some(),
        // An assignment that is no statement has a value, which something may use.
        (Odds::Known, "inline a name" | "inline a function") => spans.all(|(cut, span)| {
            !cut.text.trim().is_empty() || draft.within(&span).any(|it| it.is_statement)
        }),
        (Odds::Known, trick) => idioms.idioms.get(trick).is_none_or(|idiom| {
            idiom.safe && !spans.any(|(_, span)| cuts_through_a_node(draft, &span))
        }),
        (_, trick) => trick == "delete" && spans.flat_map(|(_, span)| span).all(is_idle),
    }
}

fn tokens_in(draft: &Draft, cut: &Cut) -> Span {
    draft.tokens.partition_point(|it| it.bytes.end <= cut.bytes.start)
        ..draft.tokens.partition_point(|it| it.bytes.start < cut.bytes.end)
}

/// An idiom matches tokens, so `$A+1` finds the `b+1` of `a*b+1`.
fn cuts_through_a_node(draft: &Draft, span: &Span) -> bool {
    let overlaps = |a: &Span, b: &Span| a.start < b.start && b.start < a.end && a.end < b.end;
    draft.nodes.iter().any(|it| overlaps(&it.span, span) || overlaps(span, &it.span))
}

/// The texts of the expressions that have more than one token.
fn values<'a>(draft: &Draft<'a>) -> HashSet<&'a str> {
    let nodes = draft.nodes.iter().filter(|it| it.is_value && it.span.len() > 1);
    nodes.map(|it| draft.of(&it.span)).collect()
}

fn variables(draft: &Draft) -> usize {
    draft.tokens.iter().filter(|it| it.class == Class::Variable).count()
}
