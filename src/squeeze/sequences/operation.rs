//! What can be done to strings and lists, whatever a language calls it.

use itertools::Itertools;

use super::item::Item;
use crate::language::Grammar;

/// The most items in a sequence that is made by repeating.
const LONGEST: usize = 1000;

#[derive(Clone, Copy)]
pub enum ItemOperation {
    /// Whether a negative index counts from the end.
    Index(bool),
    /// Which of a start, an end and a step it is given.
    Slice([bool; 3]),
    /// From a start, by a count or up to and including an end.
    Take,
    Through,
    Reverse,
    Rotate,
    Concat,
    Difference,
    Repeat,
    /// With this between the items, or else with its second operand.
    Join(Option<&'static str>),
    JoinOn,
    Contains,
    IsIn,
    Count,
    Find,
    Length,
    Most,
    Least,
    Sum,
    Any,
    All,
    Sorted,
    Unique,
    Flatten,
    Transpose,
    Spread,
    Wrap,
    Prepend,
    /// That of each item.
    Each(&'static ItemOperation),
    /// The items for which it is true.
    Filter(&'static ItemOperation),
    /// The second, on what the first gives.
    Then(&'static ItemOperation, &'static ItemOperation),
    Less,
    Equal,
    And,
    Or,
    Not,
    Negate,
    Invert,
    Add,
    Subtract,
    Multiply,
    Remainder,
}

pub fn is_truthy(grammar: Grammar, item: &Item) -> bool {
    match item {
        Item::Nothing | Item::Truth(false) => false,
        _ if grammar == Grammar::Ruby => true,
        Item::List(_) if grammar == Grammar::JavaScript => true,
        _ => item.number() != Some(0) && item.items().is_none_or(|it| !it.is_empty()),
    }
}

/// As Python does it.
fn slice(whole: &Item, [start, end, step]: [Option<i64>; 3]) -> Option<Item> {
    let (all, step) = (whole.items()?, step.unwrap_or(1));
    let (length, back) = (all.len() as i64, i64::from(step < 0));
    let place = |at: i64| (if at < 0 { at + length } else { at }).clamp(-back, length - back);
    let (first, last) = if step < 0 { (length - 1, -1) } else { (0, length) };
    let (start, end) = (start.map_or(first, place), end.map_or(last, place));
    let places = std::iter::successors(Some(start), |at| at.checked_add(step));
    let places = places.take_while(|&at| if step < 0 { at > end } else { at < end });
    (step != 0).then(|| whole.like(places.map(|at| all[at as usize].clone())))
}

/// Where `part` stands in `whole`, as an item of a list or as a piece of a string.
fn places<'a>(whole: &'a Item, part: &'a Item) -> Option<impl Iterator<Item = usize>> {
    let wanted = match whole.is_text() {
        true => part.items().filter(|it| part.is_text() && !it.is_empty())?,
        false => std::slice::from_ref(part),
    };
    Some(whole.items()?.windows(wanted.len()).positions(move |it| it == wanted))
}

fn joined(grammar: Grammar, list: &Item, between: &Item) -> Option<Item> {
    let text = |item: Item| match item {
        Item::Text(_) => Some(item),
        Item::Number(number) if grammar != Grammar::Python => Some(Item::text(&number.to_string())),
        _ => None,
    };
    let all: Vec<Item> = list.elements()?.map(text).collect::<Option<_>>()?;
    let all = Itertools::intersperse(all.iter(), between).filter_map(Item::items).flatten();
    between.is_text().then(|| between.like(all.cloned()))
}

impl ItemOperation {
    /// Nothing where the language would raise an error. It may be wrong in a corner, since all
    /// that is found is then run.
    pub fn apply(self, grammar: Grammar, operands: &[&Item]) -> Option<Item> {
        use ItemOperation::*;
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let missing = || (grammar != Grammar::Python).then_some(Item::Nothing);
        let (truthy, count) = (|it: &Item| is_truthy(grammar, it), |n| Item::Number(n as i64));
        let are_alike = a.items().is_some() && b.items().is_some() && a.is_text() == b.is_text();
        Some(match self {
            Index(wraps) => {
                let (all, at) = (a.items()?, b.number()?);
                let at = if at < 0 && wraps { at + all.len() as i64 } else { at };
                let found = usize::try_from(at).ok().and_then(|at| all.get(at));
                found.map(|it| a.element(it)).or_else(missing)?
            }
            Slice(given) => {
                let mut numbers = operands[1..].iter().map(|it| it.number());
                slice(a, given.map(|is_given| is_given.then(|| numbers.next()?).flatten()))?
            }
            Take => {
                let rest = slice(a, [b.number(), None, None])?;
                slice(&rest, [None, Some(operands[2].number().filter(|&it| it >= 0)?), None])?
            }
            Through => {
                let end = operands[2].number()?.checked_add(1).filter(|&it| it != 0);
                slice(a, [b.number(), end, None])?
            }
            Reverse => a.like(a.items()?.iter().rev().cloned()),
            Rotate => a.like(a.items()?.iter().skip(1).chain(a.items()?.first()).cloned()),
            Concat if are_alike => a.like([a.items()?, b.items()?].concat()),
            Difference if are_alike => {
                let others = b.items()?;
                a.like(a.items()?.iter().filter(|it| !others.contains(it)).cloned())
            }
            Concat | Difference => return None,
            Repeat => {
                let (all, times) = (a.items()?, b.number()?);
                let times = if grammar == Grammar::Python { times.max(0) } else { times };
                let total = usize::try_from(times).ok()?.checked_mul(all.len())?;
                (total <= LONGEST).then(|| a.like(all.iter().cycle().take(total).cloned()))?
            }
            Join(between) => joined(grammar, a, &between.map_or_else(|| b.clone(), Item::text))?,
            JoinOn => joined(grammar, b, a)?,
            Contains => Item::Truth(places(a, b)?.next().is_some()),
            IsIn => Item::Truth(places(b, a)?.next().is_some()),
            Count => count(places(a, b)?.count()),
            Find => match places(a, b)?.next() {
                Some(at) => count(at),
                None if grammar == Grammar::Ruby => Item::Nothing,
                None => (grammar != Grammar::Python || a.is_text()).then_some(Item::Number(-1))?,
            },
            Length => count(a.items()?.len()),
            Most => a.element(a.items()?.iter().max()?),
            Least => a.element(a.items()?.iter().min()?),
            Sum => {
                let add = |sum: i64, it: Item| sum.checked_add(it.number()?);
                Item::Number(a.elements()?.try_fold(0, add)?)
            }
            Any => Item::Truth(a.items()?.iter().any(truthy)),
            All => Item::Truth(a.items()?.iter().all(truthy)),
            Sorted => Item::list(a.elements()?.sorted()),
            Unique => Item::list(a.elements()?.unique()),
            Flatten => {
                let rows = a.items()?.iter().map(|it| it.items().filter(|_| !it.is_text()));
                Item::list(rows.collect::<Option<Vec<_>>>()?.concat())
            }
            Transpose => {
                let rows = a.items()?;
                let width = rows.iter().map(|it| it.items().map(<[_]>::len)).min()??;
                let cell = |row: &Item, at: usize| Some(row.element(&row.items()?[at]));
                Item::list(
                    (0..width).map(|at| Item::list(rows.iter().filter_map(|it| cell(it, at)))),
                )
            }
            Spread => Item::list(a.elements()?),
            Wrap => Item::list([a.clone()]),
            Prepend => Item::list([a.clone()].into_iter().chain(b.elements()?)),
            Each(inner) => {
                let made = a.elements()?.map(|it| inner.apply(grammar, &[&it]));
                Item::list(made.collect::<Option<Vec<_>>>()?)
            }
            Filter(inner) => {
                let holds = |it: &Item| inner.apply(grammar, &[it]).is_some_and(|it| truthy(&it));
                Item::list(a.elements()?.filter(holds))
            }
            Then(first, second) => second.apply(grammar, &[&first.apply(grammar, operands)?])?,
            Less if are_alike => Item::Truth(a < b),
            Less => Item::Truth(a.number()? < b.number()?),
            Equal => Item::Truth(a == b),
            And => if truthy(a) { b } else { a }.clone(),
            Or => if truthy(a) { a } else { b }.clone(),
            Not => Item::Truth(!truthy(a)),
            Negate => Item::Number(a.number()?.checked_neg()?),
            Invert => Item::Number(!a.number()?),
            Add => Item::Number(a.number()?.checked_add(b.number()?)?),
            Subtract => Item::Number(a.number()?.checked_sub(b.number()?)?),
            Multiply => Item::Number(a.number()?.checked_mul(b.number()?)?),
            Remainder => Item::Number(a.number()?.checked_rem_euclid(b.number()?)?),
        })
    }
}
