//! Finds the rule that some values have in common. Whatever it finds allows those values.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::allow::{
    amount, decimals, depth, elements, integer, is_distinct, is_permutation, row_lengths,
};
use super::lines::are_alike;
use super::rule::{Bound, Counted, First, Rule, SizeRange};
use crate::value::{MAX_INT, Type, Value};

/// How far what is inferred goes beyond what the cases show.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Width {
    /// Not even to a letter that no case has.
    Exact,
    /// It keeps all that the cases have in common.
    Usual,
    /// The same, with larger numbers and longer lists.
    Larger,
    /// Smaller ones too, and it drops what the cases may have in common by chance.
    Wide,
    /// The same, with integers up to the largest that an `int` holds.
    Widest,
}

/// A likeness that chance would bring about less often than this is kept at any width.
const UNLIKELY: f64 = 0.01;

/// How many times a wider number and a wider length may be what the cases show.
const LARGER: u8 = 10;
const LONGER: usize = 3;

/// Wide integers reach at least as far as golfers count on.
const WIDE: i64 = i32::MAX as i64;

impl Width {
    /// Whether a likeness is kept, if it has this `chance` of being an accident.
    pub(super) fn keeps(self, chance: f64) -> Option<bool> {
        (chance < if self >= Width::Wide { UNLIKELY } else { 1.0 }).then_some(true)
    }

    pub(super) fn span(self, lengths: impl Iterator<Item = usize>) -> Option<SizeRange> {
        let (count, least, most) = lengths.fold((0, usize::MAX, 0), |(count, least, most), it| {
            (count + 1, least.min(it), most.max(it))
        });
        let is_fixed = least == most && count >= 5;
        (count > 0).then(|| match self {
            Width::Wide | Width::Widest if !is_fixed => {
                SizeRange::new(0, (most * LONGER + 8).min(most + 1000))
            }
            Width::Larger if !is_fixed => SizeRange::new(least, most * 2 + 2),
            _ => SizeRange::new(least, most),
        })
    }

    pub fn rule(self, ty: &Type, values: &[&Value]) -> Rule {
        let has_none = values.contains(&&Value::None);
        let values = &values.iter().copied().filter(|it| **it != Value::None).collect_vec()[..];
        let rule = match ty.present() {
            _ if values.is_empty() => Rule::default(),
            Type::Int | Type::BigInt => self.integers(ty.present(), values),
            Type::Float => self.floats(values),
            Type::Text if values.iter().all(|it| it.int().is_some()) => {
                self.integers(&Type::Int, values)
            }
            Type::String | Type::Text => {
                self.strings(&values.iter().map(|it| it.plain()).collect_vec())
            }
            Type::Char => Rule {
                characters: self.characters(values.iter().flat_map(|it| it.plain().pop())),
                ..Rule::default()
            },
            Type::Grid => self.grids(values),
            Type::Tuple(types) => {
                let part = |(at, ty)| {
                    self.rule(ty, &values.iter().map(|it| &it.items()[at]).collect_vec())
                };
                let order =
                    if types.iter().all_equal() { self.order(values) } else { Rule::default() };
                Rule { parts: Some(types.iter().enumerate().map(part).collect()), ..order }
            }
            Type::Ragged(leaf) => self.ragged(leaf, values),
            Type::Bool | Type::Maybe(_) => Rule::default(),
            Type::List(item) | Type::Set(item) | Type::Map(item) => {
                self.lists(ty.present(), item, values)
            }
        };
        let lacks_none = ty != ty.present() && !has_none && self < Width::Wide;
        Rule { except: lacks_none.then(|| vec![Value::None.to_toml()]), ..rule }
    }

    fn integers(self, ty: &Type, values: &[&Value]) -> Rule {
        let numbers = || values.iter().filter_map(|it| integer(it));
        let Some((mut least, mut most)) = numbers().minmax().into_option() else {
            return Rule::default();
        };
        let step = numbers().try_fold(BigInt::ZERO, |step, n| {
            Some(gcd(step, n - &least)).filter(|it| *it != 1.into())
        });
        let step = step.and_then(|it| it.to_u64()).filter(|&step| {
            let different = numbers().unique().take(20).count() as i32;
            step > 1 && different > 4 && (step as f64).powi(1 - different) < UNLIKELY * 2.0
        });
        // So many values of so few kinds, such as the cells of a board, are all the kinds that there are.
        let is_complete =
            (&most - &least + 1u8) * 6u8 <= values.len().into() && &most - &least < 10.into();
        if self >= Width::Larger && !is_complete {
            let limit = if *ty == Type::Int {
                MAX_INT.into()
            } else {
                most.abs().max(least.abs()) * 1000u32 + WIDE
            };
            let (stride, lowest) = (BigInt::from(step.unwrap_or(1)), least.clone());
            let at_least = match self {
                Width::Widest => MAX_INT,
                Width::Wide => WIDE,
                _ => 100,
            };
            most = if most.is_negative() {
                BigInt::ZERO
            } else {
                (most * LARGER).max(at_least.into()).min(limit.clone())
            };
            if least.is_negative() {
                least = (least * LARGER).min(-BigInt::from(at_least)).max(-limit);
            } else if self >= Width::Wide {
                least = BigInt::ZERO;
            }
            least = &lowest - (&lowest - least) / &stride * &stride;
        }
        Rule { from: Some(Bound::of(&least)), to: Some(Bound::of(&most)), step, ..Rule::default() }
    }

