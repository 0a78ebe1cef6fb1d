//! The tricks for a small table: a chain of remainders, a shifted constant, and an index into a string.
//!
//! Each starts from a *key*, which is a short expression of the store.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::arithmetic::{
    ATOM, Arithmetic, Lanes, NONE, Operation, Overflow, PRODUCT, SUM, WIDTH, vectorised,
};
use super::search::{Finder, Target};
use super::store::{ExpressionStore, ShelfPlace, lanes_of};
use crate::language::Grammar;

/// The largest key that picks an item, and the longest one in a chain.
const LARGEST_KEY: i32 = 120;
const LONGEST_KEY: usize = 5;

/// How many constants one piece of work has.
const PIECE: i32 = 1 << 15;

/// The key and a large constant under an operator, and then one or two remainders.
#[derive(Clone)]
struct RestChain {
    key: (ShelfPlace, Vec<i32>),
    operation: Operation,
    key_is_left: bool,
    constants: Range<i32>,
    /// The digits of the modulus before the last, or 0.
    middle: u32,
    last: i32,
}

fn with_digits(digits: u32) -> Range<i32> {
    10i32.pow(digits - 1)..10i32.saturating_pow(digits)
}

fn keys(
    store: &ExpressionStore,
    length: usize,
    least_level: u8,
) -> impl Iterator<Item = (ShelfPlace, Vec<i32>)> {
    let all =
        store.of_length(length, least_level).flat_map(|it| (0..it.count()).map(move |at| (it, at)));
    let all = all.map(|(shelf, at)| (shelf.place(at), shelf.values(at, store.rows)));
    all.filter(|(_, values)| values.clone().all(|it| it >= 0))
        .map(|(place, it)| (place, it.collect()))
}

/// The table from key to answer, if no key has two answers.
fn table<'a>(
    key: impl Iterator<Item = i32> + Clone + 'a,
    target: &Target,
) -> Option<Vec<Option<i32>>> {
    let largest = key
        .clone()
        .try_fold(0, |most, it| (0..=LARGEST_KEY).contains(&it).then(|| it.max(most)))?;
    let mut table = vec![None; largest as usize + 1];
    let mut pairs = key.zip(&target.values);
    pairs.all(|(at, &it)| *table[at as usize].get_or_insert(it) == it).then_some(table)
}

/// The least number that has each answer in the `width` bits from its key times `step`.
fn shifted(table: &[Option<i32>], width: u32, step: u32) -> Option<u128> {
    let (mut ones, mut zeros) = (0u128, 0u128);
    for (at, answer) in (0..).zip(table).filter_map(|(at, it)| Some((at * step, (*it)?))) {
        let mask = (at + width < 128).then(|| ((1u128 << width) - 1) << at)?;
        let bits = u128::try_from(answer).ok()? << at;
        (ones, zeros) = (ones | bits, zeros | mask & !bits);
    }
    (ones & zeros == 0).then_some(ones)
}

/// `template` with the table in it, and `$K` left. Nothing if it cannot hold the answers.
fn looked_up(template: &str, table: &[Option<i32>]) -> Option<String> {
    let spelled = |spell: fn(i32) -> Option<char>, spare| -> Option<String> {
        table.iter().map(|it| it.map_or(Some(spare), spell)).collect()
    };
    let code = |it: i32| {
        char::from_u32(it as u32).filter(|c| c.is_ascii() && !"\0\n\r\x1a\\'\"$".contains(*c))
    };
    Some(match () {
        () if template.contains("$Q") => template.replace("$Q", &spelled(code, ' ')?),
        () if template.contains("$D") => {
            template.replace("$D", &spelled(|it| char::from_digit(it as u32, 10), '0')?)
        }
        () => template.replace("$L", &table.iter().map(|it| it.unwrap_or(0)).join(",")),
    })
}

/// The ways to write out `items`, as a lookup would.
pub fn literals(grammar: Grammar, items: &[i32]) -> Vec<String> {
    let table = items.iter().copied().map(Some).collect_vec();
    let templates = Arithmetic::of(grammar).lookups.iter().filter_map(|it| it.strip_suffix("[$K]"));
    templates.filter_map(|it| looked_up(it, &table)).collect()
}

/// The shortest shifted constant and the shortest lookup of each kind, by the keys of this length.
pub fn lookups(store: &ExpressionStore, target: &Target, length: usize) -> Vec<String> {
    let arithmetic = store.arithmetic;
    let largest = target.values.iter().copied().max().unwrap_or(0).max(1);
    let width = largest.ilog2() + 1;
    let most = if arithmetic.overflow == Overflow::Grows { u128::MAX } else { i32::MAX as u128 };
    let mut best: Vec<Option<String>> = vec![None; arithmetic.lookups.len() + 1];
    for (shelf, at) in
        store.of_length(length, 0).flat_map(|it| (0..it.count()).map(move |at| (it, at)))
    {
        let Some(table) = table(shelf.values(at, store.rows), target) else { continue };
        let mut offer = |kind: usize, template: String| {
            if best[kind].as_ref().is_none_or(|it| template.len() - 2 + length < it.len()) {
                best[kind] = Some(template.replace("$K", &store.text(shelf.place(at))));
            }
        };
        for step in
            [1, width].into_iter().filter(|&it| shelf.level >= if it == 1 { SUM } else { PRODUCT })
        {
            if let Some(constant) = shifted(&table, width, step).filter(|&it| it <= most) {
                let times = if step == 1 { String::new() } else { format!("*{step}") };
                offer(0, format!("{constant}>>$K{times}&{}", (1u32 << width) - 1));
            }
        }
        // A longer table makes a longer text, so most keys end here.
        let longest = |kind: &Option<String>| kind.as_ref().map_or(usize::MAX, String::len);
        if best[1..].iter().map(longest).max().is_some_and(|it| table.len() + length + 4 < it) {
            for (kind, template) in (1..).zip(arithmetic.lookups) {
                let Some(template) = looked_up(template, &table) else { continue };
                if best[kind].as_ref().is_none_or(|it| template.len() - 2 + length < it.len()) {
                    best[kind] = Some(template.replace("$K", &store.text(shelf.place(at))));
                }
            }
        }
    }
    best.into_iter().flatten().collect()
}

