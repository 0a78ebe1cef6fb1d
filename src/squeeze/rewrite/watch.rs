//! Expression search: watching the values that an expression takes, to find a shorter one.

use std::ops::Range;

use itertools::Itertools;

use super::arithmetic::{Column, ROWS, shorter};
use super::draft::{Draft, Node, Span};
use super::edit::Edit;
use super::grammar::is_among;
use super::tokens::Class;
use crate::runner::Seen;

const WATCHED: &str = "binary unary conditional call subscript element_reference *_operator \
                       binary_expression unary_expression conditional_expression call_expression \
                       ternary_expression subscript_expression parenthesized_expression \
                       parenthesized_statements";

/// The lengths of the expressions that are watched.
const LENGTHS: Range<usize> = 4..48;

/// The most values that are watched beside one.
const MOST_BESIDE: usize = 12;

pub struct Watch {
    span: Span,
    /// The expression, and the values that a shorter one may be made of.
    pub text: String,
    beside: Vec<String>,
    /// The source, made to hand all of these to `judge_see`.
    pub code: String,
}

/// The expressions in the draft's focus that may be worth watching.
pub fn watches(draft: &Draft) -> Vec<Watch> {
    let Some(syntax) = draft.syntax() else { return Vec::new() };
    let is_worth = |node: &&Node| {
        let is_target =
            node.field == "left" && draft.parent(node).is_some_and(|it| it.kind.contains("assign"));
        is_among(node.kind, WATCHED)
            && LENGTHS.contains(&draft.bytes(&node.span).len())
            && !is_target
    };
    let watch = |node: &Node| {
        let beside = beside(draft, node);
        let [open, close] = syntax.thunk;
        // In Ruby, `_1` cannot be named in a block within its own.
        let thunk = |it: &String| match it.starts_with('_') && !close.is_empty() {
            true => format!("[{it}]"),
            false => format!("{open}{it}{close}"),
        };
        let (text, thunks) = (draft.of(&node.span), beside.iter().map(thunk).join(","));
        let call = format!("judge_see(judge_peek([{thunks}]),({text}))");
        let edit = Edit::new("", [draft.put(&node.span, &call)])?;
        let code = super::apply(draft.text, &[&edit]);
        Some(Watch { span: node.span.clone(), text: text.to_owned(), beside, code })
    };
    draft.in_focus().filter(is_worth).filter_map(watch).collect()
}

/// The parts of `node` that have no arithmetic of their own, and then the nearest variables.
fn beside(draft: &Draft, node: &Node) -> Vec<String> {
    let has_effect = |part: &Node| {
        part.span.clone().map(|at| draft.word(at)).any(|word| {
            matches!(word, "++" | "--" | "pop" | "shift" | "next" | "input" | "gets")
                || word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">=")
        })
    };
    let is_part = |it: &&Node| {
        it.is_value
            && it.span != node.span
            && (it.span.len() > 1 || draft.of(&it.span).starts_with('_'))
            && !it.kind.starts_with("parenthesized")
            && !has_effect(it)
    };
    let spell = |it: &Node| match draft.is(it, |it| it.atoms) {
        true => draft.of(&it.span).to_owned(),
        false => format!("({})", draft.of(&it.span)),
    };
    let is_opaque = |it: &&Node| {
        draft.is(it, |it| it.atoms)
            || draft.within(&it.span).any(|it| it.kind.contains("string") || it.kind == "character")
    };
    let parts =
        draft.within(&node.span).filter(is_part).filter(is_opaque).map(spell).unique().take(4);
    let variables = draft.whole().filter(|&at| draft.class(at) == Some(Class::Variable));
    let distance =
        |&at: &usize| node.span.start.saturating_sub(at) + at.saturating_sub(node.span.end);
    let variables = variables.sorted_by_key(distance).map(|at| draft.word(at).to_owned());
    parts.chain(variables).unique().take(MOST_BESIDE).collect()
}

impl Watch {
    /// The edits that `rows` suggest. Each has the values beside the expression, and then its own.
    pub fn edits(&self, draft: &Draft, rows: &[Vec<Seen>]) -> Vec<Edit<'static>> {
        let width = self.beside.len();
        let rows = rows.iter().filter(|row| row.len() == width + 1).unique();
        // Each value that it takes gets its turn, so that a rare one is among the rows.
        let groups = rows.into_group_map_by(|row| row[width]).into_iter().sorted().collect_vec();
        let turns = groups.iter().flat_map(|(_, rows)| {
            let stride = (rows.len() / (ROWS / groups.len()).max(1)).max(1);
            rows.iter().step_by(stride).enumerate()
        });
        let mut turns = turns.collect_vec();
        turns.sort_by_key(|(turn, _)| *turn);
        let stride = (groups.len() / ROWS).max(1);
        let rows =
            turns.iter().step_by(stride).cycle().take(ROWS).map(|(_, row)| row).collect_vec();
        let column = |at: usize, text: &str| Column::new(text, rows.iter().map(|row| row[at]));
        let Some((grammar, target)) = draft.grammar.zip(column(width, &self.text)) else {
            return Vec::new();
        };
        let leaves = self.beside.iter().enumerate().filter_map(|(at, text)| column(at, text));
        let found = shorter(grammar, &target, leaves.take(6).collect());
        let forms = found.into_iter().flat_map(|text| [format!("({text})"), text]);
        forms
            .filter_map(|it| Edit::new("a shorter formula", [draft.put(&self.span, &it)]))
            .collect()
    }
}
