//! Leaves to the judge the types that a Rust entry states.

use itertools::Itertools;

use super::Moves;
use crate::squeeze::rewrite::draft::Node;
use crate::squeeze::rewrite::edit::{Cut, Edit};
use crate::squeeze::rewrite::grammar::{Grammar, is_among};

const TRICK: &str = "let the judge find the types";

impl Moves<'_, '_> {
    pub(super) fn drop_types(&mut self) {
        let draft = self.draft;
        let is_last = |it: &&Node| {
            is_among(it.kind, "function_item closure_expression")
                && it.span.end + 1 >= draft.tokens.len()
                && draft.upward(it).skip(1).all(|it| !is_among(it.kind, "block closure_expression"))
        };
        let function =
            draft.nodes.iter().find(is_last).filter(|_| draft.grammar == Some(Grammar::Rust));
        let Some(function) = function else { return };
        let part = |field: &str| draft.children(function).find(|it| it.field == field);
        let (Some(parameters), Some(body)) = (part("parameters"), part("body")) else { return };
        let is_called =
            |name: &Node| body.span.clone().any(|at| draft.word(at) == draft.of(&name.span));
        if part("name").is_some_and(is_called) {
            return;
        }
        let bare = |it: &Node| {
            let colon = it.span.clone().find(|&at| draft.word(at) == ":");
            draft
                .of(&(it.span.start
                    ..colon.filter(|_| it.kind == "parameter").unwrap_or(it.span.end)))
        };
        let all = draft.children(parameters).collect_vec();
        let head = function.span.start..body.span.start;
        // All of them, and else each one.
        let each = (0..all.len()).map(Some).filter(|_| all.len() > 1);
        for only in each.chain([None]) {
            let written = |(at, it): (usize, &&Node)| match only.is_none_or(|only| only == at) {
                true => bare(it),
                false => draft.of(&it.span),
            };
            let text = format!("|{}|", all.iter().enumerate().map(written).join(","));
            self.reshape((text != draft.of(&head)).then(|| draft.put(&head, &text)));
        }
        // The type of the answer, or all of its last `collect`.
        let is_typed_call =
            |it: &&Node| it.kind == "generic_function" && it.span.end + 5 >= function.span.end;
        for call in draft.within(&body.span).filter(is_typed_call) {
            let types = draft.children(call).last().map(|it| it.span.start - 1..it.span.end);
            self.reshape(types.map(|it| draft.put(&it, "")));
        }
        let collect = body.span.clone().rfind(|&at| draft.word(at) == "collect");
        let end = collect.and_then(|at| (at..body.span.end).find(|&it| draft.word(it) == ")"));
        let last = collect.zip(end).filter(|(_, end)| end + 3 >= function.span.end);
        self.reshape(last.map(|(start, end)| draft.put(&(start - 1..end + 1), "")));
    }

    fn reshape(&mut self, cut: Option<Cut>) {
        let edit = cut.and_then(|it| Edit::new(TRICK, [it]));
        self.edits.extend(edit.map(|it| Edit { reshapes: true, ..it }));
    }
}
