//! Draws a value that most likely keeps to its rule, with extra weight on the edges of what is allowed.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::Random;
use super::allow::{Others, amount, elements, integer, length, row_lengths};
use super::rule::{ANY, Bound, Rule, SizeRange, is_on, item_type, value_of};
use crate::value::{Type, Value};

/// How far numbers and lengths reach where no end is stated.
const OPEN_NUMBERS: i64 = 100;
const OPEN_LENGTH: usize = 10;
const OPEN_DEPTH: usize = 3;

/// After this many parts, each further list is as short as it may be.
const ROOM: usize = 200_000;

pub struct Drawer<'a> {
    pub random: &'a mut Random,
    /// From 0 to 1. From a half on, values reach their upper ends.
    pub size: f64,
    /// Numbers that the cases have.
    pub seen: &'a [i64],
    pub others: Others<'a>,
    pub parts: usize,
}

/// One of 0 to `span`: most often an end, a small one, or one of any magnitude.
fn offset(random: &mut Random, span: &BigUint, size: f64) -> BigUint {
    let bits = (span.bits() as f64 * (0.3 + size * 1.4)).ceil() as u64;
    let most = span.clone().min((BigUint::from(1u8) << bits.max(2)) - 1u8);
    let near = BigUint::from(random.below(3)).min(most.clone());
    let up_to = match random.below(17) {
        16 => {
            let power = BigUint::from(if random.chance(0.7) { 2u8 } else { 10 });
            let power = power.pow(random.below(most.bits() / (power.bits() - 1) + 1) as u32);
            return (power + near - 1u8).min(most);
        }
        0 => return near,
        1 => return most - near,
        2 => return most,
        3..6 => most.min(12u8.into()),
        6..10 => &most >> random.below(most.bits().max(1)),
        _ => most,
    };
    let digits = (0..up_to.bits() / 32 + 2).map(|_| random.below(1 << 32) as u32);
    BigUint::new(digits.collect()) % (up_to + 1u8)
}

pub fn between(random: &mut Random, [least, most]: [usize; 2], size: f64) -> usize {
    match most.saturating_sub(least) {
        0 => least,
        // Where there are few, each is as likely.
        span @ ..12 if random.chance(0.7) => {
            least
                + random
                    .index((span as f64 * (0.4 + size * 1.2)).ceil().min(span as f64) as usize + 1)
        }
        span => least + offset(random, &span.into(), size).to_usize().unwrap_or(0),
    }
}

