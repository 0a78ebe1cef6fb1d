//! Moves that find a cheaper place for an assignment or another small statement.

use itertools::Itertools;

use super::Moves;
use super::names::binding;
use crate::squeeze::rewrite::draft::Node;
use crate::squeeze::rewrite::edit::Cut;
use crate::squeeze::rewrite::grammar::Grammar;
use crate::squeeze::rewrite::tokens::Class;

/// How many tokens away a statement may go, and the most that it may have.
const REACH: usize = 80;
const LONGEST: usize = 40;

impl<'d> Moves<'d, '_> {
    /// The statement or item that is nothing but this node, and so goes when the node does.
    pub(super) fn holder(&self, node: &'d Node) -> Option<&'d Node> {
        let draft = self.draft;
        let alone = draft.upward(node).take_while(|it| {
            it.span == node.span || it.children.len() == 1 && it.span.len() <= node.span.len() + 2
        });
        let is_item = |it: &Node| {
            let is_argument = draft.word(it.span.start.wrapping_sub(1)) == "("
                && draft.parent(it).is_some_and(|it| !it.kind.starts_with("parenthesized"));
            self.is_item(it) || it.span.len() > 2 && is_argument
        };
        alone.filter(|it| it.is_statement || is_item(it)).find(|it| it.parent.is_some())
    }

    /// The nodes that change a variable and can be taken from where they are.
    fn movable(&self) -> Vec<(&'d Node, Cut)> {
        let draft = self.draft;
        let changes = |node: &&Node| {
            ["assignment", "update", "named_expression"].iter().any(|it| node.kind.contains(it))
                && (2..LONGEST).contains(&node.span.len())
        };
        let removal = |node: &'d Node| match self.holder(node) {
            // The head of a `for` keeps its semicolons.
            _ if matches!(node.field, "initializer" | "increment") => {
                Some(draft.put(&node.span, ""))
            }
            Some(holder) => Some(draft.remove(&holder.span)),
            // A value that is also used where it stands leaves its name, or itself, behind.
            None => Some(draft.put(&node.span, draft.of(&binding(draft, node)?.1.span))),
        };
        draft.in_focus().filter(changes).filter_map(|it| Some((it, removal(it)?))).collect()
    }

    /// Puts `x=x/2` for `x/=2`. It saves nothing, but that is the form which idioms match.
    pub(super) fn write_out_assignments(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus().filter(|it| it.kind.contains("assignment")) {
            let Some((target, value)) = draft.children(node).collect_tuple() else { continue };
            let (name, sign) = (draft.of(&target.span), draft.word(target.span.end));
            if let Some(sign) = sign.strip_suffix('=').filter(|it| !it.is_empty()) {
                let text = format!("{name}={name}{sign}{}", draft.of(&value.span));
                self.add("an assignment written out", [draft.put(&node.span, &text)]);
            }
        }
    }

    /// Puts `x=1` or `x++` in place of a value, such as a use of `x` or another `1`.
    pub(super) fn fold_statements(&mut self) {
        let draft = self.draft;
        for (node, removal) in self.movable() {
            let (own, parts) = (draft.of(&node.span), draft.children(node).collect_vec());
            let mut forms = vec![own.to_owned(), format!("({own})")];
            if let [target, value] = parts[..]
                && draft.grammar == Some(Grammar::Python)
            {
                let (name, text) = (draft.of(&target.span), draft.of(&value.span));
                let bound = match draft.word(target.span.end).trim_end_matches('=') {
                    "" | ":" => format!("{name}:={text}"),
                    sign => format!("{name}:={name}{sign}{text}"),
                };
                forms.extend([format!("({bound})"), bound]);
            }
            if let Some((name, sign)) = own.split_at_checked(own.len() - 2) {
                forms.extend(matches!(sign, "++" | "--").then(|| [sign, name].concat()));
            }
            let around = node.span.start.saturating_sub(REACH)
                ..(node.span.end + REACH).min(draft.tokens.len());
            for place in draft.within(&around).filter(|it| it.is_value && !draft.binds(it)) {
                let text = draft.of(&place.span);
                let is_alike = parts.iter().any(|part| draft.of(&part.span) == text);
                let is_filler = matches!(text, "0" | "1" | "[]" | "''");
                for form in forms.iter().filter(|_| is_alike || is_filler) {
                    self.add(
                        "fold in an assignment",
                        [removal.clone(), draft.put(&place.span, form)],
                    );
                }
            }
        }
    }

    /// Puts an assignment where there is room: among arguments or parameters, or in a `for`.
    pub(super) fn move_statements(&mut self) {
        let draft = self.draft;
        for (node, removal) in self.movable() {
            let own = draft.of(&node.span);
            let last = (node.span.end + REACH).min(draft.tokens.len());
            for at in node.span.start.saturating_sub(REACH).max(1)..=last {
                let (left, right) = (draft.word(at - 1), draft.word(at));
                let ends_line = right.is_empty() || draft.text[draft.gap(at)].contains('\n');
                let text = match (left, right) {
                    _ if draft.class(at - 1) == Some(Class::Text) => continue,
                    ("(" | ";", ")" | ";") => own.to_owned(),
                    ("(" | "[", _) if draft.grammar == Some(Grammar::JavaScript) => {
                        format!("{own},")
                    }
                    (_, ")" | ";") if draft.grammar == Some(Grammar::JavaScript) => {
                        format!(",{own}")
                    }
                    (_, ")" | ":") if draft.grammar == Some(Grammar::Python) => format!(",{own}"),
                    (_, "{" | "|") if draft.grammar == Some(Grammar::Ruby) => format!(",{own}"),
                    (_, ";" | "}") => format!(";{own}"),
                    _ if ends_line => format!(";{own}"),
                    _ => continue,
                };
                let cut = Cut { bytes: draft.bytes(&(at..at)), text };
                self.add("move an assignment", [removal.clone(), cut]);
            }
        }
    }
}
