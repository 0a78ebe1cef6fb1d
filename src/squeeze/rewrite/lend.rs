//! Puts into a source parts of itself, or of another entry for the same challenge.

use itertools::Itertools;

use super::draft::{Draft, Node, Span};
use super::edit::Edit;
use super::tokens::Class;

/// The fewest bytes in a part that is worth taking. Shorter ones are among the usual moves.
const SHORTEST: usize = 3;

/// The most parts that are tried in one place, and the most ways to name the variables of one.
const MOST_PARTS: usize = 120;
const MOST_NAMINGS: usize = 6;

fn variables<'a>(draft: &Draft<'a>, span: &Span) -> Vec<&'a str> {
    let places = span.clone().filter(|&at| draft.class(at) == Some(Class::Variable));
    places.map(|at| draft.word(at)).unique().collect()
}

/// Each shorter part of `other` in the place of one in the draft's focus: as it is, and with the
/// variables of the part that it replaces.
pub fn lend(draft: &Draft, other: &Draft, trick: &'static str) -> Vec<Edit<'static>> {
    let is_part = |it: &&Node| it.is_value || it.is_statement;
    let parts =
        other.nodes.iter().filter(is_part).filter(|it| other.of(&it.span).len() >= SHORTEST);
    let parts = parts.unique_by(|it| other.of(&it.span));
    let parts = parts.sorted_by_key(|it| usize::MAX - other.of(&it.span).len()).collect_vec();
    let mut edits = Vec::new();
    for node in draft.in_focus().filter(is_part) {
        let (length, own) = (draft.of(&node.span).len(), variables(draft, &node.span));
        let fits =
            |it: &&&Node| (it.is_value || node.is_statement) && other.of(&it.span).len() < length;
        for part in parts.iter().filter(fits).take(MOST_PARTS) {
            let (text, names) = (other.of(&part.span), variables(other, &part.span));
            let renamed = |new: Vec<&&str>| {
                let token = |at: usize| {
                    let gap = if at == part.span.start { "" } else { &other.text[other.gap(at)] };
                    let place = names.iter().position(|it| *it == other.word(at));
                    let place = place.filter(|_| other.class(at) == Some(Class::Variable));
                    gap.to_owned() + place.map_or(other.word(at), |it| new[it])
                };
                part.span.clone().map(token).collect::<String>()
            };
            let namings = own.iter().permutations(names.len()).take(MOST_NAMINGS).map(renamed);
            let texts = namings.chain([text.to_owned()]).unique();
            edits.extend(texts.filter_map(|it| Edit::new(trick, [draft.put(&node.span, &it)])));
        }
    }
    // The whole of it may be in another shape.
    let whole = Edit::new(trick, [draft.put(&draft.whole(), other.text)]);
    let whole = whole.filter(|_| other.text.len() < draft.text.len());
    edits.into_iter().chain(whole.map(|it| Edit { reshapes: true, ..it })).collect()
}
