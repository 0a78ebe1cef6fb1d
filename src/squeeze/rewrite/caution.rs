//! Tells the edits that are fit to try where the cases would not show the loss of a condition.

use std::collections::HashSet;

use super::draft::Draft;
use super::edit::{Edit, Odds, apply};
use super::idioms::Idioms;
use super::tokens::{Class, Token};

/// The tokens that decide nothing.
const IDLE: &str = "; = let var const mut";

/// Whether the edit is of a kind that drops no part of a condition, and leaves the others grouped as they were.
pub fn is_cautious(draft: &Draft, idioms: &Idioms, (edit, odds): (&Edit, Odds)) -> bool {
    let is_cut = |token: &&Token| {
        edit.cuts
            .iter()
            .any(|it| it.bytes.start < token.bytes.end && token.bytes.start < it.bytes.end)
    };
    let is_idle = |token: &Token| {
        let text = &draft.text[token.bytes.clone()];
        let is_unused =
            token.class == Class::Variable && draft.uses(text, &draft.whole()).len() == 1;
        is_unused || token.class != Class::Text && IDLE.split(' ').any(|it| it == text)
    };
    let code = apply(draft.text, &[edit]);
    let is_of_kind = match (odds, edit.trick) {
        (Odds::Sure, _) => return true,
        // In a string, brackets may be all that makes a name a variable.
        (Odds::Known, "drop brackets") => {
            let count =
                |it: &Draft| it.tokens.iter().filter(|it| it.class == Class::Variable).count();
            draft.grammar.is_some() && count(draft) == count(&Draft::new(&code, draft.grammar))
        }
        (Odds::Known, trick) => idioms.idioms.get(trick).is_none_or(|it| !it.drops_a_part()),
        (_, "delete") => draft.tokens.iter().filter(is_cut).all(is_idle),
        (_, trick) => ["reorder", "fold in an assignment", "move an assignment"].contains(&trick),
    };
    is_of_kind && keeps_grouping(draft, &code)
}

/// Whether each expression of `draft` whose text is still in `code` is an expression there too.
fn keeps_grouping(draft: &Draft, code: &str) -> bool {
    fn values<'a>(draft: &Draft<'a>) -> HashSet<&'a str> {
        let nodes = draft.nodes.iter().filter(|it| it.is_value && it.span.len() > 1);
        nodes.map(|it| draft.of(&it.span)).collect()
    }
    let after = values(&Draft::new(code, draft.grammar));
    values(draft).iter().all(|it| after.contains(it) || !code.contains(it))
}