    fn floats(self, values: &[&Value]) -> Rule {
        let numbers = || values.iter().filter_map(|it| amount(it));
        let (least, most) = numbers().minmax().into_option().unwrap_or_default();
        let far = |x: f64| {
            if self >= Width::Larger {
                (x * f64::from(LARGER)).clamp(f64::MIN, f64::MAX)
            } else {
                x
            }
        };
        let least = if least < 0.0 {
            far(least)
        } else if self >= Width::Wide {
            0.0
        } else {
            least
        };
        let digits = numbers()
            .map(decimals)
            .max()
            .filter(|&digits| digits <= 12)
            .map(|it| it + u8::from(self >= Width::Wide) * 2);
        Rule {
            from: Some(Bound::Float(least)),
            to: Some(Bound::Float(far(most).max(most))),
            digits,
            ..Rule::default()
        }
    }

    /// The order that all the values have their items in.
    pub(super) fn order(self, values: &[&Value]) -> Rule {
        let (mut holds, mut in_order, mut apart) = ([true; 3], 1.0, 1.0);
        for items in values.iter().map(|it| elements(it)) {
            holds = [
                holds[0] && items.is_sorted(),
                holds[1] && items.iter().rev().is_sorted(),
                holds[2] && is_distinct(&items),
            ];
            if holds == [false; 3] {
                return Rule::default();
            }
            in_order /=
                (1..=items.iter().dedup().count().min(20)).map(|n| n as f64).product::<f64>();
            // Posts tend to avoid twins, so only long lists say much.
            apart *= 0.97f64
                .powi((items.len().min(99) * items.len().min(99).saturating_sub(1) / 2) as i32);
        }
        let keeps = |at: usize, chance| self.keeps(chance).filter(|_| holds[at]);
        Rule {
            sorted: keeps(0, in_order),
            descending: keeps(1, in_order),
            distinct: keeps(2, apart),
            ..Rule::default()
        }
    }

    fn lists(self, ty: &Type, item: &Type, values: &[&Value]) -> Rule {
        let length = self.span(values.iter().map(|it| it.items().len()));
        let is_long = values.iter().filter(|it| it.items().len() > 1).count()
            > usize::from(self >= Width::Wide) * 2;
        let is_list = matches!(ty, Type::List(_));
        let first = [0, 1].into_iter().find(|&first| {
            is_list
                && is_long
                && *item == Type::Int
                && values.iter().all(|it| is_permutation(it.items(), first))
        });
        if let Some(first) = first {
            return Rule { length, permutation: Some(First::Number(first)), ..Rule::default() };
        }
        let order = if is_list { self.order(values) } else { Rule::default() };
        let widths = values
            .iter()
            .map(|it| row_lengths(it))
            .filter(|it| it.first().is_some_and(Option::is_some))
            .collect_vec();
        let tall = widths.iter().filter(|it| it.len() > 1).count();
        let is_table = is_list
            && matches!(item, Type::List(_) | Type::String)
            && tall > 0
            && widths.iter().all(|it| it.iter().all_equal());
        let is_table =
            is_table && (self >= Width::Wide || !widths.iter().map(|it| it[0]).all_equal());
        let square = self
            .keeps(0.4f64.powi(tall as i32))
            .filter(|_| is_table && widths.iter().all(|it| it[0] == Some(it.len())));
        let items = self.rule(item, &values.iter().flat_map(|it| it.items()).collect_vec());
        // Short rows are records, whose columns may differ in kind.
        let is_record = *item == Type::Text
            && values.iter().map(|it| it.items().len()).all_equal()
            && values[0].items().len() <= 6;
        if is_record {
            let part = |at| self.rule(item, &values.iter().map(|it| &it.items()[at]).collect_vec());
            let order = if values.iter().all(|it| it.items().iter().all(|it| it.int().is_some())) {
                order
            } else {
                Rule::default()
            };
            let count = values[0].items().len();
            return Rule {
                length: Some(SizeRange::Exactly(count)),
                parts: Some((0..count).map(part).collect()),
                distinct: None,
                ..order
            };
        }
        // The rows of a table are in order or different only by chance.
        let order = if is_table || *item == Type::Text && items.from.is_none() {
            Rule::default()
        } else {
            order
        };
        let rectangle = (is_table && square.is_none()).then_some(true);
        Rule { length, items: Some(Box::new(items)), square, rectangle, ..order }
    }