impl Drawer<'_> {
    /// Nothing if the ties leave no value.
    pub fn value(&mut self, rule: &Rule, ty: &Type) -> Option<Value> {
        self.sized(rule, ty, None)
    }

    /// `wanted` is the length that it must have, if any.
    fn sized(&mut self, rule: &Rule, ty: &Type, wanted: Option<usize>) -> Option<Value> {
        self.parts += 1;
        if let Some(all) = &rule.one_of {
            return value_of(self.random.pick(all)?, ty).ok();
        }
        if let Some(whole) = self.others.get(&rule.item_of) {
            let item = self.random.pick(&elements(whole))?.clone();
            return Some(if *ty.present() == Type::String {
                Value::String(item.plain())
            } else {
                item
            });
        }
        let twin = self.others.get(&rule.same_shape_as);
        let wanted = wanted.or_else(|| length(twin.or(self.others.get(&rule.same_length_as))?));
        Some(match &*rule.own_type(ty) {
            Type::Maybe(_) if self.random.chance(0.15) => Value::None,
            Type::Maybe(inner) => self.sized(rule, inner, wanted)?,
            Type::Int => Value::Int(self.integer(rule)?.to_i64()?),
            Type::BigInt => Value::BigInt(self.integer(rule)?),
            Type::Float => Value::Float(self.float(rule)?),
            Type::Bool => Value::Bool(self.random.chance(0.5)),
            Type::Char => Value::Char(self.text(rule, Some(1))?.chars().next()?),
            Type::String | Type::Text => Value::String(self.text(rule, wanted)?),
            Type::Grid => Value::Grid(self.grid(rule, wanted, twin)?),
            Type::Ragged(leaf) => {
                self.ragged(rule, leaf, rule.depth.map_or([0, OPEN_DEPTH], SizeRange::ends))?
            }
            ty @ Type::Tuple(types) => Value::Tuple(self.items(rule, ty, types.len(), None)?),
            ty => {
                let count = wanted.unwrap_or_else(|| {
                    self.length(rule.length, rule.parts.as_ref().map_or(0, Vec::len))
                });
                let items = self.items(rule, ty, count, twin)?;
                let key = |entry: &Value| entry.items()[0].sorted().to_string();
                match ty {
                    Type::Set(_) => Value::Set(
                        items.into_iter().unique_by(|it| it.sorted().to_string()).collect(),
                    ),
                    Type::Map(_) => Value::Map(items.into_iter().unique_by(key).collect()),
                    _ => Value::List(items),
                }
            }
        })
    }

    fn length(&mut self, span: Option<SizeRange>, usual_least: usize) -> usize {
        let ends = span.map_or([usual_least, usual_least + OPEN_LENGTH], SizeRange::ends);
        if self.parts > ROOM { ends[0] } else { between(self.random, ends, self.size) }
    }

    fn integer(&mut self, rule: &Rule) -> Option<BigInt> {
        let tied = |name: &Option<String>, by: i64| {
            let other = self.others.get(name)?;
            Some(integer(other).or_else(|| BigInt::from_f64(amount(other)?))? + by)
        };
        let stated = |bound: &Option<Bound>| bound.as_ref()?.integer();
        let first_index = rule.index_of.as_ref().map(|_| BigInt::ZERO);
        let least = [
            stated(&rule.from),
            tied(&rule.at_least, 0),
            tied(&rule.above, 1),
            tied(&rule.length_of, 0),
            first_index,
        ];
        let most = [
            stated(&rule.to),
            tied(&rule.at_most, 0),
            tied(&rule.below, -1),
            tied(&rule.length_of, 0),
            tied(&rule.index_of, -1),
        ];
        let [least, most] = closed(
            least.into_iter().flatten().max(),
            most.into_iter().flatten().min(),
            OPEN_NUMBERS.into(),
        );
        let (start, step) =
            (stated(&rule.from).unwrap_or_default(), BigInt::from(rule.step.unwrap_or(1)));
        let n = self.within(least.clone(), most)?;
        let n = &n - (&n - start) % &step;
        Some(if n < least { n + step } else { n })
    }

    fn within(&mut self, least: BigInt, most: BigInt) -> Option<BigInt> {
        let span = (&most - &least).to_biguint()?;
        if span < 12u8.into() {
            return Some(least + self.random.below(span.to_u64()? + 1));
        }
        if self.size > 0.25
            && self.random.chance(0.12)
            && let Some(seen) = self.random.pick(self.seen)
        {
            return Some((BigInt::from(*seen) + self.random.below(3) - 1u8).clamp(least, most));
        }
        // Magnitudes are counted from zero, or from the end that is nearest to it.
        let centre = BigInt::ZERO.clamp(least.clone(), most.clone());
        let is_down = centre == most || centre > least && self.random.chance(0.4);
        let far = BigInt::from(offset(
            self.random,
            (if is_down { least } else { most } - &centre).abs().magnitude(),
            self.size,
        ));
        Some(if is_down { centre - far } else { centre + far })
    }

    fn float(&mut self, rule: &Rule) -> Option<f64> {
        let tied = |names: [&Option<String>; 2]| {
            names.map(|name| amount(self.others.get(name)?)).into_iter().flatten()
        };
        let least = tied([&rule.at_least, &rule.above])
            .chain(rule.from.as_ref().map(Bound::float))
            .reduce(f64::max);
        let most = tied([&rule.at_most, &rule.below])
            .chain(rule.to.as_ref().map(Bound::float))
            .reduce(f64::min);
        let [least, most] = closed(least, most, OPEN_NUMBERS as f64);
        let scale = 10f64.powi(self.random.index(usize::from(rule.digits.unwrap_or(4)) + 1) as i32);
        let ends = [(least * scale).ceil(), (most * scale).floor()].map(BigInt::from_f64);
        let drawn =
            ends[0].clone().zip(ends[1].clone()).and_then(|(a, b)| self.within(a, b)?.to_f64());
        drawn
            .map(|it| it / scale)
            .or((least <= most).then(|| if self.random.chance(0.5) { least } else { most }))
    }

    fn text(&mut self, rule: &Rule, wanted: Option<usize>) -> Option<String> {
        if let Some(pattern) = &rule.pattern {
            let size = self.size;
            let draws = std::iter::repeat_with(|| {
                pattern.draw(self.random, &|random, ends| between(random, ends, size))
            });
            return draws.take(30).find(|text| {
                wanted.is_none_or(|it| it == text.chars().count()) && rule.allows_text(text)
            });
        }
        let count = wanted.unwrap_or_else(|| self.length(rule.length, 0));
        let pairs = rule.balanced.iter().flat_map(|it| it.chars()).collect_vec();
        let usual = || if pairs.is_empty() { ('a'..='z').collect() } else { pairs.clone() };
        let alphabet = rule.characters.as_ref().map_or_else(usual, |it| it.0.clone());
        self.parts += count;
        if !pairs.is_empty() {
            return Some(self.balanced(&pairs, &alphabet, count));
        }
        let drawn = self.sequence(rule, count, |this, _| {
            this.random.pick(&alphabet).copied().map(Value::Char)
        })?;
        Some(drawn.iter().map(Value::plain).collect())
    }

    fn balanced(&mut self, pairs: &[char], alphabet: &[char], count: usize) -> String {
        let fillers = alphabet.iter().filter(|c| !pairs.contains(c)).collect_vec();
        let (mut text, mut open, nesting) =
            (String::new(), Vec::new(), 0.2 + self.random.fraction() * 0.7);
        for left in (1..=count).rev() {
            let may_open = left >= open.len() + 2;
            if left > open.len()
                && (!may_open && open.is_empty() || self.random.chance(0.4))
                && !fillers.is_empty()
            {
                text.extend(self.random.pick(&fillers).copied());
            } else if may_open && (open.is_empty() || self.random.chance(nesting)) {
                let at = self.random.index(pairs.len() / 2) * 2;
                text.push(pairs[at]);
                open.push(pairs[at + 1]);
            } else {
                text.extend(open.pop());
            }
        }
        text
    }

    fn grid(
        &mut self,
        rule: &Rule,
        wanted: Option<usize>,
        twin: Option<&Value>,
    ) -> Option<Vec<String>> {
        let height = wanted.unwrap_or_else(|| self.length(rule.height, 1));
        let width =
            twin.and_then(|it| *row_lengths(it).first()?).or(is_on(rule.square).then_some(height));
        let width = width.unwrap_or_else(|| self.length(rule.width, 1)).max(1);
        let once = rule.once.as_deref().unwrap_or_default();
        let mut alphabet = rule.characters.as_ref().map_or(vec!['#', '.'], |it| it.0.clone());
        alphabet.retain(|&c| !once.contains(c));
        let (common, share) = (*self.random.pick(&alphabet)?, self.random.fraction());
        let cell = |_| {
            if self.random.chance(share) {
                common
            } else {
                alphabet[self.random.index(alphabet.len())]
            }
        };
        let mut cells = (0..height * width).map(cell).collect_vec();
        for c in once.chars().filter(|_| height > 0) {
            cells[self.random.index(height * width)] = c;
        }
        self.parts += cells.len();
        Some(cells.chunks(width).map(String::from_iter).collect())
    }

    fn ragged(&mut self, rule: &Rule, leaf: &Type, [least, most]: [usize; 2]) -> Option<Value> {
        if most == 0 || least == 0 && (self.parts > ROOM / 100 || self.random.chance(0.6)) {
            return self.value(rule.item(0), leaf);
        }
        let count = self.length(rule.length.or(Some(SizeRange::new(0, 4))), 0);
        let item = |at| {
            self.ragged(rule, leaf, [if at == 0 { least.saturating_sub(1) } else { 0 }, most - 1])
        };
        (0..count).map(item).collect::<Option<_>>().map(Value::List)
    }

    fn items(
        &mut self,
        rule: &Rule,
        ty: &Type,
        count: usize,
        twin: Option<&Value>,
    ) -> Option<Vec<Value>> {
        if let Some(first) = rule.first_of_permutation() {
            let mut left = (first..).take(count).map(Value::Int).collect_vec();
            return Some(
                (0..count).map(|_| left.swap_remove(self.random.index(left.len()))).collect(),
            );
        }
        let head = rule.parts.as_ref().map_or(0, Vec::len);
        let mut width = is_on(rule.square).then_some(count);
        if is_on(rule.rectangle) && width.is_none() {
            width = Some(self.length(rule.item(head).length, 1));
        }
        let widths = twin.map(row_lengths).unwrap_or_default();
        let item = |this: &mut Self, at: usize| {
            let wanted = widths.get(at).copied().flatten().or(width.filter(|_| at >= head));
            this.sized(rule.item(at), item_type(ty, at)?, wanted)
        };
        // Items that have rules of their own cannot stand in for each other.
        let is_mixed = head > 0 || matches!(ty, Type::Tuple(_)) || !widths.iter().all_equal();
        if !is_mixed {
            return self.sequence(rule, count, item);
        }
        let mut items = (0..count).map(|at| item(self, at)).collect::<Option<Vec<_>>>()?;
        rule.put_in_order(&mut items);
        Some(items)
    }

    /// `count` items, which are unrelated, or few and repeated, or in runs, or in some order.
    fn sequence(
        &mut self,
        rule: &Rule,
        count: usize,
        mut item: impl FnMut(&mut Self, usize) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let (style, mut items) = (self.random.below(10), Vec::<Value>::new());
        let (kinds, runs) = (1 + self.random.index(3), 1.0 + self.random.index(4) as f64);
        let mut known = std::collections::HashSet::new();
        for at in 0..count {
            let new = match style {
                _ if is_on(rule.distinct) => {
                    (0..50).filter_map(|_| item(self, at)).find(|it| known.insert(it.to_string()))
                }
                0 if at >= kinds => self.random.pick(&items[..kinds]).cloned(),
                1 | 2 if at > 0 && !self.random.chance(runs / count as f64) => {
                    items.last().cloned()
                }
                3 if at > 0 && self.random.chance(0.3) => self.random.pick(&items).cloned(),
                4 if at >= count.div_ceil(2) && kinds == 1 => Some(items[count - 1 - at].clone()),
                _ => item(self, at),
            };
            items.push(new?);
        }
        if style == 5 && kinds < 3 {
            Rule { sorted: Some(kinds == 1), descending: Some(kinds == 2), ..ANY.clone() }
                .put_in_order(&mut items);
        }
        rule.put_in_order(&mut items);
        Some(items)
    }
}

impl Rule {
    pub fn put_in_order(&self, items: &mut [Value]) {
        if is_on(self.sorted) || is_on(self.descending) {
            items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        }
        if is_on(self.descending) {
            items.reverse();
        }
    }
}

/// Both ends, where one that is missing is `open` away from the other, or from zero.
fn closed<T>(least: Option<T>, most: Option<T>, open: T) -> [T; 2]
where
    T: Clone + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Neg<Output = T>,
{
    match (least, most) {
        (Some(least), Some(most)) => [least, most],
        (Some(least), None) => [least.clone(), least + open],
        (None, Some(most)) => [most.clone() - open, most],
        (None, None) => [-open.clone(), open],
    }
}
