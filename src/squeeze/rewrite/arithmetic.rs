//! Lists integer expressions from the shortest up, to find those that take given values.
//!
//! Its arithmetic need only be close to the language's, since whatever it finds is then run.

use std::collections::HashMap;

use super::grammar::Grammar;
use crate::runner::Seen;

pub const ROWS: usize = 24;

/// The longest expression that is made, how many are kept to make others of, how many are tried,
/// and how many are given.
const LONGEST: usize = 12;
const MOST_KEPT: usize = 12_000;
const MOST_TRIED: usize = 1_500_000;
const MOST_FOUND: usize = 24;

/// How tightly a sign before a value binds, and a value that has no sign.
const UNARY: u8 = 11;
const ATOM: u8 = 13;

type Values = [i32; ROWS];

/// An expression, and the value that it has in each row.
#[derive(Clone)]
pub struct Column {
    text: String,
    values: Values,
    is_truth: bool,
    level: u8,
}

impl Column {
    /// Nothing unless all that was `seen` is a small integer or a truth.
    pub fn new(text: &str, mut seen: impl Iterator<Item = Seen>) -> Option<Self> {
        let (mut values, mut is_truth) = ([0; ROWS], true);
        for value in &mut values {
            *value = match seen.next()? {
                Seen::Integer(n) => i32::try_from(n).inspect(|_| is_truth = false).ok()?,
                Seen::Truth(truth) => truth.into(),
                Seen::Other => return None,
            };
        }
        Some(Column { text: text.to_owned(), values, is_truth, level: ATOM })
    }
}

struct Operator {
    sign: &'static str,
    level: u8,
    work: fn(i32, i32) -> Option<i32>,
}

impl Operator {
    fn compares(&self) -> bool {
        matches!(self.sign, "<" | ">" | "==")
    }
}

fn floored_rest(a: i32, b: i32) -> Option<i32> {
    let rest = a.checked_rem(b)?;
    Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

fn operators(grammar: Grammar) -> Vec<Operator> {
    let of = |sign, level, work| Operator { sign, level, work };
    let floored = |a: i32, b: i32| a.checked_sub(floored_rest(a, b)?)?.checked_div(b);
    let exact = |a: i32, b: i32| (a.checked_rem(b)? == 0).then(|| a / b);
    let ([or, xor, and, equal, less], divide, rest) = match grammar {
        Grammar::JavaScript => ([3, 4, 5, 6, 7], of("/", 10, exact), of("%", 10, i32::checked_rem)),
        Grammar::Python => ([4, 5, 6, 3, 3], of("//", 10, floored), of("%", 10, floored_rest)),
        _ => ([4, 4, 6, 2, 3], of("/", 10, floored), of("%", 10, floored_rest)),
    };
    let mut all = vec![
        of("+", 9, i32::checked_add),
        of("-", 9, i32::checked_sub),
        of("*", 10, i32::checked_mul),
        divide,
        rest,
        of("<", less, |a, b| Some((a < b).into())),
        of(">", less, |a, b| Some((a > b).into())),
        of("&", and, |a, b| Some(a & b)),
        of("|", or, |a, b| Some(a | b)),
        of("^", xor, |a, b| Some(a ^ b)),
        of("==", equal, |a, b| Some((a == b).into())),
        of("<<", 8, |a, b| a.checked_mul(2i32.checked_pow(b.try_into().ok()?)?)),
        of(">>", 8, |a, b| a.checked_shr(b.try_into().ok()?)),
        of("**", 12, |a, b| a.checked_pow(b.try_into().ok()?)),
    ];
    if grammar == Grammar::JavaScript {
        all.push(of("&&", 2, |a, b| Some(if a == 0 { a } else { b })));
        all.push(of("||", 1, |a, b| Some(if a == 0 { b } else { a })));
    }
    all
}

struct Lister<'a> {
    target: &'a Column,
    /// Whether a truth is a number, and a number a truth.
    is_loose: bool,
    /// Those of the present length.
    made: Vec<Column>,
    /// How tightly the tightest expression with these values binds.
    known: HashMap<(Values, bool), u8>,
    tried: usize,
    /// Those that take the target's values, and those that are true when it is.
    found: [Vec<String>; 2],
}