/// Looks among the chains of remainders of this length, whose constants are too large for the store.
pub fn search_chains(finder: &Finder, target: &Target, length: usize) {
    let store = finder.store;
    let Some((0.., largest @ 1..99)) = target.values.iter().copied().minmax().into_option() else {
        return;
    };
    let forms = [
        (Operation::Rest, false, ATOM, 0..3),
        (Operation::Divide, false, ATOM, 0..1),
        (Operation::Multiply, true, PRODUCT, 1..4),
        (Operation::Rest, true, PRODUCT, 0..3),
    ];
    let mut chains = Vec::new();
    for (operation, key_is_left, level, middles) in forms {
        let sign = store.arithmetic.operator(operation).map_or(1, |it| it.sign.len());
        for (key_length, middle, last) in
            iproduct!(1..=LONGEST_KEY, middles, largest + 1..=largest + 2)
        {
            let rest = key_length
                + sign
                + middle as usize
                + usize::from(middle > 0)
                + 2
                + last.ilog10() as usize;
            let Some(digits @ 3..=9) = length.checked_sub(rest) else { continue };
            for key in keys(store, key_length, level) {
                let mut pairs = key.1.iter().zip(&target.values).sorted().tuple_windows();
                if pairs.any(|((a, one), (b, other))| a == b && one != other) {
                    continue;
                }
                let mut all = with_digits(digits as u32);
                if key_is_left && operation == Operation::Rest {
                    all.end =
                        all.end.min(key.1.iter().copied().max().unwrap_or(0).saturating_add(1));
                }
                if !all.is_empty() {
                    chains.push(RestChain {
                        key,
                        operation,
                        key_is_left,
                        constants: all,
                        middle,
                        last,
                    });
                }
            }
        }
    }
    // A key of one character has so many constants that they are shared out.
    let pieces = chains.into_iter().flat_map(|chain| {
        let step = PIECE.max((chain.constants.end - chain.constants.start) / 16);
        chain.constants.clone().step_by(step as usize).map(move |start| RestChain {
            constants: start..chain.constants.end.min(start.saturating_add(step)),
            ..chain.clone()
        })
    });
    let search = |(): &mut (), chain: &RestChain| {
        vectorised(
            #[inline(always)]
            || chain.search(finder, target),
        )
    };
    finder.effort.share(&pieces.collect_vec(), || (), search);
}

impl RestChain {
    #[inline(always)]
    fn search(&self, finder: &Finder, target: &Target) {
        let arithmetic = finder.store.arithmetic;
        let middles = if self.middle == 0 { 0..1 } else { with_digits(self.middle) };
        let middles = middles.filter(|&it| it == 0 || it > self.last).collect_vec();
        for start in self.constants.clone().step_by(WIDTH) {
            if start % 4096 < WIDTH as i32 && finder.effort.has_stopped() {
                return;
            }
            let constants: Lanes = std::array::from_fn(|at| start.saturating_add(at as i32));
            let used = u32::MAX >> (WIDTH as i32 - (self.constants.end - start).min(WIDTH as i32));
            let mut work = 0;
            for &middle in &middles {
                let mut right = used;
                for (row, &key) in self.key.1.iter().enumerate() {
                    let key = &[key; WIDTH];
                    let (a, b) =
                        if self.key_is_left { (key, &constants) } else { (&constants, key) };
                    let mut lanes = arithmetic.work(self.operation, a, b);
                    right &= super::store::mask_of(&lanes, |it| it != NONE);
                    if middle > 0 {
                        lanes = arithmetic.work(Operation::Rest, &lanes, &[middle; WIDTH]);
                    }
                    right &= target.matches(
                        row,
                        &arithmetic.work(Operation::Rest, &lanes, &[self.last; WIDTH]),
                    );
                    work += 3;
                    if right == 0 {
                        break;
                    }
                }
                lanes_of(right)
                    .for_each(|lane| finder.take(self.text(finder.store, constants[lane], middle)));
            }
            finder.effort.spend(work);
        }
    }

    fn text(&self, store: &ExpressionStore, constant: i32, middle: i32) -> String {
        let mut operands = [store.text(self.key.0), constant.to_string()];
        operands.rotate_left(usize::from(!self.key_is_left));
        let first =
            operands.join(store.arithmetic.operator(self.operation).map_or("", |it| it.sign));
        let moduli = [middle, self.last].into_iter().filter(|&it| it > 0);
        format!("{first}%{}", moduli.format("%"))
    }
}