    fn grids(self, values: &[&Value]) -> Rule {
        let cells =
            values.iter().map(|it| elements(it).iter().map(Value::plain).join("")).collect_vec();
        let widths = values
            .iter()
            .map(|it| row_lengths(it).into_iter().flatten().collect_vec())
            .collect_vec();
        let is_once =
            |c: &char| cells.len() > 1 && cells.iter().all(|all| all.matches(*c).count() == 1);
        let once: String = cells[0].chars().unique().filter(is_once).collect();
        let others =
            self.characters(cells.iter().flat_map(|it| it.chars()).filter(|&c| !once.contains(c)));
        let at_least_one = |span: SizeRange| {
            SizeRange::new(
                span.ends()[0].max(usize::from(widths.iter().all(|it| it.iter().min() > Some(&0)))),
                span.ends()[1],
            )
        };
        let tall = widths.iter().filter(|it| it.len() > 1).count();
        Rule {
            height: self.span(widths.iter().map(Vec::len)).map(at_least_one),
            width: self
                .span(widths.iter().flat_map(|it| it.iter().copied().dedup()))
                .map(at_least_one),
            square: self
                .keeps(0.4f64.powi(tall as i32))
                .filter(|_| widths.iter().all(|it| it.iter().all(|width| *width == it.len()))),
            rectangle: widths.iter().any(|it| !it.iter().all_equal()).then_some(false),
            once: Some(once).filter(|it| !it.is_empty()),
            characters: others,
            ..Rule::default()
        }
    }

    fn ragged(self, leaf: &Type, values: &[&Value]) -> Rule {
        let (mut leaves, mut lengths, mut open) = (Vec::new(), Vec::new(), values.to_vec());
        while let Some(value) = open.pop() {
            if value.is_of(leaf) {
                leaves.push(value);
            } else {
                lengths.push(value.items().len());
                open.extend(value.items());
            }
        }
        let (least, most) =
            values.iter().map(|it| depth(it, leaf)).minmax().into_option().unwrap_or_default();
        let (shortest, longest) = lengths.into_iter().minmax().into_option().unwrap_or_default();
        let more = usize::from(self >= Width::Larger) * 2;
        Rule {
            length: Some(SizeRange::new(
                if self >= Width::Wide { 0 } else { shortest },
                longest + more,
            )),
            depth: Some(SizeRange::new(least, (most + more).min(most.max(20)))),
            items: Some(Box::new(self.rule(leaf, &leaves))),
            ..Rule::default()
        }
    }

    /// The rule for texts, each as its lines.
    pub fn text(self, texts: &[&Value]) -> Rule {
        let (least, most) =
            texts.iter().map(|it| it.items().len()).minmax().into_option().unwrap_or_default();
        let line_type = Type::list(Type::Text);
        let column = |at: usize| texts.iter().map(|it| &it.items()[at]).collect_vec();
        let is_fixed = least == most && most <= 4;
        let is_headed = || {
            let first_is_count = |at: usize| {
                texts.iter().all(|it| {
                    it.items()[0].items().get(at) == Some(&Counted::Lines.number(it.items(), 0))
                })
            };
            let rest = texts
                .iter()
                .flat_map(|it| &it.items()[1..])
                .map(|line| line.items().len())
                .collect_vec();
            (0..3).any(first_is_count)
                || column(0).iter().map(|it| it.items().len()).all_equal()
                    && rest.iter().any(|it| *it != column(0)[0].items().len())
        };
        let head = if is_fixed { least } else { usize::from(least > 0 && is_headed()) };
        let mut parts = (0..head).map(|at| self.rule(&line_type, &column(at))).collect_vec();
        let rest = texts.iter().flat_map(|it| &it.items()[head..]).collect_vec();
        for (at, line) in parts.iter_mut().enumerate().take(most.saturating_sub(1)) {
            for (place, word) in line.parts.iter_mut().flatten().enumerate() {
                let is_count = |counted: &Counted| {
                    let holds = |it: &&Value| {
                        it.items()[at].items()[place] == counted.number(it.items(), at)
                            && (*counted == Counted::Lines || are_alike(it.items(), head, *counted))
                    };
                    texts.iter().all(holds)
                        && (texts.len() > 1 || *counted != Counted::Characters)
                        && !(is_fixed && *counted == Counted::Lines)
                };
                if let Some(counted) = Counted::ALL.into_iter().find(is_count) {
                    *word = Rule { counts: Some(counted), ..Rule::default() };
                    (line.sorted, line.descending) = (None, None);
                }
            }
        }
        let lines = if is_fixed {
            Some(SizeRange::Exactly(most))
        } else {
            self.span(texts.iter().map(|it| it.items().len()))
        };
        Rule {
            length: lines.map(|it| SizeRange::new(it.ends()[0].max(head), it.ends()[1])),
            parts: Some(parts).filter(|it| !it.is_empty()),
            items: (!rest.is_empty()).then(|| Box::new(self.rule(&line_type, &rest))),
            ..Rule::default()
        }
    }
}

fn gcd(a: BigInt, b: BigInt) -> BigInt {
    if b.is_zero() { a.abs() } else { gcd(b.clone(), a % b) }
}
