//! Tells the edits that are fit to try where the cases would not show the loss of a condition.

use std::collections::HashSet;

use itertools::Itertools;

use super::draft::{Draft, Span};
use super::edit::{Edit, Odds, apply};
use super::grammar::is_among;
use super::idioms::Idioms;

/// The kinds of node that mean nothing of their own if they have one child.
const WRAPPERS: &str = "parenthesized_expression parenthesized_statements expression_statement \
                        formal_parameters statement_block compound_statement";

/// Keeps only the edits of layout and names that leave the syntax tree as it is, and the safe idioms.
pub fn keep_cautious(edits: &mut Vec<Edit>, draft: &Draft, idioms: &Idioms, odds: Odds) {
    let (tree, before) = (tree_of(draft), values(draft));
    edits.retain(|edit| {
        let span = draft.tokens_in(&edit.cuts[0].bytes);
        if odds > Odds::Known {
            return edit.trick == "delete" && edit.cuts.len() == 1 && is_idle_name(draft, &span);
        }
        let idiom = idioms.idioms.get(edit.trick);
        if idiom.is_some_and(|it| !it.safe || cuts_through_a_node(draft, &span)) {
            return false;
        }
        let code = apply(draft.text, &[edit]);
        let made = Draft::new(&code, draft.grammar);
        match idiom {
            Some(_) => {
                let (after, new) = (values(&made), made.tokens_in(&edit.places()[0]));
                (!is_operand(draft, &span) || made.within(&new).any(|it| it.span == new))
                    && before.iter().all(|it| after.contains(it) || !code.contains(it))
            }
            None if draft.grammar.is_none() => edit.trick != "drop brackets",
            None => edit.reshapes || tree_of(&made) == tree,
        }
    });
}

/// The kind of each node, and how many children it has.
fn tree_of(draft: &Draft) -> Vec<(&'static str, usize)> {
    let all = draft.nodes.iter().map(|it| (it.kind, it.children.len()));
    all.filter(|&(kind, count)| count != 1 || !is_among(kind, WRAPPERS)).collect_vec()
}

/// The texts of the expressions that have more than one token.
fn values<'a>(draft: &Draft<'a>) -> HashSet<&'a str> {
    let nodes = draft.nodes.iter().filter(|it| it.is_value && it.span.len() > 1);
    nodes.map(|it| draft.of(&it.span)).collect()
}

/// Whether it is such as the `f=` of a function that never calls itself.
fn is_idle_name(draft: &Draft, span: &Span) -> bool {
    span.len() == 2
        && draft.word(span.start + 1) == "="
        && draft.uses(draft.word(span.start), &draft.whole()).len() == 1
}

fn is_operand(draft: &Draft, span: &Span) -> bool {
    draft.within(span).any(|it| it.span == *span && it.is_value && !it.is_statement)
}

/// An idiom matches tokens, so `$A+1` finds the `b+1` of `a*b+1`.
fn cuts_through_a_node(draft: &Draft, span: &Span) -> bool {
    let overlaps = |a: &Span, b: &Span| a.start < b.start && b.start < a.end && a.end < b.end;
    draft.nodes.iter().any(|it| overlaps(&it.span, span) || overlaps(span, &it.span))
}
