//! Tells the edits that are fit to try where the cases would not show the loss of a condition.

use std::collections::HashSet;

use super::draft::Draft;
use super::edit::{Edit, Odds, apply};
use super::idioms::Idioms;
use super::tokens::{Class, Token};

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
    match (odds, edit.trick) {
        (Odds::Known, "drop brackets") => draft.grammar.is_some(),
        (Odds::Known, trick) => idioms.idioms.get(trick).is_none_or(|it| !it.drops_a_part()),
        (_, "delete") => draft.tokens.iter().filter(is_cut).all(is_idle),
        (_, trick) => ["reorder", "fold in an assignment", "move an assignment"].contains(&trick),
    }
}

/// The texts of the expressions that have more than one token.
fn values<'a>(draft: &Draft<'a>) -> HashSet<&'a str> {
    let nodes = draft.nodes.iter().filter(|it| it.is_value && it.span.len() > 1);
    nodes.map(|it| draft.of(&it.span)).collect()
}

fn variables(draft: &Draft) -> usize {
    draft.tokens.iter().filter(|it| it.class == Class::Variable).count()
}
