//! Lists expressions over strings and lists, by their number of operators, to find those that take
//! given values. It keeps the shortest for each list of values.

mod item;
mod operation;
mod operators;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use itertools::Itertools;

use crate::language::Grammar;
use crate::runner::Seen;
use item::Item;
use operation::is_truthy;
use operators::{Binding, ItemOperator, operators};

const MOST_OPERATORS: usize = 4;
const MOST_FOUND: usize = 24;

/// The work that a value of so many items is counted as, beyond that of a number.
const ITEMS_PER_WORK: usize = 8;

/// An expression, and the value that it has in each row.
#[derive(Clone)]
pub struct SequenceColumn {
    text: String,
    binding: Binding,
    values: Vec<Item>,
    /// Whether a string or a list has a part in it. The search for formulas has those with none.
    has_sequence: bool,
}

impl SequenceColumn {
    /// `text` must need no brackets. Nothing if one of the values is of no use.
    pub fn new<'a>(text: &str, seen: impl Iterator<Item = &'a Seen>) -> Option<Self> {
        let values = seen.map(Item::seen).collect::<Option<_>>()?;
        Some(SequenceColumn::of(text, values))
    }

    fn of(text: &str, values: Vec<Item>) -> Self {
        let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Atom };
        let has_sequence = values.iter().any(|it| it.items().is_some());
        SequenceColumn { text: text.to_owned(), binding, values, has_sequence }
    }

    /// Its items, if it is the same list of numbers in each row.
    pub fn constant(&self) -> Option<Vec<i32>> {
        let value = self.values.iter().all_equal_value().ok().filter(|it| !it.is_text())?;
        value.items()?.iter().map(|it| it.number()?.try_into().ok()).collect()
    }

    fn suits(&self, hole: char) -> bool {
        match (hole, &self.values[0]) {
            ('N', first) => first.number().is_some(),
            ('T' | 'S', Item::Text(_)) | ('L' | 'S', Item::List(_)) | ('V', _) => true,
            _ => false,
        }
    }
}

pub struct SequenceSearch<'a> {
    pub grammar: Grammar,
    pub target: &'a SequenceColumn,
    /// The values that an expression may be made of, besides the `numbers`.
    pub leaves: Vec<SequenceColumn>,
    pub numbers: Vec<i32>,
    pub longest: usize,
    /// About how many values it may work out.
    pub work: usize,
}

/// The expressions so far.
#[derive(Default)]
struct Known {
    all: Vec<SequenceColumn>,
    /// Their indices by their number of operators, and by the hash of their values.
    by_operators: Vec<Vec<usize>>,
    by_values: HashMap<u64, usize>,
}

impl Known {
    fn add(&mut self, new: SequenceColumn) {
        let at = *self.by_values.entry(Item::hash_of(&new.values)).or_insert(self.all.len());
        match self.all.get_mut(at) {
            Some(old) if old.text.len() > new.text.len() => *old = new,
            Some(_) => {}
            None => {
                self.all.push(new);
                self.by_operators.last_mut().into_iter().for_each(|it| it.push(at));
            }
        }
    }
}

/// The operator's text, with brackets around an operand at its edge that binds less tightly.
fn spell((text, binding, _): &ItemOperator, operands: &[&SequenceColumn]) -> String {
    let mut pieces = text.split('$');
    let mut made = pieces.next().unwrap_or_default().to_owned();
    for (piece, operand) in pieces.zip(operands) {
        let is_loose = match (made.is_empty(), piece.len() == 1) {
            (true, _) => operand.binding < *binding,
            (_, true) => operand.binding <= *binding && operand.binding != Binding::Prefix,
            _ => false,
        };
        let [open, close] = if is_loose { ["(", ")"] } else { ["", ""] };
        for part in [open, &operand.text, close, &piece[1..]] {
            let is_wordy = |it: char| it.is_alphanumeric() || it == '_';
            if made.ends_with(' ') && !part.is_empty() && !part.starts_with(is_wordy) {
                made.pop();
            }
            made += if made.ends_with(is_wordy) { part } else { part.trim_start() };
        }
    }
    made
}

