//! The edits that need no knowledge of one language's tricks.

mod names;
mod spaces;
mod statements;
mod tokens;
mod tree;
mod types;

use super::draft::Draft;
use super::edit::{Cut, Edit, Odds};
use super::idioms::Idioms;

/// The edits with these `odds` that start in the draft's focus.
pub fn propose<'a>(draft: &Draft, idioms: &'a Idioms, odds: Odds) -> Vec<Edit<'a>> {
    let mut moves = Moves { draft, edits: Vec::new() };
    match odds {
        Odds::Sure => {
            moves.drop_layout();
            moves.shorten_all_names();
        }
        Odds::Known => {
            moves.change_gaps();
            moves.shorten_names();
            moves.drop_brackets();
            moves.inline();
            moves.name_repeats();
            moves.drop_types();
            idioms.propose(draft, &mut moves.edits);
        }
        Odds::Guess => {
            moves.drop_nodes();
            moves.take_parts();
            moves.reorder();
            moves.move_endings();
            moves.write_out_assignments();
            moves.fold_statements();
            moves.move_statements();
            moves.share_names();
            moves.loosen_comparisons();
        }
        Odds::Wild => {
            moves.drop_spans();
            moves.drop_characters();
            moves.replace_values();
            moves.replace_spans();
            moves.change_signs();
            moves.change_numbers();
            moves.change_copies();
            moves.loosen_patterns();
        }
    }
    moves.edits
}

struct Moves<'d, 'a> {
    draft: &'d Draft<'d>,
    edits: Vec<Edit<'a>>,
}

impl<'a> Moves<'_, 'a> {
    fn add(&mut self, trick: &'a str, cuts: impl IntoIterator<Item = Cut>) {
        self.edits.extend(Edit::new(trick, cuts));
    }
}
