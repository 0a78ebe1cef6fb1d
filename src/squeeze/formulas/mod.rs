//! Lists integer expressions from the shortest up, to find those that take given values.
//!
//! It works in 32 bits, and drops an expression that leaves them unless the language wraps there.
//! Whatever it finds is then run, so nothing here can make a result wrong.

mod arithmetic;
mod effort;
mod search;
mod store;
mod tables;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

pub use effort::FormulaEffort;
pub use tables::literals;

use crate::language::Grammar;
use crate::runner::Seen;
use arithmetic::{Arithmetic, NONE, Overflow};
use search::{Finder, Target};
use store::ExpressionStore;

pub const MOST_ROWS: usize = 128;

/// The longest expression that is searched for. A lookup may be longer.
const LONGEST: usize = 20;

/// The longest key of a lookup.
const LONGEST_KEY: usize = 7;

/// How many of one length are offered.
const MOST_FOUND: usize = 12;

/// What an expression takes in a store, besides four bytes for each row.
const OVERHEAD: usize = 24;

pub fn has_unbounded_integers(grammar: Grammar) -> bool {
    Arithmetic::of(grammar).overflow == Overflow::Grows
}

/// An expression, and the value that it has in each row.
#[derive(Clone)]
pub struct Column {
    text: String,
    values: Vec<i32>,
    is_truth: bool,
}

impl Column {
    /// Nothing unless all that was `seen` is a small integer or a truth.
    pub fn new(text: &str, seen: impl Iterator<Item = Seen>) -> Option<Self> {
        let mut is_truth = true;
        let value = |seen| match seen {
            Seen::Integer(n) => {
                i32::try_from(n).inspect(|_| is_truth = false).ok().filter(|&it| it != NONE)
            }
            Seen::Truth(truth) => Some(truth.into()),
            Seen::Sequence(_) | Seen::Other => None,
        };
        let values: Vec<i32> = seen.take(MOST_ROWS).map(value).collect::<Option<_>>()?;
        (!values.is_empty()).then(|| Column { text: text.to_owned(), values, is_truth })
    }
}

pub struct FormulaSearch<'a> {
    pub grammar: Grammar,
    pub target: &'a Column,
    /// The values that a formula may be made of, besides the `numbers`.
    pub leaves: Vec<Column>,
    pub numbers: Vec<i32>,
    pub longest: usize,
    /// How many may be offered before it stops seeking those that are just zero where the target is.
    pub most_loose: usize,
    /// Whether the first formula of a length will do, unless it is refused.
    pub is_eager: bool,
}

impl FormulaSearch<'_> {
    /// Offers formulas, shortest first, until one is taken or the effort is spent.
    pub fn run(mut self, effort: &FormulaEffort, mut is_taken: impl FnMut(&str) -> bool) {
        let (arithmetic, Column { values, is_truth, .. }) =
            (Arithmetic::of(self.grammar), self.target);
        let number = |&n: &i32| Column {
            text: n.to_string(),
            values: vec![n; values.len()],
            is_truth: false,
        };
        self.leaves.retain(|it| arithmetic.truth_is_number || !it.is_truth);
        self.leaves.extend(self.numbers.iter().filter(|&&n| n >= 0).unique().map(number));
        let mut store =
            ExpressionStore::new(arithmetic, values.len(), std::mem::take(&mut self.leaves));
        let exact = Target { values: values.clone(), is_loose: false, is_truth: *is_truth };
        let is_loose = arithmetic.truth_is_number && values.contains(&0);
        let loose = is_loose.then(|| Target { is_loose, ..exact.clone() });
        let has_tables = arithmetic.truth_is_number || !is_truth;

        let room = effort.memory / (OVERHEAD + 4 * values.len());
        let (mut lookups, offered) = (Vec::new(), RefCell::new(Vec::new()));
        let grow = |store: &mut ExpressionStore, lookups: &mut Vec<String>| {
            let can = store.length < 2 || store.count + store.expected() / 3 < room;
            if can {
                store.grow(effort, room.max(4096));
                if has_tables && store.length <= LONGEST_KEY {
                    lookups.extend(tables::lookups(store, &exact, store.length));
                    lookups.sort_by_key(|it| usize::MAX - it.len());
                }
            }
            can
        };
        // Tells whether one that `search` finds is taken. It is run again for more if none is.
        let mut offer = |store: &ExpressionStore, search: &dyn Fn(&Finder)| {
            for most in [1, MOST_FOUND].into_iter().skip(usize::from(!self.is_eager)) {
                let finder = Finder { store, effort, most, found: Default::default() };
                search(&finder);
                let was_paused = effort.is_paused.swap(false, Relaxed);
                for text in finder.found.into_inner().unwrap_or_default() {
                    if !offered.borrow().contains(&text) && is_taken(&text) {
                        return true;
                    }
                    offered.borrow_mut().push(text);
                }
                if !was_paused {
                    break;
                }
            }
            false
        };
        grow(&mut store, &mut lookups);
        grow(&mut store, &mut lookups);
        for length in (1..=self.longest.min(LONGEST)).take_while(|_| !effort.is_spent()) {
            while let Some(text) = lookups.pop_if(|it| it.len() <= length) {
                if offer(&store, &|finder| finder.take(text.clone())) {
                    return;
                }
            }
            // What the store has is tried before it is grown, which costs more.
            for is_grown in [false, true] {
                let is_short = store.length + 2 < length;
                if is_grown && !is_short {
                    break;
                }
                let has_grown = is_grown && grow(&mut store, &mut lookups);
                let newest = is_grown.then_some(store.length + usize::from(!has_grown));
                let depth = if is_grown && store.length + 2 < length { 2 } else { 0 };
                let loose = loose.iter().filter(|_| offered.borrow().len() < self.most_loose);
                for target in [&exact].into_iter().chain(loose) {
                    if offer(&store, &|finder| finder.search(target, length, newest, depth)) {
                        return;
                    }
                }
                if !is_grown
                    && has_tables
                    && offer(&store, &|it| tables::search_chains(it, &exact, length))
                {
                    return;
                }
            }
        }
        let mut left = lookups.iter().rev().filter(|it| it.len() <= self.longest).take(MOST_FOUND);
        left.any(|text| offer(&store, &|finder| finder.take(text.clone())));
    }
}