impl SequenceSearch<'_> {
    /// Those that take the target's values, or are true where it is. The shortest come first.
    pub fn run(mut self) -> Vec<String> {
        let (grammar, rows) = (self.grammar, self.target.values.len());
        if rows == 0 || !self.leaves.iter().any(|it| it.suits('S')) {
            return Vec::new();
        }
        let mut known = Known { by_operators: vec![Vec::new()], ..Known::default() };
        let numbers = self.numbers.iter().map(|&n| (n.to_string(), Item::Number(n.into())));
        let empty = [("[]".to_owned(), Item::list([])), ("''".to_owned(), Item::text(""))];
        let constant = |(text, value): (String, Item)| SequenceColumn::of(&text, vec![value; rows]);
        let leaves = std::mem::take(&mut self.leaves);
        leaves.into_iter().chain(numbers.chain(empty).map(constant)).for_each(|it| known.add(it));

        let mut found = Vec::new();
        for count in 1..=MOST_OPERATORS {
            // The last expressions are only compared with the target, which costs far less.
            let mut made = (count < 2 || known.all.len().pow(2) < self.work / 4).then(Vec::new);
            let all = operators(grammar);
            for (at, operator) in all.iter().enumerate() {
                let share = self.work / (all.len() - at).min(8);
                let left =
                    self.combine(operator, (&known, count - 1), share, &mut made, &mut found);
                self.work -= share - left;
            }
            let Some(made) = made else { break };
            known.by_operators.push(Vec::new());
            made.into_iter().for_each(|it| known.add(it));
        }
        found.into_iter().unique().sorted_by_key(String::len).take(MOST_FOUND).collect()
    }

    /// Puts into `operator` each choice of operands that have `within` operators in all. Gives the work that is left.
    fn combine(
        &self,
        operator: &ItemOperator,
        (known, within): (&Known, usize),
        mut work: usize,
        made: &mut Option<Vec<SequenceColumn>>,
        found: &mut Vec<String>,
    ) -> usize {
        let (text, binding, operation) = *operator;
        let holes = text.split('$').skip(1).filter_map(|it| it.chars().next()).collect_vec();
        let own = text.len() - 2 * holes.len() - text.matches(' ').count();
        let room = self.longest.saturating_sub(own);
        let counts = holes.iter().map(|_| 0..=within).multi_cartesian_product();
        for counts in counts.filter(|it| it.iter().sum::<usize>() == within) {
            let choices = |(&hole, &count): (&char, &usize)| {
                let all = known.by_operators[count].iter().map(|&at| &known.all[at]);
                all.filter(|it| it.suits(hole) && it.text.len() + holes.len() <= room + 1)
                    .collect_vec()
            };
            let choices = holes.iter().zip(&counts).map(choices).collect_vec();
            let total: usize = choices.iter().map(Vec::len).product();
            for mut index in 0..total {
                let Some(left) = work.checked_sub(1) else { return 0 };
                work = left;
                let operands = [0, 1, 2].map(|at| {
                    let all = choices.get(at).unwrap_or(&choices[0]);
                    let chosen = all[index % all.len()];
                    index /= all.len();
                    chosen
                });
                let given = &operands[..holes.len()];
                if given.iter().map(|it| it.text.len()).sum::<usize>() > room {
                    continue;
                }
                let mut value = |row: usize| {
                    let values = operands.map(|it| &it.values[row]);
                    let value = operation.apply(self.grammar, &values[..holes.len()]);
                    let size = values[0].items().map_or(0, <[_]>::len);
                    work = work.saturating_sub(1 + size / ITEMS_PER_WORK);
                    value
                };
                let has_sequence = text.starts_with('[') || given.iter().any(|it| it.has_sequence);
                let mut rows = self.target.values.iter().enumerate();
                if has_sequence
                    && rows
                        .all(|(row, wanted)| value(row).is_some_and(|it| self.is_like(&it, wanted)))
                {
                    found.push(spell(operator, given));
                } else if let Some(made) = made
                    && let Some(values) = (0..self.target.values.len()).map(value).collect()
                {
                    made.push(SequenceColumn {
                        text: spell(operator, given),
                        binding,
                        values,
                        has_sequence,
                    });
                }
            }
        }
        work
    }

    fn is_like(&self, value: &Item, wanted: &Item) -> bool {
        match *wanted {
            Item::Truth(truth) => is_truthy(self.grammar, value) == truth,
            Item::Number(number) => value.number() == Some(number),
            _ => value == wanted,
        }
    }
}