/// Expressions of `leaves` and small numbers that could stand for `target`, and are no longer.
pub fn shorter(grammar: Grammar, target: &Column, mut leaves: Vec<Column>) -> Vec<String> {
    let own = target.text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let own = own.flat_map(|n: i32| [n, n.saturating_sub(1), n.saturating_add(1)]);
    leaves.extend(
        (0..10).chain(own).chain([target.values[0]]).filter(|n| *n >= 0).filter_map(|n| {
            Column::new(&n.to_string(), std::iter::repeat(Seen::Integer(n.into())))
        }),
    );
    let (made, known, found) = Default::default();
    let is_loose = grammar != Grammar::Ruby;
    let mut lister = Lister { target, is_loose, made, known, tried: 0, found };
    let (operators, mut by_length) = (operators(grammar), vec![Vec::<Column>::new()]);
    for length in 1..=target.text.len().min(LONGEST) {
        for leaf in leaves.iter().filter(|leaf| leaf.text.len() == length) {
            lister.offer(|row| Some(leaf.values[row]), (ATOM, leaf.is_truth), || leaf.text.clone());
        }
        for inner in by_length[length.saturating_sub(2)].iter().filter(|it| it.level < UNARY) {
            let text = || format!("({})", inner.text);
            lister.offer(|row| Some(inner.values[row]), (ATOM, inner.is_truth), text);
        }
        for inner in by_length[length - 1].iter().filter(|it| it.level >= UNARY) {
            lister.sign(inner, grammar);
        }
        for left_length in 1..length {
            for operator in &operators {
                let right_length = (length - left_length).saturating_sub(operator.sign.len());
                lister.combine(operator, &by_length[left_length], &by_length[right_length]);
            }
        }
        by_length.push(std::mem::take(&mut lister.made));
    }
    lister.found.concat()
}

impl Lister<'_> {
    fn is_operand(&self, column: &Column) -> bool {
        self.is_loose || !column.is_truth
    }

    fn sign(&mut self, inner: &Column, grammar: Grammar) {
        let (value, text) =
            (|row: usize| inner.values[row], |sign| format!("{sign}{}", inner.text));
        if self.is_operand(inner) {
            self.offer(|row| value(row).checked_neg(), (UNARY, false), || text('-'));
            self.offer(|row| Some(!value(row)), (UNARY, false), || text('~'));
        }
        if grammar == Grammar::JavaScript {
            self.offer(|row| Some((value(row) == 0).into()), (UNARY, true), || text('!'));
        }
    }

    fn combine(&mut self, operator: &Operator, lefts: &[Column], rights: &[Column]) {
        let Operator { sign, level, work } = *operator;
        let least_left = level + u8::from(sign == "**" || operator.compares());
        let rights =
            rights.iter().filter(|it| it.level > level.min(UNARY - 1) && self.is_operand(it));
        let rights: Vec<&Column> = rights.collect();
        for left in lefts.iter().filter(|left| left.level >= least_left) {
            if self.tried > MOST_TRIED || !self.is_operand(left) {
                continue;
            }
            for right in &rights {
                let value = |row: usize| work(left.values[row], right.values[row]);
                let text = || [&left.text, sign, &right.text].concat();
                self.offer(value, (level, operator.compares()), text);
            }
        }
    }

    fn offer(
        &mut self,
        value: impl Fn(usize) -> Option<i32>,
        (level, is_truth): (u8, bool),
        text: impl Fn() -> String,
    ) {
        self.tried += 1;
        let wanted = &self.target.values;
        let agrees = |row| value(row).is_some_and(|it| (it == 0) == (wanted[row] == 0));
        if (self.is_loose || is_truth == self.target.is_truth) && (0..ROWS).all(agrees) {
            let is_equal = (0..ROWS).all(|row| value(row) == Some(wanted[row]));
            let found = &mut self.found[usize::from(!is_equal)];
            if (is_equal || self.is_loose && wanted.contains(&0)) && found.len() < MOST_FOUND {
                found.push(text());
            }
        }
        if self.known.len() >= MOST_KEPT {
            return;
        }
        let mut values = [0; ROWS];
        if (0..ROWS).all(|row| value(row).map(|it| values[row] = it).is_some()) {
            let tightest = self.known.entry((values, is_truth && !self.is_loose)).or_default();
            if level > *tightest {
                *tightest = level;
                self.made.push(Column { text: text(), values, is_truth, level });
            }
        }
    }
}
